//! Experiments: random problems, sweeps over them, and comparisons of encodings and solvers.

mod contest;
mod encodings;
mod families;
mod generate;
mod statistics;
mod stream;
mod suite;
mod sweep;

pub use contest::{Contest, Finish, FormulaSize, Measure, Plot, Run};
pub use encodings::{Comparison, Measurement};
pub use families::Family;
pub use generate::{Generator, Instance, Satisfiability};
pub use suite::StagedSuite;
pub use sweep::{Point, Sweep};
