//! Turns a board into a formula: a variable for each open square, true where a queen stands,
//! and clauses for exactly one queen a row and at most one a column and a diagonal.
//!
//! [`Encoding::write`] is that formula. [`board`] finds the open squares, [`cube`] numbers them,
//! [`amo`] spells "at most one", and [`export`] writes DIMACS. [`opb`] states the same rules as sums.

pub(crate) mod amo;
mod annotation;
pub(crate) mod board;
pub(crate) mod clauses;
pub(crate) mod cube;
pub(crate) mod export;
mod formula;
pub(crate) mod import;
pub(crate) mod notes;
pub(crate) mod numbering;
pub(crate) mod opb;
mod size;
pub(crate) mod symmetry;
pub(crate) mod writer;

use crate::{Result, Stop};
use amo::Amo;
use clauses::{Builder, Clauses, Size};
use cube::{Cube, Line};
use notes::Group;
use symmetry::Symmetry;
pub use {export::Export, formula::Formula};

/// Formulas over fewer squares are written too quickly to need a look at the stop switch.
const QUICK_SQUARES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub(crate) amo: Amo,
    /// Adds "at least one a column", which follows by counting but not by propagation.
    pub(crate) implied: bool,
    /// Leaves out the clauses that define auxiliary variables.
    pub(crate) lean: bool,
}

impl Encoding {
    /// The formula that solvers do best on.
    pub(crate) fn implied(amo: Amo) -> Encoding {
        Encoding { amo, implied: true, lean: false }
    }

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
                let square = cube.open[line[0] as usize - 1];
                if self.needs_queen(kind) {
                    cnf.begin(Group::AtLeastOne(kind, square));
                    cnf.add(line);
                }
                cnf.begin(Group::AtMostOne(kind, square, amo.for_length(line.len())));
                amo::at_most_one(amo, line, &mut cnf);
                if cube.open.len() > QUICK_SQUARES { stop.check() } else { Ok(()) }
            })?;
            if self.needs_queen(kind) && lines < cube.rows {
                cnf.add(&[]);
            }
        }
        for &symmetry in broken {
            symmetry.keep_the_lesser(cube, &mut cnf);
        }
        Ok(cnf.size())
    }
}
