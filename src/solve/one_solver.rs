//! Gives a large board's whole formula to one solver. Its learnt clauses find a small
//! contradiction that a tree would meet again in every branch.

use super::job::{First, Job};
use super::schedule::Turn;
use super::varisat::{Answer, Varisat, Watch};
use crate::Result;
use crate::decode::Decoder;
use crate::encode::{Encoding, cube::Cube};

/// The work of loading the formula, for each open square.
const LOADING: u64 = 4_000;
/// The work for each byte of proof, by which a solver is stopped.
const WORK_A_BYTE: u64 = 30;

pub(super) struct OneSolver<'a> {
    job: Job<'a>,
    cube: &'a Cube,
    /// A stopped solver cannot go on. So turns are saved up for runs that are each twice as long.
    saved: u64,
    next_run: u64,
}

impl<'a> OneSolver<'a> {
    pub(super) fn new(job: Job<'a>, cube: &'a Cube) -> OneSolver<'a> {
        OneSolver { job, cube, saved: 0, next_run: 2 * LOADING * cube.open.len() as u64 }
    }

    pub(super) fn advance(&mut self, work: u64) -> Result<Turn<First>> {
        self.saved = self.saved.saturating_add(work);
        if self.saved < self.next_run {
            return Ok(Turn::Worked(work));
        }
        let run = std::mem::take(&mut self.saved);
        self.next_run = run.saturating_mul(2);

        let Job { board, tuning, control, .. } = self.job;
        let watch = Watch::of(control).within(run / WORK_A_BYTE);
        let mut solver = Varisat::load(self.cube, Encoding::implied(tuning.amo), watch)?;
        let turn = match solver.solve(&[])? {
            Answer::Model(model) => {
                let columns = Decoder::new(board).columns(self.cube, model)?.to_vec();
                Turn::Settled(First::Board(columns))
            }
            Answer::Unsatisfiable => Turn::Settled(First::Impossible),
            Answer::OutOfBudget => Turn::Worked(work),
        };
        control.record(solver.stats());
        Ok(turn)
    }
}
