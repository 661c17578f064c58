//! Dives that follow the solutions' own distribution, for estimates and random solutions.

use super::{Diver, Style};
use crate::encode::cube::Cube;
use crate::problem::rules;
use crate::runtime::schedule::MILLISECOND;
use crate::runtime::{Flow, pool};
use crate::sat::job::Job;
use crate::{Result, Stop};
use fastrand::Rng;

/// No greed, so that weights are as even as can be. The rest gave most effective dives per second.
const STYLE: Style = Style {
    cube_squares: CUBE_SQUARES[0],
    cube_work: u64::MAX,
    greed: 0,
    sweeps: 2,
    batching: 3.0,
};
/// On a roomy board a cube of any but the first size has thousands of solutions to list. On a
/// sparse one, dives die long before they are down to it.
const CUBE_SQUARES: [usize; 5] = [40, 80, 140, 240, 400];
/// A size is kept if [`TRIAL_BOARDS`] of at most [`TRIAL_DIVES`] dives reach a board.
const TRIAL_BOARDS: u32 = 6;
const TRIAL_DIVES: u32 = 24;
/// A size is too large if a trial's cube takes more work than this.
const TRIAL_WORK: u64 = 100 * MILLISECOND;
/// Trial dives are numbered from here, which no run reaches.
const FIRST_TRIAL: u64 = 1 << 63;

/// What one dive found.
pub(crate) struct Draw {
    /// One of its cube's solutions, drawn uniformly.
    pub(crate) board: Option<Vec<u32>>,
    /// The logarithm of the number of solutions that it suggests: minus infinity with no board.
    pub(crate) ln_weight: f64,
    pub(crate) work: u64,
    /// Only a trial dive can be.
    is_cut_short: bool,
}

/// What trial dives say of a size of cube.
enum Trial {
    Fits,
    TooSmall,
    TooLarge,
}

pub(crate) struct WeightedDives<'a> {
    diver: Diver<'a>,
    style: Style,
    seed: u64,
    dives: u64,
}

impl<'a> WeightedDives<'a> {
    /// Trial dives choose the last cube's size. Their boards are dropped, so that biases nothing.
    pub(crate) fn new(job: Job<'a>, cube: &Cube, seed: u64) -> Result<WeightedDives<'a>> {
        let seed = Rng::with_seed(seed).u64(..);
        let mut dives =
            WeightedDives { diver: Diver::new(job, cube)?, style: STYLE, seed, dives: 0 };
        for cube_squares in CUBE_SQUARES.into_iter().filter(|&squares| squares < cube.open.len()) {
            match dives.try_size(cube_squares)? {
                Trial::TooLarge => break,
                Trial::TooSmall => dives.style.cube_squares = cube_squares,
                Trial::Fits => {
                    dives.style.cube_squares = cube_squares;
                    break;
                }
            }
        }
        Ok(dives)
    }

    fn try_size(&self, cube_squares: usize) -> Result<Trial> {
        let style = Style { cube_squares, cube_work: TRIAL_WORK, ..STYLE };
        let mut trial = Trial::TooSmall;
        let mut dives = 0;
        let mut boards = 0;
        self.draw_from(FIRST_TRIAL, style, |draw| {
            dives += 1;
            boards += u32::from(draw.board.is_some());
            if draw.is_cut_short {
                trial = Trial::TooLarge;
            } else if boards == TRIAL_BOARDS {
                trial = Trial::Fits;
            } else if dives < TRIAL_DIVES {
                return Ok(Flow::Continue(()));
            }
            Ok(Flow::Break(()))
        })?;
        Ok(trial)
    }

    /// Dives on from where it last stopped, until `read` breaks.
    pub(crate) fn run(&mut self, mut read: impl FnMut(Draw) -> Result<Flow>) -> Result<()> {
        let mut dives = self.dives;
        let ran = self.draw_from(dives, self.style, |draw| {
            dives += 1;
            read(draw)
        });
        self.dives = dives;
        ran
    }

    /// Each dive has a seed of its own, so the draws are the same for every number of threads.
    fn draw_from(
        &self,
        first: u64,
        style: Style,
        read: impl FnMut(Draw) -> Result<Flow>,
    ) -> Result<()> {
        let job = self.diver.job;
        let draw = |number: u64, stop: &Stop| {
            // Neighbouring seeds give related streams, so each is first drawn from one.
            let mut rng = Rng::with_seed(Rng::with_seed(self.seed.wrapping_add(number)).u64(..));
            let mut board = None;
            let mut boards = 0_u64;
            let dive = self.diver.dive(style, &mut rng, stop, |columns, rng| {
                boards += 1;
                if rng.u64(..boards) == 0 {
                    board = Some(columns.to_vec());
                }
                rules::ensure_valid(job.board.problem, columns).map(Flow::Continue)
            })?;
            let ln_weight = dive.ln_weight + (boards as f64).ln();
            Ok(Draw { board, ln_weight, work: dive.work, is_cut_short: dive.is_cut_short })
        };
        pool::map(job.context, (first..).map(Ok), || draw, read).map(drop)
    }
}

/// What has been spent on some dives.
#[derive(Default)]
pub(crate) struct Effort {
    dives: u64,
    work: u64,
}

impl Effort {
    pub(crate) fn add(&mut self, draw: &Draw) {
        self.dives += 1;
        self.work += draw.work;
    }

    /// Whether it is reason to give up if the dives found too little: some seconds on a large
    /// board, and less on a tiny one.
    pub(crate) fn is_fair_try(&self) -> bool {
        self.dives > 20_000 || (self.dives > 1_000 && self.work > 3_000 * MILLISECOND)
    }
}
