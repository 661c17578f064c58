//! Tells a student's failure, which is their mark, from ours, which ends the marking.

use super::mark::Mark;
use crate::judge::verdict::Verdict;
use crate::{Error, Result};

/// Why a student's program is not run.
pub(super) enum Failure {
    /// The mark that the student gets on every problem.
    OfStudent(Box<Mark>),
    /// This ends the marking, since it is no student's doing.
    Ours(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Ours(error)
    }
}

pub(super) fn unreadable(error: Error) -> Failure {
    match Verdict::try_from(error) {
        Ok(verdict) => Failure::OfStudent(Mark::Judged(verdict).into()),
        Err(error) => Failure::Ours(error),
    }
}

pub(super) fn unbuilt(cause: String) -> Failure {
    Failure::OfStudent(
        Mark::Unbuilt { cause, first_lines: vec![], timed_out: false, remedy: None }.into(),
    )
}

/// What was `prepared`, or else the student's mark.
pub(super) fn or_mark<T>(prepared: Result<T, Failure>) -> Result<Result<T, Mark>> {
    match prepared {
        Ok(ready) => Ok(Ok(ready)),
        Err(Failure::OfStudent(mark)) => Ok(Err(*mark)),
        Err(Failure::Ours(error)) => Err(error),
    }
}
