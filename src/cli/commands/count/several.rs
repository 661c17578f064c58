//! `nqueens count` on several problems: a row each.

use super::line::{Counted, EstimateLine, Line};
use super::{Args, tip_to_estimate};
use crate::cli::exit::{self, Exit, Result, status_of};
use crate::cli::input::input_name;
use crate::cli::output::json_line;
use crate::cli::session::{FormulaStats, Session, TimedStats, monitor_for};
use crate::cli::terminal::note;
use crate::render::{Table, TableFormat};
use crate::{Estimate, Search};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

enum CountOrEstimate {
    Count(u128),
    Estimate(Estimate),
}

struct Solved {
    n: u32,
    unique: bool,
    answer: CountOrEstimate,
    cost: TimedStats,
}

struct Row<'a> {
    source: &'a Path,
    solved: Option<Solved>,
    /// Why there is no answer, or only a rougher estimate than was asked for.
    fault: Option<Exit>,
}

#[derive(serde::Serialize)]
struct JsonRow<'a, L> {
    problem: &'a str,
    #[serde(flatten)]
    line: Option<L>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<&'a str>,
}

pub(super) fn run(args: &Args, sources: &[PathBuf]) -> Result<()> {
    if args.by_square || args.shard.is_some() || args.journal.is_some() {
        return Err(Exit::usage(
            "--by-square, --shard and --journal take one problem; of them, only --by-square has a --format",
        ));
    }
    let mut session = Session::start(&args.run.without_timeout());
    session.shows_stats = false;
    let search = args.search(&session)?;
    let mut output = args.table.open()?;
    let mut has_tipped = false;
    let mut rows = Vec::new();
    for (done, source) in sources.iter().enumerate() {
        session.set_progress(done, sources.len());
        let row = Row::new(args, source, solve(args, &session, &search, source, &mut has_tipped));
        session.stop.check()?;
        if args.json {
            output.append(row.json()?.as_bytes())?;
        }
        // A plot has no room for the reason.
        if let (Some(cause), TableFormat::Svg) = (row.cause(), args.table.format()) {
            note(format_args!("{}: {cause}", input_name(Some(source))));
        }
        rows.push(row);
    }
    let text = if args.json { String::new() } else { render(args, &rows) };
    let statuses = rows.iter().filter_map(|row| row.fault.as_ref()).map(|fault| fault.status);
    Exit::worst(statuses, output.finish(text))
}

/// One problem, under its own time limit and with its own statistics.
fn solve(
    args: &Args,
    session: &Session,
    search: &Search,
    source: &Path,
    has_tipped: &mut bool,
) -> Result<Solved> {
    let file = args.load(Some(source))?;
    let unique = args.unique || file.is_unique();
    args.engine.note_reencoding(&file);
    *has_tipped = *has_tipped || tip_to_estimate(args, search, &file.problem);
    let monitor = monitor_for(&args.run);
    let stop = session.stop.within(args.run.timeout.unwrap_or(Duration::MAX));
    let search = search.clone().unique(unique).stop(stop).monitor(monitor.clone());
    let started = Instant::now();
    let answer = if args.estimate {
        CountOrEstimate::Estimate(search.estimate(&file.problem, args.error())?)
    } else {
        CountOrEstimate::Count(search.count(&file.problem)?)
    };
    let mut cost = TimedStats::since(started, &monitor);
    if args.run.stats {
        cost.formula = FormulaStats::of(&search, &file.problem);
    }
    Ok(Solved { n: file.problem.size(), unique, answer, cost })
}

