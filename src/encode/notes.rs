//! What the encoder says about its clauses as it writes them, for annotations and traces.

use super::amo::Amo;
use super::cube::Line;
use crate::problem::Lit;
use crate::{Diagonal, Notation, Square};
use itertools::Itertools;
use std::fmt;

/// The purpose of the clauses that follow. A line is given by its kind and one of its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    AtLeastOne(Line, Square),
    AtMostOne(Line, Square, Amo),
    /// The empty clause.
    Impossible,
    /// The board comes no later than its image under the symmetry with this description.
    Symmetry(&'static str),
}

impl Group {
    pub(crate) fn describe(self, notation: Notation) -> String {
        match self {
            Group::AtLeastOne(kind, square) => {
                format!("{}: at least one queen", line_name(kind, square, notation))
            }
            Group::AtMostOne(kind, square, amo) => {
                format!("{}: at most one, {}", line_name(kind, square, notation), amo.method())
            }
            Group::Impossible => {
                "the empty clause: a line that needs a queen has no open square, or given queens break a rule".into()
            }
            Group::Symmetry(image) => format!("symmetry: the board comes no later than when {image}"),
        }
    }
}

/// The line of this kind through `square`: `row 0` or `diagonal sum:3`, or in chess notation
/// `rank 8` or `diagonal d8-a5`.
pub(crate) fn line_name(kind: Line, square: Square, notation: Notation) -> String {
    let row = square.row();
    let column = square.column();
    let diagonal = match kind {
        Line::Sum => Diagonal::Sum(row + column),
        _ => Diagonal::Difference(row as i32 - column as i32),
    };
    match (kind, notation) {
        (Line::Row, Notation::Chess(size)) => format!("rank {}", size - row),
        (Line::Row, _) => format!("row {row}"),
        (Line::Column, Notation::Chess(_)) => format!("file {}", &notation.name(square)[..1]),
        (Line::Column, _) => format!("column {column}"),
        (_, Notation::Chess(size)) => {
            let ends = [diagonal.squares(size).next(), diagonal.squares(size).last()];
            let ends = ends.into_iter().flatten().dedup().map(|end| notation.name(end));
            format!("diagonal {}", ends.format("-"))
        }
        _ => format!("diagonal {diagonal}"),
    }
}

/// What an auxiliary variable stands for.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// One of `inputs` is true. `name` is what its encoding calls such a variable.
    AnyOf { name: &'static str, inputs: &'a [Lit] },
    /// The board and its image agree on the squares up to this variable.
    EqualUpTo(Lit),
}

impl fmt::Display for Role<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Role::AnyOf { name, inputs } => {
                write!(f, "{name}, true if {} is", inputs.iter().format(" or "))
            }
            Role::EqualUpTo(square) => {
                write!(f, "true if the board and its image agree up to variable {square}")
            }
        }
    }
}
