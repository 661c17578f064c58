//! What `check` and `audit` share: judging files, or running programs and marking them.

pub mod args;
pub mod files;
mod running;
pub mod verdict;

use crate::cli::args::{RunArgs, thread_count};
use crate::cli::exit::{Exit, Result};
use crate::cli::input::{self, ProblemArgs, input_name};
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::cli::wording::in_flags;
use crate::render::{Format, TableFormat};
use crate::verify::{Feedback, Judge, MarkSheet, Marking, Verdict};
use args::{JudgeArgs, Report};
use running::RunningArgs;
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
    /// How to draw the first fault, with svg and tikz on standard output, which also draw one right board; or a table's format
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Report,
    /// Write the table, the JSON, the report or the picture to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgeArgs,
    #[command(flatten)]
    running: RunningArgs,
    /// Programs to run at once, or threads that find the truth [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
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
        let presentation = self.presentation(is_one)?;
        if let Some(marking) = self.running.marking(&files)? {
            return self.mark(subject, problem, marking, files, presentation, configure);
        }
        if problem.problem.as_deref().is_some_and(input::names_several) {
            return Err(Exit::usage(
                "an answer is to one problem: a range or a folder of problems needs --run CMD or --run-as",
            ));
        }
        let (_session, mut judge) = self.judging.start(problem, paths)?;
        if let Some(threads) = self.threads {
            judge = judge.threads(threads.into());
        }
        let judge = configure(judge)?;
        let judge_one = |input| subject.judge(&judge, input);
        let output = Output::open(self.output.as_deref())?;
        let format = match presentation {
            Presentation::InFull(format) => format,
            Presentation::Table(format) => {
                return files::judge_each(&files, Some(format), output, judge_one);
            }
            Presentation::Json => return files::judge_each(&files, None, output, judge_one),
        };
        let path = files.first().map_or(Path::new("-"), PathBuf::as_path);
        let verdict = judge_one(files::open(path)?)?;
        let mut drawn = Ok(());
        if format.is_picture() {
            drawn = verdict::draw(&verdict, judge.problem(), format, output);
        } else if self.output.is_some() {
            return verdict::record(verdict, judge.problem(), format, output);
        }
        let ended =
            announce(&verdict, Some(&input_name(Some(path))), Some(judge.problem()), format);
        Exit::worst([ended.map_or_else(Exit::report, |()| 0)], drawn)
    }

    /// One file that is named by itself gets its findings in full, and anything else a table.
    fn presentation(&self, is_one: bool) -> Result<Presentation> {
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
        if !matches!(presentation, Presentation::InFull(_)) {
            self.judging.warn_of_flags_for_one_verdict(format);
        }
        Ok(presentation)
    }

    /// Runs each submission on each problem.
    fn mark(
        &self,
        subject: Subject,
        problems: &ProblemArgs,
        mut marking: Marking,
        submissions: Vec<PathBuf>,
        presentation: Presentation,
        configure: impl Fn(Judge) -> Result<Judge>,
    ) -> Result<()> {
        let session = Session::start(&RunArgs { threads: self.threads, ..RunArgs::default() });
        if let Some(limit) = self.judging.time.timeout {
            marking = marking.time_limit(limit);
        }
        marking = self
            .output
            .iter()
            .chain(&self.running.feedback)
            .fold(marking, |it, path| it.hide(path));
        let mut judges = Vec::new();
        for source in input::problems_in(problems.problem.as_deref().unwrap_or(Path::new("-")))? {
            let judge = configure(self.judging.judge_of(Some(&source), &problems.constraints)?)?;
            judges.push((source, judge));
        }
        judges.sort_by_key(|(_, judge)| judge.problem().size());
        let column = |(source, judge): &(PathBuf, Judge)| {
            (source.to_string_lossy().into_owned(), judge.problem().clone())
        };
        let columns = judges.iter().map(column).collect();
        let judges = judges.into_iter().map(|(_, judge)| judge).collect();

        let output = Output::open(self.output.as_deref())?;
        let feedback = self.running.feedback.as_ref();
        let feedback = feedback.map(|folder| Feedback::create(folder, &submissions)).transpose()?;
        let marks = match subject {
            Subject::Answers => marking.check(&session.context(), judges)?,
            Subject::Formulas => marking.audit(&session.context(), judges)?,
        };
        drop(session);

        let names = match &self.running.run {
            Some(command) if submissions.is_empty() => vec![command.into()],
            _ => submissions,
        };
        let sheet = MarkSheet::new(names, columns, marks).reworded(in_flags);
        let printing = show(&sheet, presentation, output);
        if let Some(feedback) = feedback {
            feedback.write(&sheet)?;
        }
        Exit::worst(sheet.marks().map(|mark| verdict::status(mark.outcome())), printing)
    }
}

fn show(sheet: &MarkSheet, presentation: Presentation, output: Output) -> Result<()> {
    let text = match presentation {
        Presentation::Table(format) => sheet.table().render(format, ""),
        Presentation::Json => sheet.json_lines(),
        Presentation::InFull(format) if format.is_picture() => {
            note(sheet.report(0, format, false).trim_end());
            let Some((verdict, problem)) = sheet.first_fault(0) else {
                note("note: there is no picture, since no board is at fault");
                return Ok(());
            };
            return verdict::draw(verdict, problem, format, output);
        }
        Presentation::InFull(format) => sheet.report(0, format, output.colour()),
    };
    output.finish(text)
}

impl Subject {
    fn judge(self, judge: &Judge, input: impl std::io::Read) -> crate::Result<Verdict> {
        match self {
            Subject::Answers => judge.check(input),
            Subject::Formulas => judge.audit(input),
        }
    }
}
