//! Proposes the patterns that would let a refused answer be read. Only its author knows what a line
//! is, so each is offered under a condition, and none is applied.

use super::ambiguity;
use super::patterns::{Meaning, Patterns, uncoloured, whole_number};
use super::report::Report;
use crate::formats::answer::{Form, LineFault, Refusal};
use crate::judge::Judge;
use crate::runtime::regex;
use crate::{Advice, Remedy};
use itertools::Itertools;
use regex_lite::{Regex, escape};
use std::sync::LazyLock;

/// Each kind of line costs another reading, and patterns for more are too long to paste.
const MAX_KINDS: usize = 8;
/// All those readings together are of at most this many bytes, which take a few seconds.
const MAX_BYTES_READ: usize = 24 << 20;
/// A pattern quotes at most this many characters of a line's opening, and of a sentence.
const OPENING: usize = 24;
const SENTENCE: usize = 80;
/// The first number of a line, with its indentation.
const INDEX: &str = r"^\s*\d+";

/// Digits that belong together, as in `14,200`, `0.5` or `12:30`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"\d+([.,:]\d+)*"));
/// Words up to the sign that ends a question. A colon between digits is part of a time.
static PROMPT: LazyLock<Regex> = LazyLock::new(|| regex(r"^[^\d\[](:|.*?(\?|>|\D:))"));

/// The advice with which there is an answer to judge. Empty if none is found.
pub(crate) fn propose(judge: &Judge, written: &str, line: usize, fault: LineFault) -> Vec<Advice> {
    if written.len() > MAX_BYTES_READ {
        return vec![];
    } else if is_only_numbers(judge, written) {
        return vec![Advice { remedy: Remedy::OnlyNumbers, value: Some("numbers".into()) }];
    }
    let as_board = label_of_only_column(judge, written, line, &fault);
    let proposed = settling_patterns(judge, written, line, fault).unwrap_or_default();
    let advice = |meaning: Meaning| {
        let own = proposed.iter().filter(|it| it.0 == meaning).map(|it| it.1.as_str());
        let pattern = match &own.collect_vec()[..] {
            [] => return None,
            [only] => only.to_string(),
            several => format!("^({})", several.iter().map(|it| &it[1..]).format("|")),
        };
        Some(Advice { remedy: remedy_for(meaning), value: Some(pattern) })
    };
    let meanings = [Meaning::Strip, Meaning::Total, Meaning::NoSolution, Meaning::Ignore];
    as_board.into_iter().chain(meanings.into_iter().filter_map(advice)).collect()
}

/// At n = 1, the 0 of `Solution: 0` is as likely the board as a total. This advice is for that reading.
fn label_of_only_column(
    judge: &Judge,
    written: &str,
    line: usize,
    fault: &LineFault,
) -> Option<Advice> {
    let is_column =
        judge.problem().size() == 1 && matches!(fault, LineFault::Number(0)) && judge.origin == 0;
    let line = uncoloured(&judge.patterns.stripped(written.lines().nth(line - 1)?));
    let label = line.trim_end().strip_suffix('0').filter(|_| is_column)?.trim_end();
    Some(Advice { remedy: Remedy::StripLabel, value: Some(start_like(label)) })
}

fn remedy_for(meaning: Meaning) -> Remedy {
    match meaning {
        Meaning::Strip => Remedy::StripLines,
        Meaning::Total => Remedy::StateTotal,
        Meaning::NoSolution => Remedy::StateNone,
        Meaning::Ignore => Remedy::IgnoreLines,
    }
}

