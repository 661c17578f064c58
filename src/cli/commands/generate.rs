//! `nqueens generate`

use crate::cli::args::{RandomArgs, RunArgs};
use crate::cli::exit::Result;
use crate::cli::output::{self, Output};
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::cli::wording::name_of;
use crate::experiment::Satisfiability;
use crate::runtime::counted;
use std::path::PathBuf;

/// Write a random problem, or a suite of them with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens generate diagonals 14 --constraints 10 --seed 1 | nqueens count
  nqueens generate completion 8 --constraints 2 --one-solution
  nqueens generate blocked 30 --constraints 690 --instances 20 --cnf -o suite")]
pub struct Args {
    #[command(flatten)]
    random: RandomArgs,
    /// How many given queens, blocked squares or excluded diagonals
    #[arg(long, value_name = "M")]
    constraints: usize,
    /// Make a puzzle with exactly one solution, adding constraints past M as needed
    #[arg(long)]
    one_solution: bool,
    /// Pass over the seed's problems of the other kind
    #[arg(long, value_enum, value_name = "KIND")]
    only: Option<Satisfiability>,
    /// Write K problems and an answers.csv into the folder of -o
    #[arg(long, value_name = "K", requires = "output", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    instances: Option<u64>,
    /// Write each problem's formula too, with its answer in a comment
    #[arg(long, requires = "instances")]
    cnf: bool,
    /// The file, or with --instances the folder, which must be empty or new
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let generator = args.random.generator()?.one_solution(args.one_solution).only(args.only);
    let search = session.search();
    if let (Some(instances), Some(folder)) = (args.instances, &args.output) {
        let suite = generator.suite(&search, args.constraints, instances, args.cnf, folder)?;
        let _no_abrupt_end = output::writing();
        suite.commit()?;
        let problems = counted(instances, "problem");
        note(format_args!("wrote {problems} and answers.csv in {}", name_of(folder)));
        return Ok(());
    }
    let output = Output::open(args.output.as_deref())?;
    output.finish(generator.instance(&search, args.constraints, 0)?.to_json() + "\n")
}
