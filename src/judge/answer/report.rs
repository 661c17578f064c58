//! Reads an answer, and parts it from the expected one that a test report shows after it.

use super::ambiguity;
use super::patterns::Sifted;
use crate::Error;
use crate::formats::answer::{Allowance, Form, Line, LineFault, Listing, Queens, Refusal};
use crate::judge::Judge;
use itertools::Itertools;
use std::collections::HashMap;
use std::ops::Range;

pub(crate) struct Report {
    pub(crate) answer: Listing,
    /// Why the answer cannot be called right: the expected one says something else.
    pub(crate) conflict: Option<Error>,
}

impl Report {
    pub(crate) fn read(judge: &Judge, sifted: &Sifted) -> Result<Report, Refusal> {
        let (lines, allowance) =
            &sifted.lines(judge.problem().size() as usize, &judge.context.stop)?;
        let has_totals = !sifted.totals.is_empty();
        let only = |answer| Report { answer, conflict: None };
        let mut report = match judge.form {
            None | Some(Form::Count) if has_totals && is_blank(lines) => only(Listing::default()),
            None if !is_blank(lines) => Report::read_freely(judge, lines, has_totals, allowance)?,
            form => only(Listing::read(lines, judge.problem(), form, judge.origin, allowance)?),
        };
        report.answer.has_total |= has_totals;
        report.answer.stated_totals = sifted.totals.clone();
        Ok(report)
    }

    /// Reads lines in any form. Beside a stated total, they need not say anything.
    fn read_freely(
        judge: &Judge,
        lines: &[Line],
        has_totals: bool,
        allowance: &Allowance,
    ) -> Result<Report, Refusal> {
        let only_words = || {
            let last = lines.iter().rfind(|line| !line.text.trim().is_empty());
            Refusal::Line(last.map_or(1, |line| line.number), LineFault::OnlyWords)
        };
        let split = |(at, line): (usize, &Line)| Some((at, find_expected(line.text)?));
        let Some((at, word)) = lines.iter().enumerate().find_map(split) else {
            let answer = read_part(judge, lines, allowance)?.or(has_totals.then(Listing::default));
            return Ok(Report { answer: answer.ok_or_else(only_words)?, conflict: None });
        };
        let Line { number, text } = lines[at];
        let before = Line { number, text: text[..word.start].trim_end_matches([' ', '(']) };
        let after = Line { number, text: &text[word.end..] };
        allowance.spend(number, size_of_val(lines))?;
        let own = read_part(judge, &[&lines[..at], &[before]].concat(), allowance);
        let expected = read_part(judge, &[&[after], &lines[at + 1..]].concat(), allowance);
        let mixed =
            Error::at_line(number, "an expected answer stands here: give only the one to judge");
        if let Err(Refusal::Other(stopped @ (Error::TimedOut | Error::Interrupted))) = expected {
            return Err(stopped.into());
        }
        match own {
            Ok(Some(answer)) => {
                let agrees =
                    expected.is_ok_and(|it| it.is_none_or(|it| say_the_same(&answer, &it)));
                Ok(Report { answer, conflict: (!agrees).then_some(mixed) })
            }
            Ok(None) if matches!(expected, Ok(None)) && has_totals => {
                Ok(Report { answer: Listing::default(), conflict: None })
            }
            Ok(None) if matches!(expected, Ok(None)) => Err(only_words()),
            // An open bracket may be the one around both answers.
            Ok(None) | Err(Refusal::Other(Error::Incomplete(_))) => Err(mixed.into()),
            Err(refusal) => Err(refusal),
        }
    }
}

/// `None` if the lines have no board and no count.
fn read_part(
    judge: &Judge,
    lines: &[Line],
    allowance: &Allowance,
) -> Result<Option<Listing>, Refusal> {
    let listing = Listing::read(lines, judge.problem(), None, judge.origin, allowance)?;
    ambiguity::confirm(judge, &listing, lines)?;
    Ok((listing.says_something() && !is_blank(lines)).then_some(listing))
}

fn is_blank(lines: &[Line]) -> bool {
    lines.iter().all(|line| line.text.trim().is_empty())
}

/// Where the word "expected" first stands in a line.
fn find_expected(line: &str) -> Option<Range<usize>> {
    let lower = line.to_ascii_lowercase();
    let mut places = lower.match_indices("expected").map(|(at, word)| at..at + word.len());
    places.find(|word| !lower[..word.start].ends_with(char::is_alphabetic))
}

fn say_the_same(one: &Listing, other: &Listing) -> bool {
    fn boards(listing: &Listing) -> HashMap<(&Queens, bool), usize> {
        listing.boards.iter().map(|board| (&board.queens, board.flaw.is_some())).counts()
    }
    one.count == other.count && one.classes == other.classes && boards(one) == boards(other)
}
