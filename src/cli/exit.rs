//! How a command ends when it does not succeed.

use super::{terminal, wording};
use crate::Error;
use std::{fmt::Display, io};

pub const WRONG: u8 = 1;
pub const BAD_INPUT: u8 = 2;
pub const INCOMPLETE: u8 = 3;
pub const INTERRUPTED: u8 = 130;

/// An exit status, and what is still to be said.
#[derive(Debug)]
pub struct Exit {
    pub status: u8,
    pub message: Option<String>,
}

pub type Result<T, E = Exit> = std::result::Result<T, E>;

impl Exit {
    pub fn new(status: u8, message: impl Display) -> Exit {
        Exit { status, message: Some(message.to_string()) }
    }

    pub fn usage(message: impl Display) -> Exit {
        Exit::new(BAD_INPUT, message)
    }

    /// A reader that has had enough is no failure, so a closed pipe ends the run quietly.
    pub fn io(context: &str, error: &io::Error) -> Exit {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Exit { status: 0, message: None },
            _ => Exit::usage(format_args!("{context}: {error}")),
        }
    }

    /// Adds the place that a complaint about the input is about.
    pub fn about(self, name: &str) -> Exit {
        match self.message {
            Some(message) if self.status == BAD_INPUT => {
                Exit::usage(format_args!("{name}: {message}"))
            }
            _ => self,
        }
    }

    /// The end of a run over several inputs, which have each had their say: the first of 1, 2 and 3
    /// that any has. But a failure in `printing` comes first, since a script would take any of those
    /// to mean that the results were written. A closed pipe is no failure.
    pub fn worst(statuses: impl IntoIterator<Item = u8>, printing: Result<()>) -> Result<()> {
        let has_failed = printing.as_ref().is_err_and(|exit| exit.status != 0);
        match statuses.into_iter().filter(|&status| status != 0).min() {
            Some(status) if !has_failed => Err(Exit { status, message: None }),
            _ => printing,
        }
    }

    /// Prints the message and gives the status.
    pub fn report(self) -> u8 {
        terminal::end_progress();
        if let Some(message) = self.message {
            terminal::note(format_args!("nqueens: {message}"));
        }
        self.status
    }
}

pub fn status_of(error: &Error) -> u8 {
    match error {
        Error::Wrong(_) | Error::Internal(_) => WRONG,
        Error::TimedOut | Error::Incomplete(_) => INCOMPLETE,
        Error::Interrupted => INTERRUPTED,
        _ => BAD_INPUT,
    }
}

impl From<Error> for Exit {
    fn from(error: Error) -> Exit {
        if let Error::Io { context, source, .. } = &error {
            return Exit::io(context, source);
        }
        Exit::new(status_of(&error), wording::describe(&error))
    }
}
