//! Runs submissions on problems, and judges what they write.
//!
//! [`download`] finds each student's submission, [`staging`] copies it into a [`room`], and [`entry`]
//! picks the file to run. Its [`recipe`] is the caller's [`command`], or those of its [`languages`] or
//! for [`leetcode`]. [`class`] has each [`entrant`] built and run inside the [`enclosure`], which lets
//! it read only what [`access`] and [`toolchain`] find. [`judging`] gives each run a [`mark`], unless it
//! met [`obstacles`], and the [`sheet`] and the [`feedback`] show those.

mod access;
mod class;
mod command;
mod download;
mod enclosure;
mod entrant;
mod entry;
mod failure;
mod feedback;
mod java;
mod judging;
mod languages;
mod leetcode;
mod mark;
mod obstacles;
mod options;
mod recipe;
mod room;
mod sheet;
mod staging;
mod toolchain;

use super::judge::Judge;
use crate::runtime::{IoContext, quoted};
use crate::{Context, Error, Result};
use command::Commands;
pub use download::{Download, Student, Submission, submissions_in};
use entry::EntryPoint;
pub use entry::only_file_of;
pub use feedback::Feedback;
use judging::Judging;
pub use mark::Mark;
use options::Options;
use recipe::Method;
pub use recipe::RunAs;
pub use sheet::MarkSheet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A command that is run for each submission and each problem. Each build and run of a submission is
/// confined, as the manual's page on marking says. A command with no submissions is not.
///
/// ```
/// use nqueens_sat::verify::{Judge, Mark, Marking, Outcome};
/// use nqueens_sat::{Problem, Search};
/// let judges = vec![Judge::new(Problem::new(4)?), Judge::new(Problem::new(5)?)];
/// let marks = Marking::new("echo 2 solutions", vec![])?.check(&Search::new(), judges)?;
/// assert!(matches!(&marks[0][0], Mark::Judged(verdict) if verdict.outcome == Outcome::Right));
/// assert!(matches!(&marks[0][1], Mark::Judged(verdict) if verdict.outcome == Outcome::Wrong));
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Marking {
    method: Method,
    /// Empty if the command is itself the one submission.
    submissions: Vec<PathBuf>,
    options: Options,
}

impl Marking {
    /// `command` is run with no shell. In it, `{n}` stands for the size, `{problem}` for a JSON
    /// problem file, `{file}` for the submission, `{dir}` for its folder, `{exe}` for what its
    /// [build](Marking::build) made, and `{out}` for a file that is judged in place of standard
    /// output. With neither of the first two, the size goes to standard input.
    ///
    /// Each submission is one student's file or folder. With none, the command itself is the one
    /// submission.
    pub fn new(command: &str, submissions: Vec<PathBuf>) -> Result<Marking> {
        Marking::of(Method::Stated(Commands::stated(command, &submissions)?), submissions)
    }

    /// Builds and runs each submission as its file's extension says. LeetCode's `totalNQueens` is
    /// called if the judges want [`Form::Count`](crate::verify::Form::Count), and otherwise `solveNQueens`.
    pub fn run_as(run_as: RunAs, submissions: Vec<PathBuf>) -> Result<Marking> {
        if submissions.is_empty() {
            return Err(Error::input("no submission is named: give a file, or a folder of them"));
        }
        let mut marking = Marking::of(Method::ByLanguage(run_as), submissions)?;
        if run_as == RunAs::Program {
            marking.options.entry_point = EntryPoint::Program;
        }
        Ok(marking)
    }

    fn of(method: Method, submissions: Vec<PathBuf>) -> Result<Marking> {
        for submission in &submissions {
            let name = quoted(&submission.to_string_lossy());
            let found = submission.symlink_metadata();
            found.context(format_args!("cannot read the submission {name}"))?;
        }
        let options = Options { is_confined: !submissions.is_empty(), ..Options::default() };
        Ok(Marking { method, submissions, options })
    }

    /// Runs `command` once for each submission, before the others. In it, `{exe}` is a fresh path
    /// for what it makes.
    pub fn build(mut self, command: &str) -> Result<Marking> {
        let Method::Stated(commands) = &mut self.method else {
            return Err(Error::input("a known language has its own build command"));
        };
        commands.set_build(command, &self.submissions)?;
        Ok(self)
    }

