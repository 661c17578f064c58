//! Why an answer cannot be judged.

use crate::Error;

#[derive(Debug)]
pub(crate) enum Refusal {
    /// The line with this number fits no form. Its author may be able to say what it is.
    Line(usize, LineFault),
    Other(Error),
}

/// What is amiss with a line.
#[derive(Debug)]
pub(crate) enum LineFault {
    /// The line as a whole, for this cause.
    Whole(String),
    /// A part of it, as the reader spells it, and the rest of a sentence about that.
    Part(String, String),
    /// This number has no role.
    Number(u128),
    /// It seems to name this size, which is not the problem's.
    Size(u128),
    /// These words stand before what may be the first row of a grid.
    Prompt(String),
    /// It starts a drawing that may be no board of the answer, for this cause.
    Drawing(&'static str),
    /// It is the last line of a text with no board and no count.
    OnlyWords,
}

impl Refusal {
    pub(crate) fn line(line: usize, cause: impl Into<String>) -> Refusal {
        Refusal::Line(line, LineFault::Whole(cause.into()))
    }

    pub(super) fn part(line: usize, part: &str, cause: impl Into<String>) -> Refusal {
        Refusal::Line(line, LineFault::Part(part.into(), cause.into()))
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Other(error)
    }
}
