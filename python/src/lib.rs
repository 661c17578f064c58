//! The Python module. It converts values and errors, and leaves all the work to `nqueens_sat`.
//!
//! The doc comments of what Python sees are its docstrings, and the tests run their examples.

// Python's keyword arguments are Rust's parameters.
#![allow(clippy::too_many_arguments)]

mod answer;
mod board;
mod compare;
mod errors;
mod estimates;
mod experiments;
mod formula;
mod judging;
mod problem;
mod proofs;
mod running;
mod search;
mod solutions;
mod trace;
mod values;
mod verdict;

// A solver lives for microseconds and allocates hundreds of times.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use super::{
        board::Board,
        compare::compare,
        estimates::{Estimate, HeatMap, estimate, heat_map, sample},
        experiments::{generate, sweep, write_suite},
        formula::{Formula, encode},
        judging::{audit, check},
        problem::Problem,
        proofs::{Explanation, certify, explain, verify},
        running::Monitor,
        search::{count, solve},
        solutions::Solutions,
        trace::{Trace, trace},
        verdict::Verdict,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, which takes over the process's signals, and may end the process.
    #[pyfunction]
    fn _command_line(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            nqueens_sat::cli::run([OsString::from("nqueens")].into_iter().chain(arguments))
        })
    }

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        super::solutions::watch_for_forks(module.py())
    }
}
