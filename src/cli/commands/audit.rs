//! `nqueens audit`

use crate::cli::exit::Result;
use crate::cli::input::ProblemArgs;
use crate::cli::judges::{BatchArgs, Subject, args::NumberingArgs};
use std::path::PathBuf;

/// Judge somebody's CNF: are its models exactly the solutions?
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens audit 8 mine.cnf
  nqueens audit 8 submissions/
  nqueens audit 8 mine.cnf --numbering 101,100,1 --format svg > witness.svg
  nqueens audit 1..10 --run 'python3 {file} {n} {out}' submissions/ --format csv

By default the numbering is found from the formula's name comments, or from its clauses.

Exit status: 0 right, 1 wrong or a program's crash, time-out or failed build, 2 not DIMACS or an unknown numbering, 3 unverified.")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// DIMACS files in any encoding, or folders of them [default: standard input]
    #[arg(value_name = "CNF")]
    formulas: Vec<PathBuf>,
    #[command(flatten)]
    numbering: NumberingArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: Args) -> Result<()> {
    let with_numbering = args.numbering.load()?;
    args.batch.judge(Subject::Formulas, &args.problem, &args.formulas, |it| Ok(with_numbering(it)))
}
