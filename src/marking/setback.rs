//! Tells a student's failure, which is their mark, from ours, which ends the marking.

use super::mark::Mark;
use crate::judge::verdict::Verdict;
use crate::{Error, Result};

/// Why a student's program is not run.
pub(super) enum Setback {
    /// The mark that the student gets on every problem.
    Students(Box<Mark>),
    /// This ends the marking, since it is no student's doing.
    Ours(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Setback {
        Setback::Ours(error)
    }
}

pub(super) fn unreadable(error: Error) -> Setback {
    match Verdict::try_from(error) {
        Ok(verdict) => Setback::Students(Mark::Judged(verdict).into()),
        Err(error) => Setback::Ours(error),
    }
}

pub(super) fn unbuilt(cause: String) -> Setback {
    Setback::Students(
        Mark::Unbuilt { cause, first_lines: vec![], timed_out: false, remedy: None }.into(),
    )
}

/// What was `prepared`, or else the student's mark.
pub(super) fn or_mark<T>(prepared: Result<T, Setback>) -> Result<Result<T, Mark>> {
    match prepared {
        Ok(ready) => Ok(Ok(ready)),
        Err(Setback::Students(mark)) => Ok(Err(*mark)),
        Err(Setback::Ours(error)) => Err(error),
    }
}
