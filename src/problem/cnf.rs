//! Streams one of our CNFs, to read its problem and to check its formula's size.

use super::file::located;
use super::header::{self, Recorded};
use crate::error::{IoContext, counted, quoted};
use crate::{Error, Problem, Result, text};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::mem::take;

/// How much is kept of a line that is not a clause. Ours are far shorter.
const LINE_BYTES: usize = 1024;

/// Whether `start` has a `p cnf` line, or the comment with which ours open.
pub(super) fn recognises(start: &str) -> bool {
    start.to_lowercase().lines().any(|line| {
        matches!(
            line.split_whitespace().take(3).collect_vec()[..],
            ["p", "cnf", _] | ["c", "nqueens", "format"]
        )
    })
}

pub(super) fn read(input: impl Read, encoding: &'static Encoding) -> Result<(Problem, Recorded)> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|&it| it != UTF_8))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut input = BufReader::with_capacity(1 << 16, decoded);
    let mut scanner = Scanner { line: 1, ..Scanner::default() };
    loop {
        let bytes = match input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result.context("cannot read the CNF")?,
        };
        let length = bytes.len();
        if length == 0 {
            return scanner.finish();
        }
        bytes.iter().try_for_each(|&byte| scanner.byte(byte)).map_err(located(scanner.line))?;
        input.consume(length);
    }
}

/// Works a byte at a time, since all the clauses may share one line.
#[derive(Default)]
struct Scanner {
    line: usize,
    after_return: bool,
    /// The current line from its first byte that is no part of a clause.
    words: Vec<u8>,
    header: header::Reader,
    /// Known from the `p` line on.
    found: Option<(Problem, Recorded)>,
    /// The variable of the literal being read.
    variable: Option<u64>,
    negative: bool,
    in_clause: bool,
    clauses: u128,
}

impl Scanner {
    fn byte(&mut self, byte: u8) -> Result<()> {
        let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
        match byte {
            b'\n' if after_return => {}
            b'\n' | b'\r' => {
                self.end_line()?;
                self.line += 1;
            }
            _ if self.words.len() == LINE_BYTES => {}
            _ if !self.words.is_empty() => self.words.push(byte),
            b'0'..=b'9' => {
                let tens = self.variable.unwrap_or(0).saturating_mul(10);
                self.variable = Some(tens.saturating_add(u64::from(byte - b'0')));
            }
            b'-' if self.variable.is_none() && !self.negative => self.negative = true,
            b' ' | b'\t' => self.end_literal()?,
            _ => self.words.push(byte),
        }
        Ok(())
    }

    fn end_literal(&mut self) -> Result<()> {
        let cause = match (take(&mut self.negative), self.variable.take(), &self.found) {
            (false, None, _) => return Ok(()),
            (true, None, _) => "a minus sign has no number".into(),
            (_, _, None) => "a clause comes before the `p cnf` line".into(),
            (_, Some(variable), Some((_, recorded)))
                if u128::from(variable) > recorded.variables =>
            {
                format!(
                    "a literal is past the formula's {}",
                    counted(recorded.variables, "variable")
                )
            }
            (_, Some(variable), _) => {
                self.in_clause = variable != 0;
                self.clauses += u128::from(variable == 0);
                return Ok(());
            }
        };
        Err(Error::Input(cause))
    }

    fn end_line(&mut self) -> Result<()> {
        self.end_literal()?;
        if self.words.is_empty() {
            return Ok(());
        }
        let line = text::normalise(text::decode(take(&mut self.words))).to_lowercase();
        match (&line.split_whitespace().collect_vec()[..], &self.found) {
            ([], _) => Ok(()),
            (["c", "nqueens", words @ ..], None) => self.header.comment(words),
            (["c", "nqueens", ..], Some(_)) => {
                Err(Error::Input("a `c nqueens` comment comes after the `p cnf` line".into()))
            }
            ([first, ..], _) if first.starts_with('c') => Ok(()),
            (["p", "cnf", variables, clauses], None) => {
                let (problem, recorded) = take(&mut self.header).finish()?;
                if variables.parse() != Ok(recorded.variables)
                    || clauses.parse() != Ok(recorded.clauses)
                {
                    return Err(edited(&format!(
                        "{} should be `p cnf {} {}`",
                        quoted(line.trim()),
                        recorded.variables,
                        recorded.clauses
                    )));
                }
                self.found = Some((problem, recorded));
                Ok(())
            }
            _ => Err(Error::Input(format!(
                "{} is neither a clause nor a `c` comment",
                quoted(&line)
            ))),
        }
    }

    fn finish(mut self) -> Result<(Problem, Recorded)> {
        self.end_line().map_err(located(self.line))?;
        match self.found {
            None => Err(edited("there is no `p cnf` line")),
            Some(_) if self.in_clause => Err(edited("the last clause has no closing 0")),
            Some((_, recorded)) if recorded.clauses != self.clauses => Err(edited(&format!(
                "the formula has {}, not {}",
                counted(self.clauses, "clause"),
                recorded.clauses
            ))),
            Some(found) => Ok(found),
        }
    }
}

fn edited(sign: &str) -> Error {
    Error::Input(format!(
        "{sign}: the CNF was edited or cut off, so it no longer stands for its problem"
    ))
}
