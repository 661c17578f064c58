//! How a verdict is shown.

use crate::Problem;
use crate::cli::exit::{self, Exit, Result};
use crate::cli::output::{Output, json_line, print};
use crate::cli::terminal::{colour_on, note};
use crate::cli::wording::in_flags;
use crate::render::Format;
use crate::verify::{Outcome, Verdict};
use std::path::Path;

#[derive(serde::Serialize)]
pub(super) struct Named<'a> {
    pub(super) file: &'a str,
    #[serde(flatten)]
    pub(super) verdict: &'a Verdict,
    #[serde(flatten)]
    pub(super) student: Option<&'a crate::verify::Student>,
}

/// Prints the verdict on `file` as JSON, and ends with its status.
pub fn announce_json(verdict: Verdict, file: &Path) -> Result<()> {
    let named = Named {
        file: &file.to_string_lossy(),
        verdict: &verdict.reworded(in_flags),
        student: None,
    };
    Exit::worst([status(named.verdict.outcome)], print(json_line(&named)?))
}

pub(super) fn status(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Right => 0,
        Outcome::Wrong => exit::WRONG,
        Outcome::Unreadable => exit::BAD_INPUT,
        Outcome::Unverified => exit::INCOMPLETE,
    }
}

/// Writes the board at fault, or the one right board, as a picture.
pub(super) fn draw(
    verdict: &Verdict,
    problem: &Problem,
    format: Format,
    output: Output,
) -> Result<()> {
    let Some(figure) = verdict.picture(problem) else {
        note("note: there is no picture, since no one board is at fault or is the answer");
        return Ok(());
    };
    output.finish(figure.draw(format, false)?)
}

/// Prints the findings on the input called `name`, with the board at fault if `format` is text, and
/// ends with the outcome.
pub fn announce(
    verdict: &Verdict,
    name: Option<&str>,
    problem: Option<&Problem>,
    format: Format,
) -> Result<()> {
    let verdict = verdict.clone().reworded(in_flags);
    verdict.findings(problem, format, colour_on(&std::io::stderr())).iter().for_each(note);
    if verdict.outcome == Outcome::Right {
        note(&verdict.summary);
        return Ok(());
    }
    let exit = Exit::new(status(verdict.outcome), verdict.summary);
    Err(match name {
        Some(name) => exit.about(name),
        None => exit,
    })
}

/// Writes a verdict into a file.
pub(super) fn record(
    verdict: Verdict,
    problem: &Problem,
    format: Format,
    output: Output,
) -> Result<()> {
    let verdict = verdict.reworded(in_flags);
    let mut lines = verdict.findings(Some(problem), format, false);
    lines.push(verdict.summary);
    Exit::worst([status(verdict.outcome)], output.finish(lines.join("\n") + "\n"))
}
