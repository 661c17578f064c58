//! What surrounds a running command: Ctrl-C, the time limit, the progress bar and statistics.

use crate::args::RunArgs;
use crate::output::{self, note};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use nqueens_sat::Stop;
use nqueens_sat::internal::Control;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
/// Shorter runs show no progress bar.
const QUIET_START: Duration = Duration::from_secs(1);
/// How long a stopped command may take to end by itself. It cannot while it waits on a pipe.
const GRACE: Duration = Duration::from_millis(600);

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the progress bar for good, because something else is about to use the terminal.
pub fn end_progress() {
    if let Some(bar) = bar().take() {
        bar.finish_and_clear();
    }
}

pub struct Session {
    control: Control,
    started: Instant,
    stats: bool,
}

impl Session {
    /// Starts the clock and takes over Ctrl-C. A command starts one session.
    pub fn start(args: &RunArgs) -> Session {
        let mut control = Control {
            stop: args.timeout.map_or_else(Stop::new, Stop::after),
            ..Control::default()
        };
        control.threads = args.threads.map_or(control.threads, usize::from);
        let stop = control.stop.clone();
        // Without the handler Ctrl-C still ends the process, so a failure here is no reason to stop.
        let _ = ctrlc::set_handler(move || stop.interrupt());
        let (watched, started) = (control.clone(), Instant::now());
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}")
            .expect("the template is valid");
        *bar() = Some(ProgressBar::new(1000).with_style(style));
        let _ = std::thread::Builder::new().spawn(move || watch(&watched, started));
        Session { control, started, stats: args.stats }
    }

    pub fn control(&self) -> &Control {
        &self.control
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        end_progress();
        if self.stats {
            let stats = self.control.monitor.stats();
            note(format_args!(
                "variables: {}\nclauses: {}\ncubes: {}\nsolver calls: {}\nmodels: {}\ntime: {:.3} s",
                stats.variables,
                stats.clauses,
                stats.cubes,
                stats.solver_calls,
                stats.models,
                self.started.elapsed().as_secs_f64()
            ));
        }
    }
}

fn watch(control: &Control, started: Instant) {
    loop {
        std::thread::sleep(TICK);
        if let Err(error) = control.stop.check() {
            std::thread::sleep(GRACE);
            let _no_write_under_way = output::abandon();
            std::process::exit(crate::report(&error).into());
        }
        let (elapsed, done) = (started.elapsed(), control.monitor.done());
        if let Some(bar) = bar().as_ref().filter(|_| elapsed > QUIET_START) {
            let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done)
                .ok()
                .filter(|left| left.as_secs() < 1 << 36);
            bar.set_position((1000.0 * done) as u64);
            bar.set_message(match left {
                Some(left) => format!("about {} left", HumanDuration(left)),
                None => format!("running for {}", HumanDuration(elapsed)),
            });
        }
    }
}
