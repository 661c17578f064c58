//! `estimate`, `sample` and `heat_map`.

use crate::board::Board;
use crate::errors::to_python;
use crate::problem::problem_of;
use crate::running::{Limits, Monitor, run, wait_for};
use crate::values::{optional, real, seed_or_drawn, within_range};
use nqueens_sat::render::TableFormat;
use nqueens_sat::{Search, Square};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyType;

fn seeded(limits: &Limits, seed: Option<&Bound<PyAny>>) -> PyResult<Search> {
    Ok(limits.search().seed(seed_or_drawn(seed)?))
}

fn fraction(error: &Bound<PyAny>) -> PyResult<f64> {
    within_range("error", error.py(), error.extract())
}

/// Estimates the number of solutions, until the 95% interval is within the fraction `error` of it.
///
/// It counts exactly where that is quicker. Where no honest interval can be given, it raises
/// RuntimeError. The same `seed` gives the same estimate. After `timeout`, the TimeoutError's
/// `estimate` has the wider interval that was reached, or is None. The command line's default error
/// is 0.02.
///
/// >>> q27 = nq.estimate(27, error=0.1, seed=1)
/// >>> round(q27.ln), q27.ln_low < q27.ln < q27.ln_high, q27.exact
/// (40, True, None)
#[pyfunction]
#[pyo3(signature = (problem, error=0.05, seed=None, *, threads=None, timeout=None, monitor=None))]
pub fn estimate(
    problem: &Bound<PyAny>,
    #[pyo3(from_py_with = fraction)] error: f64,
    seed: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<Estimate> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
    let seed = seed_or_drawn(seed)?;
    let search = limits.search().seed(seed);
    let estimated = wait_for(py, &limits.stop, move || search.estimate(&problem, error));
    let (error, reached) = match estimated.and_then(|result| result.map_err(to_python)) {
        Ok(estimate) => match limits.stop.check() {
            Ok(()) => return Ok(Estimate::of(&estimate, seed)),
            Err(stopped) => (to_python(stopped), Some(Estimate::of(&estimate, seed))),
        },
        // Too few dives for any interval are the time limit's doing, if that has passed.
        Err(error) if error.is_instance_of::<PyRuntimeError>(py) => {
            (limits.stop.check().map_or_else(to_python, |()| error), None)
        }
        Err(error) => (error, None),
    };
    if error.is_instance_of::<PyTimeoutError>(py) {
        error.value(py).setattr("estimate", reached)?;
    }
    Err(error)
}

/// An estimated count, as natural logarithms, since it may have thousands of digits.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Estimate {
    /// The logarithm of the estimate: minus infinity if there is no solution.
    #[pyo3(get)]
    ln: f64,
    /// The lower end of its 95% interval.
    #[pyo3(get)]
    ln_low: f64,
    /// The upper end.
    #[pyo3(get)]
    ln_high: f64,
    /// The count itself, where counting was quicker than estimating.
    #[pyo3(get)]
    exact: Option<u128>,
    /// The seed that gives this estimate again.
    #[pyo3(get)]
    seed: u64,
    words: String,
}

type Pickled = ([f64; 3], Option<u128>, u64, String);

impl Estimate {
    fn of(estimate: &nqueens_sat::Estimate, seed: u64) -> Estimate {
        let &nqueens_sat::Estimate { ln, ln_low, ln_high, exact, .. } = estimate;
        Estimate { ln, ln_low, ln_high, exact, seed, words: estimate.to_string() }
    }
}

#[pymethods]
impl Estimate {
    /// Past about 1e308 this is an OverflowError, as for Python's own integers.
    fn __float__(&self, py: Python) -> PyResult<f64> {
        match self.exact {
            Some(count) => Ok(count as f64),
            None => py.import("math")?.call_method1("exp", (self.ln,))?.extract(),
        }
    }

    fn __str__(&self) -> &str {
        &self.words
    }

