//! `nqueens compare`

use crate::args::{RunArgs, TableArgs};
use crate::exit::{self, Exit, Result};
use crate::input::{ProblemsArgs, input_name};
use crate::session::Session;
use crate::terminal::note;
use nqueens_sat::Amo;
use nqueens_sat::experiment::{Comparison, Contest, Finish};
use nqueens_sat::render::{Table, TableFormat};
use std::path::PathBuf;
use std::time::Duration;

/// A PAR-2 score needs some limit.
const USUAL_LIMIT: Duration = Duration::from_secs(600);

/// Compare encodings and solvers: time each run, and judge what it says
///
/// With one problem and no solver, it tabulates the encodings. Otherwise --timeout is for each run
/// (600 s by default), and it ends with solved counts and PAR-2 scores.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens compare 30\n  nqueens compare suite --solver cadical --solver kissat --timeout 10\n  nqueens compare 20..40 --amo pairwise --amo product --format svg -o cactus.svg"
)]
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
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut comparison = Comparison::default();
    (comparison.implied, comparison.lean, comparison.all) = (args.implied, args.lean, args.all);
    match args.problems.several()? {
        None if args.solver.is_empty() => encodings(&args, comparison),
        None => {
            contest(&args, comparison, vec![args.problems.only().unwrap_or("-".as_ref()).into()])
        }
        Some(sources) => contest(&args, comparison, sources),
    }
}

fn encodings(args: &Args, comparison: Comparison) -> Result<()> {
    let session = Session::start(&args.run);
    let (problem, output) =
        (args.problems.constraints.load(args.problems.only())?.problem, args.table.open()?);
    let mut table = Table::new(&["encoding", "variables", "clauses", "conflicts", "time (ms)"]);
    for &amo in if args.amo.is_empty() { &Amo::CONCRETE[..] } else { &args.amo } {
        let one = comparison.measure(&session.search(), &problem, amo)?;
        let figures = [one.stats.variables, one.stats.clauses, one.stats.conflicts]
            .map(|figure| figure.to_string());
        let time = format!("{:.2}", 1000.0 * one.time.as_secs_f64());
        table.rows.push([amo.to_string()].into_iter().chain(figures).chain([time]).collect());
    }
    let goal = if args.all { "every board" } else { "the first board" };
    let title = format!("At-most-one encodings at n = {}: {goal}", problem.size());
    args.table.finish(output, table.render(args.table.format(), &title))
}

fn contest(args: &Args, comparison: Comparison, sources: Vec<PathBuf>) -> Result<()> {
    let (session, output, format) =
        (Session::start(&args.run.without_timeout()), args.table.open()?, args.table.format());
    let mut contest =
        Contest::new(comparison, &args.solver, &args.amo, args.run.timeout.unwrap_or(USUAL_LIMIT));
    for (done, path) in sources.iter().enumerate() {
        session.set_progress(done, sources.len());
        let file = args
            .problems
            .constraints
            .load(Some(path))
            .map_err(|exit| exit.message.unwrap_or_default());
        contest.add(
            &session.search(),
            &input_name(Some(path)),
            file.as_ref().map(|file| &file.problem).map_err(String::as_str),
        )?;
    }
    let printing = args.table.finish(output, contest.render(format));
    if matches!(format, TableFormat::Csv | TableFormat::Svg) {
        note(contest.scores().render(TableFormat::Table, "").trim_end());
    }
    for run in
        contest.runs().iter().filter(|run| format == TableFormat::Svg && !run.cause.is_empty())
    {
        note(format_args!("{} on {}: {}", run.solver, run.problem, run.cause));
    }
    let statuses = contest.runs().iter().map(|run| match run.finish {
        Finish::Wrong => exit::WRONG,
        Finish::Error => exit::BAD_INPUT,
        Finish::Unverified => exit::INCOMPLETE,
        _ => 0,
    });
    Exit::worst(statuses, printing)
}
