//! The `c nqueens` comments that let an exported CNF stand as a problem file.

use super::dimacs::{self, Item};
use crate::problem::{Lit, parse_size};
use crate::run::{counted, quoted};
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

/// Streams one of our CNFs, and passes on each clause with its line. The formula must have the
/// size that its comments record.
pub(crate) fn read(
    input: impl BufRead,
    mut visit: impl FnMut(&Recorded, usize, &[Lit]) -> Result<()>,
) -> Result<(Problem, Recorded)> {
    let edited = |sign: String| {
        Error::Input(format!(
            "{sign}: the CNF was edited or cut off, so it no longer stands for its problem"
        ))
    };
    let (mut comments, mut problem) = (Some(Reader::default()), None);
    let (mut recorded, mut seen) = (Recorded::default(), 0_u128);
    dimacs::read(input, |line, item| match (item, &mut comments) {
        (Item::Comment(["nqueens", words @ ..]), Some(comments)) => comments.comment(words),
        (Item::Comment(["nqueens", ..]), None) => {
            Err(Error::Input("a `c nqueens` comment comes after the `p cnf` line".into()))
        }
        (Item::Comment(_) | Item::LineEnd(_) | Item::MinusZero, _) => Ok(()),
        (Item::Clause { .. }, Some(_)) => {
            Err(Error::Input("a clause comes before any `p cnf` line".into()))
        }
        (Item::Trailer, _) => Err(edited("`%` is no part of our formulas".into())),
        (Item::Header { variables, clauses }, comments) => {
            let found = comments.take().unwrap_or_default().finish()?;
            (problem, recorded) = (Some(found.0), found.1);
            if (variables, clauses) == (recorded.variables, recorded.clauses) {
                return Ok(());
            }
            Err(edited(format!(
                "the header should be `p cnf {} {}`",
                recorded.variables, recorded.clauses
            )))
        }
        (Item::Clause { closed: false, .. }, _) => {
            Err(edited("the last clause has no closing 0".into()))
        }
        (Item::Clause { literals, .. }, _) => {
            if literals
                .iter()
                .any(|literal| u128::from(literal.unsigned_abs()) > recorded.variables)
            {
                let variables = counted(recorded.variables, "variable");
                return Err(Error::Input(format!("a literal is past the formula's {variables}")));
            }
            seen += 1;
            visit(&recorded, line, literals)
        }
    })?;
    match problem {
        None => Err(Error::Input("there is no `p cnf` line".into())),
        Some(problem) if seen == recorded.clauses => Ok((problem, recorded)),
        _ => Err(edited(format!(
            "the formula has {}, not {}",
            counted(seen, "clause"),
            recorded.clauses
        ))),
    }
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
            Error::Input(format!(
                "the comment {} is damaged, repeated or out of place: run `encode` again",
                quoted(&format!("c nqueens {}", words.join(" ")))
            ))
        };
        match (words, self.size) {
            (["format", version], _) if !self.versioned => {
                if version.parse() != Ok(VERSION) {
                    return Err(Error::Input(format!(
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
            return Err(Error::Input(format!(
                "this CNF has no `c nqueens format` comment, so it does not say what its problem is; give the board size or a problem file, or {}",
                Remedy::Audit
            )));
        }
        let missing = |word| {
            Error::Input(format!("the comment `c nqueens {word}` is missing: run `encode` again"))
        };
        let size = self.size.ok_or_else(|| missing("size"))?;
        let encoding = self.encoding.ok_or_else(|| missing("encoding"))?;
        let (variables, clauses) = self.formula.ok_or_else(|| missing("formula"))?;
        let builder = Problem::builder(size).queens(self.queens).blocks(self.blocks);
        let problem = builder.exclude_diagonals(self.diagonals).build()?;
        Ok((problem, Recorded { variables, clauses, ..encoding }))
    }
}
