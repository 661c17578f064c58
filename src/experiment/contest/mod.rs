//! Times solvers, encodings and engines on problems, and judges what each run says.

mod entrant;
mod plot;
mod ruling;
mod run;
mod table;

use super::encodings::Comparison;
use super::statistics::median;
use crate::{Amo, Context, Engine, FailureLog, Problem, ProblemFile, Result};
use entrant::{Attempt, Cost, Entrant, Task};
use itertools::{Itertools, iproduct};
pub use plot::{Measure, Plot};
use ruling::{Referee, Ruling};
pub use run::{Finish, FormulaSize, Run};
use std::{path::Path, sync::Arc, time::Duration};

/// Each entrant on problem after problem. One runs at a time, so that none slows another.
///
/// ```
/// use nqueens_sat::experiment::{Comparison, Contest};
/// use nqueens_sat::{Amo, Engine, Problem, Search};
/// let limit = std::time::Duration::from_secs(10);
/// let mut contest =
///     Contest::new(Comparison::default(), &[], &[Amo::Pairwise], limit).engines(&[Engine::Naive]);
/// contest.add(&Search::new(), "8", Ok(&Problem::new(8)?))?;
/// let [varisat, naive] = contest.runs() else { unreachable!() };
/// assert_eq!((varisat.formula.unwrap().clauses, naive.nodes), (736, Some(113)));
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Contest {
    comparison: Comparison,
    solvers: Vec<String>,
    encodings: Vec<Amo>,
    engines: Vec<Engine>,
    engine_threads: usize,
    limit: Duration,
    repetitions: u32,
    checker: Option<String>,
    failures: Option<Arc<FailureLog>>,
    runs: Vec<Run>,
}

impl Contest {
    /// The time limit where none is given. A PAR-2 score needs one.
    pub const USUAL_LIMIT: Duration = Duration::from_secs(600);

    /// A contest in which a run may take `limit`. Each of the `solvers` runs in each of the
    /// `encodings`, by default in [`Amo::Auto`]. With no solver, one plain varisat solver runs, by
    /// default in every encoding.
    pub fn new(
        comparison: Comparison,
        solvers: &[String],
        encodings: &[Amo],
        limit: Duration,
    ) -> Contest {
        Contest {
            comparison,
            solvers: solvers.into(),
            encodings: encodings.into(),
            engines: vec![],
            engine_threads: 1,
            limit,
            repetitions: 1,
            checker: None,
            failures: None,
            runs: vec![],
        }
    }

    /// Adds engines as entrants. The plain varisat solver then runs only as [`Engine::Plain`], or if
    /// there are encodings that no other entrant takes.
    pub fn engines(self, engines: &[Engine]) -> Contest {
        Contest { engines: engines.into(), ..self }
    }

    /// Lets an engine use this many of the context's threads. By default it has one, as a solver has.
    pub fn engine_threads(self, engine_threads: usize) -> Contest {
        Contest { engine_threads, ..self }
    }

    /// Runs each entrant this many times on each problem, at least once. The entrants take turns, so
    /// that the machine's noise falls on all alike.
    pub fn repetitions(self, repetitions: u32) -> Contest {
        Contest { repetitions: repetitions.max(1), ..self }
    }

    /// Names the command that checks the DRAT proof of a solver whose command has `{proof}`. By
    /// default it is the one that [`verify`](crate::verify::verify) finds.
    pub fn checker(self, checker: Option<&str>) -> Contest {
        Contest { checker: checker.map(String::from), ..self }
    }

    /// Records in `log` the runs in which a solver is wrong or crashes.
    pub fn log_failures(self, log: Arc<FailureLog>) -> Contest {
        Contest { failures: Some(log), ..self }
    }

    /// The runs so far: for each problem, one for each entrant.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Whether any entrant gets a whole formula, which the [`Comparison`] shapes.
    pub fn has_formulas(&self) -> bool {
        self.entrants().iter().any(|entrant| !matches!(entrant, Entrant::Engine(..)))
    }

    /// Whether every entrant gets one of our CNFs as it is, and none its problem alone.
    pub fn keeps_formulas(&self) -> bool {
        self.solvers_keep_formulas()
            && self.entrants().iter().all(|entrant| matches!(entrant, Entrant::Solver(..)))
    }

    fn solvers_keep_formulas(&self) -> bool {
        self.encodings.is_empty() && !self.comparison.lean
    }

