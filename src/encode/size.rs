//! How large a formula will be, known before a clause is written.

use super::Encoding;
use super::amo::{self, Amo};
use super::clauses::{Builder, Size};
use super::cube::{Cube, Line};
use super::symmetry::Symmetry;
use crate::problem::Lit;
use crate::runtime::limits;
use crate::{Error, Remedy, Result};

impl Encoding {
    /// The size of what [`Encoding::write`] writes.
    pub(crate) fn size(self, cube: &Cube, broken: &[Symmetry]) -> Size {
        let mut discard = |_: &[Lit]| {};
        let mut cnf = Builder::new(&mut discard, cube.open.len(), self.lean);
        for &symmetry in broken {
            symmetry.keep_the_lesser(cube, &mut cnf);
        }
        let resolved = self.resolve(cube);
        let mut size = cnf.size();
        for kind in Line::ALL {
            size = size + resolved.lines_size(kind, cube.line_lengths(kind).into_iter(), cube.rows);
        }
        size
    }

    /// How many of those clauses are empty, because a row or a column has no open square.
    pub(crate) fn empty_clauses(self, cube: &Cube) -> usize {
        Line::ALL.into_iter().filter(|&kind| self.needs_queen(kind) && cube.starves(kind)).count()
    }

    /// The clauses for an empty board, without listing its squares.
    pub(crate) fn clauses_for_empty_board(self, rows: usize) -> u128 {
        let resolved = Encoding { amo: self.amo.resolve(rows), ..self };
        let straight =
            |kind: Line| resolved.lines_size(kind, [rows].into_iter(), 1).clauses * rows as u128;
        // Each direction of diagonal has one of full length, and two of every shorter length.
        let triangle = resolved.lines_size(Line::Sum, 1..rows, rows).clauses;
        straight(Line::Row)
            + straight(Line::Column)
            + 4 * triangle
            + 2 * amo::size(resolved.amo, rows, self.lean).clauses
    }

    fn lines_size(
        self,
        kind: Line,
        lengths: impl ExactSizeIterator<Item = usize>,
        rows: usize,
    ) -> Size {
        let lines = lengths.len();
        let clauses = if self.needs_queen(kind) { lines + usize::from(lines < rows) } else { 0 };
        lengths.fold(Size { variables: 0, clauses: clauses as u128 }, |size, length| {
            size + amo::size(self.amo, length, self.lean)
        })
    }

    /// Refuses a formula past the clause limit.
    pub(crate) fn admit(self, clauses: u128) -> Result<()> {
        if clauses <= limits::CLAUSES {
            return Ok(());
        }
        let cause = format!(
            "the formula would have {clauses} clauses and the limit is {}",
            limits::CLAUSES
        );
        Err(match self.amo {
            Amo::Product | Amo::Auto => Error::Limit(
                Remedy::SmallerBoard.after(format!("{cause}, even in the product encoding")),
            ),
            _ => Error::Limit(Remedy::CompactEncoding.after(cause)),
        })
    }
}
