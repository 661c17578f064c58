//! Minimises the smoothed LP dual by L-BFGS, until the objective is negative, the gradient is small
//! or the sweeps run out.
//!
//! Coordinate descent crawls here, because some changes of all the duals together, such as adding a
//! parabola to each kind of line, leave every square's cost alone. [`Lbfgs`] takes about 30 sweeps
//! per node.

use super::lanes::{Lanes, axpy, dot, load, max_norm, store};
use super::layout::LANES;
use super::lbfgs::Lbfgs;
use super::node::Node;
use super::relaxation::{Evaluation, Fractions, Relaxation};
use crate::{Result, Stop};
use fearless_simd::{Level, dispatch, prelude::*};

/// No dual moves further in one step.
const MAX_STEP: f32 = 64.0;
/// The line search backtracks if the derivative at the end of a step is positive, and more than this
/// fraction of its size at the start.
const WOLFE_CURVATURE: f32 = 0.8;
/// Skip the L-BFGS update below this curvature, relative to the derivative.
const MIN_CURVATURE: f32 = 1e-4;

/// When a descent ends: at whichever comes first.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) sweeps: u64,
    pub(super) gradient_norm: f32,
    pub(super) slack: f32,
}

/// Improves the node's duals with the instructions of `level`, and gives the work that it took.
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
    let zeros = vec![Lanes::splat(simd, 0.0); node.duals.len() / LANES];
    let mut duals = zeros.clone();
    for (vector, duals) in duals.iter_mut().enumerate() {
        *duals = load(simd, &node.duals, vector * LANES);
    }
    let mut relaxation = Relaxation::new(simd, node);
    let mut evaluation =
        Evaluation { slack: 0.0, gradient: zeros.clone(), preconditioner: zeros.clone() };
    let mut lbfgs = Lbfgs::warm_started(node, simd);
    let mut direction = zeros.clone();
    let mut old_gradient = zeros;

    relaxation.sweep(&duals, &mut evaluation);
    let mut sweeps = 1;
    let is_over = |evaluation: &Evaluation<S>, sweeps: u64| {
        evaluation.slack < limits.slack || sweeps >= limits.sweeps
    };
    while !is_over(&evaluation, sweeps)
        && dot(&evaluation.gradient, &evaluation.gradient).sqrt() > limits.gradient_norm
    {
        stop.check()?;
        lbfgs.direction(&evaluation, &mut direction);
        let descent_rate = -dot(&evaluation.gradient, &direction);
        if !descent_rate.is_normal() || descent_rate < 0.0 {
            break;
        }
        old_gradient.copy_from_slice(&evaluation.gradient);
        let mut step = (MAX_STEP / max_norm(&direction)).min(1.0);
        axpy(&mut duals, step, &direction);
        let end_slope = loop {
            relaxation.sweep(&duals, &mut evaluation);
            sweeps += 1;
            let end_slope = dot(&evaluation.gradient, &direction);
            if end_slope <= WOLFE_CURVATURE * descent_rate || is_over(&evaluation, sweeps) {
                break end_slope;
            }
            // A secant step, to where the derivative would be 0 if it were linear.
            let shorter = step * (descent_rate / (descent_rate + end_slope)).max(0.1);
            axpy(&mut duals, shorter - step, &direction);
            step = shorter;
        };
        if descent_rate + end_slope > MIN_CURVATURE * descent_rate {
            lbfgs.update(
                &direction,
                step,
                step * (descent_rate + end_slope),
                &old_gradient,
                &evaluation,
            );
        }
    }

    for (vector, &duals) in duals.iter().enumerate() {
        store(duals, &mut node.duals, vector * LANES);
    }
    node.warm_start = lbfgs.warm_start();
    let work = sweeps * relaxation.work_per_sweep();
    Ok((relaxation.into_fractions(), work))
}
