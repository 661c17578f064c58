//! Finds small whole prices that say why the bound refutes a board.
//!
//! Rows and columns that need a queen may have negative prices, and no other line may. If every
//! open square's four prices add up to at least 0, then so do a solution's queens. But those use
//! every line with a negative price and no line twice, so they add up to at most the total of all
//! prices. A negative total therefore rules out any solution. [`refute`] checks that, and shares
//! nothing with the search for the prices.

use super::descent::{Limits, descend};
use super::layout::Spot;
use super::node::{Node, Status};
use crate::encode::board::Board;
use crate::encode::cube::{Cube, Line};
use crate::sat::duals::{PricedLine, Prices};
use crate::{Result, Stop};
use fearless_simd::Level;
use itertools::Itertools;

/// Going on far past 0 makes the prices that matter stand out from the others.
const EXPLAINING: Limits = Limits { sweeps: 1_000, misfit: 1e-3, slack: -1_000.0 };
/// The largest price is tried at each of these, since small prices make the clearest explanation.
const TOP_PRICES: [f32; 8] = [1.0, 2.0, 3.0, 4.0, 8.0, 32.0, 1024.0, 1e6];

/// The exact check. `cube` has the open squares of `board`.
fn refute(prices: &Prices, board: &Board, cube: &Cube) -> bool {
    let needs_queen = |line: &PricedLine| {
        line.kind.is_straight() && !board.has_queen(line.kind, line.number as u32)
    };
    prices.lines.iter().map(|line| line.price).sum::<i64>() < 0
        && prices.lines.iter().all(|line| line.price >= 0 || needs_queen(line))
        && cube.open.iter().all(|&square| prices.of(square) >= 0)
}

/// Prices that rule out every solution of `board`, whose open squares `cube` has.
pub(crate) fn explain(board: &Board, cube: &Cube, stop: &Stop) -> Result<Option<Prices>> {
    let mut node = Node::root(cube);
    descend(&mut node, EXPLAINING, Level::new(), stop)?;
    let guess = centred_prices(&node);
    let rounded = TOP_PRICES.into_iter().find_map(|top| round(&node, &guess, top));
    Ok(rounded.filter(|prices| refute(prices, board, cube)))
}

/// The prices of the columns and diagonals. Raising all rows and lowering all columns changes
/// nothing, so most columns are put at 0.
fn centred_prices(node: &Node) -> Vec<f32> {
    let columns = node.lines(Line::Column, Status::Needed).map(|line| node.prices[line]);
    let columns = columns.sorted_by(f32::total_cmp).collect_vec();
    let median = columns.get(columns.len() / 2).copied().unwrap_or(0.0);
    let centred = |line: usize| match node.status[line] {
        Status::Closed => 0.0,
        Status::Needed => node.prices[line] - median,
        Status::Undecided => node.prices[line].max(0.0),
    };
    (0..node.layout.priced()).map(centred).collect()
}

/// Rounds a `guess` to whole prices of up to `top`, and makes each row and column as cheap as its
/// squares allow. `None` if the total is not negative.
fn round(node: &Node, guess: &[f32], top: f32) -> Option<Prices> {
    let unit = guess.iter().fold(f32::MIN_POSITIVE, |most, price| price.abs().max(most)) / top;
    let mut prices = guess.iter().map(|price| (price / unit).round() as i64).collect_vec();
    prices.resize(node.status.len(), 0);
    for kind in [Line::Row, Line::Column] {
        let mut least = vec![i64::MAX; prices.len()];
        for Spot { lines, .. } in node.open_spots() {
            let least = &mut least[lines[kind as usize]];
            *least = lines.iter().map(|&line| prices[line]).sum::<i64>().min(*least);
        }
        for line in node.lines(kind, Status::Needed) {
            prices[line] -= least[line];
        }
    }
    (prices.iter().sum::<i64>() < 0).then(|| node.layout.on_board(&prices))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Problem, Search, Square};
    use itertools::iproduct;

    fn prices(n: u32, mut blocked: impl FnMut(u32, u32) -> bool) -> (Problem, Option<Prices>) {
        let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| blocked(row, column));
        let problem = Problem::builder(n)
            .blocks(blocks.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap();
        let board = Board::new(&problem);
        let prices = explain(&board, &board.countable().unwrap(), &Stop::new()).unwrap();
        (problem.clone(), prices)
    }

    #[test]
    fn crowded_boards_are_refuted() {
        assert!(prices(30, |row, column| row.max(column) < 15).1.is_some());
        assert!(prices(32, |row, column| (row + column) % 2 == 1).1.is_some());
        assert!(prices(100, |row, column| row.abs_diff(column) > 40).1.is_some());
        let confined = prices(100, |row, column| row < 14 && column >= 13).1.unwrap().lines;
        let rows = (0..14).map(|number| PricedLine { kind: Line::Row, number, price: -1 });
        let columns = (0..13).map(|number| PricedLine { kind: Line::Column, number, price: 1 });
        assert_eq!(confined, rows.chain(columns).collect_vec());
    }

    #[test]
    fn no_board_with_a_solution_is_refuted() {
        let mut rng = fastrand::Rng::with_seed(13);
        let mut refuted = 0;
        for _ in 0..300 {
            let n = rng.u32(4..12);
            let density = rng.u8(10..60);
            if let (problem, Some(_)) = prices(n, |_, _| rng.u8(..100) < density) {
                assert_eq!(Search::new().engine(Engine::Backtrack).count(&problem).unwrap(), 0);
                refuted += 1;
            }
        }
        assert!(refuted > 20, "{refuted}");
    }

    #[test]
    fn the_exact_check_refuses_prices_that_prove_nothing() {
        let problem = Problem::builder(4).queen(Square::new(0, 1)).build().unwrap();
        let board = Board::new(&problem);
        // A row that has its queen, a diagonal, and a row whose squares nothing pays for.
        for (kind, number) in [(Line::Row, 0), (Line::Sum, 0), (Line::Row, 1)] {
            let lines = vec![PricedLine { kind, number, price: -1 }];
            let prices = Prices { lines, ..Prices::default() };
            assert!(!refute(&prices, &board, &board.countable().unwrap()));
        }
    }
}
