//! Runs dives on all threads, each ending in varisat, for estimates and random solutions.

use super::Style;
use crate::encode::cube::Cube;
use crate::problem::rules;
use crate::run::{Flow, pool};
use crate::solve::fractional::Fractional;
use crate::solve::tree::Enumeration;
use crate::{Result, Stop};
use fastrand::Rng;

/// No greed, so that weights are as even as can be. The rest gave most effective dives a second.
const STYLE: Style = Style { cube_squares: CUBE_SQUARES[0], greed: 0, sweeps: 2, haste: 3.0 };
/// On a roomy board a cube of any but the first size has thousands of solutions to list. On a sparse
/// one, dives die long before they are down to it.
const CUBE_SQUARES: [usize; 5] = [40, 80, 140, 240, 400];
/// A size is kept if so many trial dives of so many reach a board.
const TRIAL: (u32, u32) = (6, 24);
/// A size is too large if a trial's cube takes more work than this.
const TRIAL_WORK: u64 = 3_000_000;

/// What one dive caught.
pub(crate) struct Catch {
    /// One of its cube's solutions, drawn uniformly.
    pub(crate) board: Option<Vec<u32>>,
    /// The logarithm of the number of solutions that it suggests: minus infinity with no board.
    pub(crate) ln_weight: f64,
    /// In the splitter's units.
    pub(crate) work: u64,
    /// Only a trial dive can be.
    is_cut_short: bool,
}

pub(crate) struct Diver<'a> {
    job: Enumeration<'a>,
    top: Fractional,
    style: Style,
    seed: u64,
    dives: u64,
}

impl<'a> Diver<'a> {
    /// Trial dives choose the last cube's size. Their catches are dropped, so the choice biases nothing.
    pub(crate) fn new(job: Enumeration<'a>, cube: &Cube, seed: u64) -> Result<Diver<'a>> {
        let mut diver = Diver {
            job: Enumeration { symmetries: &[], unique: false, ..job },
            top: super::prepare(cube, &job.control.stop)?,
            style: STYLE,
            seed: Rng::with_seed(seed).u64(..),
            dives: 0,
        };
        for cube_squares in CUBE_SQUARES.into_iter().filter(|&squares| squares < cube.open.len()) {
            let smaller = std::mem::replace(&mut diver.style.cube_squares, cube_squares);
            let (mut tried, mut reached, mut is_slow) = (0, 0, false);
            // Seeds from the far end, which no run reaches.
            diver.catches(1 << 63, TRIAL_WORK, |catch| {
                (tried, reached) = (tried + 1, reached + u32::from(catch.board.is_some()));
                is_slow = catch.is_cut_short;
                let is_over = is_slow || reached == TRIAL.0 || tried == TRIAL.1;
                Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
            })?;
            if is_slow {
                diver.style.cube_squares = smaller;
            }
            if is_slow || reached == TRIAL.0 {
                break;
            }
        }
        Ok(diver)
    }

    /// Dives on from where it last stopped, until `read` breaks.
    pub(crate) fn run(&mut self, mut read: impl FnMut(Catch) -> Result<Flow>) -> Result<()> {
        let mut dives = self.dives;
        let ran = self.catches(dives, u64::MAX, |catch| {
            dives += 1;
            read(catch)
        });
        self.dives = dives;
        ran
    }

    /// Each dive has a seed of its own, so the catches are the same for every number of threads.
    fn catches(
        &self,
        first: u64,
        budget: u64,
        read: impl FnMut(Catch) -> Result<Flow>,
    ) -> Result<()> {
        let Diver { job, ref top, style, seed, .. } = *self;
        let catch = |number: u64, stop: &Stop| {
            // Neighbouring seeds give related streams, so each is first drawn from one.
            let mut rng = Rng::with_seed(Rng::with_seed(seed.wrapping_add(number)).u64(..));
            let dive = super::dive(top, style, &mut rng, stop)?;
            let (mut board, mut boards, mut work) = (None, 0_u64, 0);
            let job = Enumeration { control: &job.control.aside(stop), ..job };
            let pace = &mut |done: u64| {
                work = done;
                Ok(if done > budget { Flow::Break(()) } else { Flow::Continue(()) })
            };
            let flow = job.list(dive.cube.into_iter().collect(), pace, &mut |columns| {
                boards += 1;
                if rng.u64(..boards) == 0 {
                    board = Some(columns.to_vec());
                }
                rules::confirm(job.board.problem, columns).map(Flow::Continue)
            })?;
            Ok(Catch {
                board,
                ln_weight: dive.ln_weight + (boards as f64).ln(),
                work: dive.work + work + 100,
                is_cut_short: flow.is_break(),
            })
        };
        pool::map(job.control, (first..).map(Ok), || catch, read).map(drop)
    }
}

/// Whether so many `dives`, with so much `work`, are reason to give up if they caught too little:
/// some seconds on a large board, and less on a tiny one.
pub(crate) fn is_tired(work: u64, dives: u64) -> bool {
    dives > 20_000 || (dives > 1_000 && work > 100_000_000)
}
