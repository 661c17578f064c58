//! Names a subtree of a search by the decisions that lead to it, in the board's own terms.
//!
//! A path stands for the solutions that agree with all its decisions. It mentions no price and no
//! layout, so it means the same to a proof, to another machine and to a later release.

use crate::{Diagonal, Square};
use itertools::Itertools;
use std::fmt;

/// What a child adds to its parent. Every solution of a node is in exactly one child.
///
/// It displays as journals have it: `3,4`, `+s7`, `-d-2` or `o14`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Queen(Square),
    /// The diagonal holds a queen.
    Used(Diagonal),
    Unused(Diagonal),
    /// So many queens, not counting the given ones, have an odd row + column. That settles how many
    /// stand on each colour.
    OddQueens(u32),
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, diagonal) = match *self {
            Decision::Queen(square) => return write!(f, "{square}"),
            Decision::OddQueens(queens) => return write!(f, "o{queens}"),
            Decision::Used(diagonal) => ('+', diagonal),
            Decision::Unused(diagonal) => ('-', diagonal),
        };
        match diagonal {
            Diagonal::Sum(sum) => write!(f, "{sign}s{sum}"),
            Diagonal::Difference(difference) => write!(f, "{sign}d{difference}"),
        }
    }
}

impl Decision {
    pub(crate) fn parse(text: &str) -> Option<Decision> {
        let diagonal = |text: &str| match text.split_at_checked(1)? {
            ("s", sum) => sum.parse().ok().map(Diagonal::Sum),
            ("d", difference) => difference.parse().ok().map(Diagonal::Difference),
            _ => None,
        };
        match text.split_at_checked(1)? {
            ("+", used) => diagonal(used).map(Decision::Used),
            ("-", unused) => diagonal(unused).map(Decision::Unused),
            ("o", queens) => queens.parse().ok().map(Decision::OddQueens),
            _ => {
                let (row, column) = text.split_once(',')?;
                Some(Decision::Queen(Square::new(row.parse().ok()?, column.parse().ok()?)))
            }
        }
    }

    /// The path that places these queens.
    pub(super) fn queens(queens: &[Square]) -> impl Iterator<Item = Decision> {
        queens.iter().copied().map(Decision::Queen)
    }
}

/// A subtree that is still to do.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Branch {
    pub(crate) path: Vec<Decision>,
    /// Its estimated size, as a fraction of some larger tree. Only progress depends on it.
    pub(crate) fraction: f64,
}

impl Branch {
    /// The whole tree.
    pub(crate) fn root() -> Branch {
        Branch { path: vec![], fraction: 1.0 }
    }

    /// Journals add these up to show that shares cover their problem once, so it is frozen.
    pub(crate) fn checksum(&self) -> u64 {
        let text = format!("({})", self.path.iter().format("."));
        crc32fast::hash(text.as_bytes()).into()
    }
}
