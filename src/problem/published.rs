//! Published counts for the empty board. They check answers and are quoted, never returned as one.

use crate::Problem;

const TABLE: &str = include_str!("../../fixtures/published-counts.txt");

/// The count of boards, or of classes if `unique`, where `problem` is an empty board.
pub(crate) fn count(problem: &Problem, unique: bool) -> Option<u128> {
    if problem.is_constrained() {
        return None;
    }
    let row = TABLE.lines().filter(|line| !line.starts_with('#')).nth(problem.size() as usize)?;
    row.split(' ').nth(1 + usize::from(unique))?.parse().ok()
}

/// Where the [`count`] of `problem` was published.
pub(crate) fn source(problem: &Problem, unique: bool) -> &'static str {
    match (problem.size(), unique) {
        (28, _) => "SergeyChere/colorsplit-nqueens, confirmed by peterallenwebb/pnqueens",
        (_, false) => "OEIS A000170",
        (_, true) => "OEIS A002562",
    }
}
