//! Finds the models of a formula. [`blocking`] is the textbook loop; the rest makes it fast.
//! Nothing here imports the oracle.

pub(crate) mod blocking;
pub(crate) mod cubes;
pub(crate) mod engine;
pub(crate) mod external;
mod neighbours;
mod placement;
pub(crate) mod varisat;
