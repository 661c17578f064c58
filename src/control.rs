//! Stopping a running job, and watching it.

use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Stops a job from another thread, or at a deadline. Clones share one switch.
///
/// ```
/// use nqueens_sat::{Error, Problem, Search, Stop};
/// let stop = Stop::after(std::time::Duration::from_millis(10));
/// let count = Search::new().stop(stop).count(&Problem::new(24)?);
/// assert!(matches!(count, Err(Error::TimedOut)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop {
    interrupted: Arc<AtomicBool>,
    deadline: Option<Instant>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    /// A switch with no deadline.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// A switch that throws itself once `limit` has passed.
    pub fn after(limit: Duration) -> Stop {
        Stop { deadline: Instant::now().checked_add(limit), ..Stop::default() }
    }

    /// Asks every job that holds this switch to end with [`Error::Interrupted`].
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    /// The error that a job ends with, once it should stop.
    pub fn check(&self) -> Result<()> {
        if let Some(parent) = &self.parent {
            parent.check()?;
        }
        if self.interrupted.load(Relaxed) {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::TimedOut)
        } else {
            Ok(())
        }
    }

    /// A switch that follows this one, and can also be thrown alone.
    pub(crate) fn child(&self) -> Stop {
        self.within(Duration::MAX)
    }

    pub(crate) fn within(&self, limit: Duration) -> Stop {
        Stop { parent: Some(Arc::new(self.clone())), ..Stop::after(limit) }
    }

    pub(crate) fn has_deadline(&self) -> bool {
        self.deadline.is_some() || self.parent.as_ref().is_some_and(|parent| parent.has_deadline())
    }
}

/// What the SAT side has done, summed over cubes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Variables of the formulas loaded.
    pub variables: u64,
    /// Their clauses, without the blocking clauses.
    pub clauses: u64,
    /// Formulas loaded.
    pub cubes: u64,
    /// Calls to a solver.
    pub solver_calls: u64,
    /// Models that it returned.
    pub models: u64,
}

/// A live view of a job, for statistics and a progress bar.
#[derive(Debug, Default)]
pub struct Monitor {
    stats: Mutex<Stats>,
    done_bits: AtomicU64,
}

impl Monitor {
    /// The statistics so far.
    pub fn stats(&self) -> Stats {
        *self.stats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The estimated share of the work that is done, from 0 to 1.
    pub fn done(&self) -> f64 {
        f64::from_bits(self.done_bits.load(Relaxed)).min(1.0)
    }

    pub(crate) fn advance(&self, share: f64) {
        let add = |bits: u64| Some((f64::from_bits(bits) + share).to_bits());
        let _always_set = self.done_bits.fetch_update(Relaxed, Relaxed, add);
    }

    pub(crate) fn record(&self, more: Stats) {
        let mut stats = self.stats.lock().unwrap_or_else(PoisonError::into_inner);
        stats.variables += more.variables;
        stats.clauses += more.clauses;
        stats.cubes += more.cubes;
        stats.solver_calls += more.solver_calls;
        stats.models += more.models;
    }
}

/// What every long job is run with.
#[derive(Clone, Debug)]
pub struct Control {
    /// Worker threads, at least 1.
    pub threads: usize,
    /// Ends the job early.
    pub stop: Stop,
    /// Receives its statistics and progress.
    pub monitor: Arc<Monitor>,
}

impl Default for Control {
    fn default() -> Control {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Control { threads, stop: Stop::new(), monitor: Arc::default() }
    }
}

impl Control {
    /// For a side job, whose progress says nothing about the whole.
    pub(crate) fn aside(&self, stop: Stop) -> Control {
        Control { threads: self.threads, stop, monitor: Arc::default() }
    }
}
