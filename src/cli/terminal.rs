//! Standard error: notes, and the progress bar that shares it.

use super::wording::in_flags;
use crate::Remedy;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The bar's length in steps.
const STEPS: u64 = 1000;

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows that a fraction of the work is `done`. Nothing shows unless standard error is a terminal.
pub fn show_progress(done: f64, message: String) {
    show("{wide_bar} {percent:>3}%  {msg}", done, message);
}

/// Shows a spinner, for work of unknown size.
pub fn show_activity(message: String) {
    show("{spinner} {msg}", 0.0, message);
}

fn show(template: &str, done: f64, message: String) {
    let mut bar = lock(&BAR);
    let bar = bar.get_or_insert_with(|| ProgressBar::new(STEPS));
    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    bar.set_position((STEPS as f64 * done) as u64);
    bar.set_message(message);
}

/// Removes the progress bar for good, because something else is about to use the terminal.
pub fn end_progress() {
    if let Some(bar) = lock(&BAR).replace(ProgressBar::hidden()) {
        bar.finish_and_clear();
    }
}

/// Prints a line to standard error. Unlike `eprintln!` it does not panic if that is closed.
pub fn note(text: impl Display) {
    let write = || drop(writeln!(io::stderr(), "{text}"));
    match lock(&BAR).as_ref() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Points to a far quicker way.
pub fn tip(remedy: Remedy) {
    note(format_args!("tip: {}", in_flags(&[remedy.into()])));
}

pub fn warn(text: impl Display) {
    note(format_args!("nqueens: warning: {text}"));
}

/// No flag is ignored in silence. The `reason` completes "it has no effect".
pub fn warn_unused(flag: impl Display, reason: &str) {
    warn(format_args!("{flag} has no effect {reason}"));
}

/// Whether to use colour on a stream.
pub fn colour_on(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
