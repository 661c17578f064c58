//! Finds the models of a formula. [`blocking`] is the textbook loop; the rest makes it fast.
//! Nothing here imports the oracle.

pub(crate) mod blocking;
pub(crate) mod cubes;
mod dive;
pub(crate) mod diver;
pub(crate) mod engine;
pub(crate) mod external;
pub(crate) mod fractional;
mod neighbours;
mod placement;
mod scout;
pub(crate) mod varisat;
