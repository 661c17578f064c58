//! The n-queens problem as SAT.
//!
//! The pipeline is: *encode* a [`Problem`] as a [`Formula`], *solve* it while blocking clauses rule
//! out the boards already seen, *decode* each model into a [`Solution`], and check that against
//! rules and an oracle that share no logic with the rest. A job that cannot finish returns an
//! [`Error`], never a partial answer. A [`Search`] does it all:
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
//!
//! Or take the steps yourself, with any solver crate in varisat's place:
//!
//! ```
//! use nqueens_sat::{Export, Problem};
//! use varisat::{ExtendFormula, Lit, Solver};
//!
//! let formula = Export::new().formula(&Problem::new(8)?)?;
//! let convert = |clause: &[i32]| clause.iter().map(|&l| Lit::from_dimacs(l as isize)).collect::<Vec<_>>();
//! let (mut solver, mut boards) = (Solver::new(), 0);
//! formula.clauses(|clause| solver.add_clause(&convert(clause)))?;
//! while solver.solve()? {
//!     let model: Vec<i32> = solver.model().unwrap().iter().map(|l| l.to_dimacs() as i32).collect();
//!     let board = formula.board(&model)?;
//!     solver.add_clause(&convert(&formula.blocking_clause(board.columns())));
//!     boards += 1;
//! }
//! assert_eq!(boards, 92);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The layers, in order: each imports only from those above it. `docs/architecture.md` follows one
// board through them.
mod runtime;

mod problem;

mod formats;

mod encode;

mod decode;

mod sat;

mod oracle;

mod search;

pub mod render;

pub mod trace;

mod judge;

mod marking;

mod certificate;

pub mod verify;

pub mod shard;

pub mod experiment;

#[cfg(feature = "cli")]
pub mod cli;

pub use encode::{Export, Formula, amo::Amo, export::Projection};
pub use formats::{folder::FolderEntries, problem_file::ProblemFile};
pub use problem::{Diagonal, Notation, Problem, ProblemBuilder, Solution, Square, rules::Breach};
pub use runtime::context::{Context, Monitor, Stats};
pub use runtime::error::{Error, Result};
pub use runtime::program::pausing::{end_programs, pause_programs};
pub use runtime::remedy::{Advice, Message, Remedy, Wording};
pub use runtime::{staging::StagedFile, stop::Stop};
pub use sat::external::{FailedRun, FailureLog};
pub use search::{Engine, Estimate, HeatMap, Sample, Search, Solutions};
pub use trace::Trace;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;
