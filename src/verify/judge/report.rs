//! Parts an answer from the expected one that a test report shows after it.

use super::{Judge, standing};
use crate::Error;
use crate::read::answer::{Line, Listing, Refusal};
use itertools::Itertools;
use std::ops::Range;

/// What to write instead of something that cannot be read.
pub(super) const FORMS: &str = "write grids of Q and dots, each row's column on a line, (row, column) pairs, JSON, or a count such as `92` or `Total: 92`";

pub(super) struct Report {
    pub(super) answer: Listing,
    /// Why the answer cannot be called right: the expected one says something else.
    pub(super) conflict: Option<Error>,
}

impl Report {
    pub(super) fn read(judge: &Judge, lines: &[Line]) -> Result<Report, Refusal> {
        if judge.form.is_some() || is_blank(lines) {
            let answer = Listing::read(lines, judge.problem(), judge.form, judge.origin)?;
            return Ok(Report { answer, conflict: None });
        }
        let nothing = || Error::Input(format!("there is no board and no count here: {FORMS}"));
        let split = |(at, line): (usize, &Line)| Some((at, find_expected(line.text)?));
        let Some((at, word)) = lines.iter().enumerate().find_map(split) else {
            let answer = read_part(judge, lines)?.ok_or_else(nothing)?;
            return Ok(Report { answer, conflict: None });
        };
        let Line { number, text } = lines[at];
        let before = Line { number, text: text[..word.start].trim_end_matches([' ', '(']) };
        let after = Line { number, text: &text[word.end..] };
        let own = read_part(judge, &[&lines[..at], &[before]].concat());
        let expected = read_part(judge, &[&[after], &lines[at + 1..]].concat());
        let mixed =
            Error::at_line(number, "an expected answer stands here: give only the one to judge");
        match own {
            Ok(Some(answer)) => {
                let agrees =
                    expected.is_ok_and(|it| it.is_none_or(|it| say_the_same(&answer, &it)));
                Ok(Report { answer, conflict: (!agrees).then_some(mixed) })
            }
            Ok(None) if matches!(expected, Ok(None)) => Err(nothing().into()),
            // An open bracket may be the one around both answers.
            Ok(None) | Err(Refusal::Other(Error::Incomplete(_))) => Err(mixed.into()),
            Err(refusal) => Err(refusal),
        }
    }
}

/// `None` if the lines have no board and no count.
fn read_part(judge: &Judge, lines: &[Line]) -> Result<Option<Listing>, Refusal> {
    let listing = Listing::read(lines, judge.problem(), None, judge.origin)?;
    standing::confirm(&listing, judge.problem().size() as usize)?;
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
    let boards = |listing: &Listing| {
        listing.boards.iter().map(|board| (board.queens.clone(), board.flaw.is_some())).sorted()
    };
    one.count == other.count && one.classes == other.classes && boards(one).eq(boards(other))
}
