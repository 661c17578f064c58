//! `estimate`, `sample` and `heat_map`.

use crate::board::Board;
use crate::problem::problem_of;
use crate::running::{Limits, run};
use crate::values::optional;
use nqueens_sat::render::TableFormat;
use nqueens_sat::{Search, Square};
use pyo3::prelude::*;

fn seeded(limits: &Limits, seed: Option<&Bound<PyAny>>) -> PyResult<Search> {
    Ok(limits.search().seed(optional("seed", seed)?.unwrap_or_else(|| fastrand::u64(..))))
}

/// Estimates the number of solutions, until the 95% interval is within the fraction `error` of it.
///
/// It counts exactly where that is quicker. Where no honest interval can be given, it raises
/// RuntimeError. The same `seed` gives the same estimate.
///
/// >>> q27 = nq.estimate(27, error=0.1, seed=1)
/// >>> round(q27.ln), q27.ln_low < q27.ln < q27.ln_high, q27.exact
/// (40, True, None)
#[pyfunction]
#[pyo3(signature = (problem, error=0.05, seed=None, *, threads=None, timeout=None))]
pub fn estimate(
    problem: &Bound<PyAny>,
    error: f64,
    seed: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<Estimate> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let search = seeded(&limits, seed)?;
    let estimate = run(py, &limits.stop, move || search.estimate(&problem, error))?;
    let nqueens_sat::Estimate { ln, ln_low, ln_high, exact, .. } = estimate;
    Ok(Estimate { ln, ln_low, ln_high, exact, words: estimate.to_string() })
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
    words: String,
}

#[pymethods]
impl Estimate {
    fn __str__(&self) -> &str {
        &self.words
    }

    fn __repr__(&self) -> String {
        format!("<Estimate {}>", self.words)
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
#[pyo3(signature = (problem, k=None, seed=None, *, unique=false, threads=None, timeout=None))]
pub fn sample(
    problem: &Bound<PyAny>,
    k: Option<&Bound<PyAny>>,
    seed: Option<&Bound<PyAny>>,
    unique: bool,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<Vec<Board>> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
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
#[pyo3(signature = (problem, error=None, seed=None, *, threads=None, timeout=None))]
pub fn heat_map(
    problem: &Bound<PyAny>,
    error: Option<f64>,
    seed: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<HeatMap> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let search = seeded(&limits, seed)?;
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

    /// The same as numbers of solutions, or None if the map is estimated.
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
