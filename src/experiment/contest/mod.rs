//! Times solvers and encodings on many problems, and judges what each run says.

use super::encodings::Comparison;
use crate::encode::Encoding;
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Table, TableFormat};
use crate::run::{Flow, counted};
use crate::search::reference;
use crate::solve::external::{self, Program};
use crate::{Amo, Error, Problem, Result, Search};
use itertools::{Itertools, iproduct};
use std::time::{Duration, Instant};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// It gave a valid board, or all of them.
    Satisfiable,
    /// It said that there is none, which is so.
    Unsatisfiable,
    /// It said that there is none, or no other, and that would take too long to check.
    Unverified,
    /// It gave an invalid board, or a false "unsatisfiable".
    Wrong,
    /// It ran out of time.
    TimedOut,
    /// It crashed, or gave no verdict.
    Crashed,
    /// Its problem could not be read, or it could not be started.
    Error,
}

/// One solver in one encoding on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The problem's name.
    pub problem: String,
    /// The solver's command, or `varisat`.
    pub solver: String,
    /// The encoding.
    pub amo: Amo,
    /// How it ended.
    pub finish: Finish,
    /// How long it took.
    pub time: Duration,
    /// What went wrong, if anything did.
    pub cause: String,
    entrant: usize,
}

impl Run {
    fn solved(&self) -> bool {
        matches!(self.finish, Finish::Satisfiable | Finish::Unsatisfiable)
    }
}

/// Each solver in each encoding, on problem after problem. Runs take turns, so none slows another.
#[derive(Clone, Debug)]
pub struct Contest {
    comparison: Comparison,
    /// A command, or none for varisat, and an encoding.
    entrants: Vec<(Option<String>, Amo)>,
    limit: Duration,
    runs: Vec<Run>,
}

impl Contest {
    /// A contest in which a run may take `limit`. With no `solvers`, one plain varisat solver runs.
    /// With no `encodings`, varisat gets all of them and other solvers get the default.
    pub fn new(
        comparison: Comparison,
        solvers: &[String],
        encodings: &[Amo],
        limit: Duration,
    ) -> Contest {
        let usual = if solvers.is_empty() { &Amo::CONCRETE[..] } else { &[Amo::Auto] };
        let solvers = solvers.iter().cloned().map(Some).pad_using(1, |_| None);
        let entrants = iproduct!(
            solvers,
            if encodings.is_empty() { usual } else { encodings }.iter().copied()
        )
        .collect();
        Contest { comparison, entrants, limit, runs: vec![] }
    }

    /// The runs so far.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Runs every entrant on the problem called `name`, or records why it could not be read.
    pub fn add(
        &mut self,
        search: &Search,
        name: &str,
        problem: Result<&Problem, &str>,
    ) -> Result<()> {
        let mut outcomes = Vec::new();
        for (solver, amo) in &self.entrants {
            outcomes.push(problem.map_or_else(
                |cause| (Err(Error::Input(cause.into())), Duration::ZERO),
                |problem| self.run(search, problem, solver.as_deref(), *amo),
            ));
            search.control.stop.check()?;
        }
        let most_boards =
            outcomes.iter().filter_map(|(boards, _)| boards.as_ref().ok().copied()).max();
        let truth = problem
            .ok()
            .zip(most_boards)
            .map(|(problem, boards)| self.truth(search, problem, boards))
            .transpose()?
            .flatten();
        for (entrant, (boards, time)) in outcomes.into_iter().enumerate() {
            let (finish, cause) = match boards {
                Ok(boards) if boards < truth.or(most_boards).unwrap_or(0) => (
                    Finish::Wrong,
                    format!(
                        "it says unsatisfiable after {}, and there are more",
                        counted(boards, "board")
                    ),
                ),
                Ok(_) if truth.is_none() => (
                    Finish::Unverified,
                    "checking its \"unsatisfiable\" would take too long".into(),
                ),
                Ok(boards) => (
                    if boards > 0 { Finish::Satisfiable } else { Finish::Unsatisfiable },
                    String::new(),
                ),
                Err(Error::TimedOut) => (Finish::TimedOut, String::new()),
                Err(error @ (Error::Interrupted | Error::Internal(_))) => return Err(error),
                Err(Error::Wrong(cause)) => (Finish::Wrong, cause),
                Err(Error::Incomplete(cause)) => (Finish::Crashed, cause),
                Err(error) => (Finish::Error, error.to_string()),
            };
            let (solver, amo) = self.entrants[entrant].clone();
            self.runs.push(Run {
                problem: name.into(),
                solver: solver.unwrap_or("varisat".into()),
                amo,
                finish,
                time,
                cause,
                entrant,
            });
        }
        Ok(())
    }

