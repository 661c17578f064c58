//! The one error type.

use super::remedy::{self, Advice, Remedy, Wording};
use std::{fmt::Display, io};

/// Why a job gave no complete answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A problem, file or option is malformed. The message names the cause and the place.
    #[error("{0}")]
    Input(String),
    /// The job is past a limit. The message says what to do instead.
    #[error("{0}")]
    Limit(String),
    /// Reading or writing failed.
    #[error("{context}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being read or written.
        context: String,
        /// The system's error.
        source: io::Error,
    },
    /// The time limit passed.
    #[error("timed out before the answer was complete")]
    TimedOut,
    /// [`Stop::interrupt`](crate::Stop::interrupt) was called.
    #[error("interrupted before the answer was complete")]
    Interrupted,
    /// The work ended with no verdict, as when an external solver crashes.
    #[error("{0}")]
    Incomplete(String),
    /// A check found a wrong answer, as when an external solver lies.
    #[error("{0}")]
    Wrong(String),
    /// One of this crate's own answers failed its check: a bug.
    #[error("internal error, please report it: {0}")]
    Internal(String),
    /// A journal belongs to another count of the same problem.
    #[error("{cause}")]
    #[non_exhaustive]
    OtherCount {
        /// The journal, and what differs.
        cause: String,
        /// The name of the engine that wrote it.
        engine: &'static str,
        /// Whether it counts symmetry classes.
        unique: bool,
        /// Its share, as `I/K`.
        shard: String,
    },
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The advice with which the message ends, if it ends with any.
    pub fn remedy(&self) -> Option<Remedy> {
        // These variants were released as bare text, so here alone advice is read from a message.
        match self {
            Error::Input(text) | Error::Limit(text) | Error::Incomplete(text) => {
                Remedy::ending(text)
            }
            _ => None,
        }
    }

    /// The message, with its advice in the caller's terms.
    pub fn reworded(&self, wording: Wording) -> String {
        remedy::reworded(&self.to_string(), self.remedy().map(Advice::from).as_slice(), wording)
    }

    pub(crate) fn limit(cause: impl Display, remedy: Remedy) -> Error {
        Error::Limit(format!("{cause}; {remedy}"))
    }

    pub(crate) fn at_line(line: usize, cause: impl Display) -> Error {
        let cause = cause.to_string();
        Error::Input(if cause.contains(char::REPLACEMENT_CHARACTER) {
            format!("line {line}: a byte here is not UTF-8, so save the file as UTF-8: {cause}")
        } else {
            format!("line {line}: {cause}")
        })
    }

    /// Puts the line in front of a complaint about the input.
    pub(crate) fn on_line(self, line: usize) -> Error {
        match self {
            Error::Limit(cause) => Error::Limit(format!("line {line}: {cause}")),
            Error::Input(cause) => Error::at_line(line, cause),
            other => other,
        }
    }
}

/// Says what an I/O failure was about.
pub(crate) trait IoContext<T> {
    /// Wraps the failure in [`Error::Io`], unless it only carries one of our own errors.
    fn context(self, context: impl Display) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, context: impl Display) -> Result<T> {
        self.map_err(|failure| match failure.downcast::<Error>() {
            Ok(own) => own,
            Err(source) => Error::Io { context: context.to_string(), source },
        })
    }
}
