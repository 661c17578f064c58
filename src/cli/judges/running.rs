//! The options that say how programs are built and run for marking.

use crate::cli::args::parse_seconds;
use crate::cli::exit::Result;
use crate::cli::terminal::warn_unused;
use crate::verify::{Marking, RunAs, Submission};
use std::path::PathBuf;
use std::time::Duration;

const HEADING: &str = "Marking programs";
/// The group of the two ways to run programs, one of which the other options need.
const RUNS: &str = "runs";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new(RUNS).args(["run", "run_as"])))]
pub(super) struct RunningArgs {
    /// Run CMD, with no shell, and judge what it writes. PROBLEM may then be sizes, as 4,6,8..10, or
    /// a folder; each file, or entry of a folder, is a student, whose runs are confined; and --timeout is for each run (10 s
    /// by default). {n} is the size, {problem} a JSON problem file, {file} the submission, {dir} a copy of its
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
    /// Copy this file or folder beside each submission. It may be repeated
    #[arg(long, value_name = "PATH", requires = RUNS, help_heading = HEADING)]
    with: Vec<PathBuf>,
    /// Let submissions read this file or folder. It may be repeated
    #[arg(long, value_name = "PATH", requires = RUNS, help_heading = HEADING)]
    allow_read: Vec<PathBuf>,
    /// The memory that each run of a submission may use, in MiB [default: 1024]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..), requires = RUNS, help_heading = HEADING)]
    memory: Option<u32>,
    /// Run submissions in place, with all your rights and variables, and no caps
    #[arg(long, requires = RUNS, help_heading = HEADING)]
    unconfined: bool,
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
            let has_folder = |it: &Submission| it.path.is_dir() || !it.students.is_empty();
            if !Submission::at(submissions).iter().any(has_folder) {
                warn_unused("--entry", "where no student has a folder");
            }
            marking = marking.entry(glob)?;
        }
        self.confine(marking.any_status(self.any_status), !submissions.is_empty()).map(Some)
    }

    fn confine(&self, mut marking: Marking, has_submissions: bool) -> Result<Marking> {
        for (flag, is_given, needs_confinement) in [
            ("--with", !self.with.is_empty(), false),
            ("--unconfined", self.unconfined, false),
            ("--allow-read", !self.allow_read.is_empty(), true),
            ("--memory", self.memory.is_some(), true),
        ] {
            if is_given && !has_submissions {
                warn_unused(flag, "with no submissions: a command of your own is not confined");
            } else if is_given && needs_confinement && self.unconfined {
                warn_unused(flag, "with --unconfined");
            }
        }
        marking = self.with.iter().try_fold(marking, |it, path| it.with(path))?;
        marking = self.allow_read.iter().try_fold(marking, |it, path| it.allow_read(path))?;
        if let Some(mebibytes) = self.memory {
            marking = marking.memory_limit(u64::from(mebibytes) << 20);
        }
        Ok(if self.unconfined { marking.unconfined() } else { marking })
    }
}
