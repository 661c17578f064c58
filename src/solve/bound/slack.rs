//! Draws conclusions from a node's prices, in whole numbers. They hold for any prices at all.
//!
//! A needed line pays its price. An undecided diagonal pays only what its price exceeds its group's
//! threshold by, and the threshold is paid once for each undecided diagonal that the group must
//! use. A queen on a diagonal below the threshold is charged the threshold. Until the colours are
//! decided nobody knows how many a group uses, and the thresholds are 0.

use super::layout::{GROUPS, Spot};
use super::node::{Node, Refuted, Status};
use crate::encode::cube::Line;

/// Prices are rounded to multiples of 1 over this.
const RESOLUTION: f32 = 4096.0;

/// Refutes the node, or closes the squares that cost more than its slack allows, and marks the
/// diagonals without which it would be negative. Says whether anything changed.
pub(super) fn tighten(node: &mut Node) -> Result<bool, Refuted> {
    // The cast saturates, so no sum below can overflow.
    let whole = |price: f32| i64::from((price * RESOLUTION) as i32);
    let layout = &*node.layout;
    let mut thresholds = [0; GROUPS];
    let mut slack = 0;
    for (group, quota) in node.quotas().into_iter().flatten().enumerate() {
        thresholds[group] = whole(node.prices[layout.priced() + group]);
        slack += thresholds[group] * i64::from(quota);
    }

    let mut charges: Vec<i64> =
        node.prices[..layout.priced()].iter().map(|&it| whole(it)).collect();
    for (line, charge) in charges.iter_mut().enumerate() {
        match node.status[line] {
            Status::Closed => {}
            Status::Needed => slack += *charge,
            Status::Undecided => {
                let threshold = thresholds[layout.group(line)];
                *charge = threshold.max(*charge);
                slack += *charge - threshold;
            }
        }
    }

    let cost = |Spot { lines: [_, column, sum, difference], .. }| {
        charges[column] + charges[sum] + charges[difference]
    };
    let row_of = |spot: Spot| spot.lines[Line::Row as usize] - layout.priced();
    let mut least = vec![None; layout.lines(Line::Row).len()];
    node.open_spots().for_each(|spot| {
        let least = &mut least[row_of(spot)];
        *least = Some(cost(spot).min(least.unwrap_or(i64::MAX)));
    });
    slack -= least.iter().flatten().sum::<i64>();
    if slack < 0 {
        return Err(Refuted);
    }

    let mut has_changed = false;
    for (tile, lanes) in node.open.iter_mut().enumerate() {
        for spot in layout.spots(tile, *lanes) {
            if least[row_of(spot)].is_some_and(|least| cost(spot) - least > slack) {
                *lanes &= !(1 << spot.lane);
                has_changed = true;
            }
        }
    }
    for diagonal in layout.diagonals() {
        let pays = charges[diagonal] - thresholds[layout.group(diagonal)];
        if node.status[diagonal] == Status::Undecided && pays > slack {
            node.status[diagonal] = Status::Needed;
            has_changed = true;
        }
    }
    Ok(has_changed)
}
