//! The formula of a cube: exactly one queen a row, at most one a column and a diagonal.

use super::amo::{self, Amo};
use super::board::{Cube, Line};
use super::cnf::{Builder, Clauses, Lit, Size};
use super::symmetry::Symmetry;
use crate::{Error, Result, Stop, limits};

/// Formulas over fewer squares are written too quickly to need a look at the stop switch.
const QUICK_SQUARES: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encoding {
    pub(crate) amo: Amo,
    /// Adds "at least one a column", which follows by counting but not by propagation.
    pub(crate) implied: bool,
    pub(crate) lean: bool,
}

impl Encoding {
    pub(crate) const IMPLIED_PAIRWISE: Encoding =
        Encoding { amo: Amo::Pairwise, implied: true, lean: false };

    /// Settles [`Amo::Auto`] for `cube`.
    pub(crate) fn resolve(self, cube: &Cube) -> Encoding {
        let mut longest = cube.rows;
        if self.amo == Amo::Auto && self.amo.resolve(longest) != Amo::Pairwise {
            longest = [Line::Row, Line::Column]
                .into_iter()
                .flat_map(|kind| cube.line_lengths(kind))
                .max()
                .unwrap_or(0);
        }
        Encoding { amo: self.amo.resolve(longest), ..self }
    }

    fn needs_queen(self, kind: Line) -> bool {
        kind == Line::Row || (kind == Line::Column && self.implied)
    }

    /// Writes the formula. Only boards that are least among their images under `broken` satisfy it.
    pub(crate) fn write(
        self,
        cube: &Cube,
        broken: &[Symmetry],
        out: &mut impl Clauses,
        stop: &Stop,
    ) -> Result<Size> {
        let amo = self.resolve(cube).amo;
        let mut cnf = Builder::new(out, cube.open.len(), self.lean);
        for kind in Line::ALL {
            let lines = cube.each_line(kind, |line| {
                if self.needs_queen(kind) {
                    cnf.add(line);
                }
                amo::at_most_one(amo, line, &mut cnf);
                if cube.open.len() > QUICK_SQUARES { stop.check() } else { Ok(()) }
            })?;
            if self.needs_queen(kind) && lines < cube.rows {
                cnf.add(&[]);
            }
        }
        for &symmetry in broken {
            no_less_than_image(cube, symmetry, &mut cnf);
        }
        Ok(cnf.size())
    }

    /// The size of what [`Encoding::write`] writes.
    pub(crate) fn size(self, cube: &Cube, broken: &[Symmetry]) -> Size {
        let mut discard = |_: &[Lit]| {};
        let mut cnf = Builder::new(&mut discard, cube.open.len(), self.lean);
        for &symmetry in broken {
            no_less_than_image(cube, symmetry, &mut cnf);
        }
        let resolved = self.resolve(cube);
        Line::ALL.into_iter().fold(cnf.size(), |size, kind| {
            size + resolved.lines_size(kind, cube.line_lengths(kind).into_iter(), cube.rows)
        })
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
        let advice = match self.amo {
            Amo::Product | Amo::Auto => {
                "--amo product is already the most compact encoding, so use a smaller board, or `solve --limit 1` for one solution"
            }
            _ => "try the compact --amo product, which reaches boards of about 3000",
        };
        Err(Error::Limit(format!(
            "the formula would have {clauses} clauses and the limit is {}; {advice}",
            limits::CLAUSES
        )))
    }
}

/// The lex-leader constraint (Crawford, Ginsberg, Luks and Roy, KR 1996): at the first square where
/// a board and its image differ, the board has the queen, so its columns come first. The "equal so
/// far" variables are always fully defined, to keep one model a board.
fn no_less_than_image(cube: &Cube, symmetry: Symmetry, cnf: &mut Builder<impl Clauses>) {
    let mut equal_before: Option<Lit> = None;
    for (own, &square) in (1..).zip(&cube.open) {
        let Some(image) =
            cube.variable(symmetry.apply(square, cube.size)).filter(|&image| image != own)
        else {
            continue;
        };
        let equal = cnf.fresh();
        for clause in [[own, -image], [own, equal], [-image, equal]] {
            match equal_before {
                Some(before) => cnf.add(&[-before, clause[0], clause[1]]),
                None => cnf.add(&clause),
            }
        }
        cnf.add(&[-equal, -own, image]);
        if let Some(before) = equal_before.replace(equal) {
            cnf.add(&[-equal, before]);
        }
    }
}
