//! Runs submissions on problems, and judges what they write.
//!
//! [`download`] finds each student's file. Its [`recipe`] is the caller's [`command`], or those of
//! its [`languages`] or for [`leetcode`], and [`student`] builds and starts it. Each run gets a
//! [`mark`], which the [`sheet`] and the [`feedback`] show.

mod command;
mod download;
mod feedback;
mod java;
mod languages;
mod leetcode;
mod mark;
mod recipe;
mod setback;
mod sheet;
mod student;

use super::judge::Judge;
use super::verdict::{Outcome, Verdict};
use crate::read::answer::Form;
use crate::run::program::{End, Process, scratch_folder};
use crate::run::{Flow, IoContext, limits, pool, quoted};
use crate::{Error, Problem, Result, Search, Stop};
use command::Commands;
use download::EntryPoint;
pub use download::{only_file_of, submissions_in};
pub use feedback::Feedback;
use itertools::Itertools;
pub use mark::Mark;
use recipe::Method;
pub use recipe::RunAs;
pub use sheet::MarkSheet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{fs::File, path::Path, path::PathBuf, time::Duration};
use student::{KEPT_LINES, Student};
use tempfile::TempPath;

const USUAL_BUILD_LIMIT: Duration = Duration::from_secs(60);
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);
/// The exit statuses of a program that did not crash. SAT solvers answer with the last three.
const NORMAL_STATUSES: [i32; 4] = [0, 10, 20, 30];
/// An answer may have so many bytes for titles and logs, and more for each square of each solution:
/// enough for boxes, colours and labels.
const SPARE_BYTES: u128 = 2 << 20;
const BYTES_A_SQUARE: u128 = 16;

/// A command that is run for each submission and each problem. This is no sandbox: a submission can
/// do whatever the caller can.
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
    entry_point: EntryPoint,
    time_limit: Duration,
    build_limit: Duration,
    any_status: bool,
}

/// [`Judge::check`] or [`Judge::audit`].
type Judging = fn(&Judge, File) -> Result<Verdict>;

