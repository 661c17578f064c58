//! The entry point: picks an engine, and sorts, limits and judges what it finds.

mod auto;
pub(crate) mod claim;
mod engines;
mod estimate;
pub(crate) mod forecast;
mod heat;
mod iterator;
pub(crate) mod least;
mod nearby;
mod outside;
mod present;
pub(crate) mod reference;
mod sample;
pub(crate) mod sorted;

use crate::problem::{Sink, shard::Shard};
use crate::runtime::{Context, Flow};
use crate::sat::job::Tuning;
use crate::{Amo, FailureLog, Monitor, Problem, Result, Solution, Stop};
pub use engines::Engine;
pub use estimate::Estimate;
pub use heat::HeatMap;
pub use iterator::Solutions;
pub use sample::Sample;
use std::{ops::ControlFlow, sync::Arc};

/// How to search. The options apply to any number of problems.
///
/// ```
/// use nqueens_sat::{Problem, Search};
/// let eight = Problem::new(8)?;
/// assert_eq!(Search::new().unique(true).count(&eight)?, 12);
/// let first = Search::new().sort(true).limit(1).solutions(&eight)?;
/// assert_eq!(first[0].columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    pub(crate) engine: Engine,
    pub(crate) tuning: Tuning,
    pub(crate) unique: bool,
    pub(crate) sort: bool,
    pub(crate) limit: Option<u64>,
    seed: u64,
    always_dive: bool,
    pub(crate) failures: Option<Arc<FailureLog>>,
    pub(crate) context: Context,
}

impl AsRef<Context> for Search {
    fn as_ref(&self) -> &Context {
        &self.context
    }
}

impl Search {
    /// Every solution, from [`Engine::Sat`] on all cores.
    pub fn new() -> Search {
        Search::default()
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Search {
        Search { engine, ..self }
    }

    /// Chooses the at-most-one encoding of the SAT engines.
    pub fn amo(mut self, amo: Amo) -> Search {
        self.tuning.amo = amo;
        self
    }

    /// Makes [`Engine::Sat`] hand a cube to varisat once it has at most this many open squares.
    /// More leaves more of the work to varisat, and less to lookahead.
    pub fn cube_squares(mut self, squares: usize) -> Search {
        self.tuning.cube_squares = Some(squares);
        self
    }

    /// Keeps only the lexicographically least board of each class, under the symmetries that map
    /// the given queens and the open squares onto themselves.
    pub fn unique(self, unique: bool) -> Search {
        Search { unique, ..self }
    }

    /// Lists in lexicographic order. Otherwise the order is the engine's own, which is the same on
    /// every run and for every number of threads.
    pub fn sort(self, sort: bool) -> Search {
        Search { sort, ..self }
    }

    /// Lists only the first `limit` solutions of that order. Counts ignore it.
    pub fn limit(self, limit: u64) -> Search {
        Search { limit: Some(limit), ..self }
    }

    /// Seeds samples and estimates, which are then the same for every number of threads. The
    /// default is 0.
    pub fn seed(self, seed: u64) -> Search {
        Search { seed, ..self }
    }

    /// Makes samples and estimates use dives even where an exact method is quicker.
    pub fn always_dive(self, always_dive: bool) -> Search {
        Search { always_dive, ..self }
    }

    /// Sets the number of worker threads, from 1 to 1024.
    pub fn threads(mut self, threads: usize) -> Search {
        self.context.threads = threads;
        self
    }

    /// Lets `stop` end the search.
    pub fn stop(mut self, stop: Stop) -> Search {
        self.context.stop = stop;
        self
    }

    /// Reports statistics and progress to `monitor`.
    pub fn monitor(mut self, monitor: Arc<Monitor>) -> Search {
        self.context.monitor = monitor;
        self
    }

    /// Records in `log` the runs in which an external solver fails a
    /// [`crosscheck`](crate::verify::crosscheck).
    pub fn log_failures(self, log: Arc<FailureLog>) -> Search {
        Search { failures: Some(log), ..self }
    }

    /// Every solution, from [`Engine::Sat`] in this context.
    pub fn under(context: &Context) -> Search {
        Search { context: context.clone(), ..Search::default() }
    }

    /// The same search for a job within a job, whose progress is not the whole run's.
    pub(crate) fn without_progress(&self) -> Search {
        Search { context: self.context.without_progress(&self.context.stop), ..self.clone() }
    }

    /// The whole formula of `problem` in this search's encoding, if a solver has had it or its cubes.
    #[cfg(feature = "cli")]
    pub(crate) fn whole_formula(&self, problem: &Problem) -> Option<crate::Formula> {
        let implied = match self.engine {
            Engine::Sat | Engine::Plain => false,
            Engine::Auto if self.context.monitor.engine() == Some(Engine::Sat.name()) => false,
            Engine::External(_) => true,
            _ => return None,
        };
        crate::Export::new().amo(self.tuning.amo).implied(implied).formula(problem).ok()
    }

    /// Counts the solutions.
    pub fn count(&self, problem: &Problem) -> Result<u128> {
        self.context.check_threads()?;
        self.context.start_engine(self.engine.name());
        self.engine.method().count(self, problem)
    }

    /// Passes each solution to `visit` as it is found, until `visit` breaks.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search};
    /// use std::ops::ControlFlow;
    /// let mut rows = 0;
    /// Search::new().for_each(&Problem::new(1000)?, |solution| {
    ///     rows = solution.columns().len();
    ///     ControlFlow::Break(())
    /// })?;
    /// assert_eq!(rows, 1000);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn for_each(
        &self,
        problem: &Problem,
        visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<()> {
        self.for_each_in(problem, Shard::WHOLE, visit)
    }

    pub(crate) fn for_each_in(
        &self,
        problem: &Problem,
        shard: Shard,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<()> {
        self.present(problem, shard, None, &mut |block, mut range| {
            range.try_for_each(|index| visit(Solution::of_block(block, index)))
        })
    }

    /// The boards of `shard`, sorted if the search is.
    fn list_in_order(&self, problem: &Problem, shard: Shard, sink: &mut dyn Sink) -> Result<Flow> {
        let search = &self.for_listing(problem, shard)?;
        let method = search.engine.method();
        let list_shard = |problem: &Problem, sink: &mut dyn Sink| {
            method.list_shard(search, problem, shard, sink)
        };
        match (shard, self.sort) {
            (Shard::WHOLE, false) => method.list(search, problem, sink),
            (Shard::WHOLE, true) => method.list_sorted(search, problem, sink),
            (_, false) => list_shard(problem, sink),
            (_, true) => sorted::all(search, problem, shard.shards, &list_shard, sink),
        }
    }

    /// This search with the engine that will list its boards. The `sat` engine is the quickest to a
    /// first board, and shards that run on other machines must all have the same engine.
    fn for_listing(&self, problem: &Problem, shard: Shard) -> Result<Search> {
        let engine = match &self.engine {
            Engine::Auto if self.limit.is_some() || shard != Shard::WHOLE => Engine::Sat,
            Engine::Auto => self.quickest_engine(problem, false)?,
            engine => engine.clone(),
        };
        self.context.start_engine(engine.name());
        Ok(self.clone().engine(engine))
    }

    /// Collects the solutions.
    pub fn solutions(&self, problem: &Problem) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        self.for_each(problem, |solution| {
            solutions.push(solution);
            ControlFlow::Continue(())
        })?;
        Ok(solutions)
    }

    /// The engine's boards in its own order, not yet judged, with no limit.
    pub(crate) fn list(&self, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        self.engine.method().list(self, problem, sink)
    }
}
