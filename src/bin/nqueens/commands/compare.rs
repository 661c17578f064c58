//! `nqueens compare`

use crate::args::RunArgs;
use crate::exit::Result;
use crate::input::ProblemArgs;
use crate::output::Output;
use crate::session::Session;
use nqueens_sat::Amo;
use nqueens_sat::experiment::Comparison;
use nqueens_sat::render::{Table, TableFormat};
use std::path::PathBuf;

/// Compare the encodings: variables, clauses, conflicts and time to the first board
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nqueens compare 30\n  nqueens compare 8 --all --format latex")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// How to write the table
    #[arg(long, value_enum, value_name = "F", default_value = "table")]
    format: TableFormat,
    /// Measure listing every board, not only the first
    #[arg(long)]
    all: bool,
    /// Add "at least one queen a column"
    #[arg(long)]
    implied: bool,
    /// Use the papers' smaller forms
    #[arg(long)]
    lean: bool,
    /// Write to this file, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let problem = args.problem.load()?.problem;
    let output = Output::open(args.output.as_deref())?;
    let mut comparison = Comparison::default();
    (comparison.implied, comparison.lean, comparison.all) = (args.implied, args.lean, args.all);
    let mut table = Table::new(&["encoding", "variables", "clauses", "conflicts", "time (ms)"]);
    for amo in Amo::CONCRETE {
        let one = comparison.measure(&session.search(), &problem, amo)?;
        let figures = [one.stats.variables, one.stats.clauses, one.stats.conflicts]
            .map(|figure| figure.to_string());
        table.rows.push(
            [
                &[amo.to_string()][..],
                &figures,
                &[format!("{:.2}", 1000.0 * one.time.as_secs_f64())],
            ]
            .concat(),
        );
    }
    let goal = if args.all { "every board" } else { "the first board" };
    output.finish(
        table.render(
            args.format,
            &format!("At-most-one encodings at n = {}: {goal}", problem.size()),
        ),
    )
}
