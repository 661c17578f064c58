//! `nqueens compare`

use crate::cli::args::{EngineName, RunArgs, TableArgs};
use crate::cli::exit::{self, Exit, Result};
use crate::cli::failures::{FailureArgs, note_failures};
use crate::cli::input::{ProblemsArgs, input_name};
use crate::cli::session::Session;
use crate::cli::terminal::{note, warn_unused};
use crate::cli::wording::value_name;
use crate::experiment::{Comparison, Contest, Finish, Measure, Plot};
use crate::render::TableFormat;
use crate::runtime::printable;
use crate::sat::external::PROOF;
use crate::{Amo, Engine, ProblemFile};
use itertools::Itertools;
use std::path::Path;

/// Compare encodings, solvers and engines: time each run, and judge what it says
///
/// It gives a row for each entrant on each problem. An entrant that times out on two sizes in a row
/// skips the larger ones. An engine has one thread, unless -j gives it more.
#[derive(clap::Args)]
#[command(mut_arg("timeout", |arg| arg.help("The time limit of each run [default: 600]")))]
#[command(after_help = "\
Examples:
  nqueens compare 30
  nqueens compare 4..30 --amo pairwise --amo sequential --engine naive --runs 5 --format csv
  nqueens compare 4..60 --measure clauses --format svg -o clauses.svg
  nqueens compare suite --solver cadical --solver kissat --timeout 10
  nqueens compare suite --solver 'my-solver {cnf} {proof}' --keep-failures failures")]
pub struct Args {
    #[command(flatten)]
    problems: ProblemsArgs,
    /// An external solver, which gets the --implied formula; repeat it for more. {proof} in it is a file for a DRAT proof
    #[arg(long, value_name = "CMD")]
    solver: Vec<String>,
    /// One of our engines; repeat it for more [default: plain, which is varisat, unless a solver or an engine is given]
    #[arg(long, value_enum, value_name = "E")]
    engine: Vec<EngineName>,
    /// An encoding; repeat it for more. If no other entrant takes it, varisat does [default: all for varisat, and auto for others]
    #[arg(long, value_enum, value_name = "E")]
    amo: Vec<Amo>,
    /// Run each entrant K times, in turns, and give the median, the least and the greatest time
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    runs: u32,
    /// Measure listing every board, not only the first
    #[arg(long)]
    all: bool,
    /// Add "at least one queen per column" to varisat's formula
    #[arg(long)]
    implied: bool,
    /// Use the papers' smaller forms
    #[arg(long)]
    lean: bool,
    /// The DRAT checker for a solver's {proof} [default: rate, or else drat-trim]
    #[arg(long, value_name = "CMD")]
    checker: Option<String>,
    #[command(flatten)]
    failures: FailureArgs,
    /// What --format svg draws [default: growth for sizes, cactus for a suite, and bars for one problem]
    #[arg(long, value_enum, value_name = "KIND")]
    plot: Option<PlotKind>,
    /// What a growth plot draws against n [default: seconds]
    #[arg(long, value_enum, value_name = "FIGURE")]
    measure: Option<Measure>,
    /// Print one JSON object per line in place of the table
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PlotKind {
    /// How many problems each entrant solves within a given time
    Cactus,
    /// A figure against n
    Growth,
}

pub fn run(args: Args) -> Result<()> {
    let plot = args.plot()?;
    let log = args.failures.log()?;
    let mut contest = args.contest()?.log_failures(log.clone());
    let session = Session::start(&args.run.without_timeout());
    let several = args.problems.several()?;
    let is_alone = several.is_none();
    let sources = several.unwrap_or_else(|| args.problems.only_as_list());
    let output = args.table.open()?;
    for (done, path) in sources.iter().enumerate() {
        session.set_progress(done, sources.len());
        let loaded =
            match args.load(&contest, if is_alone { args.problems.only() } else { Some(path) }) {
                Err(exit) if is_alone => return Err(exit),
                loaded => loaded,
            };
        let file = loaded.as_ref().map_err(|exit| exit.message.as_deref().unwrap_or_default());
        let unchanged = args.problems.constraints.unchanged_file(path);
        contest.add_file(&session.context(), &input_name(Some(path)), file, unchanged)?;
        note_failures(&log, file.ok().map(|file| &file.problem).zip(unchanged));
    }
    let format = args.table.format();
    let plot =
        (format == TableFormat::Svg && !args.json).then(|| plot.unwrap_or(contest.usual_plot()));
    let printing = match plot {
        _ if args.json => output.finish(contest.json_lines()),
        Some(Plot::Growth(measure)) if !contest.has(measure) => {
            // The runs may have taken long, so their results are not dropped.
            note(contest.table().render(TableFormat::Table, "").trim_end());
            let figure = value_name(measure);
            return Err(Exit::usage(format!(
                "no entrant reports {figure}, so there is nothing to plot"
            )));
        }
        Some(plot) => output.finish(contest.plot(plot)),
        None => output.finish(contest.render(format)),
    };
    if contest.has_scores() && (plot.is_some() || format == TableFormat::Csv) {
        note(contest.scores().render(TableFormat::Table, "").trim_end());
    }
    // Neither has room for the column of notes.
    if plot.is_some() || format == TableFormat::Latex {
        for run in contest.runs().iter().filter(|run| !run.cause.is_empty()) {
            note(printable(&format!("{} on {}: {}", run.solver, run.problem, run.cause)));
        }
    }
    if let Some(Plot::Growth(measure)) = plot {
        note_who_lacks(measure, &contest);
    }
    let statuses = contest.runs().iter().map(|run| match run.finish {
        Finish::Wrong => exit::WRONG,
        Finish::Error => exit::BAD_INPUT,
        Finish::Unverified | Finish::Crashed => exit::INCOMPLETE,
        _ => 0,
    });
    Exit::worst(statuses, printing)
}

impl Args {
    fn contest(&self) -> Result<Contest> {
        let engines = self.engine.iter().map(|&name| Engine::from(name)).collect_vec();
        if engines.contains(&Engine::Join) && !self.all {
            return Err(Exit::usage("--engine join only counts boards, so it needs --all"));
        }
        if self.checker.is_some() && !self.solver.iter().any(|command| command.contains(PROOF)) {
            warn_unused("--checker", "unless a solver's command has {proof}");
        }
        let comparison = Comparison { implied: self.implied, lean: self.lean, all: self.all };
        let limit = self.run.timeout.unwrap_or(Contest::USUAL_LIMIT);
        let contest = Contest::new(comparison, &self.solver, &self.amo, limit)
            .engines(&engines)
            .engine_threads(self.run.threads.map_or(1, usize::from))
            .repetitions(self.runs)
            .checker(self.checker.as_deref());
        for (is_given, flag) in [(self.implied, "--implied"), (self.lean, "--lean")] {
            if is_given && !contest.has_formulas() {
                warn_unused(flag, "on these engines, which get no whole formula");
            }
        }
        Ok(contest)
    }

