//! Looks for a board on the very diagonals of one that is known.
//!
//! Most of the work in finding a board of a tight problem is to find a set of diagonals that can hold
//! the queens. A set that holds one board mostly holds very many, and those are quick to search.

use crate::problem::rules;
use crate::runtime::schedule::MILLISECOND;
use crate::runtime::{Context, Flow};
use crate::sat::job::Tuning;
use crate::sat::portfolio::engine::SatEngine;
use crate::{Diagonal, Problem, Result};
use rustc_hash::FxHashSet;

/// Nearly every such search ends far sooner.
const WORK: u64 = 100 * MILLISECOND;

/// A solution of `problem` that uses only diagonals of the `known` board. `None` proves nothing.
pub(super) fn board(
    problem: &Problem,
    known: &[u32],
    context: &Context,
) -> Result<Option<Vec<u32>>> {
    let through = |(row, &column): (u32, &u32)| {
        [Diagonal::Sum(row + column), Diagonal::Difference(row as i32 - column as i32)]
    };
    let used: FxHashSet<Diagonal> = (0..).zip(known).flat_map(through).collect();
    let last = problem.size() as i32 - 1;
    let all =
        (-last..=last).flat_map(|it| [Diagonal::Sum((it + last) as u32), Diagonal::Difference(it)]);
    let narrowed =
        problem.to_builder().exclude_diagonals(all.filter(|it| !used.contains(it))).build()?;

    let briefly = context.without_progress(&context.stop.allowing(WORK));
    let mut found = None;
    let ended = SatEngine::new(&narrowed, false, Tuning::default(), &briefly).list(
        &mut |columns: &[u32]| {
            rules::ensure_valid(problem, columns)?;
            found = Some(columns.to_vec());
            Ok(Flow::Break(()))
        },
    );
    context.stop.unless_timed_out(ended).map(|_either_way| found)
}
