//! What can be found out about a problem within a few seconds.

use crate::control::Control;
use crate::oracle::{backtrack, counter, position::Position};
use crate::problem::estimate;
use crate::sat::engine::Tuned;
use crate::{Amo, Error, Problem, Result, limits, published, rules};
use std::{ops::ControlFlow, time::Duration};

/// How long one question may take.
const BUDGET: Duration = Duration::from_secs(4);
/// A search has this much longer for each board that it must pass over.
const BUDGET_A_BOARD: Duration = Duration::from_micros(100);
/// With this many solutions expected, no count ends within the budget.
const HOPELESS_SOLUTIONS: f64 = 1e9;
/// With more open rows, the SAT engine finds a board sooner than backtracking does.
const BACKTRACKED_ROWS: usize = 24;

/// The number of boards, or of classes if `unique`. `None` if that would take too long.
pub(crate) fn count(problem: &Problem, unique: bool, control: &Control) -> Result<Option<u128>> {
    let counted = within(BUDGET, control, |control| {
        let Some(position) = Position::new(problem)? else { return Ok(Some(0)) };
        let rows = position.open.chunk_by(|a, b| a.row() == b.row()).count();
        if rows < position.rows_left() {
            return Ok(Some(0));
        }
        if position.open.len() > limits::COUNT_SQUARES
            || estimate::solutions(&position.open) > HOPELESS_SOLUTIONS
        {
            return Ok(None);
        }
        counter::count(problem, unique, control).map(Some)
    })?;
    Ok(counted.flatten())
}

/// The true count, with a remark if it is quoted and not computed.
pub(super) fn total(
    problem: &Problem,
    unique: bool,
    control: &Control,
    remarks: &mut Vec<String>,
) -> Result<Option<u128>> {
    Ok(count(problem, unique, control)?.or_else(|| {
        let quoted = published::count(problem, unique)?;
        let sequence = published::sequence(unique);
        remarks.push(format!(
            "note: counting would take too long, so the published count is used (OEIS {sequence})"
        ));
        Some(quoted)
    }))
}

/// Shows `visit` the solutions until it breaks or time runs out, and says whether it saw them all.
/// `known` is how many it is expected to pass over.
pub(super) fn search(
    problem: &Problem,
    known: usize,
    control: &Control,
    mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
) -> Result<bool> {
    let budget = BUDGET + BUDGET_A_BOARD.saturating_mul(known.try_into().unwrap_or(u32::MAX));
    let mut sink = |columns: &[u32]| rules::confirm(problem, columns).map(|()| visit(columns));
    let flow = within(budget, control, |control| {
        if (problem.size() as usize).saturating_sub(problem.queens().len()) > BACKTRACKED_ROWS {
            return Tuned::new(problem, false, Amo::default(), control).list(&mut sink);
        }
        match Position::new(problem)? {
            Some(position) => backtrack::list(&position, &control.stop, &mut sink),
            None => Ok(ControlFlow::Continue(())),
        }
    })?;
    Ok(flow.is_some_and(|flow| flow.is_continue()))
}

/// Runs `job`, and gives `None` if it is too slow or too large. The caller's own stop is an error.
pub(super) fn within<T>(
    budget: Duration,
    control: &Control,
    job: impl FnOnce(&Control) -> Result<T>,
) -> Result<Option<T>> {
    match job(&control.aside(control.stop.within(budget))) {
        Err(Error::TimedOut | Error::Limit(_) | Error::Incomplete(_)) => {
            control.stop.check().map(|()| None)
        }
        other => other.map(Some),
    }
}
