//! Stops the programs that we run while we are stopped ourselves. Each has a process group of its
//! own, so the terminal's Ctrl-Z does not reach it.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

struct Running {
    /// The process that leads each group.
    leaders: Vec<u32>,
    /// How long all pauses have lasted.
    paused: Duration,
}

/// Held throughout a pause, so that no program starts and no clock is read in the middle of one.
static RUNNING: Mutex<Running> = Mutex::new(Running { leaders: vec![], paused: Duration::ZERO });

fn running() -> MutexGuard<'static, Running> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops every solver, checker and submission that this process is running, for as long as `pause`
/// takes. That time counts against none of their limits. It is for a handler of Ctrl-Z, and stops
/// nothing outside Unix.
pub fn pause_programs(pause: impl FnOnce()) {
    let mut running = running();
    let started = Instant::now();
    running.leaders.iter().for_each(|&leader| signal_group(leader, Signal::Stop));
    pause();
    running.leaders.iter().for_each(|&leader| signal_group(leader, Signal::Continue));
    running.paused += started.elapsed();
}

/// Starts a program in a process group of its own, which [`kill_group`] must end.
pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut running = running();
    command.spawn().inspect(|child| running.leaders.push(child.id()))
}

pub(super) fn kill_group(child: &Child) {
    running().leaders.retain(|&leader| leader != child.id());
    signal_group(child.id(), Signal::Kill);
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

enum Signal {
    Stop,
    Continue,
    Kill,
}

#[cfg(unix)]
fn signal_group(leader: u32, signal: Signal) {
    use rustix::process::{self, Pid};
    let signal = match signal {
        Signal::Stop => process::Signal::STOP,
        Signal::Continue => process::Signal::CONT,
        Signal::Kill => process::Signal::KILL,
    };
    if let Some(group) = Pid::from_raw(leader as i32) {
        let _fails_only_if_it_has_ended = process::kill_process_group(group, signal);
    }
}

#[cfg(not(unix))]
fn signal_group(_leader: u32, _signal: Signal) {}
