//! Counts solutions natively.

use super::{backtrack, position::Position, symmetry};
use crate::{Problem, Result, control::Control};
use std::ops::ControlFlow;

/// Counts the boards, or their symmetry classes if `unique`.
pub(crate) fn count(problem: &Problem, unique: bool, control: &Control) -> Result<u128> {
    let Some(position) = Position::new(problem)? else { return Ok(0) };
    let (group, mut total) = (symmetry::group(&position), 0);
    let _never_breaks = backtrack::list(&position, &control.stop, &mut |columns| {
        total += u128::from(!unique || symmetry::is_least(&group, columns));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(total)
}
