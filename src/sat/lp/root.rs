//! What the bound says of a whole board, before any search.

use super::descent::descend;
use super::node::{Node, Status};
use super::{entropy, search, slack};
use crate::encode::cube::Cube;
use crate::sat::recorder::Stretch;
use crate::{Result, Stop};
use fearless_simd::Level;

pub(crate) enum Assessment {
    Refuted,
    /// Fractions of queens fit, as far as could be seen. A diagonal that they fill to a load of u
    /// adds u(1 - u) to the `doubt`, so the sets of diagonals that could hold the queens grow
    /// exponentially with it.
    Fits {
        doubt: f32,
        /// The [estimate](entropy::ln_solutions) of the logarithm of its number of solutions.
        ln_solutions: f32,
    },
}

pub(crate) fn assess(cube: &Cube, stop: &Stop) -> Result<Assessment> {
    let mut node = Node::root(cube);
    let (fractions, _work) = descend(&mut node, search::ROOT_LIMITS, Level::new(), stop)?;
    let ln_solutions = entropy::ln_solutions(&node, &fractions);
    if slack::tighten(&mut node, &mut Stretch::new(None)).is_err() {
        return Ok(Assessment::Refuted);
    }
    let undecided = node.layout.diagonals().filter(|&line| node.status[line] == Status::Undecided);
    Ok(Assessment::Fits { doubt: undecided.map(|line| fractions.doubt(line)).sum(), ln_solutions })
}
