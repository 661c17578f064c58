//! Reads a solver's reply as a stream: its models, and what it claims at the end.
//!
//! Every line of numbers is a model, unless the line before announced something else. A line with
//! a digit that is no model, status, count, comment or known statistic is kept as unread.

mod ending;
mod json;
mod model;
mod notation;
mod words;

use super::text;
use crate::problem::Lit;
use crate::runtime::{IoContext, limits, quoted};
use crate::{Error, Result};
pub(crate) use ending::{Count, CountKind, Ending};
use itertools::Itertools;
pub(crate) use model::Model;
use rustc_hash::FxHashSet;
use std::io::{BufRead, Read};
use words::Announced;

/// Passes each whole model to `on_model`. Variables above `squares` are auxiliary.
pub(crate) fn read(
    input: impl Read,
    squares: usize,
    on_model: impl FnMut(&Model) -> Result<()>,
) -> Result<Ending> {
    let mut input = text::stream(input);
    let mut reader = Reader { state: State::default(), given: vec![0; squares + 1], on_model };
    let mut line = Vec::new();
    loop {
        next_line(&mut input, &mut line, reader.state.line + 1)?;
        if line.is_empty() {
            return reader.finish();
        }
        if line.trim_ascii_start().starts_with(b"{")
            && !reader.state.any_status
            && reader.state.model.line == 0
        {
            reader.state.line += 1;
            reader.state.model.line = reader.state.line;
            reader.json(line.as_slice().chain(input))?;
            return reader.finish();
        }
        if !line.is_ascii() || line.contains(&ESCAPE) {
            line = text::plain(&line).into_bytes();
        }
        let whole = line.ends_with(b"\n") || line.ends_with(b"\r");
        // A carriage return alone also ends a line.
        for part in line.trim_ascii_end().split(|byte| b"\r\n".contains(byte)) {
            reader.state.line += 1;
            reader.line(part.trim_ascii(), whole)?;
        }
    }
}

/// Reads line `number` in pieces, so that endless input is refused before it fills the memory.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>, number: usize) -> Result<()> {
    const PIECE: usize = 1 << 16;
    let too_long = || Error::at_line(number, "the line is too long for a solver's reply");
    line.clear();
    loop {
        line.try_reserve(PIECE).map_err(|_| too_long())?;
        let length = input.by_ref().take(PIECE as u64).read_until(b'\n', line);
        if length.context("cannot read the reply")? < PIECE || line.ends_with(b"\n") {
            return Ok(());
        }
        if line.len() as u64 >= limits::INPUT_BYTES {
            return Err(too_long());
        }
    }
}

const ESCAPE: u8 = 0x1b;

#[derive(Default)]
struct State {
    line: usize,
    ending: Ending,
    model: Model,
    /// The lines of the model that is being read; 0 between models.
    model_lines: usize,
    /// The squares that it gives a value.
    assigned: usize,
    /// "Satisfiable" came after a line of it, and the next will tell whether it goes on.
    has_status_inside: bool,
    /// This solver ends its models with 0.
    writes_zero: bool,
    /// "Satisfiable" was said, and its model has not come.
    model_due: bool,
    /// A model came, and its status has not.
    status_due: bool,
    any_status: bool,
    /// The status had no `s`, as on MiniSat's standard output.
    minisat_summary: bool,
    /// The number on clasp's latest `Answer:` line.
    answer: Option<u128>,
    announced: Option<Announced>,
    /// The solver has shown itself to be an approximate counter.
    approximate: bool,
    /// The logarithm that a counter gives before its count, and that stands if none follows.
    log_estimate: Option<u128>,
    /// The model's lines have no `v` in front.
    bare: bool,
    /// Its literals read `x1` and `-x1`. No 0 closes such a model.
    is_pseudo_boolean: bool,
}

impl State {
    /// What is lacking if the reply ends here.
    fn why_unfinished(&self) -> Option<String> {
        let reason = if self.model_lines > 0 {
            &format!("the reply is cut off in the model at line {}", self.model.line)
        } else if let Some(Announced::Count(_)) = self.announced {
            "the reply is cut off before its count"
        } else if self.line == 0 {
            "the reply is empty"
        } else if !self.any_status || self.status_due {
            "the reply has no status line to end it"
        } else if !self.model_due {
            return None;
        } else if self.ending.models > 0 {
            "the reply is cut off before its last model"
        } else if self.minisat_summary {
            "the reply says satisfiable but has no model: MiniSat writes the model to its result file, so run `minisat FORMULA RESULT` and read RESULT"
        } else {
            "the reply says satisfiable but has no model"
        };
        Some(reason.into())
    }
}

struct Reader<F> {
    state: State,
    /// For each square, the ordinal of the last model to give it a value.
    given: Vec<u64>,
    on_model: F,
}

