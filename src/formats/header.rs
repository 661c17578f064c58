//! The `c nqueens` comments that let an exported CNF stand as a problem file.

use super::dimacs::{self, Item};
use crate::problem::{Lit, parse_size};
use crate::runtime::Message;
use crate::runtime::{counted, quoted};
use crate::{Diagonal, Error, Problem, Remedy, Result, Square};
use std::io::{self, BufRead, Write};

/// The version of the comments below.
const VERSION: u32 = 1;

/// What a CNF records about its formula, beside the problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Recorded {
    /// The at-most-one encoding's name.
    pub(crate) amo: String,
    /// The column clauses are there.
    pub(crate) implied: bool,
    /// Auxiliary variables are not defined, so a board may have many models.
    pub(crate) lean: bool,
    /// Only the least board of each symmetry class is a model.
    pub(crate) unique: bool,
    /// Blocking clauses rule out every board, as in a certificate.
    pub(crate) certificate: bool,
    /// As on the `p cnf` line, so that an edited formula is noticed.
    pub(crate) variables: u128,
    /// Likewise.
    pub(crate) clauses: u128,
}

pub(crate) fn write(
    out: &mut impl Write,
    problem: &Problem,
    recorded: &Recorded,
) -> io::Result<()> {
    writeln!(out, "c nqueens format {VERSION}\nc nqueens size {}", problem.size())?;
    for queen in problem.queens() {
        writeln!(out, "c nqueens queen {queen}")?;
    }
    for block in problem.blocks() {
        writeln!(out, "c nqueens block {block}")?;
    }
    for diagonal in problem.diagonals() {
        writeln!(out, "c nqueens diagonal {diagonal}")?;
    }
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

/// Streams one of our CNFs, and passes on each clause with its line. The formula must have the
/// size that its comments record.
pub(crate) fn read(
    input: impl BufRead,
    mut visit: impl FnMut(&Problem, &Recorded, usize, &[Lit]) -> Result<()>,
) -> Result<(Problem, Recorded)> {
    let mut comments = Reader::default();
    // Known from the `p cnf` line on.
    let mut stated: Option<(Problem, Recorded)> = None;
    let mut seen: u128 = 0;
    dimacs::read(input, |line, item| match (item, &stated) {
        (Item::Comment(["nqueens", words @ ..]), None) => comments.comment(words),
        (Item::Comment(["nqueens", ..]), Some(_)) => {
            Err(Error::input("a `c nqueens` comment comes after the `p cnf` line"))
        }
        (Item::Comment(_) | Item::LineEnd(_) | Item::MinusZero, _) => Ok(()),
        (Item::Clause { .. }, None) => Err(Error::input("a clause comes before any `p cnf` line")),
        (Item::Trailer, _) => Err(edited("`%` is no part of our formulas")),
        (Item::Header { variables, clauses }, _) => {
            let (_, recorded) = stated.insert(std::mem::take(&mut comments).finish()?);
            if variables == recorded.variables && clauses == recorded.clauses {
                return Ok(());
            }
            let Recorded { variables, clauses, .. } = recorded;
            Err(edited(&format!("the header should be `p cnf {variables} {clauses}`")))
        }
        (Item::Clause { closed: false, .. }, _) => Err(edited("the last clause has no closing 0")),
        (Item::Clause { literals, .. }, Some((problem, recorded))) => {
            if literals.iter().any(|it| u128::from(it.unsigned_abs()) > recorded.variables) {
                let variables = counted(recorded.variables, "variable");
                return Err(Error::input(format!("a literal is past the formula's {variables}")));
            }
            seen += 1;
            visit(problem, recorded, line, literals)
        }
    })?;
    let (problem, recorded) = stated.ok_or_else(|| Error::input("there is no `p cnf` line"))?;
    if seen != recorded.clauses {
        let has = counted(seen, "clause");
        return Err(edited(&format!("the formula has {has}, not {}", recorded.clauses)));
    }
    Ok((problem, recorded))
}

pub(crate) const EDITED: &str =
    "the formula was edited or cut off, so it no longer stands for its problem";

/// The refusal of one of our CNFs that has this `sign` of a change.
pub(crate) fn edited(sign: &str) -> Error {
    Error::Input(Remedy::Audit.after(format_args!("{sign}: {EDITED}")))
}

/// Gathers what [`write()`] wrote, a comment at a time.
#[derive(Default)]
struct Reader {
    versioned: bool,
    size: Option<u32>,
    queens: Vec<Square>,
    blocks: Vec<Square>,
    diagonals: Vec<Diagonal>,
    encoding: Option<Recorded>,
    formula: Option<(u128, u128)>,
}

impl Reader {
    /// Takes the words that follow `c nqueens`. Until the version, they may be anyone's comment.
    fn comment(&mut self, words: &[&str]) -> Result<()> {
        let damaged = || {
            Error::input(format!(
                "the comment {} is damaged, repeated or out of place: run `encode` again",
                quoted(&format!("c nqueens {}", words.join(" ")))
            ))
        };
        match (words, self.size) {
            (["format", version], _) if !self.versioned => {
                if version.parse() != Ok(VERSION) {
                    return Err(Error::input(format!(
                        "the CNF is in format {}, and this release reads format {VERSION}: upgrade nqueens",
                        quoted(version)
                    )));
                }
                self.versioned = true;
            }
            _ if !self.versioned => {}
            (["size", size], None) => self.size = Some(parse_size(size)?),
            (["queen", square @ ..], Some(size)) => {
                self.queens.push(Square::parse(&square.join(" "), size)?)
            }
            (["block", square @ ..], Some(size)) => {
                self.blocks.push(Square::parse(&square.join(" "), size)?)
            }
            (["diagonal", diagonal], Some(size)) => {
                self.diagonals.push(diagonal.parse::<Diagonal>()?.on_board(size)?)
            }
            (["encoding", amo, flags @ ..], _) if self.encoding.is_none() => {
                let mut recorded = Recorded { amo: (*amo).into(), ..Recorded::default() };
                for &flag in flags {
                    match flag {
                        "implied" => recorded.implied = true,
                        "lean" => recorded.lean = true,
                        "unique" => recorded.unique = true,
                        "certificate" => recorded.certificate = true,
                        _ => return Err(damaged()),
                    }
                }
                self.encoding = Some(recorded);
            }
            (["formula", variables, clauses], _) if self.formula.is_none() => {
                self.formula =
                    Some(variables.parse().ok().zip(clauses.parse().ok()).ok_or_else(damaged)?);
            }
            _ => return Err(damaged()),
        }
        Ok(())
    }

    fn finish(self) -> Result<(Problem, Recorded)> {
        if !self.versioned {
            let opening = "this CNF has no `c nqueens format` comment, so it does not say what its problem is; give the board size or a problem file, or ";
            return Err(Error::Input(Message::advising(opening, vec![Remedy::Audit.into()])));
        }
        let missing = |word| {
            Error::input(format!("the comment `c nqueens {word}` is missing: run `encode` again"))
        };
        let size = self.size.ok_or_else(|| missing("size"))?;
        let encoding = self.encoding.ok_or_else(|| missing("encoding"))?;
        let (variables, clauses) = self.formula.ok_or_else(|| missing("formula"))?;
        let builder = Problem::builder(size).queens(self.queens).blocks(self.blocks);
        let problem = builder.exclude_diagonals(self.diagonals).build()?;
        Ok((problem, Recorded { variables, clauses, ..encoding }))
    }
}

/// Whether a CNF's comments say that it is a certificate's formula.
pub(crate) fn is_of_certificate(input: impl BufRead) -> bool {
    let mut comments =
        input.lines().map_while(Result::ok).take_while(|line| !line.starts_with('p'));
    comments.any(|line| line.starts_with("c nqueens encoding ") && line.contains(" certificate"))
}
