//! `nqueens solve`

use crate::args::{EngineArgs, RunArgs, seed_or_drawn};
use crate::exit::{Exit, Result};
use crate::input::ProblemArgs;
use crate::output::{Output, note_ending};
use crate::session::Session;
use crate::terminal::{colour_on, note};
use crate::wording::{constraint_flags, counted, no_solutions};
use nqueens_sat::render::{Figure, Format, Renderer};
use nqueens_sat::verify::explain;
use nqueens_sat::{ProblemFile, Search, Solution};
use std::{ops::ControlFlow, path::PathBuf};

/// A longer drawing of an explanation would only flood the terminal.
const DRAWN_BYTES: usize = 1 << 17;

/// List the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens solve 8\n  nqueens solve 4 --format leetcode\n  nqueens solve 100 --random --limit 10 --format columns\n  nqueens solve 1000000 --limit 1 --format columns\n  nqueens solve 6 --queen a1 --block c3 --explain"
)]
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
    /// Draw by dives even where listing every board is quicker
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
    /// Short for --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// If there is no solution, name and draw a minimal set of constraints that has none
    #[arg(long)]
    explain: bool,
    /// Write to this file, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut session = Session::start(&args.run);
    session.shows_json_stats = args.json;
    let file = args.problem.load()?;
    args.engine.note_reencoding(&file);
    let (problem, format) = (&file.problem, if args.json { Format::Jsonl } else { args.format });
    let limit = args.limit.or(args.random.then_some(1));
    let search = limit
        .into_iter()
        .fold(args.engine.apply(session.search())?.unique(args.unique), Search::limit);
    format.admit(&search, problem)?;
    let mut output = Output::open(args.output.as_deref())?;
    let mut renderer = Renderer::new(format, problem, output.colour())?;
    let (mut text, mut found) = (Vec::new(), 0_u64);
    let mut write = |solution: Solution| {
        found += 1;
        text.clear();
        renderer.board(&solution, &mut text)?;
        output.append(&text)
    };
    let sorted = args.sort || format == Format::Leetcode;
    if args.random {
        let sample = search
            .clone()
            .seed(seed_or_drawn(args.seed))
            .always_dive(args.dive)
            .sort(sorted)
            .sample(problem)?;
        let method = if sample.is_uniform {
            "exactly uniform: drawn from all the solutions"
        } else {
            "nearly uniform: drawn by weighted dives"
        };
        sample.solutions.first().into_iter().for_each(|_| note(method));
        sample.solutions.into_iter().try_for_each(write)?;
    } else if sorted && !args.sort && args.limit.is_some() && !problem.least_boards_are_in_reach() {
        // The first boards in sorted order are out of reach, so the ones found are sorted.
        let mut solutions = search.solutions(problem)?;
        solutions.sort();
        solutions.into_iter().try_for_each(write)?;
    } else {
        let mut written: Result<()> = Ok(());
        search.clone().sort(sorted).for_each(problem, |solution| {
            written = write(solution);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written?;
    }
    text.clear();
    renderer.finish(&mut text);
    if found == 0 && args.limit != Some(0) {
        note(if args.explain { "no solutions".into() } else { no_solutions(&file) });
        if args.explain
            && let Some(picture) = show_explanation(&search, &file, format)?
        {
            text = picture.into_bytes();
        }
    }
    output.append(&text)?;
    let on_terminal = output.is_terminal();
    output.commit()?;
    note_ending(args.output.as_deref(), format);
    if on_terminal && found > 0 && !args.random {
        let boards = counted(found, if args.unique { "fundamental solution" } else { "solution" });
        note(if args.limit == Some(found) {
            format!("{boards}, as --limit asked")
        } else {
            boards
        });
    }
    Ok(())
}

/// Returns a picture for the output. A drawing in text goes with the words to standard error,
/// where no script can take it for a solution.
fn show_explanation(search: &Search, file: &ProblemFile, format: Format) -> Result<Option<String>> {
    let explanation = explain(search, &file.problem)?;
    let (flags, size) = (constraint_flags(&explanation.core, file.notation), file.problem.size());
    explanation.crowding.iter().for_each(note);
    let set = counted(flags.len(), "constraint");
    let heading = match explanation.clash {
        Some(clash) => format!("among the given queens, {}:", clash.describe(file.notation)),
        None if explanation.stopped.is_some() => format!(
            "this set of {set} already has none, but the run ended before it was shown to be minimal:"
        ),
        None if !explanation.is_minimal => {
            format!("that rests on this set of {set}, which may not be minimal:")
        }
        None if flags.is_empty() => format!("the empty {size}x{size} board already has none"),
        None => format!(
            "this minimal set of {set} already has none; without any one of them there is a solution:"
        ),
    };
    note(format!("{heading}\n  {}", flags.join(" ")).trim_end());
    if let Some(stopped) = explanation.stopped {
        return Err(Exit::from(stopped));
    }
    let figure = Figure::new(&explanation.core).marked(&explanation.marked).notation(file.notation);
    let drawing = figure.draw(format, colour_on(&std::io::stderr()));
    if format.is_picture() {
        return Ok(Some(drawing?));
    }
    drawing
        .iter()
        .filter(|drawing| drawing.len() < DRAWN_BYTES)
        .for_each(|drawing| note(drawing.trim_end()));
    Ok(None)
}
