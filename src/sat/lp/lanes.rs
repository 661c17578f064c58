//! Arithmetic on vectors of sixteen floats.
//!
//! Every instruction set must give the same bits, or the search would differ between machines. So
//! the width is fixed, and there is no library exponential and no fused multiply-add, which some
//! targets lack. Everything is inlined, so that it is compiled for each instruction set.

use super::layout::LANES;
use fearless_simd::{f32x16, prelude::*, u32x16};

pub(super) type Lanes<S> = f32x16<S>;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, numbers: &[f32], from: usize) -> Lanes<S> {
    Lanes::from_slice(simd, &numbers[from..from + LANES])
}

#[inline(always)]
pub(super) fn store<S: Simd>(lanes: Lanes<S>, numbers: &mut [f32], from: usize) {
    lanes.store_slice(&mut numbers[from..from + LANES]);
}

/// 2 to the power `x`, within 0.02%. `x` is clamped to ±40.
#[inline(always)]
pub(super) fn exp2<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    // Adding this pushes the fraction out of a float, and leaves the nearest integer in its last
    // bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let x = x.max(-40.0).min(40.0);
    let rounded = x + ROUNDER;
    let fraction = x - (rounded - ROUNDER);
    let power_of_fraction =
        ((fraction * 0.055_922 + 0.242_226) * fraction + 0.693_121) * fraction + 1.0;
    let exponent: u32x16<S> = rounded.to_bits() << (f32::MANTISSA_DIGITS - 1);
    Lanes::from_bits(power_of_fraction.to_bits() + exponent)
}

#[inline(always)]
pub(super) fn dot<S: Simd>(a: &[Lanes<S>], b: &[Lanes<S>]) -> f32 {
    let mut sum = a[0] * b[0];
    for (&a, &b) in a[1..].iter().zip(&b[1..]) {
        sum += a * b;
    }
    sum.reduce_sum()
}

#[inline(always)]
pub(super) fn max_norm<S: Simd>(numbers: &[Lanes<S>]) -> f32 {
    let mut largest = numbers[0].abs();
    for lanes in numbers {
        largest = largest.max(lanes.abs());
    }
    largest.reduce_max()
}

/// Adds `factor` times `more` to `sum`.
#[inline(always)]
pub(super) fn axpy<S: Simd>(sum: &mut [Lanes<S>], factor: f32, more: &[Lanes<S>]) {
    for (sum, &more) in sum.iter_mut().zip(more) {
        *sum += more * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn the_exponential_is_as_close_as_it_says() {
        for x in (-4000..4000).map(|hundredths| hundredths as f32 / 100.0) {
            let power = dispatch!(Level::new(), simd => exp2(Lanes::splat(simd, x))[0]);
            assert!((power / x.exp2() - 1.0).abs() < 2e-4, "{x}");
        }
    }
}
