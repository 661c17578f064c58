//! What the oracle can find out about a problem within a few seconds, for judging other answers.

use crate::oracle::{backtrack, counter, join, kernel::Kernel, position::Position};
use crate::problem::{difficulty, rules};
use crate::problem::{division::Assignment, shard::Shard};
use crate::run::{Control, Flow, limits};
use crate::solve::engine::SatEngine;
use crate::{Error, Problem, Result};
use std::time::Duration;

/// How long one question may take.
const BUDGET: Duration = Duration::from_secs(4);
/// A search has this much longer for each board that it must pass over.
const BUDGET_A_BOARD: Duration = Duration::from_micros(100);
/// With this many solutions expected, no count ends within the budget.
const HOPELESS_SOLUTIONS: f64 = 3e9;
/// From this many open rows and expected solutions, the join is the quicker counter.
const JOINED_ROWS: usize = 15;
const JOINED_SOLUTIONS: f64 = 1e6;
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
            || difficulty::solutions(&position.open) > HOPELESS_SOLUTIONS
        {
            return Ok(None);
        }
        count_natively(&position, unique, control).map(Some)
    })?;
    Ok(counted.flatten())
}

/// The count by whichever native counter is quicker.
pub(crate) fn count_natively(position: &Position, unique: bool, control: &Control) -> Result<u128> {
    let joined = position.rows_left() >= JOINED_ROWS
        && difficulty::solutions(&position.open) > JOINED_SOLUTIONS;
    let count_units = if joined { join::count_units } else { counter::count_units };
    Ok(count_units(position, unique, Assignment::fresh(Shard::WHOLE), control, Kernel::fastest)?
        .count)
}

/// How far a search for solutions came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Searched {
    Partly,
    /// The oracle saw every solution.
    Wholly,
    /// The `sat` engine saw every solution, on a board too large for the oracle.
    WhollyBySat,
}

/// Shows `visit` solutions, each judged by the rules, until it breaks or time runs out. `known`
/// is how many it is expected to pass over.
pub(crate) fn search(
    problem: &Problem,
    known: usize,
    control: &Control,
    mut visit: impl FnMut(&[u32]) -> Flow,
) -> Result<Searched> {
    let budget = BUDGET + BUDGET_A_BOARD.saturating_mul(known.try_into().unwrap_or(u32::MAX));
    let mut sink = |columns: &[u32]| rules::confirm(problem, columns).map(|()| visit(columns));
    let by_sat = (problem.size() as usize).saturating_sub(problem.queens().len())
        > BACKTRACKED_ROWS
        && problem.clash().is_none();
    let flow = within(budget, control, |control| {
        if by_sat {
            return SatEngine::new(problem, false, Default::default(), control).list(&mut sink);
        }
        match Position::new(problem)? {
            Some(position) => backtrack::list(&position, control, &mut sink),
            None => Ok(Flow::Continue(())),
        }
    })?;
    Ok(match flow {
        Some(Flow::Continue(())) if by_sat => Searched::WhollyBySat,
        Some(Flow::Continue(())) => Searched::Wholly,
        _ => Searched::Partly,
    })
}

/// Runs `job`, and gives `None` if it is too slow or too large. The caller's own stop is an error.
pub(crate) fn within<T>(
    budget: Duration,
    control: &Control,
    job: impl FnOnce(&Control) -> Result<T>,
) -> Result<Option<T>> {
    match job(&control.apart(&control.stop.within(budget))) {
        Err(Error::TimedOut | Error::Limit(_) | Error::Incomplete(_)) => {
            control.stop.check().map(|()| None)
        }
        other => other.map(Some),
    }
}
