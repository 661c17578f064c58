//! Experiments: random problems, sweeps over them, and comparisons of encodings and solvers.

mod encodings;

pub use encodings::{Comparison, Measurement};
