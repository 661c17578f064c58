//! Writes a problem as DIMACS CNF, streamed.

use super::Amo;
use super::board::{Board, Cube};
use super::cnf::{Clauses, Lit};
use super::encode::Encoding;
use super::symmetry;
use crate::error::IoContext;
use crate::problem::header::{self, Recorded};
use crate::{Error, Problem, Result, Stop, limits, published};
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
    encoding: Encoding,
    unique: bool,
    projection: Option<Projection>,
    stop: Stop,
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

    /// Adds a projection line for the square variables.
    pub fn projection(self, projection: Projection) -> Export {
        Export { projection: Some(projection), ..self }
    }

    /// Lets `stop` end the export.
    pub fn stop(self, stop: Stop) -> Export {
        Export { stop, ..self }
    }

    /// Writes the formula. One that is too large is refused before a byte is written.
    pub fn write(&self, problem: &Problem, out: impl Write) -> Result<()> {
        self.write_blocked(problem, None, out)?.finish()
    }

    /// Writes the formula, and leaves the caller to add the `blocking` clauses that it declares.
    pub(crate) fn write_blocked<W: Write>(
        &self,
        problem: &Problem,
        blocking: Option<u128>,
        out: W,
    ) -> Result<Writer<W>> {
        let board = Board::new(problem);
        let cube = self.cube(&board)?;
        let broken = if self.unique { symmetry::symmetries(&board) } else { vec![] };
        let size = self.encoding.size(&cube, &broken);
        self.encoding.admit(size.clauses)?;
        let Encoding { amo, implied, lean } = self.encoding.resolve(&cube);
        let recorded = Recorded {
            amo: amo.name(),
            implied,
            lean,
            unique: self.unique,
            certificate: blocking.is_some(),
            variables: size.variables,
            clauses: size.clauses + blocking.unwrap_or(0),
        };
        let mut writer = Writer { out, text: Vec::new(), failure: None };
        self.write_preamble(problem, &cube, &recorded, &mut writer.text).context(CANNOT_WRITE)?;
        // Empty clauses go first: rate 0.3 panics on one that follows a unit clause.
        (0..self.encoding.empty_clauses(&cube)).for_each(|_| writer.add(&[]));
        let mut others = |clause: &[Lit]| {
            if !clause.is_empty() {
                writer.add(clause);
            }
        };
        if self.encoding.write(&cube, &broken, &mut others, &self.stop)? != size
            && writer.failure.is_none()
        {
            return Err(Error::Internal(
                "the formula is not the size that its header declares".into(),
            ));
        }
        Ok(writer)
    }

    fn cube(&self, board: &Board) -> Result<Cube> {
        if !board.problem.is_constrained() {
            self.encoding.admit(self.encoding.clauses_for_empty_board(board.free_rows()))?;
        }
        board.cube(
            limits::LISTED_SQUARES,
            "an export",
            "use a smaller board, or `solve --limit 1` for one solution",
        )
    }

    fn write_preamble(
        &self,
        problem: &Problem,
        cube: &Cube,
        recorded: &Recorded,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        header::write(out, problem, recorded)?;
        let squares = cube.open.len();
        let numbering = if problem.is_constrained() {
            "the open squares, row by row"
        } else {
            "the squares: row * n + column + 1"
        };
        writeln!(out, "c The first {squares} variables are {numbering}.")?;
        if let Some(count) =
            published::count(problem, self.unique).filter(|_| !recorded.certificate)
        {
            writeln!(
                out,
                "c Published count of boards (OEIS {}): {count}",
                published::sequence(self.unique)
            )?;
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

const CANNOT_WRITE: &str = "cannot write the formula";

/// Appends a clause as DIMACS and DRAT spell it.
pub(crate) fn append_clause(text: &mut Vec<u8>, clause: impl IntoIterator<Item = Lit>) {
    let mut digits = itoa::Buffer::new();
    for lit in clause {
        text.extend_from_slice(digits.format(lit).as_bytes());
        text.push(b' ');
    }
    text.extend_from_slice(b"0\n");
}

/// Buffers clauses, and keeps the first failure for [`Writer::finish`].
pub(crate) struct Writer<W> {
    out: W,
    text: Vec<u8>,
    failure: Option<io::Error>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn finish(mut self) -> Result<()> {
        let written = self.failure.map_or_else(|| self.out.write_all(&self.text), Err);
        written.and_then(|()| self.out.flush()).context(CANNOT_WRITE)
    }
}

impl<W: Write> Clauses for Writer<W> {
    #[inline]
    fn add(&mut self, clause: &[Lit]) {
        if self.failure.is_some() {
            return;
        }
        append_clause(&mut self.text, clause.iter().copied());
        if self.text.len() >= 1 << 16 {
            self.failure = self.out.write_all(&self.text).err();
            self.text.clear();
        }
    }
}
