//! The options that say how programs are built and run for marking.

use crate::args::parse_seconds;
use crate::exit::Result;
use crate::terminal::warn_unused;
use nqueens_sat::verify::{Marking, RunAs};
use std::path::PathBuf;
use std::time::Duration;

const HEADING: &str = "Marking programs";
/// The group of the two ways to run programs, one of which the other options need.
const RUNS: &str = "runs";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new(RUNS).args(["run", "run_as"])))]
pub(super) struct RunningArgs {
    /// Run CMD, with no shell, and judge what it writes. PROBLEM may then be sizes, as 4,6,8..10, or
    /// a folder; each file, or entry of a folder, is a student; and --timeout is for each run (10 s
    /// by default). {n} is the size, {problem} a JSON problem file, {file} the submission, {dir} its
    /// folder, {exe} what --build made, and {out} a file to judge in place of standard output. With
    /// neither {n} nor {problem}, the size is its input
    #[arg(long, value_name = "CMD", help_heading = HEADING)]
    pub(super) run: Option<String>,
    /// Build and run each submission by its extension, in place of --run
    #[arg(long, value_enum, value_name = "KIND", help_heading = HEADING)]
    run_as: Option<RunAs>,
    /// Run CMD once a student, before --run. {exe} is a fresh path for what it makes
    #[arg(long, value_name = "CMD", requires = "run", conflicts_with = "run_as", help_heading = HEADING)]
    build: Option<String>,
    /// The time limit of each build [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, requires = RUNS, help_heading = HEADING)]
    build_timeout: Option<Duration>,
    /// In a student's folder, run the file that GLOB matches [default: the one source file]
    #[arg(long, value_name = "GLOB", requires = RUNS, help_heading = HEADING)]
    entry: Option<String>,
    /// Judge a program by its output, whatever its exit status. A signal is still a crash
    #[arg(long, requires = RUNS, help_heading = HEADING)]
    any_status: bool,
    /// Write a report for each student into DIR
    #[arg(long, value_name = "DIR", requires = RUNS, help_heading = HEADING)]
    pub(super) feedback: Option<PathBuf>,
}

impl RunningArgs {
    /// `None` if no program is to be run.
    pub(super) fn marking(&self, submissions: &[PathBuf]) -> Result<Option<Marking>> {
        let mut marking = match (&self.run, self.run_as) {
            (Some(command), _) => Marking::new(command, submissions.to_vec())?,
            (None, Some(run_as)) => Marking::run_as(run_as, submissions.to_vec())?,
            (None, None) => return Ok(None),
        };
        if let Some(command) = &self.build {
            marking = marking.build(command)?;
        }
        if let Some(limit) = self.build_timeout {
            if self.run.is_some() && self.build.is_none() {
                warn_unused("--build-timeout", "without --build");
            }
            marking = marking.build_limit(limit);
        }
        if let Some(glob) = &self.entry {
            if !submissions.iter().any(|submission| submission.is_dir()) {
                warn_unused("--entry", "where no student has a folder");
            }
            marking = marking.entry(glob)?;
        }
        Ok(Some(marking.any_status(self.any_status)))
    }
}
