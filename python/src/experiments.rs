//! `generate`, `write_suite` and `sweep`.

use crate::errors::about_path;
use crate::problem::Problem;
use crate::running::{Limits, run, time_limit, wait_for};
use crate::values::{Reader, integer, is_integer, named, optional, seed_or_drawn};
use nqueens_sat::experiment::{Generator, Point};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::{path::PathBuf, sync::Arc};

fn generator(family: &str, n: &Bound<PyAny>, seed: Option<&Bound<PyAny>>) -> PyResult<Generator> {
    Ok(Generator::new(
        named("family", family)?,
        integer("the board size", n)?,
        seed_or_drawn(seed)?,
    ))
}

fn instance_count(instances: &Bound<PyAny>) -> PyResult<u64> {
    match integer("instances", instances)? {
        0 => Err(PyValueError::new_err("instances must be at least 1")),
        count => Ok(count),
    }
}

/// A random problem: the same one that the command line gives for this `seed`.
///
/// `family` is "completion", "blocked" or "diagonals", and `constraints` the number of given queens,
/// blocked squares or excluded diagonals. `index` picks another of the seed's problems, as a suite
/// and a sweep do. `one_solution` adds constraints until there is exactly one solution. `only`,
/// which is "sat" or "unsat", passes over the problems of the other kind.
///
/// >>> nq.count(nq.generate("diagonals", 30, constraints=30, seed=4))
/// 0
#[pyfunction]
#[pyo3(signature = (family, n, constraints, seed=None, *, index=None, one_solution=false, only=None, threads=None, timeout=None))]
pub fn generate(
    family: &str,
    n: &Bound<PyAny>,
    constraints: &Bound<PyAny>,
    seed: Option<&Bound<PyAny>>,
    index: Option<&Bound<PyAny>>,
    one_solution: bool,
    only: Option<&str>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Problem> {
    let only = only.map(|kind| named("only", kind)).transpose()?;
    let generator = generator(family, n, seed)?.one_solution(one_solution).only(only);
    let constraints = integer("constraints", constraints)?;
    let index = optional("index", index)?.unwrap_or(0);
    let limits = Limits::new(threads, timeout)?;
    let search = limits.search();
    let drawn = run(n.py(), &limits.stop, move || generator.instance(&search, constraints, index))?;
    Ok(Problem::from(&Arc::new(drawn.problem)))
}

/// Writes a seed's first problems into an empty or new folder, with `answers.csv`.
///
/// The arguments are those of `generate`. `cnf` adds each problem's formula.
///
/// >>> nq.write_suite("suite", "blocked", 8, constraints=20, instances=2, seed=1)
/// >>> sorted(path.name for path in pathlib.Path("suite").iterdir())
/// ['answers.csv', 'blocked-8-20-0.json', 'blocked-8-20-1.json']
#[pyfunction]
#[pyo3(signature = (folder, family, n, constraints, instances, seed=None, *, cnf=false, one_solution=false, only=None, threads=None, timeout=None))]
pub fn write_suite(
    folder: PathBuf,
    family: &str,
    n: &Bound<PyAny>,
    constraints: &Bound<PyAny>,
    #[pyo3(from_py_with = instance_count)] instances: u64,
    seed: Option<&Bound<PyAny>>,
    cnf: bool,
    one_solution: bool,
    only: Option<&str>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<()> {
    let only = only.map(|kind| named("only", kind)).transpose()?;
    let generator = generator(family, n, seed)?.one_solution(one_solution).only(only);
    let constraints = integer("constraints", constraints)?;
    let limits = Limits::new(threads, timeout)?;
    let search = limits.search();
    wait_for(n.py(), &limits.stop, move || {
        let suite = generator.suite(&search, constraints, instances, cnf, &folder);
        suite.and_then(|suite| suite.commit()).map_err(|error| about_path(error, &folder))
    })?
}

/// Solves random problems at each number of `constraints`, and gives a dictionary for each.
///
/// The keys are the columns of the command line's table, so `pandas.DataFrame` takes the list.
/// `timeout` is for each instance. Those that time out are counted apart, and make `share`, the
/// fraction that is satisfiable, None.
///
/// >>> points = nq.sweep("diagonals", 14, constraints=[1, 18], instances=20, seed=1)
/// >>> [(point["constraints"], point["share"]) for point in points]
/// [(1, 1.0), (18, 0.0)]
#[pyfunction]
#[pyo3(signature = (family, n, constraints, instances=100, seed=None, *, threads=None, timeout=None))]
pub fn sweep<'py>(
    family: &str,
    n: &Bound<'py, PyAny>,
    constraints: &Bound<PyAny>,
    #[pyo3(from_py_with = instance_count)] instances: u64,
    seed: Option<&Bound<PyAny>>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let py = n.py();
    let generator = generator(family, n, seed)?;
    let constraints: Vec<usize> = match is_integer(constraints)? {
        true => vec![integer("constraints", constraints)?],
        false => {
            Reader::default().integers("constraints", "a number of constraints", constraints)?
        }
    };
    let limit = time_limit(timeout)?;
    let limits = Limits::new(threads, None)?;
    let search = limits.search();
    let swept =
        run(py, &limits.stop, move || generator.sweep(&search, &constraints, instances, limit))?;
    swept.points.iter().map(|point| row_of(py, point)).collect()
}

fn row_of<'py>(py: Python<'py>, point: &Point) -> PyResult<Bound<'py, PyDict>> {
    let row = PyDict::new(py);
    row.set_item("constraints", point.constraints)?;
    row.set_item("instances", point.instances())?;
    row.set_item("satisfiable", point.satisfiable)?;
    row.set_item("unsatisfiable", point.unsatisfiable)?;
    row.set_item("timed_out", point.timed_out)?;
    row.set_item("share", point.share())?;
    row.set_item("mean_nodes", point.nodes.map(|[mean, _]| mean))?;
    row.set_item("median_nodes", point.nodes.map(|[_, median]| median))?;
    row.set_item("mean_ms", point.seconds.map(|[mean, _]| 1000.0 * mean))?;
    row.set_item("median_ms", point.seconds.map(|[_, median]| 1000.0 * median))?;
    Ok(row)
}
