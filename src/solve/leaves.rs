//! Solves the cubes at the leaves of a search tree. Each gets a fresh solver, because one solver
//! would drown in its own blocking clauses.

use super::blocking::each_model;
use super::job::Job;
use super::lookahead::split::Visitor;
use super::recorder::{Step, Stretch};
use super::varisat::{Varisat, Watch};
use crate::decode::Decoder;
use crate::encode::{Encoding, cube::Cube, symmetry};
use crate::problem::rules;
use crate::run::{Flow, Stats};
use crate::{Result, Square, Stop};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Boards are passed on once they hold this many columns, so one long cube still streams.
const BATCH_COLUMNS: usize = 1 << 14;
/// The next model of a cube with more open squares may be long in coming, so each is passed on.
const SLOW_SQUARES: usize = 1000;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    List,
    Count,
}

/// Some boards, and the proof of the part of the search that found them.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) boards: usize,
    /// The boards one after another, unless they are only counted.
    pub(super) columns: Vec<u32>,
    pub(super) proof: Vec<u8>,
}

impl Batch {
    /// The boards of a listing.
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let size = self.columns.len() / self.boards.max(1);
        (0..self.boards).map(move |board| &self.columns[board * size..][..size])
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        size_of::<u32>() * self.columns.capacity() + self.proof.capacity()
    }

    /// Adds the boards that a model's `columns` stand for. Counted boards are judged here, since
    /// nobody else will see them.
    fn add(&mut self, job: &Job, goal: Goal, columns: &[u32]) -> Result<()> {
        let size = columns.len();
        let start = self.columns.len();
        let mut members = symmetry::expand_class(job.symmetries, columns, &mut self.columns);
        if job.unique {
            members = members.min(1);
            self.columns.truncate(start + members * size);
        }
        self.boards += members;
        if goal == Goal::Count {
            for member in 0..members {
                rules::confirm(job.board.problem, &self.columns[member * size..][..size])?;
            }
            self.columns.clear();
        }
        Ok(())
    }
}

pub(super) struct LeafSolver<'a> {
    pub(super) job: Job<'a>,
    pub(super) goal: Goal,
    pub(super) stop: &'a Stop,
    pub(super) decoder: Decoder<'a>,
    /// Whether any thread has found a board.
    pub(super) any_board: &'a AtomicBool,
    /// The boards that have not been passed on yet.
    pub(super) batch: Batch,
    pub(super) proof: Stretch<'a>,
    pub(super) pass_on: &'a mut dyn FnMut(Batch) -> Result<()>,
}

impl LeafSolver<'_> {
    /// All that has not been passed on yet.
    pub(super) fn take_batch(&mut self) -> Batch {
        Batch { proof: self.proof.take(), ..std::mem::take(&mut self.batch) }
    }
}

impl Visitor for LeafSolver<'_> {
    fn cube(&mut self, chosen: &[Square], cube: &Cube, stats: &mut Stats) -> Result<()> {
        let watch = Watch {
            stop: self.stop,
            lemmas: self.proves(),
            places_queens: true,
            ..Watch::of(self.job.control)
        };
        let mut solver = Varisat::load(cube, Encoding::implied(self.job.tuning.amo), watch)?;
        let ended = each_model(&mut solver, &mut |model| {
            self.batch.add(&self.job, self.goal, self.decoder.columns(cube, model)?)?;
            // The first board goes at once, since it may be the only one that is wanted.
            let is_first = !self.batch.columns.is_empty()
                && !self.any_board.load(Relaxed)
                && !self.any_board.swap(true, Relaxed);
            let is_full = self.batch.columns.len() > BATCH_COLUMNS;
            if is_first || is_full || cube.open.len() > SLOW_SQUARES {
                let batch = self.take_batch();
                (self.pass_on)(batch)?;
                self.stop.check()?;
            }
            Ok(Flow::Continue(()))
        });
        *stats += solver.stats();
        let _never_breaks = ended?;
        self.proof.record(Step::Solve { chosen, cube, lemmas: &solver.lemmas() });
        Ok(())
    }

    fn proves(&self) -> bool {
        self.proof.is_recorded()
    }

    fn record(&mut self, step: Step) {
        self.proof.record(step);
    }
}
