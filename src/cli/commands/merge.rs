//! `nqueens merge`

use super::count::line::{Counted, Line};
use crate::cli::exit::{Exit, INCOMPLETE, Result};
use crate::cli::input::{input_name, open};
use crate::cli::output::{BoardOutput, Output, print};
use crate::cli::terminal::{note, warn_unused};
use crate::render::Format;
use crate::runtime::counted;
use crate::shard::{Merge, Merged, Total};
use crate::{Error, Problem, Solution};
use itertools::Itertools;
use std::path::PathBuf;

/// Slurm's default `MaxArraySize`: a task's index must be lower.
const ARRAY_SIZE: u32 = 1001;
/// Larger counts go in arrays of this many shards, each with an offset.
const ARRAY_SHARDS: u32 = 1000;

/// Join the journals of shards: sum a count, or give a search's board
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens count 12 --shard 0/2 --journal 0.journal
  nqueens count 12 --shard 1/2 --journal 1.journal
  nqueens merge 0.journal 1.journal")]
pub struct Args {
    /// Files that `count --journal` or `solve --journal` wrote, in any order
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// How to write a search's board [default: board]
    #[arg(long, value_enum, value_name = "F", conflicts_with = "json")]
    format: Option<Format>,
}

pub fn run(args: Args) -> Result<()> {
    let mut merge = Merge::default();
    for path in &args.journals {
        let name = input_name(Some(path));
        merge.add(&name, open(Some(path))?).map_err(|error| Exit::from(error).about(&name))?;
    }
    let missing = merge.missing();
    let merged = merge.answer().map_err(|error| match error {
        Error::Incomplete(_) if !missing.is_empty() => {
            Exit::new(INCOMPLETE, format_args!("{error}; run again with{}", arrays(&missing)))
        }
        _ => Exit::from(error),
    })?;
    match merged {
        Merged::Count(total) => print_count(&args, total),
        Merged::Search { problem, solution, .. } => print_board(&args, &problem, solution),
    }
}

fn print_board(args: &Args, problem: &Problem, solution: Option<Solution>) -> Result<()> {
    let format = if args.json { Format::Jsonl } else { args.format.unwrap_or(Format::Board) };
    let mut boards = BoardOutput::new(Output::open(None)?, format, problem)?;
    match solution {
        Some(solution) => boards.write(&solution)?,
        None => note("no solutions"),
    }
    boards.finish()
}

fn print_count(args: &Args, total: Total) -> Result<()> {
    if args.format.is_some() {
        warn_unused("--format", "on the journals of a count");
    }
    if total.repeats > 0 {
        note(format_args!(
            "left out {} of a shard that is already counted",
            counted(total.repeats, "journal")
        ));
    }
    let counted = Counted::Whole { count: total.count };
    print(
        Line { n: total.problem.size(), unique: total.unique, counted, stats: None }
            .text(args.json)?,
    )
}

/// The `sbatch` options that run the ascending `shards`, a line for each array.
fn arrays(shards: &[u32]) -> String {
    if shards.iter().all(|&shard| shard < ARRAY_SIZE) {
        return format!(" --array={}", ranges(shards, 0));
    }
    let array = |shards: &[u32]| {
        let offset = shards[0] / ARRAY_SHARDS * ARRAY_SHARDS;
        format!("\n  --array={} --export=ALL,OFFSET={offset}", ranges(shards, offset))
    };
    shards.chunk_by(|a, b| a / ARRAY_SHARDS == b / ARRAY_SHARDS).map(array).collect()
}

/// Ascending numbers, less `offset`, as `1,4-6`.
fn ranges(numbers: &[u32], offset: u32) -> String {
    let range =
        |run: &[u32]| [run[0], run[run.len() - 1]].map(|end| end - offset).iter().dedup().join("-");
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).join(",")
}
