//! What every long job is run with: its threads, its stop switch, and a view of its progress.

use super::limits;
use crate::{Error, Result, Stop};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// The work that a job has done. What an engine does not do stays 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Variables, summed over the formulas loaded. [`Formula`](crate::Formula) has the whole one's size.
    pub variables: u64,
    /// Their clauses, without the blocking clauses.
    pub clauses: u64,
    /// Formulas loaded: one for each cube that reached a solver.
    pub cubes: u64,
    /// Calls to a solver.
    pub solver_calls: u64,
    /// Models that it returned.
    pub models: u64,
    /// Partial boards that a search visited.
    pub nodes: u64,
    /// Cubes that were shown to have no solution without a solver.
    pub refuted: u64,
    /// varisat's conflicts, if the [`Monitor`] asks for them.
    pub conflicts: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Stats) {
        self.variables += more.variables;
        self.clauses += more.clauses;
        self.cubes += more.cubes;
        self.solver_calls += more.solver_calls;
        self.models += more.models;
        self.nodes += more.nodes;
        self.refuted += more.refuted;
        self.conflicts += more.conflicts;
    }
}

/// A live view of a job from another thread: its statistics and its progress.
///
/// ```
/// use nqueens_sat::{Monitor, Problem, Search};
/// let monitor = std::sync::Arc::new(Monitor::default());
/// Search::new().monitor(monitor.clone()).count(&Problem::new(8)?)?;
/// assert!(monitor.stats().models >= 12 && monitor.done() > 0.99);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Monitor {
    stats: Mutex<Stats>,
    done_bits: AtomicU64,
    /// The row that a search for the least board is settling, and its best board so far.
    least: Mutex<Option<(u32, Vec<u32>)>>,
    engine: Mutex<Option<&'static str>>,
    pub(crate) wants_conflicts: bool,
}

impl Monitor {
    /// A monitor that also counts conflicts. They are read from varisat's proof, which slows it.
    pub fn with_conflicts() -> Monitor {
        Monitor { wants_conflicts: true, ..Monitor::default() }
    }

    /// Sets the fraction that is done, for a caller that runs many jobs as one.
    pub fn set_done(&self, done: f64) {
        self.done_bits.store(done.to_bits(), Relaxed);
    }

    /// The statistics so far.
    pub fn stats(&self) -> Stats {
        *self.stats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name of the engine that is counting or listing, or that gave the answer.
    pub fn engine(&self) -> Option<&'static str> {
        *self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The estimated fraction of the work that is done, from 0 to 1.
    pub fn done(&self) -> f64 {
        f64::from_bits(self.done_bits.load(Relaxed)).min(1.0)
    }

    /// The row that a sorted search with a limit is settling, and the least board that it has found
    /// so far, as each row's column. Only the queens above that row are known to be the least's.
    pub fn best_so_far(&self) -> Option<(u32, Vec<u32>)> {
        self.least.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set_best_so_far(&self, row: u32, board: &[u32]) {
        *self.least.lock().unwrap_or_else(PoisonError::into_inner) = Some((row, board.to_vec()));
    }
}

/// What a job runs with: its threads, its stop switch and its monitor. A call that takes one also
/// takes a [`Search`](crate::Search), for the context that it has.
#[derive(Clone, Debug)]
#[must_use]
pub struct Context {
    pub(crate) threads: usize,
    pub(crate) stop: Stop,
    pub(crate) monitor: Arc<Monitor>,
    /// False for a job within a job, whose progress says nothing about the whole.
    reports_progress: bool,
}

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

impl Default for Context {
    fn default() -> Context {
        Context::new(None, Stop::new(), Arc::default())
    }
}

impl AsRef<Context> for Context {
    fn as_ref(&self) -> &Context {
        self
    }
}

impl Context {
    /// `None` is a thread for each core.
    pub fn new(threads: Option<usize>, stop: Stop, monitor: Arc<Monitor>) -> Context {
        Context { threads: threads.unwrap_or(*CORES), stop, monitor, reports_progress: true }
    }

    /// How many of its threads can run at once.
    pub(crate) fn cores(&self) -> usize {
        self.threads.min(*CORES)
    }

    /// The same job under another switch.
    pub(crate) fn under(&self, stop: Stop) -> Context {
        Context { stop, ..self.clone() }
    }

    /// The same job on at most this many threads.
    pub(crate) fn on_at_most(&self, threads: usize) -> Context {
        Context { threads: self.threads.min(threads), ..self.clone() }
    }

    /// For a job within this one, under `stop`. Its work adds to the statistics.
    pub(crate) fn without_progress(&self, stop: &Stop) -> Context {
        Context { stop: stop.clone(), reports_progress: false, ..self.clone() }
    }

    /// For a job within this one, under `stop`, whose work stays out of the statistics too.
    pub(crate) fn with_own_monitor(&self, stop: &Stop) -> Context {
        Context { monitor: Arc::default(), ..self.without_progress(stop) }
    }

    /// Notes that the engine of this `name` starts on the job, from the beginning.
    pub(crate) fn start_engine(&self, name: &'static str) {
        if self.reports_progress {
            *self.monitor.engine.lock().unwrap_or_else(PoisonError::into_inner) = Some(name);
            self.monitor.set_done(0.0);
        }
    }

    /// Notes that another `fraction` of the job is done.
    pub(crate) fn advance(&self, fraction: f64) {
        if self.reports_progress {
            let add = |bits: u64| Some((f64::from_bits(bits) + fraction).to_bits());
            let _ = self.monitor.done_bits.fetch_update(Relaxed, Relaxed, add);
        }
    }

    pub(crate) fn record(&self, more: Stats) {
        let mut stats = self.monitor.stats.lock().unwrap_or_else(PoisonError::into_inner);
        *stats += more;
    }

    pub(crate) fn check_threads(&self) -> Result<()> {
        match self.threads {
            1..=limits::THREADS => Ok(()),
            threads => Err(Error::limit(format!(
                "cannot use {threads} threads: choose from 1 to {}",
                limits::THREADS
            ))),
        }
    }
}
