//! Looks for one solution of a large board by dives that keep to the likeliest squares.

use super::{Diver, Style};
use crate::Result;
use crate::encode::cube::Cube;
use crate::runtime::Flow;
use crate::runtime::schedule::{MILLISECOND, Turn};
use crate::sat::heuristics::attempts::{Attempt, Attempts, Finding};
use crate::sat::job::{First, Job};

const CUBE_WORK: u64 = 5 * MILLISECOND;
/// No one style wins, so they alternate. Roomy boards need only the first, sparse boards a
/// large last cube, and boards whose relaxation is nearly tight need well-settled fractions.
const STYLES: [Style; 4] = [
    Style { cube_squares: 300, cube_work: CUBE_WORK, greed: 3, sweeps: 1, batching: 8.0 },
    Style { cube_squares: 400, cube_work: CUBE_WORK, greed: 6, sweeps: 3, batching: 0.5 },
    Style { cube_squares: 300, cube_work: CUBE_WORK, greed: 7, sweeps: 8, batching: 0.0 },
    Style { cube_squares: 400, cube_work: CUBE_WORK, greed: 4, sweeps: 2, batching: 1.0 },
];

pub(crate) struct GreedyDives<'a> {
    job: Job<'a>,
    cube: &'a Cube,
    /// Made at the first turn, which may never come.
    diver: Option<Diver<'a>>,
    attempts: Attempts<'a>,
}

impl<'a> GreedyDives<'a> {
    pub(crate) fn new(job: Job<'a>, cube: &'a Cube, earlier_runs: u32) -> Self {
        GreedyDives { job, cube, diver: None, attempts: Attempts::new(job.context, earlier_runs) }
    }

    pub(crate) fn advance(&mut self, allowed: u64) -> Result<Turn<First>> {
        let diver = match &self.diver {
            Some(diver) => diver,
            None => self.diver.insert(Diver::new(self.job, self.cube)?),
        };
        self.attempts.advance(allowed, &|Attempt { index, mut rng, stop }| {
            let style = STYLES[index as usize % STYLES.len()];
            let mut board = None;
            let dive = diver.dive(style, &mut rng, stop, |columns, _| {
                board = Some(columns.to_vec());
                Ok(Flow::Break(()))
            })?;
            Ok(Finding { board, work: dive.work })
        })
    }
}
