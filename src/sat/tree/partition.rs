//! Partitions a board's tree into shards, each a list of branches.
//!
//! A tight board is partitioned along the top of its own search under the LP bound, so that no shard
//! loses the bound. Every shard computes the same partition, since the search is the same on every
//! machine. Any other board has the bundles of the division `sat-lines-1`, as its count does.

use super::Tree;
use super::leaves::Goal;
use super::scope::{Checkpoint, ShardBranches, Strategy};
use crate::Result;
use crate::encode::{cube::Cube, symmetry};
use crate::problem::division::{Grain, Units};
use crate::problem::mean_field;
use crate::problem::shard::Shard;
use crate::runtime::Flow;
use crate::runtime::schedule::{MILLISECOND, Turn};
use crate::sat::job::Job;
use crate::sat::lp::search::{CUBE_SQUARES, Order, Outcome, Task};
use crate::sat::path::{Branch, Decision};
use crate::sat::recorder::ProofBuffer;
use std::collections::VecDeque;

/// Part of the division `sat-lines-1`, and so frozen.
const GRAIN: Grain = Grain { least: 1e4, most: 1e6 };
/// More branches even the shards out, but each shard has to walk past all the others' too.
const BRANCHES_PER_SHARD: usize = 64;
/// Each branch takes some kilobytes of memory until it is dealt.
const MAX_BRANCHES: usize = 16_384;
/// The work of a trial, from which that of a whole search is estimated.
const TRIAL_WORK: u64 = 60 * MILLISECOND;
/// Squares first is chosen only if its tree looks this many times smaller than the other order's.
const MIN_SIZE_RATIO: f64 = 2.0;
/// Above this, the estimate for squares first is much too low.
const MAX_TRUSTED_ESTIMATE: f64 = 1e5 * TRIAL_WORK as f64;
/// The presearch for sets of diagonals always gets this much work.
const PRESEARCH_WORK: u64 = 1_000 * MILLISECOND;
/// If it finds any, it goes on for up to this fraction of what each shard will spend on them.
const PRESEARCH_FRACTION: f64 = 0.25;
const MAX_PRESEARCH_WORK: u64 = 20_000 * MILLISECOND;

/// One shard of the units of `sat-lines-1`. `whole` has the open squares of the job's board.
pub(crate) fn units(job: Job, whole: Cube, shard: Shard) -> Units<Cube> {
    let cubes = symmetry::least_cubes(whole, job.symmetries);
    let work = cubes.iter().map(|cube| mean_field::work(&cube.open)).sum();
    Units::new(cubes, work, GRAIN, shard)
}

/// The shard that has the same boards as those [`units`].
pub(crate) fn for_lookahead(job: Job, whole: Cube, shard: Shard) -> Result<ShardBranches> {
    let branch = |(cube, fraction): (Cube, f64)| Branch {
        path: Decision::queens(&cube.queens).collect(),
        fraction,
    };
    let bundles = units(job, whole, shard).bundles_of_all_shards(&job.context.stop);
    deal(bundles.map(|bundle| bundle.map(branch)), shard, true)
}

/// Deals branches from the top of the search in turn: first those that place queens, then the rest,
/// each kind largest first.
///
/// The work may lie in deciding the diagonals. Or it may lie below a few sets of diagonals, in
/// placing the queens, and nothing near the top shows which branches hold those sets. So a presearch
/// looks for them, and both what it has found and what it has not looked at are partitioned.
pub(crate) fn for_lp(job: Job, whole: &Cube, shard: Shard) -> Result<ShardBranches> {
    // Shards must agree whatever their users tune.
    let context = &job.context.with_own_monitor(&job.context.stop);
    let partitioner = Partitioner {
        job: Job::new(job.board, context),
        whole,
        shards: shard.shards,
        wanted: (BRANCHES_PER_SHARD * shard.shards as usize).min(MAX_BRANCHES),
    };
    let order = partitioner.quicker_order()?;
    let mut deciding = Task::for_each(whole, vec![Branch::root()], order, CUBE_SQUARES);
    let mut placing = Vec::new();
    partitioner.presearch(&mut deciding, &mut placing, PRESEARCH_WORK)?;
    if !deciding.is_empty() && !placing.is_empty() {
        let affordable = partitioner.affordable_presearch(order, &placing)?;
        partitioner.presearch(
            &mut deciding,
            &mut placing,
            affordable.saturating_sub(PRESEARCH_WORK),
        )?;
    }
    let branches =
        [partitioner.expand_breadth_first(placing)?, partitioner.expand_breadth_first(deciding)?]
            .concat();
    deal(branches.into_iter().map(Ok), shard, false)
}

