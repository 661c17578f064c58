//! Names a subtree of a search by the decisions that lead to it, in the board's own terms.
//!
//! A path stands for the solutions that agree with all its decisions. It mentions no dual and no
//! layout, so it means the same to a proof, to another machine and to a later release.

use crate::{Diagonal, Square};
use itertools::Itertools;
use std::fmt;

/// The most diagonals at which a path may have limits.
pub(crate) const MAX_SPLITS: usize = 12;

/// What a child adds to its parent. Every solution of a node is in exactly one child.
///
/// It displays as journals have it: `3,4`, `+s7`, `-d-2`, `o14` or `s7<=3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Queen(Square),
    /// The diagonal holds a queen.
    Used(Diagonal),
    Unused(Diagonal),
    /// This many queens, not counting the given ones, have an odd row + column. That settles how many
    /// stand on each colour.
    OddQueens(u32),
    Limit(Limit),
}

/// Bounds the number of queens, not counting the given ones, on the diagonal `last` and on the lower
/// ones of its direction and colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limit {
    pub(crate) last: Diagonal,
    pub(crate) side: Side,
    /// At most -1 is how a search comes to the end of the numbers.
    pub(crate) queens: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    AtMost,
    AtLeast,
}

impl Side {
    pub(crate) fn opposite(self) -> Side {
        if self == Side::AtMost { Side::AtLeast } else { Side::AtMost }
    }
}

impl Limit {
    /// The limit that with this one leaves exactly its number.
    pub(crate) fn closing(self) -> Limit {
        Limit { side: self.side.opposite(), ..self }
    }

    /// What this one allows beside its own number.
    pub(crate) fn beyond(self) -> Limit {
        let step = if self.side == Side::AtMost { -1 } else { 1 };
        Limit { queens: self.queens.saturating_add(step), ..self }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |diagonal| match diagonal {
            Diagonal::Sum(sum) => format!("s{sum}"),
            Diagonal::Difference(difference) => format!("d{difference}"),
        };
        match *self {
            Decision::Queen(square) => write!(f, "{square}"),
            Decision::OddQueens(queens) => write!(f, "o{queens}"),
            Decision::Used(diagonal) => write!(f, "+{}", short(diagonal)),
            Decision::Unused(diagonal) => write!(f, "-{}", short(diagonal)),
            Decision::Limit(Limit { last, side, queens }) => {
                write!(
                    f,
                    "{}{}={queens}",
                    short(last),
                    if side == Side::AtMost { '<' } else { '>' }
                )
            }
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
        for (sign, side) in [("<=", Side::AtMost), (">=", Side::AtLeast)] {
            if let Some((last, queens)) = text.split_once(sign) {
                return Some(Decision::Limit(Limit {
                    last: diagonal(last)?,
                    side,
                    queens: queens.parse().ok()?,
                }));
            }
        }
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

    /// Whether the limits of a `path` come as a search makes them: after the colours, and a split at a
    /// time, each limit being followed by the one [beyond](Limit::beyond) or [closing](Limit::closing) it.
    pub(crate) fn has_orderly_limits(path: &[Decision]) -> bool {
        let (mut has_colours, mut open, mut splits) = (false, None::<Limit>, vec![]);
        path.iter().all(|&decision| match (decision, open.take()) {
            (Decision::Limit(limit), Some(before)) => {
                open = Some(limit).filter(|&it| it != before.closing());
                open.is_none() || limit == before.beyond()
            }
            (_, Some(_)) => false,
            (Decision::Limit(limit), None) => {
                let is_new = !splits.contains(&limit.last);
                splits.push(limit.last);
                open = Some(limit);
                has_colours && is_new && splits.len() <= MAX_SPLITS
            }
            (Decision::OddQueens(_), None) => !std::mem::replace(&mut has_colours, true),
            _ => true,
        })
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

    /// Journals add these up to show that shards cover their problem once, so it is frozen.
    pub(crate) fn checksum(&self) -> u64 {
        let text = format!("({})", self.path.iter().format("."));
        crc32fast::hash(text.as_bytes()).into()
    }
}
