//! Draws conclusions from a node's prices, in whole numbers. They hold for any prices at all.
//!
//! A needed line pays its price. An undecided diagonal pays only what its price exceeds its group's
//! threshold by, and the threshold is paid once for each undecided diagonal that the group must
//! use. A queen on a diagonal below the threshold is charged the threshold. Until the colours are
//! decided nobody knows how many a group uses, and the thresholds are 0.
//!
//! In the terms of linear programming, closing the squares that cost too much is reduced-cost fixing.

use super::groups::ByGroup;
use super::layout::{LANES, Spot};
use super::node::{Node, Refuted, Status};
use crate::Diagonal;
use crate::encode::cube::Line;
use crate::sat::duals::Prices;
use crate::sat::path::Side;
use crate::sat::recorder::{Step, Stretch};
use itertools::Itertools;

/// Prices are rounded to multiples of 1 over this.
const RESOLUTION: f32 = 4096.0;

#[cfg(test)]
thread_local! {
    /// Taken off every slack on this thread, by the test that a checker catches an unsound bound.
    pub(crate) static PLANTED_SHORTFALL: std::cell::Cell<f32> = Default::default();
}

/// A node's prices as whole numbers.
struct Charges {
    /// What a queen on each line is charged. A row's is minus the cost of its cheapest square.
    by_line: Vec<i64>,
    thresholds: ByGroup<i64>,
    slack: i64,
}

/// Refutes the node, or closes the squares that cost more than its slack allows, and marks the
/// diagonals without which it would be negative. Says whether anything changed.
pub(super) fn tighten(node: &mut Node, proof: &mut Stretch) -> Result<bool, Refuted> {
    let charges = Charges::of(node);
    charges.check_slack(node, proof)?;
    let dear = charges.dear_squares(node);
    let needed = charges.needed_diagonals(node);
    let has_changed = !dear.is_empty() || !needed.is_empty();
    if proof.is_recorded() && has_changed {
        let closed = &dear.iter().map(|&spot| node.layout.square(spot)).collect_vec();
        let needed = &needed.iter().map(|&line| node.layout.diagonal(line)).collect_vec();
        proof.record(Step::Bound { prices: &charges.on_board(node), closed, needed });
    }
    dear.into_iter().for_each(|spot| node.open[spot.tile] &= !(1 << spot.lane));
    needed.into_iter().for_each(|line| node.status[line] = Status::Needed);
    Ok(has_changed)
}

/// Refutes the node's last cut at its own number of queens and at every number to that `side`. Each
/// queen more on the cut's lower side adds the cut's price to the slack.
pub(super) fn refute_beyond(node: &Node, side: Side, proof: &mut Stretch) -> Result<(), Refuted> {
    let charges = Charges::of(node);
    let is_falling =
        |(_, price): (_, i64)| if side == Side::AtLeast { price <= 0 } else { price >= 0 };
    if charges.cut_prices(node).last().is_some_and(is_falling) {
        charges.check_slack(node, proof)?;
    }
    Ok(())
}

fn threshold_of(thresholds: &ByGroup<i64>, node: &Node, diagonal: usize) -> i64 {
    node.groups.as_ref().map_or(0, |groups| thresholds[groups.of(diagonal)])
}

impl Charges {
    fn check_slack(&self, node: &Node, proof: &mut Stretch) -> Result<(), Refuted> {
        if self.slack >= 0 {
            return Ok(());
        }
        if proof.is_recorded() {
            proof.record(Step::Bound { prices: &self.on_board(node), closed: &[], needed: &[] });
        }
        Err(Refuted)
    }

    /// By how much the threshold below each cut exceeds the one above.
    fn cut_prices(&self, node: &Node) -> impl Iterator<Item = (Diagonal, i64)> {
        let cuts = node.groups.iter().flat_map(|groups| groups.cuts());
        cuts.map(|(cut, [lower, upper])| (cut, self.thresholds[lower] - self.thresholds[upper]))
    }

    fn on_board(&self, node: &Node) -> Prices {
        Prices {
            thresholds: std::array::from_fn(|group| self.thresholds[group]),
            cuts: self.cut_prices(node).collect(),
            ..node.layout.on_board(&self.by_line)
        }
    }

    fn of(node: &Node) -> Charges {
        // The cast saturates, so no sum below can overflow.
        let whole = |price: f32| i64::from((price * RESOLUTION) as i32);
        let layout = &*node.layout;
        let mut thresholds = [0; LANES];
        let mut slack = 0;
        for (group, quota) in node.quotas().into_iter().enumerate() {
            thresholds[group] = whole(node.prices[layout.priced() + group]);
            slack += thresholds[group] * i64::from(quota);
        }

        let mut by_line = vec![0; node.status.len()];
        for (line, charge) in by_line[..layout.priced()].iter_mut().enumerate() {
            match node.status[line] {
                Status::Closed => {}
                Status::Needed => {
                    *charge = whole(node.prices[line]);
                    slack += *charge;
                }
                Status::Undecided => {
                    let threshold = threshold_of(&thresholds, node, line);
                    *charge = threshold.max(whole(node.prices[line]));
                    slack += *charge - threshold;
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
        Charges { by_line, thresholds, slack }
    }

    /// Those that cost more above their row's cheapest square than the slack allows.
    fn dear_squares(&self, node: &Node) -> Vec<Spot> {
        let above_cheapest =
            |spot: &Spot| spot.lines.iter().map(|&line| self.by_line[line]).sum::<i64>();
        node.open_spots().filter(|spot| above_cheapest(spot) > self.slack).collect()
    }

    /// The undecided diagonals that pay more than the slack.
    fn needed_diagonals(&self, node: &Node) -> Vec<usize> {
        let pays = |line: usize| self.by_line[line] - threshold_of(&self.thresholds, node, line);
        let undecided =
            node.layout.diagonals().filter(|&line| node.status[line] == Status::Undecided);
        undecided.filter(|&line| pays(line) > self.slack).collect()
    }
}
