//! `nqueens count`

mod beyond;
pub mod line;
mod several;

use crate::cli::args::{EngineArgs, RunArgs, TableArgs, seed_or_drawn};
use crate::cli::exit::Result;
use crate::cli::input::ProblemsArgs;
use crate::cli::session::Session;
use crate::cli::terminal::{note, tip};
use crate::cli::wording::no_solutions;
use crate::shard::{Shard, count_share};
use crate::{Engine, Problem, ProblemFile, Remedy, Search};
use line::{Counted, Line};
use std::path::{Path, PathBuf};

const USUAL_ERROR: f64 = 0.02;

/// Count the solutions, estimate their number, or count them by square
///
/// Several problems, a range A..B or a folder give a row each, and --timeout is then for each.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens count 12
  nqueens count 4..12
  nqueens count 18 --unique
  nqueens count 12 --engine sat --stats
  nqueens count 100 --estimate
  nqueens count 8 --by-square --format svg -o heat.svg
  nqueens count 22 --engine join --shard 3/64 --journal 3.journal")]
pub struct Args {
    #[command(flatten)]
    problems: ProblemsArgs,
    /// Count classes under the problem's symmetries
    #[arg(long, conflicts_with_all = ["estimate", "by_square"])]
    unique: bool,
    /// Print a JSON object, or one per line for several problems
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
    /// Estimate by dives (random descents to a board) even where counting is quicker
    #[arg(long, requires = "estimate")]
    dive: bool,
    /// For each square, count the solutions that use it; with --estimate, give their fraction
    #[arg(long)]
    by_square: bool,
    /// Count only shard I of K, with I from 0; `merge` sums the shards' journals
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
    let error = match text.strip_suffix('%') {
        Some(per_cent) => per_cent.parse().map(|per_cent: f64| per_cent / 100.0),
        None => text.parse(),
    };
    error
        .ok()
        .filter(|&error| error > 0.0 && error < 1.0)
        .ok_or("write a fraction between 0 and 1, such as 0.02, or 2%")
}

impl Args {
    fn search(&self, session: &Session) -> Result<Search> {
        // The statistics are the sat engine's, and so are shards, which must fit those of any other
        // machine and release. But a journal that exists keeps its own engine.
        let means_sat = self.run.stats || self.shard.is_some();
        let is_resumed = self.journal.as_ref().is_some_and(|journal| journal.exists());
        let default = if means_sat && !is_resumed { Engine::Sat } else { Engine::Auto };
        let search = self.engine.apply(session.search(), default)?.unique(self.unique);
        if !self.estimate {
            return Ok(search);
        }
        self.engine.warn_of_flags_that_dives_ignore();
        Ok(search.seed(seed_or_drawn(self.seed)).always_dive(self.dive))
    }

    fn load(&self, source: Option<&Path>) -> Result<ProblemFile> {
        let constraints = &self.problems.constraints;
        if self.estimate || self.by_square {
            constraints.load(source)
        } else {
            constraints.load_boards_or_classes(source)
        }
    }

    fn error(&self) -> f64 {
        self.error.unwrap_or(USUAL_ERROR)
    }
}

/// What to say of an estimate that was stopped before it was within `error`.
fn shortfall(error: f64) -> String {
    // Fewer digits hide the rounding in the product.
    let per_cent = (100.0 * error) as f32;
    format!("the run ended before the interval was within {per_cent}%")
}

/// Points to `--estimate` if a count will be slow, and says whether it did.
fn tip_to_estimate(args: &Args, search: &Search, problem: &Problem) -> bool {
    // Whoever keeps a journal or makes shards expects a long count.
    let is_due = !args.estimate
        && args.journal.is_none()
        && args.shard.is_none()
        && search.quicker_counts(problem).contains(&Remedy::Estimate);
    if is_due {
        tip(Remedy::Estimate);
    }
    is_due
}

pub fn run(mut args: Args) -> Result<()> {
    if let Some(sources) = args.problems.several()? {
        return several::run(&args, &sources);
    }
    if args.table.format.is_some() && !args.by_square {
        return several::run(&args, &args.problems.only_as_list());
    }
    let mut session = Session::start(&args.run);
    let file = args.load(args.problems.only())?;
    args.unique |= file.is_unique();
    args.engine.note_reencoding(&file);
    let search = args.search(&session)?;
    session.set_job(&search, &file.problem);
    let output = args.table.open()?;
    tip_to_estimate(&args, &search, &file.problem);
    if args.by_square {
        return beyond::by_square(&args, &session, &search, &file, output);
    }
    if args.estimate {
        return beyond::estimate(&args, &session, &search, &file, output);
    }
    let counted = count(&args, &search, &file.problem)?;
    if output.is_terminal() && matches!(counted, Counted::Whole { count: 0 }) {
        note(no_solutions(&file));
    }
    let stats = args.run.stats.then(|| session.stats());
    let line = Line { n: file.problem.size(), unique: args.unique, counted, stats };
    output.finish(line.text(args.json)?)
}

fn count(args: &Args, search: &Search, problem: &Problem) -> Result<Counted> {
    let journal = args.journal.as_deref();
    if let Some(shard) = &args.shard {
        let shard: Shard = shard.parse()?;
        let share_count = count_share(search, problem, shard, journal)?;
        return Ok(Counted::Shard { shard: shard.index(), shards: shard.shares(), share_count });
    }
    let count = match journal {
        Some(_) => count_share(search, problem, Shard::WHOLE, journal)?,
        None => search.count(problem)?,
    };
    Ok(Counted::Whole { count })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_error_is_written_as_it_was_given() {
        assert!(super::shortfall(1e-6).ends_with("within 0.0001%"));
    }
}