impl<F: FnMut(&Model) -> Result<()>> Reader<F> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.state.line, cause)
    }

    fn line(&mut self, line: &[u8], whole: bool) -> Result<()> {
        match line {
            [] => Ok(()),
            [b'v'] | [b'v', b' ' | b'\t', ..] => {
                self.settle_status_inside(&line[1..])?;
                self.state.bare = false;
                self.state.is_pseudo_boolean |= line.contains(&b'x');
                if self.state.is_pseudo_boolean {
                    self.end_model_if_followed(&line[1..])?;
                }
                self.literals(&line[1..], whole)
            }
            _ if line.iter().all(is_numeric) && !line.starts_with(b"--") => {
                self.numbers(line, whole)
            }
            _ => {
                if let Some(Announced::CacheSizes) = self.state.announced {
                    self.state.announced = None;
                }
                self.words(&String::from_utf8_lossy(line), whole)
            }
        }
    }

    /// A line of numbers with no `v` in front.
    fn numbers(&mut self, line: &[u8], whole: bool) -> Result<()> {
        let words = || line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        match self.state.announced.take() {
            Some(Announced::Count(kind)) => {
                return self.stated_count(&String::from_utf8_lossy(line), kind, whole);
            }
            Some(Announced::CacheSizes) if words().count() == 2 => return Ok(()),
            _ => {}
        }
        // With no status to vouch for it, a line that has a 0 before its end, or only a 0, is more
        // likely a board's columns or a count.
        let zero = words().position(|word| word == b"0");
        if !self.state.any_status
            && self.state.model_lines == 0
            && zero.is_some_and(|at| at + 1 < words().count() || (at == 0 && self.given.len() > 1))
        {
            self.pass_over(&String::from_utf8_lossy(line));
            return Ok(());
        }
        self.settle_status_inside(line)?;
        self.end_model_if_followed(line)?;
        self.state.bare |= self.state.model_lines == 0;
        self.literals(line, whole)
    }

    /// Where no 0 closes a model, a line that gives a square a second value starts the next.
    fn end_model_if_followed(&mut self, line: &[u8]) -> Result<()> {
        let mut literals = line.split(u8::is_ascii_whitespace).filter_map(literal);
        let is_square =
            |(variable, _): (u64, bool)| (1..self.given.len() as u64).contains(&variable);
        if self.is_whole_without_zero() && literals.any(is_square) {
            self.end_model()?;
        }
        Ok(())
    }

    /// Decides whether a status closed the model before it or stood within it, by the `next` line
    /// of literals. That goes on with the model if it gives no variable a second value. But models
    /// that have only their true variables may be disjoint too, so those must also show a closing 0.
    fn settle_status_inside(&mut self, next: &[u8]) -> Result<()> {
        if !std::mem::take(&mut self.state.has_status_inside) {
            return Ok(());
        }
        let earlier = &self.state.model.literals;
        let next = next.split(u8::is_ascii_whitespace).filter_map(literal).collect_vec();
        let given: FxHashSet<u64> = earlier.iter().map(|literal| literal.unsigned_abs()).collect();
        let goes_on = !next.is_empty()
            && next.iter().all(|(variable, _)| !given.contains(variable))
            && (earlier.iter().any(|&literal| literal < 0)
                || next.iter().any(|&(variable, value)| variable == 0 || !value));
        if goes_on {
            self.state.model_due = true;
            self.state.any_status = true;
            return Ok(());
        }
        self.end_model_without_zero()?;
        self.satisfiable()
    }

    /// Notes the status "satisfiable".
    fn satisfiable(&mut self) -> Result<()> {
        self.settle_status_inside(b"")?;
        if self.state.model_lines > 0 {
            self.state.has_status_inside = true;
            return Ok(());
        }
        self.state.model_due |= !self.state.status_due;
        self.close()
    }

    fn is_whole_without_zero(&self) -> bool {
        let state = &self.state;
        state.model_lines > 0 && state.assigned + 1 == self.given.len() && !state.writes_zero
    }

    /// Notes a line whose data could not be read.
    fn pass_over(&mut self, line: &str) {
        let forms =
            "is no model (`v 1 -2 0`), status (`s SATISFIABLE`), count (`s mc 92`) or `c` comment";
        let unread = self.error(format_args!("{} {forms}", quoted(line)));
        self.state.ending.unread.get_or_insert(unread);
    }

    /// Notes a line that vouches for the models before it.
    fn close(&mut self) -> Result<()> {
        self.settle_status_inside(b"")?;
        self.end_model_without_zero()?;
        self.state.any_status = true;
        self.state.status_due = false;
        Ok(())
    }

    fn give_up(&mut self, reason: &str) {
        self.state.ending.cut_off.get_or_insert_with(|| reason.to_owned());
    }

    fn literals(&mut self, text: &[u8], whole: bool) -> Result<()> {
        self.continue_model();
        for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            if self.state.model_lines == 0 {
                self.continue_model();
            }
            match literal(word) {
                Some((0, _)) => {
                    self.state.writes_zero = true;
                    self.end_model()?;
                }
                Some((variable, value)) => self.assign(variable, value),
                None if !whole && matches!(word, b"-" | b"+" | b"~" | b"x" | b"-x" | b"~x") => {}
                None => {
                    let word = quoted(&String::from_utf8_lossy(word));
                    return Err(self.error(format!("{word} is not a literal")));
                }
            }
        }
        Ok(())
    }

    fn continue_model(&mut self) {
        if self.state.model_lines == 0 {
            self.state.model.line = self.state.line;
        }
        self.state.model_lines += 1;
    }

    fn assign(&mut self, variable: u64, value: bool) {
        let state = &mut self.state;
        state.model.highest = state.model.highest.max(variable);
        state.model.literals.push(if value { variable as i64 } else { -(variable as i64) });
        let square = usize::try_from(variable).ok().and_then(|index| self.given.get_mut(index));
        let Some(given) = square else { return };
        let stamp = state.ending.models + 1;
        if *given != stamp {
            *given = stamp;
            state.assigned += 1;
            if value {
                state.model.true_squares.push(variable as Lit);
            }
        }
    }

    /// A status line shows that the model before it is whole, unless this solver writes zeros.
    fn end_model_without_zero(&mut self) -> Result<()> {
        if self.state.model_lines == 0 {
            return Ok(());
        }
        if self.state.writes_zero {
            let line = self.state.model.line;
            return Err(Error::incomplete(format!(
                "the reply breaks off in the model at line {line}"
            )));
        }
        self.end_model()
    }

    fn end_model(&mut self) -> Result<()> {
        let state = &mut self.state;
        state.model.literals.sort_by_key(|literal| literal.unsigned_abs());
        state.model.literals.dedup();
        if let Some((literal, _)) =
            state.model.literals.iter().tuple_windows().find(|&(&a, &b)| a == -b)
        {
            let variable = literal.abs();
            return Err(state
                .model
                .wrong(format_args!("makes variable {variable} both true and false")));
        }
        if state.ending.exhausted {
            return Err(state.model.wrong("follows the claim that there is no further model"));
        }
        state.model.true_squares.sort_unstable();
        (self.on_model)(&state.model)?;
        state.ending.models += 1;
        if state.assigned + 1 == self.given.len() {
            *state.ending.lengths.entry(state.model.literals.len() as u64).or_default() += 1;
        }
        // Programs that write bare models may write no status at all.
        state.any_status |= state.bare;
        state.status_due = !std::mem::take(&mut state.model_due) && !state.bare;
        state.model.true_squares.clear();
        state.model.highest = 0;
        state.model_lines = 0;
        state.assigned = 0;
        state.model.literals.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<Ending> {
        self.settle_status_inside(b"")?;
        // z3 writes one line that gives every variable a value, and no final 0.
        let needs_no_zero = self.state.model_lines == 1 || self.state.is_pseudo_boolean;
        if needs_no_zero && self.is_whole_without_zero() {
            self.end_model()?;
        }
        if let (Some(estimate), None) = (self.state.log_estimate, self.state.ending.count)
            && !self.state.ending.exhausted
        {
            self.count(estimate, CountKind::Estimated)?;
        }
        let state = &mut self.state;
        state.ending.is_silent =
            !state.any_status && state.model.line == 0 && state.ending.cut_off.is_none();
        if let Some(reason) = self.state.why_unfinished() {
            self.give_up(&reason);
        }
        let State { mut ending, answer, .. } = self.state;
        ending.exhausted &= ending.cut_off.is_none();
        ending.last_only = ending.models == 1
            && answer > Some(1)
            && answer == ending.count.map(|count| count.value);
        Ok(ending)
    }
}

fn is_numeric(byte: &u8) -> bool {
    matches!(byte, b'-' | b'+' | b'0'..=b'9' | b' ' | b'\t')
}

/// A literal's variable and value: `7` or `-7`, or in OPB `x7`, and `-x7` or `~x7`.
fn literal(word: &[u8]) -> Option<(u64, bool)> {
    let (digits, value) = match word {
        [b'-' | b'~', b'x', digits @ ..] | [b'-', digits @ ..] => (digits, false),
        [b'+' | b'x', digits @ ..] | digits => (digits, true),
    };
    let push = |number: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| 10 * number + u64::from(digit - b'0'))
    };
    // No more digits can overflow.
    if !(1..=18).contains(&digits.len()) {
        return None;
    }
    Some((digits.iter().try_fold(0, push)?, value))
}
