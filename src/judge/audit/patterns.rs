//! Names what a formula's faults have in common, which is usually one slip in its encoder.

use crate::Square;
use crate::judge::direction::Direction;
use crate::judge::fault::{Fault, Gap};
use crate::problem::Lit;
use crate::runtime::counted;
use itertools::Itertools;
use std::collections::BTreeMap;

/// Lines that a pattern names before it counts the rest.
const NAMED_LINES: usize = 6;

/// The squares of each line in one direction, with their variables.
pub(super) type Lines = BTreeMap<i64, Vec<(Lit, Square)>>;

/// The pattern in `gaps`, which are of one kind and one direction.
pub(super) fn of_gaps(gaps: &[Gap], lines: impl Fn(Direction) -> Lines) -> Option<Fault> {
    let (direction, _) = gaps.first()?.line()?;
    let lines = lines(direction);
    let pattern = |name, description| Some(Fault::Pattern { name, direction, description });
    let gaps_by_line = gaps.iter().filter_map(Gap::line).counts_by(|(_, line)| line);
    let named = name_lines(direction, gaps_by_line.keys().copied().sorted().collect());
    let pairs = gaps.iter().filter_map(|gap| gap.squares().into_iter().collect_tuple());
    let Some(nearest) = pairs.map(|(a, b)| distance(a, b)).min() else {
        if gaps_by_line.len() >= lines.len() {
            let description = format!("the {direction} have no clause that asks for a queen");
            return pattern("no_clause", description);
        }
        return pattern("no_clause", format!("no clause asks for a queen in {named}"));
    };

    let pairs_on = |line: &i64| lines[line].len() * (lines[line].len() - 1) / 2;
    if gaps.len() == lines.keys().map(pairs_on).sum::<usize>() {
        let cause = format!("nothing forbids two queens on any of the {direction}");
        return pattern("whole_direction", format!("a whole direction is missing: {cause}"));
    }
    let all_pairs = lines.values().flat_map(|squares| squares.iter().array_combinations());
    if gaps.len() == all_pairs.filter(|[(_, a), (_, b)]| distance(*a, *b) >= nearest).count() {
        let across = if direction == Direction::Row { "columns" } else { "rows" };
        let reach = match nearest {
            2 => format!("neighbouring {across}"),
            _ => format!("{across} at most {} apart", nearest - 1),
        };
        let description = format!("on the {direction}, only queens in {reach} exclude each other");
        return pattern("only_neighbours", description);
    }
    if gaps_by_line.iter().any(|(line, &gaps)| gaps != pairs_on(line)) {
        let pairs = counted(gaps.len(), "pair");
        return pattern("some_pairs", format!("no clause forbids {pairs} on {named}"));
    }
    let longest = gaps_by_line.keys().map(|line| lines[line].len()).max()?;
    if longest * 2 <= lines.values().map(Vec::len).max()? {
        let description =
            format!("short diagonals are left out, of up to {longest} squares: {named}");
        return pattern("short_diagonals", description);
    }
    pattern("whole_lines", format!("whole lines are left out: {named}"))
}

fn name_lines(direction: Direction, lines: Vec<i64>) -> String {
    let named = lines.iter().take(NAMED_LINES).map(|&line| direction.name(line)).join(", ");
    match lines.len().saturating_sub(NAMED_LINES) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// In steps along a line.
fn distance(a: Square, b: Square) -> u32 {
    a.row().abs_diff(b.row()).max(a.column().abs_diff(b.column()))
}

/// The diagonal on which two squares would lie if it ran on past the board's edge, as it does when
/// an encoder steps through the variables by n + 1 or n - 1.
pub(super) fn wrapped(a: Square, b: Square, size: u32) -> Option<Direction> {
    let n = i64::from(size);
    let down = i64::from(b.row()) - i64::from(a.row());
    let right = i64::from(b.column()) - i64::from(a.column());
    // The edge is crossed either in the numbering, by rows or by columns, or as on a torus.
    let wraps = |slope: i64| {
        [n * down + right, n * right + down].iter().any(|steps| steps % (n + slope) == 0)
            || (right - slope * down) % n == 0
    };
    match size {
        ..=2 => None,
        _ if wraps(1) => Some(Direction::Difference),
        _ if wraps(-1) => Some(Direction::Sum),
        _ => None,
    }
}
