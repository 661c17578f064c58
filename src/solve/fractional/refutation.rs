//! Proves that a board has no solution, by showing that some lines are too crowded.
//!
//! Give lines whole-number prices. Rows and columns that need a queen may have negative ones, and
//! no other line may. If every open square's four prices add up to at least 0, then so do a
//! solution's queens. But those use every line with a negative price and no line twice, so they add
//! up to at most the total of all prices. A negative total therefore rules out any solution. This
//! is a dual solution of the linear relaxation (Farkas' lemma).
//!
//! The scaling only suggests prices. [`Prices::refute`] checks them exactly, and shares nothing with it.

use super::{Fractional, Scaling};
use crate::encode::board::Board;
use crate::encode::cube::{Cube, Line};
use crate::{Result, Square, Stop};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Once no line is off by more than this, the relaxation is as good as solved.
const SETTLED: f64 = 1e-3;
/// The largest price is tried at each of these, since small prices make the clearest explanation.
const TOP_PRICES: [f64; 8] = [1.0, 2.0, 3.0, 4.0, 8.0, 32.0, 1024.0, 1e6];

/// A price for some lines, by their kind and their number in [`Line::through`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Prices(pub(crate) FxHashMap<(Line, u32), i64>);

impl Prices {
    pub(crate) fn of(&self, square: Square, size: u32) -> i64 {
        Line::ALL.iter().filter_map(|&kind| self.0.get(&(kind, kind.through(square, size)))).sum()
    }

    /// The exact check. `cube` has the open squares of `board`.
    fn refute(&self, board: &Board, cube: &Cube) -> bool {
        let needs_queen = |(kind, line): (Line, u32)| {
            matches!(kind, Line::Row | Line::Column) && !board.has_queen(kind, line)
        };
        self.0.values().sum::<i64>() < 0
            && self.0.iter().all(|(&line, &price)| price >= 0 || needs_queen(line))
            && cube.open.iter().all(|&square| self.of(square, cube.size) >= 0)
    }
}

pub(crate) enum Relaxation {
    Refuted(Prices),
    /// Fractional queens fit, so more sweeps would not help.
    Satisfied,
    Undecided,
}

/// Sweeps over about `visits` squares in search of prices.
pub(crate) fn attempt(
    board: &Board,
    cube: &Cube,
    visits: usize,
    stop: &Stop,
) -> Result<Relaxation> {
    // A few tight lines of a large board can be crowded, and be lost in the noise of the others.
    let lengths = [Line::Row, Line::Column].map(|kind| {
        let mut lengths = vec![0_usize; cube.size as usize];
        cube.open.iter().for_each(|&square| lengths[kind.through(square, cube.size) as usize] += 1);
        lengths
    });
    let is_tight = |kind: usize, line: u32| 2 * lengths[kind][line as usize] < cube.rows;
    let open = cube
        .open
        .iter()
        .copied()
        .filter(|at| is_tight(0, at.row()) || is_tight(1, at.column()))
        .collect_vec();
    let mut outcome = Relaxation::Undecided;
    if 2 * open.len() < cube.open.len() {
        let mut tight = Fractional::new(&Cube { size: cube.size, open, ..Cube::default() });
        for line in 0..tight.kinds[1].end {
            tight.needs_queen[line] =
                is_tight(usize::from(line >= tight.kinds[1].start), tight.numbers[line]);
        }
        outcome = scale(tight, visits, stop)?;
    }
    if !matches!(outcome, Relaxation::Refuted(_)) {
        outcome = if visits > cube.open.len() {
            scale(Fractional::new(cube), visits, stop)?
        } else {
            Relaxation::Undecided
        };
    }
    Ok(match outcome {
        Relaxation::Refuted(prices) if !prices.refute(board, cube) => Relaxation::Undecided,
        outcome => outcome,
    })
}

