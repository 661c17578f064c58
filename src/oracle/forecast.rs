//! Foresees the work of the native counters from random probes, each of which is unbiased (Knuth,
//! "Estimating the efficiency of backtrack programs", Math. Comp., 1975). It never gives a count.

use super::kernel::{Kernel, Probe, Prober};
use super::{counter, join, position::Position};
use crate::Result;
use crate::runtime::Context;
use fastrand::Rng;

/// The work of the line-by-line counter, and the boards that it will come to itself, which are one
/// for each class.
pub(crate) fn of_counter(position: &Position, effort: f64, context: &Context) -> Result<Probe> {
    let kernel = Kernel::fastest();
    mean(&mut counter::prober(position, &kernel, context), effort, context)
}

/// The work of the join, if that takes `position`.
pub(crate) fn of_join(position: &Position, effort: f64, context: &Context) -> Result<Option<f64>> {
    if !join::suits(position) {
        return Ok(None);
    }
    let kernel = Kernel::fastest();
    Ok(Some(mean(&mut join::prober(position, &kernel), effort, context)?.work))
}

/// The mean of as many probes as take the work `effort`.
fn mean(prober: &mut Prober, effort: f64, context: &Context) -> Result<Probe> {
    let mut rng = Rng::with_seed(0);
    let mut sum = Probe::default();
    let mut probes = 0.0;
    let mut spent = 0.0;
    while spent < effort {
        context.stop.check()?;
        let probe = prober(&mut rng, &mut spent)?;
        sum.work += probe.work;
        sum.boards += probe.boards;
        probes += 1.0;
    }
    Ok(Probe { work: sum.work / probes, boards: sum.boards / probes })
}
