//! `nqueens compare`

use crate::args::{ProblemArgs, RunArgs};
use crate::{output::Output, session::Session};
use nqueens_sat::Result;
use nqueens_sat::internal::{Measurement, Table, compare};
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum TableFormat {
    Table,
    Csv,
    Markdown,
    Latex,
    Svg,
}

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
    let problem = args.problem.load()?;
    let mut output = Output::open(args.output.as_deref())?;
    let row = |one: Measurement| {
        vec![
            one.encoding,
            one.stats.variables.to_string(),
            one.stats.clauses.to_string(),
            one.conflicts.to_string(),
            format!("{:.2}", 1000.0 * one.time.as_secs_f64()),
        ]
    };
    let table = Table {
        header: ["encoding", "variables", "clauses", "conflicts", "time (ms)"]
            .map(String::from)
            .to_vec(),
        rows: compare(&problem, args.implied, args.lean, args.all, session.control())?
            .into_iter()
            .map(row)
            .collect(),
    };
    let text = match args.format {
        TableFormat::Table => table.text(),
        TableFormat::Csv => table.csv(),
        TableFormat::Markdown => table.markdown(),
        TableFormat::Latex => table.latex(),
        TableFormat::Svg => table.svg(&format!(
            "At-most-one encodings at n = {}: {}",
            problem.size(),
            if args.all { "every board" } else { "the first board" }
        )),
    };
    output.append(text.as_bytes())?;
    output.commit()
}
