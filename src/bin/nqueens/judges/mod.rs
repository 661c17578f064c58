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
use crate::terminal::warn_unused;
use crate::wording::value_name;
use args::{JudgeArgs, Report, draws_faults};
use marks::Sheet;
use nqueens_sat::render::{Format, TableFormat};
use nqueens_sat::verify::{Judge, Marking, Verdict};
use std::path::{Path, PathBuf};
use verdict::announce;

/// What is judged.
#[derive(Clone, Copy)]
pub enum Subject {
    Answers,
    Formulas,
}

/// How the verdicts are shown.
#[derive(Clone, Copy)]
enum Presentation {
    /// All the findings on one file or program, with the board at fault drawn in this format.
    InFull(Format),
    Table(TableFormat),
    Json,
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
        let wants_picture = self.format.drawing_format().is_picture();
        let files = files::named_by(paths, wants_picture, self.judging.json)?;
        let is_one = files.len() <= 1 && (files == paths || wants_picture);
        let presentation = self.presentation(subject, is_one)?;
        if let Some(command) = &self.run {
            return self.mark(subject, problem, command, &files, presentation, configure);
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
        let judge_one = |input| subject.judge(&judge, input);
        match presentation {
            Presentation::InFull(format) => {
                let path = files.first().map(PathBuf::as_path);
                let verdict = judge_one(input::open(path)?)?;
                announce(&verdict, Some(&input_name(path)), Some(judge.problem()), format)
            }
            Presentation::Table(format) => files::judge_each(&files, Some(format), judge_one),
            Presentation::Json => files::judge_each(&files, None, judge_one),
        }
    }

    /// One file that is named by itself gets its findings in full, and anything else a table.
    fn presentation(&self, subject: Subject, is_one: bool) -> Result<Presentation> {
        let presentation = match self.format {
            Report::Table(_) if self.judging.json => {
                return Err(Exit::usage("choose either --json or a table's --format"));
            }
            Report::Table(format) => Presentation::Table(format),
            Report::Drawing(_) if self.judging.json => Presentation::Json,
            Report::Drawing(format) if is_one => Presentation::InFull(format),
            Report::Drawing(_) => Presentation::Table(TableFormat::Table),
        };
        let format = self.format.drawing_format();
        if !draws_faults(format) {
            let name = value_name(format);
            let mut reason = String::from("here: --format says how to show a fault");
            if matches!(subject, Subject::Answers) {
                reason += &format!(", and --as {name} says what form the answer must have");
            }
            warn_unused(format_args!("--format {name}"), &reason);
        } else if !matches!(presentation, Presentation::InFull(_)) {
            self.judging.warn_of_flags_for_one_verdict(format);
        }
        Ok(presentation)
    }

    /// Runs `command` for each submission and each problem.
    fn mark(
        &self,
        subject: Subject,
        problems: &ProblemArgs,
        command: &str,
        submissions: &[PathBuf],
        presentation: Presentation,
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
        let printing = match presentation {
            Presentation::InFull(format) => sheet.print_in_full(format),
            Presentation::Table(format) => print(sheet.table().render(format, "")),
            Presentation::Json => sheet.print_json(),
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
