//! `nqueens trace`

use crate::cli::args::TimeLimit;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::{ProblemArgs, is_meant_as_size, is_standard_stream};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::trace::{TraceFormat, tell};
use crate::{Amo, Trace};
use std::path::{Path, PathBuf};

/// Run the textbook loop, and tell each step: encode, solve, decode, block
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens trace 4
  nqueens trace 3
  nqueens trace 8 --queen b4 --format html -o lecture.html
  nqueens trace 12 --amo sequential --limit 2")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The at-most-one encoding
    #[arg(long, value_enum, value_name = "E", default_value = "auto")]
    amo: Amo,
    /// Stop after K rounds
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// How to tell it
    #[arg(long, value_enum, value_name = "F", default_value = "text")]
    format: TraceFormat,
    /// Write to this file, which appears only when it is complete; its extension sets the default format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    time: TimeLimit,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.time.run_args());
    let file = args.problem.load()?;
    let mut search = session.search().amo(args.amo);
    if args.format == TraceFormat::Svg {
        if args.limit.is_some() || args.amo != Amo::Auto {
            return Err(Exit::usage(
                "the picture has no rounds and no clauses: leave out --limit and --amo",
            ));
        }
        search = search.limit(0);
    } else if let Some(limit) = args.limit {
        search = search.limit(limit);
    }
    let output = Output::open(args.output.as_deref())?;
    let trace = search.trace(&file.problem)?;
    let title = title(args.problem.problem.as_deref(), &trace);
    output.finish(tell(&trace, args.format, &title, file.notation))
}

/// As in `nauck.json: 8 queens, 2 given`.
fn title(source: Option<&Path>, trace: &Trace) -> String {
    let title = trace.title();
    let file = source.filter(|&path| !is_meant_as_size(path) && !is_standard_stream(Some(path)));
    match file.and_then(Path::file_name) {
        Some(name) => format!("{}: {title}", name.to_string_lossy()),
        None => title,
    }
}
