//! A contest's results as tables.

use super::entrant::Entrant;
use super::{Contest, Finish, Run};
use crate::render::{Cell, Table, TableFormat};
use itertools::Itertools;
use std::time::Duration;

/// The keys of a run's JSON object. They head its table's columns too, but for `seconds`.
const RUN_KEYS: [&str; 16] = [
    "problem",
    "solver",
    "encoding",
    "result",
    "seconds",
    "note",
    "n",
    "variables",
    "clauses",
    "lean_clauses",
    "conflicts",
    "nodes",
    "encode_seconds",
    "runs",
    "seconds_min",
    "seconds_max",
];
/// Those that a printed page has room for.
const PRINTED_KEYS: [&str; 9] = [
    "problem",
    "solver",
    "encoding",
    "result",
    "seconds",
    "variables",
    "clauses",
    "conflicts",
    "nodes",
];
/// A `tabular` cannot break between pages.
const ROWS_PER_PAGE: usize = 60;
const SCORE_KEYS: [&str; 6] = ["solver", "encoding", "runs", "solved", "wrong", "par2"];

/// Small boards take microseconds.
pub(super) fn seconds_cell(time: Option<Duration>) -> Cell {
    time.map(|time| Cell::real(time.as_secs_f64(), 6)).into()
}

impl Run {
    fn cells(&self) -> [Cell; RUN_KEYS.len()] {
        let result = self.finish.name();
        [
            self.problem.as_str().into(),
            self.solver.as_str().into(),
            self.amo.map(|amo| amo.to_string()).into(),
            Cell::from(result.to_lowercase()).shown_as(result),
            seconds_cell(self.seconds().map(|_| self.time)),
            self.cause.as_str().into(),
            self.size.map(u64::from).into(),
            self.formula.map(|formula| formula.variables).into(),
            self.formula.map(|formula| formula.clauses).into(),
            self.formula.map(|formula| formula.lean_clauses).into(),
            self.conflicts.into(),
            self.nodes.into(),
            seconds_cell(self.encode_time),
            self.seconds().map(|_| self.times.len() as u64).into(),
            seconds_cell(self.times.iter().min().copied()),
            seconds_cell(self.times.iter().max().copied()),
        ]
    }
}

impl Contest {
    /// A row for each run.
    pub fn table(&self) -> Table {
        let headings = RUN_KEYS.map(|key| if key == "seconds" { "time (s)" } else { key });
        let mut table = Table::new(&headings);
        self.runs.iter().for_each(|run| table.push(run.cells()));
        table
    }

    /// The main columns that have a value, in type small enough for an article's page.
    fn latex_table(&self) -> String {
        let table = self.table();
        let has_value =
            |&column: &usize| table.rows.iter().any(|row| !row[column].text().is_empty());
        let columns = RUN_KEYS.iter().positions(|key| PRINTED_KEYS.contains(key)).filter(has_value);
        let columns = columns.collect_vec();
        let page = |part: Table| {
            let tabular = part.render(TableFormat::Latex, "");
            format!(
                "{{\\noindent\\scriptsize\\setlength{{\\tabcolsep}}{{2pt}}%\n{}}}\n",
                tabular.trim_end()
            )
        };
        table.in_parts(&columns, ROWS_PER_PAGE).map(page).join("\n")
    }

    /// A row for each entrant: what it solved, and its PAR-2 score. That is its mean time, with
    /// twice the limit for each run that solved nothing.
    pub fn scores(&self) -> Table {
        let mut table = Table::new(&["solver", "encoding", "runs", "solved", "wrong", "PAR-2 (s)"]);
        let cost = |run: &&Run| {
            if run.is_solved() { run.time.as_secs_f64() } else { 2.0 * self.limit.as_secs_f64() }
        };
        for runs in self.by_entrant() {
            let count = |is: fn(&Run) -> bool| runs.iter().filter(|run| is(run)).count() as u64;
            let encodings = runs.iter().filter_map(|run| run.amo).unique().join("+");
            table.push([
                runs[0].solver.as_str().into(),
                runs[0].amo.map(|_| encodings).into(),
                count(|_| true).into(),
                count(Run::is_solved).into(),
                count(|run| run.finish == Finish::Wrong).into(),
                Cell::real(runs.iter().map(cost).sum::<f64>() / runs.len() as f64, 3),
            ]);
        }
        table
    }

    /// Whether a report has the [`scores`](Contest::scores). A table of the encodings of one problem
    /// has none.
    pub fn has_scores(&self) -> bool {
        self.problem_count() > 1
            || self.entrants().iter().any(|entrant| !matches!(entrant, Entrant::Varisat(_)))
    }

    /// A JSON object for each run.
    pub fn json_rows(&self) -> Vec<String> {
        self.table().json(&RUN_KEYS).collect()
    }

    /// A line for each of the [`json_rows`](Contest::json_rows), and then one with the `scores`.
    pub fn json_lines(&self) -> String {
        let scores = format!(r#"{{"scores":[{}]}}"#, self.scores().json(&SCORE_KEYS).format(","));
        let lines = self.json_rows().into_iter().chain(self.has_scores().then_some(scores));
        lines.map(|line| line + "\n").collect()
    }

    /// The runs and then the scores; as CSV, the runs alone; as LaTeX, their main columns; as SVG,
    /// the [`usual_plot`](Contest::usual_plot).
    pub fn render(&self, format: TableFormat) -> String {
        let runs = match format {
            TableFormat::Svg => return self.plot(self.usual_plot()),
            TableFormat::Latex => self.latex_table(),
            _ => self.table().render(format, ""),
        };
        if format == TableFormat::Csv || !self.has_scores() {
            return runs;
        }
        runs + "\n" + &self.scores().render(format, "")
    }
}
