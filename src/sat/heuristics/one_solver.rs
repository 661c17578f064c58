//! Gives a large board's whole formula to one solver. Its learnt clauses find a small
//! contradiction that a tree would meet again in every branch.

use crate::Result;
use crate::decode::Decoder;
use crate::encode::{Encoding, cube::Cube};
use crate::runtime::schedule::Turn;
use crate::sat::job::{First, Job};
use crate::sat::varisat::{SolveResult, Varisat, Watch};

/// The work of loading the formula, for each open square.
const LOADING: u64 = 4_000;
/// The work for each byte of proof, by which a solver is stopped.
const WORK_PER_BYTE: u64 = 30;

pub(crate) struct OneSolver<'a> {
    job: Job<'a>,
    cube: &'a Cube,
    /// A stopped solver cannot go on. So turns are saved up for runs that are each twice as long.
    saved: u64,
    next_run: u64,
}

impl<'a> OneSolver<'a> {
    pub(crate) fn new(job: Job<'a>, cube: &'a Cube) -> OneSolver<'a> {
        OneSolver { job, cube, saved: 0, next_run: 2 * LOADING * cube.open.len() as u64 }
    }

    pub(crate) fn advance(&mut self, work: u64) -> Result<Turn<First>> {
        self.saved = self.saved.saturating_add(work);
        if self.saved < self.next_run {
            return Ok(Turn::Worked(work));
        }
        let run = std::mem::take(&mut self.saved);
        self.next_run = run.saturating_mul(2);

        let first = solve_once(self.job, self.cube, run / WORK_PER_BYTE)?;
        Ok(first.map_or(Turn::Worked(work), Turn::Settled))
    }
}

/// Has one solver look for a board. `cube` has the open squares of the job's board. `None` if the
/// solver writes more than `budget` bytes of proof.
pub(crate) fn solve_once(job: Job, cube: &Cube, budget: u64) -> Result<Option<First>> {
    let watch = Watch::of(job.context).within(budget);
    let mut solver = Varisat::load(cube, Encoding::implied(job.tuning.amo), watch)?;
    let first = match solver.solve(&[])? {
        SolveResult::Model(model) => {
            Some(First::Board(Decoder::new(job.board).columns(cube, model)?.to_vec()))
        }
        SolveResult::Unsatisfiable => Some(First::Impossible),
        SolveResult::OutOfBudget => None,
    };
    job.context.record(solver.stats());
    Ok(first)
}
