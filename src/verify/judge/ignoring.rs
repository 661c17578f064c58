//! Proposes a pattern for the lines that keep an answer from being read, such as a solver's log.

use super::report::Report;
use crate::read::answer::{Line, Refusal};
use crate::verify::judge::Judge;
use itertools::Itertools;
use regex_lite::{Regex, escape};

/// Each kind of line costs another reading, and a pattern for more is too long to paste.
const MOST_KINDS: usize = 8;
/// A line's opening is cut to so many characters.
const OPENING: usize = 24;

/// A pattern that matches the line `refused`, and without whose lines there is an answer to judge.
pub(super) fn propose(judge: &Judge, lines: &[Line], mut refused: usize) -> Option<String> {
    let mut openings = Vec::new();
    while openings.len() < MOST_KINDS && judge.control.stop.check().is_ok() {
        openings.push(opening(lines.iter().find(|line| line.number == refused)?.text)?);
        let pattern = match &openings[..] {
            [only] => format!("^{only}"),
            several => format!("^({})", several.iter().format("|")),
        };
        let regex = Regex::new(&pattern).ok()?;
        let rest = lines.iter().copied().filter(|line| !regex.is_match(line.text)).collect_vec();
        match Report::read(judge, &rest) {
            Err(Refusal::Line(line, _)) => refused = line,
            Err(Refusal::Other(_)) => return None,
            Ok(report) => return report.answer.says_something().then_some(pattern),
        }
    }
    None
}

/// A pattern for a line's first words, with any numbers before them. `None` if it has no words,
/// since lines of bare data cannot be told from the answer's own.
fn opening(line: &str) -> Option<String> {
    let first_word = line.find(char::is_alphabetic)?;
    let (before, words) = line.split_at(first_word);
    let words = words.chars().take_while(|&c| c.is_alphabetic() || " _-".contains(c));
    let words: String = words.take(OPENING).collect();
    let before = if before.is_empty() { "" } else { "[^A-Za-z]*" };
    Some(format!("{before}{}", escape(words.trim_end())))
}
