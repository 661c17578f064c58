//! Runs submissions on problems, and judges what they write.

mod command;

use super::judge::Judge;
use super::verdict::Verdict;
use crate::run::program::End;
use crate::run::{Flow, IoContext, limits, pool};
use crate::{Error, Result, Search, Stop};
use command::Command;
use itertools::Itertools;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{fs::File, path::PathBuf, time::Duration};

const USUAL_TIME_LIMIT: Duration = Duration::from_secs(10);
/// The exit statuses of a program that did not crash. SAT solvers answer with the last three.
const NORMAL_STATUSES: [i32; 4] = [0, 10, 20, 30];
/// The lines of standard error that a crash keeps.
const KEPT_LINES: usize = 12;
/// An answer may have so many bytes for titles and logs, and more for each square of each solution:
/// enough for boxes, colours and labels.
const SPARE_BYTES: u128 = 2 << 20;
const BYTES_A_SQUARE: u128 = 16;

/// What became of one submission on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// It ended normally, and this is the verdict on what it wrote.
    Judged(Verdict),
    /// A signal ended it, or it exited with a status other than 0, 10, 20 and 30.
    #[non_exhaustive]
    Crashed {
        /// Which.
        cause: String,
        /// The end of its standard error, with control characters escaped.
        last_lines: Vec<String>,
    },
    /// It ran out of time.
    TimedOut,
    /// It had run out of time on a smaller board.
    Skipped,
}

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
    command: Command,
    time_limit: Duration,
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
    /// problem file, `{file}` for the submission, and `{out}` for a file that is judged in place of
    /// standard output. With neither of the first two, the size goes to standard input. With no
    /// `submissions`, the command itself is the one submission.
    pub fn new(command: &str, submissions: Vec<PathBuf>) -> Result<Marking> {
        Ok(Marking { command: Command::new(command, submissions)?, time_limit: USUAL_TIME_LIMIT })
    }

    /// Sets the time that each run may take. The default is 10 seconds.
    pub fn time_limit(self, time_limit: Duration) -> Marking {
        Marking { time_limit, ..self }
    }

    /// Marks programs that write boards or a count. Gives a row for each submission, with a mark
    /// for each judge's problem. `search` lends its threads, its switch and its monitor.
    pub fn check(&self, search: &Search, judges: Vec<Judge>) -> Result<Vec<Vec<Mark>>> {
        self.mark_all(search, judges, check_unless_bloated)
    }

    /// The same for programs that write a formula.
    pub fn audit(&self, search: &Search, judges: Vec<Judge>) -> Result<Vec<Vec<Mark>>> {
        self.mark_all(search, judges, |judge, formula| judge.audit(formula))
    }

    fn mark_all(
        &self,
        search: &Search,
        judges: Vec<Judge>,
        judging: Judging,
    ) -> Result<Vec<Vec<Mark>>> {
        let submissions = self.command.submissions();
        let mut marks = vec![vec![Mark::Skipped; judges.len()]; submissions];
        let fraction = 1.0 / (submissions * judges.len()) as f64;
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
            let mark =
                if is_skipped(&cell) { Mark::Skipped } else { self.mark(&cell, judging, stop)? };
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

    fn mark(&self, cell: &Cell, judging: Judging, stop: &Stop) -> Result<Mark> {
        let problem_file = self.command.write_problem(cell.judge.problem())?;
        let size = cell.judge.problem().size();
        let started = self.command.start(
            cell.submission,
            size,
            problem_file.as_deref(),
            self.time_limit,
            stop,
        );
        let mut process = match started {
            Err(error) if self.command.runs_the_submission_itself() => {
                return Ok(Mark::Crashed { cause: error.to_string(), last_lines: vec![] });
            }
            started => started?,
        };
        let answer = match process.wait()? {
            End::TimedOut => return Ok(Mark::TimedOut),
            End::Exited(status)
                if status.code().is_none_or(|it| !NORMAL_STATUSES.contains(&it)) =>
            {
                let last_lines = process.last_errors().into_iter().tail(KEPT_LINES).collect();
                return Ok(Mark::Crashed { cause: format!("it ended with {status}"), last_lines });
            }
            End::Flooded => {
                let most = limits::SUBMISSION_BYTES >> 20;
                Err(Error::Limit(format!("it was stopped for writing more than {most} MiB")))
            }
            End::Exited(_) if !process.answer().is_file() => {
                Err(Error::Input("it wrote no file where `{out}` says".into()))
            }
            End::Exited(_) => File::open(process.answer()).context("cannot read what it wrote"),
        };
        let judge = Judge::clone(&cell.judge).stop(stop.clone());
        let verdict =
            answer.and_then(|answer| judging(&judge, answer)).or_else(Verdict::try_from)?;
        // The caller's deadline is no verdict on a submission.
        stop.check()?;
        Ok(Mark::Judged(verdict))
    }
}

/// Reading junk can take a hundred times its size in memory, so far too much of it is not read.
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
