//! Judges a list of boards, or a count. [`check`] is the way in.

mod advice;
pub(super) mod boards;
mod check;
mod edits;
pub(super) mod mistakes;
pub(super) mod patterns;
mod report;
mod standing;
pub(super) mod stream;
