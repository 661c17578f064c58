//! The tuned path: cubes on all threads, a fresh solver each, and one search for each symmetry class.

use super::Amo;
use super::backend::Watch;
use super::board::{Board, Cube};
use super::encode::Encoding;
use super::models::Models;
use super::split::{Branch, Path, Visitor};
use super::symmetry::{self, Root, Symmetry};
use crate::control::{Control, Stats};
use crate::problem::estimate;
use crate::schedule::{self, Outbox};
use crate::solution::Sink;
use crate::{Error, Result, Square, rules};
use std::ops::ControlFlow;

/// A worker passes its boards on once they hold this many columns, so one long cube still streams.
const BATCH_COLUMNS: usize = 1 << 14;

/// A search for the ways to complete `board`.
pub(crate) struct Enumeration<'a> {
    pub(crate) board: &'a Board<'a>,
    /// Only models that are least under these are kept.
    pub(crate) symmetries: &'a [Symmetry],
    /// Whether a kept model stands for itself alone, and not for its class.
    pub(crate) unique: bool,
    pub(crate) amo: Amo,
    pub(crate) control: &'a Control,
}

/// Some boards; `columns` holds them one after another unless they are only counted.
#[derive(Default)]
struct Batch {
    boards: usize,
    columns: Vec<u32>,
}

impl Enumeration<'_> {
    /// Passes the boards to `sink`, which judges them.
    pub(crate) fn list(&self, roots: Vec<Root>, sink: &mut Sink) -> Result<ControlFlow<()>> {
        let n = self.board.columns.len();
        self.run(roots, false, |batch| {
            for board in 0..batch.boards {
                if sink(&batch.columns[board * n..][..n])?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Counts the boards, judging each.
    pub(crate) fn count(&self, roots: Vec<Root>) -> Result<u128> {
        let mut total: u128 = 0;
        let _never_breaks = self.run(roots, true, |batch| {
            total += batch.boards as u128;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(total)
    }

    fn run(
        &self,
        roots: Vec<Root>,
        counting: bool,
        read: impl FnMut(Batch) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let sizes: Vec<f64> = roots
            .iter()
            .map(|root| {
                if roots.len() > 1 {
                    estimate::work(&root.cube.open).clamp(1.0, 1e300)
                } else {
                    1.0
                }
            })
            .collect();
        let whole: f64 = sizes.iter().sum();
        let branches = roots
            .into_iter()
            .zip(sizes)
            .map(|(root, size)| Branch::new(root, size / whole))
            .collect();
        let work = |branch: Branch, outbox: &Outbox<Branch, Batch>| {
            let mut worker = Worker {
                job: self,
                counting,
                outbox,
                columns: vec![],
                batch: Batch::default(),
                stats: Stats::default(),
            };
            let advanced = branch.advance(&mut worker);
            self.control.monitor.record(worker.stats);
            let (rest, finished) = advanced?;
            worker.pass_on();
            self.control.monitor.advance(finished);
            Ok(rest)
        };
        schedule::run(self.control, branches, work, read)
    }
}

struct Worker<'a> {
    job: &'a Enumeration<'a>,
    counting: bool,
    outbox: &'a Outbox<'a, Branch, Batch>,
    columns: Vec<u32>,
    batch: Batch,
    stats: Stats,
}

impl Worker<'_> {
    fn pass_on(&mut self) {
        let batch = std::mem::take(&mut self.batch);
        let bytes = size_of::<u32>() * batch.columns.capacity();
        self.outbox.send(batch, bytes);
    }

    fn keep_model(&mut self) -> Result<()> {
        let (n, start) = (self.columns.len(), self.batch.columns.len());
        let mut members =
            symmetry::expand_class(self.job.symmetries, &self.columns, &mut self.batch.columns);
        if self.job.unique {
            members = members.min(1);
            self.batch.columns.truncate(start + members * n);
        }
        self.batch.boards += members;
        if self.counting {
            (0..members).try_for_each(|member| {
                rules::confirm(self.job.board.problem, &self.batch.columns[member * n..][..n])
            })?;
            self.batch.columns.clear();
        }
        Ok(())
    }
}

impl Visitor for Worker<'_> {
    fn cube(&mut self, path: &Path, cube: &Cube) -> Result<()> {
        let encoding = Encoding { amo: self.job.amo, implied: true, lean: false };
        let mut models =
            Models::load(cube, encoding, Watch::Stop, self.outbox.stop(), &mut self.stats)?;
        while let Some(model) = models.next(&mut self.stats)? {
            decode(self.job.board, &path.queens, cube, &model, &mut self.columns)?;
            self.keep_model()?;
            // The next model of a large cube may be long in coming.
            if self.batch.columns.len() > BATCH_COLUMNS || cube.open.len() > 1000 {
                self.pass_on();
                self.outbox.stop().check()?;
            } else if self.stats.models.is_multiple_of(256) {
                self.outbox.stop().check()?;
            }
        }
        Ok(())
    }
}

/// Writes the board that joins the queens on `board`, the `queens` that lead to `cube`, and its `model`.
pub(crate) fn decode(
    board: &Board,
    queens: &[Square],
    cube: &Cube,
    model: &[i32],
    columns: &mut Vec<u32>,
) -> Result<()> {
    // With as many queens as rows, and each row written once, nothing is left over from before.
    if model.len() != cube.rows
        || !model.is_sorted_by(|&a, &b| cube.square(a).row() < cube.square(b).row())
    {
        return Err(Error::Internal("a model does not have one queen in each open row".into()));
    }
    if columns.is_empty() {
        columns.clone_from(&board.columns);
    }
    for queen in queens.iter().copied().chain(model.iter().map(|&variable| cube.square(variable))) {
        columns[queen.row() as usize] = queen.column();
    }
    Ok(())
}
