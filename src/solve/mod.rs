//! Finds the models of a formula. [`blocking`] is the textbook loop; the rest makes it fast.
//! Nothing here imports the oracle.

pub(crate) mod blocking;
pub(crate) mod dives;
pub(crate) mod engine;
pub(crate) mod external;
pub(crate) mod fractional;
pub(crate) mod lookahead;
mod neighbours;
mod placement;
pub(crate) mod tree;
pub(crate) mod varisat;
