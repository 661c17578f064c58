//! `nqueens compare`

use crate::Amo;
use crate::cli::args::{RunArgs, TableArgs};
use crate::cli::exit::{self, Exit, Result};
use crate::cli::input::{ProblemsArgs, input_name, is_standard_stream};
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::experiment::{Comparison, Contest, Finish};
use crate::render::{Cell, Table, TableFormat};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A PAR-2 score counts an unsolved problem as twice the time limit, so it needs some limit.
const USUAL_LIMIT: Duration = Duration::from_secs(600);

/// Compare encodings and solvers: time each run, and judge what it says
///
/// With one problem and no solver, it tabulates the encodings. Otherwise --timeout is for each run
/// (600 s by default), and it ends with solved counts and PAR-2 scores.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens compare 30
  nqueens compare suite --solver cadical --solver kissat --timeout 10
  nqueens compare 20..40 --amo pairwise --amo product --format svg -o cactus.svg")]
pub struct Args {
    #[command(flatten)]
    problems: ProblemsArgs,
    /// An external solver, which gets the --implied formula; repeat it for more [default: varisat]
    #[arg(long, value_name = "CMD")]
    solver: Vec<String>,
    /// An encoding; repeat it for more [default: all for varisat, and auto for other solvers]
    #[arg(long, value_enum, value_name = "E")]
    amo: Vec<Amo>,
    /// Measure listing every board, not only the first
    #[arg(long)]
    all: bool,
    /// Add "at least one queen a column"
    #[arg(long)]
    implied: bool,
    /// Use the papers' smaller forms
    #[arg(long)]
    lean: bool,
    /// Print one JSON object per line in place of the table
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let comparison = Comparison { implied: args.implied, lean: args.lean, all: args.all };
    match args.problems.several()? {
        None if args.solver.is_empty() => encodings(&args, comparison),
        None => contest(&args, comparison, args.problems.only_as_list()),
        Some(sources) => contest(&args, comparison, sources),
    }
}

fn note_reencoding(path: Option<&Path>) {
    note(format_args!(
        "note: only the problem in {} is used, and it is encoded anew",
        input_name(path)
    ));
}

fn encodings(args: &Args, comparison: Comparison) -> Result<()> {
    let session = Session::start(&args.run);
    let file = args.problems.constraints.load(args.problems.only())?;
    if file.encoding().is_some() {
        note_reencoding(args.problems.only());
    }
    let problem = file.problem;
    let output = args.table.open()?;
    let encodings = if args.amo.is_empty() { &Amo::CONCRETE[..] } else { &args.amo };
    let mut table = Table::new(&["encoding", "variables", "clauses", "conflicts", "time (ms)"]);
    for &amo in encodings {
        let measured = comparison.measure(&session.context(), &problem, amo)?;
        let (stats, seconds) = (measured.stats, measured.time.as_secs_f64());
        let [variables, clauses, conflicts] =
            [stats.variables, stats.clauses, stats.conflicts].map(Cell::from);
        let time = Cell::real(seconds, 0).shown_as(format!("{:.2}", 1000.0 * seconds));
        table.push([amo.to_string().into(), variables, clauses, conflicts, time]);
    }
    if args.json {
        return output.finish(table.json().map(|row| format!("{row}\n")).collect::<String>());
    }
    let goal = if args.all { "every board" } else { "the first board" };
    let title = format!("At-most-one encodings at n = {}: {goal}", problem.size());
    args.table.finish(output, table.render(args.table.format(), &title))
}

fn contest(args: &Args, comparison: Comparison, sources: Vec<PathBuf>) -> Result<()> {
    let session = Session::start(&args.run.without_timeout());
    let output = args.table.open()?;
    let format = args.table.format();
    let limit = args.run.timeout.unwrap_or(USUAL_LIMIT);
    let mut contest = Contest::new(comparison, &args.solver, &args.amo, limit);
    for (done, path) in sources.iter().enumerate() {
        session.set_progress(done, sources.len());
        let constraints = &args.problems.constraints;
        let loaded = constraints.load_boards_or_classes(Some(path));
        let is_reencoded =
            !args.amo.is_empty() || args.lean || args.solver.is_empty() || constraints.any_added();
        if is_reencoded && loaded.as_ref().is_ok_and(|file| file.encoding().is_some()) {
            note_reencoding(Some(path));
        }
        // With more constraints, it is no longer the file's formula.
        let loaded =
            loaded.map(|file| if constraints.any_added() { file.problem.into() } else { file });
        let file = loaded.as_ref().map_err(|exit| exit.message.as_deref().unwrap_or_default());
        let regular =
            Some(path.as_path()).filter(|path| path.is_file() && !is_standard_stream(Some(path)));
        contest.add_file(&session.context(), &input_name(Some(path)), file, regular)?;
    }
    let printing = match args.json {
        true => output.finish(contest.json_lines()),
        false => args.table.finish(output, contest.render(format)),
    };
    if matches!(format, TableFormat::Csv | TableFormat::Svg) {
        note(contest.scores().render(TableFormat::Table, "").trim_end());
    }
    // A plot has no room for the causes.
    if format == TableFormat::Svg {
        for run in contest.runs().iter().filter(|run| !run.cause.is_empty()) {
            note(format_args!("{} on {}: {}", run.solver, run.problem, run.cause));
        }
    }
    let statuses = contest.runs().iter().map(|run| match run.finish {
        Finish::Wrong => exit::WRONG,
        Finish::Error => exit::BAD_INPUT,
        Finish::Unverified | Finish::Crashed => exit::INCOMPLETE,
        _ => 0,
    });
    Exit::worst(statuses, printing)
}
