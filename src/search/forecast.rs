//! Foresees jobs with very many boards, so that they are refused at once or get advice.
//!
//! A guess from the open squares alone can be too high by any factor: a tight board looks roomy, and
//! may have no solution at all. So a guess is acted on only once a moment's search bears it out.

use super::reference;
use crate::encode::{board::Board, cube::Cube};
use crate::oracle::kernel;
use crate::problem::{mean_field, published};
use crate::runtime::schedule::MILLISECOND;
use crate::runtime::{Context, Flow, limits};
use crate::sat::heuristics::dives::weighted::WeightedDives;
use crate::sat::portfolio::difficulty::Difficulty;
use crate::{Engine, Problem, Remedy, Result, Search};

/// How far the open squares commonly suggest more solutions than a constrained board has.
const MARGIN: f64 = 30.0;
/// The work of a moment's search.
const MOMENT: u64 = 300 * MILLISECOND;
/// This many dives give the order of a count, and seldom overshoot it by more than the margin.
const DIVES: u32 = 48;
const DIVES_MARGIN: f64 = 4.0;
/// This many boards are more than a unique solution and its images.
const PLENTY: u32 = 20;
/// Up to this many open rows, the least board takes about a second to find.
const MAX_LEX_LEAST_ROWS: usize = 40;
/// With no more open squares per row, lookahead finds the least board of a larger problem too.
const SPARSE_SQUARES_PER_ROW: usize = 14;

/// The solutions that each engine takes some tens of seconds to count on two cores.
const SLOW_FOR_SAT: f64 = 1e7;
const SLOW_FOR_BACKTRACKING: f64 = 5e8;
const SLOW_FOR_JOIN: f64 = 3e10;
/// The solutions that the `sat` engine takes a second or more to list.
const SLOW_TO_LIST: f64 = 3e5;
/// Even the quickest engine lists so many for hours, into terabytes.
const ENDLESS_TO_LIST: f64 = 1e11;
/// The join would take weeks.
const HOPELESS_FOR_JOIN: f64 = 1e15;

impl Search {
    /// The far quicker ways to this count, if it will be slow for its many solutions.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Remedy, Search};
    /// assert_eq!(Search::new().quicker_counts(&Problem::new(12)?), []);
    /// assert_eq!(Search::new().quicker_counts(&Problem::new(18)?), [Remedy::JoinEngine]);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn quicker_counts(&self, problem: &Problem) -> Vec<Remedy> {
        let slow = match self.engine {
            Engine::Sat => SLOW_FOR_SAT,
            Engine::Backtrack => SLOW_FOR_BACKTRACKING,
            Engine::Auto if problem.size() > kernel::COLUMNS => SLOW_FOR_SAT,
            Engine::Join | Engine::Auto => SLOW_FOR_JOIN,
            // Nobody chooses these for their speed.
            Engine::Plain | Engine::Naive | Engine::Permutation | Engine::External(_) => {
                return vec![];
            }
        };
        // A count past the limit is refused, with advice of its own. And a tight board is often
        // counted sooner than dives could show that its solutions are many.
        let guess = guess(problem, false);
        if guess < slow || guess.is_infinite() || self.needs_lp(problem) {
            return vec![];
        }
        let solutions = match at_least_about(problem, false, &self.context) {
            Ok(solutions) if solutions >= slow => solutions,
            _ => return vec![],
        };
        let can_join = problem.size() <= kernel::COLUMNS && solutions < HOPELESS_FOR_JOIN;
        let mut remedies = Vec::new();
        if can_join && !matches!(self.engine, Engine::Join | Engine::Auto) {
            remedies.push(Remedy::JoinEngine);
        }
        if !self.unique && (!can_join || solutions >= SLOW_FOR_JOIN) {
            remedies.push(Remedy::Estimate);
        }
        remedies
    }

    /// The far quicker way to this listing, if the `sat` engine will be slow for its many solutions.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Remedy, Search};
    /// assert_eq!(Search::new().quicker_listing(&Problem::new(12)?), None);
    /// assert_eq!(Search::new().quicker_listing(&Problem::new(15)?), Some(Remedy::ListNatively));
    /// assert_eq!(Search::new().limit(9).quicker_listing(&Problem::new(15)?), None);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn quicker_listing(&self, problem: &Problem) -> Option<Remedy> {
        // A constrained board has less symmetry to gain from, and its guess is a low one.
        let slow = if problem.is_constrained() { SLOW_TO_LIST / MARGIN } else { SLOW_TO_LIST };
        let is_slow = self.engine == Engine::Sat
            && self.limit.is_none_or(|limit| limit as f64 > SLOW_TO_LIST)
            && problem.size() <= kernel::COLUMNS
            && guess(problem, false) > slow
            && !self.needs_lp(problem)
            && at_least_about(problem, false, &self.context).ok()? > slow;
        is_slow.then_some(Remedy::ListNatively)
    }

    /// Whether this listing has so many boards that nobody will see its end.
    pub fn is_endless(&self, problem: &Problem) -> bool {
        self.limit.is_none()
            && guess(problem, self.unique) > ENDLESS_TO_LIST
            && !self.needs_lp(problem)
            && has_more_than(ENDLESS_TO_LIST, problem, self.unique, &self.context).unwrap_or(false)
    }

    /// The far quicker way to certify `problem`, if it is out of DRAT's reach.
    pub fn quicker_proof(&self, problem: &Problem) -> Option<Remedy> {
        self.needs_lp(problem).then_some(Remedy::VeripbProof)
    }

    /// Whether the board is tight, or refuted by the bound at once. A stop is left for the job itself
    /// to report.
    fn needs_lp(&self, problem: &Problem) -> bool {
        let Ok(cube) = Board::new(problem).countable() else { return false };
        !cube.is_starved()
            && Difficulty::of(&cube, &self.context.stop).is_ok_and(|it| it.kind.needs_lp())
    }
}

