//! `nqueens count`

use crate::args::{EngineArgs, ProblemArgs, RunArgs};
use crate::{output, session::Session};
use nqueens_sat::internal::{Shard, count_share};
use nqueens_sat::{Problem, Result};
use std::path::PathBuf;

/// Count the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens count 12\n  nqueens count 16 --engine backtrack --unique\n  nqueens count 18 --engine backtrack --shard 3/64 --journal 3.journal"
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
    /// Count only share I of K, with I from 0; `merge` sums the shares' journals
    #[arg(long, value_name = "I/K", allow_hyphen_values = true)]
    shard: Option<String>,
    /// Record progress in FILE; the same command again resumes from it
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let problem = args.problem.load()?;
    let search = args.engine.search(&session)?.unique(args.unique);
    let shard: Option<Shard> = args.shard.as_deref().map(str::parse).transpose()?;
    let count = match (shard, args.journal.as_deref()) {
        (None, None) => search.count(&problem)?,
        (_, journal) => count_share(&search, &problem, shard.unwrap_or(Shard::WHOLE), journal)?,
    };
    print_count(&problem, args.unique, count, shard, args.json)
}

/// A share is never a bare number and has no `count` key, so no script takes it for the whole.
pub fn print_count(
    problem: &Problem,
    unique: bool,
    count: u128,
    shard: Option<Shard>,
    json: bool,
) -> Result<()> {
    let about = format!(r#""n":{},"unique":{unique}"#, problem.size());
    let line = match (shard, json) {
        (None, false) => count.to_string(),
        (None, true) => format!(r#"{{{about},"count":{count}}}"#),
        (Some(shard), false) => format!("share {shard}: {count}"),
        (Some(shard), true) => format!(
            r#"{{{about},"shard":{},"shards":{},"share_count":{count}}}"#,
            shard.index(),
            shard.shares()
        ),
    };
    output::print(format_args!("{line}\n"))
}
