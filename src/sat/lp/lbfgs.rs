//! L-BFGS: a search direction from the curvature of the last few steps (Nocedal, "Updating
//! quasi-Newton matrices with limited storage", Math. Comp., 1980).
//!
//! A child's function is nearly its parent's. So it is warm-started with the parent's last correction
//! pairs as well as its duals, which saves a fifth of the sweeps.

use super::lanes::{Lanes, axpy, dot};
use super::layout::LANES;
use super::node::{Node, Status};
use super::relaxation::Evaluation;
use super::warm_start::{Correction, WarmStart};
use fearless_simd::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;

/// The correction pairs that are kept.
const HISTORY: usize = 8;
/// The pairs that a child inherits. Older ones mislead it more than they help.
const INHERITED: usize = 4;
/// A pair is not inherited if closing some lines has left less than this fraction of its curvature.
const MIN_CURVATURE_LEFT: f32 = 0.3;
/// A cap on the factor that scales the preconditioner.
const MAX_SCALING: f32 = 10.0;

pub(super) struct Lbfgs<S: Simd> {
    /// Oldest first.
    steps: VecDeque<Correction<Lanes<S>>>,
    /// The factor on the preconditioner, from the last step's curvature.
    scaling: f32,
}

impl<S: Simd> Lbfgs<S> {
    /// The last steps of the node's parent, less the lines that have been closed since.
    #[inline(always)]
    pub(super) fn warm_started(node: &Node, simd: S) -> Lbfgs<S> {
        let mut lbfgs = Lbfgs { steps: VecDeque::with_capacity(HISTORY), scaling: 1.0 };
        let Some(last) = &node.warm_start else { return lbfgs };
        lbfgs.scaling = last.scaling;
        // The thresholds come after the columns and diagonals, and always count.
        let is_live =
            |line: usize| line >= node.layout.dual_count() || node.status[line] != Status::Closed;
        let mut live = Vec::with_capacity(node.duals.len() / LANES);
        for first in (0..node.duals.len()).step_by(LANES) {
            live.push(Lanes::from_fn(simd, |lane| f32::from(is_live(first + lane))));
        }
        for stored in &last.steps {
            let mut dual_change = live.clone();
            let mut gradient_change = live.clone();
            for vector in 0..live.len() {
                dual_change[vector] *= Lanes::from_slice(simd, &stored.dual_change[vector]);
                gradient_change[vector] *= Lanes::from_slice(simd, &stored.gradient_change[vector]);
            }
            let curvature = dot(&dual_change, &gradient_change);
            if curvature * stored.rho > MIN_CURVATURE_LEFT {
                lbfgs.steps.push_back(Correction {
                    dual_change,
                    gradient_change,
                    rho: 1.0 / curvature,
                });
            }
        }
        lbfgs
    }

    /// What the node's children are to start from.
    #[inline(always)]
    pub(super) fn warm_start(self) -> Option<Arc<WarmStart>> {
        let plain = |vectors: Vec<Lanes<S>>| vectors.into_iter().map(Into::into).collect();
        let store = |Correction { dual_change, gradient_change, rho }| Correction {
            dual_change: plain(dual_change),
            gradient_change: plain(gradient_change),
            rho,
        };
        let older = self.steps.len().saturating_sub(INHERITED);
        let steps = self.steps.into_iter().skip(older).map(store).collect();
        Some(Arc::new(WarmStart { steps, scaling: self.scaling }))
    }

    /// The next step, by the two-loop recursion.
    #[inline(always)]
    pub(super) fn direction(&self, evaluation: &Evaluation<S>, direction: &mut [Lanes<S>]) {
        for (direction, &gradient) in direction.iter_mut().zip(&evaluation.gradient) {
            *direction = -gradient;
        }
        let mut weights = [0.0; HISTORY];
        for (step, weight) in self.steps.iter().zip(&mut weights).rev() {
            *weight = step.rho * dot(&step.dual_change, direction);
            axpy(direction, -*weight, &step.gradient_change);
        }
        for (direction, &preconditioner) in direction.iter_mut().zip(&evaluation.preconditioner) {
            *direction *= preconditioner * self.scaling;
        }
        for (step, weight) in self.steps.iter().zip(weights) {
            let correction = step.rho * dot(&step.gradient_change, direction);
            axpy(direction, weight - correction, &step.dual_change);
        }
    }

    /// Adds the pair of a step of `length` times `direction`, in place of the oldest. `curvature` is the
    /// product of the step and the gradient's change.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        direction: &[Lanes<S>],
        length: f32,
        curvature: f32,
        old_gradient: &[Lanes<S>],
        evaluation: &Evaluation<S>,
    ) {
        let oldest = if self.steps.len() == HISTORY { self.steps.pop_front() } else { None };
        let mut step = oldest.unwrap_or_else(|| Correction {
            dual_change: direction.to_vec(),
            gradient_change: direction.to_vec(),
            rho: 0.0,
        });
        let mut scaled_change = direction[0] * 0.0;
        for vector in 0..direction.len() {
            let change = evaluation.gradient[vector] - old_gradient[vector];
            step.dual_change[vector] = direction[vector] * length;
            step.gradient_change[vector] = change;
            scaled_change += change * change * evaluation.preconditioner[vector];
        }
        step.rho = 1.0 / curvature;
        self.scaling = (curvature / scaled_change.reduce_sum()).min(MAX_SCALING);
        self.steps.push_back(step);
    }
}
