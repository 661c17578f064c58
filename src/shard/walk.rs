//! Runs the `sat` engine under a journal of paths.

use super::format::Conclusion;
use super::journal::Journal;
use super::paths::{RowQuestion, SearchState};
use crate::problem::shard::Shard;
use crate::runtime::Flow;
use crate::sat::portfolio::engine::SatEngine;
use crate::sat::tree::scope::{Checkpoint, Scope, Strategy};
use crate::search::least::{self, Question};
use crate::{Error, Problem, Result, Search, Solution, Square};
use std::cell::RefCell;

/// A journal, with what it has yet to be told. Checkpoints come far more often than they are worth
/// writing, so only the latest wait here.
struct PendingJournal {
    journal: Journal,
    /// A question, if the journal's is an older one.
    asked: Option<RowQuestion>,
    checkpoints: Vec<Checkpoint>,
}

impl PendingJournal {
    fn save(&mut self, checkpoint: Checkpoint) -> Result<()> {
        let has_limits = matches!(checkpoint.strategy, Strategy::Lp(order) if order.has_counts());
        if has_limits && !self.journal.takes_limits() {
            return Ok(());
        }
        self.checkpoints.retain(|older| older.strategy != checkpoint.strategy);
        self.checkpoints.push(checkpoint);
        self.write_if_due()
    }

    /// Gives what an earlier run has done about this question, which is nothing if it is a new one.
    fn ask(&mut self, asked: RowQuestion) -> Result<Vec<Checkpoint>> {
        let search_state = self.journal.search_state();
        if search_state.asked.as_ref() == Some(&asked) {
            return Ok(search_state.checkpoints.clone());
        }
        self.asked = Some(asked);
        self.checkpoints.clear();
        self.write_if_due().map(|()| vec![])
    }

    fn write_if_due(&mut self) -> Result<()> {
        if self.journal.is_due() { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> Result<()> {
        if let Some(asked) = self.asked.take() {
            self.journal.append(&asked.record())?;
        }
        for checkpoint in std::mem::take(&mut self.checkpoints) {
            self.journal.append(&self.journal.search_state().checkpoint_record(&checkpoint))?;
        }
        Ok(())
    }
}

/// Runs `job`, and leaves the journal with its answer, or else with all that it had done.
fn with_diary(
    mut journal: Journal,
    job: impl FnOnce(&RefCell<PendingJournal>) -> Result<Conclusion>,
) -> Result<Conclusion> {
    if journal.was_begun_earlier() {
        journal.append(SearchState::RESUME)?;
    }
    let pending = RefCell::new(PendingJournal { journal, asked: None, checkpoints: vec![] });
    let ended = job(&pending);
    let mut pending = pending.into_inner();
    match ended {
        Ok(answer) => pending.journal.finish(&answer).map(|()| answer),
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => pending.write().and(Err(stopped)),
        Err(error) => Err(error),
    }
}

/// Runs `search` on the journal's shard, from the `earlier` checkpoints.
fn within<T>(
    pending: &RefCell<PendingJournal>,
    earlier: &[Checkpoint],
    search: impl FnOnce(Scope) -> Result<T>,
) -> Result<T> {
    let SearchState { shard_branches, resumptions, .. } =
        pending.borrow().journal.search_state().clone();
    let save = |checkpoint| pending.borrow_mut().save(checkpoint);
    search(Scope {
        shard_branches: shard_branches.as_ref(),
        earlier,
        earlier_runs: resumptions,
        save: Some(&save),
    })
}

/// Gives the journal its shard, unless it has that already, and says where its searches stopped.
fn take_up(
    pending: &RefCell<PendingJournal>,
    engine: &SatEngine,
    shard: Shard,
) -> Result<Vec<Checkpoint>> {
    let journal = &mut pending.borrow_mut().journal;
    if journal.search_state().shard_branches.is_none()
        && let Some(shard_branches) = engine.shard_branches(shard)?
    {
        journal.append(&SearchState::shard_record(&shard_branches))?;
    }
    Ok(journal.search_state().checkpoints.clone())
}

fn any_board(engine: &SatEngine, scope: Scope) -> Result<Option<Vec<u32>>> {
    let mut board = None;
    let _ = engine.list_within(scope, &mut |columns: &[u32]| {
        board = Some(columns.to_vec());
        Ok(Flow::Break(()))
    })?;
    Ok(board)
}

pub(super) fn count(engine: &SatEngine, shard: Shard, journal: Journal) -> Result<Conclusion> {
    with_diary(journal, |pending| {
        let earlier = take_up(pending, engine, shard)?;
        within(pending, &earlier, |scope| engine.count(scope)).map(Conclusion::Count)
    })
}

pub(super) fn first(engine: &SatEngine, shard: Shard, journal: Journal) -> Result<Conclusion> {
    with_diary(journal, |pending| {
        let earlier = take_up(pending, engine, shard)?;
        within(pending, &earlier, |scope| any_board(engine, scope)).map(Conclusion::Board)
    })
}

pub(super) fn least(search: &Search, problem: &Problem, journal: Journal) -> Result<Conclusion> {
    let search = search.without_progress();
    let SearchState { asked, checkpoints, .. } = journal.search_state().clone();
    if let Some(asked) = &asked {
        Solution::new(problem, asked.best.clone()).map_err(|_| journal.has_no_solution())?;
    }
    with_diary(journal, |pending| {
        let solve = |problem: &Problem, earlier: &[Checkpoint]| {
            within(pending, earlier, |scope| any_board(&search.sat_engine(problem), scope))
        };
        let (mut best, start) = match asked {
            Some(asked) => (asked.best.clone(), asked.first_square()),
            None => match solve(problem, &checkpoints)? {
                Some(board) => (board, Square::new(0, 0)),
                None => return Ok(Conclusion::Board(None)),
            },
        };
        let effort = least::Effort { context: &search.context, is_by_sat: true };
        least::improve(problem, &mut best, start, effort, &mut |question| {
            let Question { best, row, ref columns, ref problem } = *question;
            let asked = RowQuestion { row, columns: columns.clone(), best: best.to_vec() };
            let earlier = pending.borrow_mut().ask(asked)?;
            solve(problem, &earlier)
        })?;
        Ok(Conclusion::Board(Some(best)))
    })
}