impl Problem {
    /// Whether a sorted search with a limit is likely to find its boards soon.
    pub(crate) fn least_boards_are_in_reach(&self) -> bool {
        let cube = Board::new(self).cube_within(MAX_LEX_LEAST_ROWS * MAX_LEX_LEAST_ROWS);
        cube.is_some_and(|cube| {
            cube.rows <= MAX_LEX_LEAST_ROWS || cube.open.len() <= SPARSE_SQUARES_PER_ROW * cube.rows
        })
    }
}

/// Whether `problem` plainly has more than `most` solutions, or classes if `unique`. A job that is
/// not refused for that must mind its own limit as the boards come.
pub(crate) fn has_more_than(
    most: f64,
    problem: &Problem,
    unique: bool,
    context: &Context,
) -> Result<bool> {
    Ok(guess(problem, unique) > most && at_least_about(problem, unique, context)? > most)
}

/// A number of solutions that only a board with some special obstacle falls short of.
pub(crate) fn guess(problem: &Problem, unique: bool) -> f64 {
    if let Some(count) = published::count(problem, unique) {
        return count as f64;
    }
    let Some(cube) = Board::new(problem).cube_within(limits::COUNT_SQUARES) else {
        return f64::INFINITY;
    };
    if cube.is_starved() { 0.0 } else { mean_field::solutions(&cube.open) / MARGIN }
}

/// The [`guess`], as far as a moment's search bears it out.
fn at_least_about(problem: &Problem, unique: bool, context: &Context) -> Result<f64> {
    let guess = guess(problem, unique);
    if !problem.is_constrained() {
        return Ok(guess);
    }
    if !lists_plenty(problem, context)? {
        return Ok(0.0);
    }
    // Dives are slow on a board too large to count. If that has many solutions, it has countless.
    let Ok(cube) = Board::new(problem).countable() else { return Ok(guess) };
    let search = Search::under(&context.with_own_monitor(&context.stop));
    Ok(guess.min(by_dives(&search, problem, &cube)? / DIVES_MARGIN))
}

/// The mean of a few dives' estimates. Whatever the board, it is seldom far too high.
fn by_dives(search: &Search, problem: &Problem, cube: &Cube) -> Result<f64> {
    let engine = search.sat_engine(problem);
    let mut dives = 0;
    let mut work = 0;
    let mut sum = 0.0;
    WeightedDives::new(engine.job(), cube, 0)?.run(|draw| {
        dives += 1;
        work += draw.work;
        sum += draw.ln_weight.exp();
        Ok(if dives < DIVES && work < MOMENT { Flow::Continue(()) } else { Flow::Break(()) })
    })?;
    Ok(sum / f64::from(dives))
}

fn lists_plenty(problem: &Problem, context: &Context) -> Result<bool> {
    let mut boards = 0;
    let flow = reference::within(MOMENT, context, |context| {
        Search::under(context).list(problem, &mut |_: &[u32]| {
            boards += 1;
            Ok(if boards < PLENTY { Flow::Continue(()) } else { Flow::Break(()) })
        })
    })?;
    Ok(flow.is_some_and(|flow| flow.is_break()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;
    use crate::experiment::{Family, Generator};
    use itertools::iproduct;

    fn diagonals(size: u32, constraints: usize, seed: u64) -> Problem {
        let generator = Generator::new(Family::Diagonals, size, seed);
        generator.instance(&Search::new(), constraints, 0).unwrap().problem
    }

    fn seems_crowded(problem: &Problem) -> [bool; 2] {
        let confirmed = has_more_than(5e6, problem, false, &Context::default()).unwrap();
        [guess(problem, false) > 5e6, confirmed]
    }

    #[test]
    fn a_guess_that_a_search_overturns_refuses_nothing() {
        let one_colour = iproduct!(0..160, 0..160).filter(|(row, column)| (row + column) % 2 == 0);
        let one_colour = one_colour.map(|(row, column)| Square::new(row, column));
        let too_large_to_count = Problem::builder(160).blocks(one_colour).build().unwrap();
        for problem in [diagonals(30, 27, 2), diagonals(60, 63, 2), too_large_to_count] {
            assert_eq!(seems_crowded(&problem), [true, false]);
            assert_eq!(Search::new().quicker_counts(&problem), []);
        }
    }

    #[test]
    fn a_guess_that_a_search_bears_out_stands() {
        let with_queen = |size| Problem::builder(size).queen(Square::new(0, 0)).build().unwrap();
        for problem in [diagonals(26, 16, 1), with_queen(20), with_queen(90), with_queen(1000)] {
            assert_eq!(seems_crowded(&problem), [true, true]);
        }
        assert_eq!(Search::new().quicker_counts(&with_queen(40)), [Remedy::Estimate]);
    }
}
