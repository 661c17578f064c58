//! `count` and `solve`.

use crate::problem::problem_of;
use crate::running::{Limits, Monitor, run};
use crate::solutions::Solutions;
use crate::values::{choice, optional};
use nqueens_sat::Engine;
use pyo3::prelude::*;

pub fn engine_named(name: &str) -> PyResult<Engine> {
    let engines = [
        ("auto", Engine::Auto),
        ("sat", Engine::Sat),
        ("plain", Engine::Plain),
        ("backtrack", Engine::Backtrack),
        ("join", Engine::Join),
        ("naive", Engine::Naive),
        ("permutation", Engine::Permutation),
    ];
    choice("engine", name, engines.map(|(name, engine)| (name.into(), engine)))
}

/// The exact number of solutions, or with `unique` of their classes under rotation and reflection.
///
/// The default `engine` is "auto", which takes whichever will end first, or with a `monitor` "sat".
///
/// >>> nq.count(12), nq.count(8, unique=True), nq.count(16, engine="join")
/// (14200, 12, 14772512)
#[pyfunction]
#[pyo3(signature = (problem, *, unique=false, engine=None, threads=None, timeout=None, monitor=None))]
pub fn count(
    problem: &Bound<PyAny>,
    unique: bool,
    engine: Option<&str>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<u128> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    // A monitor's statistics are the sat engine's.
    let engine = engine.unwrap_or(if monitor.is_some() { "sat" } else { "auto" });
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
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
#[pyo3(signature = (problem, limit=None, sort=false, unique=false, *, engine="sat", threads=None, timeout=None, monitor=None))]
pub fn solve(
    problem: &Bound<PyAny>,
    limit: Option<&Bound<PyAny>>,
    sort: bool,
    unique: bool,
    engine: &str,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<Solutions> {
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
    let mut search = limits.search().engine(engine_named(engine)?).sort(sort).unique(unique);
    if let Some(limit) = optional("limit", limit)? {
        search = search.limit(limit);
    }
    Ok(Solutions::new(search.iter(&problem), problem, limits.stop))
}
