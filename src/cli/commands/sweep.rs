//! `nqueens sweep`

use crate::cli::args::{RandomArgs, RunArgs, TableArgs};
use crate::cli::exit::{Exit, INCOMPLETE, Result};
use crate::cli::session::Session;
use crate::runtime::counted;
use std::ops::RangeInclusive;

/// The most numbers of constraints in one sweep: each is a row of its table.
const POINTS: usize = 100_000;

/// Solve random problems at each number of constraints: the fraction satisfiable, and the cost
///
/// --timeout is for each instance. Those that time out are counted apart, and make the status 3.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens sweep diagonals 14 --constraints 1..20 --instances 200 --format svg -o sweep.svg")]
pub struct Args {
    #[command(flatten)]
    random: RandomArgs,
    /// The numbers of constraints, with both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    constraints: RangeInclusive<usize>,
    /// Take every D-th number of constraints
    #[arg(long, value_name = "D", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    step: u32,
    /// The problems at each number
    #[arg(long, value_name = "K", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    instances: u64,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    match (from.parse(), to.trim_start_matches('=').parse()) {
        (Ok(from), Ok(to)) if from <= to => Ok(from..=to),
        _ => Err("write the smaller number first, as in 1..20"),
    }
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run.without_timeout());
    let constraints: Vec<usize> =
        args.constraints.step_by(args.step as usize).take(POINTS + 1).collect();
    if constraints.len() > POINTS {
        return Err(Exit::usage(format_args!(
            "a sweep has at most {POINTS} points: use a larger --step"
        )));
    }
    let output = args.table.open()?;
    let sweep = args.random.generator()?.sweep(
        &session.search(),
        &constraints,
        args.instances,
        args.run.timeout,
    )?;
    output.finish(sweep.render(args.table.format()))?;
    match sweep.points.iter().map(|point| point.timed_out).sum::<u64>() {
        0 => Ok(()),
        open => Err(Exit::new(
            INCOMPLETE,
            format_args!("{} timed out; the costs are of the others", counted(open, "instance")),
        )),
    }
}
