//! Runs the `sat` engine under a journal of paths.

use super::format::Answer;
use super::journal::Journal;
use super::paths::{Asked, Walked};
use crate::problem::shard::Shard;
use crate::runtime::Flow;
use crate::sat::lp::search::Order;
use crate::sat::portfolio::engine::SatEngine;
use crate::sat::tree::scope::{Checkpoint, Scope, Strategy};
use crate::search::least::{self, Question};
use crate::{Error, Problem, Result, Search, Solution, Square};
use std::cell::RefCell;

/// A journal, with what it has yet to be told. Checkpoints come far more often than they are worth
/// writing, so only the latest wait here.
struct Diary {
    journal: Journal,
    /// A question, if the journal's is an older one.
    asked: Option<Asked>,
    checkpoints: Vec<Checkpoint>,
}

impl Diary {
    fn save(&mut self, checkpoint: Checkpoint) -> Result<()> {
        if checkpoint.strategy == Strategy::Bound(Order::CountsFirst)
            && !self.journal.takes_limits()
        {
            return Ok(());
        }
        self.checkpoints.retain(|older| older.strategy != checkpoint.strategy);
        self.checkpoints.push(checkpoint);
        self.write_if_due()
    }

    /// Gives what an earlier run has done about this question, which is nothing if it is a new one.
    fn ask(&mut self, asked: Asked) -> Result<Vec<Checkpoint>> {
        let walked = self.journal.walked();
        if walked.asked.as_ref() == Some(&asked) {
            return Ok(walked.checkpoints.clone());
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
            self.journal.append(&self.journal.walked().checkpoint_record(&checkpoint))?;
        }
        Ok(())
    }
}

/// Runs `job`, and leaves the journal with its answer, or else with all that it had done.
fn with_diary(
    mut journal: Journal,
    job: impl FnOnce(&RefCell<Diary>) -> Result<Answer>,
) -> Result<Answer> {
    if journal.was_begun_earlier() {
        journal.append(Walked::RESUME)?;
    }
    let diary = RefCell::new(Diary { journal, asked: None, checkpoints: vec![] });
    let ended = job(&diary);
    let mut diary = diary.into_inner();
    match ended {
        Ok(answer) => diary.journal.finish(&answer).map(|()| answer),
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => diary.write().and(Err(stopped)),
        Err(error) => Err(error),
    }
}

/// Runs `search` on the journal's share, from the `earlier` checkpoints.
fn within<T>(
    diary: &RefCell<Diary>,
    earlier: &[Checkpoint],
    search: impl FnOnce(Scope) -> Result<T>,
) -> Result<T> {
    let Walked { share, resumptions, .. } = diary.borrow().journal.walked().clone();
    let save = |checkpoint| diary.borrow_mut().save(checkpoint);
    search(Scope { share: share.as_ref(), earlier, earlier_runs: resumptions, save: Some(&save) })
}

/// Gives the journal its share, unless it has that already, and says where its searches stopped.
fn take_up(diary: &RefCell<Diary>, engine: &SatEngine, shard: Shard) -> Result<Vec<Checkpoint>> {
    let journal = &mut diary.borrow_mut().journal;
    if journal.walked().share.is_none()
        && let Some(share) = engine.share(shard)?
    {
        journal.append(&Walked::share_record(&share))?;
    }
    Ok(journal.walked().checkpoints.clone())
}

fn any_board(engine: &SatEngine, scope: Scope) -> Result<Option<Vec<u32>>> {
    let mut board = None;
    let _either_way = engine.list_within(scope, &mut |columns: &[u32]| {
        board = Some(columns.to_vec());
        Ok(Flow::Break(()))
    })?;
    Ok(board)
}

pub(super) fn count(engine: &SatEngine, shard: Shard, journal: Journal) -> Result<Answer> {
    with_diary(journal, |diary| {
        let earlier = take_up(diary, engine, shard)?;
        within(diary, &earlier, |scope| engine.count(scope)).map(Answer::Count)
    })
}

pub(super) fn first(engine: &SatEngine, shard: Shard, journal: Journal) -> Result<Answer> {
    with_diary(journal, |diary| {
        let earlier = take_up(diary, engine, shard)?;
        within(diary, &earlier, |scope| any_board(engine, scope)).map(Answer::Board)
    })
}

pub(super) fn least(search: &Search, problem: &Problem, journal: Journal) -> Result<Answer> {
    let search = search.without_progress();
    let Walked { asked, checkpoints, .. } = journal.walked().clone();
    if let Some(asked) = &asked {
        Solution::new(problem, asked.best.clone()).map_err(|_| journal.has_no_solution())?;
    }
    with_diary(journal, |diary| {
        let solve = |problem: &Problem, earlier: &[Checkpoint]| {
            within(diary, earlier, |scope| any_board(&search.sat_engine(problem), scope))
        };
        let (mut best, start) = match asked {
            Some(asked) => (asked.best.clone(), asked.first_square()),
            None => match solve(problem, &checkpoints)? {
                Some(board) => (board, Square::new(0, 0)),
                None => return Ok(Answer::Board(None)),
            },
        };
        let effort = least::Effort { context: &search.context, is_by_sat: true };
        least::improve(problem, &mut best, start, effort, &mut |question| {
            let Question { best, row, ref columns, ref problem } = *question;
            let asked = Asked { row, columns: columns.clone(), best: best.to_vec() };
            let earlier = diary.borrow_mut().ask(asked)?;
            solve(problem, &earlier)
        })?;
        Ok(Answer::Board(Some(best)))
    })
}
