//! Stops the programs that we run while we are stopped ourselves. Each has a process group of its
//! own, so the terminal's Ctrl-Z does not reach it.

use super::family::{Family, Signal};
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

struct Running {
    families: Vec<Family>,
    /// How long all pauses have lasted.
    paused: Duration,
}

/// Programs start one at a time, and not in a pause. Until one has started it shares our open files,
/// and a program that we have just copied cannot run while any process may still write to it.
static STARTING: Mutex<()> = Mutex::new(());
/// Held throughout a pause, so that no clock is read in the middle of one.
static RUNNING: Mutex<Running> = Mutex::new(Running { families: vec![], paused: Duration::ZERO });

fn starting() -> MutexGuard<'static, ()> {
    STARTING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every solver, checker and submission that this process is running, for as long as `pause`
/// takes. That time counts against none of their limits. It is for a handler of Ctrl-Z, and stops
/// nothing outside Unix.
pub fn pause_programs(pause: impl FnOnce()) {
    let _none_starts = starting();
    let mut running = running();
    let started = Instant::now();
    running.families.iter().for_each(|family| family.signal(Signal::Stop));
    pause();
    running.families.iter().for_each(|family| family.signal(Signal::Continue));
    running.paused += started.elapsed();
}

/// Kills every solver, checker and submission that this process is running. It is for a program
/// that has to exit without waiting for its jobs to end.
pub fn end_programs() {
    let _none_starts = starting();
    running().families.iter().for_each(|family| family.signal(Signal::Kill));
}

/// Starts a program, which [`kill`] must end.
pub(super) fn spawn(command: &mut Command, is_confined: bool) -> io::Result<(Child, Family)> {
    let _no_other_starts = starting();
    Family::spawn(command, is_confined)
        .inspect(|(_, family)| running().families.push(family.clone()))
}

pub(super) fn kill(family: &Family) {
    family.signal(Signal::Kill);
    running().families.retain(|other| other != family);
}

/// Measures time without the pauses.
pub(super) struct Clock {
    started: Instant,
    paused_before: Duration,
}

impl Clock {
    pub(super) fn start() -> Clock {
        Clock { paused_before: running().paused, started: Instant::now() }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let running = running();
        self.started.elapsed().saturating_sub(running.paused - self.paused_before)
    }
}
