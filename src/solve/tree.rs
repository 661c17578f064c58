//! Cube-and-conquer: the splitter cuts a board into cubes on all threads, and each cube gets a
//! fresh solver, because one solver would drown in its own blocking clauses.

use super::blocking::each_model;
use super::lookahead::split::{Task, Visitor};
use super::varisat::{Varisat, Watch};
use crate::decode::Decoder;
use crate::encode::symmetry::{self, Symmetry};
use crate::encode::{Encoding, board::Board, cube::Cube};
use crate::problem::{Sink, difficulty, rules};
use crate::run::pool::{self, Outbox};
use crate::run::{Control, Flow, Stats};
use crate::{Amo, Result, Square};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A worker passes its boards on once they hold this many columns, so one long cube still streams.
const BATCH_COLUMNS: usize = 1 << 14;
/// The next model of a cube with more open squares may be long in coming, so each is passed on.
const SLOW_SQUARES: usize = 1000;

/// What a user may choose about the cubes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub(crate) amo: Amo,
    /// Branching stops at this many open squares, in place of the splitter's own rule.
    pub(crate) cube_squares: Option<usize>,
}

/// A search for the ways to complete `board`.
#[derive(Clone, Copy)]
pub(crate) struct Enumeration<'a> {
    pub(crate) board: &'a Board<'a>,
    /// Only models that are least under these are kept.
    pub(crate) symmetries: &'a [Symmetry],
    /// Whether a kept model stands for itself alone, and not for its class.
    pub(crate) unique: bool,
    pub(crate) tuning: Tuning,
    pub(crate) control: &'a Control,
}

/// Hears how much work has been done, in the splitter's units and in the tree's own order, so its
/// decisions do not depend on the threads. If it breaks, so does the search.
pub(crate) type Pace<'a> = dyn FnMut(u64) -> Result<Flow> + 'a;

/// A pace that lets a search run to its end.
pub(crate) fn patiently(_work: u64) -> Result<Flow> {
    Ok(Flow::Continue(()))
}

/// Some boards; `columns` holds them one after another unless they are only counted.
#[derive(Default)]
struct Batch {
    boards: usize,
    columns: Vec<u32>,
    work: u64,
}

impl Enumeration<'_> {
    /// Passes the boards of the disjoint `cubes` to `sink`, which judges them.
    pub(crate) fn list(&self, cubes: Vec<Cube>, pace: &mut Pace, sink: &mut Sink) -> Result<Flow> {
        let n = self.board.columns.len();
        self.run(cubes, false, pace, &mut |batch| {
            for board in 0..batch.boards {
                if sink(&batch.columns[board * n..][..n])?.is_break() {
                    return Ok(Flow::Break(()));
                }
            }
            Ok(Flow::Continue(()))
        })
    }

    /// Counts the boards, judging each. `None` if `pace` broke off.
    pub(crate) fn count(&self, cubes: Vec<Cube>, pace: &mut Pace) -> Result<Option<u128>> {
        let mut total: u128 = 0;
        let flow = self.run(cubes, true, pace, &mut |batch| {
            total += batch.boards as u128;
            Ok(Flow::Continue(()))
        })?;
        Ok(flow.is_continue().then_some(total))
    }

    fn run(
        &self,
        cubes: Vec<Cube>,
        counting: bool,
        pace: &mut Pace,
        read: &mut dyn FnMut(&Batch) -> Result<Flow>,
    ) -> Result<Flow> {
        let size = |cube: &Cube| {
            if cubes.len() > 1 { difficulty::work(&cube.open).clamp(1.0, 1e300) } else { 1.0 }
        };
        let sizes: Vec<f64> = cubes.iter().map(size).collect();
        let whole: f64 = sizes.iter().sum();
        let tasks =
            cubes.into_iter().zip(sizes).map(|(cube, size)| Ok(Task::new(cube, size / whole)));
        // Workers wait while `pace` runs, since it may do work of its own on the same cores.
        let (gate, any_board) = (std::sync::Mutex::new(()), &AtomicBool::new(false));
        let work = |task: Task, outbox: &mut Outbox<Batch>| {
            drop(gate.lock());
            let decoder = Decoder::new(self.board);
            let mut worker =
                Worker { job: self, counting, outbox, decoder, batch: Batch::default(), any_board };
            let slice = task.advance(self.tuning.cube_squares, self.control, &mut worker)?;
            worker.batch.work = slice.work;
            pass_on(&mut worker.batch, worker.outbox);
            Ok(slice.rest)
        };
        let mut done = 0;
        pool::run(
            self.control,
            tasks,
            || work,
            |batch: Batch| {
                done += batch.work;
                if read(&batch)?.is_break() {
                    return Ok(Flow::Break(()));
                }
                let _closed = gate.lock();
                pace(done)
            },
        )
    }

    /// Adds the boards that a model's `columns` stand for to `batch`.
    fn keep(&self, columns: &[u32], counting: bool, batch: &mut Batch) -> Result<()> {
        let (n, start) = (columns.len(), batch.columns.len());
        let mut members = symmetry::expand_class(self.symmetries, columns, &mut batch.columns);
        if self.unique {
            members = members.min(1);
            batch.columns.truncate(start + members * n);
        }
        batch.boards += members;
        if counting {
            (0..members).try_for_each(|member| {
                rules::confirm(self.board.problem, &batch.columns[member * n..][..n])
            })?;
            batch.columns.clear();
        }
        Ok(())
    }
}

fn pass_on(batch: &mut Batch, outbox: &mut Outbox<Batch>) {
    let bytes = size_of::<u32>() * batch.columns.capacity();
    outbox.send(std::mem::take(batch), bytes);
}

struct Worker<'a, 'o> {
    job: &'a Enumeration<'a>,
    counting: bool,
    outbox: &'a mut Outbox<'o, Batch>,
    decoder: Decoder<'a>,
    batch: Batch,
    any_board: &'a AtomicBool,
}

impl Visitor for Worker<'_, '_> {
    fn cube(&mut self, _decisions: &[Square], cube: &Cube, stats: &mut Stats) -> Result<()> {
        let Worker { job, counting, outbox, decoder, batch, any_board } = self;
        let watch = Watch { stop: outbox.stop, places_queens: true, ..Watch::of(job.control) };
        let mut solver = Varisat::load(cube, Encoding::implied(job.tuning.amo), watch)?;
        let ended = each_model(&mut solver, &mut |model| {
            job.keep(decoder.columns(cube, model)?, *counting, batch)?;
            // The first board goes at once, since it may be the only one that is wanted.
            let is_first = !batch.columns.is_empty()
                && !any_board.load(Relaxed)
                && !any_board.swap(true, Relaxed);
            if is_first || batch.columns.len() > BATCH_COLUMNS || cube.open.len() > SLOW_SQUARES {
                pass_on(batch, outbox);
                outbox.stop.check()?;
            }
            Ok(Flow::Continue(()))
        });
        *stats += solver.stats();
        ended.map(drop)
    }
}
