//! The textbook loop: solve, read the model, block it, and solve again.

use super::backend::{Answer, Solver, Watch};
use super::board::Cube;
use super::cnf::{Clauses, Lit};
use super::encode::Encoding;
use crate::control::Stats;
use crate::{Result, Stop};

/// Cubes with no more open squares are over too soon to be worth watching for a stop.
const UNWATCHED_SQUARES: usize = 100;

/// One cube in one fresh solver.
pub(crate) struct Models {
    pub(crate) solver: Solver,
    squares: usize,
    blocking: Option<Vec<Lit>>,
}

impl Models {
    pub(crate) fn load(
        cube: &Cube,
        encoding: Encoding,
        watch: Watch,
        stop: &Stop,
        stats: &mut Stats,
    ) -> Result<Models> {
        let small = cube.open.len() <= UNWATCHED_SQUARES;
        if cube.open.len() > crate::limits::COUNT_SQUARES {
            encoding.admit(encoding.size(cube, &[]).clauses)?;
        }
        let mut solver =
            Solver::new(if small && watch == Watch::Stop { Watch::Nothing } else { watch }, stop);
        let size = encoding.write(cube, &[], &mut solver, stop)?;
        stats.cubes += 1;
        stats.variables += size.variables as u64;
        stats.clauses += size.clauses as u64;
        Ok(Models { solver, squares: cube.open.len(), blocking: None })
    }

    /// The true square variables of a model that has not been returned before. `None` if there
    /// is none, or if a [`Watch::Budget`] has run out.
    pub(crate) fn next(&mut self, stats: &mut Stats) -> Result<Option<Vec<Lit>>> {
        if let Some(blocking) = self.blocking.take() {
            self.solver.add(&blocking);
        }
        stats.solver_calls += 1;
        let answer = self.solver.solve(self.squares)?;
        let Answer::Model(queens) = answer else {
            return Ok(None);
        };
        stats.models += 1;
        self.blocking = Some(queens.iter().map(|&queen| -queen).collect());
        Ok(Some(queens))
    }
}
