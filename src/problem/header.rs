//! The `c nqueens` comments that let an exported CNF stand as a problem file.

use crate::Problem;
use std::io::{self, Write};

/// The version of the comments below.
const VERSION: u32 = 1;

/// What a CNF records about its formula, beside the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recorded {
    /// The at-most-one encoding's name.
    pub amo: String,
    /// The column clauses are there.
    pub implied: bool,
    /// Auxiliary variables are not defined, so a board may have many models.
    pub lean: bool,
    /// Only the least board of each symmetry class is a model.
    pub unique: bool,
    /// Blocking clauses rule out every board, as in a certificate.
    pub certificate: bool,
    /// As on the `p cnf` line, so that an edited formula is noticed.
    pub variables: u128,
    /// Likewise.
    pub clauses: u128,
}

pub(crate) fn write(
    out: &mut impl Write,
    problem: &Problem,
    recorded: &Recorded,
) -> io::Result<()> {
    writeln!(out, "c nqueens format {VERSION}\nc nqueens size {}", problem.size())?;
    problem.queens().iter().try_for_each(|queen| writeln!(out, "c nqueens queen {queen}"))?;
    problem.blocks().iter().try_for_each(|block| writeln!(out, "c nqueens block {block}"))?;
    problem
        .diagonals()
        .iter()
        .try_for_each(|diagonal| writeln!(out, "c nqueens diagonal {diagonal}"))?;
    write!(out, "c nqueens encoding {}", recorded.amo)?;
    for (set, word) in [
        (recorded.implied, "implied"),
        (recorded.lean, "lean"),
        (recorded.unique, "unique"),
        (recorded.certificate, "certificate"),
    ] {
        if set {
            write!(out, " {word}")?;
        }
    }
    writeln!(out, "\nc nqueens formula {} {}", recorded.variables, recorded.clauses)
}
