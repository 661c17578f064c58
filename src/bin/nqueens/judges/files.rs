//! Judges several files, with a row or a line of JSON for each.

use super::verdict::{self, Named};
use crate::exit::{Exit, Result};
use crate::input;
use crate::output::{Output, json_line};
use crate::wording::in_flags;
use nqueens_sat::Error;
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::verify::{Verdict, only_file_of};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The files among `paths`, and the entries of its folders.
pub fn named_by(paths: &[PathBuf], wants_picture: bool, wants_json: bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(if path.is_dir() {
            input::entries_of(path, |_, _| true)?
        } else {
            vec![path.clone()]
        });
    }
    if wants_picture && (wants_json || files.len() > 1) {
        return Err(Exit::usage(
            "a picture is of one file's fault: leave out --json and the other files",
        ));
    }
    Ok(files)
}

/// Judges `files`, or with none standard input. Without a table's `format` it prints JSON.
pub fn judge_each(
    files: &[PathBuf],
    format: Option<TableFormat>,
    mut output: Output,
    judge: impl Fn(Box<dyn Read>) -> nqueens_sat::Result<Verdict>,
) -> Result<()> {
    let files = if files.is_empty() { &["-".into()] } else { files };
    let mut table = Table::new(&["file", "verdict", "summary", "first fault"]);
    let mut statuses = Vec::new();
    let mut printing = Ok(());
    for path in files {
        let verdict = match open(path) {
            Ok(input) => judge(input)?,
            Err(exit) => Verdict::try_from(Error::Input(exit.message.unwrap_or_default()))?,
        };
        let verdict = &verdict.reworded(in_flags);
        let file = &path.to_string_lossy();
        statuses.push(verdict::status(verdict.outcome));
        if format.is_none() {
            printing = printing
                .and_then(|()| output.append(json_line(&Named { file, verdict })?.as_bytes()));
        }
        table.rows.push(vec![
            file.to_string(),
            verdict.outcome.to_string(),
            verdict.reason().into(),
            verdict.first_fault_and_hint().unwrap_or_default(),
        ]);
    }
    let rest = format.map_or(String::new(), |format| table.render(format, ""));
    Exit::worst(statuses, printing.and_then(|()| output.finish(rest)))
}

/// Opens a file, or the one file in a student's folder.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>> {
    input::open(Some(&only_file_of(path)?))
}
