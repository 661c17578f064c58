//! Foresees jobs with very many boards, so that they are refused at once or get advice.

use crate::encode::board::Board;
use crate::oracle::kernel;
use crate::problem::{difficulty, published};
use crate::run::limits;
use crate::{Engine, Problem, Remedy, Search};

/// How far the estimate may be above the truth on a constrained board.
const MARGIN: f64 = 30.0;
/// Up to this many open rows, the least board takes about a second to find.
const LEAST_ROWS: usize = 40;
/// With no more open squares a row, lookahead finds the least board of a larger problem too.
const SPARSE_SQUARES_A_ROW: usize = 14;

/// The solutions that each engine takes some tens of seconds to count on two cores.
const SLOW_FOR_SAT: f64 = 1e7;
const SLOW_FOR_BACKTRACKING: f64 = 5e8;
const SLOW_FOR_JOIN: f64 = 3e10;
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
            Engine::Join => SLOW_FOR_JOIN,
            // Nobody chooses these for their speed.
            Engine::Plain | Engine::Permutation | Engine::External(_) => return vec![],
        };
        let solutions = at_least_about(problem, false);
        // A count past the limit is refused, with advice of its own.
        if solutions < slow || solutions.is_infinite() {
            return vec![];
        }
        let can_join = problem.size() <= kernel::COLUMNS && solutions < HOPELESS_FOR_JOIN;
        let mut remedies = Vec::new();
        if can_join && self.engine != Engine::Join {
            remedies.push(Remedy::JoinEngine);
        }
        if !self.unique && (!can_join || solutions >= SLOW_FOR_JOIN) {
            remedies.push(Remedy::Estimate);
        }
        remedies
    }
}

impl Problem {
    /// Whether a sorted search with a limit is likely to find its boards soon.
    pub fn least_boards_are_in_reach(&self) -> bool {
        let cube = Board::new(self).cube_within(LEAST_ROWS * LEAST_ROWS);
        cube.is_some_and(|cube| {
            cube.rows <= LEAST_ROWS || cube.open.len() <= SPARSE_SQUARES_A_ROW * cube.rows
        })
    }
}

/// A low estimate of the number of solutions, so that a job that would fit is not refused.
pub(crate) fn at_least_about(problem: &Problem, unique: bool) -> f64 {
    if let Some(count) = published::count(problem, unique) {
        return count as f64;
    }
    let Some(cube) = Board::new(problem).cube_within(limits::COUNT_SQUARES) else {
        return f64::INFINITY;
    };
    if cube.is_starved() { 0.0 } else { difficulty::solutions(&cube.open) / MARGIN }
}
