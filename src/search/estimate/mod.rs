//! Estimates a count from the weights of dives, with a 95% interval.

mod sums;
mod turns;

use super::heat::{Counts, HeatMap, admit_heat_map};
use super::{Search, reference};
use crate::encode::{board::Board, cube::Cube, symmetry};
use crate::oracle::{counter, position::Position};
use crate::problem::mean_field;
use crate::runtime::limits;
use crate::{Error, Problem, Remedy, Result};
use std::{cell::RefCell, fmt};
use sums::Sums;

/// Dives take four times as long for half the error. So a native count is the quicker while its
/// [`mean_field::work`] times the square of the error is below this.
const NATIVE_WORK: f64 = 64_000.0;

/// A count that may be only approximate. It is held as natural logarithms, since the count of a
/// board of 300 has almost 500 digits. It displays as `about 2.35e17 (95%: 2.33e17 to 2.37e17)`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The logarithm of the estimate: minus infinity if there is no solution.
    pub ln: f64,
    /// The lower end of its 95% interval.
    pub ln_low: f64,
    /// The upper end.
    pub ln_high: f64,
    /// The count itself, where counting was quicker than estimating.
    pub exact: Option<u128>,
    /// How many dives it took.
    pub dives: u64,
    /// How many dives of equal weight would have been as good.
    pub effective_dives: f64,
    /// What ended the run before the interval was as narrow as was asked.
    pub stopped: Option<Error>,
}

