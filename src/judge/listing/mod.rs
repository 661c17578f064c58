//! Reads a list of boards, or a count, as people paste them.
//!
//! `tokens` turns text into nested items, `lines` tells the data on a line from its labels, and
//! `boards` gives the data a meaning. `drawings` reads the pictures that this crate draws.

mod boards;
mod drawings;
mod lines;
mod tokens;

use crate::{Error, Problem, Result, Square};
use boards::Gatherer;

/// One board, as it was written.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) line: usize,
    pub(super) rows: usize,
    /// Sorted, and perhaps off the board.
    pub(super) queens: Vec<Square>,
    /// Why it is no board of the right size.
    pub(super) flaw: Option<String>,
}

impl Entry {
    fn new(line: usize, rows: usize, mut queens: Vec<Square>, size: usize) -> Entry {
        queens.sort_unstable();
        let flaw = (rows != size)
            .then(|| format!("it has {}, not {size}", crate::error::counted(rows, "row")));
        Entry { line, rows, queens, flaw }
    }
}

/// What an answer says.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) boards: Vec<Entry>,
    /// The count that it states, unless that is the number of its boards.
    pub(super) count: Option<u128>,
    /// How a text with two meanings was taken.
    pub(super) reading: Option<&'static str>,
}

impl Listing {
    pub(super) fn read(text: &str, problem: &Problem) -> Result<Listing> {
        let (text, size) = (without_expected(text)?, problem.size() as usize);
        let only = |queens, reading| Listing {
            boards: vec![Entry::new(1, size, queens, size)],
            count: None,
            reading: Some(reading),
        };
        match (size, text.trim()) {
            (0, "") => {
                return Ok(only(
                    vec![],
                    "blank text is read as the one board with no rows; write [] for no boards",
                ));
            }
            (1, "0") => {
                return Ok(only(
                    vec![Square::new(0, 0)],
                    "0 is read as a board's column, not as a count; write [] for no boards",
                ));
            }
            (_, "") => return Ok(Listing::default()),
            _ => {}
        }
        if let Some(boards) = drawings::read(text, problem)? {
            return Ok(Listing { boards, ..Listing::default() });
        }
        let mut gatherer = Gatherer::new(size);
        let mut tokens = tokens::Tokens::new(text, size);
        while let Some((line, items)) = tokens.next_line()? {
            gatherer.take(line, lines::understand(line, items, size)?)?;
        }
        gatherer.finish()?.ok_or_else(|| {
            Error::Input("there is no board and no count here: write grids of Q and dots, each row's column on a line, JSON, or a number".into())
        })
    }
}

/// A test report shows the expected answer beside the one to judge, and must not pass on its merits.
fn without_expected(text: &str) -> Result<&str> {
    let lower = text.to_ascii_lowercase();
    let Some(at) = lower.find("expected") else { return Ok(text) };
    let has_data = |part: &str| part.contains(|c: char| c == '[' || c == '.' || c.is_ascii_digit());
    let has_answer = |part: &str| {
        ["output", "actual", "got", "answer", "result", "input"]
            .iter()
            .any(|label| part.contains(label))
    };
    let after = lower[at..].trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == ' ');
    if has_answer(after) {
        let line = 1 + text[..at].matches('\n').count();
        return Err(Error::at_line(
            line,
            "an expected answer is mixed in here: give only the answer to judge",
        ));
    }
    Ok(if has_data(&lower[..at]) { &text[..at] } else { text })
}
