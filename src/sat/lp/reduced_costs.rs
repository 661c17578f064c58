//! Reduced-cost fixing: draws conclusions from a node's duals, in integers. They hold for any duals.
//!
//! A square whose reduced cost (its cost less its row's cheapest) exceeds the slack is in no solution,
//! and is closed. A needed line adds its dual to the slack. A group of diagonals that must hold k queens
//! adds k times its *threshold*, which is the dual of that constraint, and each of its undecided
//! diagonals adds what its own dual exceeds the threshold by. Until the colours are decided there are
//! no groups, and the thresholds are 0.

use super::groups::ByGroup;
use super::layout::{LANES, Spot};
use super::node::{Node, Refuted, Status};
use crate::Diagonal;
use crate::encode::cube::Line;
use crate::sat::duals::Duals;
use crate::sat::path::Side;
use crate::sat::recorder::{ProofBuffer, Step};
use itertools::Itertools;

/// The fixed-point scale: duals are multiplied by this and truncated.
const RESOLUTION: f32 = 4096.0;

#[cfg(test)]
thread_local! {
    /// Taken off every slack on this thread, by the test that a checker catches an unsound bound.
    pub(crate) static PLANTED_SHORTFALL: std::cell::Cell<f32> = Default::default();
}

/// A node's duals as whole numbers.
struct IntegerDuals {
    /// What each line adds to a square's cost. A row's is minus the cost of its cheapest square.
    by_line: Vec<i64>,
    thresholds: ByGroup<i64>,
    slack: i64,
}

/// Refutes the node if its slack is negative. Otherwise fixes squares to 0 and diagonals to 1 by
/// reduced cost, and says whether any was fixed.
pub(super) fn tighten(node: &mut Node, proof: &mut ProofBuffer) -> Result<bool, Refuted> {
    let duals = IntegerDuals::of(node);
    duals.check_slack(node, proof)?;
    let too_costly = duals.too_costly_squares(node);
    let needed = duals.needed_diagonals(node);
    let has_changed = !too_costly.is_empty() || !needed.is_empty();
    if proof.is_recorded() && has_changed {
        let closed = &too_costly.iter().map(|&spot| node.layout.square(spot)).collect_vec();
        let needed = &needed.iter().map(|&line| node.layout.diagonal(line)).collect_vec();
        proof.record(Step::Bound { duals: &duals.by_line_number(node), closed, needed });
    }
    too_costly.into_iter().for_each(|spot| node.open[spot.tile] &= !(1 << spot.lane));
    needed.into_iter().for_each(|line| node.status[line] = Status::Needed);
    Ok(has_changed)
}

/// Refutes the last split's count at its value and at all values to that `side`, if the slack is
/// negative and cannot grow that way. Each queen more on the lower side adds the split's dual to
/// the slack.
pub(super) fn refute_beyond(
    node: &Node,
    side: Side,
    proof: &mut ProofBuffer,
) -> Result<(), Refuted> {
    let duals = IntegerDuals::of(node);
    let is_falling =
        |(_, dual): (_, i64)| if side == Side::AtLeast { dual <= 0 } else { dual >= 0 };
    if duals.split_duals(node).last().is_some_and(is_falling) {
        duals.check_slack(node, proof)?;
    }
    Ok(())
}

fn threshold_of(thresholds: &ByGroup<i64>, node: &Node, diagonal: usize) -> i64 {
    node.groups.as_ref().map_or(0, |groups| thresholds[groups.of(diagonal)])
}

impl IntegerDuals {
    fn check_slack(&self, node: &Node, proof: &mut ProofBuffer) -> Result<(), Refuted> {
        if self.slack >= 0 {
            return Ok(());
        }
        if proof.is_recorded() {
            proof.record(Step::Bound {
                duals: &self.by_line_number(node),
                closed: &[],
                needed: &[],
            });
        }
        Err(Refuted)
    }

    /// By how much the threshold below each split exceeds the one above.
    fn split_duals(&self, node: &Node) -> impl Iterator<Item = (Diagonal, i64)> {
        let splits = node.groups.iter().flat_map(|groups| groups.splits());
        splits
            .map(|(split, [lower, upper])| (split, self.thresholds[lower] - self.thresholds[upper]))
    }

    fn by_line_number(&self, node: &Node) -> Duals {
        Duals {
            thresholds: std::array::from_fn(|group| self.thresholds[group]),
            splits: self.split_duals(node).collect(),
            ..node.layout.by_line_number(&self.by_line)
        }
    }

    fn of(node: &Node) -> IntegerDuals {
        // The cast saturates, so no sum below can overflow.
        let whole = |dual: f32| i64::from((dual * RESOLUTION) as i32);
        let layout = &*node.layout;
        let mut thresholds = [0; LANES];
        let mut slack = 0;
        for (group, quota) in node.quotas().into_iter().enumerate() {
            thresholds[group] = whole(node.duals[layout.dual_count() + group]);
            slack += thresholds[group] * i64::from(quota);
        }

        let mut by_line = vec![0; node.status.len()];
        for (line, dual) in by_line[..layout.dual_count()].iter_mut().enumerate() {
            match node.status[line] {
                Status::Closed => {}
                Status::Needed => {
                    *dual = whole(node.duals[line]);
                    slack += *dual;
                }
                Status::Undecided => {
                    let threshold = threshold_of(&thresholds, node, line);
                    *dual = threshold.max(whole(node.duals[line]));
                    slack += *dual - threshold;
                }
            }
        }

        let mut least_costs = vec![i64::MAX; by_line.len()];
        for Spot { lines: [row, column, sum, difference], .. } in node.open_spots() {
            let cost = by_line[column] + by_line[sum] + by_line[difference];
            least_costs[row] = least_costs[row].min(cost);
        }
        for row in node.lines(Line::Row, Status::Needed) {
            by_line[row] = -least_costs[row];
            slack += by_line[row];
        }
        #[cfg(test)]
        let slack = slack - whole(PLANTED_SHORTFALL.get());
        IntegerDuals { by_line, thresholds, slack }
    }

    /// Those that cost more above their row's cheapest square than the slack allows.
    fn too_costly_squares(&self, node: &Node) -> Vec<Spot> {
        let reduced_cost =
            |spot: &Spot| spot.lines.iter().map(|&line| self.by_line[line]).sum::<i64>();
        node.open_spots().filter(|spot| reduced_cost(spot) > self.slack).collect()
    }

    /// The undecided diagonals whose dual exceeds their threshold by more than the slack.
    fn needed_diagonals(&self, node: &Node) -> Vec<usize> {
        let excess = |line: usize| self.by_line[line] - threshold_of(&self.thresholds, node, line);
        let undecided =
            node.layout.diagonals().filter(|&line| node.status[line] == Status::Undecided);
        undecided.filter(|&line| excess(line) > self.slack).collect()
    }
}
