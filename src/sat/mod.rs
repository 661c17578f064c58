//! The SAT side: encoding, splitting, solving and proving. It imports nothing from the oracle.

mod amo;
mod anchor;
pub(crate) mod backend;
pub(crate) mod board;
pub(crate) mod cnf;
pub(crate) mod compare;
pub(crate) mod dimacs;
pub(crate) mod encode;
pub(crate) mod engine;
mod enumerate;
mod models;
mod packed;
pub(crate) mod proof;
pub(crate) mod reply;
mod split;
pub(crate) mod symmetry;

pub use amo::Amo;
pub use dimacs::{Export, Projection};
