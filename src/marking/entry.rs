//! Finds the one file of a student's that is to be run or judged.

use super::languages::{Language, extension};
use crate::formats::folder::is_passed_over;
use crate::runtime::{IoContext, quoted};
use crate::{Error, Remedy, Result};
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use regex_lite::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const ARCHIVES: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "7z", "rar"];
/// Source files that only the caller's own command can run.
const OTHER_SOURCES: [&str; 16] = [
    "sh", "rb", "pl", "hs", "ml", "kt", "cs", "ts", "jl", "r", "php", "lua", "scala", "swift",
    "lp", "mzn",
];
/// A message names at most this many of a folder's files.
const NAMED_FILES: usize = 4;

/// The file that a submission is, or else the only one in its folder, at any depth.
pub fn only_file_of(submission: &Path) -> Result<PathBuf> {
    if !submission.is_dir() {
        return Ok(submission.into());
    }
    match &files_below(submission)?[..] {
        [only] => Ok(submission.join(only)),
        several => Err(Error::input(format!("the folder has several files: {}", named(several)))),
    }
}

/// Tells which file in a student's folder is the one to run.
#[derive(Clone, Debug, Default)]
pub(super) enum EntryPoint {
    #[default]
    OnlySource,
    /// The only source file, or else the only one that can be the start of a program.
    Program,
    Matching(Pattern),
}

impl EntryPoint {
    pub(super) fn matching(glob: &str) -> Result<EntryPoint> {
        let refusal = |error| Error::input(format!("{} is not a glob: {error}", quoted(glob)));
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
        if let EntryPoint::Program = self
            && let Some(start) = only_start(submission, &candidates)
        {
            return Ok(submission.join(start));
        }
        let cause = match (&candidates[..], &files[..], self) {
            ([only], _, _) | ([], [only], EntryPoint::OnlySource | EntryPoint::Program) => {
                return Ok(submission.join(only));
            }
            ([], _, _) if files.iter().any(|file| is_archive(file)) => {
                format!("the folder has an archive, which needs unpacking: {}", named(&files))
            }
            ([], _, EntryPoint::Matching(glob)) => {
                format!("no file matches {} among {}", quoted(glob.as_str()), named(&files))
            }
            ([], _, _) => {
                let cause = format!("there is no source file among {}", named(&files));
                return Err(Error::Input(Remedy::NameEntry.after(cause)));
            }
            (several, _, _) => {
                let cause = format!("{} files could be meant: {}", several.len(), named(several));
                return Err(Error::Input(Remedy::NameEntry.after(cause)));
            }
        };
        Err(Error::input(cause))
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

/// Among sources in Java, the only one with `main`. Among those in Python, the only one that reads its
/// input or its arguments, unless another imports it.
fn only_start<'a>(folder: &Path, sources: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let language = sources.iter().map(|it| extension(it)).all_equal_value().ok()?;
    let starts = Regex::new(match language.as_str() {
        "java" => r"\bvoid\s+main\s*\(",
        "py" => r"\b(input|stdin|argv|argparse|fileinput|__main__|open)\b",
        _ => return None,
    });
    let read =
        |source| fs::read(folder.join(source)).map(|it| String::from_utf8_lossy(&it).into_owned());
    let (starts, texts): (_, Vec<String>) =
        (starts.ok()?, sources.iter().map(read).try_collect().ok()?);
    let start =
        &sources[texts.iter().positions(|text| starts.is_match(text)).exactly_one().ok()?];
    let module = regex_lite::escape(start.file_stem()?.to_str()?);
    let import = Regex::new(&format!(r"(?m)^\s*(import|from)\b.*\b{module}\b")).ok()?;
    (language == "java" || !texts.iter().any(|text| import.is_match(text))).then_some(start)
}

pub(super) fn is_archive(file: &Path) -> bool {
    ARCHIVES.contains(&&*extension(file))
}

pub(super) fn archive_refusal(file: &Path) -> Error {
    let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
    Error::input(format!("{name} is an archive: unpack it into a folder"))
}

/// Whether `path` is a link to something that is not in `folder`.
pub(super) fn leads_out(path: &Path, folder: &Path) -> bool {
    let is_inside = || Some(path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
    path.is_symlink() && is_inside() != Some(true)
}

/// The files at any depth, as paths from `folder`. Links to folders, and those that lead out, are not
/// followed. A folder with no files is refused.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_passed_over(entry.path())) {
        let entry = entry.map_err(std::io::Error::from).context("cannot read the folder")?;
        if entry.path().is_file() && !leads_out(entry.path(), folder) {
            files.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
        }
    }
    if files.is_empty() {
        return Err(Error::input("the folder has no files of its own"));
    }
    Ok(files)
}

pub(super) fn named(files: &[PathBuf]) -> String {
    let names = files.iter().take(NAMED_FILES).map(|file| quoted(&file.to_string_lossy()));
    let more = if files.len() > NAMED_FILES { ", ..." } else { "" };
    format!("{}{more}", names.format(", "))
}
