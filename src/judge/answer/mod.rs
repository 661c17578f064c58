//! Judges a list of boards, or a count. [`check`] is the way in.

mod advice;
mod ambiguity;
pub(super) mod boards;
mod check;
mod edits;
pub(super) mod mistakes;
pub(super) mod patterns;
mod report;
pub(super) mod stream;
