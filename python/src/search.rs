//! `count` and `solve`.

use crate::board::Board;
use crate::errors::to_python;
use crate::problem::problem_of;
use crate::running::{Limits, PAUSE, run};
use crate::values::{choice, optional};
use nqueens_sat::{Engine, Problem, Stop};
use pyo3::prelude::*;
use std::{sync::Arc, time::Duration};

fn engine_named(name: &str) -> PyResult<Engine> {
    let engines = [
        ("sat", Engine::Sat),
        ("plain", Engine::Plain),
        ("backtrack", Engine::Backtrack),
        ("join", Engine::Join),
        ("permutation", Engine::Permutation),
    ];
    choice("engine", name, engines.map(|(name, engine)| (name.into(), engine)))
}

/// The exact number of solutions, or with `unique` of their classes under rotation and reflection.
///
/// `engine="join"` is by far the quickest on boards of 15 to 32 rows.
///
/// >>> nq.count(12), nq.count(8, unique=True), nq.count(16, engine="join")
/// (14200, 12, 14772512)
#[pyfunction]
#[pyo3(signature = (problem, *, unique=false, engine="sat", threads=None, timeout=None))]
pub fn count(
    problem: &Bound<PyAny>,
    unique: bool,
    engine: &str,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<u128> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let search = limits.search().engine(engine_named(engine)?).unique(unique);
    run(py, &limits.stop, move || search.count(&problem))
}

/// The solutions, as a lazy iterator of boards.
///
/// `limit` stops after so many, `sort` gives them in lexicographic order, and `unique` gives one
/// board of each class under rotation and reflection. `timeout` counts from this call.
///
/// >>> [tuple(board) for board in nq.solve(4, sort=True)]
/// [(1, 3, 0, 2), (2, 0, 3, 1)]
/// >>> len(next(nq.solve(100_000)))
/// 100000
#[pyfunction]
#[pyo3(signature = (problem, limit=None, sort=false, unique=false, *, engine="sat", threads=None, timeout=None))]
pub fn solve(
    problem: &Bound<PyAny>,
    limit: Option<&Bound<PyAny>>,
    sort: bool,
    unique: bool,
    engine: &str,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<Solutions> {
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let mut search = limits.search().engine(engine_named(engine)?).sort(sort).unique(unique);
    if let Some(limit) = optional("limit", limit)? {
        search = search.limit(limit);
    }
    Ok(Solutions { running: Some(search.iter(&problem).into()), problem, stop: limits.stop })
}

/// The boards of a running search. It searches only a little ahead, and stops when it is dropped.
#[pyclass(module = "nqueens_sat")]
pub struct Solutions {
    problem: Arc<Problem>,
    /// `None` once it is closed. The mutex is never locked: it only lets any thread hold the
    /// search.
    running: Option<std::sync::Mutex<nqueens_sat::Solutions>>,
    stop: Stop,
}

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Board>> {
        let Some(Ok(running)) = self.running.as_mut().map(std::sync::Mutex::get_mut) else {
            return Ok(None);
        };
        // `list(boards)` runs no Python code, which would otherwise notice Ctrl-C.
        py.check_signals()?;
        // Letting go of the interpreter lock for a board that is ready would cost more than the
        // board.
        if !running.is_ready_within(Duration::ZERO) {
            while !py.detach(|| running.is_ready_within(PAUSE)) {
                py.check_signals()?;
                self.stop.check().map_err(to_python)?;
            }
        }
        let solution = running.next().transpose().map_err(to_python)?;
        solution.map(|solution| Board::of(py, &self.problem, solution)).transpose()
    }

    /// Stops the search now. The iterator is then at its end.
    fn close(&mut self, py: Python) {
        let running = self.running.take();
        py.detach(|| drop(running));
    }
}
