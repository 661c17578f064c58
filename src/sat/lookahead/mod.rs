//! Cube-and-conquer: lookahead cuts a board into cubes that are small enough for a solver.

mod icnf;
pub(super) mod packed;
pub(super) mod split;
