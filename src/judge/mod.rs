//! Judges of other people's answers. They see both the SAT side and the oracle.

mod check;
mod decode;
mod listing;
mod mistakes;
mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod truth;

use crate::control::Control;
use crate::error::counted;
use crate::problem::{ProblemFile, header::Recorded};
use crate::{Problem, Result, Square};

/// Judges answers to one problem.
#[derive(Debug)]
pub struct Judge<'a> {
    problem: &'a Problem,
    recorded: Option<&'a Recorded>,
    unique: bool,
    most_named: usize,
    control: &'a Control,
}

impl<'a> Judge<'a> {
    /// With `unique`, an answer has one board of each symmetry class. A verdict names at most
    /// `most_named` boards for each kind of fault.
    pub fn new(
        file: &'a ProblemFile,
        unique: bool,
        most_named: usize,
        control: &'a Control,
    ) -> Judge<'a> {
        let recorded = file.recorded.as_ref();
        let unique = unique || recorded.is_some_and(|recorded| recorded.unique);
        Judge { problem: &file.problem, recorded, unique, most_named, control }
    }

    /// The summary of a right and complete list.
    fn complete(&self, boards: u128) -> String {
        match boards {
            0 => "no solutions".into(),
            _ => format!("{}, and none is missing", counted(boards, "valid board")),
        }
    }

    /// A number of the things that an answer counts.
    fn solutions(&self, number: u128) -> String {
        let noun = if self.unique { "solution class" } else { "solution" };
        let plural = if self.unique { "es" } else { "s" };
        format!("{number} {noun}{}", if number == 1 { "" } else { plural })
    }
}

/// What a judge found.
#[derive(Debug)]
pub struct Verdict {
    /// Each fault and remark, a line each.
    pub remarks: Vec<String>,
    /// The first invalid board, or else the first missing one.
    pub exhibit: Option<Exhibit>,
    /// The summary: an error, wrong or incomplete, unless the answer is right.
    pub outcome: Result<String>,
}

/// A board worth drawing.
#[derive(Debug)]
pub struct Exhibit {
    /// What it shows.
    pub caption: String,
    /// Its queens.
    pub queens: Vec<Square>,
    /// The squares of its conflict.
    pub marked: Vec<Square>,
}
