//! The kinds of entrant, and one attempt of each at a problem.

use crate::encode::Encoding;
use crate::experiment::encodings::Comparison;
use crate::formats::header::Recorded;
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver, Purpose, Transcript};
use crate::{Amo, Context, Engine, Export, ProblemFile, Result, Search};
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub(super) enum Entrant {
    /// One varisat solver on the whole formula.
    Varisat(Amo),
    /// Another program's command.
    Solver(String, Amo),
    /// With an encoding if it uses one.
    Engine(Engine, Option<Amo>),
}

/// A problem, and the terms on which the entrants get it.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) file: &'a ProblemFile,
    pub(super) path: Option<&'a Path>,
    /// How the file's formula was written, if other solvers get that very formula.
    pub(super) recorded: Option<&'a Recorded>,
    pub(super) comparison: Comparison,
    pub(super) limit: Duration,
    pub(super) engine_threads: usize,
}

/// What an entrant said, not yet judged, and what that cost.
pub(super) struct Attempt {
    /// The valid boards that it gave.
    pub(super) boards: u128,
    pub(super) claim: Result<Claim>,
    pub(super) cost: Cost,
    /// Another program's last run, as long as it may turn out to have failed.
    pub(super) transcript: Option<Transcript>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    pub(super) time: Duration,
    pub(super) encode_time: Option<Duration>,
    pub(super) conflicts: Option<u64>,
    pub(super) nodes: Option<u64>,
}

impl Entrant {
    pub(super) fn name(&self) -> &str {
        match self {
            Entrant::Varisat(_) => "varisat",
            Entrant::Solver(command, _) => command,
            Entrant::Engine(engine, _) => engine.name(),
        }
    }

    pub(super) fn amo(&self) -> Option<Amo> {
        match *self {
            Entrant::Varisat(amo) | Entrant::Solver(_, amo) => Some(amo),
            Entrant::Engine(_, amo) => amo,
        }
    }

    /// How its formula is written, if it gets a whole one.
    pub(super) fn export(&self, task: Task) -> Option<Export> {
        match *self {
            Entrant::Varisat(_) if task.file.is_unique() => None,
            Entrant::Varisat(amo) => Some(Export::with(task.comparison.encoding(amo))),
            Entrant::Solver(_, amo) => Some(task.export_for_solver(amo)),
            Entrant::Engine(..) => None,
        }
    }

    pub(super) fn attempt(&self, task: Task, context: &Context) -> Attempt {
        let mut attempt = Attempt {
            boards: 0,
            claim: Ok(Claim::Nothing),
            cost: Cost::default(),
            transcript: None,
        };
        attempt.claim = match self {
            Entrant::Varisat(amo) => attempt.by_varisat(*amo, task, context),
            Entrant::Solver(command, amo) => attempt.by_solver(command, *amo, task, context),
            Entrant::Engine(engine, amo) => attempt.by_engine(engine, *amo, task, context),
        };
        attempt
    }
}

impl Task<'_> {
    fn export_for_solver(self, amo: Amo) -> Export {
        let encoding = Encoding { implied: true, ..self.comparison.encoding(amo) };
        let recorded = self.recorded.and_then(|it| Export::as_recorded(it).ok());
        recorded.unwrap_or(Export::with(encoding).unique(self.file.is_unique()))
    }

    /// Whether to go on after a board.
    fn flow(self) -> Flow {
        if self.comparison.all { Flow::Continue(()) } else { Flow::Break(()) }
    }
}

impl Attempt {
    /// What a search of ours claims by having ended.
    fn own_claim(&self, task: Task) -> Claim {
        if task.comparison.all || self.boards == 0 { Claim::Exhausted } else { Claim::Nothing }
    }

    fn by_varisat(&mut self, amo: Amo, task: Task, context: &Context) -> Result<Claim> {
        task.file.refuse_unless_all_boards()?;
        let context = context.without_progress(&context.stop.within(task.limit));
        let started = Instant::now();
        let measured = task.comparison.measure(&context, &task.file.problem, amo);
        self.cost.time = started.elapsed();
        let measured = measured?;
        self.boards = measured.stats.models.into();
        self.cost = Cost {
            time: measured.time - measured.encode_time,
            encode_time: Some(measured.encode_time),
            conflicts: Some(measured.stats.conflicts),
            nodes: None,
        };
        Ok(self.own_claim(task))
    }

    fn by_solver(
        &mut self,
        command: &str,
        amo: Amo,
        task: Task,
        context: &Context,
    ) -> Result<Claim> {
        let mut solver = ExternalSolver::new(command, Purpose::Contest)?;
        solver.time_limit = Some(task.limit);
        solver.file = task.recorded.and(task.path).map(Path::to_owned);
        let is_file_given = solver.file.is_some();
        let export = task.export_for_solver(amo);
        let context = context.without_progress(&context.stop);
        let claim = solver.list(&task.file.problem, &export, &context, &mut |_: &[u32]| {
            self.boards += 1;
            Ok(task.flow())
        });
        self.cost = Cost {
            time: solver.time,
            encode_time: (!is_file_given).then_some(solver.encode_time),
            conflicts: solver.conflicts.filter(|_| claim.is_ok()),
            nodes: None,
        };
        // A valid board settles the matter.
        self.transcript = solver.last_run.filter(|_| !matches!(claim, Ok(Claim::Nothing)));
        claim
    }

    fn by_engine(
        &mut self,
        engine: &Engine,
        amo: Option<Amo>,
        task: Task,
        context: &Context,
    ) -> Result<Claim> {
        let own = context.with_own_monitor(&context.stop.within(task.limit));
        let search = Search::under(&own.on_at_most(task.engine_threads))
            .engine(engine.clone())
            .amo(amo.unwrap_or_default())
            .unique(task.file.is_unique());
        let problem = &task.file.problem;
        let started = Instant::now();
        let ended = if task.comparison.all && *engine == Engine::Join {
            search.count(problem).map(|count| self.boards = count)
        } else {
            let search = if task.comparison.all { search } else { search.limit(1) };
            search.for_each(problem, |_| {
                self.boards += 1;
                task.flow()
            })
        };
        self.cost.time = started.elapsed();
        ended?;
        let stats = own.monitor.stats();
        context.record(stats);
        // The backtracker visits thousands of nodes at once, so it overshoots its first board.
        let overshoots = *engine == Engine::Backtrack && !task.comparison.all && self.boards > 0;
        self.cost.nodes = Some(stats.nodes).filter(|&nodes| nodes > 0 && !overshoots);
        Ok(self.own_claim(task))
    }
}
