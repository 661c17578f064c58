//! `nqueens solve`

use crate::args::{EngineArgs, ProblemArgs, RunArgs};
use crate::output::{Output, colour_on, note};
use crate::session::Session;
use nqueens_sat::internal::{Format, Renderer, admit_picture, can_find_least, draw, explain};
use nqueens_sat::{Problem, Result, Search, Solution};
use std::{ops::ControlFlow, path::PathBuf};

/// List the solutions
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens solve 8\n  nqueens solve 4 --format leetcode\n  nqueens solve 1000000 --limit 1 --format columns\n  nqueens solve 6 --queen a1 --block c3 --explain"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Stop after K solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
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
    let session = Session::start(&args.run);
    let problem = args.problem.load()?;
    let format = if args.json { Format::Jsonl } else { args.format };
    let mut search = args.engine.search(&session)?.unique(args.unique);
    if let Some(limit) = args.limit {
        search = search.limit(limit);
    }
    if is_picture(format) {
        admit_picture(&problem, args.unique, args.limit)?;
    }
    let mut output = Output::open(args.output.as_deref())?;
    let mut renderer = Renderer::new(format, &problem, output.colour())?;
    let (mut text, mut found) = (Vec::new(), false);
    let mut write = |solution: Solution| {
        found = true;
        text.clear();
        renderer.board(solution.columns(), &mut text)?;
        output.append(&text)
    };
    if format == Format::Leetcode && !args.sort && args.limit.is_some() && !can_find_least(&problem)
    {
        // The first boards in sorted order are out of reach, so the ones found are sorted.
        let mut solutions = search.solutions(&problem)?;
        solutions.sort();
        solutions.into_iter().try_for_each(write)?;
    } else {
        let mut written = Ok(());
        search.clone().sort(args.sort || format == Format::Leetcode).for_each(
            &problem,
            |solution| {
                written = write(solution);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )?;
        written?;
    }
    text.clear();
    renderer.finish(&mut text);
    if !found && args.limit != Some(0) {
        note("no solutions");
        if args.explain
            && let Some(picture) = show_explanation(&search, &problem, format)?
        {
            text = picture.into_bytes();
        }
    }
    output.append(&text)?;
    output.commit()
}

fn is_picture(format: Format) -> bool {
    matches!(format, Format::Svg | Format::Tikz)
}

/// Returns a picture for the output. A drawing in text goes with the words to standard error,
/// where no script can take it for a solution.
fn show_explanation(search: &Search, problem: &Problem, format: Format) -> Result<Option<String>> {
    let explanation = explain(search, problem)?;
    note(&explanation);
    if let Some(stopped) = explanation.stopped {
        return Err(stopped);
    }
    let drawing =
        draw(format, &explanation.core, &[], &explanation.marked, colour_on(&std::io::stderr()));
    if is_picture(format) {
        return drawing.map(Some);
    }
    if let Some(drawing) = drawing.ok().filter(|drawing| drawing.len() < 1 << 17) {
        note(drawing.trim_end());
    }
    Ok(None)
}
