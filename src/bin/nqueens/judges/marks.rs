//! Shows the marks of programs that were run: as a table, as JSON, or for one program in full.

use super::verdict::{self, reworded};
use crate::exit::{self, Result};
use crate::input::{input_name, is_meant_as_size};
use crate::output::{Output, json_line, print};
use crate::terminal::{colour_on, note};
use nqueens_sat::Problem;
use nqueens_sat::render::{Format, Table, TableFormat};
use nqueens_sat::verify::{Fault, Mark, Note};
use std::path::{Path, PathBuf};

/// Words that tell the line of a crash's report which says what went wrong.
const CRASH_WORDS: [&str; 3] = ["error", "exception", "panic"];

/// Each submission's mark on each problem.
pub(super) struct Sheet {
    submissions: Vec<String>,
    /// Smallest first.
    problems: Vec<Column>,
    marks: Vec<Vec<Mark>>,
}

struct Column {
    /// The size as it was given, or the problem's file.
    source: PathBuf,
    /// `n=8`, or the file's name.
    heading: String,
    problem: Problem,
}

/// One run, as `--json` gives it.
#[derive(serde::Serialize)]
struct Line<'a> {
    file: &'a str,
    n: u32,
    problem: &'a str,
    verdict: &'a str,
    summary: &'a str,
    faults: &'a [Fault],
    notes: &'a [Note],
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<String>,
}

impl Sheet {
    pub(super) fn new(command: &str, submissions: &[PathBuf]) -> Sheet {
        let submissions = match submissions {
            [] => vec![command.into()],
            files => files.iter().map(|file| file.to_string_lossy().into()).collect(),
        };
        Sheet { submissions, problems: vec![], marks: vec![] }
    }

    pub(super) fn add_problem(&mut self, source: &Path, problem: &Problem) {
        let heading = if is_meant_as_size(source) {
            format!("n={}", problem.size())
        } else {
            input_name(source.file_name().map(Path::new))
        };
        self.problems.push(Column { source: source.into(), heading, problem: problem.clone() });
    }

    pub(super) fn fill(&mut self, marks: Vec<Vec<Mark>>) {
        let in_our_words = |mark| match mark {
            Mark::Judged(verdict) => Mark::Judged(reworded(verdict)),
            other => other,
        };
        self.marks =
            marks.into_iter().map(|row| row.into_iter().map(in_our_words).collect()).collect();
    }

    pub(super) fn statuses(&self) -> impl Iterator<Item = u8> {
        self.marks.iter().flatten().map(status)
    }

    fn first_failure<'a>(&'a self, marks: &'a [Mark]) -> Option<(&'a Column, &'a Mark)> {
        self.problems.iter().zip(marks).find(|(_, mark)| status(mark) != 0)
    }

    /// A row for each submission, and a column for each problem.
    pub(super) fn table(&self) -> Table {
        let mut table = Table::new(&["file"]);
        table.header.extend(self.problems.iter().map(|column| column.heading.clone()));
        table.header.extend(["right".into(), "first fault".into()]);
        for (submission, marks) in self.submissions.iter().zip(&self.marks) {
            let mut row = vec![submission.clone()];
            row.extend(marks.iter().map(word));
            row.push(marks.iter().filter(|mark| status(mark) == 0).count().to_string());
            if let Some((column, mark)) = self.first_failure(marks) {
                row.push(format!("{}: {}", column.heading, first_fault(mark)));
            }
            table.rows.push(row);
        }
        table
    }

    pub(super) fn print_json(&self) -> Result<()> {
        let mut output = Output::open(None)?;
        for (file, marks) in self.submissions.iter().zip(&self.marks) {
            for (column, mark) in self.problems.iter().zip(marks) {
                let mut line = Line {
                    file,
                    n: column.problem.size(),
                    problem: &column.source.to_string_lossy(),
                    verdict: &word(mark),
                    summary: &summary(mark),
                    faults: &[],
                    notes: &[],
                    stderr: None,
                };
                match mark {
                    Mark::Judged(verdict) => {
                        line.summary = &verdict.summary;
                        line.faults = &verdict.faults;
                        line.notes = &verdict.notes;
                    }
                    Mark::Crashed { last_lines, .. } => line.stderr = Some(last_lines.join("\n")),
                    _ => {}
                }
                output.append(json_line(&line)?.as_bytes())?;
            }
        }
        output.commit()
    }

    /// For the one submission: a line for each problem, and then all about its smallest failure.
    pub(super) fn print_in_full(&self, format: Format) -> Result<()> {
        let marks = &self.marks[0];
        let mut table = Table::new(&["problem", "verdict", "summary"]);
        for (column, mark) in self.problems.iter().zip(marks) {
            table.rows.push(vec![column.heading.clone(), word(mark), summary(mark)]);
        }
        let mut lines = vec![table.render(TableFormat::Table, "").trim_end().to_owned()];
        if let Some((column, mark)) = self.first_failure(marks) {
            let noun = if is_meant_as_size(&column.source) { "size" } else { "problem" };
            lines.push(format!("\nthe smallest failing {noun} is {}", column.heading));
            let colour = colour_on(&std::io::stdout());
            match mark {
                Mark::Judged(verdict) => {
                    lines.extend(verdict::findings(verdict, Some(&column.problem), format, colour));
                    lines.push(verdict.summary.clone());
                }
                Mark::Crashed { cause, last_lines, .. } if !last_lines.is_empty() => {
                    lines.push(format!("crash: {cause}; its standard error ends:"));
                    lines.extend(last_lines.iter().map(|line| format!("  {line}")));
                }
                _ => lines.push(format!("{}: {}", word(mark), summary(mark))),
            }
        }
        if format.is_picture() {
            note(lines.join("\n"));
            return Ok(());
        }
        print(lines.join("\n") + "\n")
    }
}

fn word(mark: &Mark) -> String {
    match mark {
        Mark::Judged(verdict) => verdict.outcome.to_string(),
        Mark::Crashed { .. } => "crash".into(),
        Mark::TimedOut => "timeout".into(),
        _ => "skipped".into(),
    }
}

/// A skipped run follows a time-out, and counts as one.
fn status(mark: &Mark) -> u8 {
    match mark {
        Mark::Judged(verdict) => verdict::status(verdict.outcome),
        _ => exit::WRONG,
    }
}

fn summary(mark: &Mark) -> String {
    match mark {
        Mark::Judged(verdict) => verdict::bare_summary(verdict).into(),
        Mark::Crashed { cause, last_lines, .. } => {
            let tells =
                |line: &&String| CRASH_WORDS.iter().any(|it| line.to_lowercase().contains(it));
            match last_lines.iter().rfind(tells).or(last_lines.last()) {
                Some(line) => format!("{cause}, and said `{}`", line.trim()),
                None => cause.clone(),
            }
        }
        Mark::TimedOut => "it ran out of time; --timeout sets the limit".into(),
        _ => "it ran out of time on a smaller board".into(),
    }
}

fn first_fault(mark: &Mark) -> String {
    match mark {
        Mark::Judged(verdict) => verdict::first_fault(verdict).unwrap_or_else(|| summary(mark)),
        _ => summary(mark),
    }
}