impl Estimate {
    fn exactly(count: u128) -> Estimate {
        let ln = (count as f64).ln();
        Estimate {
            ln,
            ln_low: ln,
            ln_high: ln,
            exact: Some(count),
            dives: 0,
            effective_dives: 0.0,
            stopped: None,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(count) = self.exact {
            return write!(f, "exactly {count}");
        }
        // Enough decimals to tell the ends apart, which are rounded outwards.
        let decimals = (-(self.ln_high - self.ln).log10()).ceil().clamp(2.0, 9.0);
        let spell = |ln: f64, round: fn(f64) -> f64| {
            let log = ln / std::f64::consts::LN_10;
            let scale = 10_f64.powf(decimals);
            let mut exponent = log.floor();
            let mut digits = round(10_f64.powf(log - exponent) * scale) / scale;
            if digits >= 10.0 {
                digits = 1.0;
                exponent += 1.0;
            }
            format!("{digits:.*}e{exponent}", decimals as usize)
        };
        let low = spell(self.ln_low, f64::floor);
        let high = spell(self.ln_high, f64::ceil);
        write!(f, "about {} (95%: {low} to {high})", spell(self.ln, f64::round))
    }
}

impl Search {
    /// Estimates the number of solutions, until the 95% interval is within the fraction `error` of
    /// it. It counts exactly where that is quicker. Where dives are too weak for an honest
    /// interval, the error is [`Error::Incomplete`].
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search};
    /// let estimate = Search::new().seed(1).estimate(&Problem::new(27)?, 0.1)?;
    /// assert!(estimate.exact.is_none() && (estimate.ln - 39.998).abs() < 0.2);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn estimate(&self, problem: &Problem, error: f64) -> Result<Estimate> {
        let cube = self.estimable(problem, error)?;
        if !self.always_dive
            && let Ok(Some(position)) = Position::countable(problem)
            && counter::suits_kernel(&position)
        {
            let work = mean_field::work(&position.open)
                / crate::oracle::symmetry::group(&position).len() as f64;
            if work * error * error <= NATIVE_WORK && !self.sat_engine(problem).is_refuted(&cube)? {
                return reference::count_natively(&position, false, &self.context)
                    .map(Estimate::exactly);
            }
        }
        self.dive_or_count(problem, &cube, error, &mut Sums::default(), None)
    }

    /// Estimates the count and each square's fraction of the solutions.
    pub fn estimate_by_square(&self, problem: &Problem, error: f64) -> Result<(Estimate, HeatMap)> {
        let cube = self.estimable(problem, error)?;
        let size = admit_heat_map(problem)?;
        let mut sums = Sums::by_square(size);
        let counts = RefCell::new(Counts::new(size));
        let estimate = self.dive_or_count(problem, &cube, error, &mut sums, Some(&counts))?;
        if estimate.exact.is_some() {
            return Ok((estimate, counts.into_inner().into_map(problem.size())));
        }
        // Squares that a symmetry exchanges have one fraction, so their samples are pooled.
        let symmetries = symmetry::symmetries(&Board::new(problem));
        let fraction = |square: crate::Square| {
            let images = symmetries.iter().map(|symmetry| symmetry.apply(square, size as u32));
            let images = images.chain([square]);
            let sum: f64 = images.map(|image| sums.fraction(image, size)).sum();
            sum / (symmetries.len() + 1) as f64
        };
        Ok((estimate, HeatMap::of_fractions(problem.size(), fraction)))
    }

    fn estimable(&self, problem: &Problem, error: f64) -> Result<Cube> {
        if self.unique || !(error > 0.0 && error <= 1.0) {
            let cause = "an estimate is of all the boards, and its error is a fraction above 0 and at most 1";
            return Err(Error::input(cause));
        }
        Board::new(problem).cube(limits::DIVED_SQUARES, "an estimate", Remedy::SmallerBoard)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Square, Stop};
    use itertools::iproduct;

    fn blocked(n: u32, mut closed: impl FnMut(u32, u32) -> bool) -> Problem {
        let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| closed(row, column));
        Problem::builder(n)
            .blocks(blocks.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap()
    }

    #[test]
    fn the_interval_holds_the_true_count() {
        let mut rng = fastrand::Rng::with_seed(14);
        let mut held = 0;
        for problem in [
            Problem::new(13).unwrap(),
            blocked(14, |row, column| row.max(column) < 5),
            blocked(17, |_, _| rng.u8(..100) < 45),
        ] {
            let truth =
                (Search::new().engine(Engine::Backtrack).count(&problem).unwrap() as f64).ln();
            for seed in 0..12 {
                let estimate =
                    Search::new().seed(seed).always_dive(true).estimate(&problem, 0.1).unwrap();
                assert!(
                    estimate.exact.is_none()
                        && estimate.ln_high - estimate.ln < 0.1
                        && (estimate.ln - truth).abs() < 0.2
                );
                held += usize::from((estimate.ln_low..estimate.ln_high).contains(&truth));
            }
        }
        assert!(held >= 32, "{held} of 36");
    }

    #[test]
    fn a_seed_gives_one_estimate_on_any_number_of_threads() {
        let estimate = |threads| {
            Search::new()
                .seed(5)
                .threads(threads)
                .estimate(&Problem::new(30).unwrap(), 0.2)
                .unwrap()
                .ln
        };
        assert_eq!(estimate(1), estimate(3));
    }

    #[test]
    fn a_quick_count_is_exact_and_a_weak_sample_is_no_estimate() {
        assert_eq!(
            Search::new().estimate(&Problem::new(9).unwrap(), 0.02).unwrap().to_string(),
            "exactly 352"
        );
        assert_eq!(
            Search::new()
                .estimate(&blocked(40, |row, column| row.max(column) < 20), 0.02)
                .unwrap()
                .exact,
            Some(0)
        );
        let hurried = Search::new().stop(Stop::after(std::time::Duration::from_millis(50)));
        let error = hurried.estimate(&Problem::new(400).unwrap(), 0.02).unwrap_err();
        assert!(error.to_string().starts_with("no reliable estimate"), "{error}");
    }

    #[test]
    fn an_estimate_is_written_with_its_ends_rounded_outwards() {
        let ln = 491.9999 * std::f64::consts::LN_10;
        let estimate = Estimate {
            ln,
            ln_low: ln - 0.02,
            ln_high: ln + 0.02,
            exact: None,
            ..Estimate::exactly(1)
        };
        assert_eq!(estimate.to_string(), "about 1.00e492 (95%: 9.79e491 to 1.02e492)");
    }

    #[test]
    fn an_estimated_heat_map_matches_the_exact_one_of_a_lopsided_board() {
        let no_symmetry = blocked(13, |row, column| row < 3 && column < 7);
        let only_a_mirror = blocked(13, |row, column| row < 4 && (4..9).contains(&column));
        for problem in [no_symmetry, only_a_mirror] {
            let exact = Search::new().engine(Engine::Backtrack).count_by_square(&problem).unwrap();
            let dives = Search::new().seed(1).always_dive(true);
            let (_, estimated) = dives.estimate_by_square(&problem, 0.02).unwrap();
            let worst_gap = |moved: fn(Square) -> Square| {
                let gap = |square| (estimated.share(moved(square)) - exact.share(square)).abs();
                exact.squares().map(gap).fold(0.0, f64::max)
            };
            assert_eq!(estimated.total(), None);
            assert!(worst_gap(|square| square) < 0.025, "{}", worst_gap(|square| square));
            assert!(worst_gap(|square| Square::new(square.column(), square.row())) > 0.1);
        }
    }
}
