//! Streams any DIMACS CNF: clauses across lines or several on one, comments anywhere, and the
//! `%` with which SATLIB's files end.

use super::text;
use crate::problem::Lit;
use crate::runtime::{IoContext, limits, quoted};
use crate::{Error, Result};
use itertools::Itertools;
use std::io::{BufRead, ErrorKind};
use std::mem::take;

/// How much is kept of a line that is not a clause: enough for a comment that lists every variable.
const LINE_BYTES: usize = 8 * limits::AUDITED_VARIABLES;

/// One thing that a file says.
pub(crate) enum Item<'a> {
    /// The words after the `c`, in lower case.
    Comment(&'a [&'a str]),
    /// The `p cnf` line, which comes at most once.
    Header {
        variables: u128,
        clauses: u128,
    },
    /// Only the last clause can lack its closing 0.
    Clause {
        literals: &'a [Lit],
        closed: bool,
    },
    /// A line ends after this many literals of a clause that is not closed yet.
    LineEnd(usize),
    /// `-0`, which closes a clause as `0` does.
    MinusZero,
    Trailer,
}

/// Clauses in memory, each with its line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClauseList {
    literals: Vec<Lit>,
    /// Where each clause ends in `literals`, and its line.
    ends: Vec<(usize, usize)>,
}

impl ClauseList {
    pub(crate) fn push(&mut self, line: usize, clause: &[Lit]) -> Result<()> {
        let bytes = size_of_val(&self.literals[..]) + size_of_val(&self.ends[..]);
        if bytes > limits::INPUT_BYTES as usize {
            return Err(Error::limit(format!(
                "the formula's clauses take more than {} MiB",
                limits::INPUT_BYTES >> 20
            )));
        }
        self.literals.extend_from_slice(clause);
        self.ends.push((self.literals.len(), line));
        Ok(())
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn clause(&self, index: usize) -> &[Lit] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].0);
        &self.literals[start..self.ends[index].0]
    }

    pub(crate) fn line(&self, index: usize) -> usize {
        self.ends[index].1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Lit]> + Clone {
        (0..self.len()).map(|index| self.clause(index))
    }
}

/// Whether `start` has a `p cnf` line, or the comment with which ours open.
pub(crate) fn recognises(start: &str) -> bool {
    start.lines().filter(|line| line.trim_start().starts_with(['c', 'p', 'C', 'P'])).any(|line| {
        matches!(
            line.to_lowercase().split_whitespace().take(3).collect_vec()[..],
            ["p", "cnf", _] | ["c", "nqueens", "format"]
        )
    })
}

/// Passes on each item of a [`text::stream`] with the line where it starts. Errors get their line.
pub(crate) fn read(
    mut input: impl BufRead,
    visit: impl FnMut(usize, Item) -> Result<()>,
) -> Result<()> {
    let mut scanner = Scanner { visit, state: State { line: 1, ..State::default() } };
    loop {
        let bytes = match input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result.context("cannot read the CNF")?,
        };
        let length = bytes.len();
        if length == 0 {
            return scanner.finish().map_err(|error| error.on_line(scanner.state.line));
        }
        let scanned = bytes.iter().try_for_each(|&byte| scanner.byte(byte));
        scanned.map_err(|error| error.on_line(scanner.state.line))?;
        input.consume(length);
    }
}

/// Works a byte at a time, since all the clauses may share one line.
struct Scanner<F> {
    visit: F,
    state: State,
}

#[derive(Default)]
struct State {
    line: usize,
    after_return: bool,
    /// The current line from its first byte that is no part of a clause.
    words: Vec<u8>,
    after_header: bool,
    after_trailer: bool,
    /// The variable of the literal being read.
    variable: Option<u64>,
    negative: bool,
    clause: Vec<Lit>,
    clause_line: usize,
}

impl<F: FnMut(usize, Item) -> Result<()>> Scanner<F> {
    #[inline]
    fn byte(&mut self, byte: u8) -> Result<()> {
        let state = &mut self.state;
        let after_return = std::mem::replace(&mut state.after_return, byte == b'\r');
        match byte {
            b'\n' if after_return => {}
            b'\n' | b'\r' => {
                self.end_line()?;
                self.state.line += 1;
            }
            0 => return Err(Error::input("the input is not text: save it as UTF-8")),
            _ if state.words.len() == LINE_BYTES => {}
            _ if !state.words.is_empty() => state.words.push(byte),
            b'0'..=b'9' => {
                let tens = state.variable.unwrap_or(0).saturating_mul(10);
                state.variable = Some(tens.saturating_add(u64::from(byte - b'0')));
            }
            b'-' if state.variable.is_none() && !state.negative => state.negative = true,
            b' ' | b'\t' => self.end_literal()?,
            _ => state.words.push(byte),
        }
        Ok(())
    }

    fn end_literal(&mut self) -> Result<()> {
        let state = &mut self.state;
        if state.clause.is_empty() {
            state.clause_line = state.line;
        }
        let cause = match (take(&mut state.negative), state.variable.take()) {
            (false, None) => return Ok(()),
            (true, None) => "a minus sign has no number",
            (_, Some(0)) if state.after_trailer => return Ok(()),
            _ if state.after_trailer => "a clause follows the `%` that ends the formula",
            (negative, Some(0)) => {
                if negative {
                    (self.visit)(state.line, Item::MinusZero)?;
                }
                return self.end_clause(true);
            }
            _ if state.clause.len() > limits::LISTED_SQUARES => "a clause is too long",
            (negative, Some(variable)) => match Lit::try_from(variable) {
                Ok(variable) => {
                    state.clause.push(if negative { -variable } else { variable });
                    return Ok(());
                }
                Err(_) => "a variable's number is too large",
            },
        };
        Err(Error::input(cause))
    }

    fn end_clause(&mut self, closed: bool) -> Result<()> {
        (self.visit)(
            self.state.clause_line,
            Item::Clause { literals: &self.state.clause, closed },
        )?;
        self.state.clause.clear();
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        if !self.state.words.is_empty() {
            self.end_words()?;
        }
        self.end_literal()?;
        match self.state.clause.len() {
            0 => Ok(()),
            literals => (self.visit)(self.state.line, Item::LineEnd(literals)),
        }
    }

    fn end_words(&mut self) -> Result<()> {
        let line = text::plain(&take(&mut self.state.words));
        let lower = line.to_lowercase();
        let state = &mut self.state;
        let refusal = |cause: &str| Error::input(format!("{} {cause}", quoted(line.trim())));
        match &lower.split_whitespace().collect_vec()[..] {
            [] => {}
            ["c", words @ ..] => (self.visit)(state.line, Item::Comment(words))?,
            [first, ..] if first.starts_with('c') => {}
            ["%"] => {
                state.after_trailer = true;
                (self.visit)(state.line, Item::Trailer)?;
            }
            ["p", ..] if state.after_header => return Err(refusal("is a second `p` line")),
            ["p", words @ ..] => {
                let numbers = match words {
                    ["cnf", variables, clauses] => variables.parse().ok().zip(clauses.parse().ok()),
                    _ => None,
                };
                let (variables, clauses) =
                    numbers.ok_or_else(|| refusal("is not `p cnf VARIABLES CLAUSES`"))?;
                state.after_header = true;
                (self.visit)(state.line, Item::Header { variables, clauses })?;
            }
            _ => return Err(refusal("is neither a clause nor a `c` comment")),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.end_line()?;
        if self.state.clause.is_empty() { Ok(()) } else { self.end_clause(false) }
    }
}