/// One submission on one problem.
struct Cell {
    submission: usize,
    problem: usize,
    judge: Arc<Judge>,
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
        Marking::with(Method::Stated(Commands::stated(command, &submissions)?), submissions)
    }

    /// Builds and runs each submission as its file's extension says. LeetCode's `totalNQueens` is
    /// called if the judges want [`Form::Count`], and otherwise `solveNQueens`.
    pub fn run_as(run_as: RunAs, submissions: Vec<PathBuf>) -> Result<Marking> {
        if submissions.is_empty() {
            return Err(Error::Input(
                "no submission is named: give a file, or a folder of them".into(),
            ));
        }
        Marking::with(Method::ByLanguage(run_as), submissions)
    }

    fn with(method: Method, submissions: Vec<PathBuf>) -> Result<Marking> {
        for submission in &submissions {
            let name = quoted(&submission.to_string_lossy());
            let found = submission.symlink_metadata();
            found.context(format_args!("cannot read the submission {name}"))?;
        }
        Ok(Marking {
            method,
            submissions,
            entry_point: EntryPoint::default(),
            time_limit: USUAL_TIME_LIMIT,
            build_limit: USUAL_BUILD_LIMIT,
            any_status: false,
        })
    }

    /// Runs `command` once for each submission, before the others. In it, `{exe}` is a fresh path
    /// for what it makes.
    pub fn build(mut self, command: &str) -> Result<Marking> {
        let Method::Stated(commands) = &mut self.method else {
            return Err(Error::Input("a known language has its own build command".into()));
        };
        commands.set_build(command, &self.submissions)?;
        Ok(self)
    }

    /// In a student's folder, runs the one file at any depth that `glob` matches, in either letter
    /// case. The default is the one source file.
    pub fn entry(self, glob: &str) -> Result<Marking> {
        Ok(Marking { entry_point: EntryPoint::matching(glob)?, ..self })
    }

    /// Judges a program by its output, whatever its exit status. A signal is still a crash.
    pub fn any_status(self, any_status: bool) -> Marking {
        Marking { any_status, ..self }
    }

    /// Sets the time that each build may take. The default is 60 seconds.
    pub fn build_limit(self, build_limit: Duration) -> Marking {
        Marking { build_limit, ..self }
    }

    /// Sets the time that each run may take. The default is 10 seconds.
    pub fn time_limit(self, time_limit: Duration) -> Marking {
        Marking { time_limit, ..self }
    }

    /// Marks programs that write boards or a count. Gives a row for each submission, with a mark
    /// for each judge's problem. `search` lends its threads, its switch and its monitor.
    pub fn check(&self, search: &Search, judges: Vec<Judge>) -> Result<Vec<Vec<Mark>>> {
        let judges = match self.is_leetcode() {
            true => in_leetcodes_form(judges)?,
            false => judges,
        };
        self.mark_all(search, judges, check_unless_bloated)
    }

    /// The same for programs that write a formula.
    pub fn audit(&self, search: &Search, judges: Vec<Judge>) -> Result<Vec<Vec<Mark>>> {
        if self.is_leetcode() {
            return Err(Error::Input("LeetCode's methods give no formula to audit".into()));
        }
        self.mark_all(search, judges, |judge, formula| judge.audit(formula))
    }

    fn is_leetcode(&self) -> bool {
        matches!(self.method, Method::ByLanguage(RunAs::Leetcode))
    }

    /// Each student's program, or else their mark. Each advances the progress by `fraction`.
    fn prepare_all(
        &self,
        search: &Search,
        counts: bool,
        fraction: f64,
    ) -> Result<Vec<Result<Student, Mark>>> {
        let Marking { method, entry_point, submissions, .. } = self;
        if let Method::Stated(commands) = method {
            commands.check(submissions)?;
        }
        let prepare = |submission: &Path, stop: &Stop| {
            let scratch = scratch_folder().context("cannot make a temporary folder")?;
            let recipe = method.recipe(submission, entry_point, scratch.path());
            let build = |recipe| {
                Student::built(recipe, scratch, leetcode::method(counts), self.build_limit, stop)
            };
            setback::or_mark(recipe.and_then(build))
        };
        let submissions = submissions.iter().map(PathBuf::as_path).pad_using(1, |_| Path::new(""));
        let mut students = Vec::new();
        let _never_breaks = pool::map(
            &search.control,
            submissions.map(Ok),
            || prepare,
            |student| {
                students.push(student);
                search.control.advance(fraction);
                Ok(Flow::Continue(()))
            },
        )?;
        Ok(students)
    }

    fn mark_all(
        &self,
        search: &Search,
        judges: Vec<Judge>,
        judging: Judging,
    ) -> Result<Vec<Vec<Mark>>> {
        let submissions = self.submissions.len().max(1);
        let mut marks = vec![vec![Mark::Skipped; judges.len()]; submissions];
        let fraction = 1.0 / (submissions * (1 + judges.len())) as f64;
        let students = self.prepare_all(search, judges.iter().all(wants_count), fraction)?;
        // Small boards come first, so a time-out is known before it matters. A judge and its truths
        // are dropped with its last cell.
        let by_size = judges.into_iter().enumerate().sorted_by_key(|(_, it)| it.problem().size());
        let cells = by_size.flat_map(|(problem, judge)| {
            let judge = Arc::new(judge);
            (0..submissions)
                .map(move |submission| Ok(Cell { submission, problem, judge: judge.clone() }))
        });

        // For each submission, the smallest size at which it has run out of time.
        let too_slow_at = (0..submissions).map(|_| AtomicU32::new(u32::MAX)).collect_vec();
        let is_skipped =
            |cell: &Cell| cell.judge.problem().size() > too_slow_at[cell.submission].load(Relaxed);
        let work = |cell: Cell, stop: &Stop| {
            let mark = match &students[cell.submission] {
                Err(mark) => mark.clone(),
                Ok(_) if is_skipped(&cell) => Mark::Skipped,
                Ok(student) => self.mark(student, &cell.judge, judging, stop)?,
            };
            if let Mark::TimedOut = mark {
                too_slow_at[cell.submission].fetch_min(cell.judge.problem().size(), Relaxed);
            }
            Ok((cell, mark))
        };
        let keep = |(cell, mark): (Cell, Mark)| {
            // Asked again, since a larger board may have been started before the time-out.
            if !is_skipped(&cell) {
                marks[cell.submission][cell.problem] = mark;
            }
            search.control.advance(fraction);
            Ok(Flow::Continue(()))
        };
        let _never_breaks = pool::map(&search.control, cells, || work, keep)?;
        Ok(marks)
    }

    fn mark(
        &self,
        student: &Student,
        judge: &Judge,
        judging: Judging,
        stop: &Stop,
    ) -> Result<Mark> {
        let mark = self.run(student, judge, judging, stop)?;
        Ok(match (&mark, &student.archive) {
            (Mark::Crashed { .. }, Some(archive)) => {
                Mark::Judged(download::archive_refusal(archive).try_into()?)
            }
            (Mark::Judged(verdict), _)
                if self.is_leetcode() && verdict.outcome == Outcome::Unreadable =>
            {
                let method = leetcode::method(wants_count(judge));
                let cause =
                    format!("what `{method}` returned is no answer, as JSON: {}", verdict.summary);
                Mark::Judged(Error::Input(cause).try_into()?)
            }
            _ => mark,
        })
    }

    fn run(&self, student: &Student, judge: &Judge, judging: Judging, stop: &Stop) -> Result<Mark> {
        let wants_problem = student.run.has(command::PROBLEM);
        let problem_file = wants_problem.then(|| write_problem(judge.problem())).transpose()?;
        let size = judge.problem().size();
        let mut process = match student.start(size, problem_file.as_deref(), self.time_limit, stop)
        {
            Err(error) if command::is_students_own(&student.run) => {
                let cause = student.without_scratch(&error.to_string());
                return Ok(Mark::Crashed { cause, last_lines: vec![], output: None });
            }
            started => started?,
        };
        let status = match process.wait()? {
            End::Exited(status) => status,
            End::TimedOut => return Ok(Mark::TimedOut),
            End::Flooded => {
                let most = limits::SUBMISSION_BYTES >> 20;
                let cause = format!("it was stopped for writing more than {most} MiB");
                return Ok(Mark::Judged(Error::Limit(cause).try_into()?));
            }
        };
        let judge = judge.clone().stop(stop.clone());
        let verdict = || judge_answer(&process, &judge, judging);
        let has_answer = process.answer().is_file();
        let output = match status.code() {
            Some(code) if NORMAL_STATUSES.contains(&code) => return Ok(Mark::Judged(verdict()?)),
            Some(_) if has_answer && self.any_status => return Ok(Mark::Judged(verdict()?)),
            Some(_) if has_answer => Some(verdict()?),
            _ => None,
        };
        let last_lines = process.last_errors().into_iter().tail(KEPT_LINES);
        let last_lines = last_lines.map(|line| student.without_scratch(&line)).collect();
        Ok(Mark::Crashed { cause: format!("it ended with {status}"), last_lines, output })
    }
}

