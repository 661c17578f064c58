//! Tells a trace: as text, as a page to explore, or as a picture of its variables.

mod board;
mod formula;
mod page;
mod steps;
mod text;
mod words;

use crate::render::scene::Backdrop;
use crate::render::sheet;
use crate::{Notation, Trace};
use words::Narrator;

/// How a trace is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum TraceFormat {
    /// Plain text, for a terminal.
    #[default]
    Text,
    /// One self-contained page, to step through and to explore.
    Html,
    /// Only the board with its variables, and the lines of its given queens.
    Svg,
}

/// Tells `trace` under a `title`, naming squares in `notation`.
pub fn tell(trace: &Trace, format: TraceFormat, title: &str, notation: Notation) -> String {
    let backdrop = Backdrop::new(trace.formula.problem()).labelled_in(notation);
    let narrator = Narrator { trace, backdrop, notation };
    match format {
        TraceFormat::Text => text::tell(&narrator, title),
        TraceFormat::Html => page::tell(&narrator, title),
        TraceFormat::Svg => sheet::numbered(&narrator.backdrop, &trace.formula.cube.open),
    }
}
