//! Shrinks a problem to a minimal set of its constraints, to say why it has no solution.

use crate::error::counted;
use crate::{Diagonal, Error, Problem, Result, Search, Square, rules};
use itertools::Itertools;
use std::fmt;
use std::time::{Duration, Instant};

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
    fn opposite(self) -> Option<Constraint> {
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
    kept: &mut Vec<Constraint>,
    mut holds: impl FnMut(&[Constraint], &[Constraint]) -> Result<bool>,
) -> Result<()> {
    let (mut needed, mut run) = (0, 1);
    while needed < kept.len() {
        let end = kept.len().min(needed + run);
        let without = [&kept[..needed], &kept[end..]].concat();
        if holds(&without, &kept[needed..end])? {
            (*kept, run) = (without, 2 * run);
        } else if end - needed > 1 {
            run = (end - needed) / 2;
        } else {
            needed += 1;
        }
    }
    Ok(())
}

/// Why a problem has no solution.
#[derive(Debug)]
pub struct Explanation {
    /// A part of the problem that already has none.
    pub core: Problem,
    /// Squares in direct conflict.
    pub marked: Vec<Square>,
    /// What stopped the shrinking, in which case the core may not be minimal.
    pub stopped: Option<Error>,
    clash: Option<rules::Fault>,
}

/// Explains `problem`, which must have no solution.
pub fn explain(search: &Search, problem: &Problem) -> Result<Explanation> {
    let size = problem.size();
    if let Err(fault) = rules::no_attacks(size, problem.queens().iter().copied()) {
        return Ok(Explanation {
            core: Problem::builder(size).queens(fault.squares()).build()?,
            marked: fault.squares(),
            stopped: None,
            clash: Some(fault),
        });
    }
    let (control, mut kept) = (&search.control, constraints(problem));
    let mut usual = Duration::from_millis(5);
    let shrunk = shrink(&mut kept, |kept, dropped| {
        let unsolvable = |broken: Option<Constraint>, limit: Duration| {
            let first = Search::under(&control.aside(control.stop.within(limit))).limit(1);
            Ok(first.solutions(&assemble(size, kept.iter().chain(&broken))?)?.is_empty())
        };
        let [alone] = *dropped else {
            // A run is only a shortcut to what its members give one by one, so giving up on a
            // slow one cannot change the result.
            return match unsolvable(None, usual.saturating_mul(dropped.len() as u32)) {
                Err(Error::TimedOut) => control.stop.check().map(|()| false),
                answer => answer,
            };
        };
        let started = Instant::now();
        let answer = unsolvable(alone.opposite(), Duration::MAX);
        usual = (3 * usual + started.elapsed()) / 4;
        answer
    });
    let stopped = match shrunk {
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => Some(stopped),
        other => other.map(|()| None)?,
    };
    let core = assemble(size, &kept)?;
    Ok(Explanation { marked: core.queens().to_vec(), core, stopped, clash: None })
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (core, size) = (&self.core, self.core.size());
        if let Some(clash) = self.clash {
            write!(f, "among the given queens, {clash}:")?;
        } else if self.stopped.is_some() {
            write!(
                f,
                "this set of {} already has none, but the run ended before it was shown to be minimal:",
                counted(constraints(core).len(), "constraint")
            )?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Stop};

    fn solvable(size: u32, constraints: &[Constraint]) -> bool {
        let problem = assemble(size, constraints).unwrap();
        Search::new().engine(Engine::Backtrack).count(&problem).unwrap() > 0
    }

    #[test]
    fn the_oracle_agrees_that_random_cores_are_minimal() {
        let (n, mut rng, mut explained) = (7, fastrand::Rng::with_seed(4), 0);
        while explained < 25 {
            let mut square = || Square::new(rng.u32(..n), rng.u32(..n));
            let mut given = (0..9).map(|_| Constraint::Block(square())).collect_vec();
            given.push(Constraint::Queen(square()));
            given.push(Constraint::Diagonal(Diagonal::Sum(rng.u32(..2 * n - 1))));
            if solvable(n, &given) {
                continue;
            }
            let explanation = explain(&Search::new(), &assemble(n, &given).unwrap()).unwrap();
            let core = constraints(&explanation.core);
            assert!(core.iter().all(|member| given.contains(member)) && !solvable(n, &core));
            for rest in core.iter().copied().combinations(core.len() - 1) {
                assert!(solvable(n, &rest), "{explanation}");
            }
            explained += 1;
        }
    }

    #[test]
    fn a_stopped_explanation_is_not_called_minimal() {
        let problem = Problem::builder(8).blocks((0..9).map(|at| Square::new(at / 8, at % 8)));
        let problem = problem.build().unwrap();
        let search = Search::new().stop(Stop::after(Duration::ZERO));
        let explanation = explain(&search, &problem).unwrap();
        assert!(matches!(explanation.stopped, Some(Error::TimedOut)));
        assert_eq!(explanation.core, problem);
        assert!(explanation.to_string().contains("before it was shown to be minimal"));
    }
}
