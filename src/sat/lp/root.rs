//! What the bound says of a whole board, before any search.

use super::descent::descend;
use super::node::{Node, Status};
use super::{entropy, reduced_costs, search};
use crate::encode::cube::Cube;
use crate::sat::recorder::ProofBuffer;
use crate::{Result, Stop};
use fearless_simd::Level;

pub(crate) enum Assessment {
    Refuted,
    /// Fractions of queens fit, as far as could be seen. A diagonal that they fill to a load of u
    /// adds u(1 - u) to the `variance`, so the sets of diagonals that could hold the queens grow
    /// exponentially with it.
    Fits {
        variance: f32,
        /// The [estimate](entropy::ln_solutions) of the logarithm of its number of solutions.
        ln_solutions: f32,
    },
}

pub(crate) fn assess(cube: &Cube, stop: &Stop) -> Result<Assessment> {
    let mut node = Node::root(cube);
    let (fractions, _work) = descend(&mut node, search::ROOT_LIMITS, Level::new(), stop)?;
    let ln_solutions = entropy::ln_solutions(&node, &fractions);
    if reduced_costs::tighten(&mut node, &mut ProofBuffer::new(None)).is_err() {
        return Ok(Assessment::Refuted);
    }
    let undecided = node.layout.diagonals().filter(|&line| node.status[line] == Status::Undecided);
    Ok(Assessment::Fits {
        variance: undecided.map(|line| fractions.variance(line)).sum(),
        ln_solutions,
    })
}
