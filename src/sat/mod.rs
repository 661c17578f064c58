//! The SAT side: encoding, splitting, solving and proving. It imports nothing from the oracle.

mod amo;
mod anchor;
mod backend;
pub(crate) mod board;
mod cnf;
mod dimacs;
pub(crate) mod encode;
pub(crate) mod engine;
mod enumerate;
mod models;
mod packed;
pub(crate) mod reply;
mod split;
pub(crate) mod symmetry;

pub use amo::Amo;
pub use dimacs::{Export, Projection};
