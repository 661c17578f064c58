//! `Solutions`, the iterator that `solve` gives.

use crate::board::Board;
use crate::errors::to_python;
use crate::running::PAUSE;
use nqueens_sat::{Problem, Solution, Stop};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{IntoPyDict, PyCFunction};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

/// How many forks lie between the process that loaded the module and this one. Asking the system for
/// the process's id would cost a call for each board.
static FORKS: AtomicU64 = AtomicU64::new(0);

pub fn watch_for_forks(py: Python) -> PyResult<()> {
    let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? else { return Ok(()) };
    let count = PyCFunction::new_closure(py, None, None, |_, _| FORKS.fetch_add(1, Relaxed))?;
    register.call((), Some(&[("after_in_child", count)].into_py_dict(py)?)).map(drop)
}

enum State {
    Running(nqueens_sat::Solutions),
    /// It is raised again at every step, so that no later loop takes the list for complete.
    Failed(PyErr),
    Closed,
}

/// The boards of a running search. It searches only a little ahead, and stops when it is dropped.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Solutions {
    problem: Arc<Problem>,
    state: Mutex<State>,
    /// Setting it tells a thread that waits for a board to let go of the state.
    closed_by: OnceLock<ThreadId>,
    is_exhausted: AtomicBool,
    stop: Stop,
    forks: u64,
}

impl Solutions {
    pub fn new(running: nqueens_sat::Solutions, problem: Arc<Problem>, stop: Stop) -> Solutions {
        let state = Mutex::new(State::Running(running));
        Solutions {
            problem,
            state,
            closed_by: OnceLock::new(),
            is_exhausted: false.into(),
            stop,
            forks: FORKS.load(Relaxed),
        }
    }

    /// A child process has a copy of the iterator, but none of the search's threads.
    fn is_forked(&self) -> bool {
        self.forks != FORKS.load(Relaxed)
    }

    fn state(&self, py: Python) -> MutexGuard<'_, State> {
        self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// The next item, or the end. `None` if neither has come after a short wait.
    fn poll(&self, py: Python) -> PyResult<Option<Option<Solution>>> {
        let mut state = self.state(py);
        let running = match &mut *state {
            State::Running(running) => running,
            State::Failed(error) => return Err(error.clone_ref(py)),
            State::Closed => return Ok(None),
        };
        // Letting go of the interpreter lock for a board that is ready would cost more than the
        // board.
        let is_ready =
            running.is_ready_within(Duration::ZERO) || py.detach(|| running.is_ready_within(PAUSE));
        let polled = match is_ready {
            true => running.next().transpose().map(Some),
            false => self.stop.check().map(|()| None),
        };
        polled.map_err(to_python).inspect_err(|error| {
            let search = std::mem::replace(&mut *state, State::Failed(error.clone_ref(py)));
            py.detach(|| drop(search));
        })
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Board>> {
        while self.closed_by.get().is_none() {
            if self.is_forked() {
                return Err(PyRuntimeError::new_err(
                    "this search belongs to the process before the fork: call solve() again here",
                ));
            }
            // `list(boards)` runs no Python code, which would otherwise notice Ctrl-C.
            py.check_signals()?;
            if let Some(item) = self.poll(py)? {
                self.is_exhausted.store(item.is_none(), Relaxed);
                return item.map(|solution| Board::of(py, &self.problem, solution)).transpose();
            }
        }
        if self.closed_by.get() == Some(&thread::current().id()) || self.is_exhausted.load(Relaxed)
        {
            return Ok(None);
        }
        Err(PyRuntimeError::new_err(
            "another thread has closed this search, so the list is not complete",
        ))
    }

    /// Stops the search now. For the caller the iterator is then at its end, and a loop in any other
    /// thread gets a RuntimeError.
    fn close(&self, py: Python) {
        self.closed_by.get_or_init(|| thread::current().id());
        if !self.is_forked() {
            let search = std::mem::replace(&mut *self.state(py), State::Closed);
            py.detach(|| drop(search));
        }
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        // Dropping the search would wait for threads that this process does not have.
        if self.is_forked() {
            std::mem::forget(std::mem::replace(&mut self.state, Mutex::new(State::Closed)));
        }
    }
}