fn scale(mut queens: Fractional, visits: usize, stop: &Stop) -> Result<Relaxation> {
    let mut earlier = vec![0.0; queens.weights.len()];
    for sweeps in 1..=visits / queens.squares().max(1) {
        stop.check()?;
        if queens.sweep(Scaling::Tight) < SETTLED {
            return Ok(Relaxation::Satisfied);
        }
        if sweeps.is_power_of_two() || sweeps.is_multiple_of(64) {
            let now = queens.weights.iter().map(|weight| -weight.ln()).collect_vec();
            if now.iter().any(|price| !price.is_finite()) {
                break;
            }
            // What has settled cancels out of the recent drift, so that often tells sooner.
            let drift = now.iter().zip(&earlier).map(|(now, earlier)| now - earlier).collect_vec();
            let finest = TOP_PRICES[TOP_PRICES.len() - 1];
            if let Some(guess) =
                [&drift, &now].into_iter().find(|guess| queens.round(guess, finest).is_some())
            {
                return Ok(TOP_PRICES
                    .iter()
                    .find_map(|&top| queens.round(guess, top))
                    .map_or(Relaxation::Undecided, Relaxation::Refuted));
            }
            earlier = now;
        }
    }
    Ok(Relaxation::Undecided)
}

impl Fractional {
    /// Rounds a `guess` to whole prices of up to about `top`, and makes each row and column that
    /// needs a queen as cheap as its squares allow. `None` if the total is not negative.
    fn round(&self, guess: &[f64], top: f64) -> Option<Prices> {
        let (mut guess, [rows, columns, ..]) = (guess.to_vec(), self.kinds.clone());
        // Raising all rows and lowering all columns changes nothing, so most columns are put at 0.
        if self.needs_queen[..columns.end].iter().all(|&needs| needs) {
            let median = guess[columns.clone()]
                .iter()
                .copied()
                .sorted_by(f64::total_cmp)
                .nth(columns.len() / 2)?;
            guess[rows].iter_mut().for_each(|price| *price += median);
            guess[columns].iter_mut().for_each(|price| *price -= median);
        }
        let unit = guess.iter().fold(f64::MIN_POSITIVE, |most, price| price.abs().max(most)) / top;
        let floor = |needs_queen: bool| if needs_queen { i64::MIN } else { 0 };
        let mut prices = guess
            .iter()
            .zip(&self.needs_queen)
            .map(|(price, &needs)| ((price / unit).round() as i64).max(floor(needs)))
            .collect_vec();
        for kind in 0..2 {
            let mut slack = vec![i64::MAX; self.kinds[1].end];
            for cell in &self.cells {
                let least = &mut slack[cell[kind] as usize];
                *least = cell.iter().map(|&line| prices[line as usize]).sum::<i64>().min(*least);
            }
            self.kinds[kind]
                .clone()
                .filter(|&line| self.needs_queen[line])
                .for_each(|line| prices[line] -= slack[line]);
        }
        let lines = Line::ALL
            .into_iter()
            .flat_map(|kind| self.kinds[kind as usize].clone().map(move |line| (kind, line)));
        let priced = lines
            .filter(|&(_, line)| prices[line] != 0)
            .map(|(kind, line)| ((kind, self.numbers[line]), prices[line]));
        (prices.iter().sum::<i64>() < 0).then(|| Prices(priced.collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Problem, Search};
    use itertools::iproduct;

    fn prices(n: u32, mut blocked: impl FnMut(u32, u32) -> bool) -> (Problem, Option<Prices>) {
        let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| blocked(row, column));
        let problem = Problem::builder(n)
            .blocks(blocks.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap();
        let board = Board::new(&problem);
        let found = attempt(&board, &board.countable().unwrap(), 2_000_000, &Stop::new()).unwrap();
        (problem.clone(), if let Relaxation::Refuted(prices) = found { Some(prices) } else { None })
    }

    #[test]
    fn crowded_boards_are_refuted() {
        assert!(prices(30, |row, column| row.max(column) < 15).1.is_some());
        assert!(prices(32, |row, column| (row + column) % 2 == 1).1.is_some());
        assert!(prices(100, |row, column| row.abs_diff(column) > 40).1.is_some());
        let confined = prices(100, |row, column| row < 14 && column >= 13).1.unwrap().0;
        let expected = (0..14)
            .map(|row| ((Line::Row, row), -1))
            .chain((0..13).map(|column| ((Line::Column, column), 1)));
        assert_eq!(confined, expected.collect());
    }

    #[test]
    fn no_board_with_a_solution_is_refuted() {
        let (mut rng, mut refuted) = (fastrand::Rng::with_seed(13), 0);
        for _ in 0..300 {
            let (n, density) = (rng.u32(4..12), rng.u8(10..60));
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
        for line in [(Line::Row, 0), (Line::Sum, 0), (Line::Row, 1)] {
            assert!(
                !Prices([(line, -1)].into_iter().collect())
                    .refute(&board, &board.countable().unwrap())
            );
        }
    }
}
