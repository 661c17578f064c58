//! Finds the models of a formula. [`blocking`] is the textbook loop; the rest makes it fast.
//!
//! [`engine`] is the way in. It asks [`plan`] which methods a board gets, and [`schedule`] has them
//! take turns. Nothing here imports the oracle.

mod attempts;
mod beam;
pub(crate) mod blocking;
pub(crate) mod bound;
mod cut;
pub(crate) mod difficulty;
pub(crate) mod dives;
pub(crate) mod engine;
pub(crate) mod external;
pub(crate) mod job;
mod leaves;
pub(crate) mod lookahead;
mod neighbours;
mod one_solver;
pub(crate) mod path;
mod placement;
mod plan;
pub(crate) mod prices;
pub(crate) mod proof;
mod race;
mod recorder;
mod restarts;
pub(crate) mod scope;
mod tree;
pub(crate) mod varisat;
