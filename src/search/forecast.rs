//! Foresees jobs with too many boards, so that they are refused at once.

use crate::Problem;
use crate::encode::{board::Board, cube::Line};
use crate::problem::{difficulty, published};
use crate::run::limits;

/// How far the estimate may be above the truth on a constrained board.
const MARGIN: f64 = 30.0;
/// The least board of an empty 40 takes under a second to find, and that of 56 half a minute.
const LEAST_ROWS: usize = 40;
/// With no more open squares a row, lookahead finds the least board of a larger problem too.
const SPARSE_SQUARES_A_ROW: usize = 14;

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
    if cube.starves(Line::Row) || cube.starves(Line::Column) {
        0.0
    } else {
        difficulty::solutions(&cube.open) / MARGIN
    }
}
