//! Measures an encoding on one problem, with one plain solver.

use crate::decode::Decoder;
use crate::encode::{Encoding, board::Board};
use crate::problem::rules;
use crate::runtime::{Flow, Stats, limits};
use crate::sat::blocking::each_model;
use crate::sat::varisat::{Varisat, Watch};
use crate::{Amo, Context, Problem, Remedy, Result};
use std::time::{Duration, Instant};

/// How encodings and solvers are compared.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// Adds "at least one queen per column".
    pub implied: bool,
    /// Leaves out the definitions of auxiliary variables.
    pub lean: bool,
    /// Solves for every board, and not only for the first.
    pub all: bool,
}

/// What one encoding cost.
#[derive(Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The formula's size, and the models and conflicts.
    pub stats: Stats,
    /// Encoding, loading and solving.
    pub time: Duration,
    /// The part of that which went to encoding and loading.
    pub encode_time: Duration,
}

impl Comparison {
    pub(super) fn encoding(self, amo: Amo) -> Encoding {
        Encoding { amo, implied: self.implied, lean: self.lean }
    }

    /// Solves `problem` with one varisat solver in the encoding `amo`, under the switch of
    /// `context`.
    pub fn measure(
        &self,
        context: &impl AsRef<Context>,
        problem: &Problem,
        amo: Amo,
    ) -> Result<Measurement> {
        let board = Board::new(problem);
        let cube = if self.all {
            board.countable()?
        } else {
            board.cube(limits::COMPARED_SQUARES, "a comparison", Remedy::SmallerBoard)?
        };
        let watch = Watch { conflicts: true, ..Watch::of(context.as_ref()) };
        let started = Instant::now();
        let mut solver = Varisat::load(&cube, self.encoding(amo), watch)?;
        let encode_time = started.elapsed();
        let mut decoder = Decoder::new(&board);
        let _ = each_model(&mut solver, &mut |model| {
            rules::ensure_valid(problem, decoder.columns(&cube, model)?)?;
            Ok(if self.all { Flow::Continue(()) } else { Flow::Break(()) })
        })?;
        context.as_ref().record(solver.stats());
        Ok(Measurement { stats: solver.stats(), time: started.elapsed(), encode_time })
    }
}
