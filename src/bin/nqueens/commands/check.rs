//! `nqueens check`

use crate::args::{ProblemArgs, in_file};
use crate::session::Session;
use crate::verdict::{JudgeArgs, announce};
use nqueens_sat::Result;
use nqueens_sat::internal::Format;
use std::path::PathBuf;

/// Judge a list of boards, or a count
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  python3 queens.py | nqueens check 8\n  echo '[[1,3,0,2]]' | nqueens check 4 --partial\n  nqueens check 6 answer.txt --format svg > conflict.svg\n\nExit status: 0 right, 1 wrong, 3 cut off or unverified."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Grids, columns, pairs, JSON, Python or Java printing, or a count [default: standard input]
    boards: Option<PathBuf>,
    /// Allow missing boards
    #[arg(long)]
    partial: bool,
    /// How to draw the first conflict; svg and tikz go to standard output
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Format,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.judging.run());
    let (file, name, input) = args.problem.load_with_answer(args.boards.as_deref())?;
    let verdict = args.judging.judge(&file, &session).check(input, args.partial);
    announce(verdict.map_err(|error| in_file(&name, error))?, &file.problem, args.format)
}
