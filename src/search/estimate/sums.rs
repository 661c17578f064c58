//! Adds up the weights of dives.
//!
//! The mean weight is unbiased, but its interval is only as good as the sample: a few huge weights
//! can hide others that were never drawn. The *effective* number of dives, (Σw)² / Σw², shows that
//! (Kong, 1992), and no interval is given while it is low.

use super::Estimate;
use crate::sat::heuristics::dives::weighted::Draw;
use crate::{Error, Result, Square};

/// The normal distribution's 97.5th percentile.
const Z_95: f64 = 1.96;
/// The effective dives that a finished estimate needs.
const ENOUGH_DIVES: f64 = 400.0;
/// Those that any interval needs.
pub(super) const MIN_DIVES: f64 = 100.0;

/// Sums of weights, each divided by the largest so far.
#[derive(Default)]
pub(super) struct Sums {
    ln_largest: Option<f64>,
    dives: u64,
    weights: f64,
    squared_weights: f64,
    /// Row by row: the weights of the boards that use each square. Empty if that is not wanted.
    by_square: Vec<f64>,
}

impl Sums {
    /// Sums that also tell each square's fraction, on a board of `size` rows.
    pub(super) fn by_square(size: usize) -> Sums {
        Sums { by_square: vec![0.0; size * size], ..Sums::default() }
    }

    pub(super) fn fraction(&self, square: Square, size: usize) -> f64 {
        self.by_square[square.row() as usize * size + square.column() as usize] / self.weights
    }

    pub(super) fn add(&mut self, draw: &Draw) {
        self.dives += 1;
        let Some(board) = &draw.board else { return };
        let largest = self.ln_largest.get_or_insert(draw.ln_weight);
        if draw.ln_weight > *largest {
            let shrink = (*largest - draw.ln_weight).exp();
            *largest = draw.ln_weight;
            self.weights *= shrink;
            self.squared_weights *= shrink * shrink;
            self.by_square.iter_mut().for_each(|sum| *sum *= shrink);
        }
        let weight = (draw.ln_weight - *largest).exp();
        self.weights += weight;
        self.squared_weights += weight * weight;
        for (row, &column) in self.by_square.chunks_mut(board.len().max(1)).zip(board) {
            row[column as usize] += weight;
        }
    }

    pub(super) fn effective_dives(&self) -> f64 {
        if self.squared_weights > 0.0 {
            self.weights * self.weights / self.squared_weights
        } else {
            0.0
        }
    }

    /// Half the width of the interval, in the logarithm.
    fn margin(&self) -> f64 {
        Z_95 * (1.0 / self.effective_dives() - 1.0 / self.dives as f64).max(0.0).sqrt()
    }

    /// The fraction of the dives that are needed for `error`.
    pub(super) fn progress(&self, error: f64) -> f64 {
        (self.effective_dives() / ENOUGH_DIVES).min((error.ln_1p() / self.margin()).powi(2))
    }

    /// The estimate so far, or why there is none. `stopped` is what ended the dives early.
    pub(super) fn estimate(&self, stopped: Option<Error>) -> Result<Estimate> {
        let dives = self.dives;
        let effective_dives = self.effective_dives();
        if let Some(ln_largest) = self.ln_largest
            && effective_dives >= MIN_DIVES
        {
            let ln = ln_largest + (self.weights / dives as f64).ln();
            let ln_low = ln - self.margin();
            let ln_high = ln + self.margin();
            return Ok(Estimate {
                ln,
                ln_low,
                ln_high,
                exact: None,
                dives,
                effective_dives,
                stopped,
            });
        }
        let ended = match stopped {
            Some(Error::Interrupted) => return Err(Error::Interrupted),
            Some(_) => "time ran out",
            None => "no exact count took their place",
        };
        let cause = match self.ln_largest {
            None => format!("none of {dives} dives reached a board"),
            Some(_) => {
                format!("{dives} dives are worth only {effective_dives:.0} effective samples")
            }
        };
        Err(Error::incomplete(format!("no reliable estimate: {cause}, and {ended}")))
    }
}
