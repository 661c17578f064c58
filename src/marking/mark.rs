//! What became of one run, as data and in words.

use crate::Remedy;
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::Message;
use std::fmt;

/// Words that tell the line of a report which says what went wrong.
const ALARMS: [&str; 3] = ["error", "exception", "panic"];

/// What became of one submission on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// It ended normally, and this is the verdict on what it wrote. A submission with no one file to
    /// run is [unreadable](Outcome::Unreadable).
    Judged(Verdict),
    /// A signal ended it, it passed a cap, or it exited with a status other than 0, 10, 20 and 30.
    #[non_exhaustive]
    Crashed {
        /// Which.
        cause: String,
        /// The end of its standard error, with control characters escaped.
        last_lines: Vec<String>,
        /// The verdict on what it wrote, if it exited by itself.
        output: Option<Verdict>,
        /// What may help, if its confinement may be the cause.
        remedy: Option<Remedy>,
    },
    /// It ran out of time.
    TimedOut,
    /// It had run out of time on a smaller board.
    Skipped,
    /// Its build failed.
    #[non_exhaustive]
    Unbuilt {
        /// How.
        cause: String,
        /// The start of what the build said, with control characters escaped.
        first_lines: Vec<String>,
        /// Whether it ran out of time.
        timed_out: bool,
        /// What may help.
        remedy: Option<Remedy>,
    },
}

/// It displays as one word: its verdict's outcome, `crash`, `timeout`, `skipped` or `unbuilt`.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Mark::Judged(verdict) => return verdict.outcome.fmt(f),
            Mark::Crashed { .. } => "crash",
            Mark::TimedOut => "timeout",
            Mark::Skipped => "skipped",
            Mark::Unbuilt { .. } => "unbuilt",
        })
    }
}

impl Mark {
    /// What it counts as. A program that gave no answer to judge is wrong.
    pub fn outcome(&self) -> Outcome {
        match self {
            Mark::Judged(verdict) => verdict.outcome,
            _ => Outcome::Wrong,
        }
    }

    /// The verdict on what the program wrote, whatever its exit status.
    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Mark::Judged(verdict) | Mark::Crashed { output: Some(verdict), .. } => Some(verdict),
            _ => None,
        }
    }

    /// The [summary](Mark::summary) of a program that never got to its answer, so that what it wrote
    /// means nothing.
    pub(super) fn failure(&self) -> Message {
        let mut mark = self.clone();
        if let Mark::Crashed { output, .. } = &mut mark {
            *output = None;
        }
        mark.summary()
    }

    /// Why it has this mark, in a sentence.
    pub(super) fn summary(&self) -> Message {
        let is_alarming = |line: &&String| ALARMS.iter().any(|it| line.to_lowercase().contains(it));
        let saying = |cause: &str, line: Option<&String>| match line {
            Some(line) => format!("{cause}, and said `{}`", line.trim()),
            None => cause.to_owned(),
        };
        let advising = |text: String, remedy: &Option<Remedy>| {
            remedy.map_or_else(|| (&text).into(), |it| it.after(&text))
        };
        match self {
            Mark::Judged(verdict) => verdict.reason().into(),
            Mark::Crashed { cause, last_lines, output, remedy } => {
                let ended =
                    saying(cause, last_lines.iter().rfind(is_alarming).or(last_lines.last()));
                match output.as_ref().map(|verdict| verdict.outcome) {
                    _ if remedy.is_some() => advising(ended, remedy),
                    Some(Outcome::Right) => {
                        Remedy::AnyStatus.after(ended + ", but its output is right")
                    }
                    Some(outcome) => format!("{ended}; its output is {outcome}").into(),
                    None => ended.into(),
                }
            }
            Mark::TimedOut => Remedy::LongerTime.after("it ran out of time"),
            Mark::Skipped => "it ran out of time on a smaller board".into(),
            Mark::Unbuilt { cause, timed_out: true, remedy, .. } => advising(cause.clone(), remedy),
            Mark::Unbuilt { cause, first_lines, remedy, .. } => advising(
                saying(cause, first_lines.iter().find(is_alarming).or(first_lines.last())),
                remedy,
            ),
        }
    }

    /// What the program or its build said, under a line that says which.
    pub(super) fn errors(&self) -> Option<(&'static str, &[String])> {
        match self {
            Mark::Crashed { last_lines, .. } => Some(("its standard error ends:", last_lines)),
            Mark::Unbuilt { first_lines, .. } => Some(("the build's errors begin:", first_lines)),
            _ => None,
        }
    }
}
