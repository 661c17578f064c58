//! `trace`.

use crate::problem::problem_of;
use crate::running::{Limits, run};
use crate::values::{named, optional};
use nqueens_sat::trace::{TraceFormat, tell};
use pyo3::prelude::*;

/// Runs the textbook loop, and tells each step: encode, solve, decode, block.
///
/// `amo` is the encoding, as for `encode`, and `limit` stops after so many rounds.
///
/// >>> str(nq.trace(4)).splitlines()[0]
/// '4 queens, as SAT'
#[pyfunction]
#[pyo3(signature = (problem, amo="auto", limit=None, *, timeout=None))]
pub fn trace(
    problem: &Bound<PyAny>,
    amo: &str,
    limit: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Trace> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(None, timeout)?;
    let mut search = limits.search().amo(named("amo", amo)?);
    if let Some(limit) = optional("limit", limit)? {
        search = search.limit(limit);
    }
    run(py, &limits.stop, move || search.trace(&problem).map(Trace))
}

/// A run of the textbook loop. It prints as text, and in a notebook it is a page to step through.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Trace(nqueens_sat::Trace);

impl Trace {
    fn told(&self, format: TraceFormat) -> String {
        tell(&self.0, format, &self.0.title(), Default::default())
    }
}

#[pymethods]
impl Trace {
    /// The page, as one file that loads nothing.
    #[getter]
    fn html(&self) -> String {
        self.told(TraceFormat::Html)
    }

    fn __str__(&self) -> String {
        self.told(TraceFormat::Text)
    }

    fn __repr__(&self) -> String {
        format!("<Trace of {}>", self.0.title())
    }

    /// The page in a frame, so that its style and its keys stay apart from the notebook's.
    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let page = py.import("html")?.call_method1("escape", (self.html(),))?;
        Ok(format!(
            "<iframe title=\"A trace\" sandbox=\"allow-scripts\" style=\"width: 100%; height: 44rem; border: 0\" srcdoc=\"{page}\"></iframe>"
        ))
    }
}
