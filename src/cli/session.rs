//! What surrounds a running command: signals, the time limit, the progress bar and statistics.

use super::args::RunArgs;
use super::exit::Exit;
use super::{output, terminal};
use crate::{Context, Monitor, Problem, Search, Stats, Stop};
use indicatif::HumanDuration;
use signal_hook::consts::signal;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// Shorter runs show no progress bar.
const QUIET_START: Duration = Duration::from_secs(1);

/// How long a stopped command may take to end by itself. It cannot while it waits on a pipe.
const GRACE: Duration = Duration::from_millis(600);
/// Longer times are not worth showing: over two thousand years.
const MAX_SHOWN_SECONDS: u64 = 1 << 36;

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub struct Session {
    pub stop: Stop,
    pub monitor: Arc<Monitor>,
    /// Whether to end with the statistics, and whether as JSON too.
    pub shows_stats: bool,
    pub shows_json_stats: bool,
    threads: Option<u16>,
    started: Instant,
    /// What is being solved, if the statistics are to give the size of its formula.
    job: Option<(Search, Problem)>,
}

/// Statistics as `--json` gives them.
#[derive(Clone, Copy, serde::Serialize)]
pub struct TimedStats {
    #[serde(flatten)]
    pub stats: Stats,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<&'static str>,
    #[serde(flatten)]
    pub formula: Option<FormulaStats>,
}

/// The size of the problem's whole formula. That in [`Stats`] is a sum over the cubes.
#[derive(Clone, Copy, serde::Serialize)]
pub struct FormulaStats {
    formula_variables: u64,
    formula_clauses: u64,
}

impl FormulaStats {
    pub fn of(search: &Search, problem: &Problem) -> Option<FormulaStats> {
        let formula = search.whole_formula(problem)?;
        Some(FormulaStats {
            formula_variables: formula.variables(),
            formula_clauses: formula.clause_count(),
        })
    }
}

impl TimedStats {
    pub fn since(started: Instant, monitor: &Monitor) -> TimedStats {
        let seconds = started.elapsed().as_secs_f64();
        TimedStats { stats: monitor.stats(), seconds, engine: monitor.engine(), formula: None }
    }
}

impl Session {
    /// Starts the clock and takes over Ctrl-C. A command starts one session.
    pub fn start(args: &RunArgs) -> Session {
        let session = Session {
            stop: args.timeout.map_or_else(Stop::new, Stop::after),
            monitor: monitor_for(args),
            shows_stats: args.stats,
            shows_json_stats: false,
            threads: args.threads,
            started: Instant::now(),
            job: None,
        };
        let stop = session.stop.clone();
        let monitor = session.monitor.clone();
        let signals = catch_signals();
        let _ = std::thread::Builder::new().spawn(move || watch(&stop, &monitor, &signals));
        session
    }

    pub fn context(&self) -> Context {
        Context::new(self.threads.map(usize::from), self.stop.clone(), self.monitor.clone())
    }

    pub fn search(&self) -> Search {
        Search::under(&self.context())
    }

    /// For a command that goes through many problems.
    pub fn set_progress(&self, done: usize, all: usize) {
        self.monitor.set_done(done as f64 / all as f64);
    }

    /// For a command that solves one problem.
    pub fn set_job(&mut self, search: &Search, problem: &Problem) {
        self.job = self.shows_stats.then(|| (search.clone(), problem.clone()));
    }

