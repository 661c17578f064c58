//! A contest's results, as tables and as a plot.

use super::{Contest, Finish, Run};
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Table, TableFormat};
use crate::run::counted;
use itertools::{Itertools, chain};
use serde::Serialize;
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

/// What one entrant did in all its runs.
#[derive(Serialize)]
struct Score<'a> {
    solver: &'a str,
    encoding: String,
    runs: usize,
    solved: usize,
    wrong: usize,
    par2: f64,
}

impl Contest {
    /// A row for each run.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(&["problem", "solver", "encoding", "result", "time (s)", "note"]);
        for run in &self.runs {
            table.rows.push(vec![
                run.problem.clone(),
                run.solver.clone(),
                run.amo.to_string(),
                run.result().into(),
                format!("{:.3}", run.time.as_secs_f64()),
                run.cause.clone(),
            ]);
        }
        table
    }

    /// A row for each entrant: what it solved, and its PAR-2 score. That is its mean time, with
    /// twice the limit for each run that solved nothing.
    pub fn scores(&self) -> Table {
        let mut table = Table::new(&["solver", "encoding", "runs", "solved", "wrong", "PAR-2 (s)"]);
        for Score { solver, encoding, runs, solved, wrong, par2 } in self.each_score() {
            let counts = [runs, solved, wrong].map(|count| count.to_string());
            table
                .rows
                .push(chain!([solver.into(), encoding], counts, [format!("{par2:.3}")]).collect());
        }
        table
    }

    fn each_score(&self) -> impl Iterator<Item = Score<'_>> {
        let cost = |run: &&Run| {
            if run.solved() { run.time.as_secs_f64() } else { 2.0 * self.limit.as_secs_f64() }
        };
        self.by_entrant().map(move |runs| Score {
            solver: &runs[0].solver,
            encoding: runs.iter().map(|run| run.amo).unique().join("+"),
            runs: runs.len(),
            solved: runs.iter().filter(|run| run.solved()).count(),
            wrong: runs.iter().filter(|run| run.finish == Finish::Wrong).count(),
            par2: runs.iter().map(cost).sum::<f64>() / runs.len() as f64,
        })
    }

    /// A JSON object on a line for each run, and then one with the `scores`.
    pub fn json_lines(&self) -> String {
        let of_run = |run: &Run| {
            json!({
                "problem": run.problem,
                "solver": run.solver,
                "encoding": run.amo.to_string(),
                "result": run.result().to_lowercase(),
                "seconds": run.time.as_secs_f64(),
                "note": run.cause,
            })
        };
        let scores = json!({ "scores": self.each_score().collect_vec() });
        self.runs.iter().map(of_run).chain([scores]).map(|line| format!("{line}\n")).collect()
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
            Series { name, points }
        };
        let problems = counted(self.runs.len() / self.entrants.len(), "problem");
        let panel = Panel {
            x_label: "problems solved",
            y_label: "time for each (s, log scale)",
            logarithmic: true,
            series: &self.by_entrant().map(line).collect_vec(),
        };
        plot(&format!("{problems}, at most {} s a run", self.limit.as_secs_f64()), &[panel])
    }
}
