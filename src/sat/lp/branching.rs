//! Chooses what a node branches on.
//!
//! What is wrong with most tight boards is that no *set of diagonals* can hold the queens. There
//! are about m! ways to place m queens, but under 16^m sets of diagonals, and the bound sees a bad
//! set at once. So one order decides the colours, then each diagonal, and the squares last. On
//! other boards what is wrong lies in a few rows, and would be found again under every set. The
//! other order, which branches on squares from the start, settles those. A third puts
//! [counts](super::groups) between the colours and the single diagonals. It refutes in far fewer nodes,
//! but is slower to find a board.
//!
//! The relaxation can share a [narrow](narrow_line) line's queen among a few squares, of which none
//! would work alone. That is found again under every count, so a mixed order branches on such a line as
//! soon as there is one. On most boards that costs a third more, but on some of the hardest it gains a
//! hundredfold.

use super::layout::LANES;
use super::node::{Node, Status};
use super::relaxation::Fractions;
use crate::encode::cube::Line;
use crate::sat::path::{Decision, Limit, Side};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    CountsFirst,
    /// Counts too, but a line of less than this width goes first.
    Mixed(Width),
    DiagonalsFirst,
    SquaresFirst,
    /// Squares too, but for a beam search: it seeks the likeliest queen, and not the smallest tree.
    LikeliestFirst,
}

impl Order {
    pub(crate) fn has_counts(self) -> bool {
        matches!(self, Order::CountsFirst | Order::Mixed(_))
    }
}

/// A line's effective number of squares: 1 over the sum of their squared fractions, which is the
/// inverse Simpson index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Width {
    pub(crate) tenths: u8,
}

/// No one width suits all boards, so these two are raced.
impl Width {
    pub(crate) const NARROW: Width = Width { tenths: 22 };
    pub(crate) const WIDE: Width = Width { tenths: 46 };
}

#[cfg(test)]
thread_local! {
    /// Makes this thread skip numbers of queens at a split, for the test that a checker catches that.
    pub(crate) static PLANTED_GAP: std::cell::Cell<bool> = Default::default();
}

/// A child that the fractions all but rule out still takes some nodes to refute.
const MIN_CHANCE: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) decision: Decision,
    /// How much of the fractional queens it holds, which is about how large its tree is beside its
    /// siblings'.
    pub(super) chance: f32,
}

