//! The LP bound's dual values as integers, as proofs and explanations get it.

use crate::encode::cube::Line;
use crate::{Diagonal, Square};

/// The colours make four groups of diagonals: the even and the odd sums, and the even and the odd differences.
pub(crate) const COLOUR_GROUPS: usize = 4;

/// Which of the [`COLOUR_GROUPS`] a diagonal is in. Its remainder by 2 is the diagonal's parity.
pub(crate) fn colour_group(kind: Line, number: i64) -> usize {
    2 * usize::from(kind == Line::Difference) + (number & 1) as usize
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineDual {
    pub(crate) kind: Line,
    /// As [`Line::number`] gives it.
    pub(crate) number: i64,
    pub(crate) dual: i64,
}

/// Duals under which no open square's four lines add up to less than 0. So rows have duals here
/// too: each has minus the cost of its cheapest square.
#[derive(Clone, Debug, Default)]
pub(crate) struct Duals {
    /// The lines whose dual is not 0, by kind and then by number.
    pub(crate) lines: Vec<LineDual>,
    /// For each colour's group, the dual of its number of queens. All are 0 until the colours are
    /// decided.
    pub(crate) thresholds: [i64; COLOUR_GROUPS],
    /// For each split, the dual of the number of queens up to it.
    pub(crate) splits: Vec<(Diagonal, i64)>,
}

impl Duals {
    /// The sum of the duals of the lines through `square`.
    pub(crate) fn of(&self, square: Square) -> i64 {
        let dual = |kind: Line| {
            let key = (kind, kind.number(square));
            let found = self.lines.binary_search_by_key(&key, |line| (line.kind, line.number));
            found.map_or(0, |index| self.lines[index].dual)
        };
        Line::ALL.map(dual).iter().sum()
    }
}
