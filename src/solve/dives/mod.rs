//! Dives: queens drawn one by one in proportion to their fractional shares, down to a small cube.
//!
//! A dive reaches each solution's cube by exactly one sequence of draws, whose chance is known. So
//! the cube's solutions divided by that chance is, on average, the number of solutions (Knuth,
//! "Estimating the efficiency of backtrack programs", Math. Comp., 1975).

pub(super) mod greedy;
pub(crate) mod weighted;

use super::fractional::{Cell, Fractional, Scaling};
use crate::encode::cube::Cube;
use crate::{Result, Stop};
use fastrand::Rng;

/// The shares at the top are computed once, until no line is off by more than this.
const SETTLED: f64 = 1e-3;
const MOST_SWEEPS: usize = 200;
/// Those sweeps visit no more squares than this, since a huge board has room for error.
const SETTLING_VISITS: usize = 8_000_000;
/// A sweep visits about this many squares in the time that the splitter probes one.
pub(crate) const VISITS_A_PROBE: u64 = 3;

/// Where a dive ended.
pub(crate) struct Dive {
    /// `None` if a line ran out of squares.
    pub(crate) cube: Option<Cube>,
    /// The natural logarithm of 1 over the chance of its draws.
    pub(crate) ln_weight: f64,
    /// In the splitter's units.
    pub(crate) work: u64,
}

/// The fractional queens of `cube`, ready for dives.
pub(crate) fn prepare(cube: &Cube, stop: &Stop) -> Result<Fractional> {
    let mut queens = Fractional::new(cube);
    for _ in 0..(SETTLING_VISITS / cube.open.len().max(1)).clamp(4, MOST_SWEEPS) {
        stop.check()?;
        if queens.sweep(Scaling::Likely) < SETTLED {
            break;
        }
    }
    Ok(queens)
}

/// How to dive.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// It ends at this many open squares.
    pub(crate) cube_squares: usize,
    /// Shares are squared so many times before a draw. At 0 a dive follows the solutions' own
    /// distribution, and the higher it is the more it keeps to the likeliest squares.
    pub(crate) greed: u32,
    /// Sweeps after each batch of draws.
    pub(crate) sweeps: u32,
    /// The size of a batch, against the one that keeps weights even. 0 draws one queen at a time.
    pub(crate) haste: f64,
}

pub(crate) fn dive(top: &Fractional, style: Style, rng: &mut Rng, stop: &Stop) -> Result<Dive> {
    let (mut queens, mut dive) = (top.clone(), Dive { cube: None, ln_weight: 0.0, work: 0 });
    let mut choices: Vec<(Cell, f64)> = Vec::new();
    while queens.squares() > style.cube_squares {
        stop.check()?;
        let Some((tightest, length)) = queens.tightest_line() else { return Ok(dive) };
        // While every line is roomy, a queen hardly moves the shares, so several rows are filled
        // for one sweep. They are drawn at random, which keeps the drift even.
        let draws = ((length as f64).sqrt() * style.haste * length as f64 / queens.rows() as f64)
            .min(length as f64 / 4.0) as usize;
        let others = rng.choose_multiple(queens.free_rows(), draws.saturating_sub(1));
        for line in [tightest].into_iter().chain(others) {
            if !queens.needs_queen(line) {
                continue;
            }
            choices.clear();
            choices.extend(queens.open_on(line).map(|cell| (cell, queens.share(cell))));
            let largest = choices.iter().fold(0.0, |largest, choice| choice.1.max(largest));
            for (_, share) in &mut choices {
                *share = (0..style.greed).fold(*share / largest, |power, _| power * power);
            }
            let total: f64 = choices.iter().map(|choice| choice.1).sum();
            if !total.is_normal() {
                return Ok(dive);
            }
            let mut left = rng.f64() * total;
            let drawn = choices.iter().find(|choice| {
                left -= choice.1;
                left < 0.0
            });
            let &(queen, share) = drawn.unwrap_or(&choices[choices.len() - 1]);
            dive.ln_weight += (total / share).ln();
            queens.place(queen);
        }
        queens.tidy();
        for _ in 0..style.sweeps {
            queens.sweep(Scaling::Likely);
            dive.work += 1 + queens.squares() as u64 / VISITS_A_PROBE;
        }
    }
    dive.cube = Some(queens.cube());
    Ok(dive)
}
