//! Puts the duals that refute a board into words: which lines need more queens than others allow.

use crate::encode::board::Board;
use crate::judge::direction::Direction;
use crate::problem::constraint::{Constraint, constraints};
use crate::runtime::{Context, limits};
use crate::sat::{duals::LineDual, lp::farkas};
use crate::{Problem, Result};
use itertools::Itertools;
use std::fmt;

/// Weighted lines that prove a board impossible. Each queen counts at least as much for the lines
/// that `allow` queens as for those that `need` them, yet the latter weigh more in all.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Crowding {
    /// Rows and columns that each need a queen: their kind, their number and their weight.
    pub need: Vec<(Direction, i64, i64)>,
    /// Lines that each allow one queen at most, likewise.
    pub allow: Vec<(Direction, i64, i64)>,
}

/// The crowded lines, and the constraints on which the proof rests.
pub(crate) fn find(
    problem: &Problem,
    context: &Context,
) -> Result<Option<(Crowding, Vec<Constraint>)>> {
    let board = Board::new(problem);
    if !problem.is_constrained() || context.stop.check().is_err() {
        return Ok(None);
    }
    let Some(cube) = board.cube_within(limits::LISTED_SQUARES) else { return Ok(None) };
    let Some(duals) = farkas::explain(&board, &cube, &context.stop)? else { return Ok(None) };
    let weighted = |line: &LineDual| (Direction::ALL[line.kind as usize], line.number, line.dual);
    let (need, allow): (Vec<_>, Vec<_>) =
        duals.lines.iter().map(weighted).partition(|&(_, _, dual)| dual < 0);
    let need = need.into_iter().map(|(direction, line, dual)| (direction, line, -dual)).collect();
    // A blocked square that would pay its way could as well be open.
    let mut needed = constraints(problem);
    needed.retain(|constraint| match *constraint {
        Constraint::Block(square) => duals.of(square) < 0,
        Constraint::Queen(_) | Constraint::Diagonal(_) => true,
    });
    Ok(Some((Crowding { need, allow }, needed)))
}

/// A line's kind, its number and its weight.
type Weighted = (Direction, i64, i64);

fn name(lines: &[Weighted]) -> String {
    lines.chunk_by(|(one, ..), (other, ..)| one == other).map(name_one_kind).join("; ")
}

/// As in `rows 0 to 3, 7 (2 times)`.
fn name_one_kind(lines: &[Weighted]) -> String {
    let continues = |&(_, line, weight): &Weighted, &(_, next, next_weight): &Weighted| {
        line + 1 == next && weight == next_weight
    };
    let name_run = |run: &[Weighted]| {
        let (_, first, weight) = run[0];
        let (_, last, _) = run[run.len() - 1];
        let span = [first, last].iter().dedup().join(" to ");
        if weight == 1 { span } else { format!("{span} ({weight} times)") }
    };
    let (direction, ..) = lines[0];
    format!("{direction} {}", lines.chunk_by(continues).map(name_run).format(", "))
}

impl fmt::Display for Crowding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weight = |&(_, _, weight): &Weighted| weight;
        let need: i64 = self.need.iter().map(weight).sum();
        let allow: i64 = self.allow.iter().map(weight).sum();
        let is_plain = self.need.iter().chain(&self.allow).all(|line| weight(line) == 1);
        let weighted = if is_plain { "" } else { ", counted with weights," };
        writeln!(f, "these lines, numbered from 0, are too crowded:")?;
        writeln!(f, "  these{weighted} need {need} queens: {}", name(&self.need))?;
        write!(f, "  but their open squares lie on lines that allow {allow}: {}", name(&self.allow))
    }
}
