//! A class as it is downloaded: who the students are, and what each has handed in.
//!
//! Each of the [`systems`] names its entries in its own way. They all come down to uploads, of
//! which a student's latest are their submission.

mod systems;

use super::entry::{self, only_file_of};
use super::languages::Language;
use crate::formats::folder::FolderEntries;
use crate::render::Table;
use crate::runtime::{counted, quoted};
use crate::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use systems::Upload;

/// A folder of submissions. If it is as Canvas, Blackboard, Moodle or Gradescope gives it, each
/// student has one. Otherwise each of its [inputs](FolderEntries::inputs) is one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Download {
    /// The name of the system that it was recognised to be from.
    pub system: Option<&'static str>,
    /// In the order of their paths.
    pub submissions: Vec<Submission>,
    /// The entries that are nobody's, such as a README.
    pub passed_over: Vec<PathBuf>,
}

/// What one student, or one team, has handed in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Submission {
    /// The entry that stands for it. Given this path, a [`Marking`](super::Marking) and a
    /// [`MarkSheet`](super::MarkSheet) find the rest.
    pub path: PathBuf,
    /// Empty unless a system has named them.
    pub students: Vec<Student>,
    /// Says which of several uploads or attempts it is.
    pub note: Option<String>,
    /// Its files and their original names, where a system has renamed them.
    pub(super) attachments: Option<Vec<(PathBuf, String)>>,
}

/// A student, as a gradebook knows them.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Student {
    /// As the download spells it.
    #[serde(rename = "student")]
    pub name: String,
    /// The system's number or user name.
    pub id: String,
}

impl Student {
    /// Ends a `table` with the columns `student` and `id`, unless none of its rows has a student.
    pub fn add_columns(table: &mut Table, students: &[Option<&Student>]) {
        if students.iter().all(Option::is_none) {
            return;
        }
        for (row, student) in table.rows.iter_mut().zip(students) {
            let Student { name, id } = student.cloned().unwrap_or_default();
            row.resize(table.header.len(), Default::default());
            row.extend([name.into(), id.into()]);
        }
        table.header.extend(["student".into(), "id".into()]);
    }
}

/// The [path](Submission::path) of each submission in a [`Download`].
pub fn submissions_in(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(Download::read(folder)?.submissions.into_iter().map(|it| it.path).collect())
}

impl Download {
    /// A folder with no submissions is refused.
    pub fn read(folder: &Path) -> Result<Download> {
        let FolderEntries { inputs, passed_over } = FolderEntries::read(folder)?;
        let (system, uploads) = systems::recognise(&inputs)?.unzip();
        let uploads = uploads.unwrap_or_default();
        let known: rustc_hash::FxHashSet<&Path> = uploads.iter().map(|it| &*it.entry).collect();
        let is_plain =
            |path: &&PathBuf| !known.contains(path.as_path()) && !systems::is_roster(path);
        let mut submissions =
            inputs.iter().filter(is_plain).map(|it| Submission::plain(it)).collect_vec();
        submissions
            .extend(uploads.iter().into_group_map_by(|it| &it.owner).values().map(|it| latest(it)));
        submissions.sort_by_cached_key(|it| {
            (it.path.clone(), it.students.first().map(|it| it.id.clone()))
        });
        // A team's members share an entry.
        submissions.dedup_by(|other, kept| {
            let is_same = other.path == kept.path;
            if is_same {
                kept.students.append(&mut other.students);
                kept.note = kept.note.take().or(other.note.take());
            }
            is_same
        });
        Ok(Download { system, submissions, passed_over })
    }
}

/// The submission that one student's `uploads` make.
fn latest(uploads: &[&Upload]) -> Submission {
    let mut current = Vec::new();
    let mut notes = Vec::new();
    for (slot, rivals) in
        uploads.iter().into_group_map_by(|it| &it.slot).into_iter().sorted_by_key(|it| it.0)
    {
        let versions = rivals.iter().map(|it| &it.version).unique().count();
        let newest = rivals.into_iter().max_set_by_key(|it| &it.version);
        if versions > 1 {
            let what = match slot.as_str() {
                "" => counted(versions, "attempt"),
                name => format!("{versions} uploads of {}", quoted(name)),
            };
            notes.push(format!("the latest of {what} is marked: {}", newest[0].version_name));
        }
        current.extend(newest.into_iter().copied());
    }
    // An archive that has been unpacked beside itself stands no more.
    current.retain(|it| {
        !(entry::is_archive(&it.entry)
            && uploads.iter().any(|other| {
                other.entry == it.entry.with_extension("")
                    && other.version == it.version
                    && other.entry.is_dir()
            }))
    });
    let is_source = |it: &Upload| Language::of(&it.entry).is_some() || it.entry.is_dir();
    let main = current
        .iter()
        .min_by_key(|it| (it.is_remark, !is_source(it), &it.entry))
        .expect("a student has an upload");
    let attachments =
        current.iter().filter_map(|it| Some((it.entry.clone(), it.original_name.clone()?)));
    Submission {
        path: main.entry.clone(),
        students: vec![
            current.iter().max_by_key(|it| it.is_remark).unwrap_or(main).student.clone(),
        ],
        note: (!notes.is_empty()).then(|| notes.join("; ")),
        attachments: (main.is_remark || main.original_name.is_some())
            .then(|| attachments.collect()),
    }
}

impl Submission {
    fn plain(path: &Path) -> Submission {
        Submission { path: path.into(), ..Submission::default() }
    }

    /// What each of `paths` stands for in the download that it is in, if it is in one.
    pub fn at(paths: &[PathBuf]) -> Vec<Submission> {
        let mut known = FxHashMap::default();
        for folder in paths.iter().filter_map(|path| path.parent()).unique() {
            let download = Download::read(&Path::new(".").join(folder));
            for found in download.into_iter().flat_map(|it| it.submissions) {
                known.insert(folder.join(found.path.file_name().unwrap_or_default()), found);
            }
        }
        let find = |path: &PathBuf| Submission {
            path: path.clone(),
            ..known.get(path).cloned().unwrap_or_default()
        };
        paths.iter().map(find).collect()
    }

    /// Its one file, for an answer or a formula that is judged as it stands.
    pub fn only_file(&self) -> Result<PathBuf> {
        match self.attachments.as_deref() {
            None => only_file_of(&self.path),
            Some([]) => Err(no_attachment()),
            Some([(only, _)]) => only_file_of(only),
            Some(several) => {
                let names = several.iter().map(|(_, name)| name.into()).collect_vec();
                Err(Error::input(format!(
                    "there are several attachments: {}",
                    entry::named(&names)
                )))
            }
        }
    }

    /// What no classmate may read: itself, or a system's whole download with its receipts and old attempts.
    pub(super) fn extent(&self) -> PathBuf {
        match self.path.parent() {
            Some(download) if !self.students.is_empty() => Path::new(".").join(download),
            _ => self.path.clone(),
        }
    }

    /// A row for each of its students, or one with no name.
    pub fn rows(&self) -> impl Iterator<Item = Option<&Student>> {
        self.students.iter().map(Some).pad_using(1, |_| None)
    }
}

pub(super) fn no_attachment() -> Error {
    Error::input("no file was attached")
}