/// Whether the text is solutions and nothing else, if its layout is disregarded.
fn is_only_numbers(judge: &Judge, written: &str) -> bool {
    if judge.form.is_some() || judge.problem().size() <= 1 || !has_digit(written) {
        return false;
    }
    let trial = judge.clone().form(Form::Numbers);
    let Ok(sifted) = judge.patterns.sift(written) else { return false };
    let boards = Report::read(&trial, &sifted).map(|report| report.answer.boards);
    boards.is_ok_and(|it| it.iter().all(ambiguity::solves_its_size))
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Adds a pattern for each line that is refused in turn, until none is.
fn settling_patterns(
    judge: &Judge,
    written: &str,
    mut line: usize,
    mut fault: LineFault,
) -> Option<Vec<(Meaning, String)>> {
    let mut patterns = judge.patterns.clone();
    let mut proposed = Vec::new();
    let most_kinds = MAX_KINDS.min(MAX_BYTES_READ / written.len().max(1));
    while proposed.len() < most_kinds && judge.context.stop.check().is_ok() {
        let (meaning, pattern) = pattern_for(judge, written, &patterns, line, &fault)?;
        // An answer has one total, and one way to say that it has no solution.
        if matches!(meaning, Meaning::Total | Meaning::NoSolution) && patterns.has(meaning) {
            return None;
        }
        patterns.add(meaning, &pattern).ok()?;
        proposed.push((meaning, pattern));
        match Report::read(judge, &patterns.sift(written).ok()?) {
            Err(Refusal::Line(next, its_misfit)) => (line, fault) = (next, its_misfit),
            Err(Refusal::Other(_)) => return None,
            // A prompt may be all there is, but a log must not pass for an empty list.
            Ok(report) => {
                let is_answer = report.answer.says_something() || meaning == Meaning::Strip;
                return is_answer.then_some(proposed);
            }
        }
    }
    None
}

fn pattern_for(
    judge: &Judge,
    written: &str,
    patterns: &Patterns,
    refused: usize,
    fault: &LineFault,
) -> Option<(Meaning, String)> {
    let lines = || written.lines().map(|line| uncoloured(&patterns.stripped(line)));
    let line = &uncoloured(&patterns.stripped(written.lines().nth(refused - 1)?));
    let strip = |prompt: &str| Some((Meaning::Strip, start_like(prompt)));
    let says_none = || Some((Meaning::NoSolution, start_like(line.trim_end())));
    let ignore_or_unindex = || match opening(line) {
        Some((_, words)) if names_a_count(judge, &words) => None,
        Some((pattern, _)) => Some((Meaning::Ignore, pattern)),
        None => is_indexed(lines()).then(|| (Meaning::Strip, INDEX.into())),
    };
    // Only the first line can share its start with a question.
    let prompt = PROMPT.find(line).map(|found| found.as_str().trim_end()).filter(|_| refused == 1);
    let is_only_a_number_after =
        |prompt: &&str| line[prompt.len()..].trim().chars().all(|c| c.is_ascii_digit());
    let is_one_word = || written.split_whitespace().nth(1).is_none();
    match fault {
        // The 12 of `Enter n (1-12): 92` is no total.
        LineFault::Number(_) if prompt.is_some_and(has_digit) => strip(prompt?),
        LineFault::Number(number) => match total(line, *number, lines()) {
            Some(pattern) => Some((Meaning::Total, pattern)),
            None => ignore_or_unindex(),
        },
        LineFault::Prompt(words) => {
            strip(&line.chars().take(words.chars().count()).collect::<String>())
        }
        LineFault::Size(_) => strip(prompt.filter(is_only_a_number_after)?),
        LineFault::OnlyWords => prompt.filter(is_only_a_number_after).map_or_else(says_none, strip),
        // `None`, or `-1`.
        LineFault::Part(..) | LineFault::Drawing(_) if is_one_word() => says_none(),
        LineFault::Drawing(_) => {
            let marks: String = line.chars().unique().collect();
            let by_label = opening(line).filter(|_| line.contains(':')).map(|(pattern, _)| pattern);
            Some((Meaning::Ignore, by_label.unwrap_or(format!("^[{}]+$", escape(&marks)))))
        }
        LineFault::Part(..) if prompt.is_some_and(|it| it.ends_with('?')) => strip(prompt?),
        LineFault::Whole(_) | LineFault::Part(..) => ignore_or_unindex(),
    }
}

/// Whether these words before a number would make it a count, as in `Total: -2`. Ignoring such
/// lines would hide every total.
fn names_a_count(judge: &Judge, words: &str) -> bool {
    let line = format!("{words}: 2");
    let report = Patterns::default().sift(&line).ok().and_then(|it| Report::read(judge, &it).ok());
    report.is_some_and(|report| report.answer.has_total)
}

/// A pattern for lines that start with `text`, whatever their numbers, since those change with n.
fn start_like(text: &str) -> String {
    let text: String = text.chars().take(SENTENCE).collect();
    format!("^{}", NUMBER.split(&text).map(escape).join(r"[\d.,:]+"))
}

/// A pattern that takes `number` for the total. `None` if it is part of a time or of a heading such
/// as `Try 3:`, or if lines of this kind have several values, as a log's do.
fn total(line: &str, number: u128, lines: impl Iterator<Item = String>) -> Option<String> {
    let found = NUMBER.find_iter(line).find(|it| whole_number(it.as_str()) == Some(number))?;
    let (before, after) = (&line[..found.start()], &line[found.end()..]);
    if after.starts_with(':') {
        return None;
    }
    let group = if found.as_str().contains(',') { r"([\d,]+)" } else { r"(\d+)" };
    // With no word before it, the number is told from a board's first column by what follows.
    let ending = match before.contains(char::is_alphabetic) {
        true => String::new(),
        false => start_like(after)[1..].to_owned() + "$",
    };
    let pattern = format!("{}{group}{ending}", start_like(before));
    let regex = Regex::new(&pattern).ok()?;
    let values = lines.filter_map(|line| Some(regex.captures(&line)?[1].to_owned()));
    values.dedup().exactly_one().is_ok().then_some(pattern)
}

/// Whether the lines that start with a number count up by it, from 0 or from 1.
fn is_indexed(lines: impl Iterator<Item = String>) -> bool {
    let index = regex(INDEX);
    let first_number = |line: String| index.find(&line)?.as_str().trim().parse::<usize>().ok();
    let numbers = lines.filter_map(first_number).collect_vec();
    matches!(numbers[..], [first @ (0 | 1), _, ..] if (first..).zip(&numbers).all(|(a, &b)| a == b))
}

/// A pattern for a line's first words, with any numbers before them, and those words. `None` if it has no words,
/// since lines of bare data cannot be told from the answer's own.
fn opening(line: &str) -> Option<(String, String)> {
    let first_word = line.find(char::is_alphabetic)?;
    let (before, words) = line.split_at(first_word);
    let words = words.chars().take_while(|&c| c.is_alphabetic() || " _-".contains(c));
    let words: String = words.take(OPENING).collect();
    let before = if before.is_empty() { "" } else { "[^A-Za-z]*" };
    Some((format!("^{before}{}", escape(words.trim_end())), words))
}
