//! What a descent has learnt of its function's curvature from its last few steps, and the direction
//! that this suggests. That is L-BFGS (Nocedal, "Updating quasi-Newton matrices with limited
//! storage", Math. Comp., 1980).
//!
//! A child's function is nearly its parent's. So it starts with the parent's last steps as well as
//! its prices, which saves a fifth of the sweeps.

use super::lanes::{Lanes, add_multiple, dot};
use super::last_steps::{LastSteps, Step};
use super::layout::LANES;
use super::node::{Node, Status};
use super::relaxation::Slope;
use fearless_simd::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

/// The steps that are remembered.
const MEMORY: usize = 8;
/// The steps that a child inherits. Older ones mislead it more than they help.
const INHERITED: usize = 4;
/// A step is not inherited if closing some lines has left it less than this part of its bend.
const LEAST_BEND_LEFT: f32 = 0.3;
/// The most that the lines' own reach is stretched by.
const MOST_STRETCH: f32 = 10.0;

pub(super) struct Memory<S: Simd> {
    /// Oldest first.
    steps: VecDeque<Step<Lanes<S>>>,
    /// The factor on the lines' reach that would have suited the last step.
    stretch: f32,
}

impl<S: Simd> Memory<S> {
    /// The last steps of the node's parent, less the lines that have been closed since.
    #[inline(always)]
    pub(super) fn inherited_by(node: &Node, simd: S) -> Memory<S> {
        let mut memory = Memory { steps: VecDeque::with_capacity(MEMORY), stretch: 1.0 };
        let Some(last) = &node.last_steps else { return memory };
        memory.stretch = last.stretch;
        // The thresholds come after the priced lines, and always count.
        let is_live =
            |line: usize| line >= node.layout.priced() || node.status[line] != Status::Closed;
        let mut live = Vec::with_capacity(node.prices.len() / LANES);
        for first in (0..node.prices.len()).step_by(LANES) {
            live.push(Lanes::from_fn(simd, |lane| f32::from(is_live(first + lane))));
        }
        for stored in &last.steps {
            let mut price_change = live.clone();
            let mut gradient_change = live.clone();
            for vector in 0..live.len() {
                price_change[vector] *= Lanes::from_slice(simd, &stored.price_change[vector]);
                gradient_change[vector] *= Lanes::from_slice(simd, &stored.gradient_change[vector]);
            }
            let bend = dot(&price_change, &gradient_change);
            if bend * stored.flatness > LEAST_BEND_LEFT {
                memory.steps.push_back(Step {
                    price_change,
                    gradient_change,
                    flatness: 1.0 / bend,
                });
            }
        }
        memory
    }

    /// What the node's children are to start from.
    #[inline(always)]
    pub(super) fn bequeath(self) -> Option<Arc<LastSteps>> {
        let plain = |vectors: Vec<Lanes<S>>| vectors.into_iter().map(Into::into).collect();
        let store = |Step { price_change, gradient_change, flatness }| Step {
            price_change: plain(price_change),
            gradient_change: plain(gradient_change),
            flatness,
        };
        let older = self.steps.len().saturating_sub(INHERITED);
        let steps = self.steps.into_iter().skip(older).map(store).collect();
        Some(Arc::new(LastSteps { steps, stretch: self.stretch }))
    }

    /// The next step, by L-BFGS's two passes over the last ones.
    #[inline(always)]
    pub(super) fn aim(&self, slope: &Slope<S>, direction: &mut [Lanes<S>]) {
        for (direction, &gradient) in direction.iter_mut().zip(&slope.gradient) {
            *direction = -gradient;
        }
        let mut weights = [0.0; MEMORY];
        for (step, weight) in self.steps.iter().zip(&mut weights).rev() {
            *weight = step.flatness * dot(&step.price_change, direction);
            add_multiple(direction, -*weight, &step.gradient_change);
        }
        for (direction, &reach) in direction.iter_mut().zip(&slope.reach) {
            *direction *= reach * self.stretch;
        }
        for (step, weight) in self.steps.iter().zip(weights) {
            let correction = step.flatness * dot(&step.gradient_change, direction);
            add_multiple(direction, weight - correction, &step.price_change);
        }
    }

    /// Remembers a step of `length` times `direction`, in place of the oldest. `bend` is the
    /// product of the step and the gradient's change.
    #[inline(always)]
    pub(super) fn learn(
        &mut self,
        direction: &[Lanes<S>],
        length: f32,
        bend: f32,
        old_gradient: &[Lanes<S>],
        slope: &Slope<S>,
    ) {
        let oldest = if self.steps.len() == MEMORY { self.steps.pop_front() } else { None };
        let mut step = oldest.unwrap_or_else(|| Step {
            price_change: direction.to_vec(),
            gradient_change: direction.to_vec(),
            flatness: 0.0,
        });
        let mut scaled_change = direction[0] * 0.0;
        for vector in 0..direction.len() {
            let change = slope.gradient[vector] - old_gradient[vector];
            step.price_change[vector] = direction[vector] * length;
            step.gradient_change[vector] = change;
            scaled_change += change * change * slope.reach[vector];
        }
        step.flatness = 1.0 / bend;
        self.stretch = (bend / scaled_change.reduce_sum()).min(MOST_STRETCH);
        self.steps.push_back(step);
    }
}