/// A file for one run, since a submission may change it.
fn write_problem(problem: &Problem) -> Result<TempPath> {
    let write = || {
        let file = tempfile::Builder::new().prefix("nqueens-").suffix(".json").tempfile()?;
        std::fs::write(&file, problem.to_json() + "\n")?;
        Ok(file.into_temp_path())
    };
    write().context("cannot write the problem's file")
}

fn judge_answer(process: &Process, judge: &Judge, judging: Judging) -> Result<Verdict> {
    let answer = match process.answer().is_file() {
        true => File::open(process.answer()).context("cannot read what it wrote"),
        false => Err(Error::Input("it wrote no file where `{out}` says".into())),
    };
    let verdict = answer.and_then(|answer| judging(judge, answer)).or_else(Verdict::try_from)?;
    // The caller's deadline is no verdict on a submission.
    judge.control.stop.check()?;
    Ok(verdict)
}

fn wants_count(judge: &Judge) -> bool {
    judge.form == Some(Form::Count)
}

/// Holds the judges to what LeetCode's methods return, which know of nothing but n.
fn in_leetcodes_form(judges: Vec<Judge>) -> Result<Vec<Judge>> {
    let form = if judges.iter().all(wants_count) { Form::Count } else { Form::Leetcode };
    let refuse = |cause: &str| Err(Error::Input(format!("LeetCode's methods {cause}")));
    let in_form = |judge: Judge| match judge.form {
        Some(other) if other != form => refuse("give only the forms `leetcode` and `count`"),
        _ if *judge.problem() != Problem::new(judge.problem().size())? => {
            refuse("take only a size, and no given queens or blocked squares")
        }
        _ => Ok(judge.form(form)),
    };
    judges.into_iter().map(in_form).collect()
}

/// A program that prints without end is not worth the seconds that reading all of it would take.
fn check_unless_bloated(judge: &Judge, answer: File) -> Result<Verdict> {
    let bytes = u128::from(answer.metadata().context("cannot read what it wrote")?.len());
    let squares = u128::from(judge.problem().size()).pow(2);
    if bytes > SPARE_BYTES
        && let Some(boards) = judge.count(false)?
        && bytes > SPARE_BYTES + boards * squares * BYTES_A_SQUARE
    {
        let cause =
            format!("it wrote {} MiB, far more than an answer to this problem needs", bytes >> 20);
        return Err(Error::Limit(cause));
    }
    judge.check(answer)
}