    /// The plot that the flags ask for.
    fn plot(&self) -> Result<Option<Plot>> {
        for (is_given, flag) in
            [(self.plot.is_some(), "--plot"), (self.measure.is_some(), "--measure")]
        {
            if is_given && self.table.format() != TableFormat::Svg {
                warn_unused(flag, "without --format svg");
            }
        }
        match (self.plot, self.measure) {
            (None, None) => Ok(None),
            (Some(PlotKind::Cactus), None | Some(Measure::Seconds)) => Ok(Some(Plot::Cactus)),
            (Some(PlotKind::Cactus), _) => {
                Err(Exit::usage("a cactus plot is of times; another --measure needs --plot growth"))
            }
            (_, measure) => Ok(Some(Plot::Growth(measure.unwrap_or_default()))),
        }
    }

    fn load(&self, contest: &Contest, path: Option<&Path>) -> Result<ProblemFile> {
        let constraints = &self.problems.constraints;
        let file = constraints.load_boards_or_classes(path)?;
        if file.encoding().is_some() && (constraints.any_added() || !contest.keeps_formulas()) {
            note(format_args!(
                "note: only the problem in {} is used, and it is encoded anew",
                input_name(path)
            ));
        }
        // With more constraints, it is no longer the file's formula.
        Ok(if constraints.any_added() { file.problem.into() } else { file })
    }
}

fn note_who_lacks(measure: Measure, contest: &Contest) {
    let lacking = contest.lacking(measure);
    if !lacking.is_empty() {
        let (names, figure) = (printable(&lacking.join(", ")), value_name(measure));
        note(format_args!("note: the plot leaves out those that report no {figure}: {names}"));
    }
}
