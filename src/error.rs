//! The one error type.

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
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn at_line(line: usize, cause: impl Display) -> Error {
        Error::Input(format!("line {line}: {cause}"))
    }
}

/// Says what an I/O failure was about.
pub trait IoContext<T> {
    /// Wraps the failure in [`Error::Io`].
    fn context(self, context: impl Display) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn context(self, context: impl Display) -> Result<T> {
        self.map_err(|source| Error::Io { context: context.to_string(), source })
    }
}

/// Quotes a user's text for a message: short, on one line, with control characters escaped.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{cut}`", printable(&shown))
}

/// Escapes control characters, so that a user's text cannot steer a terminal or start a line.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A number with its noun, which is plural unless the number is 1.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
