//! Writes each student's report to a file of their own.

use super::sheet::MarkSheet;
use crate::render::Format;
use crate::runtime::{IoContext, quoted};
use crate::{Error, Result};
use rustc_hash::FxHashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

/// A name is cut to this many bytes, so that with its ending it has no more than the usual 255.
const NAME_BYTES: usize = 240;

/// A folder for one report a student.
#[derive(Clone, Debug)]
pub struct Feedback {
    folder: PathBuf,
    /// The submissions' real paths, over which no report may be written.
    submissions: FxHashSet<PathBuf>,
}

impl Feedback {
    /// Makes `folder` if need be, so that a bad path shows before any marking. It may not lie in
    /// one of the `submissions`.
    pub fn create(folder: &Path, submissions: &[PathBuf]) -> Result<Feedback> {
        let cannot_make = || format!("cannot make the folder {}", name_of(folder));
        let submissions: FxHashSet<PathBuf> =
            submissions.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let absolute = std::path::absolute(folder).context(cannot_make())?;
        let mut existing = absolute.ancestors().filter_map(|path| path.canonicalize().ok());
        if let Some(students) = existing.find(|path| submissions.contains(path)) {
            return Err(Error::input(format!(
                "the folder for feedback is, or lies in, the submission {}: choose one outside",
                name_of(Path::new(students.file_name().unwrap_or_default()))
            )));
        }
        let folder = fs::create_dir_all(folder)
            .and_then(|()| folder.canonicalize())
            .context(cannot_make())?;
        Ok(Feedback { folder, submissions })
    }

    /// Writes `NAME.txt` for each submission that is called `NAME`, in place of an earlier one. If
    /// that name is taken, it is `NAME-2.txt`, and so on.
    pub fn write(&self, sheet: &MarkSheet) -> Result<()> {
        // In lower case, since some file systems tell no cases apart.
        let mut taken = FxHashSet::default();
        for (number, row) in sheet.rows.iter().enumerate() {
            let stem = safe_name(&row.submission.path);
            let others = (2..).map(|copy| format!("{stem}-{copy}.txt"));
            let mut names = iter::once(format!("{stem}.txt")).chain(others);
            let is_free = |name: &String| {
                !self.submissions.contains(&self.folder.join(name))
                    && taken.insert(name.to_lowercase())
            };
            let path = self.folder.join(names.find(is_free).unwrap_or_default());
            let report = sheet.report(number, Format::Board, false);
            write_new(&path, &report).context(format_args!("cannot write {}", name_of(&path)))?;
        }
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    quoted(&path.to_string_lossy())
}

/// The last part of a path, as a name that cannot lead to another folder on any system.
fn safe_name(submission: &Path) -> String {
    let name = submission.file_name().map_or("submission".into(), |name| name.to_string_lossy());
    let safe = |c: char| if c.is_control() || "/\\:".contains(c) { '_' } else { c };
    name.char_indices().take_while(|&(at, _)| at < NAME_BYTES).map(|(_, c)| safe(c)).collect()
}

/// Whatever has the name is removed first, since a link would lead out of the folder.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => fs::File::create_new(path)?.write_all(text.as_bytes()),
    }
}
