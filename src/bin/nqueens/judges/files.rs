//! Judges several files, with a row or a line of JSON for each.

use super::verdict::{self, Named, reworded};
use crate::exit::{Exit, Result};
use crate::input;
use crate::output::{json_line, print};
use nqueens_sat::Error;
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::verify::Verdict;
use std::{io::Read, path::PathBuf};

/// The files among `paths`, and those in its folders.
pub fn named_by(paths: &[PathBuf], wants_picture: bool, wants_json: bool) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(if path.is_dir() { input::files_in(path)? } else { vec![path.clone()] });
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
    judge: impl Fn(Box<dyn Read>) -> nqueens_sat::Result<Verdict>,
) -> Result<()> {
    let files = if files.is_empty() { &["-".into()] } else { files };
    let mut table = Table::new(&["file", "verdict", "summary", "first fault"]);
    let mut statuses = Vec::new();
    let mut printing = Ok(());
    for path in files {
        let verdict = &reworded(match input::open(Some(path)) {
            Ok(input) => judge(input)?,
            Err(exit) => Verdict::try_from(Error::Input(exit.message.unwrap_or_default()))?,
        });
        let file = &path.to_string_lossy();
        statuses.push(verdict::status(verdict.outcome));
        if format.is_none() {
            printing = printing.and_then(|()| print(json_line(&Named { file, verdict })?));
        }
        table.rows.push(vec![
            file.to_string(),
            verdict.outcome.to_string(),
            verdict::bare_summary(verdict).into(),
            verdict::first_fault(verdict).unwrap_or_default(),
        ]);
    }
    if let Some(format) = format {
        printing = print(table.render(format, ""));
    }
    Exit::worst(statuses, printing)
}
