//! What `check` and `audit` share: judging files, or running programs and marking them.

pub mod args;
pub mod files;
mod marks;
pub mod verdict;

use crate::args::{RunArgs, thread_count};
use crate::exit::{Exit, Result};
use crate::input::{self, ProblemArgs, input_name};
use crate::output::print;
use crate::session::Session;
use args::{JudgeArgs, Report};
use marks::Sheet;
use nqueens_sat::verify::{Judge, Marking, Verdict};
use std::path::{Path, PathBuf};
use verdict::announce;

/// What is judged.
#[derive(Clone, Copy)]
pub enum Subject {
    Answers,
    Formulas,
}

#[derive(clap::Args)]
pub struct BatchArgs {
    /// How to draw the first fault, with svg and tikz on standard output; or a table's format
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Report,
    #[command(flatten)]
    judging: JudgeArgs,
    /// Run CMD, with no shell, and judge what it writes. PROBLEM may then be a range A..B or a
    /// folder, the files are submissions, and --timeout is for each run (10 s by default).
    /// {n} is the size, {problem} a JSON problem file, {file} the submission, and {out} a file to
    /// judge in place of standard output. With neither {n} nor {problem}, the size is its input
    #[arg(long, value_name = "CMD", help_heading = "Running")]
    run: Option<String>,
    /// Programs to run at once, or threads that find the truth [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count(), help_heading = "Running")]
    threads: Option<u16>,
}

impl BatchArgs {
    /// Judges each of `paths`, a folder's files, or standard input. `configure` adds the command's
    /// own options to a judge.
    pub fn judge(
        &self,
        subject: Subject,
        problem: &ProblemArgs,
        paths: &[PathBuf],
        configure: impl Fn(Judge) -> Result<Judge>,
    ) -> Result<()> {
        let files = files::named_by(paths, self.format.is_picture(), self.judging.json)?;
        if self.judging.json && matches!(self.format, Report::Table(_)) {
            return Err(Exit::usage("choose either --json or a table's --format"));
        }
        // One file that is named by itself gets its findings in full, and anything else a table.
        let is_one = files.len() <= 1 && (files == paths || self.format.is_picture());
        if let Some(command) = &self.run {
            return self.mark(subject, problem, command, &files, is_one, configure);
        }
        if problem.problem.as_deref().is_some_and(input::names_several) {
            return Err(Exit::usage(
                "an answer is to one problem: a range or a folder of problems needs --run CMD",
            ));
        }
        let (_session, mut judge) = self.judging.start(problem, paths)?;
        if let Some(threads) = self.threads {
            judge = judge.threads(threads.into());
        }
        let judge = configure(judge)?;
        match self.format {
            Report::Drawing(format) if is_one && !self.judging.json => {
                let path = files.first().map(PathBuf::as_path);
                let verdict = subject.judge(&judge, input::open(path)?)?;
                announce(&verdict, Some(&input_name(path)), Some(judge.problem()), format)
            }
            report => {
                let table = (!self.judging.json).then_some(report.table_format());
                files::judge_each(&files, table, |input| subject.judge(&judge, input))
            }
        }
    }

    /// Runs `command` for each submission and each problem.
    fn mark(
        &self,
        subject: Subject,
        problems: &ProblemArgs,
        command: &str,
        submissions: &[PathBuf],
        is_one: bool,
        configure: impl Fn(Judge) -> Result<Judge>,
    ) -> Result<()> {
        let session = Session::start(&RunArgs { threads: self.threads, ..RunArgs::default() });
        let mut marking = Marking::new(command, submissions.to_vec())?;
        if let Some(limit) = self.judging.time.timeout {
            marking = marking.time_limit(limit);
        }
        let mut sheet = Sheet::new(command, submissions);
        let mut judges = Vec::new();
        for source in input::problems_in(problems.problem.as_deref().unwrap_or(Path::new("-")))? {
            let judge = configure(self.judging.judge_of(Some(&source), &problems.constraints)?)?;
            judges.push((source, judge));
        }
        judges.sort_by_key(|(_, judge)| judge.problem().size());
        for (source, judge) in &judges {
            sheet.add_problem(source, judge.problem());
        }
        let judges = judges.into_iter().map(|(_, judge)| judge).collect();
        sheet.fill(match subject {
            Subject::Answers => marking.check(&session.search(), judges)?,
            Subject::Formulas => marking.audit(&session.search(), judges)?,
        });
        drop(session);
        let printing = match self.format {
            _ if self.judging.json => sheet.print_json(),
            Report::Drawing(format) if is_one => sheet.print_in_full(format),
            report => print(sheet.table().render(report.table_format(), "")),
        };
        Exit::worst(sheet.statuses(), printing)
    }
}

impl Subject {
    fn judge(self, judge: &Judge, input: impl std::io::Read) -> nqueens_sat::Result<Verdict> {
        match self {
            Subject::Answers => judge.check(input),
            Subject::Formulas => judge.audit(input),
        }
    }
}