fn render(args: &Args, rows: &[Row]) -> String {
    let is_plot = args.table.format() == TableFormat::Svg;
    let solved = || rows.iter().filter_map(|row| row.solved.as_ref());
    let has_classes = args.unique || solved().any(|solved| solved.unique);
    let has_boards = solved().any(|solved| !solved.unique);
    let (count, title) = match (args.estimate, has_classes && !has_boards) {
        (true, _) => ("count", "Estimated solutions, as natural logarithms"),
        (false, true) => ("classes", "Symmetry classes of solutions"),
        (false, false) => ("count", "Solutions"),
    };
    // A plot has a panel for each column of numbers, so it gets only those that are worth one.
    let mut columns = match (args.estimate, is_plot) {
        (false, false) => vec!["problem", "n", count, "nodes", "cubes", "time (s)"],
        (false, true) => vec!["problem", count, "nodes", "cubes", "time (s)"],
        (true, false) => {
            vec!["problem", "n", "estimate", "ln", "ln_low", "ln_high", "dives", "time (s)"]
        }
        (true, true) => vec!["problem", "ln", "dives", "time (s)"],
    };
    if args.run.stats {
        columns.extend(["refuted", "conflicts"]);
    }
    if rows.iter().any(|row| row.fault.is_some()) {
        columns.push("note");
    }
    if !args.estimate && !is_plot {
        columns.push("engine");
    }
    // A CNF of classes may stand among other problems.
    if has_classes && has_boards {
        columns.push("counted");
    }
    let mut table = Table::new(&columns);
    for row in rows {
        table.push(columns.iter().map(|column| row.cell(column)));
    }
    table.render(args.table.format(), title)
}

impl<'a> Row<'a> {
    fn new(args: &Args, source: &'a Path, solved: Result<Solved>) -> Row<'a> {
        let solved = match solved {
            Ok(solved) => solved,
            Err(fault) => return Row { source, solved: None, fault: Some(fault) },
        };
        let fault = match &solved.answer {
            CountOrEstimate::Estimate(Estimate { stopped: Some(stopped), .. }) => {
                Some(Exit::new(status_of(stopped), super::shortfall(args.error())))
            }
            _ => None,
        };
        Row { source, solved: Some(solved), fault }
    }

    fn cause(&self) -> Option<&str> {
        self.fault.as_ref()?.message.as_deref()
    }

    fn cell(&self, column: &str) -> String {
        let is_unfinished = self.fault.as_ref().is_some_and(|it| it.status == exit::INCOMPLETE);
        match (column, &self.solved) {
            ("problem", _) => input_name(Some(self.source)),
            ("note", _) => self.cause().unwrap_or_default().into(),
            (_, Some(solved)) => solved.cell(column),
            ("count" | "classes" | "estimate", None) if is_unfinished => "unfinished".into(),
            ("count" | "classes" | "estimate", None) => "error".into(),
            (_, None) => String::new(),
        }
    }

    fn json(&self) -> Result<String> {
        let problem = &self.source.to_string_lossy();
        let error = self.cause();
        let Some(Solved { n, unique, answer, cost }) = &self.solved else {
            return json_line(&JsonRow::<Line> { problem, line: None, error, engine: None });
        };
        let stats = Some(*cost);
        let engine = cost.engine;
        match *answer {
            CountOrEstimate::Count(count) => {
                let line =
                    Line { n: *n, unique: *unique, counted: Counted::Whole { count }, stats };
                json_line(&JsonRow { problem, line: Some(line), error, engine })
            }
            CountOrEstimate::Estimate(ref estimate) => {
                let mut line = EstimateLine::of_estimate(*n, estimate);
                line.stats = stats;
                json_line(&JsonRow { problem, line: Some(line), error, engine })
            }
        }
    }
}

impl Solved {
    fn cell(&self, column: &str) -> String {
        let TimedStats { stats, seconds, engine, .. } = self.cost;
        match (column, &self.answer) {
            ("n", _) => self.n.to_string(),
            ("engine", _) => engine.unwrap_or_default().into(),
            ("nodes", _) => stats.nodes.to_string(),
            ("cubes", _) => stats.cubes.to_string(),
            ("refuted", _) => stats.refuted.to_string(),
            ("conflicts", _) => stats.conflicts.to_string(),
            ("time (s)", _) => format!("{seconds:.3}"),
            ("counted", _) => if self.unique { "classes" } else { "boards" }.into(),
            ("count" | "classes", CountOrEstimate::Count(count)) => count.to_string(),
            ("estimate", CountOrEstimate::Estimate(estimate)) => estimate.to_string(),
            ("ln", CountOrEstimate::Estimate(estimate)) => format!("{:.4}", estimate.ln),
            ("ln_low", CountOrEstimate::Estimate(estimate)) => format!("{:.4}", estimate.ln_low),
            ("ln_high", CountOrEstimate::Estimate(estimate)) => format!("{:.4}", estimate.ln_high),
            ("dives", CountOrEstimate::Estimate(estimate)) => estimate.dives.to_string(),
            _ => String::new(),
        }
    }
}
