//! `nqueens audit`

use crate::exit::Result;
use crate::input::ProblemArgs;
use crate::verdict::{JudgeArgs, NumberingArgs};
use nqueens_sat::render::Format;
use std::path::PathBuf;

/// Judge somebody's CNF: are its models exactly the solutions?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens audit 8 mine.cnf\n  nqueens audit 8 submissions/\n  nqueens audit 8 mine.cnf --numbering 101,100,1 --format svg > witness.svg\n\nBy default the numbering is found from the formula's name comments, or from its clauses.\n\nExit status: 0 right, 1 wrong, 2 not DIMACS or an unknown numbering, 3 unverified."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// DIMACS files in any encoding, or folders of them [default: standard input]
    #[arg(value_name = "CNF")]
    formulas: Vec<PathBuf>,
    #[command(flatten)]
    numbering: NumberingArgs,
    /// How to draw the first witness; svg and tikz go to standard output
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Format,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (_session, judge) = args.judging.start(&args.problem, &args.formulas)?;
    let judge = args.numbering.apply(judge)?;
    args.judging.judge_all(judge.problem(), &args.formulas, args.format, |input| judge.audit(input))
}
