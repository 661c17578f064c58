//! Reads a problem file, which may be one of our own formulas.
//!
//! A formula's problem is in its comments. Whoever edits its clauses means another problem, so they
//! are compared with those that the recorded problem gives. Both sides stream.

use super::{Encoding, Export, amo::Amo, opb::Opb};
use crate::formats::dimacs::ClauseList;
use crate::formats::header::{self, Recorded, edited};
use crate::formats::problem_file::{self, Kind};
use crate::formats::{opb, text};
use crate::problem::Lit;
use crate::runtime::IoContext;
use crate::{Error, Problem, ProblemFile, Result, Stop};
use itertools::Itertools;
use std::io::{BufRead, Read};
use std::str::FromStr;
use std::sync::mpsc::{Receiver, sync_channel};

impl ProblemFile {
    /// Reads a file of any format, keeping only its `first_diagonals` if asked to. One of our
    /// formulas is refused if it was edited.
    pub fn read(input: impl Read, first_diagonals: Option<usize>) -> Result<ProblemFile> {
        match problem_file::sniff(input)? {
            (Kind::Text, input) => {
                problem_file::from_text(&text::read_all(input)?, first_diagonals)
            }
            _ if first_diagonals.is_some() => Err(Error::input(
                "a formula has no order of diagonals: choose the first ones when you encode it",
            )),
            (Kind::Cnf, input) => read_cnf(input),
            (Kind::Opb, input) => read_opb(input),
        }
    }

    /// The at-most-one encoding that the file was written in, if it is one of our CNFs.
    pub fn encoding(&self) -> Option<Amo> {
        Some(Export::as_recorded(self.recorded.as_ref()?).ok()?.encoding.amo)
    }

    /// Whether it is a CNF with one model for each symmetry class. Its solutions are those classes.
    pub fn is_unique(&self) -> bool {
        self.recorded.as_ref().is_some_and(|recorded| recorded.unique)
    }

    /// Refuses a certificate's formula, which has no model. It is only for judging its own boards.
    pub fn refuse_certificate(&self) -> Result<()> {
        if self.recorded.as_ref().is_some_and(|recorded| recorded.certificate) {
            let cause =
                "the problem is a certificate's formula, which rules out every board on purpose";
            return Err(Error::input(format!(
                "{cause}: give the problem itself, or a formula from `encode`"
            )));
        }
        Ok(())
    }

    /// Refuses a formula whose models are not all the boards of its problem.
    pub fn refuse_unless_all_boards(&self) -> Result<()> {
        if self.is_unique() {
            let cause = "this CNF has one model for each symmetry class, and here a problem stands for all its boards";
            return Err(Error::input(format!("{cause}: give the board size or a problem file")));
        }
        self.refuse_certificate()
    }
}

/// Reads a board size, JSON, CSPLib parameters, ASP facts, a drawn grid, or a CNF or an OPB file
/// that this crate wrote. A `Problem` is only the board: whether a CNF asks for its symmetry classes
/// is for [`ProblemFile::is_unique`] to say.
///
/// ```
/// use nqueens_sat::Problem;
/// let drawn: Problem = ".Q..\n....\n..x.\n....".parse()?;
/// assert_eq!(drawn, r#"{"n": 4, "queens": ["b4"], "blocks": [[2, 2]]}"#.parse()?);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Problem> {
        let file = ProblemFile::read(text.as_bytes(), None)?;
        file.refuse_unless_all_boards().map(|()| file.problem)
    }
}

impl Export {
    /// The options with which a CNF was written.
    pub(crate) fn as_recorded(recorded: &Recorded) -> Result<Export> {
        let amo = Amo::CONCRETE.into_iter().find(|amo| amo.to_string() == recorded.amo);
        let amo = amo.ok_or_else(|| edited("its comments name no known encoding"))?;
        let encoding = Encoding { amo, implied: recorded.implied, lean: recorded.lean };
        Ok(Export::with(encoding).unique(recorded.unique))
    }
}

