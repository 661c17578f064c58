//! The options that the judges share.

use crate::cli::args::TimeLimit;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::{self, Constraints, ProblemArgs, input_name, is_standard_stream};
use crate::cli::session::Session;
use crate::cli::terminal::warn_unused;
use crate::cli::wording::value_name;
use crate::render::{Format, TableFormat};
use crate::verify::{Judge, Numbering, SquareMap};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// Expect one board for each class under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Give at most K examples of each kind of fault, and count the rest [default: 5]
    #[arg(long, value_name = "K")]
    show: Option<usize>,
    /// Print each verdict as a JSON object on a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub time: TimeLimit,
}

impl JudgeArgs {
    /// Starts the session, and loads the problem that `answers` are to.
    pub fn start(&self, problem: &ProblemArgs, answers: &[PathBuf]) -> Result<(Session, Judge)> {
        let session = Session::start(&self.time.run_args());
        let reads_stdin =
            answers.is_empty() || answers.iter().any(|path| is_standard_stream(Some(path)));
        if is_standard_stream(problem.problem.as_deref()) && reads_stdin {
            return Err(Exit::usage(
                "the problem and the answer cannot both be on standard input: give a board size or a problem file first",
            ));
        }
        let judge = self.judge_of(problem.problem.as_deref(), &problem.constraints)?;
        let judge = judge.stop(session.stop.clone());
        Ok((session, judge))
    }

    /// A judge of the problem that `source` names.
    pub fn judge_of(&self, source: Option<&Path>, constraints: &Constraints) -> Result<Judge> {
        let file = constraints.load_any(source)?;
        if file.encoding().is_some() && constraints.any_added() {
            return Err(Exit::usage(
                "a formula records its whole problem: leave out --queen, --block and --exclude-diagonal",
            ));
        }
        let judge = Judge::new(file).unique(self.unique);
        Ok(match self.show {
            Some(examples) => judge.examples(examples),
            None => judge,
        })
    }

    /// For verdicts that go into a table or JSON, where no board is written in `format`.
    pub fn warn_of_flags_for_one_verdict(&self, format: Format) {
        let output = if self.json { "with --json" } else { "on a table of verdicts" };
        if format != Format::Board {
            warn_unused(format_args!("--format {}", value_name(format)), output);
        }
        if self.show.is_some() && !self.json {
            warn_unused("--show", output);
        }
    }
}

/// What `--format` asks of `check` and `audit`.
#[derive(Clone, Copy)]
pub enum Report {
    /// The board at fault, drawn so.
    Drawing(Format),
    Table(TableFormat),
}

impl Report {
    pub fn drawing_format(self) -> Format {
        match self {
            Report::Drawing(format) => format,
            Report::Table(_) => Format::Board,
        }
    }
}

impl ValueEnum for Report {
    fn value_variants<'a>() -> &'a [Report] {
        &[
            Report::Drawing(Format::Board),
            Report::Drawing(Format::Unicode),
            Report::Drawing(Format::Svg),
            Report::Drawing(Format::Tikz),
            Report::Table(TableFormat::Table),
            Report::Table(TableFormat::Csv),
            Report::Table(TableFormat::Markdown),
            Report::Table(TableFormat::Latex),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Report::Drawing(format) => format.to_possible_value(),
            Report::Table(format) => format.to_possible_value(),
        }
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
    /// Reads the map, and gives what states the numbering to a judge.
    pub fn load(&self) -> Result<impl Fn(Judge) -> Judge + use<>> {
        let read = |path: &Path| {
            SquareMap::read(input::open(Some(path))?)
                .map_err(|error| Exit::from(error).about(&input_name(Some(path))))
        };
        let map = self.map.as_deref().map(read).transpose()?;
        let numbering = self.numbering;
        Ok(move |judge: Judge| match (numbering, &map) {
            (Some(numbering), _) => judge.numbering(numbering),
            (None, Some(map)) => judge.map(map.clone()),
            (None, None) => judge,
        })
    }
}
