//! How a verdict is shown.

use crate::exit::{self, Exit, Result};
use crate::output::{json_line, print};
use crate::terminal::{colour_on, note};
use crate::wording::worded_with;
use nqueens_sat::Problem;
use nqueens_sat::render::Format;
use nqueens_sat::verify::{Outcome, Verdict};
use std::path::Path;

/// A larger board does not fit a terminal.
const DRAWN_SIZE: u32 = 64;

#[derive(serde::Serialize)]
pub(super) struct Named<'a> {
    pub(super) file: &'a str,
    #[serde(flatten)]
    pub(super) verdict: &'a Verdict,
}

/// Prints the verdict on `file` as JSON, and ends with its status.
pub fn announce_json(verdict: Verdict, file: &Path) -> Result<()> {
    let named = Named { file: &file.to_string_lossy(), verdict: &reworded(verdict) };
    Exit::worst([status(named.verdict.outcome)], print(json_line(&named)?))
}

/// The verdict with its advice in terms of our flags.
pub(super) fn reworded(mut verdict: Verdict) -> Verdict {
    let value = &verdict.suggestions;
    verdict.summary = worded_with(&verdict.summary, value);
    verdict.notes.iter_mut().for_each(|note| note.text = worded_with(&note.text, value));
    verdict
}

pub(super) fn status(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Right => 0,
        Outcome::Wrong => exit::WRONG,
        Outcome::Unreadable => exit::BAD_INPUT,
        Outcome::Unverified => exit::INCOMPLETE,
    }
}

/// The summary for a table that has the outcome's word beside it.
pub(super) fn bare_summary(verdict: &Verdict) -> &str {
    let prefix = format!("{}: ", verdict.outcome);
    verdict.summary.strip_prefix(&prefix).unwrap_or(&verdict.summary)
}

/// The first fault and its hint in one line. `None` if the summary says all there is.
pub(super) fn first_fault(verdict: &Verdict) -> Option<String> {
    let fault = verdict.first_fault()?;
    Some(match verdict.notes.iter().find(|note| note.kind == "hint") {
        Some(hint) => format!("{fault}; hint: {}", hint.text),
        None => fault,
    })
}

/// The faults and notes of a reworded verdict, and the board at fault in `format`. A picture goes
/// to standard output at once, and is not among these lines.
pub(super) fn findings(
    verdict: &Verdict,
    problem: Option<&Problem>,
    format: Format,
    colour: bool,
) -> Vec<String> {
    let mut lines: Vec<String> = verdict.details().collect();
    lines.extend(verdict.notes.iter().map(|note| format!("{}: {}", note.kind, note.text)));
    let Some(problem) = problem else { return lines };
    let Some(figure) = verdict.figure(problem) else { return lines };
    let mut show = || -> Result<()> {
        if format.is_picture() {
            print(figure.draw(format, colour)?)?;
        } else if (1..=DRAWN_SIZE).contains(&problem.size()) {
            lines.push(figure.draw(format, colour)?.trim_end().into());
        }
        Ok(())
    };
    // The verdict's status matters more than its picture.
    if let Err(Exit { message: Some(cause), .. }) = show() {
        lines.push(format!("note: the board is not drawn: {cause}"));
    }
    lines
}

/// Prints the findings on the input called `name`, draws the board at fault in `format`, and ends
/// with the outcome.
pub fn announce(
    verdict: &Verdict,
    name: Option<&str>,
    problem: Option<&Problem>,
    format: Format,
) -> Result<()> {
    let verdict = reworded(verdict.clone());
    findings(&verdict, problem, format, colour_on(&std::io::stderr())).iter().for_each(note);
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
