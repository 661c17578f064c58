//! One student's program: builds it once outside their folder, and starts it for each problem.

use super::command::{self, BUILT, FILE, FOLDER, PROBLEM, SIZE};
use super::download;
use super::java::{self, MAIN_CLASS};
use super::leetcode::{METHOD, SCRATCH};
use super::mark::Mark;
use super::recipe::Recipe;
use super::setback::{Setback, unbuilt, unreadable};
use crate::run::limits;
use crate::run::program::{Call, End, Process, Program};
use crate::{Result, Stop};
use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

/// The lines of a compiler's or a program's errors that are kept.
pub(super) const KEPT_LINES: usize = 12;
/// Otherwise Python writes `__pycache__` beside a module that a student's program imports.
const ENVIRONMENT: [(&str, &str); 1] = [("PYTHONDONTWRITEBYTECODE", "1")];

/// A program that is ready to run.
pub(super) struct Student {
    pub(super) run: Program,
    /// What the placeholders that are the same in every run stand for.
    values: Vec<(&'static str, OsString)>,
    /// The file, if it is an archive. It is tried all the same, since a command may unpack it.
    pub(super) archive: Option<PathBuf>,
    is_stated: bool,
    scratch: TempDir,
}

impl Student {
    /// Follows the `recipe` in `scratch`. A harness would call `leetcode_method`.
    pub(super) fn built(
        recipe: Recipe,
        scratch: TempDir,
        leetcode_method: &str,
        time_limit: Duration,
        stop: &Stop,
    ) -> Result<Student, Setback> {
        let Recipe { commands, file, folder, is_stated } = recipe;
        let built = scratch.path().join("program");
        let archive = download::is_archive(&file).then(|| file.clone());
        let mut values = vec![
            (FILE, file.clone().into()),
            (FOLDER, folder.into()),
            (BUILT, built.clone().into()),
        ];
        if !is_stated {
            values.extend([(SCRATCH, scratch.path().into()), (METHOD, leetcode_method.into())]);
        }
        let mut student = Student { run: commands.run, values, archive, is_stated, scratch };
        if let Some(build) = &commands.build {
            student.build(build, time_limit, stop)?;
        }
        if !is_stated && student.run.has(MAIN_CLASS) {
            let no_main = || unbuilt("no class has a `main` method".into());
            let class = java::main_class(&built, &file).ok_or_else(no_main)?;
            student.values.push((MAIN_CLASS, class.into()));
        }
        Ok(student)
    }

    fn values(&self) -> Vec<(&str, &OsStr)> {
        self.values.iter().map(|(placeholder, value)| (*placeholder, value.as_os_str())).collect()
    }

    fn build(&self, build: &Program, time_limit: Duration, stop: &Stop) -> Result<(), Setback> {
        let values = self.values();
        let most_bytes = limits::SUBMISSION_BYTES;
        let call = Call { time_limit, most_bytes, environment: &ENVIRONMENT, ..Call::new(&values) };
        let mut process = match build.start(call, stop) {
            Err(error) if command::is_students_own(build) => {
                return Err(unbuilt(self.without_scratch(&error.to_string())));
            }
            started => started?,
        };
        let end = process.wait()?;
        let cause = match end {
            End::Exited(status) if status.success() => return Ok(()),
            End::Exited(status) => format!("the build ended with {status}"),
            End::Flooded => format!("the build wrote more than {} MiB", most_bytes >> 20),
            End::TimedOut => "the build ran out of time".into(),
        };
        if let Some(archive) = &self.archive {
            return Err(unreadable(download::archive_refusal(archive)));
        }
        let said = process.first_errors().into_iter().chain(process.first_output());
        let first_lines = said.take(KEPT_LINES).map(|line| self.without_scratch(&line)).collect();
        let timed_out = matches!(end, End::TimedOut);
        Err(Setback::Students(Mark::Unbuilt { cause, first_lines, timed_out }.into()))
    }

    pub(super) fn start<'a>(
        &self,
        size: u32,
        problem_file: Option<&Path>,
        time_limit: Duration,
        stop: &'a Stop,
    ) -> Result<Process<'a>> {
        let size = size.to_string();
        let mut values = self.values();
        values.push((SIZE, OsStr::new(&size)));
        values.extend(problem_file.map(|path| (PROBLEM, path.as_os_str())));
        // Nobody has said which way a program of a known language takes its size, so it gets both.
        let is_told = self.is_stated && (self.run.has(SIZE) || self.run.has(PROBLEM));
        let call = Call {
            values: &values,
            input: if is_told { "" } else { &format!("{size}\n") },
            time_limit,
            most_bytes: limits::SUBMISSION_BYTES,
            environment: &ENVIRONMENT,
            is_in_own_folder: !self.is_stated,
        };
        self.run.start(call, stop)
    }

    /// A message without the name of our temporary folder, which differs from run to run.
    pub(super) fn without_scratch(&self, message: &str) -> String {
        message.replace(&format!("{}{MAIN_SEPARATOR}", self.scratch.path().display()), "")
    }
}