    pub fn stats(&self) -> TimedStats {
        let timed = TimedStats::since(self.started, &self.monitor);
        let formula = self.job.as_ref().and_then(|(search, it)| FormulaStats::of(search, it));
        TimedStats { formula, ..timed }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        terminal::end_progress();
        if !self.shows_stats {
            return;
        }
        let timed = self.stats();
        let stats = timed.stats;
        if let Some(FormulaStats { formula_variables, formula_clauses }) = timed.formula {
            terminal::note(format_args!("formula variables: {formula_variables}"));
            terminal::note(format_args!("formula clauses: {formula_clauses}"));
        }
        for (name, number) in [
            ("variables, summed over the cubes", stats.variables),
            ("clauses, summed over the cubes", stats.clauses),
            ("cubes", stats.cubes),
            ("solver calls", stats.solver_calls),
            ("models", stats.models),
            ("search nodes", stats.nodes),
            ("cubes refuted without varisat", stats.refuted),
            ("conflicts", stats.conflicts),
        ] {
            terminal::note(format_args!("{name}: {number}"));
        }
        terminal::note(format_args!("time: {:.3} s", timed.seconds));
        if let Some(engine) = timed.engine {
            terminal::note(format_args!("engine: {engine}"));
        }
        if self.shows_json_stats {
            terminal::note(serde_json::json!({ "stats": timed }));
        }
    }
}

/// Conflicts slow the solver to count, so they are counted only for `--stats`.
pub fn monitor_for(args: &RunArgs) -> Arc<Monitor> {
    Arc::new(if args.stats { Monitor::with_conflicts() } else { Monitor::default() })
}

/// Flags that signals set.
#[derive(Default)]
struct Signals {
    end: Arc<AtomicBool>,
    #[cfg(unix)]
    pause: Arc<AtomicBool>,
}

/// Without a handler a signal still has its usual effect, so a failure here is no reason to stop.
fn catch_signals() -> Signals {
    let signals = Signals::default();
    for (signal, flag) in [
        (signal::SIGINT, &signals.end),
        (signal::SIGINT, &*CTRL_C),
        (signal::SIGTERM, &signals.end),
        #[cfg(unix)]
        (signal::SIGHUP, &signals.end),
        #[cfg(unix)]
        (signal::SIGQUIT, &signals.end),
        #[cfg(unix)]
        (signal::SIGTSTP, &signals.pause),
    ] {
        if !is_ignored(signal) {
            let _ = signal_hook::flag::register(signal, Arc::clone(flag));
        }
    }
    // Caught and ignored, a file-size limit is an error from `write`, and staged files are removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal::SIGXFSZ, Arc::default());
    signals
}

/// After Ctrl-C, ends the process by that signal. A shell takes any other end to mean that the key
/// was dealt with, and goes on with its loop.
pub fn die_if_interrupted() {
    if cfg!(unix) && CTRL_C.load(Relaxed) {
        let _the_status_must_do = signal_hook::low_level::emulate_default_handler(signal::SIGINT);
    }
}

/// Whether whoever started us wants `signal` ignored, as `nohup` does. Only Linux tells that
/// without unsafe code.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| (mask >> (signal - 1)) & 1 == 1)
}

/// Passes signals on, shows progress, and ends the process if a stopped command does not end it.
fn watch(stop: &Stop, monitor: &Monitor, signals: &Signals) {
    let started = Instant::now();
    loop {
        std::thread::sleep(TICK);
        #[cfg(unix)]
        if signals.pause.swap(false, Relaxed) {
            crate::pause_programs(|| drop(signal_hook::low_level::raise(signal::SIGSTOP)));
        }
        if signals.end.load(Relaxed) {
            stop.interrupt();
        }
        if let Err(error) = stop.check() {
            std::thread::sleep(GRACE);
            let _no_write_under_way = output::abandon();
            crate::end_programs();
            let status = Exit::from(error).report();
            die_if_interrupted();
            std::process::exit(status.into());
        }
        let elapsed = started.elapsed();

        if elapsed > QUIET_START {
            show_progress(monitor, elapsed);
        }
    }
}

fn show_progress(monitor: &Monitor, elapsed: Duration) {
    let running = format!("running for {}", HumanDuration(elapsed));
    if let Some((row, _)) = monitor.best_so_far() {
        return terminal::show_activity(format!("settling row {row}, counted from 0; {running}"));
    }
    let done = monitor.done();
    let message = match Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done) {
        Ok(left) if left.as_secs() < MAX_SHOWN_SECONDS => {
            format!("about {} left", HumanDuration(left))
        }
        _ => running,
    };
    terminal::show_progress(done, message);
}
