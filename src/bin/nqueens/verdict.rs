//! What `decode` and `check` share: their options, and how a verdict is shown.

use crate::args::{ProblemArgs, RunArgs, is_standard_stream, open_input, parse_seconds};
use crate::output::{colour_on, note, print};
use crate::session::Session;
use nqueens_sat::internal::{Exhibit, Format, Judge, ProblemFile, Verdict, draw};
use nqueens_sat::{Error, Problem, Result};
use std::{io::Read, path::Path, time::Duration};

/// A larger board does not fit a terminal.
const DRAWN_SIZE: u32 = 64;

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// Expect one board for each class under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Name at most K invalid, K repeated and K missing boards
    #[arg(long, value_name = "K", default_value_t = 1000)]
    show: usize,
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

impl JudgeArgs {
    pub fn run(&self) -> RunArgs {
        RunArgs { timeout: self.timeout, ..RunArgs::default() }
    }

    pub fn judge<'a>(&self, file: &'a ProblemFile, session: &'a Session) -> Judge<'a> {
        Judge::new(file, self.unique, self.show, session.control())
    }
}

impl ProblemArgs {
    /// The problem, and the name and content of the answer to it.
    pub fn load_with_answer(
        &self,
        answer: Option<&Path>,
    ) -> Result<(ProblemFile, String, Box<dyn Read>)> {
        if is_standard_stream(self.problem.as_deref()) && is_standard_stream(answer) {
            return Err(Error::Input("the problem and the answer cannot both be on standard input: give a board size or a problem file first".into()));
        }
        let file = self.load_file()?;
        if file.recorded.is_some() && self.adds_constraints() {
            return Err(Error::Input("a formula records its whole problem: leave out --queen, --block and --exclude-diagonal".into()));
        }
        let (name, input) = open_input(answer)?;
        Ok((file, name, input))
    }
}

/// Prints the findings, draws the board at fault in `format`, and ends with the outcome.
pub fn announce(verdict: Verdict, problem: &Problem, format: Format) -> Result<()> {
    verdict.remarks.iter().for_each(note);
    if let Some(exhibit) = verdict.exhibit
        && let Err(error) = show(&exhibit, problem, format)
    {
        // The verdict's status matters more than its picture.
        note(format_args!("note: the board is not drawn: {error}"));
    }
    verdict.outcome.map(note)
}

fn show(exhibit: &Exhibit, problem: &Problem, format: Format) -> Result<()> {
    let drawing =
        || draw(format, problem, &exhibit.queens, &exhibit.marked, colour_on(&std::io::stderr()));
    if matches!(format, Format::Svg | Format::Tikz) {
        print(drawing()?)?;
    } else if (1..=DRAWN_SIZE).contains(&problem.size()) {
        note(format_args!("{}\n{}", exhibit.caption, drawing()?.trim_end()));
    }
    Ok(())
}
