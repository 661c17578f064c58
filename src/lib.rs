//! The n-queens problem as SAT.
//!
//! Describe a [`Problem`], then enumerate or count its solutions with a [`Search`], or write it as
//! DIMACS with an [`Export`]. Every [`Solution`] has passed rules that share no logic with the
//! engines, and a job that cannot finish returns an [`Error`], never a partial answer.
//!
//! ```
//! use nqueens_sat::{Engine, Problem, Search, Square};
//!
//! // Nauck's problem of 1850.
//! let problem = Problem::builder(8)
//!     .queen(Square::parse("b4", 8)?)
//!     .queen(Square::parse("d5", 8)?)
//!     .build()?;
//! assert_eq!(Search::new().solutions(&problem)?.len(), 2);
//! assert_eq!(Search::new().engine(Engine::Backtrack).count(&problem)?, 2);
//! # Ok::<(), nqueens_sat::Error>(())
//! ```

mod board_list;
mod certificate;
mod control;
mod crosscheck;
mod error;
mod explain;
mod external;
mod forecast;
mod journal;
mod judge;
mod limits;
mod oracle;
mod problem;
mod published;
mod render;
mod rules;
mod sat;
mod schedule;
mod search;
mod solution;
mod sorted;
mod staging;
mod text;

pub use control::Stop;
pub use error::{Error, Result};
pub use problem::{Diagonal, Problem, ProblemBuilder, Square};
pub use sat::{Amo, Export, Projection};
pub use search::{Engine, Search};
pub use solution::Solution;

/// What the `nqueens` binary is built from. It is no part of the API and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::certificate::{Certificate, certify};
    pub use crate::control::{Control, Monitor, Stats};
    pub use crate::crosscheck::{
        Comparison, RandomCheck, admit_crosscheck, crosscheck, crosscheck_random,
    };
    pub use crate::error::{IoContext, counted, printable, quoted};
    pub use crate::explain::{Explanation, explain};
    pub use crate::forecast::admit_picture;
    pub use crate::journal::{Merge, Shard, Total, count_share};
    pub use crate::judge::{Exhibit, Judge, Verdict};
    pub use crate::problem::{ProblemFile, parse_size};
    pub use crate::render::{Format, Renderer, Table, draw};
    pub use crate::rules::Fault;
    pub use crate::sat::compare::{Measurement, compare};
    pub use crate::sorted::can_find_least;
    pub use crate::staging::staging_file;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
