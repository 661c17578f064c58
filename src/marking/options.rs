//! The caller's choices for a marking. [`Marking`](super::Marking) documents each.

use super::entry::EntryPoint;
use std::path::PathBuf;
use std::time::Duration;

/// A build has at least this much, since a cap that is meant for programs would stop their compiler.
pub(super) const USUAL_MEMORY_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) entry_point: EntryPoint,
    pub(super) time_limit: Duration,
    pub(super) build_limit: Duration,
    pub(super) memory_bytes: u64,
    pub(super) any_status: bool,
    pub(super) is_confined: bool,
    /// Copied beside each submission.
    pub(super) supplied: Vec<PathBuf>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) hidden: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            entry_point: EntryPoint::default(),
            time_limit: Duration::from_secs(10),
            build_limit: Duration::from_secs(60),
            memory_bytes: USUAL_MEMORY_BYTES,
            any_status: false,
            is_confined: true,
            supplied: vec![],
            readable: vec![],
            hidden: vec![],
        }
    }
}

impl Options {
    /// Whether each run has a fresh copy of the student's files as its current folder.
    pub(super) fn works_in_copies(&self) -> bool {
        self.is_confined || !self.supplied.is_empty()
    }
}
