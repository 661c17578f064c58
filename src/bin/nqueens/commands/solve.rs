//! `nqueens solve`

use crate::args::{EngineArgs, RunArgs, seed_or_drawn};
use crate::exit::{Exit, Result};
use crate::input::ProblemArgs;
use crate::output::{BoardOutput, Output, note_ending};
use crate::session::Session;
use crate::terminal::{colour_on, note, tip, warn_unused};
use crate::wording::{constraint_flags, counted, no_solutions, unsettled};
use nqueens_sat::render::{Format, Order};
use nqueens_sat::shard::{Shard, find_in_share, list_share};
use nqueens_sat::verify::{Explanation, explain};
use nqueens_sat::{Engine, Error, Problem, ProblemFile, Search};
use std::{io::IsTerminal, ops::ControlFlow, path::PathBuf};

/// A longer drawing of an explanation would only flood the terminal.
const DRAWN_BYTES: usize = 1 << 17;

/// List the solutions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens solve 8
  nqueens solve 4 --format leetcode
  nqueens solve 100 --random --limit 10 --format columns
  nqueens solve 1000000 --limit 1 --format columns
  nqueens solve 6 --queen a1 --block c3 --explain
  nqueens solve 62 --sort --limit 1 --journal least.journal")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// Draw the boards at random: one, or as many distinct ones as --limit says
    #[arg(long)]
    random: bool,
    /// The same seed gives the same random boards [default: drawn, and printed]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
    /// Draw by dives (random descents to a board) even where listing every board is quicker
    #[arg(long, requires = "random")]
    dive: bool,
    /// One board for each class under the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// List in lexicographic order of columns
    #[arg(long)]
    sort: bool,
    /// How to write the boards
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Format,
    /// Short for --format jsonl, and with --explain an explanation as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// If there is no solution, name and draw a minimal set of constraints that has none
    #[arg(long)]
    explain: bool,
    /// List only share I of K, with I from 0; the shares are disjoint and complete
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, conflicts_with_all = ["random", "explain"])]
    shard: Option<String>,
    /// With --limit 1, record progress in FILE; the same command again resumes from it, and `merge` joins the shares' journals
    #[arg(long, value_name = "FILE", conflicts_with = "random")]
    journal: Option<PathBuf>,
    /// Write to this file, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    fn format(&self) -> Format {
        if self.json { Format::Jsonl } else { self.format }
    }

    fn shard(&self) -> Result<Option<Shard>> {
        Ok(self.shard.as_deref().map(str::parse).transpose()?)
    }

    fn search(&self, session: &Session) -> Result<Search> {
        let search = self.engine.apply(session.search(), Engine::Sat)?.unique(self.unique);
        let search = search.sort(self.sort || self.format() == Format::Leetcode);
        Ok(match self.limit {
            Some(limit) => search.limit(limit),
            None if self.random => search.limit(1),
            None => search,
        })
    }

    /// Whether the boards are to be the first in sorted order. A share's least are out of reach.
    fn wants_the_least(&self, search: &Search, problem: &Problem) -> bool {
        let is_limited_share = self.shard.is_some() && self.limit.is_some();
        self.sort || (!is_limited_share && self.format().needs_sorted_search(search, problem))
    }
}

