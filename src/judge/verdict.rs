//! What a judge concludes, as data.

use super::fault::Fault;
use crate::render::{Figure, Format};
use crate::runtime::{Message, remedy};
use crate::{Advice, Error, Notation, Problem, Square, Wording};
use serde::Serialize;

/// A larger board does not fit a terminal.
const DRAWN_SIZE: u32 = 64;

/// Whether an answer is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// All of it was read, and all that it claims holds.
    Right,
    /// Something that was read with certainty is at fault.
    Wrong,
    /// It has data that no form accounts for.
    Unreadable,
    /// It is cut off or inconclusive, or checking it would take too long.
    Unverified,
}

/// It displays as its name in lower case.
impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Outcome::Right => "right",
            Outcome::Wrong => "wrong",
            Outcome::Unreadable => "unreadable",
            Outcome::Unverified => "unverified",
        })
    }
}

/// What a judge found. It serialises with the keys `verdict`, `summary`, `faults` and `notes`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The conclusion.
    #[serde(rename = "verdict")]
    pub outcome: Outcome,
    /// The conclusion in one sentence.
    pub summary: String,
    /// What is wrong. Past a few examples of one kind, the rest are only counted.
    pub faults: Vec<Fault>,
    /// What else is worth knowing.
    pub notes: Vec<Note>,
    /// A board that shows the first fault.
    #[serde(skip)]
    pub exhibit: Option<Exhibit>,
    /// How the answer or its problem names squares.
    #[serde(skip)]
    pub notation: Notation,
    /// The advice with which the summary ends.
    #[serde(skip)]
    pub advice: Vec<Advice>,
    /// The board of a right answer that has only one.
    #[serde(skip)]
    pub(crate) accepted: Option<Vec<Square>>,
}

/// A remark that does not change the outcome.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// `read`, `note`, `hint` or `warning`.
    pub kind: &'static str,
    /// The remark.
    pub text: String,
    /// The advice with which it ends.
    #[serde(skip)]
    pub advice: Vec<Advice>,
}

/// A board worth drawing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exhibit {
    /// What it shows.
    pub caption: String,
    /// Its queens.
    pub queens: Vec<Square>,
    /// The squares of its conflict.
    pub marked: Vec<Square>,
}

impl Verdict {
    pub(crate) fn new(outcome: Outcome, summary: String) -> Verdict {
        Verdict {
            outcome,
            summary,
            faults: vec![],
            notes: vec![],
            exhibit: None,
            notation: Notation::RowColumn,
            advice: vec![],
            accepted: None,
        }
    }

    pub(crate) fn sum_up(&mut self, outcome: Outcome, summary: impl Into<Message>) {
        let Message { text, advice } = summary.into();
        (self.outcome, self.summary, self.advice) = (outcome, text, advice);
    }

    pub(crate) fn note(&mut self, kind: &'static str, remark: impl Into<Message>) {
        let Message { text, advice } = remark.into();
        self.notes.push(Note { kind, text, advice });
    }

    /// The verdict with its advice in the caller's terms.
    #[must_use]
    pub fn reworded(mut self, wording: Wording) -> Verdict {
        self.summary = remedy::reworded(&self.summary, &self.advice, wording);
        for note in &mut self.notes {
            note.text = remedy::reworded(&note.text, &note.advice, wording);
        }
        self
    }

    /// The summary without the outcome's word in front.
    pub fn reason(&self) -> &str {
        self.summary.strip_prefix(&format!("{}: ", self.outcome)).unwrap_or(&self.summary)
    }

    /// The [details](Verdict::details) and the notes. For an answer to a `problem`, the board at
    /// fault follows, if `format` is text and the board fits a terminal.
    pub fn findings(&self, problem: Option<&Problem>, format: Format, colour: bool) -> Vec<String> {
        let mut lines: Vec<String> = self.details().collect();
        lines.extend(self.notes.iter().map(|note| format!("{}: {}", note.kind, note.text)));
        let fits = |problem: &&Problem| (1..=DRAWN_SIZE).contains(&problem.size());
        let figure = problem.filter(fits).and_then(|problem| self.figure(problem));
        lines.extend(figure.filter(|_| !format.is_picture()).map(|figure| {
            match figure.draw(format, colour) {
                Ok(board) => board.trim_end().into(),
                Err(cause) => format!("note: the board is not drawn: {cause}"),
            }
        }));
        lines
    }

    /// A line for each fault that the summary only counts.
    pub fn details(&self) -> impl Iterator<Item = String> {
        self.faults
            .iter()
            .filter(|fault| fault.is_example())
            .map(|fault| fault.describe(self.notation))
    }

    /// The board that shows the first fault, if there is one, for an answer to `problem`.
    pub fn figure<'a>(&'a self, problem: &'a Problem) -> Option<Figure<'a>> {
        let Exhibit { caption, queens, marked } = self.exhibit.as_ref()?;
        Some(
            Figure::new(problem)
                .queens(queens)
                .marked(marked)
                .notation(self.notation)
                .caption(caption),
        )
    }

    /// The [figure](Verdict::figure) of a fault, or else the board of a right answer that has only
    /// one.
    pub fn picture<'a>(&'a self, problem: &'a Problem) -> Option<Figure<'a>> {
        let accepted =
            |queens: &'a Vec<Square>| Figure::new(problem).queens(queens).notation(self.notation);
        self.figure(problem).or(self.accepted.as_ref().map(accepted))
    }

    /// The first fault in words. A pattern goes before the faults that it sums up.
    pub fn first_fault(&self) -> Option<String> {
        let pattern = self.faults.iter().find(|fault| matches!(fault, Fault::Pattern { .. }));
        pattern.or(self.faults.first()).map(|fault| fault.describe(self.notation))
    }

    /// The first fault and its hint, in one line.
    pub fn first_fault_and_hint(&self) -> Option<String> {
        let fault = self.first_fault()?;
        Some(match self.notes.iter().find(|note| note.kind == "hint") {
            Some(hint) => format!("{fault}; hint: {}", hint.text),
            None => fault,
        })
    }
}

/// The verdict on an answer whose judging ended in this error. An interruption or a bug says
/// nothing about the answer, and comes back as it is.
impl TryFrom<Error> for Verdict {
    type Error = Error;

    fn try_from(error: Error) -> Result<Verdict, Error> {
        let outcome = match error {
            Error::Interrupted | Error::Internal(_) => return Err(error),
            Error::Wrong(_) => Outcome::Wrong,
            Error::TimedOut | Error::Incomplete(_) => Outcome::Unverified,
            _ => Outcome::Unreadable,
        };
        let Message { text, advice } = error.message();
        Ok(Verdict { advice, ..Verdict::new(outcome, text) })
    }
}
