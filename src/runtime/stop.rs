//! Ends a running job early.

use crate::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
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
    /// The work that may still be done, if that is limited.
    allowance: Option<Arc<AtomicI64>>,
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
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.allowance.as_ref().is_some_and(|left| left.load(Relaxed) < 0)
        {
            Err(Error::TimedOut)
        } else {
            Ok(())
        }
    }

    /// A switch that follows this one, and can also be thrown alone.
    pub(crate) fn child(&self) -> Stop {
        self.within(Duration::MAX)
    }

    /// A switch that follows this one, and also throws itself once `limit` has passed.
    pub fn within(&self, limit: Duration) -> Stop {
        Stop { parent: Some(Arc::new(self.clone())), ..Stop::after(limit) }
    }

    /// A switch that follows this one, and also throws itself once more than `work` is
    /// [spent](Stop::spend). Unlike a deadline, that ends a job at the same point on every machine.
    pub(crate) fn allowing(&self, work: u64) -> Stop {
        let allowance = AtomicI64::new(work.try_into().unwrap_or(i64::MAX));
        Stop { allowance: Some(Arc::new(allowance)), ..self.child() }
    }

    /// `None` if the `result` of a job within this one is that its own time or work ran out.
    pub(crate) fn unless_timed_out<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(Error::TimedOut) => self.check().map(|()| None),
            other => other.map(Some),
        }
    }

    /// Counts `work` against every allowance, and then [checks](Stop::check). A unit of work is a
    /// step that takes about a nanosecond.
    pub(crate) fn spend(&self, work: u64) -> Result<()> {
        for left in self.allowances() {
            left.fetch_sub(work as i64, Relaxed);
        }
        self.check()
    }

    /// The work that may still be spent.
    pub(crate) fn work_left(&self) -> u64 {
        let left = self.allowances().map(|left| left.load(Relaxed).max(0) as u64);
        left.min().unwrap_or(u64::MAX)
    }

    fn allowances(&self) -> impl Iterator<Item = &AtomicI64> {
        let switches = std::iter::successors(Some(self), |stop| stop.parent.as_deref());
        switches.filter_map(|stop| stop.allowance.as_deref())
    }

    pub(crate) fn has_deadline(&self) -> bool {
        self.deadline.is_some() || self.parent.as_ref().is_some_and(|parent| parent.has_deadline())
    }
}
