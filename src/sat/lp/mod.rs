//! The LP bound, and the complete search under it.
//!
//! The board's LP relaxation puts a fraction of a queen on each open square: exactly 1 in each row
//! and column, and at most 1 on each diagonal. Give each line a dual value, and let a square's *cost*
//! be the sum over its lines. A solution uses each line at most once, so its queens cost no more than
//! the sum of all the duals. Yet each queen costs at least as much as the cheapest square of its row.
//! The difference is the dual objective, which we call the *slack*. If it is negative there is no
//! solution, and by Farkas' lemma such duals exist whenever the LP is infeasible.
//!
//! [`relaxation`] and [`descent`] look for good duals in floating point. They only suggest:
//! [`reduced_costs`] rounds the duals, and draws every conclusion in integers. So rounding can cost
//! time, but never a solution.

mod branching;
mod descent;
mod entropy;
pub(crate) mod farkas;
mod groups;
mod lanes;
mod layout;
mod lbfgs;
mod node;
mod reduced_costs;
mod relaxation;
pub(super) mod root;
pub(crate) mod search;
#[cfg(test)]
mod tests;
mod warm_start;

#[cfg(test)]
pub(super) use {branching::PLANTED_GAP, reduced_costs::PLANTED_SHORTFALL};
