//! What the judges share: their options, and how verdicts are shown.

use crate::args::{RunArgs, parse_seconds};
use crate::exit::{self, Exit, Result};
use crate::input::{self, ProblemArgs, input_name, is_standard_stream};
use crate::output::{print, print_json};
use crate::session::Session;
use crate::terminal::{colour_on, note};
use crate::wording::worded_with;
use nqueens_sat::render::{Format, Table, TableFormat, draw};
use nqueens_sat::verify::{Exhibit, Judge, Numbering, Outcome, SquareMap, Verdict};
use nqueens_sat::{Error, Problem};
use std::path::{Path, PathBuf};
use std::{io::Read, time::Duration};

/// A larger board does not fit a terminal.
const DRAWN_SIZE: u32 = 64;

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// Expect one board for each class under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Give at most K examples of each kind of fault, and count the rest
    #[arg(long, value_name = "K", default_value_t = 5)]
    show: usize,
    /// Print each verdict as a JSON object on a line
    #[arg(long)]
    pub json: bool,
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

impl JudgeArgs {
    /// Starts the session, and loads the problem that `answers` are to.
    pub fn start(&self, problem: &ProblemArgs, answers: &[PathBuf]) -> Result<(Session, Judge)> {
        let session = Session::start(&RunArgs { timeout: self.timeout, ..RunArgs::default() });
        let reads_stdin =
            answers.is_empty() || answers.iter().any(|path| is_standard_stream(Some(path)));
        if is_standard_stream(problem.problem.as_deref()) && reads_stdin {
            return Err(Exit::usage(
                "the problem and the answer cannot both be on standard input: give a board size or a problem file first",
            ));
        }
        let file = problem.load()?;
        if file.encoding().is_some() && problem.constraints.any_added() {
            return Err(Exit::usage(
                "a formula records its whole problem: leave out --queen, --block and --exclude-diagonal",
            ));
        }
        let judge =
            Judge::new(file).unique(self.unique).examples(self.show).stop(session.stop.clone());
        Ok((session, judge))
    }

    /// Judges each file, a folder's files, or standard input. Several files get a row each.
    pub fn judge_all(
        &self,
        problem: &Problem,
        paths: &[PathBuf],
        format: Format,
        mut judge: impl FnMut(Box<dyn Read>) -> nqueens_sat::Result<Verdict>,
    ) -> Result<()> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(if path.is_dir() { input::files_in(path)? } else { vec![path.clone()] });
        }
        let mut verdict_on = |path: Option<&Path>| match input::open(path) {
            Ok(input) => judge(input),
            Err(exit) => Verdict::try_from(Error::Input(exit.message.unwrap_or_default())),
        };
        if format.is_picture() && (self.json || files.len() > 1) {
            return Err(Exit::usage(
                "a picture is of one file's fault: leave out --json and the other files",
            ));
        }
        if !self.json && files.len() <= 1 && files == paths {
            let path = files.first().map(PathBuf::as_path);
            let verdict = judge(input::open(path)?)?;
            return announce(&verdict, Some(&input_name(path)), Some(problem), format);
        }
        files.extend(files.is_empty().then(|| "-".into()));
        let (mut table, mut statuses, mut printing) =
            (Table::new(&["file", "verdict", "summary"]), Vec::new(), Ok(()));
        for path in &files {
            let (verdict, file) = (reworded(verdict_on(Some(path))?), path.to_string_lossy());
            statuses.push(status(verdict.outcome));
            if self.json {
                printing =
                    printing.and_then(|()| print_json(&Named { file: &file, verdict: &verdict }));
            }
            let word = format!("{:?}", verdict.outcome).to_lowercase();
            let summary = verdict.summary.trim_start_matches(&format!("{word}: ")).into();
            table.rows.push(vec![file.into(), word, summary]);
        }
        Exit::worst(
            statuses,
            if self.json { printing } else { print(table.render(TableFormat::Table, "")) },
        )
    }
}

/// Which variable is which square.
#[derive(clap::Args)]
pub struct NumberingArgs {
    /// Square (r, c) is variable FIRST + r * ROW + c * COLUMN; `open` and `open-by-column` count the open squares from 1
    #[arg(long, value_name = "FIRST,ROW,COLUMN")]
    numbering: Option<Numbering>,
    /// A file with a line `VARIABLE ROW COLUMN` for each square, or a CNF that names its variables
    #[arg(long, value_name = "FILE", conflicts_with = "numbering")]
    map: Option<PathBuf>,
}

impl NumberingArgs {
    pub fn apply(&self, judge: Judge) -> Result<Judge> {
        if let Some(numbering) = self.numbering {
            return Ok(judge.numbering(numbering));
        }
        let Some(path) = self.map.as_deref() else { return Ok(judge) };
        let map = SquareMap::read(input::open(Some(path))?);
        Ok(judge.map(map.map_err(|error| Exit::from(error).about(&input_name(Some(path))))?))
    }
}

#[derive(serde::Serialize)]
struct Named<'a> {
    file: &'a str,
    #[serde(flatten)]
    verdict: &'a Verdict,
}

/// Prints the verdict on `file` as JSON, and ends with its status.
pub fn announce_json(verdict: Verdict, file: &Path) -> Result<()> {
    let (verdict, file) = (&reworded(verdict), &file.to_string_lossy());
    Exit::worst([status(verdict.outcome)], print_json(&Named { file, verdict }))
}

fn reworded(mut verdict: Verdict) -> Verdict {
    let value = verdict.suggestion.as_deref();
    verdict.summary = worded_with(&verdict.summary, value);
    verdict.notes.iter_mut().for_each(|note| note.text = worded_with(&note.text, value));
    verdict
}

fn status(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Right => 0,
        Outcome::Wrong => exit::WRONG,
        Outcome::Unreadable => exit::BAD_INPUT,
        Outcome::Unverified => exit::INCOMPLETE,
    }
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
    verdict.details().for_each(note);
    verdict.notes.iter().for_each(|remark| note(format_args!("{}: {}", remark.kind, remark.text)));
    if let Some((exhibit, problem)) = verdict.exhibit.as_ref().zip(problem)
        && let Err(Exit { message: Some(cause), .. }) = show(exhibit, problem, format)
    {
        // The verdict's status matters more than its picture.
        note(format_args!("note: the board is not drawn: {cause}"));
    }
    if verdict.outcome == Outcome::Right {
        note(&verdict.summary);
        return Ok(());
    }
    Err(name.into_iter().fold(Exit::new(status(verdict.outcome), verdict.summary), Exit::about))
}

fn show(exhibit: &Exhibit, problem: &Problem, format: Format) -> Result<()> {
    let drawing =
        || draw(format, problem, &exhibit.queens, &exhibit.marked, colour_on(&std::io::stderr()));
    if format.is_picture() {
        print(drawing()?)?;
    } else if (1..=DRAWN_SIZE).contains(&problem.size()) {
        note(format_args!("{}\n{}", exhibit.caption, drawing()?.trim_end()));
    }
    Ok(())
}
