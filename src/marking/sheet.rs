//! Each submission's mark on each problem: as a table, as JSON, or for one student in full.

use super::download::{Student, Submission};
use super::mark::Mark;
use crate::judge::fault::Fault;
use crate::judge::verdict::{Note, Outcome, Verdict};
use crate::render::{Format, Table, TableFormat};
use crate::runtime::{printable, remedy};
use crate::{Problem, Wording};
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// The marks of a class, from [`Marking::check`](super::Marking::check) or its like.
///
/// ```
/// use nqueens_sat::verify::{Judge, MarkSheet, Marking};
/// use nqueens_sat::{Problem, Search};
/// let problem = Problem::new(4)?;
/// let marking = Marking::new("echo 2", vec![])?;
/// let marks = marking.check(&Search::new(), vec![Judge::new(problem.clone())])?;
/// let sheet = MarkSheet::new(vec!["echo".into()], vec![("4".into(), problem)], marks);
/// assert_eq!(sheet.table().rows[0][1].text(), "right");
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MarkSheet {
    pub(super) rows: Vec<Row>,
    columns: Vec<Column>,
    wording: Wording,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) submission: Submission,
    marks: Vec<Mark>,
}

#[derive(Clone, Debug)]
struct Column {
    /// The size as it was given, or the problem's file.
    source: String,
    problem: Problem,
}

impl Column {
    fn is_size(&self) -> bool {
        self.source.parse::<u32>().is_ok()
    }

    /// `n=8`, or the file's name.
    fn heading(&self) -> String {
        match Path::new(&self.source).file_name() {
            _ if self.is_size() => format!("n={}", self.problem.size()),
            _ if self.source == "-" => "standard input".into(),
            name => printable(&name.unwrap_or_default().to_string_lossy()),
        }
    }
}

/// One run, as a line of JSON gives it.
#[derive(serde::Serialize)]
struct Run<'a> {
    file: &'a str,
    n: u32,
    problem: &'a str,
    verdict: String,
    summary: String,
    faults: &'a [Fault],
    notes: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<String>,
    /// After a stray exit status, what its output was.
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Outcome>,
    #[serde(flatten)]
    student: Option<&'a Student>,
}

impl MarkSheet {
    /// `marks` has a row for each submission, and in that a mark for each problem. A problem comes
    /// with its size or its file's path, as text. Put the smallest first.
    pub fn new(
        submissions: Vec<PathBuf>,
        problems: Vec<(String, Problem)>,
        marks: Vec<Vec<Mark>>,
    ) -> MarkSheet {
        let rows = Submission::at(&submissions).into_iter().zip(marks);
        MarkSheet {
            rows: rows.map(|(submission, marks)| Row { submission, marks }).collect(),
            columns: problems
                .into_iter()
                .map(|(source, problem)| Column { source, problem })
                .collect(),
            wording: remedy::plainly,
        }
    }

    /// Puts all advice in the caller's terms.
    #[must_use]
    pub fn reworded(mut self, wording: Wording) -> MarkSheet {
        for mark in self.rows.iter_mut().flat_map(|row| &mut row.marks) {
            if let Mark::Judged(verdict) | Mark::Crashed { output: Some(verdict), .. } = mark {
                *verdict = verdict.clone().reworded(wording);
            }
        }
        MarkSheet { wording, ..self }
    }

