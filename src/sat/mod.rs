//! Finds the models of a formula. [`blocking`] is the textbook loop, and the rest makes it fast.
//!
//! [`portfolio`] is the way in. It runs several searches of one [`tree`] in turns, pruned by
//! [`lookahead`] or by the [`lp`] bound, beside [`heuristics`] that seek a first board. Nothing here
//! imports the oracle.

pub(crate) mod blocking;
pub(crate) mod duals;
pub(crate) mod external;
pub(crate) mod heuristics;
pub(crate) mod job;
pub(crate) mod lookahead;
pub(crate) mod lp;
pub(crate) mod path;
pub(crate) mod portfolio;
pub(crate) mod proof;
mod recorder;
pub(crate) mod tree;
pub(crate) mod varisat;
