//! `nqueens count`

mod beyond;
mod several;

use crate::args::{EngineArgs, RunArgs, TableArgs};
use crate::exit::{Exit, Result};
use crate::input::ProblemsArgs;
use crate::session::{Session, TimedStats};
use crate::terminal::note;
use crate::wording::no_solutions;
use nqueens_sat::Engine;
use nqueens_sat::shard::{Shard, count_share};
use std::path::PathBuf;

/// The largest board that the join takes.
const JOINED_SIZE: u32 = 32;

/// Count the solutions, estimate their number, or count them by square
///
/// Several problems, a range A..B or a folder give a row each, and --timeout is then for each.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens count 12\n  nqueens count 4..12\n  nqueens count 18 --engine join --unique\n  nqueens count 100 --estimate\n  nqueens count 8 --by-square --format svg -o heat.svg\n  nqueens count 22 --engine join --shard 3/64 --journal 3.journal"
)]
pub struct Args {
    #[command(flatten)]
    problems: ProblemsArgs,
    /// Count classes under the problem's symmetries
    #[arg(long, conflicts_with_all = ["estimate", "by_square"])]
    unique: bool,
    /// Print a JSON object, or one a line for several problems
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Give the count with a 95% interval, for boards too large to count
    #[arg(long, conflicts_with_all = ["engine", "plain", "solver"])]
    estimate: bool,
    /// Go on until the interval is within this fraction of the estimate [default: 0.02]
    #[arg(long, value_name = "E", requires = "estimate", value_parser = parse_error, allow_negative_numbers = true)]
    error: Option<f64>,
    /// The same seed gives the same estimate [default: drawn, and printed]
    #[arg(long, value_name = "S", requires = "estimate")]
    seed: Option<u64>,
    /// Estimate by dives even where counting is quicker
    #[arg(long, requires = "estimate")]
    dive: bool,
    /// For each square, count the solutions that use it; with --estimate, give their share
    #[arg(long)]
    by_square: bool,
    /// Count only share I of K, with I from 0; `merge` sums the shares' journals
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, conflicts_with_all = ["estimate", "by_square"])]
    shard: Option<String>,
    /// Record progress in FILE; the same command again resumes from it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["estimate", "by_square"])]
    journal: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

fn parse_error(text: &str) -> Result<f64, &'static str> {
    let error = text
        .strip_suffix('%')
        .map_or(text.parse(), |per_cent| per_cent.parse().map(|error: f64| error / 100.0));
    error
        .ok()
        .filter(|&error| error > 0.0 && error < 1.0)
        .ok_or("write a fraction between 0 and 1, such as 0.02, or 2%")
}

pub fn run(args: Args) -> Result<()> {
    let one_row = (args.table.format.is_some() && !args.by_square)
        .then(|| vec![args.problems.only().unwrap_or("-".as_ref()).into()]);
    if let Some(sources) = args.problems.several()?.or(one_row) {
        return several::run(&args, &sources);
    }
    let session = Session::start(&args.run);
    let file = args.problems.constraints.load(args.problems.only())?;
    args.engine.note_reencoding(&file);
    let (search, output) =
        (args.engine.apply(session.search())?.unique(args.unique), args.table.open()?);
    if args.estimate || args.by_square {
        return beyond::run(&args, &session, search, &file, output);
    }
    let problem = &file.problem;
    if args.engine.engine()? == Engine::Sat && problem.size() <= JOINED_SIZE {
        session.tip_if_long(
            "tip: the native --engine join counts far more quickly than this SAT engine",
        );
    }
    let counted = match (
        args.shard.as_deref().map(str::parse::<Shard>).transpose()?,
        args.journal.as_deref(),
    ) {
        (None, None) => Counted::Whole { count: search.count(problem)? },
        (None, journal) => {
            Counted::Whole { count: count_share(&search, problem, Shard::WHOLE, journal)? }
        }
        (Some(shard), journal) => Counted::Share {
            shard: shard.index(),
            shards: shard.shares(),
            share_count: count_share(&search, problem, shard, journal)?,
        },
    };
    if output.is_terminal() && matches!(counted, Counted::Whole { count: 0 }) {
        note(no_solutions(&file));
    }
    let line = Line {
        n: problem.size(),
        unique: args.unique,
        counted,
        stats: args.run.stats.then(|| session.stats()),
    };
    args.table.finish(output, line.text(args.json)?)
}

/// A share is never a bare number and has no `count` key, so no script takes it for the whole.
#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Counted {
    Whole { count: u128 },
    Share { shard: u32, shards: u32, share_count: u128 },
}

#[derive(serde::Serialize)]
pub struct Line {
    pub n: u32,
    pub unique: bool,
    #[serde(flatten)]
    pub counted: Counted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<TimedStats>,
}

impl Line {
    pub fn text(&self, json: bool) -> Result<String> {
        Ok(match self.counted {
            _ if json => serde_json::to_string(self).map_err(Exit::usage)? + "\n",
            Counted::Whole { count } => format!("{count}\n"),
            Counted::Share { shard, shards, share_count } => {
                format!("share {shard}/{shards}: {share_count}\n")
            }
        })
    }
}
