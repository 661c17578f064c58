//! Counts units on several threads, and keeps the sum of an unbroken run of them from the first.

use super::division::{Piece, Units};
use crate::control::Control;
use crate::error::IoContext;
use crate::{Error, Result, Stop};
use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// The backtracker recurses once for each open row.
const STACK_BYTES: usize = 16 << 20;

/// The first `units` units hold `count` solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prefix {
    pub(crate) units: u64,
    pub(crate) count: u128,
}

/// Hears how far a count is, several times a second and once more if it is stopped.
pub(crate) type Report<'a> = &'a mut dyn FnMut(Prefix) -> Result<()>;

struct Ledger {
    prefix: Prefix,
    /// Units that finished before an earlier one did.
    early: BTreeMap<u64, u128>,
}

impl Ledger {
    fn enter(&mut self, unit: u64, count: u128) -> Result<()> {
        self.early.insert(unit, count);
        while let Some(count) = self.early.remove(&self.prefix.units) {
            let count = self
                .prefix
                .count
                .checked_add(count)
                .ok_or_else(|| Error::Limit("the count does not fit in 128 bits".into()))?;
            self.prefix = Prefix { units: self.prefix.units + 1, count };
        }
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts the units after `start`. Each thread makes itself a counter with `counter`, which must
/// heed the switch that it is given.
pub(crate) fn sum<P: Piece + Send, C: FnMut(P, &Stop) -> Result<u128>>(
    mut units: Units<P>,
    start: Prefix,
    control: &Control,
    counter: impl Fn() -> C + Sync,
    report: Report,
) -> Result<Prefix> {
    // Progress is of what this run has left to do, so that the time left comes out right.
    let mut left = 1.0_f64;
    for _ in 0..start.units {
        let unit = units.next(&control.stop)?.ok_or_else(|| {
            Error::Input("the journal records more units of work than this count has".into())
        })?;
        left -= unit.fraction;
    }
    let stop = control.stop.child();
    let queue = Mutex::new((units, start.units));
    let ledger = Mutex::new(Ledger { prefix: start, early: BTreeMap::new() });
    let work = || {
        let mut count = counter();
        loop {
            let (unit, number) = {
                let (units, taken) = &mut *lock(&queue);
                let Some(unit) = units.next(&stop)? else { return Ok(()) };
                (unit, std::mem::replace(taken, *taken + 1))
            };
            let found = count(unit.piece, &stop)?;
            lock(&ledger).enter(number, found)?;
            control.monitor.advance(unit.fraction / left.max(1e-3));
        }
    };
    let prefix = || lock(&ledger).prefix;
    let outcome = std::thread::scope(|scope| {
        let (sender, endings) = mpsc::channel::<Result<()>>();
        let supervise = || {
            for sender in vec![sender; control.threads.max(1)] {
                let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
                builder
                    .spawn_scoped(scope, move || sender.send(work()))
                    .context("cannot start a thread")?;
            }
            loop {
                match endings.recv_timeout(REPORT_EVERY) {
                    Ok(ending) => ending?,
                    Err(RecvTimeoutError::Timeout) => report(prefix())?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
        };
        let outcome = supervise();
        stop.interrupt();
        outcome
    });
    if matches!(outcome, Err(Error::TimedOut | Error::Interrupted)) {
        report(prefix())?;
    }
    outcome.map(|()| prefix())
}
