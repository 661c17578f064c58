//! The library's errors as Python's, and its advice in terms of our keyword arguments.

use itertools::Itertools;
use nqueens_sat::{Advice, Error, Remedy};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;
use std::{io, path::Path};

pub fn to_python(error: Error) -> PyErr {
    let message = error.reworded(in_keywords);
    match error {
        Error::Input(_) | Error::Limit(_) | Error::Wrong(_) => PyValueError::new_err(message),
        Error::TimedOut => PyTimeoutError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(message),
        Error::Io { source, .. } => match number_of(&source) {
            Some(number) => PyOSError::new_err((number, message)),
            None => io::Error::new(source.kind(), message).into(),
        },
        _ => PyRuntimeError::new_err(message),
    }
}

/// The exception for a job on the file or the folder at `path`.
pub fn about_path(error: Error, path: &Path) -> PyErr {
    match error {
        Error::Io { source, .. } => os_error(source, path),
        other => to_python(other),
    }
}

/// An `OSError` as Python's own `open` raises it: of the right subclass, with its number and its file.
pub fn os_error(error: io::Error, path: &Path) -> PyErr {
    let Some(number) = number_of(&error) else {
        return io::Error::new(error.kind(), format!("{error}: {path:?}")).into();
    };
    let words = error.to_string().replace(&format!(" (os error {number})"), "");
    PyOSError::new_err((number, words, path.as_os_str().to_owned()))
}

/// Its `errno`. A refusal that is our own and not the system's has only a kind.
fn number_of(error: &io::Error) -> Option<i32> {
    const ENOENT: i32 = 2;
    const EACCES: i32 = 13;
    match error.kind() {
        _ if cfg!(unix) && error.raw_os_error().is_some() => error.raw_os_error(),
        io::ErrorKind::NotFound => Some(ENOENT),
        io::ErrorKind::PermissionDenied => Some(EACCES),
        _ => None,
    }
}

/// Advice, with the arguments that follow it.
pub fn in_keywords(advice: &[Advice]) -> String {
    // The rest is for another reading.
    if let [board @ Advice { remedy: Remedy::StripLabel, .. }, rest @ ..] = advice
        && !rest.is_empty()
    {
        return format!("{}; or {}", in_keywords(std::slice::from_ref(board)), in_keywords(rest));
    }
    let words = advice.iter().map(|it| it.remedy).join("; ");
    match &advice.iter().filter_map(argument).join(", ")[..] {
        "" => words,
        arguments => format!("{words}, with {arguments}"),
    }
}

fn argument(advice: &Advice) -> Option<String> {
    let to_paste = |keyword: &str| {
        Some(format!("{keyword}={}", serde_json::Value::from(advice.value.as_deref()?)))
    };
    let argument = match advice.remedy {
        Remedy::StripLines | Remedy::StripLabel => return to_paste("strip"),
        Remedy::StateTotal => return to_paste("total"),
        Remedy::StateNone => return to_paste("none"),
        Remedy::IgnoreLines => return to_paste("ignore"),
        Remedy::OnlyNumbers => return to_paste("form"),
        Remedy::CountFromOne => "origin=1",
        Remedy::AllowMissing => "one=True or partial=True",
        Remedy::AcceptOne => "one=True",
        Remedy::ByClass => "unique=True",
        Remedy::ByBoard => "unique=False",
        Remedy::StateNumbering => "variables={(0, 0): 1, ...}",
        Remedy::CompactEncoding => "amo=\"product\"",
        Remedy::BacktrackEngine => "engine=\"backtrack\"",
        Remedy::Unsorted => "sort=False",
        Remedy::LimitOrUnsorted => "limit=K or sort=False",
        Remedy::FirstRounds => "limit=K",
        Remedy::Overwrite => "force=True",
        Remedy::VeripbProof => "proof=\"veripb\"",
        Remedy::NameChecker => "`cargo install rate`, or checker=COMMAND",
        Remedy::InstallVeripb => "`cargo install veripb --locked`, or checker=COMMAND",
        _ => return None,
    };
    Some(argument.into())
}
