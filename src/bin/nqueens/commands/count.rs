//! `nqueens count`

use crate::args::{EngineArgs, ProblemArgs, RunArgs};
use crate::{output, session::Session};
use nqueens_sat::Result;

/// Count the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens count 12\n  nqueens count 16 --engine backtrack --unique"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Count classes under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let problem = args.problem.load()?;
    let count = args.engine.search(&session)?.unique(args.unique).count(&problem)?;
    if args.json {
        return output::print(format_args!(
            "{{\"n\":{},\"unique\":{},\"count\":{count}}}\n",
            problem.size(),
            args.unique
        ));
    }
    output::print(format_args!("{count}\n"))
}
