//! A contest's results, as tables and as a plot.

use super::{Contest, Finish, Run};
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Cell, Table, TableFormat};
use crate::runtime::counted;
use itertools::Itertools;
use serde_json::json;

impl Run {
    fn result(&self) -> &'static str {
        match self.finish {
            Finish::Satisfiable => "sat",
            Finish::Unsatisfiable => "unsat",
            Finish::Unverified => "unverified",
            Finish::Wrong => "WRONG",
            Finish::TimedOut => "timeout",
            Finish::Crashed => "crash",
            Finish::Error => "error",
        }
    }
}

impl Contest {
    /// A row for each run.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(&["problem", "solver", "encoding", "result", "time (s)", "note"]);
        for run in &self.runs {
            table.push([
                run.problem.as_str().into(),
                run.solver.as_str().into(),
                run.amo.to_string().into(),
                Cell::from(run.result().to_lowercase()).shown_as(run.result()),
                Cell::real(run.time.as_secs_f64(), 3),
                run.cause.as_str().into(),
            ]);
        }
        table
    }

    /// A row for each entrant: what it solved, and its PAR-2 score. That is its mean time, with
    /// twice the limit for each run that solved nothing.
    pub fn scores(&self) -> Table {
        let mut table = Table::new(&["solver", "encoding", "runs", "solved", "wrong", "PAR-2 (s)"]);
        let cost = |run: &&Run| {
            if run.solved() { run.time.as_secs_f64() } else { 2.0 * self.limit.as_secs_f64() }
        };
        for runs in self.by_entrant() {
            let count = |is: fn(&Run) -> bool| runs.iter().filter(|run| is(run)).count() as u64;
            table.push([
                runs[0].solver.as_str().into(),
                runs.iter().map(|run| run.amo).unique().join("+").into(),
                count(|_| true).into(),
                count(Run::solved).into(),
                count(|run| run.finish == Finish::Wrong).into(),
                Cell::real(runs.iter().map(cost).sum::<f64>() / runs.len() as f64, 3),
            ]);
        }
        table
    }

    /// A JSON object on a line for each run, and then one with the `scores`.
    pub fn json_lines(&self) -> String {
        let scores = json!({ "scores": self.scores().json().collect_vec() });
        self.table().json().chain([scores]).map(|line| format!("{line}\n")).collect()
    }

    /// The runs and then the scores; as CSV, the runs alone; as SVG, a cactus plot.
    pub fn render(&self, format: TableFormat) -> String {
        match format {
            TableFormat::Svg => self.cactus(),
            TableFormat::Csv => self.table().render(format, ""),
            _ => self.table().render(format, "") + "\n" + &self.scores().render(format, ""),
        }
    }

    fn by_entrant(&self) -> impl Iterator<Item = Vec<&Run>> {
        let runs_of = |entrant| self.runs.iter().filter(|run| run.entrant == entrant).collect_vec();
        (0..self.entrants.len()).map(runs_of).filter(|runs| !runs.is_empty())
    }

    /// Each entrant's times in rising order, so that a line further right solved more.
    fn cactus(&self) -> String {
        let line = |runs: Vec<&Run>| {
            let times = runs.iter().filter(|run| run.solved()).map(|run| run.time).sorted();
            // A logarithmic axis has no place for 0.
            let seconds = times.map(|time| time.as_secs_f64().max(1e-6));
            let points = (1..).map(f64::from).zip(seconds).collect_vec();
            let mut name = format!("{} ({}): {} solved", runs[0].solver, runs[0].amo, points.len());
            if runs.iter().any(|run| run.finish == Finish::Wrong) {
                name += ", WRONG";
            }
            Series::new(name, points)
        };
        let problems = counted(self.runs.len() / self.entrants.len(), "problem");
        let panel = Panel {
            x_label: "problems solved",
            y_label: "time for each (s, log scale)",
            logarithmic: true,
            series: &self.by_entrant().map(line).collect_vec(),
        };
        plot(&format!("{problems}, at most {} s per run", self.limit.as_secs_f64()), &[panel])
    }
}
