//! The `sat` engine. No method is quickest on every board, so its [`difficulty`] decides a [`plan`]
//! of several, and they [`race`].

pub(crate) mod difficulty;
pub(crate) mod engine;
mod neighbours;
pub(super) mod plan;
pub(super) mod race;
