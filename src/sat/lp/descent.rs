//! Moves a node's prices downhill, until its slack is negative or its fractions of queens fit.
//!
//! Rescaling one line at a time crawls here, because some changes of all the prices together, such
//! as adding a parabola to each kind, leave every square's cost alone. The descent therefore aims
//! by its [`Memory`] of the last few steps, and takes about 30 sweeps a node.

use super::lanes::{Lanes, add_multiple, dot, load, store};
use super::layout::LANES;
use super::memory::Memory;
use super::node::Node;
use super::relaxation::{Fractions, Relaxation, Slope};
use crate::{Result, Stop};
use fearless_simd::{Level, dispatch, prelude::*};

/// No price moves further in one step.
const LONGEST_STEP: f32 = 64.0;
/// A step is shortened if it ends on a rise this steep, against the fall on which it began.
const OVERSHOOT: f32 = 0.8;
/// A step teaches nothing if the slope along it changed by less than this part.
const LEAST_BEND: f32 = 1e-4;

/// When a descent ends: at whichever comes first.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) sweeps: u64,
    /// The length of the gradient, in queens.
    pub(super) misfit: f32,
    pub(super) slack: f32,
}

/// Improves the node's prices with the instructions of `level`, and gives the work that it took.
pub(super) fn descend(
    node: &mut Node,
    limits: Limits,
    level: Level,
    stop: &Stop,
) -> Result<(Fractions, u64)> {
    dispatch!(level, simd => descend_with(simd, node, limits, stop))
}

#[inline(always)]
fn descend_with<S: Simd>(
    simd: S,
    node: &mut Node,
    limits: Limits,
    stop: &Stop,
) -> Result<(Fractions, u64)> {
    let zeros = vec![Lanes::splat(simd, 0.0); node.prices.len() / LANES];
    let mut prices = zeros.clone();
    for (vector, prices) in prices.iter_mut().enumerate() {
        *prices = load(simd, &node.prices, vector * LANES);
    }
    let mut relaxation = Relaxation::new(simd, node);
    let mut slope = Slope { slack: 0.0, gradient: zeros.clone(), reach: zeros.clone() };
    let mut memory = Memory::inherited_by(node, simd);
    let mut direction = zeros.clone();
    let mut old_gradient = zeros;

    relaxation.sweep(&prices, &mut slope);
    let mut sweeps = 1;
    let is_over =
        |slope: &Slope<S>, sweeps: u64| slope.slack < limits.slack || sweeps >= limits.sweeps;
    while !is_over(&slope, sweeps) && dot(&slope.gradient, &slope.gradient).sqrt() > limits.misfit {
        stop.check()?;
        memory.aim(&slope, &mut direction);
        let fall = -dot(&slope.gradient, &direction);
        if !fall.is_normal() || fall < 0.0 {
            break;
        }
        old_gradient.copy_from_slice(&slope.gradient);
        let mut length = (LONGEST_STEP / largest(&direction)).min(1.0);
        add_multiple(&mut prices, length, &direction);
        let rise = loop {
            relaxation.sweep(&prices, &mut slope);
            sweeps += 1;
            let rise = dot(&slope.gradient, &direction);
            if rise <= OVERSHOOT * fall || is_over(&slope, sweeps) {
                break rise;
            }
            // Back to where the slope would be level if it changed evenly.
            let shorter = length * (fall / (fall + rise)).max(0.1);
            add_multiple(&mut prices, shorter - length, &direction);
            length = shorter;
        };
        if fall + rise > LEAST_BEND * fall {
            memory.learn(&direction, length, length * (fall + rise), &old_gradient, &slope);
        }
    }

    for (vector, &prices) in prices.iter().enumerate() {
        store(prices, &mut node.prices, vector * LANES);
    }
    node.last_steps = memory.bequeath();
    let work = sweeps * relaxation.work_a_sweep();
    Ok((relaxation.into_fractions(), work))
}

#[inline(always)]
fn largest<S: Simd>(numbers: &[Lanes<S>]) -> f32 {
    let mut largest = numbers[0].abs();
    for lanes in numbers {
        largest = largest.max(lanes.abs());
    }
    largest.reduce_max()
}
