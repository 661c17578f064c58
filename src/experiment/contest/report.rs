//! A contest's results, as tables and as a plot.

use super::{Contest, Finish, Run};
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Table, TableFormat};
use crate::run::counted;
use itertools::Itertools;

impl Contest {
    /// A row for each run.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(&["problem", "solver", "encoding", "result", "time (s)", "note"]);
        for run in &self.runs {
            let result = match run.finish {
                Finish::Satisfiable => "sat",
                Finish::Unsatisfiable => "unsat",
                Finish::Unverified => "unverified",
                Finish::Wrong => "WRONG",
                Finish::TimedOut => "timeout",
                Finish::Crashed => "crash",
                Finish::Error => "error",
            };
            table.rows.push(vec![
                run.problem.clone(),
                run.solver.clone(),
                run.amo.to_string(),
                result.into(),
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
        for runs in self.by_entrant() {
            let cost = |run: &&Run| {
                if run.solved() { run.time.as_secs_f64() } else { 2.0 * self.limit.as_secs_f64() }
            };
            table.rows.push(vec![
                runs[0].solver.clone(),
                runs[0].amo.to_string(),
                runs.len().to_string(),
                runs.iter().filter(|run| run.solved()).count().to_string(),
                runs.iter().filter(|run| run.finish == Finish::Wrong).count().to_string(),
                format!("{:.3}", runs.iter().map(cost).sum::<f64>() / runs.len() as f64),
            ]);
        }
        table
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