    /// In a student's folder, runs the one file at any depth that `glob` matches, in either letter
    /// case. The default is the one source file.
    pub fn entry(mut self, glob: &str) -> Result<Marking> {
        self.options.entry_point = EntryPoint::matching(glob)?;
        Ok(self)
    }

    /// Judges a program by its output, whatever its exit status. A signal is still a crash.
    pub fn any_status(mut self, any_status: bool) -> Marking {
        self.options.any_status = any_status;
        self
    }

    /// Sets the time that each build may take. The default is 60 seconds.
    pub fn build_limit(mut self, build_limit: Duration) -> Marking {
        self.options.build_limit = build_limit;
        self
    }

    /// Sets the time that each run may take. The default is 10 seconds.
    pub fn time_limit(mut self, time_limit: Duration) -> Marking {
        self.options.time_limit = time_limit;
        self
    }

    /// Sets the memory that each confined run may use. The default is 1 GiB, and no build gets less.
    pub fn memory_limit(mut self, bytes: u64) -> Marking {
        self.options.memory_bytes = bytes;
        self
    }

    /// Copies a file or a folder beside each submission. It may neither hold one nor lie in one.
    pub fn with(mut self, path: &Path) -> Result<Marking> {
        let real = existing(path)?;
        let overlaps = |it: PathBuf| it.starts_with(&real) || real.starts_with(it);
        if self.submissions.iter().filter_map(|it| access::real(it)).any(overlaps) {
            let name = quoted(&path.to_string_lossy());
            return Err(Error::input(format!(
                "cannot give every student {name}, since it has a submission's files"
            )));
        }
        if !self.submissions.is_empty() {
            self.options.supplied.push(if path.file_name().is_some() { path.into() } else { real });
        }
        Ok(self)
    }

    /// Lets confined runs read a file or a folder, but for any submissions in it.
    pub fn allow_read(mut self, path: &Path) -> Result<Marking> {
        self.options.readable.push(existing(path)?);
        Ok(self)
    }

    /// Keeps a file or a folder from confined runs, even if it lies in one that they may read.
    pub fn hide(mut self, path: &Path) -> Marking {
        self.options.hidden.push(path.into());
        self
    }

    /// Runs the submissions in place, with all the caller's rights and variables, and no caps. Without
    /// this, marking is refused where the system cannot confine them.
    pub fn unconfined(mut self) -> Marking {
        self.options.is_confined = false;
        self
    }

    /// Marks programs that write boards or a count. Gives a row for each submission, with a mark
    /// for each judge's problem.
    pub fn check(
        &self,
        context: &impl AsRef<Context>,
        judges: Vec<Judge>,
    ) -> Result<Vec<Vec<Mark>>> {
        let judges = match self.is_leetcode() {
            true => judging::in_leetcodes_form(judges)?,
            false => judges,
        };
        self.mark_all(context.as_ref(), judges, judging::check_unless_bloated)
    }

    /// Marks programs that write a formula, as [`Marking::check`] marks those that write boards.
    pub fn audit(
        &self,
        context: &impl AsRef<Context>,
        judges: Vec<Judge>,
    ) -> Result<Vec<Vec<Mark>>> {
        if self.is_leetcode() {
            return Err(Error::input("LeetCode's methods give no formula to audit"));
        }
        self.mark_all(context.as_ref(), judges, |judge, formula| judge.audit(formula))
    }

    fn is_leetcode(&self) -> bool {
        matches!(self.method, Method::ByLanguage(RunAs::Leetcode))
    }

    fn mark_all(
        &self,
        context: &Context,
        judges: Vec<Judge>,
        judging: Judging,
    ) -> Result<Vec<Vec<Mark>>> {
        let Marking { submissions, options, .. } = self;
        let mut method = self.method.clone();
        if let Method::Stated(commands) = &mut method {
            commands.check(submissions)?;
            if options.works_in_copies() {
                *commands = commands.clone().anchored(&options.supplied);
            }
        }
        class::mark(&method, submissions, options, context, judges, judging)
    }
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().context(format_args!("cannot read {}", quoted(&path.to_string_lossy())))
}
