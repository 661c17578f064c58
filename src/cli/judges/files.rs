//! Judges several files, with a row or a line of JSON for each.

use super::verdict::{self, Named};
use crate::Error;
use crate::cli::exit::{Exit, Result};
use crate::cli::input;
use crate::cli::output::{Output, json_line};
use crate::cli::terminal::note;
use crate::cli::wording::{in_flags, name_of};
use crate::render::{Table, TableFormat};
use crate::verify::{Download, Student, Submission, Verdict, only_file_of};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The files among `paths`, and the submissions in its folders.
pub fn named_by(paths: &[PathBuf], wants_picture: bool, wants_json: bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(if path.is_dir() { submissions_in(path)? } else { vec![path.clone()] });
    }
    if wants_picture && (wants_json || files.len() > 1) {
        return Err(Exit::usage(
            "a picture is of one file's fault: leave out --json and the other files",
        ));
    }
    Ok(files)
}

/// Says how the folder was read, so that nothing is chosen or left out in silence.
fn submissions_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let Download { system, submissions, passed_over, .. } = Download::read(folder)?;
    if let Some(system) = system {
        note(format_args!("note: {} is a download from {system}", name_of(folder)));
    }
    input::note_passed_over(folder, &passed_over);
    for submission in &submissions {
        if let (Some(student), Some(remark)) = (submission.students.first(), &submission.note) {
            note(format_args!("note: for {}, {remark}", name_of(student.name.as_ref())));
        }
    }
    Ok(submissions.into_iter().map(|it| it.path).collect())
}

/// Judges `files`, or with none standard input. Without a table's `format` it prints JSON.
pub fn judge_each(
    files: &[PathBuf],
    format: Option<TableFormat>,
    mut output: Output,
    judge: impl Fn(Box<dyn Read>) -> crate::Result<Verdict>,
) -> Result<()> {
    let files = if files.is_empty() { &["-".into()] } else { files };
    let mut table = Table::new(&["file", "verdict", "summary", "first fault"]);
    let mut statuses = Vec::new();
    let mut printing = Ok(());
    let submissions = Submission::at(files);
    let mut students = Vec::new();
    for submission in &submissions {
        let opened =
            submission.only_file().map_err(Exit::from).and_then(|file| input::open(Some(&file)));
        let verdict = match opened {
            Ok(input) => judge(input)?,
            Err(exit) => Verdict::try_from(Error::Input(exit.message.unwrap_or_default().into()))?,
        };
        let verdict = &verdict.reworded(in_flags);
        let file = &submission.path.to_string_lossy();
        statuses.push(verdict::status(verdict.outcome));
        for student in submission.rows() {
            if format.is_none() {
                let named = Named { file, verdict, student };
                printing = printing.and_then(|()| output.append(json_line(&named)?.as_bytes()));
            }
            students.push(student);
            table.push([
                file.to_string(),
                verdict.outcome.to_string(),
                verdict.reason().into(),
                verdict.first_fault_and_hint().unwrap_or_default(),
            ]);
        }
    }
    Student::add_columns(&mut table, &students);
    let rest = format.map_or(String::new(), |format| table.render(format, ""));
    Exit::worst(statuses, printing.and_then(|()| output.finish(rest)))
}

/// Opens a file, or the one file in a student's folder.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>> {
    input::open(Some(&only_file_of(path)?))
}
