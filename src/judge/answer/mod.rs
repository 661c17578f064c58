//! Judges a list of boards, or a count. [`check`] is the way in.

mod advice;
mod ambiguity;
mod check;
mod edits;
pub(super) mod patterns;
mod report;
pub(super) mod stream;
