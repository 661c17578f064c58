//! What the oracle can find out about a problem within a few seconds.

use crate::control::Control;
use crate::oracle::{counter, position::Position};
use crate::problem::estimate;
use crate::{Error, Problem, Result};
use std::time::Duration;

/// How long one question to the oracle may take.
const BUDGET: Duration = Duration::from_secs(4);
/// With this many solutions expected, no count ends within the budget.
const HOPELESS_SOLUTIONS: f64 = 1e9;

/// The number of boards, or of classes if `unique`. `None` if that would take too long.
pub(crate) fn count(problem: &Problem, unique: bool, control: &Control) -> Result<Option<u128>> {
    let counted = within_budget(control, |control| {
        let Some(position) = Position::new(problem)? else { return Ok(Some(0)) };
        let rows = position.open.chunk_by(|a, b| a.row() == b.row()).count();
        if rows < position.rows_left() {
            return Ok(Some(0));
        }
        if estimate::solutions(&position.open) > HOPELESS_SOLUTIONS {
            return Ok(None);
        }
        counter::count(problem, unique, control).map(Some)
    })?;
    Ok(counted.flatten())
}

/// Runs `job`, and gives `None` if it is too slow or too large. The caller's own stop is an error.
pub(super) fn within_budget<T>(
    control: &Control,
    job: impl FnOnce(&Control) -> Result<T>,
) -> Result<Option<T>> {
    match job(&control.aside(control.stop.within(BUDGET))) {
        Err(Error::TimedOut | Error::Limit(_) | Error::Incomplete(_)) => {
            control.stop.check().map(|()| None)
        }
        other => other.map(Some),
    }
}
