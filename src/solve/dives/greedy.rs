//! Looks for one solution of a large board by dives that keep to the likeliest squares.
//! Their seeds are fixed, so the result depends on the problem alone.

use super::{Diver, Style};
use crate::Result;
use crate::encode::cube::Cube;
use crate::run::Flow;
use crate::run::pool::{self, Outbox};
use crate::solve::job::{First, Job};
use crate::solve::schedule::{MILLISECOND, Turn};
use fastrand::Rng;

const CUBE_WORK: u64 = 5 * MILLISECOND;
/// No one style wins, so they alternate. Roomy boards need only the first, sparse boards a
/// large last cube, and boards whose relaxation is nearly tight need well-settled fractions.
const STYLES: [Style; 4] = [
    Style { cube_squares: 300, cube_work: CUBE_WORK, greed: 3, sweeps: 1, batching: 8.0 },
    Style { cube_squares: 400, cube_work: CUBE_WORK, greed: 6, sweeps: 3, batching: 0.5 },
    Style { cube_squares: 300, cube_work: CUBE_WORK, greed: 7, sweeps: 8, batching: 0.0 },
    Style { cube_squares: 400, cube_work: CUBE_WORK, greed: 4, sweeps: 2, batching: 1.0 },
];

pub(in crate::solve) struct GreedyDives<'a> {
    job: Job<'a>,
    cube: &'a Cube,
    /// Made at the first turn, which may never come.
    diver: Option<Diver<'a>>,
    /// The number of the next dive, which is its seed.
    dives: u64,
}

impl<'a> GreedyDives<'a> {
    /// Each `series` has seeds of its own.
    pub(in crate::solve) fn new(job: Job<'a>, cube: &'a Cube, series: u32) -> GreedyDives<'a> {
        GreedyDives { job, cube, diver: None, dives: u64::from(series) << u32::BITS }
    }

    pub(in crate::solve) fn advance(&mut self, allowed: u64) -> Result<Turn<First>> {
        let diver = match &self.diver {
            Some(diver) => diver,
            None => self.diver.insert(Diver::new(self.job, self.cube)?),
        };
        let dive = |number: u64, outbox: &mut Outbox<_>| {
            let style = STYLES[number as usize % STYLES.len()];
            let mut found = None;
            let dive =
                diver.dive(style, &mut Rng::with_seed(number), outbox.stop, |columns, _| {
                    found = Some(columns.to_vec());
                    Ok(Flow::Break(()))
                })?;
            outbox.send_at_once((found, dive.work), 0);
            Ok(vec![])
        };
        let numbers = (self.dives..).map(Ok);
        let mut found = None;
        let mut done = 0;
        let read = |(board, work): (Option<Vec<u32>>, u64)| {
            self.dives += 1;
            done += work;
            found = board;
            let is_over = found.is_some() || done >= allowed;
            Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
        };
        let _always_breaks = pool::run(self.job.control, numbers, || dive, read)?;
        Ok(match found {
            Some(columns) => Turn::Settled(First::Board(columns)),
            None => Turn::Worked(done),
        })
    }
}