struct Partitioner<'a> {
    job: Job<'a>,
    whole: &'a Cube,
    shards: u32,
    /// The branches that each of the two kinds of work is cut into.
    wanted: usize,
}

impl Partitioner<'_> {
    fn expand(&self, task: &Task) -> Result<(Outcome, u64)> {
        let stop = &self.job.context.stop;
        stop.check()?;
        task.expand(&mut ProofBuffer::new(None), stop)
    }

    /// The work of searching these branches, as a trial predicts it.
    fn estimated_work(&self, order: Order, left: Vec<Branch>) -> Result<f64> {
        let start = Checkpoint { strategy: Strategy::Lp(order), boards: 0, left };
        let mut tree =
            Tree::from_checkpoint(self.job, Goal::Count, self.whole, start, CUBE_SQUARES);
        let turn = tree.advance(TRIAL_WORK, &mut |_, _| Ok(Flow::Continue(())))?;
        let progress = tree.progress();
        let fraction = if matches!(turn, Turn::Settled(_)) { 1.0 } else { progress.fraction };
        Ok(progress.work as f64 / fraction)
    }

    /// The order with the smaller estimated tree. The other would repeat one refutation in every branch.
    fn quicker_order(&self) -> Result<Order> {
        let by_squares = self.estimated_work(Order::SquaresFirst, vec![Branch::root()])?;
        let by_diagonals = self.estimated_work(Order::DiagonalsFirst, vec![Branch::root()])?;
        let squares_win =
            by_squares < MAX_TRUSTED_ESTIMATE && by_squares * MIN_SIZE_RATIO < by_diagonals;
        Ok(if squares_win { Order::SquaresFirst } else { Order::DiagonalsFirst })
    }

    /// Searches the stack `deciding` for about `allowed` work, and moves each branch that has begun
    /// to place queens to `placing`.
    fn presearch(
        &self,
        deciding: &mut Vec<Task>,
        placing: &mut Vec<Task>,
        allowed: u64,
    ) -> Result<()> {
        let mut done = 0;
        while done < allowed
            && placing.len() < self.wanted
            && let Some(task) = deciding.pop()
        {
            let (outcome, work) = self.expand(&task)?;
            done += work;
            match outcome {
                Outcome::Refuted => {}
                Outcome::Cube(_) => placing.push(task),
                Outcome::Children(children) if children.iter().any(Task::places_queen) => {
                    placing.extend(children);
                }
                Outcome::Children(children) => deciding.extend(children.into_iter().rev()),
            }
        }
        Ok(())
    }

    /// Every shard repeats the presearch, so it may take only a part of what a shard has to do anyway.
    fn affordable_presearch(&self, order: Order, placing: &[Task]) -> Result<u64> {
        let equally_weighted = placing.iter().map(|task| Branch { fraction: 1.0, ..task.branch() });
        let per_shard =
            self.estimated_work(order, equally_weighted.collect())? / f64::from(self.shards);
        Ok(((per_shard * PRESEARCH_FRACTION) as u64).min(MAX_PRESEARCH_WORK))
    }

    /// Follows the search level by level until enough branches are alive. Their estimated sizes
    /// could not say where to stop: most die soon, so the others are far larger than they look.
    fn expand_breadth_first(&self, tasks: Vec<Task>) -> Result<Vec<Branch>> {
        let mut waiting = VecDeque::from(tasks);
        let mut branches = Vec::new();
        while waiting.len() + branches.len() < self.wanted
            && let Some(task) = waiting.pop_front()
        {
            match self.expand(&task)?.0 {
                Outcome::Refuted => {}
                Outcome::Cube(_) => branches.push(task.branch()),
                Outcome::Children(children) => waiting.extend(children),
            }
        }
        branches.extend(waiting.iter().map(Task::branch));
        branches.sort_by(|a, b| b.fraction.total_cmp(&a.fraction));
        Ok(branches)
    }
}

fn deal(
    branches: impl Iterator<Item = Result<Branch>>,
    shard: Shard,
    is_for_lookahead: bool,
) -> Result<ShardBranches> {
    let mut shard_branches =
        ShardBranches { is_for_lookahead, branches: vec![], whole_checksum: 0 };
    for (owner, branch) in (0..shard.shards).cycle().zip(branches) {
        let branch = branch?;
        shard_branches.whole_checksum += branch.checksum();
        if owner == shard.index {
            shard_branches.branches.push(branch);
        }
    }
    Ok(shard_branches)
}
