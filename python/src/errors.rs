//! The library's errors as Python's, and its advice in terms of our keyword arguments.

use nqueens_sat::{Error, Remedy};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

pub fn to_python(error: Error) -> PyErr {
    let message = worded(&error.to_string());
    match error {
        Error::Input(_) | Error::Limit(_) | Error::Wrong(_) => PyValueError::new_err(message),
        Error::TimedOut => PyTimeoutError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(message),
        Error::Io { source, .. } => std::io::Error::new(source.kind(), message).into(),
        _ => PyRuntimeError::new_err(message),
    }
}

/// A message, with the argument that follows its closing advice.
pub fn worded(message: &str) -> String {
    let argument = match Remedy::ending(message) {
        Some(Remedy::CountFromOne) => "origin=1",
        Some(Remedy::AllowMissing) => "one=True or partial=True",
        Some(Remedy::AcceptOne) => "one=True",
        Some(Remedy::ByClass) => "unique=True",
        Some(Remedy::ByBoard) => "unique=False",
        Some(Remedy::StateNumbering) => "variables={(0, 0): 1, ...}",
        Some(Remedy::IgnoreLines) => "ignore=REGEX",
        Some(Remedy::CompactEncoding) => "amo=\"product\"",
        Some(Remedy::BacktrackEngine) => "engine=\"backtrack\"",
        Some(Remedy::Unsorted) => "sort=False",
        Some(Remedy::LimitOrUnsorted) => "limit=K or sort=False",
        _ => return message.into(),
    };
    format!("{message}, with {argument}")
}
