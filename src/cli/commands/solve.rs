//! `nqueens solve`

use crate::cli::args::{EngineArgs, RunArgs, seed_or_drawn};
use crate::cli::exit::{Exit, Result};
use crate::cli::input::ProblemArgs;
use crate::cli::output::{BoardOutput, Output};
use crate::cli::session::Session;
use crate::cli::terminal::{colour_on, note, tip, warn_unused};
use crate::cli::wording::{constraint_flags, no_solutions, unsettled};
use crate::render::{Format, Order};
use crate::runtime::counted;
use crate::shard::{Shard, find_in_share, list_share};
use crate::verify::{Explanation, explain};
use crate::{Engine, Error, ProblemFile, Sample, Search};
use std::{io::IsTerminal, ops::ControlFlow, path::PathBuf};

/// A longer drawing of an explanation would only flood the terminal.
const DRAWN_BYTES: usize = 1 << 17;
const JOURNAL_NEEDS_LIMIT: &str = "--journal needs --limit 1: a journal cannot know which boards of a \
    listing have reached their reader, so a resumed one would lose or repeat some; divide it with \
    --shard instead";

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
    /// The number of the first column, in the formats columns and jsonl. --queen and --block always count from 0
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=1))]
    origin: u32,
    /// Short for --format jsonl, and with --explain an explanation as JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// If there is no solution, name and draw a minimal set of constraints that has none
    #[arg(long)]
    explain: bool,
    /// List only shard I of K, with I from 0; the shards are disjoint and complete
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, conflicts_with_all = ["random", "explain"])]
    shard: Option<String>,
    /// With --limit 1, record progress in FILE; the same command again resumes from it, and `merge` joins the shards' journals
    #[arg(long, value_name = "FILE", conflicts_with = "random")]
    journal: Option<PathBuf>,
    /// Write to this file, which appears only when it is complete; its extension sets the default format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Where the boards come from.
enum Source {
    Random {
        seed: Option<u64>,
        always_dive: bool,
    },
    /// A search for one board, which can be resumed.
    Journal(PathBuf),
    Listing,
}

/// What the arguments ask for.
struct Job {
    file: ProblemFile,
    search: Search,
    source: Source,
    shard: Option<Shard>,
    format: Format,
    origin: u32,
    unique: bool,
    limit: Option<u64>,
    /// Whether the boards are the first in sorted order.
    is_sorted: bool,
    explains_in_json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut session = Session::start(&args.run);
    session.shows_json_stats = args.json;
    let job = Job::new(&args, &session)?;
    let Job { file, search, format, .. } = &job;
    session.set_job(search, &file.problem);
    // A shard may be small however many solutions there are, and all shards must have one engine.
    if job.shard.is_none() {
        format.admit(search, &file.problem)?;
        if std::io::stderr().is_terminal() && !args.random && !format.is_picture() {
            job.note_a_long_listing(&args.engine);
        }
    }
    let output = Output::open(args.output.as_deref())?;
    let on_terminal = output.is_terminal();
    let open = if job.origin == 1 { BoardOutput::from_one } else { BoardOutput::new };
    let mut boards = open(output, *format, &file.problem)?;
    job.write(&args.engine, &session, &mut boards)?;

    let found = boards.written();
    let has_none = found == 0 && job.limit != Some(0);
    if has_none && args.explain {
        note("no solutions");
        // Another engine may be unable to search the far emptier boards that this tries.
        job.show_explanation(explain(&session.search(), &file.problem)?, boards)?;
    } else {
        match job.shard.filter(|&shard| shard != Shard::WHOLE) {
            Some(shard) if has_none => note(format_args!("shard {shard} has no board")),
            None if has_none => note(no_solutions(file)),
            _ => {}
        }
        boards.finish()?;
    }
    if args.explain && !has_none {
        warn_unused("--explain", "unless the search shows that there is no solution");
    }
    if on_terminal && found > 0 && !args.random {
        note(job.summary(found));
    }
    Ok(())
}