impl Child {
    fn new(decision: Decision, chance: f32) -> Child {
        Child { decision, chance: chance.max(MIN_CHANCE) }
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

/// A split has more than this much variance on either side.
const MIN_VARIANCE: f32 = 0.1;
/// The load on a split's lower side is at least so far from a whole number, or neither child would move.
const MIN_FRACTIONALITY: f32 = 0.1;

/// Sums over the diagonals of a group, or of its lower side.
#[derive(Clone, Copy, Default)]
struct Totals {
    load: f32,
    variance: f32,
    /// Of the variance, about the number 0.
    moment: f32,
}

/// At most and at least some number of queens up to a split, the nearer to the fractional number first.
/// A group is split where that best parts its variance into two far lumps. Those could otherwise trade
/// queens, which moves the sum of squares most. `None` if no split is worth making.
pub(super) fn counts(node: &Node, fractions: &Fractions) -> Option<Vec<Child>> {
    let groups = node.groups.as_ref().filter(|groups| groups.may_be_split())?;
    let mut totals = [Totals::default(); LANES];
    let mut lower_sides = Vec::new();
    for line in node.layout.diagonals() {
        let total = &mut totals[groups.of(line)];
        match node.status[line] {
            Status::Closed => {}
            Status::Needed => total.load += 1.0,
            Status::Undecided => {
                total.load += fractions.loads[line].min(1.0);
                total.variance += fractions.variance(line);
                total.moment += fractions.variance(line) * node.layout.numbers[line] as f32;
                lower_sides.push((line, *total));
            }
        }
    }
    let mut best_splits = [None::<(f32, usize, f32)>; LANES];
    for (line, lower) in lower_sides {
        let all = totals[groups.of(line)];
        let upper_variance = all.variance - lower.variance;
        let gap = (all.moment - lower.moment) / upper_variance - lower.moment / lower.variance;
        let score = lower.variance * upper_variance / all.variance * gap * gap;
        let best = &mut best_splits[groups.of(line)];
        if lower.variance.min(upper_variance) > MIN_VARIANCE
            && best.is_none_or(|best| score > best.0)
        {
            *best = Some((score, line, lower.load));
        }
    }
    let away = |load: f32| (load - load.round()).abs();
    let fractional = best_splits.into_iter().flatten().filter(|it| away(it.2) >= MIN_FRACTIONALITY);
    let (_, line, load) =
        fractional.max_by(|a, b| (a.0 * away(a.2)).total_cmp(&(b.0 * away(b.2))))?;

    let last = node.layout.diagonal(line);
    let fewer = groups.settled_up_to(last, &node.queens) + load as i32;
    let child =
        |side, queens, chance| Child::new(Decision::Limit(Limit { last, side, queens }), chance);
    let mut sides = vec![
        child(Side::AtMost, fewer, 1.0 - load.fract()),
        child(Side::AtLeast, fewer + 1, load.fract()),
    ];
    if load.fract() > 0.5 {
        sides.reverse();
    }
    Some(sides)
}

/// Exactly the number of queens that an open `limit` names, and then all the others that it allows.
pub(super) fn exact_or_beyond(limit: Limit) -> Vec<Child> {
    /// The fractions were nearer to the limit's own number than to any other.
    const CHANCE_BEYOND: f32 = 0.1;
    let beyond = limit.beyond();
    #[cfg(test)]
    let beyond = if PLANTED_GAP.get() { beyond.beyond() } else { beyond };
    let child = |limit, chance| Child::new(Decision::Limit(limit), chance);
    vec![child(limit.closing(), 1.0 - CHANCE_BEYOND), child(beyond, CHANCE_BEYOND)]
}

/// Uses or closes the undecided diagonal that lies furthest out, its likelier fate first. Either
/// moves the sum of squares most, and so leaves the others least freedom. `None` if all are
/// decided.
pub(super) fn diagonal(node: &Node, fractions: &Fractions) -> Option<Vec<Child>> {
    let variance = |line: usize| fractions.variance(line);
    let scored = [Line::Sum, Line::Difference].into_iter().flat_map(|kind| {
        let undecided = node.lines(kind, Status::Undecided);
        let moment: f32 = undecided.clone().map(|line| line as f32 * variance(line)).sum();
        let middle = moment / undecided.clone().map(variance).sum::<f32>();
        // Variance counts only by its 32nd root, which is enough to put off a foregone choice.
        let root = move |line| (0..5).fold(variance(line), |root: f32, _| root.sqrt());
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

/// A queen on each square of the row or column of least width, if that is below `limit`.
pub(super) fn narrow_line(node: &Node, fractions: &Fractions, limit: Width) -> Option<Vec<Child>> {
    const KINDS: [Line; 2] = [Line::Row, Line::Column];
    let mut sums = vec![(0.0_f32, 0.0_f32); node.status.len()];
    for spot in node.open_spots() {
        let fraction = fractions.of(spot);
        for kind in KINDS {
            let (load, squared) = &mut sums[spot.lines[kind as usize]];
            *load += fraction;
            *squared += fraction * fraction;
        }
    }
    // A column's load is only about 1, since the descent stops early.
    let width = |(load, squared): (f32, f32)| load * load / squared.max(1e-12);
    let needed = KINDS.into_iter().flat_map(|kind| node.lines(kind, Status::Needed));
    let widths = needed.map(|line| (line, width(sums[line])));
    let (line, narrowest) = widths.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (10.0 * narrowest < f32::from(limit.tenths)).then(|| queens_on(line, node, fractions))
}

/// A queen on each square of the shortest needed line.
pub(super) fn squares(node: &Node, fractions: &Fractions, lengths: &[u32]) -> Vec<Child> {
    let needed = Line::ALL.into_iter().flat_map(|kind| node.lines(kind, Status::Needed));
    needed.min_by_key(|&line| lengths[line]).map_or(vec![], |line| queens_on(line, node, fractions))
}

/// A queen on each square of the row that has the largest fraction.
pub(super) fn likeliest_squares(node: &Node, fractions: &Fractions) -> Vec<Child> {
    let likeliest = node.open_spots().max_by(|&a, &b| fractions.of(a).total_cmp(&fractions.of(b)));
    likeliest.map_or(vec![], |spot| queens_on(spot.lines[Line::Row as usize], node, fractions))
}

/// Largest fraction first.
fn queens_on(line: usize, node: &Node, fractions: &Fractions) -> Vec<Child> {
    let spots = node.open_spots().filter(|spot| spot.lines.contains(&line));
    let largest_first = spots.sorted_by(|&a, &b| fractions.of(b).total_cmp(&fractions.of(a)));
    let child = |spot| Child::new(Decision::Queen(node.layout.square(spot)), fractions.of(spot));
    largest_first.map(child).collect()
}
