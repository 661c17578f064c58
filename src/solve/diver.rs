//! Runs dives on all threads, each ending in varisat, for estimates and random solutions.

use super::cubes::{Enumeration, patiently};
use super::dive::{self, Style};
use super::fractional::Fractional;
use crate::encode::cube::Cube;
use crate::problem::rules;
use crate::run::{Flow, pool};
use crate::{Result, Stop};
use fastrand::Rng;

/// No greed, so that weights are as even as can be. The last squares attack each other little, so a
/// larger cube has thousands of solutions to list. The rest gave most effective dives a second.
const STYLE: Style = Style { cube_squares: 40, greed: 0, sweeps: 2, haste: 3.0 };

/// What one dive caught.
pub(crate) struct Catch {
    /// One of its cube's solutions, drawn uniformly.
    pub(crate) board: Option<Vec<u32>>,
    /// The logarithm of the number of solutions that it suggests: minus infinity with no board.
    pub(crate) ln_weight: f64,
    /// In the splitter's units.
    pub(crate) work: u64,
}

pub(crate) struct Diver<'a> {
    job: Enumeration<'a>,
    top: Fractional,
    seed: u64,
    dives: u64,
}

impl<'a> Diver<'a> {
    pub(crate) fn new(job: Enumeration<'a>, cube: &Cube, seed: u64) -> Result<Diver<'a>> {
        let top = dive::prepare(cube, &job.control.stop)?;
        Ok(Diver {
            job: Enumeration { symmetries: &[], unique: false, ..job },
            top,
            seed: Rng::with_seed(seed).u64(..),
            dives: 0,
        })
    }

    /// Dives on from where it last stopped, until `read` breaks. Each dive has a seed of its own, so
    /// the catches are the same for every number of threads.
    pub(crate) fn run(&mut self, mut read: impl FnMut(Catch) -> Result<Flow>) -> Result<()> {
        let Diver { job, ref top, seed, ref mut dives } = *self;
        let catch = |number: u64, stop: &Stop| {
            // Neighbouring seeds give related streams, so each is first drawn from one.
            let mut rng = Rng::with_seed(Rng::with_seed(seed.wrapping_add(number)).u64(..));
            let dive = dive::dive(top, STYLE, &mut rng, stop)?;
            let (mut board, mut boards, mut work) = (None, 0_u32, 0);
            let job = Enumeration { control: &job.control.aside(stop), ..job };
            let pace = &mut |done: u64| {
                work = done;
                patiently(done)
            };
            let _never_breaks =
                job.list(dive.cube.into_iter().collect(), pace, &mut |columns| {
                    boards += 1;
                    if rng.u32(..boards) == 0 {
                        board = Some(columns.to_vec());
                    }
                    rules::confirm(job.board.problem, columns).map(Flow::Continue)
                })?;
            Ok(Catch {
                board,
                ln_weight: dive.ln_weight + f64::from(boards).ln(),
                work: dive.work + work + 100,
            })
        };
        let _always_breaks = pool::map(
            job.control,
            (*dives..).map(Ok),
            || catch,
            |catch| {
                *dives += 1;
                read(catch)
            },
        )?;
        Ok(())
    }
}
