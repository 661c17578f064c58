//! The one error type.

use super::remedy::{Message, Remedy, Wording};
use std::{fmt::Display, io};

/// Why a job gave no complete answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A problem, file or option is malformed. The message names the cause and the place.
    #[error("{0}")]
    Input(Message),
    /// The job is past a limit. The message says what to do instead.
    #[error("{0}")]
    Limit(Message),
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
    Incomplete(Message),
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
        /// Its shard, as `I/K`.
        shard: String,
    },
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The advice with which the message ends, if it ends with any.
    pub fn remedy(&self) -> Option<Remedy> {
        self.message().advice.last().map(|advice| advice.remedy)
    }

    /// The message, with its advice in the caller's terms.
    pub fn reworded(&self, wording: Wording) -> String {
        self.message().reworded(wording)
    }

    pub(crate) fn message(&self) -> Message {
        match self {
            Error::Input(message) | Error::Limit(message) | Error::Incomplete(message) => {
                message.clone()
            }
            _ => self.to_string().into(),
        }
    }

    pub(crate) fn input(cause: impl Into<String>) -> Error {
        Error::Input(cause.into().into())
    }

    pub(crate) fn limit(cause: impl Into<String>) -> Error {
        Error::Limit(cause.into().into())
    }

    pub(crate) fn incomplete(cause: impl Into<String>) -> Error {
        Error::Incomplete(cause.into().into())
    }

    pub(crate) fn at_line(line: usize, cause: impl Display) -> Error {
        Error::input(cause.to_string()).on_line(line)
    }

    /// Puts the line in front of a complaint about the input.
    pub(crate) fn on_line(self, line: usize) -> Error {
        let place = format!("line {line}");
        match self {
            Error::Input(cause) if cause.text.contains(char::REPLACEMENT_CHARACTER) => {
                let cause = cause.about("a byte here is not UTF-8, so save the file as UTF-8");
                Error::Input(cause.about(place))
            }
            Error::Input(cause) => Error::Input(cause.about(place)),
            Error::Limit(cause) => Error::Limit(cause.about(place)),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_survives_a_place_and_is_never_read_from_text() {
        let advised = Error::Input(Remedy::Audit.after("it was edited")).on_line(3);
        assert_eq!(advised.reworded(|_| "audit it".into()), "line 3: it was edited; audit it");
        assert_eq!(Error::input(advised.to_string()).remedy(), None);
    }
}
