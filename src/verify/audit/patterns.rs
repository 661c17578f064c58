//! Names what a formula's faults have in common, which is usually one slip in its encoder.

use crate::Square;
use crate::problem::Lit;
use crate::run::counted;
use crate::verify::direction::Direction;
use crate::verify::fault::{Fault, Gap};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Lines that a pattern names before it counts the rest.
const NAMED_LINES: usize = 6;

/// The pattern in `gaps`, which are of one kind and one direction.
pub(super) fn of_gaps(
    gaps: &[Gap],
    lines: impl Fn(Direction) -> BTreeMap<i64, Vec<(Lit, Square)>>,
) -> Option<Fault> {
    let (direction, _) = gaps.first()?.line()?;
    let (lines, by_line) =
        (lines(direction), gaps.iter().filter_map(|gap| Some(gap.line()?.1)).counts());
    let named =
        by_line.keys().sorted().take(NAMED_LINES).map(|&line| direction.name(line)).join(", ");
    let named = if by_line.len() > NAMED_LINES {
        format!("{named} and {} more", by_line.len() - NAMED_LINES)
    } else {
        named
    };
    let pairs = |squares: &Vec<(Lit, Square)>| squares.len() * (squares.len() - 1) / 2;
    let distance =
        |a: Square, b: Square| a.row().abs_diff(b.row()).max(a.column().abs_diff(b.column()));
    let nearest = gaps
        .iter()
        .filter_map(|gap| gap.squares().into_iter().collect_tuple())
        .map(|(a, b)| distance(a, b))
        .min();
    let Some(nearest) = nearest else {
        let description = if by_line.len() >= lines.len() {
            format!("the {direction} have no clause that asks for a queen")
        } else {
            format!("no clause asks for a queen in {named}")
        };
        return Some(Fault::Pattern { name: "no_clause", direction, description });
    };
    let as_far = |squares: &Vec<(Lit, Square)>| {
        squares.iter().array_combinations().filter(|[a, b]| distance(a.1, b.1) >= nearest).count()
    };
    let is_bare = |line: &i64| by_line.get(line) == Some(&pairs(&lines[line]));
    let longest = by_line.keys().map(|line| lines[line].len()).max()?;
    let (name, description) = if gaps.len() == lines.values().map(pairs).sum::<usize>() {
        (
            "whole_direction",
            format!(
                "a whole direction is missing: nothing forbids two queens on any of the {direction}"
            ),
        )
    } else if gaps.len() == lines.values().map(as_far).sum::<usize>() {
        let across = if direction == Direction::Row { "columns" } else { "rows" };
        let reach = if nearest == 2 {
            format!("neighbouring {across}")
        } else {
            format!("{across} at most {} apart", nearest - 1)
        };
        (
            "only_neighbours",
            format!("on the {direction}, only queens in {reach} exclude each other"),
        )
    } else if !by_line.keys().all(is_bare) {
        ("some_pairs", format!("no clause forbids {} on {named}", counted(gaps.len(), "pair")))
    } else if longest * 2 <= lines.values().map(Vec::len).max()? {
        (
            "short_diagonals",
            format!("short diagonals are left out, of up to {longest} squares: {named}"),
        )
    } else {
        ("whole_lines", format!("whole lines are left out: {named}"))
    };
    Some(Fault::Pattern { name, direction, description })
}

/// The diagonal on which two squares would lie if it ran on past the board's edge, as it does when
/// an encoder steps through the variables by n + 1 or n - 1.
pub(super) fn wrapped(a: Square, b: Square, size: u32) -> Option<Direction> {
    let n = i64::from(size);
    let (down, right) =
        (i64::from(b.row()) - i64::from(a.row()), i64::from(b.column()) - i64::from(a.column()));
    // The edge is crossed either in the numbering, by rows or by columns, or as on a torus.
    let wraps = |slope: i64| {
        [n * down + right, n * right + down].iter().any(|steps| steps % (n + slope) == 0)
            || (right - slope * down) % n == 0
    };
    [(Direction::Difference, 1), (Direction::Sum, -1)]
        .into_iter()
        .find(|&(_, slope)| size > 2 && wraps(slope))
        .map(|found| found.0)
}
