//! Incomplete methods, which seek a first board. Their failure proves nothing.

pub(super) mod attempts;
pub(super) mod beam;
pub(crate) mod dives;
mod last_cube;
pub(super) mod one_solver;
pub(super) mod placement;
pub(super) mod restarts;
