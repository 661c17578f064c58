//! The linear bound, and the complete search under it.
//!
//! Give each line a price, and let a square cost the sum of its lines' prices. The queens of a
//! solution use each line at most once, so together they cost no more than the lines can pay. But
//! each costs at least as much as the cheapest square of its row. What the lines pay, less those
//! least costs, is the *slack*. If it is negative there is no solution, and otherwise no queen
//! costs more than the slack above its row's cheapest square. By Farkas' lemma, prices with a
//! negative slack exist whenever not even fractions of queens fit on the board. In the terms of
//! linear programming, they are the dual multipliers of the board's linear relaxation.
//!
//! [`relaxation`] and [`descent`] look for such prices in floating point. They only suggest:
//! [`slack`] rounds the prices, and draws every conclusion in whole numbers. So rounding can cost
//! time, but never a solution.

mod branching;
mod descent;
mod entropy;
pub(crate) mod explanation;
mod groups;
mod lanes;
mod last_steps;
mod layout;
mod memory;
mod node;
mod relaxation;
pub(super) mod root;
pub(crate) mod search;
mod slack;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(super) use {branching::PLANTED_GAP, slack::PLANTED_SHORTFALL};