impl Job {
    fn new(args: &Args, session: &Session) -> Result<Job> {
        let source = match &args.journal {
            None if args.random => Source::Random { seed: args.seed, always_dive: args.dive },
            None => Source::Listing,
            Some(journal) if args.limit == Some(1) => Source::Journal(journal.clone()),
            Some(_) => return Err(Exit::usage(JOURNAL_NEEDS_LIMIT)),
        };
        let shard: Option<Shard> = args.shard.as_deref().map(str::parse).transpose()?;
        let file = args.problem.load_boards_or_classes()?;
        args.engine.note_reencoding(&file);
        let format = if args.json { Format::Jsonl } else { args.format };
        if args.origin == 1 && !matches!(format, Format::Columns | Format::Jsonl) {
            warn_unused("--origin", "without --format columns or jsonl");
        } else if args.origin == 1 && args.problem.constraints.has_numbered_square() {
            note("note: --origin is for the output; --queen and --block count from 0");
        }
        let unique = args.unique || file.is_unique();
        let limit = args.limit.or(args.random.then_some(1));
        let search = args.engine.apply(session.search(), Engine::Sat)?.unique(unique);
        let search = limit.into_iter().fold(search, Search::limit);
        // The least boards of a shard are out of reach.
        let is_limited_shard = shard.is_some() && limit.is_some();
        let is_sorted = args.sort
            || (args.random && format == Format::Leetcode)
            || (!is_limited_shard && format.needs_sorted_search(&search, &file.problem));
        let search = search.sort(is_sorted);
        Ok(Job {
            file,
            search,
            source,
            shard,
            format,
            origin: args.origin,
            unique,
            limit,
            is_sorted,
            explains_in_json: args.json,
        })
    }

    fn note_a_long_listing(&self, engine: &EngineArgs) {
        // A sorted list that is too long is refused, with advice of its own.
        if !self.is_sorted && self.search.is_endless(&self.file.problem) {
            note("note: this list has no practical end; --limit K stops after K boards");
        } else if !engine.is_named() {
            self.search.quicker_listing(&self.file.problem).into_iter().for_each(tip);
        }
    }

    fn write(
        &self,
        engine: &EngineArgs,
        session: &Session,
        boards: &mut BoardOutput,
    ) -> Result<()> {
        let (search, problem) = (&self.search, &self.file.problem);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let found = match &self.source {
            &Source::Random { seed, always_dive } => {
                let search = search.clone().seed(seed_or_drawn(seed)).always_dive(always_dive);
                let sample = search.sample(problem)?;
                note_uniformity(&sample, engine);
                return boards.write_all(&sample.solutions);
            }
            Source::Journal(journal) => find_in_share(search, problem, shard, journal)
                .map(|solution| boards.write_all(solution.as_slice())),
            Source::Listing if self.format == Format::Leetcode && !self.is_sorted => {
                let mut order = Order::new(self.format, self.is_sorted);
                list_share(search, problem, shard, |solution| {
                    let _none_can_be_written_yet = order.pass(solution);
                    ControlFlow::Continue(())
                })?;
                return boards.write_all(&order.finish());
            }
            Source::Listing => boards.list(search, problem, shard),
        };
        let seeks_the_least = self.is_sorted && self.limit.is_some() && shard == Shard::WHOLE;
        let is_stopped = matches!(found, Err(Error::TimedOut | Error::Interrupted));
        if is_stopped && seeks_the_least && boards.written() == 0 {
            note(unsettled(session.monitor.best_so_far(), &self.file, self.origin));
        }
        found?
    }

    fn summary(&self, found: u64) -> String {
        let noun = if self.unique { "fundamental solution" } else { "solution" };
        let part = self.shard.map_or(String::new(), |shard| format!(" in shard {shard}"));
        let reason = if self.limit == Some(found) { ", as --limit asked" } else { "" };
        format!("{}{part}{reason}", counted(found, noun))
    }

    /// A picture or JSON takes the place of the empty list of `boards`. A drawing in text goes with
    /// the words to standard error, where no script can take it for a solution.
    fn show_explanation(&self, explanation: Explanation, boards: BoardOutput) -> Result<()> {
        let notation = self.file.notation;
        if let Some(crowding) = &explanation.crowding {
            note(crowding);
        }
        let flags = constraint_flags(&explanation.core, notation).join(" ");
        note(format!("{}\n  {flags}", explanation.heading(notation)).trim_end());
        if let Some(stopped) = explanation.stopped {
            return Err(Exit::from(stopped));
        }
        if self.explains_in_json {
            return boards.into_output().finish(explanation.to_json() + "\n");
        }
        let figure = explanation.figure().notation(notation);
        let drawing = figure.draw(self.format, colour_on(&std::io::stderr()));
        if self.format.is_picture() {
            return boards.into_output().finish(drawing?);
        }
        if let Ok(drawing) = drawing
            && drawing.len() < DRAWN_BYTES
        {
            note(drawing.trim_end());
        }
        boards.finish()
    }
}

fn note_uniformity(sample: &Sample, engine: &EngineArgs) {
    if sample.solutions.is_empty() {
        return;
    }
    if sample.is_uniform {
        note("exactly uniform: drawn from all the solutions");
    } else {
        note("nearly uniform: drawn by weighted dives");
        engine.warn_of_flags_that_dives_ignore();
    }
}
