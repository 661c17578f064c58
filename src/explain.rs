//! Shrinks a problem to a minimal set of its constraints, to say why it has no solution.

use crate::error::counted;
use crate::{Diagonal, Problem, Result, Search, Square, rules};
use itertools::Itertools;
use std::fmt;

/// One given queen, block or excluded diagonal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Constraint {
    Queen(Square),
    Block(Square),
    Diagonal(Diagonal),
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
    let builder =
        constraints.into_iter().fold(
            Problem::builder(size),
            |builder, constraint| match *constraint {
                Constraint::Queen(square) => builder.queen(square),
                Constraint::Block(square) => builder.block(square),
                Constraint::Diagonal(diagonal) => builder.exclude_diagonal(diagonal),
            },
        );
    builder.build()
}

/// Drops runs of constraints while `holds(kept, dropped)`, down to trying each one alone. A run
/// grows after a success and shrinks after a failure.
pub(crate) fn shrink(
    mut kept: Vec<Constraint>,
    mut holds: impl FnMut(&[Constraint], &[Constraint]) -> Result<bool>,
) -> Result<Vec<Constraint>> {
    let (mut needed, mut run) = (0, 1);
    while needed < kept.len() {
        let end = kept.len().min(needed + run);
        let without = [&kept[..needed], &kept[end..]].concat();
        if holds(&without, &kept[needed..end])? {
            (kept, run) = (without, 2 * run);
        } else if end - needed > 1 {
            run = (end - needed) / 2;
        } else {
            needed += 1;
        }
    }
    Ok(kept)
}

/// Why a problem has no solution.
#[derive(Debug)]
pub struct Explanation {
    /// A part of the problem that already has none.
    pub core: Problem,
    /// Squares in direct conflict.
    pub marked: Vec<Square>,
    clash: Option<rules::Fault>,
}

/// Explains `problem`, which must have no solution.
pub fn explain(search: &Search, problem: &Problem) -> Result<Explanation> {
    let size = problem.size();
    if let Err(fault) = rules::no_attacks(size, problem.queens().iter().copied()) {
        return Ok(Explanation {
            core: Problem::builder(size).queens(fault.squares()).build()?,
            marked: fault.squares(),
            clash: Some(fault),
        });
    }
    let first = Search::under(&search.control.aside(search.control.stop.clone())).limit(1);
    let core = shrink(constraints(problem), |kept, dropped| {
        // There was no solution with the constraint, so one without it has to break it: a far
        // smaller search.
        let broken = match *dropped {
            [Constraint::Block(square)] => Some(Constraint::Queen(square)),
            [Constraint::Queen(square)] => Some(Constraint::Block(square)),
            _ => None,
        };
        Ok(first.solutions(&assemble(size, kept.iter().chain(&broken))?)?.is_empty())
    })?;
    let core = assemble(size, &core)?;
    Ok(Explanation { marked: core.queens().to_vec(), core, clash: None })
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (core, size) = (&self.core, self.core.size());
        if let Some(clash) = self.clash {
            write!(f, "among the given queens, {clash}:")?;
        } else if core.is_constrained() {
            write!(
                f,
                "this minimal set of {} already has none; without any one of them there is a solution:",
                counted(constraints(core).len(), "constraint")
            )?;
        } else {
            return write!(f, "the empty {size}x{size} board already has none");
        }
        let queens = core.queens().iter().map(|square| format!("--queen {square}"));
        let blocks = core.blocks().iter().map(|square| format!("--block {square}"));
        let diagonals =
            core.diagonals().iter().map(|diagonal| format!("--exclude-diagonal {diagonal}"));
        write!(f, "\n  {}", queens.chain(blocks).chain(diagonals).format(" "))
    }
}