fn read_cnf(input: impl BufRead) -> Result<ProblemFile> {
    let mut expected: Option<ExpectedClauses> = None;
    let mut clauses = ClauseList::default();
    let (problem, recorded) = header::read(input, |problem, recorded, line, clause| {
        // A certificate is judged with its boards, and an edit is then a verdict.
        if recorded.certificate {
            return clauses.push(line, clause);
        }
        let expected = match &mut expected {
            Some(expected) => expected,
            None => expected.insert(ExpectedClauses::new(problem, recorded)?),
        };
        let is_right = expected.next().is_some_and(|expected| is_same_clause(expected, clause));
        if is_right {
            Ok(())
        } else {
            Err(edited("this is not the clause that the recorded problem has here"))
        }
    })?;
    if expected.is_none() && !recorded.certificate {
        ExpectedClauses::new(&problem, &recorded)?;
    }
    Ok(ProblemFile { recorded: Some(recorded), clauses, ..problem.into() })
}

/// The order of a clause's literals does not matter.
pub(crate) fn is_same_clause(one: &[Lit], other: &[Lit]) -> bool {
    one == other || one.iter().sorted().eq(other.iter().sorted())
}

fn read_opb(input: impl BufRead) -> Result<ProblemFile> {
    let edited = |sign: &str| {
        Error::input(format!("{sign}: {}; give the board size or a problem file", header::EDITED))
    };
    let mut lines = opb::lines(input).peekable();
    let file = problem_file::from_text(&opb::read_comments(&mut lines)?, None)?;
    let mut found = lines.filter_ok(|(_, line)| opb::is_constraint(line));
    Opb::new(&file.problem)?.each_rule(&Stop::new(), |expected| {
        match found.next().transpose()? {
            Some((_, line)) if line == expected || opb::evenly_spaced(&line) == expected => Ok(()),
            Some((number, _)) => {
                Err(edited("this is not the constraint that the recorded problem has here")
                    .on_line(number))
            }
            None => Err(edited("it lacks its last constraints")),
        }
    })?;
    match found.next().transpose()? {
        Some((number, _)) => Err(edited("the recorded problem has no further constraint, and only a certificate rules out boards").on_line(number)),
        None => Ok(ProblemFile { is_opb: true, ..file }),
    }
}

/// The clauses of a recorded problem, one at a time. The encoder cannot be paused, so it has a
/// thread of its own, which passes them on in batches.
struct ExpectedClauses {
    batches: Receiver<Vec<Lit>>,
    /// Each clause is closed by 0.
    batch: Vec<Lit>,
    taken: usize,
}

impl ExpectedClauses {
    fn new(problem: &Problem, recorded: &Recorded) -> Result<ExpectedClauses> {
        const BATCH_LITERALS: usize = 1 << 14;
        let stop = Stop::new();
        let formula = Export::as_recorded(recorded)?.stop(stop.clone()).formula(problem)?;
        if (formula.size.variables, formula.size.clauses) != (recorded.variables, recorded.clauses)
        {
            return Err(edited("it is not the size that its problem and its encoding give"));
        }
        let (sender, batches) = sync_channel(2);
        let encode = move || {
            let mut batch = Vec::new();
            formula.clauses(|clause| {
                batch.extend(clause.iter().chain(&[0]));
                if batch.len() > BATCH_LITERALS && sender.send(std::mem::take(&mut batch)).is_err()
                {
                    stop.interrupt();
                }
            })?;
            sender.send(batch).map_err(|_| Error::Interrupted)
        };
        std::thread::Builder::new().spawn(encode).context("cannot start a thread")?;
        Ok(ExpectedClauses { batches, batch: vec![], taken: 0 })
    }

    fn next(&mut self) -> Option<&[Lit]> {
        if self.taken == self.batch.len() {
            self.batch = self.batches.recv().ok()?;
            self.taken = 0;
        }
        let rest = &self.batch[self.taken..];
        let length = rest.iter().position(|&literal| literal == 0)?;
        self.taken += length + 1;
        Some(&rest[..length])
    }
}
