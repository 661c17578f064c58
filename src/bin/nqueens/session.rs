//! What surrounds a running command: signals, the time limit, the progress bar and statistics.

use crate::args::RunArgs;
use crate::exit::Exit;
use crate::{output, terminal};
use indicatif::HumanDuration;
use nqueens_sat::{Monitor, Search, Stats, Stop};
use signal_hook::consts::signal;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// Shorter runs show no progress bar.
const QUIET_START: Duration = Duration::from_secs(1);
/// A run that has lasted this long is worth a tip.
const LONG_RUN: Duration = Duration::from_secs(3);
/// How long a stopped command may take to end by itself. It cannot while it waits on a pipe.
const GRACE: Duration = Duration::from_millis(600);
/// Longer times are not worth foretelling: over two thousand years.
const FORESEEABLE_SECONDS: u64 = 1 << 36;

pub struct Session {
    pub stop: Stop,
    pub monitor: Arc<Monitor>,
    /// Whether to end with the statistics, and whether as JSON too.
    pub shows_stats: bool,
    pub shows_json_stats: bool,
    threads: Option<u16>,
    started: Instant,
    tip: Arc<Mutex<Option<&'static str>>>,
}

/// Statistics as `--json` gives them.
#[derive(serde::Serialize)]
pub struct TimedStats {
    #[serde(flatten)]
    pub stats: Stats,
    pub seconds: f64,
}

impl Session {
    /// Starts the clock and takes over Ctrl-C. A command starts one session.
    pub fn start(args: &RunArgs) -> Session {
        let session = Session {
            stop: args.timeout.map_or_else(Stop::new, Stop::after),
            monitor: Arc::new(if args.stats {
                Monitor::with_conflicts()
            } else {
                Monitor::default()
            }),
            shows_stats: args.stats,
            shows_json_stats: false,
            threads: args.threads,
            started: Instant::now(),
            tip: Arc::default(),
        };
        let (stop, monitor, tip) =
            (session.stop.clone(), session.monitor.clone(), session.tip.clone());
        let signalled = catch_signals();
        let _ = std::thread::Builder::new().spawn(move || watch(&stop, &monitor, &signalled, &tip));
        session
    }

    /// A search on this session's threads, under its switch and its monitor.
    pub fn search(&self) -> Search {
        let search = Search::new().stop(self.stop.clone()).monitor(self.monitor.clone());
        self.threads.into_iter().fold(search, |search, threads| search.threads(threads.into()))
    }

    /// Says `tip` once if the run turns out long, and only on a terminal.
    pub fn tip_if_long(&self, tip: &'static str) {
        *terminal::lock(&self.tip) =
            Some(tip).filter(|_| std::io::IsTerminal::is_terminal(&std::io::stderr()));
    }

    /// For a command that goes through many problems.
    pub fn set_progress(&self, done: usize, all: usize) {
        self.monitor.set_done(done as f64 / all as f64);
    }

    pub fn stats(&self) -> TimedStats {
        TimedStats { stats: self.monitor.stats(), seconds: self.started.elapsed().as_secs_f64() }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        terminal::end_progress();
        let timed = self.stats();
        let TimedStats {
            stats:
                Stats {
                    variables, clauses, cubes, solver_calls, models, nodes, refuted, conflicts, ..
                },
            seconds,
        } = timed;
        if self.shows_stats {
            terminal::note(format_args!(
                "variables: {variables}\nclauses: {clauses}\ncubes: {cubes}\nsolver calls: {solver_calls}\nmodels: {models}"
            ));
            terminal::note(format_args!(
                "search nodes: {nodes}\ncubes refuted without varisat: {refuted}\nconflicts: {conflicts}\ntime: {seconds:.3} s"
            ));
        }
        if self.shows_stats && self.shows_json_stats {
            terminal::note(serde_json::json!({ "stats": timed }));
        }
    }
}

/// A flag that is set by the signals that ask us to stop. Without a handler a signal still ends
/// the process, so a failure here is no reason to stop.
fn catch_signals() -> Arc<AtomicBool> {
    let signalled = Arc::default();
    for signal in [
        signal::SIGINT,
        signal::SIGTERM,
        #[cfg(unix)]
        signal::SIGHUP,
    ] {
        if !is_ignored(signal) {
            let _ = signal_hook::flag::register(signal, Arc::clone(&signalled));
        }
    }
    // Caught and ignored, a file-size limit is an error from `write`, and staged files are removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal::SIGXFSZ, Arc::default());
    signalled
}

/// Whether whoever started us wants `signal` ignored, as `nohup` does. Only Linux tells that
/// without unsafe code.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| (mask >> (signal - 1)) & 1 == 1)
}

fn watch(stop: &Stop, monitor: &Monitor, signalled: &AtomicBool, tip: &Mutex<Option<&str>>) {
    let started = Instant::now();
    loop {
        std::thread::sleep(TICK);
        if signalled.load(Relaxed) {
            stop.interrupt();
        }
        if let Err(error) = stop.check() {
            std::thread::sleep(GRACE);
            let _no_write_under_way = output::abandon();
            std::process::exit(Exit::from(error).report().into());
        }
        let elapsed = started.elapsed();
        if let Some(tip) = terminal::lock(tip).take_if(|_| elapsed > LONG_RUN) {
            terminal::note(tip);
        }
        if elapsed > QUIET_START {
            show_progress(monitor, elapsed);
        }
    }
}

fn show_progress(monitor: &Monitor, elapsed: Duration) {
    let running = format!("running for {}", HumanDuration(elapsed));
    if let Some(row) = monitor.sorted_row() {
        return terminal::show_activity(format!("settling row {row}, counted from 0; {running}"));
    }
    let done = monitor.done();
    let message = match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done) {
        Ok(left) if left.as_secs() < FORESEEABLE_SECONDS => {
            format!("about {} left", HumanDuration(left))
        }
        _ => running,
    };
    terminal::show_progress(done, message);
}