    /// The valid boards that a run gave before it stopped or said "unsatisfiable", and its time.
    fn run(
        &self,
        search: &Search,
        problem: &Problem,
        solver: Option<&str>,
        amo: Amo,
    ) -> (Result<u128>, Duration) {
        let (control, mut started) =
            (search.control.aside(&search.control.stop.within(self.limit)), Instant::now());
        let mut boards = 0;
        let ended = match solver {
            None => self
                .comparison
                .measure(&Search::under(&control), problem, amo)
                .map(|measured| boards = measured.stats.models.into()),
            Some(command) => Program::solver(command).and_then(|program| {
                let encoding = Encoding { amo, implied: true, lean: self.comparison.lean };
                let listed = external::list(problem, &program, encoding, &control, &mut |_| {
                    boards += 1;
                    Ok(if self.comparison.all { Flow::Continue(()) } else { Flow::Break(()) })
                });
                // Writing the formula is our work, not the solver's.
                started = program.first_started().unwrap_or(started);
                listed.map(drop)
            }),
        };
        (ended.map(|()| boards), started.elapsed())
    }

    /// The boards that a right run gives, where the best has given `found`.
    fn truth(&self, search: &Search, problem: &Problem, found: u128) -> Result<Option<u128>> {
        if self.comparison.all {
            return reference::count(problem, false, &search.control);
        }
        if found > 0 {
            return Ok(Some(found));
        }
        let mut first = None;
        let saw_all = reference::search(problem, 0, &search.control, |_| {
            first = Some(1);
            Flow::Break(())
        })?;
        Ok(first.or(saw_all.map(|_| 0)))
    }

    /// A row for each run.
    pub fn table(&self) -> Table {
        let mut table =
            Table::new(&["problem", "solver", "encoding", "result", "time (s)", "note"]);
        for run in &self.runs {
            let result = ["sat", "unsat", "unverified", "WRONG", "timeout", "crash", "error"]
                [run.finish as usize];
            let time = format!("{:.3}", run.time.as_secs_f64());
            table.rows.push(
                [&run.problem, &run.solver, &run.amo.to_string(), result, &time, &run.cause]
                    .map(String::from)
                    .into(),
            );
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
            let score = format!("{:.3}", runs.iter().map(cost).sum::<f64>() / runs.len() as f64);
            let counts = [
                runs.len(),
                runs.iter().filter(|run| run.solved()).count(),
                runs.iter().filter(|run| run.finish == Finish::Wrong).count(),
            ];
            table.rows.push(
                [runs[0].solver.clone(), runs[0].amo.to_string()]
                    .into_iter()
                    .chain(counts.map(|count| count.to_string()))
                    .chain([score])
                    .collect(),
            );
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
        self.runs
            .iter()
            .into_group_map_by(|run| run.entrant)
            .into_iter()
            .sorted_by_key(|(entrant, _)| *entrant)
            .map(|(_, runs)| runs)
    }

    fn cactus(&self) -> String {
        let line = |runs: Vec<&Run>| {
            let times = runs.iter().filter(|run| run.solved()).map(|run| run.time).sorted();
            let wrong =
                if runs.iter().any(|run| run.finish == Finish::Wrong) { ", WRONG" } else { "" };
            let points = (1..)
                .zip(times)
                .map(|(solved, time): (u32, Duration)| {
                    (solved.into(), time.as_secs_f64().max(1e-6))
                })
                .collect_vec();
            Series {
                name: format!(
                    "{} ({}): {} solved{wrong}",
                    runs[0].solver,
                    runs[0].amo,
                    points.len()
                ),
                points,
            }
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
