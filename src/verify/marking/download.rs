//! A class as it is downloaded: who the students are, and which file of each is to be run.

use super::languages::{Language, extension};
use crate::read::folder::{FolderEntries, is_passed_over};
use crate::run::{IoContext, quoted};
use crate::{Error, Remedy, Result};
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const ARCHIVES: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];
/// Source files that only the caller's own command can run.
const OTHER_SOURCES: [&str; 16] = [
    "sh", "rb", "pl", "hs", "ml", "kt", "cs", "ts", "jl", "r", "php", "lua", "scala", "swift",
    "lp", "mzn",
];
/// A message names at most so many of a folder's files.
const NAMED_FILES: usize = 4;

/// The submissions in a folder, by name: each of its [inputs](FolderEntries::inputs) is one student's.
pub fn submissions_in(folder: &Path) -> Result<Vec<PathBuf>> {
    FolderEntries::read(folder).map(|entries| entries.inputs)
}

/// The file that a submission is, or else the only one in its folder, at any depth.
pub fn only_file_of(submission: &Path) -> Result<PathBuf> {
    if !submission.is_dir() {
        return Ok(submission.into());
    }
    match &files_below(submission)?[..] {
        [only] => Ok(submission.join(only)),
        several => Err(Error::Input(format!("the folder has several files: {}", named(several)))),
    }
}

/// Tells which file in a student's folder is the one to run.
#[derive(Clone, Debug, Default)]
pub(super) enum EntryPoint {
    #[default]
    OnlySource,
    Matching(Pattern),
}

impl EntryPoint {
    pub(super) fn matching(glob: &str) -> Result<EntryPoint> {
        let refusal = |error| Error::Input(format!("{} is not a glob: {error}", quoted(glob)));
        Ok(EntryPoint::Matching(Pattern::new(glob.trim_start_matches("./")).map_err(refusal)?))
    }

    /// The file that a submission is, or else its folder's one file to run.
    pub(super) fn find(&self, submission: &Path) -> Result<PathBuf> {
        if !submission.is_dir() {
            submission.metadata().context("cannot read the submission")?;
            return Ok(submission.into());
        }
        let files = files_below(submission)?;
        let candidates = files.iter().filter(|file| self.admits(file)).cloned().collect_vec();
        let cause = match (&candidates[..], &files[..], self) {
            ([only], _, _) | ([], [only], EntryPoint::OnlySource) => {
                return Ok(submission.join(only));
            }
            ([], _, _) if files.iter().any(|file| is_archive(file)) => {
                format!("the folder has an archive, which needs unpacking: {}", named(&files))
            }
            ([], _, EntryPoint::Matching(glob)) => {
                format!("no file matches {} among {}", quoted(glob.as_str()), named(&files))
            }
            ([], _, EntryPoint::OnlySource) => {
                format!("there is no source file among {}; {}", named(&files), Remedy::NameEntry)
            }
            (several, _, _) => {
                let count = several.len();
                format!("{count} files could be meant: {}; {}", named(several), Remedy::NameEntry)
            }
        };
        Err(Error::Input(cause))
    }

    /// A glob may match from any folder on, since students nest their files as they like.
    fn admits(&self, file: &Path) -> bool {
        let EntryPoint::Matching(glob) = self else {
            return Language::of(file).is_some() || OTHER_SOURCES.contains(&&*extension(file));
        };
        let options = MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let endings = file.ancestors().filter_map(|folder| file.strip_prefix(folder).ok());
        endings.skip(1).any(|ending| glob.matches_with(&ending.to_string_lossy(), options))
    }
}

pub(super) fn is_archive(file: &Path) -> bool {
    ARCHIVES.contains(&&*extension(file))
}

pub(super) fn archive_refusal(file: &Path) -> Error {
    let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
    Error::Input(format!("{name} is an archive: unpack it into a folder"))
}

/// The files at any depth, as paths from `folder`. Links to folders are not followed. A folder with
/// no files is refused.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_passed_over(entry.path())) {
        let entry = entry.map_err(std::io::Error::from).context("cannot read the folder")?;
        if entry.path().is_file() {
            files.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
        }
    }
    if files.is_empty() {
        return Err(Error::Input("the folder has no files".into()));
    }
    Ok(files)
}

fn named(files: &[PathBuf]) -> String {
    let names = files.iter().take(NAMED_FILES).map(|file| quoted(&file.to_string_lossy()));
    let more = if files.len() > NAMED_FILES { ", ..." } else { "" };
    format!("{}{more}", names.format(", "))
}
