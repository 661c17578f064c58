//! Finds a Farkas certificate in small integers, to say why the LP bound refutes a board.
//!
//! Rows and columns that need a queen may have negative duals, and no other line may. If every
//! open square's four duals add up to at least 0, then so do a solution's queens. But those use
//! every line with a negative dual and no line twice, so they add up to at most the total of all
//! duals. A negative total therefore rules out any solution. [`refute`] checks that, and shares
//! nothing with the search for the duals.

use super::descent::{Limits, descend};
use super::layout::Spot;
use super::node::{Node, Status};
use crate::encode::board::Board;
use crate::encode::cube::{Cube, Line};
use crate::sat::duals::{Duals, LineDual};
use crate::{Result, Stop};
use fearless_simd::Level;
use itertools::Itertools;

/// Going on far past 0 makes the duals that matter stand out from the others.
const EXPLAINING: Limits = Limits { sweeps: 1_000, gradient_norm: 1e-3, slack: -1_000.0 };
/// The largest dual is tried at each of these, since small duals make the clearest explanation.
const DUAL_RANGES: [f32; 8] = [1.0, 2.0, 3.0, 4.0, 8.0, 32.0, 1024.0, 1e6];

/// The exact check. `cube` has the open squares of `board`.
fn refute(duals: &Duals, board: &Board, cube: &Cube) -> bool {
    let needs_queen = |line: &LineDual| {
        line.kind.is_straight() && !board.has_queen(line.kind, line.number as u32)
    };
    duals.lines.iter().map(|line| line.dual).sum::<i64>() < 0
        && duals.lines.iter().all(|line| line.dual >= 0 || needs_queen(line))
        && cube.open.iter().all(|&square| duals.of(square) >= 0)
}

/// Duals that rule out every solution of `board`, whose open squares `cube` has.
pub(crate) fn explain(board: &Board, cube: &Cube, stop: &Stop) -> Result<Option<Duals>> {
    let mut node = Node::root(cube);
    descend(&mut node, EXPLAINING, Level::new(), stop)?;
    let guess = centred_duals(&node);
    let rounded = DUAL_RANGES.into_iter().find_map(|top| round(&node, &guess, top));
    Ok(rounded.filter(|duals| refute(duals, board, cube)))
}

/// The duals of the columns and diagonals. Raising all rows and lowering all columns changes
/// nothing, so most columns are put at 0.
fn centred_duals(node: &Node) -> Vec<f32> {
    let columns = node.lines(Line::Column, Status::Needed).map(|line| node.duals[line]);
    let columns = columns.sorted_by(f32::total_cmp).collect_vec();
    let median = columns.get(columns.len() / 2).copied().unwrap_or(0.0);
    let centred = |line: usize| match node.status[line] {
        Status::Closed => 0.0,
        Status::Needed => node.duals[line] - median,
        Status::Undecided => node.duals[line].max(0.0),
    };
    (0..node.layout.dual_count()).map(centred).collect()
}

/// Rounds a `guess` to whole duals of up to `top`, and makes each row and column as cheap as its
/// squares allow. `None` if the total is not negative.
fn round(node: &Node, guess: &[f32], top: f32) -> Option<Duals> {
    let unit = guess.iter().fold(f32::MIN_POSITIVE, |most, dual| dual.abs().max(most)) / top;
    let mut duals = guess.iter().map(|dual| (dual / unit).round() as i64).collect_vec();
    duals.resize(node.status.len(), 0);
    for kind in [Line::Row, Line::Column] {
        let mut least = vec![i64::MAX; duals.len()];
        for Spot { lines, .. } in node.open_spots() {
            let least = &mut least[lines[kind as usize]];
            *least = lines.iter().map(|&line| duals[line]).sum::<i64>().min(*least);
        }
        for line in node.lines(kind, Status::Needed) {
            duals[line] -= least[line];
        }
    }
    (duals.iter().sum::<i64>() < 0).then(|| node.layout.by_line_number(&duals))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Problem, Search, Square};
    use itertools::iproduct;

    fn duals(n: u32, mut blocked: impl FnMut(u32, u32) -> bool) -> (Problem, Option<Duals>) {
        let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| blocked(row, column));
        let problem = Problem::builder(n)
            .blocks(blocks.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap();
        let board = Board::new(&problem);
        let duals = explain(&board, &board.countable().unwrap(), &Stop::new()).unwrap();
        (problem.clone(), duals)
    }

    #[test]
    fn crowded_boards_are_refuted() {
        assert!(duals(30, |row, column| row.max(column) < 15).1.is_some());
        assert!(duals(32, |row, column| (row + column) % 2 == 1).1.is_some());
        assert!(duals(100, |row, column| row.abs_diff(column) > 40).1.is_some());
        let confined = duals(100, |row, column| row < 14 && column >= 13).1.unwrap().lines;
        let rows = (0..14).map(|number| LineDual { kind: Line::Row, number, dual: -1 });
        let columns = (0..13).map(|number| LineDual { kind: Line::Column, number, dual: 1 });
        assert_eq!(confined, rows.chain(columns).collect_vec());
    }

    #[test]
    fn no_board_with_a_solution_is_refuted() {
        let mut rng = fastrand::Rng::with_seed(13);
        let mut refuted = 0;
        for _ in 0..300 {
            let n = rng.u32(4..12);
            let density = rng.u8(10..60);
            if let (problem, Some(_)) = duals(n, |_, _| rng.u8(..100) < density) {
                assert_eq!(Search::new().engine(Engine::Backtrack).count(&problem).unwrap(), 0);
                refuted += 1;
            }
        }
        assert!(refuted > 20, "{refuted}");
    }

    #[test]
    fn the_exact_check_refuses_duals_that_prove_nothing() {
        let problem = Problem::builder(4).queen(Square::new(0, 1)).build().unwrap();
        let board = Board::new(&problem);
        // A row that has its queen, a diagonal, and a row whose squares nothing pays for.
        for (kind, number) in [(Line::Row, 0), (Line::Sum, 0), (Line::Row, 1)] {
            let lines = vec![LineDual { kind, number, dual: -1 }];
            let duals = Duals { lines, ..Duals::default() };
            assert!(!refute(&duals, &board, &board.countable().unwrap()));
        }
    }
}
