//! A problem as a list of constraints, and a way to shrink any list to the members that matter.

use crate::{Diagonal, Problem, Result, Square};

/// One given queen, block or excluded diagonal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Constraint {
    Queen(Square),
    Block(Square),
    Diagonal(Diagonal),
}

impl Constraint {
    /// If there is no solution with this constraint, one without it has to meet its opposite: a
    /// far smaller search.
    pub(crate) fn opposite(self) -> Option<Constraint> {
        match self {
            Constraint::Block(square) => Some(Constraint::Queen(square)),
            Constraint::Queen(square) => Some(Constraint::Block(square)),
            Constraint::Diagonal(_) => None,
        }
    }
}

pub(crate) fn constraints(problem: &Problem) -> Vec<Constraint> {
    let blocks = problem.blocks().iter().map(|&square| Constraint::Block(square));
    let diagonals = problem.diagonals().iter().map(|&diagonal| Constraint::Diagonal(diagonal));
    blocks
        .chain(diagonals)
        .chain(problem.queens().iter().map(|&square| Constraint::Queen(square)))
        .collect()
}

pub(crate) fn assemble<'a>(
    size: u32,
    constraints: impl IntoIterator<Item = &'a Constraint>,
) -> Result<Problem> {
    let mut builder = Problem::builder(size);
    for constraint in constraints {
        builder = match *constraint {
            Constraint::Queen(square) => builder.queen(square),
            Constraint::Block(square) => builder.block(square),
            Constraint::Diagonal(diagonal) => builder.exclude_diagonal(diagonal),
        };
    }
    builder.build()
}

/// Drops runs of members while `holds(kept, dropped)`, down to trying each one alone. A run
/// grows after a success and shrinks after a failure.
pub(crate) fn shrink<T: Clone>(
    kept: &mut Vec<T>,
    mut holds: impl FnMut(&[T], &[T]) -> Result<bool>,
) -> Result<()> {
    // This many members at the front have been shown to be needed.
    let mut needed = 0;
    let mut run = 1;
    while needed < kept.len() {
        let end = kept.len().min(needed + run);
        let without = [&kept[..needed], &kept[end..]].concat();
        if holds(&without, &kept[needed..end])? {
            *kept = without;
            run *= 2;
        } else if end - needed > 1 {
            run = (end - needed) / 2;
        } else {
            needed += 1;
        }
    }
    Ok(())
}
