//! Chooses what a node branches on.
//!
//! What is wrong with most tight boards is that no *set of diagonals* can hold the queens. There
//! are about m! ways to place m queens, but under 16^m sets of diagonals, and the bound sees a bad
//! set at once. So one order decides the colours, then each diagonal, and the squares last. On
//! other boards what is wrong lies in a few rows, and would be found again under every set. The
//! other order, which branches on squares from the start, settles those.

use super::layout::Spot;
use super::node::{Node, Status};
use super::relaxation::Fractions;
use crate::encode::cube::Line;
use crate::solve::path::Decision;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    DiagonalsFirst,
    SquaresFirst,
}

/// A child that the fractions all but rule out still takes some nodes to refute.
const LEAST_CHANCE: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) decision: Decision,
    /// How much of the fractional queens it holds, which is about how large its tree is beside its
    /// siblings'.
    pub(super) chance: f32,
}

impl Child {
    fn new(decision: Decision, chance: f32) -> Child {
        Child { decision, chance: chance.max(LEAST_CHANCE) }
    }
}

/// Each number of queens on odd diagonals, nearest to the fractional one first.
pub(super) fn colours(node: &Node, fractions: &Fractions) -> Vec<Child> {
    let layout = &node.layout;
    let is_odd = |line: &usize| layout.parity(*line) == 1;
    let rows = node.lines(Line::Row, Status::Needed);
    let queens = rows.clone().count() as i32;
    // A queen on an odd diagonal has an odd row or an odd column, and any other has both or
    // neither.
    let odd_lines = rows.chain(node.lines(Line::Column, Status::Needed)).filter(is_odd).count();
    let possible = (odd_lines as i32 % 2..=queens).step_by(2);

    let sums = layout.lines(Line::Sum).filter(|&line| node.status[line] != Status::Closed);
    let fractional: f32 = sums.filter(is_odd).map(|line| fractions.loads[line]).sum();
    let distance = |odd: &i32| (*odd as f32 - fractional).abs();
    let nearest_first = possible.sorted_by(|a, b| distance(a).total_cmp(&distance(b)));
    let child = |odd: i32| {
        let steps_away = distance(&odd) / 2.0;
        let squared = steps_away * steps_away;
        let decision = Decision::OddQueens(node.odd_queens() + odd as u32);
        Child::new(decision, 1.0 / (1.0 + squared * squared))
    };
    nearest_first.map(child).collect()
}

/// Uses or closes the undecided diagonal that lies furthest out, its likelier fate first. Either
/// moves the sum of squares most, and so leaves the others least freedom. `None` if all are
/// decided.
pub(super) fn diagonal(node: &Node, fractions: &Fractions) -> Option<Vec<Child>> {
    let doubt = |line: usize| fractions.doubt(line);
    let scored = [Line::Sum, Line::Difference].into_iter().flat_map(|kind| {
        let undecided = node.lines(kind, Status::Undecided);
        let moment: f32 = undecided.clone().map(|line| line as f32 * doubt(line)).sum();
        let middle = moment / undecided.clone().map(doubt).sum::<f32>();
        // Doubt counts only by its 32nd root, which is enough to put off a foregone choice.
        let root = move |line| (0..5).fold(doubt(line), |root: f32, _| root.sqrt());
        undecided.map(move |line| (line, (line as f32 - middle).abs() * root(line)))
    });
    let (line, _) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let diagonal = node.layout.diagonal(line);
    let load = fractions.loads[line];
    let mut fates = vec![
        Child::new(Decision::Unused(diagonal), 1.0 - load),
        Child::new(Decision::Used(diagonal), load),
    ];
    if load > 0.5 {
        fates.reverse();
    }
    Some(fates)
}

/// A queen on each square of the shortest needed line, largest fraction first.
pub(super) fn squares(node: &Node, fractions: &Fractions, lengths: &[u32]) -> Vec<Child> {
    let needed = Line::ALL.into_iter().flat_map(|kind| node.lines(kind, Status::Needed));
    let Some(line) = needed.min_by_key(|&line| lengths[line]) else { return vec![] };
    let fraction = |spot: &Spot| fractions.by_tile[spot.tile][spot.lane];
    let spots = node.open_spots().filter(|spot| spot.lines.contains(&line));
    let largest_first = spots.sorted_by(|a, b| fraction(b).total_cmp(&fraction(a)));
    let child = |spot| Child::new(Decision::Queen(node.layout.square(spot)), fraction(&spot));
    largest_first.map(child).collect()
}
