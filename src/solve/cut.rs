//! Cuts a board's tree into shares, each a list of branches.
//!
//! A tight board is cut along the top of its own search under the bound, so that no share loses the
//! bound. Every share makes the same cut for itself, since the search is the same on every machine.
//! Any other board has the bundles of the division `sat-lines-1`, as its count does.

use super::bound::search::{CUBE_SQUARES, Order, Outcome, Task};
use super::job::Job;
use super::leaves::Goal;
use super::path::{Branch, Decision};
use super::recorder::Stretch;
use super::schedule::{MILLISECOND, Turn};
use super::scope::Share;
use super::tree::Tree;
use crate::Result;
use crate::encode::{cube::Cube, symmetry};
use crate::problem::difficulty;
use crate::problem::division::{Grain, Units, bundles_to_deal};
use crate::problem::shard::Shard;
use crate::run::Flow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Part of the division `sat-lines-1`, and so frozen.
const GRAIN: Grain = Grain { least: 1e4, most: 1e6 };
/// A node under the bound costs far more than one of those cuts, so it gets fewer bundles.
const FEWER_BUNDLES: f64 = 4.0;
/// The work of each order's trial.
const TRIAL: u64 = 60 * MILLISECOND;
/// Squares first makes the cut only if its tree looks so many times smaller. Its forecasts are the
/// less reliable, and diagonals first can follow its branches better than the other way round.
const CLEARLY_SMALLER: f64 = 2.0;

/// One share of the units of `sat-lines-1`. `whole` has the open squares of the job's board.
pub(super) fn units(job: Job, whole: Cube, shard: Shard) -> Units<Cube> {
    let cubes = symmetry::least_cubes(whole, job.symmetries);
    let work = cubes.iter().map(|cube| difficulty::work(&cube.open)).sum();
    Units::new(cubes, work, GRAIN, shard)
}

/// The share that has the same boards as those [`units`].
pub(super) fn for_lookahead(job: Job, whole: Cube, shard: Shard) -> Result<Share> {
    let mut share = Share { is_for_lookahead: true, branches: vec![], whole_checksum: 0 };
    let bundles = units(job, whole, shard).bundles_of_all_shares(&job.control.stop);
    for (owner, bundle) in (0..shard.shares).cycle().zip(bundles) {
        let (cube, fraction) = bundle?;
        let branch = Branch { path: Decision::queens(&cube.queens).collect(), fraction };
        share.note(branch, owner == shard.index);
    }
    Ok(share)
}

/// Follows the search until each branch looks small, and deals it to the share that has least.
pub(super) fn under_bound(job: Job, whole: &Cube, shard: Shard) -> Result<Share> {
    // Shares must agree whatever their users tune.
    let control = &job.control.with_own_monitor(&job.control.stop);
    let job = Job::new(job.board, control);
    let small = FEWER_BUNDLES / bundles_to_deal(shard.shares);
    let mut share = Share { is_for_lookahead: false, branches: vec![], whole_checksum: 0 };
    // Each share's fraction so far, and its index. Fractions are ordered as their bits are.
    let mut loads: BinaryHeap<_> = (0..shard.shares).map(|index| Reverse((0, index))).collect();
    let mut deal = |branch: Branch| {
        let mut lightest = loads.peek_mut().expect("there is a share");
        let Reverse((load, owner)) = &mut *lightest;
        *load = (f64::from_bits(*load) + branch.fraction).to_bits();
        share.note(branch, *owner == shard.index);
    };

    let order = quicker_order(job, whole)?;
    let mut waiting = Task::for_each(whole, vec![Branch::root()], order, CUBE_SQUARES);
    while let Some(task) = waiting.pop() {
        if task.fraction <= small {
            deal(task.branch());
            continue;
        }
        control.stop.check()?;
        match task.expand(&mut Stretch::new(None), &control.stop)?.0 {
            Outcome::Refuted => {}
            Outcome::Cube(_) => deal(task.branch()),
            Outcome::Children(children) => waiting.extend(children.into_iter().rev()),
        }
    }
    Ok(share)
}

/// A cut in the wrong order would have every branch meet the same contradiction again.
fn quicker_order(job: Job, whole: &Cube) -> Result<Order> {
    let foreseen_work = |order: Order| -> Result<f64> {
        let mut tree = Tree::by_bound(job, Goal::Count, whole, order, CUBE_SQUARES);
        let turn = tree.advance(TRIAL, &mut |_, _| Ok(Flow::Continue(())))?;
        let progress = tree.progress();
        let fraction = if matches!(turn, Turn::Settled(_)) { 1.0 } else { progress.fraction };
        Ok(progress.work as f64 / fraction)
    };
    let by_squares = foreseen_work(Order::SquaresFirst)?;
    let by_diagonals = foreseen_work(Order::DiagonalsFirst)?;
    let squares_win = by_squares * CLEARLY_SMALLER < by_diagonals;
    Ok(if squares_win { Order::SquaresFirst } else { Order::DiagonalsFirst })
}

impl Share {
    fn note(&mut self, branch: Branch, is_own: bool) {
        self.whole_checksum += branch.checksum();
        if is_own {
            self.branches.push(branch);
        }
    }
}
