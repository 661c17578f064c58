//! Solves the cubes at the leaves of a search tree. Each gets a fresh solver, because one solver
//! would drown in its own blocking clauses.

use crate::decode::Decoder;
use crate::encode::{Encoding, cube::Cube, symmetry};
use crate::problem::{rules, sink::Block};
use crate::runtime::{Flow, Stats};
use crate::sat::blocking::each_model;
use crate::sat::job::Job;
use crate::sat::lookahead::split::Visitor;
use crate::sat::recorder::{ProofBuffer, Step};
use crate::sat::varisat::{Varisat, Watch};
use crate::{Result, Square, Stop};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The next model of a cube with more open squares may be long in coming, so each is passed on.
const SLOW_SQUARES: usize = 1000;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    List,
    Count,
}

/// Some boards, and the proof of the part of the search that found them.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) boards: usize,
    /// The boards, unless they are only counted.
    pub(crate) block: Block,
    pub(crate) proof: Vec<u8>,
}

impl Batch {
    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.block.bytes() + self.proof.capacity()
    }

    /// Adds the boards that a model's `columns` stand for. Counted boards are judged here, since
    /// nobody else will see them. `class` is room to work in.
    fn add(&mut self, job: &Job, goal: Goal, columns: &[u32], class: &mut Vec<u32>) -> Result<()> {
        let size = columns.len();
        class.clear();
        let members = symmetry::expand_class(job.symmetries, columns, class);
        for member in 0..if job.unique { members.min(1) } else { members } {
            let columns = &class[member * size..][..size];
            self.boards += 1;
            match goal {
                Goal::List => self.block.push(columns),
                Goal::Count => rules::ensure_valid(job.board.problem, columns)?,
            }
        }
        Ok(())
    }
}

pub(crate) struct LeafSolver<'a> {
    pub(crate) job: Job<'a>,
    pub(crate) goal: Goal,
    pub(crate) stop: &'a Stop,
    pub(crate) decoder: Decoder<'a>,
    /// Whether any thread has found a board.
    pub(crate) any_board: &'a AtomicBool,
    /// The boards that have not been passed on yet.
    pub(crate) batch: Batch,
    pub(crate) proof: ProofBuffer<'a>,
    pub(crate) pass_on: &'a mut dyn FnMut(Batch) -> Result<()>,
}

impl LeafSolver<'_> {
    /// All that has not been passed on yet.
    pub(crate) fn take_batch(&mut self) -> Result<Batch> {
        let mut batch = Batch { proof: self.proof.take(), ..std::mem::take(&mut self.batch) };
        if let Some(finisher) = self.job.finisher {
            finisher.finish(&mut batch.block)?;
        }
        Ok(batch)
    }
}

impl Visitor for LeafSolver<'_> {
    fn cube(&mut self, chosen: &[Square], cube: &Cube, stats: &mut Stats) -> Result<()> {
        let watch = Watch {
            stop: self.stop,
            lemmas: self.proves(),
            places_queens: true,
            ..Watch::of(self.job.context)
        };
        let mut solver = Varisat::load(cube, Encoding::implied(self.job.tuning.amo), watch)?;
        let mut class = Vec::new();
        let ended = each_model(&mut solver, &mut |model| {
            self.batch.add(&self.job, self.goal, self.decoder.columns(cube, model)?, &mut class)?;
            // The first board goes at once, since it may be the only one that is wanted.
            let is_first = self.batch.block.len() > 0
                && !self.any_board.load(Relaxed)
                && !self.any_board.swap(true, Relaxed);
            if is_first || self.batch.block.is_full() || cube.open.len() > SLOW_SQUARES {
                let batch = self.take_batch()?;
                (self.pass_on)(batch)?;
                self.stop.check()?;
            }
            Ok(Flow::Continue(()))
        });
        *stats += solver.stats();
        let _ = ended?;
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
