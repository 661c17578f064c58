//! `explain`, `certify` and `verify`: why an answer holds.

use crate::errors::{about_path, to_python};
use crate::problem::{Problem, picture, problem_of};
use crate::running::{Limits, Monitor, run, wait_for};
use crate::values::{choice, from_json};
use crate::verdict::Verdict;
use nqueens_sat::verify::{self as library, Claim};
use pyo3::prelude::*;
use std::{path::PathBuf, sync::Arc};

/// Why a problem has no solution, or None if it has one.
///
/// >>> why = nq.explain(nq.Problem(6, queens=[(0, 0)], blocks=[(5, 1)]))
/// >>> why.core, why.minimal, nq.explain(6)
/// (Problem(6, queens=[(0, 0)]), True, None)
#[pyfunction]
#[pyo3(signature = (problem, *, threads=None, timeout=None))]
pub fn explain(
    problem: &Bound<PyAny>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Option<Explanation>> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let search = limits.search().limit(1);
    run(py, &limits.stop, move || {
        let has_none = search.solutions(&problem)?.is_empty();
        has_none.then(|| library::explain(&search, &problem).map(Explanation)).transpose()
    })
}

/// A part of a problem that already has no solution. It prints the argument, and draws itself.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Explanation(library::Explanation);

#[pymethods]
impl Explanation {
    /// That part.
    #[getter]
    fn core(&self) -> Problem {
        Problem::from(&Arc::new(self.0.core.clone()))
    }

    /// Whether there is a solution without any one of its constraints.
    #[getter]
    fn minimal(&self) -> bool {
        self.0.is_minimal
    }

    /// None, or the lines that `need` more queens than the lines across them `allow`: for each, its
    /// kind, its number and its weight.
    #[getter]
    fn crowding<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.crowding)
    }

    fn __str__(&self) -> String {
        let crowding = self.0.crowding.iter().map(ToString::to_string);
        let core = format!("{}\n  {}", self.0.heading(Default::default()), self.core().__repr__());
        ["no solutions".into()]
            .into_iter()
            .chain(crowding)
            .chain([core])
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn __repr__(&self) -> String {
        format!("<Explanation {}>", self.core().__repr__())
    }

    /// The picture for a notebook, or None if the board is too large for one.
    fn _repr_svg_(&self) -> Option<String> {
        picture(self.0.figure())
    }
}

/// Writes every solution into `folder`, with a proof that there is no other.
///
/// `proof` is "drat", or "veripb", which also reaches tight boards. `least` proves instead which
/// solution is lexicographically least, always for VeriPB; if it is stopped, the same call goes on.
/// `force` replaces a certificate that is there.
///
/// >>> nq.certify(6, "six")
/// >>> len(pathlib.Path("six/boards.txt").read_text().splitlines())
/// 4
#[pyfunction]
#[pyo3(signature = (problem, folder, proof="drat", least=false, *, force=false, threads=None, timeout=None, monitor=None))]
pub fn certify(
    problem: &Bound<PyAny>,
    folder: PathBuf,
    proof: &str,
    least: bool,
    force: bool,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
    monitor: Option<&Monitor>,
) -> PyResult<()> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let is_veripb = choice("proof", proof, [("drat".into(), false), ("veripb".into(), true)])?;
    let limits = Limits::new(threads, timeout)?.watched_by(monitor);
    let search = limits.search();
    wait_for(py, &limits.stop, move || {
        let for_veripb = |claim| library::certify_veripb(&search, &problem, claim, &folder, force);
        let certified = match (least, is_veripb) {
            (true, _) => for_veripb(Claim::Least).map(drop),
            (false, true) => for_veripb(Claim::All).map(drop),
            (false, false) => library::certify(&search, &problem, &folder, force).map(drop),
        };
        certified.map_err(|error| about_path(error, &folder))
    })?
}

/// Checks the certificate in `folder`, of either kind, with an outside proof checker.
///
/// That is `rate` or `drat-trim` for DRAT, and `veripb`, unless `checker` names a command. With no
/// checker the verdict is "unverified", and says how to install one.
///
/// >>> nq.certify(6, "least", least=True)
/// >>> nq.verify("least").verdict in ["right", "unverified"]
/// True
#[pyfunction]
#[pyo3(signature = (folder, *, checker=None, threads=None, timeout=None))]
pub fn verify(
    py: Python,
    folder: PathBuf,
    checker: Option<String>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Verdict> {
    let limits = Limits::new(threads, timeout)?;
    let search = limits.search();
    // The checker has to be ended before Python may exit.
    let check = move || library::verify_on(&search, &folder, checker.as_deref());
    let verdict = wait_for(py, &limits.stop, check)?;
    Ok(Verdict::new(None, limits.stop.check().and(verdict).map_err(to_python)?))
}
