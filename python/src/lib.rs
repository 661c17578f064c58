//! The Python module. It converts values and errors, and leaves all the work to `nqueens_sat`.
//!
//! The doc comments of what Python sees are its docstrings, and the tests run their examples.

// Python's keyword arguments are Rust's parameters.
#![allow(clippy::too_many_arguments)]

mod answer;
mod board;
mod errors;
mod estimates;
mod formula;
mod judges;
mod problem;
mod running;
mod search;
mod values;
mod verdict;

// A solver lives for microseconds and allocates hundreds of times.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::Board,
        estimates::{Estimate, HeatMap, estimate, heat_map, sample},
        formula::{Formula, encode},
        judges::{audit, check},
        problem::Problem,
        search::{Solutions, count, solve},
        verdict::Verdict,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
