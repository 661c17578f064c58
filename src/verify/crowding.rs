//! Puts the prices that refute a board into words: which lines need more queens than others allow.

use super::direction::Direction;
use crate::encode::{board::Board, cube::Line};
use crate::problem::constraint::{Constraint, constraints};
use crate::run::{Control, limits};
use crate::solve::bound::explanation;
use crate::{Problem, Result};
use itertools::Itertools;
use std::fmt;

/// Runs of lines that are named before the rest are counted.
const NAMED_RUNS: usize = 12;

/// Weighted lines that prove a board impossible. Each queen counts at least as much for the lines
/// that `allow` queens as for those that `need` them, yet the latter weigh more in all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Crowding {
    /// Rows and columns that each need a queen: their kind, their number and their weight.
    pub need: Vec<(Direction, i64, i64)>,
    /// Lines that each allow one queen at most, likewise.
    pub allow: Vec<(Direction, i64, i64)>,
}

/// The crowded lines, and the constraints on which the proof rests.
pub(super) fn find(
    problem: &Problem,
    control: &Control,
) -> Result<Option<(Crowding, Vec<Constraint>)>> {
    let (board, size) = (Board::new(problem), problem.size());
    let Some(cube) = board
        .cube_within(limits::LISTED_SQUARES)
        .filter(|_| problem.is_constrained() && control.stop.check().is_ok())
    else {
        return Ok(None);
    };
    let Some(prices) = explanation::explain(&board, &cube, &control.stop)? else { return Ok(None) };
    let lines = prices.0.iter().map(|(&(kind, number), &price)| {
        let offset = if kind == Line::Difference { size } else { 0 };
        (Direction::ALL[kind as usize], i64::from(number) - i64::from(offset), price)
    });
    let (need, allow): (Vec<_>, Vec<_>) = lines.sorted().partition(|line| line.2 < 0);
    let need = need.into_iter().map(|(direction, line, price)| (direction, line, -price)).collect();
    // A blocked square that would pay its way could as well be open.
    let mut needed = constraints(problem);
    needed.retain(|constraint| !matches!(constraint, Constraint::Block(square) if prices.of(*square, size) >= 0));
    Ok(Some((Crowding { need, allow }, needed)))
}

fn name(lines: &[(Direction, i64, i64)]) -> String {
    let of_one_kind = |lines: &[(Direction, i64, i64)]| {
        let runs = lines
            .chunk_by(|a, b| (a.1 + 1, a.2) == (b.1, b.2))
            .map(|run| {
                let span = [run[0].1, run[run.len() - 1].1].iter().dedup().join(" to ");
                if run[0].2 == 1 { span } else { format!("{span} ({} times)", run[0].2) }
            })
            .collect_vec();
        let more = if runs.len() > NAMED_RUNS {
            format!(", ... ({} in all)", lines.len())
        } else {
            String::new()
        };
        format!("{} {}{more}", lines[0].0, runs.iter().take(NAMED_RUNS).format(", "))
    };
    lines.chunk_by(|a, b| a.0 == b.0).map(of_one_kind).join("; ")
}

impl fmt::Display for Crowding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [need, allow] =
            [&self.need, &self.allow].map(|lines| lines.iter().map(|line| line.2).sum::<i64>());
        let weighted = if self.need.iter().chain(&self.allow).all(|line| line.2 == 1) {
            ""
        } else {
            ", counted with weights,"
        };
        writeln!(f, "these lines, numbered from 0, are too crowded:")?;
        writeln!(f, "  these{weighted} need {need} queens: {}", name(&self.need))?;
        write!(f, "  but their open squares lie on lines that allow {allow}: {}", name(&self.allow))
    }
}