    /// Every mark, row by row.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.rows.iter().flat_map(|row| &row.marks)
    }

    /// A row for each student, and a column for each problem. If a course system has named the
    /// students, the last columns are `student` and `id`.
    pub fn table(&self) -> Table {
        let mut table = Table::new(&["file"]);
        table.header.extend(self.columns.iter().map(Column::heading));
        table.header.extend(["right".into(), "first fault".into()]);
        let mut students = Vec::new();
        for (row, student) in self.rows_of_students() {
            students.push(student);
            let mut cells = vec![row.submission.path.to_string_lossy().into_owned()];
            cells.extend(row.marks.iter().map(Mark::to_string));
            cells.push(row.marks.iter().filter(|mark| is_right(mark)).count().to_string());
            if let Some((column, mark)) = self.first_failure(row) {
                let fault = match mark {
                    Mark::Judged(verdict) => verdict.first_fault_and_hint(),
                    _ => None,
                };
                let fault = fault.unwrap_or_else(|| self.summary(mark));
                cells.push(format!("{}: {fault}", column.heading()));
            }
            table.push(cells);
        }
        Student::add_columns(&mut table, &students);
        table
    }

    fn rows_of_students(&self) -> impl Iterator<Item = (&Row, Option<&Student>)> {
        self.rows.iter().flat_map(|row| row.submission.rows().map(move |student| (row, student)))
    }

    /// A JSON object on a line for each run.
    pub fn json_lines(&self) -> String {
        let lines = self.rows_of_students().flat_map(|(row, student)| {
            let runs = self.columns.iter().zip(&row.marks);
            runs.map(move |(column, mark)| self.json_of(row, student, column, mark) + "\n")
        });
        lines.collect()
    }

    fn json_of(
        &self,
        row: &Row,
        student: Option<&Student>,
        column: &Column,
        mark: &Mark,
    ) -> String {
        let (summary, output) = match mark {
            Mark::Judged(verdict) => (verdict.summary.clone(), None),
            _ => (self.summary(mark), mark.verdict().map(|verdict| verdict.outcome)),
        };
        let mut notes = mark.verdict().map_or(vec![], |verdict| verdict.notes.clone());
        notes.extend(row.submission.note.clone().map(|text| Note {
            kind: "note",
            text,
            advice: vec![],
        }));
        let run = Run {
            file: &row.submission.path.to_string_lossy(),
            n: column.problem.size(),
            problem: &column.source,
            verdict: mark.to_string(),
            summary,
            faults: mark.verdict().map_or(&[], |verdict| &verdict.faults),
            notes,
            stderr: mark.errors().map(|(_, lines)| lines.join("\n")),
            output,
            student,
        };
        serde_json::to_string(&run).expect("a run has only text and numbers")
    }

    /// For the submission in this `row`, which must exist: a line for each problem, and then all
    /// about its smallest failure, whose board is drawn if `format` is text.
    pub fn report(&self, row: usize, format: Format, colour: bool) -> String {
        let row = &self.rows[row];
        let mut table = Table::new(&["problem", "verdict", "summary"]);
        for (column, mark) in self.columns.iter().zip(&row.marks) {
            table.push([column.heading(), mark.to_string(), self.summary(mark)]);
        }
        let note = row.submission.note.iter().map(|note| format!("note: {note}\n")).join("");
        let report = note + &table.render(TableFormat::Table, "");
        let Some((column, mark)) = self.first_failure(row) else { return report };
        let noun = if column.is_size() { "size" } else { "problem" };
        let mut lines = vec![format!("\nthe smallest failing {noun} is {}", column.heading())];
        match mark {
            Mark::Judged(verdict) => {
                lines.extend(verdict.findings(Some(&column.problem), format, colour));
                lines.push(verdict.summary.clone());
            }
            _ => lines.push(format!("{mark}: {}", self.summary(mark))),
        }
        if let Some((heading, errors @ [_, ..])) = mark.errors() {
            lines.push(heading.into());
            lines.extend(errors.iter().map(|line| format!("  {line}")));
        }
        format!("{report}{}\n", lines.iter().format("\n"))
    }

    /// The verdict that the [report](MarkSheet::report) on this `row` explains, and its problem.
    pub fn first_fault(&self, row: usize) -> Option<(&Verdict, &Problem)> {
        let (column, mark) = self.first_failure(self.rows.get(row)?)?;
        Some((mark.verdict()?, &column.problem))
    }

    fn first_failure<'a>(&'a self, row: &'a Row) -> Option<(&'a Column, &'a Mark)> {
        self.columns.iter().zip(&row.marks).find(|(_, mark)| !is_right(mark))
    }

    fn summary(&self, mark: &Mark) -> String {
        mark.summary().reworded(self.wording)
    }
}

fn is_right(mark: &Mark) -> bool {
    mark.outcome() == Outcome::Right
}
