//! Runs the library's work without the interpreter lock, and in a way that Ctrl-C can end.

use crate::errors::to_python;
use crate::values::optional;
use nqueens_sat::{Error, Search, Stop};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// How long Python waits between looks at its signals.
pub const PAUSE: Duration = Duration::from_millis(30);
/// Searches recurse, and a thread of Python's may have little stack.
const STACK_BYTES: usize = 16 << 20;

/// The arguments `threads` and `timeout`.
pub struct Limits {
    pub threads: Option<usize>,
    pub stop: Stop,
}

impl Limits {
    /// The time starts now.
    pub fn new(threads: Option<&Bound<PyAny>>, timeout: Option<f64>) -> PyResult<Limits> {
        let threads = optional("threads", threads)?;
        if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
            return Err(PyValueError::new_err("threads must be from 1 to 1024"));
        }
        let stop = match timeout {
            None => Stop::new(),
            Some(seconds @ 0.0..) => {
                Stop::after(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
            }
            Some(_) => {
                return Err(PyValueError::new_err("timeout must be a number of seconds, from 0"));
            }
        };
        Ok(Limits { threads, stop })
    }

    pub fn search(&self) -> Search {
        let search = Search::new().stop(self.stop.clone());
        match self.threads {
            Some(threads) => search.threads(threads),
            None => search,
        }
    }
}

/// Does `work`, which must heed `stop`, on a thread of its own. After Ctrl-C or the time limit
/// this returns at once, and leaves that thread to wind down.
pub fn run<T: Send + 'static>(
    py: Python,
    stop: &Stop,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(PAUSE)) {
            // What the library makes of a time-out, such as a wider estimate, is no answer here.
            Ok(result) => return stop.check().and(result).map_err(to_python),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.interrupt())?;
                stop.check().map_err(to_python)?;
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err(
                    "internal error, please report it: the work panicked",
                ));
            }
        }
    }
}
