//! Runs the library's work without the interpreter lock, and in a way that Ctrl-C can end.

use crate::errors::to_python;
use crate::values::{from_json, optional, real};
use nqueens_sat::{Context, Error, Search, Stop};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// How long Python waits between looks at its signals.
pub const PAUSE: Duration = Duration::from_millis(30);
/// A stopped job takes far less than this to wind down, unless it waits on a pipe.
const GRACE: Duration = Duration::from_millis(600);
/// Searches recurse, and a thread of Python's may have little stack.
const STACK_BYTES: usize = 16 << 20;

/// Watches the searches that it is given to as `monitor=`, also from another thread while they run.
///
/// Conflicts slow the solver to count, so they stay 0 without `conflicts=True`.
///
/// >>> monitor = nq.Monitor()
/// >>> nq.count(8, monitor=monitor), monitor.stats["models"] >= 12, monitor.done > 0.99
/// (92, True, True)
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Monitor(Arc<nqueens_sat::Monitor>);

#[pymethods]
impl Monitor {
    #[new]
    #[pyo3(signature = (*, conflicts=false))]
    fn new(conflicts: bool) -> Monitor {
        Monitor(Arc::new(match conflicts {
            true => nqueens_sat::Monitor::with_conflicts(),
            false => nqueens_sat::Monitor::default(),
        }))
    }

    /// The work of all its searches so far: variables, clauses, cubes, solver_calls, models, nodes,
    /// refuted and conflicts.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.stats())
    }

    /// The estimated fraction of its latest search that is done.
    #[getter]
    fn done(&self) -> f64 {
        self.0.done()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<Monitor {}>", self.stats(py)?))
    }
}

/// The argument `timeout`.
pub fn time_limit(timeout: Option<&Bound<PyAny>>) -> PyResult<Option<Duration>> {
    match real("timeout", timeout)? {
        None => Ok(None),
        Some(seconds @ 0.0..) => {
            Ok(Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)))
        }
        Some(_) => Err(PyValueError::new_err("timeout must be a number of seconds, from 0")),
    }
}

/// The arguments `threads`, `timeout` and `monitor`.
pub struct Limits {
    pub threads: Option<usize>,
    pub stop: Stop,
    monitor: Arc<nqueens_sat::Monitor>,
}

impl Limits {
    /// The time starts now.
    pub fn new(threads: Option<&Bound<PyAny>>, timeout: Option<&Bound<PyAny>>) -> PyResult<Limits> {
        let threads = optional("threads", threads)?;
        if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
            return Err(PyValueError::new_err("threads must be from 1 to 1024"));
        }
        let stop = time_limit(timeout)?.map_or_else(Stop::new, Stop::after);
        Ok(Limits { threads, stop, monitor: Arc::default() })
    }

    pub fn watched_by(self, monitor: Option<&Monitor>) -> Limits {
        let Some(Monitor(monitor)) = monitor else { return self };
        monitor.set_done(0.0);
        Limits { monitor: Arc::clone(monitor), ..self }
    }

    pub fn search(&self) -> Search {
        Search::under(&Context::new(self.threads, self.stop.clone(), Arc::clone(&self.monitor)))
    }
}

/// Does `work`, which must heed `stop`, on a thread of its own. After Ctrl-C or the time limit
/// this waits for that thread to wind down, and raises.
pub fn run<T: Send + 'static>(
    py: Python,
    stop: &Stop,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let result = wait_for(py, stop, work)?;
    // What the library makes of a time-out, such as a wider estimate, is no answer here.
    stop.check().and(result).map_err(to_python)
}

/// What `work` returns even if it is stopped, since it may have something to say about how far it
/// came.
pub fn wait_for<T: Send + 'static>(
    py: Python,
    stop: &Stop,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()))?;
    let mut wait = |time: Duration| {
        let waiting = &mut receiver;
        py.detach(move || waiting.recv_timeout(time))
    };
    loop {
        match wait(PAUSE) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let cause = "internal error, please report it: the work panicked";
                return Err(PyRuntimeError::new_err(cause));
            }
        }
        if let Err(interruption) = py.check_signals() {
            stop.interrupt();
            let _too_late_to_matter = wait(GRACE);
            return Err(interruption);
        }
        if let Err(stopped) = stop.check() {
            return wait(GRACE).map_err(|_| to_python(stopped));
        }
    }
}
