//! Writes a problem as DIMACS CNF, streamed.

use super::writer::{CANNOT_WRITE, Writer};
use super::{Encoding, Formula, amo::Amo, annotation};
use crate::formats::header::{self, Recorded};
use crate::problem::published;
use crate::runtime::IoContext;
use crate::{Problem, Result, Stop};
use std::io::{self, Write};

/// A dialect of the comment that names the variables to project models on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Projection {
    /// `c ind`, for CryptoMiniSat 5.11 and older counters.
    Ind,
    /// `c p show`, the model counting competition's form.
    Show,
    /// `c project`, for `clasp --project --parse-ext`.
    Project,
}

/// How to write a problem as DIMACS. The open squares are variables 1 and up, row by row.
///
/// ```
/// use nqueens_sat::{Export, Problem};
/// let mut cnf = Vec::new();
/// Export::new().write(&Problem::new(8)?, &mut cnf)?;
/// assert!(String::from_utf8_lossy(&cnf).contains("\np cnf 64 736\n"));
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Export {
    pub(crate) encoding: Encoding,
    pub(crate) unique: bool,
    pub(super) annotate: bool,
    pub(super) projection: Option<Projection>,
    pub(super) competition_header: bool,
    pub(super) stop: Stop,
}

impl Export {
    /// The classic formula, with exactly one model a board.
    pub fn new() -> Export {
        Export::default()
    }

    /// Chooses the at-most-one encoding.
    pub fn amo(mut self, amo: Amo) -> Export {
        self.encoding.amo = amo;
        self
    }

    /// Adds "at least one queen a column".
    pub fn implied(mut self, implied: bool) -> Export {
        self.encoding.implied = implied;
        self
    }

    /// Leaves out the definitions of auxiliary variables, so a board may have many models.
    pub fn lean(mut self, lean: bool) -> Export {
        self.encoding.lean = lean;
        self
    }

    /// Adds clauses that leave only the least board of each symmetry class.
    pub fn unique(self, unique: bool) -> Export {
        Export { unique, ..self }
    }

    /// Adds comments: each variable's square, each auxiliary's role, and a heading for each group
    /// of clauses. The clauses stay the same.
    pub fn annotate(self, annotate: bool) -> Export {
        Export { annotate, ..self }
    }

    /// Adds a projection line for the square variables.
    pub fn projection(self, projection: Projection) -> Export {
        Export { projection: Some(projection), ..self }
    }

    /// Adds `#equal=` and `intsize=` to the header of an OPB file, as the pseudo-Boolean competitions
    /// ask since 2024. clasp refuses that header.
    pub fn competition_header(self, competition_header: bool) -> Export {
        Export { competition_header, ..self }
    }

    /// Lets `stop` end the export.
    pub fn stop(self, stop: Stop) -> Export {
        Export { stop, ..self }
    }

    pub(crate) fn with(encoding: Encoding) -> Export {
        Export { encoding, ..Export::default() }
    }

    /// The formula, for another solver. One that is too large is refused.
    pub fn formula(&self, problem: &Problem) -> Result<Formula> {
        Formula::new(problem, self.encoding, self.unique, &self.stop)
    }

    /// Writes the formula. One that is too large is refused before a byte is written.
    pub fn write(&self, problem: &Problem, out: impl Write) -> Result<()> {
        self.write_blocked(&self.formula(problem)?, None, out)?.finish()
    }

    /// Writes the formula, and leaves the caller to add the `blocking` clauses that it declares.
    pub(crate) fn write_blocked<W: Write>(
        &self,
        formula: &Formula,
        blocking: Option<u128>,
        out: W,
    ) -> Result<Writer<W>> {
        let Encoding { amo, implied, lean } = formula.encoding;
        let recorded = Recorded {
            amo: amo.to_string(),
            implied,
            lean,
            unique: self.unique,
            certificate: blocking.is_some(),
            variables: formula.size.variables,
            clauses: formula.size.clauses + blocking.unwrap_or(0),
        };
        let mut writer = Writer::new(out);
        self.write_preamble(formula, &recorded, &mut writer.text).context(CANNOT_WRITE)?;
        self.write_clauses(formula, &mut writer)?;
        Ok(writer)
    }

    pub(crate) fn write_clauses(
        &self,
        formula: &Formula,
        writer: &mut Writer<impl Write>,
    ) -> Result<()> {
        if self.annotate { annotation::write(formula, writer) } else { formula.write(writer) }
    }

    fn write_preamble(
        &self,
        formula: &Formula,
        recorded: &Recorded,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let problem = formula.problem();
        let squares = formula.cube.open.len();
        header::write(out, problem, recorded)?;
        let numbering = if problem.is_constrained() {
            "the open squares, row by row"
        } else {
            "the squares: row * n + column + 1"
        };
        writeln!(out, "c The first {squares} variables are {numbering}.")?;
        if !recorded.certificate
            && let Some(count) = published::count(problem, self.unique)
        {
            let source = published::source(problem, self.unique);
            writeln!(out, "c Published count of boards ({source}): {count}")?;
        }
        if self.projection == Some(Projection::Show) {
            writeln!(out, "c t pmc")?;
        }
        writeln!(out, "p cnf {} {}", recorded.variables, recorded.clauses)?;
        // clasp reads its line only between the `p` line and the clauses; the others do not mind.
        let (start, end) = match self.projection {
            None => return Ok(()),
            Some(Projection::Ind) => ("c ind", " 0"),
            Some(Projection::Show) => ("c p show", " 0"),
            Some(Projection::Project) => ("c project", ""),
        };
        write!(out, "{start}")?;
        (1..=squares).try_for_each(|variable| write!(out, " {variable}"))?;
        writeln!(out, "{end}")
    }
}
