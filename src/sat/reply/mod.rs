//! Reads a solver's reply as a stream: its models, and what it claims at the end.

mod json;

use crate::error::{IoContext, quoted};
use crate::{Error, Result, limits};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// One model, without its auxiliary variables.
#[derive(Debug, Default)]
pub(crate) struct Model {
    /// The true square variables, ascending.
    pub(crate) true_squares: Vec<i32>,
    /// The highest variable that it gives a value.
    pub(crate) highest: u64,
    /// The line where it starts.
    pub(crate) line: usize,
}

/// What a reply says beside its models.
#[derive(Debug, Default)]
pub(crate) struct Ending {
    /// It claims that there is no further model.
    pub(crate) exhausted: bool,
    /// Why it has no verdict. Nothing else that it claims holds then.
    pub(crate) cut_off: Option<String>,
    /// The number of models that it claims the formula has.
    pub(crate) count: Option<u128>,
    /// The number of models that it printed.
    pub(crate) models: u64,
    /// It numbers its models and printed the last alone, as `clasp --quiet=1` does.
    pub(crate) last_only: bool,
}

/// Passes each whole model to `on_model`. Variables above `squares` are auxiliary.
pub(crate) fn read(
    input: impl Read,
    squares: usize,
    on_model: impl FnMut(&Model) -> Result<()>,
) -> Result<Ending> {
    // PowerShell redirects output as UTF-16.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut input = BufReader::with_capacity(1 << 16, decoded);
    let mut reader = Reader { state: State::default(), given: vec![0; squares + 1], on_model };
    let mut line = Vec::new();
    loop {
        next_line(&mut input, &mut line, reader.state.line + 1)?;
        if line.is_empty() {
            return reader.finish();
        }
        if line.contains(&ESCAPE) {
            strip_colours(&mut line);
        }
        let whole = line.ends_with(b"\n") || line.ends_with(b"\r");
        // A carriage return alone also ends a line.
        for part in line.trim_ascii_end().split(|&byte| byte == b'\r') {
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

/// Removes terminal escape sequences.
fn strip_colours(line: &mut Vec<u8>) {
    let mut inside = false;
    line.retain(|&byte| {
        let dropped = inside || byte == ESCAPE;
        inside = dropped && !byte.is_ascii_alphabetic();
        !dropped
    });
}

#[derive(Default)]
struct State {
    line: usize,
    ending: Ending,
    model: Model,
    /// The lines of the model that is being read; 0 between models.
    model_lines: usize,
    /// The squares that it gives a value.
    assigned: usize,
    /// A square that it makes both true and false.
    contradicted: Option<u64>,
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
    json: Option<json::Summary>,
}

struct Reader<F> {
    state: State,
    /// For each square, twice the ordinal of the last model to give it a value, plus that value.
    given: Vec<u64>,
    on_model: F,
}

impl<F: FnMut(&Model) -> Result<()>> Reader<F> {
    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.state.line, cause)
    }

    fn line(&mut self, line: &[u8], whole: bool) -> Result<()> {
        let expects_literals = self.state.model_due || self.state.model_lines > 0;
        match line {
            _ if self.state.json.is_some() => self.json(line),
            [b'{', ..] if !self.state.any_status && self.state.model.line == 0 => self.json(line),
            [b'v'] | [b'v', b' ' | b'\t', ..] => self.literals(&line[1..], whole),
            [b'-' | b'+' | b'0'..=b'9', ..] if expects_literals && line.iter().all(is_numeric) => {
                self.literals(line, whole)
            }
            _ => self.words(&String::from_utf8_lossy(line), whole),
        }
    }

    fn words(&mut self, line: &str, whole: bool) -> Result<()> {
        let words = line.split([' ', '\t', ':']).filter(|word| !word.is_empty());
        match words.take(7).collect::<Vec<_>>()[..] {
            ["s", "SOLUTIONS" | "mc" | "pmc", count] | ["c", "s", "exact", "arb", "int", count] => {
                let unreadable = || self.error(format!("{} is not a count", quoted(count)));
                let number = count.parse().map_err(|_| unreadable())?;
                let models = self.state.ending.models.to_string();
                if !whole && models != count && models.starts_with(count) {
                    self.give_up("the reply is cut off in its count");
                } else {
                    self.count(number)?;
                }
            }
            // A number with `+`, which a cut line may have lost, is only a lower bound.
            ["c", "Models", count] if whole => {
                if let Ok(count) = count.parse() {
                    self.count(count)?;
                }
            }
            ["c", "Answer", number, ..] => self.state.answer = number.parse().ok(),
            ["c", "nof", "models", _] => self.close()?,
            ["c", "UNKNOWN"] => self.give_up("the solver answered `UNKNOWN`"),
            ["c", "INTERRUPTED", _] => self.give_up("the solver was interrupted"),
            ["c", "TIME", "LIMIT", _] => self.give_up("the solver reached its time limit"),
            ["p", "cnf", ..] => return Err(self.error("this is a formula, not a solver's reply")),
            ["SATISFIABLE"] => {
                self.state.minisat_summary = true;
                self.state.model_due |= self.state.ending.models == 0;
                self.close()?;
            }
            ["s"] | ["s", "SOLUTIONS" | "mc" | "pmc"] if !whole => self.give_up(TORN_STATUS),
            ["s", word] | [word] if !whole && is_torn_status(word) => self.give_up(TORN_STATUS),
            ["s", word] | [word] => self.status(word)?,
            _ => {}
        }
        Ok(())
    }

    fn status(&mut self, word: &str) -> Result<()> {
        match word.to_ascii_uppercase().as_str() {
            "SAT" | "SATISFIABLE" => {
                self.end_model_without_zero()?;
                self.state.model_due |= !self.state.status_due;
                self.close()?;
            }
            "UNSAT" | "UNSATISFIABLE" => {
                self.close()?;
                self.state.ending.exhausted = true;
            }
            "UNKNOWN" | "INDET" | "INDETERMINATE" | "TIMEOUT" | "MEMOUT" | "INTERRUPTED" => {
                self.give_up(&format!("the solver answered {}", quoted(word)));
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes a line that vouches for the models before it.
    fn close(&mut self) -> Result<()> {
        self.end_model_without_zero()?;
        (self.state.any_status, self.state.status_due) = (true, false);
        Ok(())
    }

    fn count(&mut self, count: u128) -> Result<()> {
        self.close()?;
        let State { ending, model_due, line, .. } = &mut self.state;
        let said_none = ending.exhausted && ending.count.is_none() && ending.models == 0;
        if (count > 0 && said_none)
            || (count == 0 && *model_due)
            || ending.count.is_some_and(|earlier| earlier != count)
        {
            return Err(Error::Wrong(format!(
                "line {line}: the count {count} contradicts what the reply said before"
            )));
        }
        (ending.count, ending.exhausted, *model_due) = (Some(count), true, false);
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
                None if !whole && matches!(word, b"-" | b"+") => {}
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
        let square = usize::try_from(variable).ok().and_then(|index| self.given.get_mut(index));
        let Some(given) = square else { return };
        let stamp = 2 * (state.ending.models + 1) + u64::from(value);
        if *given == stamp ^ 1 {
            state.contradicted = Some(variable);
        } else if *given != stamp {
            *given = stamp;
            state.assigned += 1;
            if value {
                state.model.true_squares.push(variable as i32);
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
            return Err(Error::Incomplete(format!(
                "the reply breaks off in the model at line {line}"
            )));
        }
        self.end_model()
    }

    fn end_model(&mut self) -> Result<()> {
        let state = &mut self.state;
        let wrong =
            |what: &str| Error::Wrong(format!("the model at line {} {what}", state.model.line));
        if let Some(variable) = state.contradicted {
            return Err(wrong(&format!("makes variable {variable} both true and false")));
        }
        if state.ending.exhausted {
            return Err(wrong("follows the claim that there is no further model"));
        }
        state.model.true_squares.sort_unstable();
        (self.on_model)(&state.model)?;
        state.ending.models += 1;
        state.status_due = !std::mem::take(&mut state.model_due);
        state.model.true_squares.clear();
        (state.model.highest, state.model_lines, state.assigned) = (0, 0, 0);
        Ok(())
    }

    fn finish(mut self) -> Result<Ending> {
        self.end_json()?;
        let state = &self.state;
        // z3 writes one line that gives every variable a value, and no final 0.
        let all_given = state.assigned + 1 == self.given.len() && state.contradicted.is_none();
        if state.model_lines == 1 && all_given && !state.writes_zero {
            self.end_model()?;
        }
        let state = &self.state;
        if state.model_lines > 0 {
            self.give_up(&format!(
                "the reply is cut off in the model at line {}",
                state.model.line
            ));
        } else if state.line == 0 {
            self.give_up("the reply is empty");
        } else if !state.any_status || state.status_due {
            self.give_up("the reply has no status line to end it");
        } else if state.model_due && state.ending.models > 0 {
            self.give_up("the reply is cut off before its last model");
        } else if state.model_due && state.minisat_summary {
            self.give_up("the reply says satisfiable but has no model: MiniSat writes the model to its result file, so run `minisat FORMULA RESULT` and read RESULT");
        } else if state.model_due {
            self.give_up("the reply says satisfiable but has no model");
        }
        let State { mut ending, answer, .. } = self.state;
        ending.exhausted &= ending.cut_off.is_none();
        ending.last_only = ending.models == 1 && answer > Some(1) && answer == ending.count;
        Ok(ending)
    }
}

const TORN_STATUS: &str = "the reply is cut off in a status line";

/// Whether `word` starts a status and is none itself.
fn is_torn_status(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    let statuses = ["SATISFIABLE", "UNSATISFIABLE", "SOLUTIONS", "UNKNOWN", "INDETERMINATE"];
    !matches!(&*word, "SAT" | "UNSAT")
        && statuses.iter().any(|status| *status != word && status.starts_with(&word))
}

fn is_numeric(byte: &u8) -> bool {
    matches!(byte, b'-' | b'+' | b'0'..=b'9' | b' ' | b'\t')
}

/// A literal's variable and value.
fn literal(word: &[u8]) -> Option<(u64, bool)> {
    let (digits, value) = match word {
        [b'-', digits @ ..] => (digits, false),
        [b'+', digits @ ..] | digits => (digits, true),
    };
    let push = |number: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| 10 * number + u64::from(digit - b'0'))
    };
    (1..=18).contains(&digits.len()).then(|| digits.iter().try_fold(0, push))?.map(|n| (n, value))
}
