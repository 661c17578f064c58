//! Lets only the kinds of step that our own proofs have reach VeriPB.
//!
//! VeriPB has rules that assume what they state, and reads an older format in which false proofs
//! pass. A verdict must not rest on those, or on a warning that a flag can hide. So each line is
//! held to a small grammar on its way into a private copy, and that copy is what VeriPB checks. It
//! cannot be a pipe, since VeriPB maps its file into memory.

use super::folder::Folder;
use super::rebuilt::CANNOT_REBUILD;
use crate::runtime::{IoContext, limits, quoted};
use crate::sat::proof::veripb::{FIRST_LINE, LAST_LINES};
use crate::{Error, Result, Stop};
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use tempfile::{NamedTempFile, TempPath};

const BUFFER_BYTES: usize = 1 << 20;
const LINES_BETWEEN_POLLS: usize = 1 << 10;

/// The screened copy of the proof `name`. The error is [`Error::Wrong`] if it has any other line.
pub(super) fn copy(folder: &Folder, name: &str, stop: &Stop) -> Result<TempPath> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, folder.open(name)?);
    let copy = NamedTempFile::with_suffix(".pbp").context(CANNOT_REBUILD)?;
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, copy.as_file());
    let mut screen = Screen::default();
    let mut line = Vec::new();
    for number in 1_usize.. {
        if number.is_multiple_of(LINES_BETWEEN_POLLS) {
            stop.check()?;
        }
        line.clear();
        let read = input.by_ref().take(limits::INPUT_BYTES).read_until(b'\n', &mut line);
        if read.context(format_args!("cannot read {name}"))? == 0 {
            break;
        }
        let step = line.trim_ascii();
        if step.is_empty() {
            continue;
        }
        if !screen.admits(step) {
            let cause = if input.fill_buf().is_ok_and(<[u8]>::is_empty) && !line.ends_with(b"\n") {
                "is cut off"
            } else {
                "is no step that `certify` writes there, so the proof is refused"
            };
            let step = quoted(&String::from_utf8_lossy(step));
            return Err(Error::Wrong(format!("{name}, line {number}: {step} {cause}")));
        }
        output.write_all(step).and_then(|()| output.write_all(b"\n")).context(CANNOT_REBUILD)?;
    }
    if screen.last_lines < LAST_LINES.len() {
        return Err(Error::Wrong(format!("{name} is cut off: it lacks a proof's last line")));
    }
    output.flush().context(CANNOT_REBUILD)?;
    drop(output);
    Ok(copy.into_temp_path())
}

/// What has passed so far.
#[derive(Default)]
struct Screen {
    lines: u64,
    open_subproofs: u64,
    last_lines: usize,
}

impl Screen {
    fn admits(&mut self, line: &[u8]) -> bool {
        self.lines += 1;
        if self.lines == 1 {
            return line == FIRST_LINE.as_bytes();
        } else if self.open_subproofs == 0
            && LAST_LINES.get(self.last_lines).is_some_and(|it| it.as_bytes() == line)
        {
            self.last_lines += 1;
            return true;
        }
        let (is_closed, statement) = line.strip_suffix(b";").map_or((false, line), |it| (true, it));
        let words: Vec<&[u8]> = statement.split(|&byte| byte == b' ').collect();
        let words = match &words[..] {
            [label, step @ ..] if is_label(label) && matches!(step, [b"pol" | b"red", ..]) => step,
            words => words,
        };
        match (words, is_closed) {
            _ if self.last_lines > 0 => false,
            ([b"f", count], true) => self.lines == 2 && is_number(count),
            ([b"pol", sum @ ..], true) => sum.iter().all(|word| is_in_sum(word)),
            ([b"rup", constraint @ ..], true) => is_constraint(constraint),
            // It defines one variable.
            ([b"red", constraint @ .., b":", variable, b"->", b"0" | b"1"], true) => {
                self.open_subproofs == 0 && is_constraint(constraint) && is_variable(variable)
            }
            ([b"pbc", constraint @ .., b":", b"subproof"], false) => {
                self.open_subproofs += 1;
                is_constraint(constraint)
            }
            ([b"qed"], true) if self.open_subproofs > 0 => {
                self.open_subproofs -= 1;
                true
            }
            _ => false,
        }
    }
}

fn is_constraint(words: &[&[u8]]) -> bool {
    let [terms @ .., b">=", degree] = words else { return false };
    let is_integer = |word: &[u8]| is_number(word.strip_prefix(b"-").unwrap_or(word));
    let is_term = |[factor, literal]: &[&[u8]; 2]| {
        is_integer(factor) && is_variable(literal.strip_prefix(b"~").unwrap_or(literal))
    };
    let (terms, rest) = terms.as_chunks();
    rest.is_empty() && terms.iter().all(is_term) && is_integer(degree)
}

/// A constraint, which may be the newest as `-1`; a factor; or one of: add, multiply, divide and saturate.
fn is_in_sum(word: &[u8]) -> bool {
    matches!(word, b"+" | b"*" | b"d" | b"s" | b"-1")
        || is_number(word)
        || is_label(word)
        || is_variable(word)
}

fn is_label(word: &[u8]) -> bool {
    word.strip_prefix(b"@").is_some_and(is_variable)
}

/// Letters and then a whole number, as no keyword is.
fn is_variable(word: &[u8]) -> bool {
    let (letters, number) =
        word.split_at(word.iter().take_while(|it| it.is_ascii_alphabetic()).count());
    !letters.is_empty() && is_number(number.strip_prefix(b"-").unwrap_or(number))
}

fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(steps: &str) -> bool {
        let mut screen = Screen::default();
        [FIRST_LINE].into_iter().chain(steps.lines()).all(|line| screen.admits(line.as_bytes()))
    }

    #[test]
    fn only_our_own_kinds_of_step_pass() {
        assert!(admits(
            "f 9;\n@S7 red 1 x1 -1 ~d-2 >= -1 : s7 -> 0;\n@g0 pol 1 @D-2 3 * + x1 + 2 d s;\n\
             pbc >= 1 : subproof\nrup 1 ~x4 >= 1;\nqed;\noutput NONE;"
        ));
        for steps in [
            "a >= 1;",
            "@l1 a >= 1;",
            "rup >= 1; a >= 1;",
            "pol 1; a >= 1;",
            "pol 1 % a comment;",
            "% a comment",
            "pbc >= 1 : subproof a >= 1;",
            "pbc >= 1 : subproof\nred >= 1 : x1 -> 0;",
            "red >= 1 : x1 -> x2;",
            "rup >= 1 : 4;",
            "pol 1 x1 w;",
            "pol 1\ra >= 1;",
            "del id 1;",
            "dom >= 1 : x1 -> 0;",
            "qed;",
            "rup >= 1;\nf 9;",
            "output NONE;\nrup >= 1;",
            "output NONE;\nconclusion NONE;",
        ] {
            assert!(!admits(steps), "{steps}");
        }
        assert!(!Screen::default().admits(b"pseudo-Boolean proof version 2.0"));
    }
}
