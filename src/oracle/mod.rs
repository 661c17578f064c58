//! The native engines that answers are checked against. They import nothing from the SAT side, and
//! have their own attack test, diagonal numbering and symmetry code.

pub(crate) mod backtrack;
pub(crate) mod counter;
pub(crate) mod forecast;
pub(crate) mod join;
pub(crate) mod kernel;
pub(crate) mod lister;
pub(crate) mod naive;
mod orbit;
pub(crate) mod permutation;
pub(crate) mod position;
pub(crate) mod sorted;
pub(crate) mod symmetry;