    fn __repr__(&self) -> String {
        format!("<Estimate {}>", self.words)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Pickled,))> {
        let Estimate { ln, ln_low, ln_high, exact, seed, ref words } = *this.get();
        Ok((
            this.get_type().getattr("_unpickle")?,
            (([ln, ln_low, ln_high], exact, seed, words.clone()),),
        ))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<PyType>, state: Pickled) -> Estimate {
        let ([ln, ln_low, ln_high], exact, seed, words) = state;
        Estimate { ln, ln_low, ln_high, exact, seed, words }
    }
}

/// Draws `k` distinct solutions at random: one by default, and all if there are fewer.
///
/// The draw is exactly uniform where all solutions can soon be listed, and nearly so elsewhere.
///
/// >>> boards = nq.sample(30, k=3, seed=1)
/// >>> len(set(boards)), boards == nq.sample(30, k=3, seed=1)
/// (3, True)
#[pyfunction]
#[pyo3(signature = (problem, k=None, seed=None, *, unique=false, threads=None, timeout=None, monitor=None))]
pub fn sample(
    problem: &Bound<PyAny>,
    k: Option<&Bound<PyAny>>,
    seed: Option<&Bound<PyAny>>,
    unique: bool,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<Vec<Board>> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
    let search = seeded(&limits, seed)?.unique(unique).limit(optional("k", k)?.unwrap_or(1));
    let sampled = problem.clone();
    let sample = run(py, &limits.stop, move || search.sample(&sampled))?;
    sample.solutions.into_iter().map(|solution| Board::of(py, &problem, solution)).collect()
}

/// For each square, the solutions that have a queen on it: counted, or with an `error` estimated.
///
/// >>> nq.heat_map(8).counts[0]
/// [4, 8, 16, 18, 18, 16, 8, 4]
#[pyfunction]
#[pyo3(signature = (problem, error=None, seed=None, *, threads=None, timeout=None, monitor=None))]
pub fn heat_map(
    problem: &Bound<PyAny>,
    error: Option<&Bound<PyAny>>,
    seed: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<HeatMap> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
    let search = seeded(&limits, seed)?;
    let error = real("error", error)?;
    let map = run(py, &limits.stop, move || match error {
        None => search.count_by_square(&problem),
        Some(error) => search.estimate_by_square(&problem, error).map(|(_, map)| map),
    })?;
    Ok(HeatMap(map))
}

/// How often each square is used.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct HeatMap(nqueens_sat::HeatMap);

impl HeatMap {
    fn by_row<T>(&self, value: impl Fn(Square) -> T) -> Vec<Vec<T>> {
        let lines = || 0..self.0.size();
        lines().map(|row| lines().map(|column| value(Square::new(row, column))).collect()).collect()
    }
}

#[pymethods]
impl HeatMap {
    /// Row by row, the fraction of the solutions that use each square.
    #[getter]
    fn shares(&self) -> Vec<Vec<f64>> {
        self.by_row(|square| self.0.share(square))
    }

    /// Each square's number of solutions, row by row, or None if the map is estimated.
    #[getter]
    fn counts(&self) -> Option<Vec<Vec<u64>>> {
        self.by_row(|square| self.0.count(square))
            .into_iter()
            .map(|row| row.into_iter().collect())
            .collect()
    }

    /// The number of solutions, or None if the map is estimated.
    #[getter]
    fn total(&self) -> Option<u64> {
        self.0.total()
    }

    /// The shares, for `numpy.asarray` and so for `imshow`.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err("a heat map cannot be an array without a copy"));
        }
        let array = py.import("numpy")?.call_method1("array", (self.shares(), dtype))?;
        array.call_method1("reshape", (self.0.size(), self.0.size()))
    }

    fn __str__(&self) -> String {
        self.0.render(TableFormat::Table, false).trim_end().into()
    }

    fn __repr__(&self) -> String {
        format!("<HeatMap n={}>", self.0.size())
    }

    /// The picture for a notebook.
    fn _repr_svg_(&self) -> String {
        self.0.render(TableFormat::Svg, false)
    }
}
