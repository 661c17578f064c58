//! What a search supposes when it branches, in the board's own terms.

use crate::{Diagonal, Square};

/// What a child adds to its parent. Every solution of a node is in exactly one child.
///
/// A decision mentions no price and no layout, so it means the same to every search, to a proof,
/// and to a later release.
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
