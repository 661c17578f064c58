//! Dives: queens drawn one by one in proportion to their [`fractional`] queens, down to a small
//! cube.
//!
//! A dive reaches each solution's cube by exactly one sequence of draws, whose chance is known. So
//! the cube's solutions divided by that chance is, on average, the number of solutions (Knuth,
//! "Estimating the efficiency of backtrack programs", Math. Comp., 1975).

mod fractional;
pub(crate) mod greedy;
pub(crate) mod weighted;

use super::attempts::draw_by_weight;
use super::last_cube;
use crate::encode::cube::Cube;
use crate::runtime::Flow;
use crate::sat::job::Job;
use crate::{Result, Stop};
use fastrand::Rng;
use fractional::{Cell, Fractional};

/// The fractions at the top are computed once, until no line is off by more than this.
const SETTLED: f64 = 1e-3;
const MAX_SWEEPS: usize = 200;
/// Those sweeps visit no more squares than this, since a huge board has room for error.
const SETTLING_VISITS: usize = 8_000_000;
/// The work of a sweep, for each open square.
const WORK_PER_VISIT: u64 = 10;
/// The work of a dive that ends at once.
const MIN_WORK: u64 = 3_000;

/// How to dive.
#[derive(Clone, Copy)]
struct Style {
    /// It ends at this many open squares.
    cube_squares: usize,
    /// The search of that last cube is broken off after this much work.
    cube_work: u64,
    /// Fractions are squared this many times before a draw. At 0 a dive follows the solutions' own
    /// distribution, and the higher it is the more it keeps to the likeliest squares.
    greed: u32,
    /// Sweeps after each batch of draws.
    sweeps: u32,
    /// Scales the number of queens in a batch. At 0 they are drawn one at a time.
    batching: f64,
}

/// How a dive went.
struct Dive {
    /// The natural logarithm of 1 over the chance of its draws.
    ln_weight: f64,
    work: u64,
    /// Whether its last cube took more work than its style allows.
    is_cut_short: bool,
}

/// A board that is ready for dives.
struct Diver<'a> {
    job: Job<'a>,
    top: Fractional,
}

impl<'a> Diver<'a> {
    /// `cube` has the open squares of the job's board.
    fn new(job: Job<'a>, cube: &Cube) -> Result<Diver<'a>> {
        let mut top = Fractional::new(cube);
        for _ in 0..(SETTLING_VISITS / cube.open.len().max(1)).clamp(4, MAX_SWEEPS) {
            job.context.stop.check()?;
            if top.sweep() < SETTLED {
                break;
            }
        }
        Ok(Diver { job, top })
    }

    /// Dives once, and shows `visit` the boards of the last cube until it breaks.
    fn dive(
        &self,
        style: Style,
        rng: &mut Rng,
        stop: &Stop,
        mut visit: impl FnMut(&[u32], &mut Rng) -> Result<Flow>,
    ) -> Result<Dive> {
        let mut dive = Dive { ln_weight: 0.0, work: MIN_WORK, is_cut_short: false };
        let Some(cube) = self.descend(style, rng, stop, &mut dive)? else { return Ok(dive) };
        let searched = last_cube::search(self.job, cube, style.cube_work, stop, |columns| {
            visit(columns, rng)
        })?;
        dive.work += searched.work;
        dive.is_cut_short = searched.is_cut_short;
        Ok(dive)
    }

    /// Draws queens down to the last cube. `None` if a line runs out of squares.
    fn descend(
        &self,
        style: Style,
        rng: &mut Rng,
        stop: &Stop,
        dive: &mut Dive,
    ) -> Result<Option<Cube>> {
        let mut queens = self.top.clone();
        let mut choices = Vec::new();
        while queens.squares() > style.cube_squares {
            stop.check()?;
            let Some((tightest, length)) = queens.tightest_line() else { return Ok(None) };
            // While every line is roomy, a queen hardly moves the fractions, so several rows are
            // filled for one sweep. They are drawn at random, which keeps the drift even.
            let length = length as f64;
            let batch = (length.sqrt() * style.batching * length / queens.rows() as f64)
                .min(length / 4.0) as usize;
            let others = rng.choose_multiple(queens.free_rows(), batch.saturating_sub(1));
            for line in [tightest].into_iter().chain(others) {
                if queens.has_queen(line) {
                    continue;
                }
                choices.clear();
                choices.extend(queens.open_on(line).map(|cell| (cell, queens.fraction(cell))));
                let Some((queen, weight)) = draw(&mut choices, style.greed, rng) else {
                    return Ok(None);
                };
                dive.ln_weight += weight.ln();
                queens.place(queen);
            }
            queens.tidy();
            for _ in 0..style.sweeps {
                queens.sweep();
                dive.work += WORK_PER_VISIT * queens.squares() as u64;
            }
        }
        Ok(Some(queens.cube()))
    }
}

/// Draws one of `choices` by its fraction. Gives it, and 1 over the chance that it had.
fn draw(choices: &mut [(Cell, f64)], greed: u32, rng: &mut Rng) -> Option<(Cell, f64)> {
    let largest = choices.iter().fold(0.0, |largest, &(_, fraction)| fraction.max(largest));
    for (_, fraction) in choices.iter_mut() {
        *fraction = (0..greed).fold(*fraction / largest, |power, _| power * power);
    }
    let total: f64 = choices.iter().map(|&(_, fraction)| fraction).sum();
    if !total.is_normal() {
        return None;
    }
    let drawn = draw_by_weight(choices.iter().map(|&(_, fraction)| fraction), rng);
    let (queen, fraction) = choices[drawn];
    Some((queen, total / fraction))
}