    fn entrants(&self) -> Vec<Entrant> {
        let encodings_or = |default: &'static [Amo]| {
            if self.encodings.is_empty() { default } else { &self.encodings }.iter().copied()
        };
        let has_taker = !self.solvers.is_empty()
            || self.engines.iter().any(|engine| matches!(engine, Engine::Sat | Engine::Plain));
        let adds_varisat = !has_taker && (self.engines.is_empty() || !self.encodings.is_empty());
        let solvers = self.solvers.iter().cloned().map(Engine::External);
        let all = adds_varisat.then_some(Engine::Plain).into_iter().chain(solvers);
        let entrants_of = |engine: Engine| match engine {
            Engine::Plain => encodings_or(&Amo::CONCRETE).map(Entrant::Varisat).collect_vec(),
            Engine::External(command) => encodings_or(&[Amo::Auto])
                .map(|amo| Entrant::Solver(command.clone(), amo))
                .collect(),
            Engine::Sat => encodings_or(&[Amo::Auto])
                .map(|amo| Entrant::Engine(Engine::Sat, Some(amo)))
                .collect(),
            native => vec![Entrant::Engine(native, None)],
        };
        all.chain(self.engines.iter().cloned()).flat_map(entrants_of).collect()
    }

    /// Runs every entrant on the problem called `name`, or records why it could not be read.
    ///
    /// Problems that are named by their size form a series. An entrant that runs out of time on two
    /// of them in a row skips the larger ones.
    pub fn add(
        &mut self,
        context: &impl AsRef<Context>,
        name: &str,
        problem: Result<&Problem, &str>,
    ) -> Result<()> {
        let file = problem.map(|problem| ProblemFile::from(problem.clone()));
        self.add_file(context, name, file.as_ref().map_err(|cause| *cause), None)
    }

    /// [`Contest::add`] for a problem's file. If that is one of our CNFs and no encoding was asked
    /// for, other solvers get that very formula, from its `path` if it has one.
    pub fn add_file(
        &mut self,
        context: &impl AsRef<Context>,
        name: &str,
        file: Result<&ProblemFile, &str>,
        path: Option<&Path>,
    ) -> Result<()> {
        let entrants = self.entrants();
        let not_run = |(index, entrant): (usize, &Entrant)| Run {
            problem: name.into(),
            size: file.ok().map(|file| file.problem.size()),
            solver: entrant.name().into(),
            amo: entrant.amo(),
            finish: if file.is_ok() { Finish::Skipped } else { Finish::Error },
            cause: file.err().unwrap_or_default().into(),
            time: Duration::ZERO,
            times: vec![],
            encode_time: None,
            formula: None,
            conflicts: None,
            nodes: None,
            entrant: index,
        };
        let mut runs = entrants.iter().enumerate().map(not_run).collect_vec();
        if let Ok(file) = file {
            let task = Task {
                file,
                path,
                recorded: file.recorded.as_ref().filter(|_| self.solvers_keep_formulas()),
                comparison: self.comparison,
                limit: self.limit,
                engine_threads: self.engine_threads,
            };
            self.hold_round(task, &entrants, &mut runs, context.as_ref())?;
        }
        self.runs.append(&mut runs);
        Ok(())
    }

    /// Fills in each entrant's run on one problem.
    fn hold_round(
        &self,
        task: Task,
        entrants: &[Entrant],
        runs: &mut [Run],
        context: &Context,
    ) -> Result<()> {
        let starters = runs.iter().positions(|run| !self.is_hopeless(run)).collect_vec();
        let mut attempts: Vec<Vec<Attempt>> = entrants.iter().map(|_| vec![]).collect();
        for (_, &index) in iproduct!(0..self.repetitions, &starters) {
            if attempts[index].last().is_none_or(|last| last.claim.is_ok()) {
                attempts[index].push(entrants[index].attempt(task, context));
                context.stop.check()?;
            }
        }
        let all = attempts.iter().flatten().collect_vec();
        let referee = Referee::new(task, &all, self.checker.as_deref(), context)?;
        for ((entrant, run), attempts) in entrants.iter().zip(runs).zip(attempts) {
            let export = entrant.export(task);
            run.formula = export.as_ref().and_then(|it| FormulaSize::of(&task.file.problem, it));
            run.amo = export.as_ref().map(|export| export.encoding.amo).or(run.amo);
            let mut costs = Vec::new();
            for Attempt { boards, claim, cost, transcript } in attempts {
                let Ruling { finish, cause } = referee.rule(claim, boards, transcript.as_ref())?;
                if let (
                    Finish::Wrong | Finish::Crashed,
                    Some(log),
                    Some(export),
                    Some(transcript),
                ) = (finish, &self.failures, &export, &transcript)
                {
                    log.record(&task.file.problem, export, transcript, &cause)?;
                }
                if run.finish == Finish::Skipped || finish.severity() > run.finish.severity() {
                    (run.finish, run.cause) = (finish, cause);
                }
                costs.push((finish, cost));
            }
            // The time of a failure and that of a success have no meaningful median.
            costs.retain(|&(finish, _)| finish == run.finish && finish != Finish::Error);
            run.set_costs(&costs.into_iter().map(|(_, cost)| cost).collect_vec());
        }
        Ok(())
    }

    /// Whether the entrant of `run` has timed out on two smaller sizes in a row.
    fn is_hopeless(&self, run: &Run) -> bool {
        let earlier = self.runs.iter().filter(|it| it.entrant == run.entrant && it.is_of_a_size());
        let timed_out = earlier.map(|it| it.finish == Finish::TimedOut && it.size < run.size);
        run.is_of_a_size() && timed_out.tuple_windows().any(|(first, second)| first && second)
    }

    /// Each entrant's runs.
    fn by_entrant(&self) -> Vec<Vec<&Run>> {
        let grouped = self.runs.iter().into_group_map_by(|run| run.entrant);
        grouped.into_values().sorted_by_key(|runs| runs[0].entrant).collect()
    }

    fn problem_count(&self) -> usize {
        self.runs.len() / self.entrants().len()
    }
}

impl Run {
    fn set_costs(&mut self, costs: &[Cost]) {
        // A figure of only some of the repetitions would not be their median.
        let middle = |figure: fn(&Cost) -> Option<f64>| {
            median(costs.iter().map(figure).collect::<Option<_>>()?)
        };
        self.times = costs.iter().map(|cost| cost.time).collect();
        self.time = middle(|cost| Some(cost.time.as_secs_f64()))
            .map_or(Duration::ZERO, Duration::from_secs_f64);
        self.encode_time =
            middle(|cost| Some(cost.encode_time?.as_secs_f64())).map(Duration::from_secs_f64);
        self.conflicts = middle(|cost| Some(cost.conflicts? as f64)).map(|it| it as u64);
        self.nodes = middle(|cost| Some(cost.nodes? as f64)).map(|it| it as u64);
    }
}
