//! `nqueens count`

use crate::args::{EngineArgs, RunArgs};
use crate::exit::Result;
use crate::input::ProblemArgs;
use crate::output::{print, print_json};
use crate::session::{Session, TimedStats};
use nqueens_sat::Problem;
use nqueens_sat::shard::{Shard, count_share};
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
    let file = args.problem.load()?;
    args.engine.note_reencoding(&file);
    let problem = file.problem;
    let search = args.engine.apply(session.search())?.unique(args.unique);
    let shard: Option<Shard> = args.shard.as_deref().map(str::parse).transpose()?;
    let count = match (shard, args.journal.as_deref()) {
        (None, None) => search.count(&problem)?,
        (_, journal) => count_share(&search, &problem, shard.unwrap_or(Shard::WHOLE), journal)?,
    };
    print_count(
        &problem,
        args.unique,
        count,
        shard,
        args.json,
        args.run.stats.then(|| session.stats()),
    )
}

/// A share is never a bare number and has no `count` key, so no script takes it for the whole.
pub fn print_count(
    problem: &Problem,
    unique: bool,
    count: u128,
    shard: Option<Shard>,
    json: bool,
    stats: Option<TimedStats>,
) -> Result<()> {
    #[derive(serde::Serialize)]
    #[serde(untagged)]
    enum Counted {
        Whole { count: u128 },
        Share { shard: u32, shards: u32, share_count: u128 },
    }
    #[derive(serde::Serialize)]
    struct Line {
        n: u32,
        unique: bool,
        #[serde(flatten)]
        counted: Counted,
        #[serde(skip_serializing_if = "Option::is_none")]
        stats: Option<TimedStats>,
    }
    let counted = match (shard, json) {
        (None, false) => return print(format_args!("{count}\n")),
        (Some(shard), false) => return print(format_args!("share {shard}: {count}\n")),
        (None, true) => Counted::Whole { count },
        (Some(shard), true) => {
            Counted::Share { shard: shard.index(), shards: shard.shares(), share_count: count }
        }
    };
    print_json(&Line { n: problem.size(), unique, counted, stats })
}
