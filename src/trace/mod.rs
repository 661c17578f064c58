//! A run of the textbook loop, step by step. [`Search::trace`](crate::Search::trace) records it,
//! and [`tell()`] puts it into words, a page or a picture.

mod run;
mod tell;

pub use run::Trace;
pub use tell::{TraceFormat, tell};
