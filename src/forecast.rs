//! Foresees jobs with too many boards, so that they are refused at once.

use crate::problem::estimate;
use crate::sat::board::{Board, Line};
use crate::{Error, Problem, Result, limits, published};

/// Refuses a picture of plainly too many boards before any is searched for.
pub fn admit_picture(problem: &Problem, unique: bool, limit: Option<u64>) -> Result<()> {
    let boards =
        at_least_about(problem, unique).min(limit.map_or(f64::INFINITY, |limit| limit as f64));
    if boards > limits::PICTURE_BOARDS as f64 {
        return Err(Error::Limit(format!(
            "a picture holds at most {} boards; ask for fewer with --limit K or --unique",
            limits::PICTURE_BOARDS
        )));
    }
    Ok(())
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
        estimate::solutions(&cube.open) / 30.0
    }
}
