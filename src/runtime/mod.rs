//! What every job needs, whatever it computes: errors, limits, stopping, progress, threads, turns,
//! staged files and other programs.

pub(crate) mod context;
pub(crate) mod error;
pub(crate) mod limits;
pub(crate) mod pool;
pub(crate) mod program;
pub(crate) mod remedy;
pub(crate) mod schedule;
pub(crate) mod staging;
pub(crate) mod stop;
pub(crate) mod words;

pub(crate) use context::{Context, Stats};
pub(crate) use error::IoContext;
pub(crate) use remedy::Message;
pub(crate) use words::{counted, escape_markup, printable, quoted, regex};

/// Whether the receiver of a stream of results wants more.
pub(crate) type Flow = std::ops::ControlFlow<()>;
