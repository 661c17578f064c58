//! The truth about a problem, as far as some seconds of work can find it out, for judging other
//! answers. It comes from the oracle wherever that can, and says so where it does not.

use crate::oracle::{counter, join, kernel::Kernel, lister::Lister, position::Position};
use crate::problem::{division::Assignment, shard::Shard};
use crate::problem::{mean_field, rules::Rules};
use crate::runtime::{Context, Flow, limits};
use crate::sat::portfolio::engine::SatEngine;
use crate::{Engine, Error, Problem, Result, Search, Solution, Stop};

/// The work that one question may take: enough to count the empty board of 18.
const WORK: u64 = 5_000_000_000;
/// A search has this much more for each board that it must pass over.
const WORK_PER_BOARD: u64 = 100_000;
/// With this many solutions expected, no count ends within the budget.
const HOPELESS_SOLUTIONS: f64 = 3e9;
/// From this many open rows and expected solutions, the join is the quicker counter.
const JOINED_ROWS: usize = 15;
const JOINED_SOLUTIONS: f64 = 1e6;
/// With more open rows, the SAT engine finds a board sooner than backtracking does.
const BACKTRACKED_ROWS: usize = 24;

/// Where a truth comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Oracle,
    /// This sequence of the OEIS.
    Published(&'static str),
    SatEngine,
}

#[derive(Debug)]
pub(crate) struct Truth<T> {
    pub(crate) value: T,
    pub(crate) source: Source,
}

/// The number of boards, or of classes if `unique`. `None` if that would take too much work.
pub(crate) fn count(problem: &Problem, unique: bool, context: &Context) -> Result<Option<u128>> {
    let counted = within(WORK, context, |context| {
        let Some(position) = Position::new(problem)? else { return Ok(Some(0)) };
        let rows = position.open.chunk_by(|a, b| a.row() == b.row()).count();
        if rows < position.rows_left() {
            return Ok(Some(0));
        }
        if position.open.len() > limits::COUNT_SQUARES
            || mean_field::solutions(&position.open) > HOPELESS_SOLUTIONS
        {
            return Ok(None);
        }
        count_natively(&position, unique, context).map(Some)
    })?;
    Ok(counted.flatten())
}

/// The count by whichever native counter is quicker.
pub(crate) fn count_natively(position: &Position, unique: bool, context: &Context) -> Result<u128> {
    let joined = position.rows_left() >= JOINED_ROWS
        && mean_field::solutions(&position.open) > JOINED_SOLUTIONS;
    let count_units = if joined { join::count_units } else { counter::count_units };
    let whole = Assignment::fresh(Shard::WHOLE);
    Ok(count_units(position, unique, whole, context, Kernel::fastest)?.count)
}

/// Shows `visit` solutions, each judged by the rules, until it breaks or the work runs out. `known`
/// is how many it is expected to pass over. If it has seen every solution, gives who says so.
pub(crate) fn search(
    problem: &Problem,
    known: usize,
    context: &Context,
    mut visit: impl FnMut(&[u32]) -> Flow,
) -> Result<Option<Source>> {
    let rules = Rules::new(problem);
    let mut sink = |columns: &[u32]| rules.ensure_valid(columns).map(|()| visit(columns));
    let open_rows = (problem.size() as usize).saturating_sub(problem.queens().len());
    let by_sat = open_rows > BACKTRACKED_ROWS && problem.clash().is_none();
    let source = if by_sat { Source::SatEngine } else { Source::Oracle };
    let flow = within(WORK + WORK_PER_BOARD * known as u64, context, |context| {
        if by_sat {
            return SatEngine::new(problem, false, Default::default(), context).list(&mut sink);
        }
        match Position::new(problem)? {
            Some(position) => {
                // More threads would run ahead, and spend the work at no fixed point.
                let alone = context.on_at_most(1);
                Lister::new(&alone, false).list(&position, Shard::WHOLE, &mut sink)
            }
            None => Ok(Flow::Continue(())),
        }
    })?;
    Ok((flow == Some(Flow::Continue(()))).then_some(source))
}

/// Every solution, or one of each class, if there are at most `all_up_to` boards. Otherwise
/// `sample` of them, or fewer if there are no more.
pub(crate) fn solutions(
    problem: &Problem,
    unique: bool,
    all_up_to: u128,
    sample: u64,
    context: &Context,
) -> Result<Truth<Vec<Solution>>> {
    let search = |stop: &Stop| Search::under(&context.with_own_monitor(stop)).unique(unique);
    if count(problem, false, context)?.is_some_and(|boards| boards <= all_up_to) {
        let value = search(&context.stop).engine(Engine::Backtrack).solutions(problem)?;
        return Ok(Truth { value, source: Source::Oracle });
    }
    let random =
        within(WORK, context, |context| search(&context.stop).limit(sample).sample(problem))?;
    let value = match random {
        Some(random) => random.solutions,
        // Any solutions will do where random ones are hard to come by.
        None => search(&context.stop).limit(sample).solutions(problem)?,
    };
    Ok(Truth { value, source: Source::SatEngine })
}

/// Runs `job`, and gives `None` if it is too large or takes more than `work`. The caller's own stop
/// is an error.
pub(crate) fn within<T>(
    work: u64,
    context: &Context,
    job: impl FnOnce(&Context) -> Result<T>,
) -> Result<Option<T>> {
    match job(&context.with_own_monitor(&context.stop.allowing(work))) {
        Err(Error::TimedOut | Error::Limit(_) | Error::Incomplete(_)) => {
            context.stop.check().map(|()| None)
        }
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whether_a_count_ends_depends_on_its_work_alone() {
        let position = Position::new(&Problem::new(13).unwrap()).unwrap().unwrap();
        let measuring = Context::default().under(Stop::new().allowing(WORK));
        count_natively(&position, false, &measuring).unwrap();
        let needed = WORK - measuring.stop.work_left();
        for threads in [1, 3] {
            let mut context = Context::default();
            context.threads = threads;
            let counted = |work| within(work, &context, |it| count_natively(&position, false, it));
            assert_eq!(counted(needed).unwrap(), Some(73_712));
            assert_eq!(counted(needed - 1).unwrap(), None);
        }
    }
}
