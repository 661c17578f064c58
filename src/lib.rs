//! The n-queens problem as SAT.

mod control;
mod error;
mod judge;
mod limits;
mod oracle;
mod problem;
mod published;
mod render;
mod rules;
mod sat;
mod schedule;
mod solution;
mod text;

pub use control::Stop;
pub use error::{Error, Result};
pub use problem::{Diagonal, Problem, ProblemBuilder, Square};
pub use sat::Amo;
pub use solution::Solution;

/// What the `nqueens` binary is built from. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::control::{Control, Monitor, Stats};
    pub use crate::error::{IoContext, counted, printable, quoted};
    pub use crate::problem::{ProblemFile, parse_size};
    pub use crate::render::{Format, Renderer, Table, draw};
    pub use crate::rules::Fault;
}
