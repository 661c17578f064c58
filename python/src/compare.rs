//! `compare`.

use crate::errors::about_path;
use crate::problem::problem_of;
use crate::running::{Limits, run, time_limit};
use crate::search::engine_named;
use crate::values::{Reader, is_iterable, is_text, named, optional};
use nqueens_sat::experiment::{Comparison, Contest};
use nqueens_sat::{FailureLog, Problem};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::{path::PathBuf, sync::Arc};

/// An argument that is one value or a collection of them.
fn one_or_many<'py, T>(
    what: &str,
    value: Option<&Bound<'py, PyAny>>,
    convert: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    match value {
        None => Ok(vec![]),
        Some(one) if is_text(one) || !is_iterable(one)? => Ok(vec![convert(one)?]),
        Some(many) => Reader::default().list(what, many, |_, item| convert(&item)),
    }
}

/// Times encodings, engines and solvers, and gives a dictionary for each entrant on each problem.
///
/// The keys are those of `nqueens compare --json`, so `pandas.DataFrame` takes the list. A figure
/// that an entrant does not have is None. `problems`, `amo`, `engines` and `solvers` each take one
/// value or many. `timeout` is for each run, and is 600 s by default. A wrong answer, a crash or a
/// time-out is a row's `result`, and raises nothing.
///
/// >>> rows = nq.compare([4, 8], amo="pairwise", engines="naive")
/// >>> [(row["solver"], row["clauses"], row["nodes"]) for row in rows if row["n"] == 8]
/// [('varisat', 736, None), ('naive', None, 113)]
#[pyfunction]
#[pyo3(signature = (problems, *, amo=None, engines=None, solvers=None, runs=None, all=false, implied=false, lean=false, checker=None, keep_failures=None, threads=None, timeout=None))]
pub fn compare<'py>(
    problems: &Bound<'py, PyAny>,
    amo: Option<&Bound<'py, PyAny>>,
    engines: Option<&Bound<'py, PyAny>>,
    solvers: Option<&Bound<'py, PyAny>>,
    runs: Option<&Bound<PyAny>>,
    all: bool,
    implied: bool,
    lean: bool,
    checker: Option<&str>,
    keep_failures: Option<PathBuf>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let py = problems.py();
    let problems = one_or_many("problems", Some(problems), problem_of)?;
    let encodings = one_or_many("amo", amo, |name| named("amo", &name.extract::<String>()?))?;
    let engines = one_or_many("engines", engines, |name| engine_named(&name.extract::<String>()?))?;
    let solvers: Vec<String> = one_or_many("solvers", solvers, |command| command.extract())?;
    let runs = optional("runs", runs)?.unwrap_or(1);
    if runs == 0 {
        return Err(PyValueError::new_err("runs must be at least 1"));
    }
    let mut comparison = Comparison::default();
    (comparison.all, comparison.implied, comparison.lean) = (all, implied, lean);
    let limit = time_limit(timeout)?.unwrap_or(Contest::USUAL_LIMIT);
    let limits = Limits::new(threads, None)?;
    let mut contest = Contest::new(comparison, &solvers, &encodings, limit)
        .engines(&engines)
        .engine_threads(limits.threads.unwrap_or(1))
        .repetitions(runs)
        .checker(checker);
    if let Some(folder) = keep_failures {
        let log = FailureLog::saving_in(&folder).map_err(|error| about_path(error, &folder))?;
        contest = contest.log_failures(Arc::new(log));
    }
    let search = limits.search();
    let rows = run(py, &limits.stop, move || {
        for (index, problem) in problems.iter().enumerate() {
            let is_empty = **problem == Problem::new(problem.size())?;
            let name =
                if is_empty { problem.size().to_string() } else { format!("problem {index}") };
            contest.add(&search, &name, Ok(problem))?;
        }
        Ok(contest.json_rows())
    })?;
    let json = py.import("json")?;
    rows.iter().map(|row| json.call_method1("loads", (row,))).collect()
}