pub fn run(mut args: Args) -> Result<()> {
    if args.journal.is_some() && args.limit != Some(1) {
        return Err(Exit::usage(
            "--journal needs --limit 1: a journal cannot know which boards of a listing have reached \
             their reader, so a resumed one would lose or repeat some; divide it with --shard instead",
        ));
    }
    let shard = args.shard()?;
    let mut session = Session::start(&args.run);
    session.shows_json_stats = args.json;
    let file = args.problem.load_boards_or_classes()?;
    args.unique |= file.is_unique();
    args.engine.note_reencoding(&file);
    let format = args.format();
    let search = args.search(&session)?;
    // Shares must all have one engine.
    let is_free = !args.engine.is_named() && !args.random && shard.is_none();
    if is_free && std::io::stderr().is_terminal() && !format.is_picture() {
        search.quicker_listing(&file.problem).into_iter().for_each(tip);
    }
    // A share may be small however many solutions there are.
    if shard.is_none() {
        format.admit(&search, &file.problem)?;
    }
    let output = Output::open(args.output.as_deref())?;
    let on_terminal = output.is_terminal();
    let mut boards = BoardOutput::new(output, format, &file.problem)?;
    if args.random {
        write_random(&args, &search, &file.problem, &mut boards)?;
    } else {
        write_found(&args, &session, &file, &mut boards)?;
    }

    let found = boards.written();
    let has_none = found == 0 && args.limit != Some(0);
    if has_none && args.explain {
        note("no solutions");
        // Another engine may be unable to search the far emptier boards that this tries.
        let search = session.search();
        show_explanation(explain(&search, &file.problem)?, &args, &file, boards)?;
    } else {
        match shard.filter(|&shard| shard != Shard::WHOLE) {
            Some(shard) if has_none => note(format_args!("share {shard} has no board")),
            None if has_none => note(no_solutions(&file)),
            _ => {}
        }
        boards.finish()?;
    }
    note_ending(args.output.as_deref(), format);
    if args.explain && !has_none {
        warn_unused("--explain", "unless the search shows that there is no solution");
    }
    if on_terminal && found > 0 && !args.random {
        let noun = if args.unique { "fundamental solution" } else { "solution" };
        let reason = if args.limit == Some(found) { ", as --limit asked" } else { "" };
        let part = shard.map_or(String::new(), |shard| format!(" in share {shard}"));
        note(format_args!("{}{part}{reason}", counted(found, noun)));
    }
    Ok(())
}

fn write_random(
    args: &Args,
    search: &Search,
    problem: &Problem,
    boards: &mut BoardOutput,
) -> Result<()> {
    let search = search.clone().seed(seed_or_drawn(args.seed)).always_dive(args.dive);
    let sample = search.sample(problem)?;
    if sample.solutions.is_empty() {
        return Ok(());
    }
    if sample.is_uniform {
        note("exactly uniform: drawn from all the solutions");
    } else {
        note("nearly uniform: drawn by weighted dives");
        args.engine.warn_of_flags_that_dives_ignore();
    }
    sample.solutions.iter().try_for_each(|solution| boards.write(solution))
}

fn write_found(
    args: &Args,
    session: &Session,
    file: &ProblemFile,
    boards: &mut BoardOutput,
) -> Result<()> {
    let problem = &file.problem;
    let shard = args.shard()?.unwrap_or(Shard::WHOLE);
    let search = args.search(session)?;
    let wants_the_least = args.wants_the_least(&search, problem);
    let search = search.sort(wants_the_least);
    let ended = if let Some(journal) = &args.journal {
        let found = find_in_share(&search, problem, shard, journal);
        found.map(|solution| solution.iter().try_for_each(|solution| boards.write(solution)))
    } else if args.format() == Format::Leetcode && !wants_the_least {
        let mut order = Order::new(args.format(), false);
        let hold = |solution| {
            let _always_held = order.pass(solution);
            ControlFlow::Continue(())
        };
        list_share(&search, problem, shard, hold)
            .map(|()| order.finish().iter().try_for_each(|solution| boards.write(solution)))
    } else {
        boards.list(&search, problem, shard)
    };
    let seeks_the_least = wants_the_least && args.limit.is_some() && shard == Shard::WHOLE;
    if matches!(ended, Err(Error::TimedOut | Error::Interrupted))
        && seeks_the_least
        && boards.written() == 0
    {
        note(unsettled(session.monitor.best_so_far(), file));
    }
    ended?
}

/// A picture or JSON takes the place of the empty list of `boards`. A drawing in text goes with the
/// words to standard error, where no script can take it for a solution.
fn show_explanation(
    explanation: Explanation,
    args: &Args,
    file: &ProblemFile,
    boards: BoardOutput,
) -> Result<()> {
    if let Some(crowding) = &explanation.crowding {
        note(crowding);
    }
    let flags = constraint_flags(&explanation.core, file.notation).join(" ");
    note(format!("{}\n  {flags}", explanation.heading(file.notation)).trim_end());
    if let Some(stopped) = explanation.stopped {
        return Err(Exit::from(stopped));
    }
    if args.json {
        return boards.into_output().finish(explanation.to_json() + "\n");
    }
    let format = args.format();
    let figure = explanation.figure().notation(file.notation);
    let drawing = figure.draw(format, colour_on(&std::io::stderr()));
    if format.is_picture() {
        return boards.into_output().finish(drawing?);
    }
    if let Ok(drawing) = drawing
        && drawing.len() < DRAWN_BYTES
    {
        note(drawing.trim_end());
    }
    boards.finish()
}
