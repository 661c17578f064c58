//! Runs the plain backtracker on all threads, in its own order.

use super::{backtrack, position::Position};
use crate::Result;
use crate::problem::division::tightest_line;
use crate::problem::{Sink, difficulty};
use crate::run::pool::{self, Outbox};
use crate::run::{Control, Flow, Stats};

/// A position with less estimated work is not split: the backtracker takes milliseconds on it.
const SPLIT_WORK: f64 = 2e4;
/// Nor is one with more open squares, since each child is a copy. Such a board is never listed far.
const SPLIT_SQUARES: usize = 2_000;
/// A task passes its boards on once they hold this many columns.
const BATCH_COLUMNS: usize = 1 << 12;

pub(crate) fn list(position: &Position, control: &Control, sink: &mut dyn Sink) -> Result<Flow> {
    let splits = |position: &Position| {
        position.open.len() <= SPLIT_SQUARES && difficulty::work(&position.open) > SPLIT_WORK
    };
    if control.threads == 1 || !splits(position) {
        return backtrack::list(position, control, sink);
    }
    let work = |(position, fraction): (Position, f64), outbox: &mut Outbox<Vec<u32>>| {
        if splits(&position) {
            // These are the backtracker's own choices, so the threads do not change the order.
            let mut choices = tightest_line(&position.open, position.rows_left());
            choices.sort_by_key(|square| {
                backtrack::scatter(square.row() as i32, square.column() as i32)
            });
            control.record(Stats { nodes: 1, ..Stats::default() });
            let each = fraction / choices.len() as f64;
            return Ok(choices.into_iter().map(|queen| (position.with(queen), each)).collect());
        }
        let mut boards = Vec::new();
        let quiet = control.without_progress(outbox.stop);
        let mut pass_on = |boards: &mut Vec<u32>| {
            outbox.send(std::mem::take(boards), size_of::<u32>() * BATCH_COLUMNS)
        };
        let mut found = 0_usize;
        let _never_breaks = backtrack::list(&position, &quiet, &mut |columns: &[u32]| {
            boards.extend_from_slice(columns);
            found += 1;
            // The first board goes at once, since it may be the only one that is wanted.
            if found == 1 || boards.len() >= BATCH_COLUMNS {
                pass_on(&mut boards);
            }
            Ok(Flow::Continue(()))
        })?;
        if !boards.is_empty() {
            pass_on(&mut boards);
        }
        control.advance(fraction);
        Ok(vec![])
    };
    let read = |boards: Vec<u32>| {
        for columns in boards.chunks(position.size as usize) {
            if sink.board(columns)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    };
    pool::run(control, std::iter::once(Ok((position.clone(), 1.0))), || work, read)
}
