//! Estimates a node's number of solutions from its fractional queens, to rank the nodes of a beam.
//!
//! It is the Bethe approximation (Yedidia, Freeman and Weiss, IEEE Trans. Inf. Theory, 2005): the
//! entropy of each line's choice of a square, less that of each square for the three times too many
//! that its four lines count it.

use super::node::{Node, Status};
use super::relaxation::Fractions;

/// A smaller fraction adds next to nothing.
const NEGLIGIBLE: f32 = 1e-4;
/// Infeasible fractions overstate the entropy, so this times the norm of the residual is taken off.
const RESIDUAL_PENALTY: f32 = 10.0;

/// The natural logarithm of the estimate, up to a term that the nodes of one level share.
pub(super) fn ln_solutions(node: &Node, fractions: &Fractions) -> f32 {
    // The system's logarithm could differ between machines.
    let entropy = |p: f32| if p > NEGLIGIBLE { -p * libm::logf(p) } else { 0.0 };
    let squares = fractions.by_tile.as_flattened().iter().filter(|&&p| p > NEGLIGIBLE);
    let mut sum: f32 = squares.map(|&p| entropy(p) - 3.0 * entropy(1.0 - p)).sum();
    let mut squared_residual = 0.0;
    for (status, load) in node.status.iter().zip(&fractions.loads) {
        match status {
            Status::Closed => {}
            Status::Undecided => sum += entropy(1.0 - load),
            Status::Needed => squared_residual += (1.0 - load) * (1.0 - load),
        }
    }
    sum - RESIDUAL_PENALTY * squared_residual.sqrt()
}
