//! How each course system names the entries of its download.

use super::Student;
use crate::formats::text;
use crate::runtime::{IoContext, quoted, regex};
use crate::{Error, Result};
use itertools::Itertools;
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use yaml_rust2::{Yaml, YamlLoader};

const ROSTER: &str = "submission_metadata.yml";
/// Numbers that more likely stand for a week, a course or a year than for a user of Canvas.
const NO_USER_IDS: [RangeInclusive<u64>; 2] = [0..=99, 1990..=2100];

/// One entry of a download.
#[derive(Default)]
pub(super) struct Upload {
    pub(super) entry: PathBuf,
    /// What all the uploads of one student have in common.
    pub(super) owner: String,
    pub(super) student: Student,
    /// Of a student's uploads in one slot, only those of the last version count.
    pub(super) slot: String,
    pub(super) version: (String, u128),
    /// The version, in words.
    pub(super) version_name: String,
    /// The student's own name for it, if it is an attachment.
    pub(super) original_name: Option<String>,
    /// It is a receipt or a typed comment, and stands for a student only if they have nothing else.
    pub(super) is_remark: bool,
}

/// The system that has named most of the `entries`, and its uploads among them.
pub(super) fn recognise(entries: &[PathBuf]) -> Result<Option<(&'static str, Vec<Upload>)>> {
    if let Some(roster) = entries.iter().find(|entry| is_roster(entry)) {
        return Ok(Some(("Gradescope", gradescope(roster, entries)?)));
    }
    let systems =
        [("Moodle", moodle as fn(&_) -> _), ("Blackboard", blackboard), ("Canvas", canvas)];
    let mut readings = systems.into_iter().map(|(name, read)| (name, read(entries)));
    Ok(readings.find(|(_, uploads)| 2 * uploads.len() > entries.len()))
}

pub(super) fn is_roster(entry: &Path) -> bool {
    entry.ends_with(ROSTER)
}

/// The entries whose names match `pattern`, each with its groups. One that matched nothing is empty.
fn matching<const GROUPS: usize>(
    entries: &[PathBuf],
    pattern: &str,
) -> Vec<(PathBuf, [String; GROUPS])> {
    let pattern = regex(pattern);
    let parts = |entry: &PathBuf| {
        let name = entry.file_name()?.to_string_lossy();
        let found = pattern.captures(&name)?;
        let group = |at: usize| found.get(at + 1).map_or("", |it| it.as_str()).to_owned();
        Some((entry.clone(), std::array::from_fn(group)))
    };
    entries.iter().filter_map(parts).collect()
}

/// `name[_LATE]_USERID_FILEID_original.ext`, where a second upload is `original-1.ext`, or has a UUID.
fn canvas(entries: &[PathBuf]) -> Vec<Upload> {
    let pattern = r"^(.+?)(?:_LATE|_late)?_([1-9]\d*)_(?:([1-9]\d*)_(.+?)(?:-\d+| \(\d+\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})*(\.[^.]*)?|(?:text|link)\.html)$";
    let upload = |(entry, [name, id, file_id, stem, ending]): (PathBuf, [String; 5])| Upload {
        version_name: quoted(&entry.file_name().unwrap_or_default().to_string_lossy()),
        entry,
        owner: id.clone(),
        student: Student { name, id },
        slot: format!("{stem}{ending}"),
        version: (String::new(), file_id.parse().unwrap_or_default()),
        original_name: (!file_id.is_empty()).then(|| format!("{stem}{ending}")),
        is_remark: file_id.is_empty(),
    };
    let uploads = matching(entries, pattern).into_iter().map(upload).collect_vec();
    if is_from_canvas(&uploads) { uploads } else { vec![] }
}

/// Other names have two numbers too. To take `hw_3_20261001_ann.py` for an upload by the student `hw`
/// would merge a class into one row.
fn is_from_canvas(uploads: &[Upload]) -> bool {
    let files = || uploads.iter().filter(|it| !it.is_remark && !it.entry.is_dir());
    let students = uploads.iter().map(|it| (&it.student.id, &it.student.name)).unique();
    let are_ids =
        files().map(|it| &it.version).all_unique() && students.map(|it| it.0).all_unique();
    let Ok(name) = uploads.iter().map(|it| &it.student.name).all_equal_value() else {
        return are_ids;
    };
    // One name for all is a prefix, unless all else speaks for a single student.
    let is_marked_by_canvas = |it: &Upload| {
        let entry = it.entry.file_name().unwrap_or_default().to_string_lossy();
        entry.contains("_LATE_") || !entry.ends_with(&it.slot)
    };
    let is_user =
        |id: &str| id.parse().is_ok_and(|id| !NO_USER_IDS.iter().any(|it| it.contains(&id)));
    let is_one_student = name.len() > 2
        && uploads.iter().all(|it| is_user(&it.owner))
        && files().map(|it| &it.slot).all_unique();
    are_ids && (is_one_student || uploads.iter().any(is_marked_by_canvas))
}

/// `Assignment_user_attempt_DATE_original.ext`, and the receipt `Assignment_user_attempt_DATE.txt`.
fn blackboard(entries: &[PathBuf]) -> Vec<Upload> {
    let found = matching::<3>(entries, r"^(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$");
    let owners = found.iter().map(|(_, [owner, ..])| owner.clone()).collect_vec();
    // Both the assignment and a user's name may have underscores, so the first is what all share.
    let is_shared = |opening: &str| owners.iter().all(|owner| owner.starts_with(opening));
    let first = owners.first().map_or("", String::as_str);
    let assignment =
        first.rmatch_indices('_').map(|(at, _)| at + 1).find(|&end| is_shared(&first[..end]));
    let name_line = regex(r"^\w+: *(.+?) *\(([^()]+)\)\s*$");
    let named_in = |receipt: &Path| {
        let receipt = text_of(receipt).ok()?;
        let (_, [name, id]) = name_line.captures(receipt.lines().next()?)?.extract();
        Some(Student { name: name.into(), id: id.into() })
    };
    let upload = |(entry, [owner, date, original]): (PathBuf, [String; 3])| {
        let user = &owner[assignment.unwrap_or(0)..];
        let stated = original
            .is_empty()
            .then(|| named_in(&entry))
            .flatten()
            .filter(|it| owner.ends_with(&it.id));
        Upload {
            student: stated.unwrap_or_else(|| Student { name: user.into(), id: user.into() }),
            entry,
            owner,
            slot: String::new(),
            version_name: format!("that of {date}"),
            version: (date, 0),
            is_remark: original.is_empty(),
            original_name: (!original.is_empty()).then_some(original),
        }
    };
    found.into_iter().map(upload).collect()
}

/// A folder `Name_ID_assignsubmission_PLUGIN`, or with no folders a file `…_PLUGIN_original.ext`.
fn moodle(entries: &[PathBuf]) -> Vec<Upload> {
    let upload = |(entry, [name, id, plugin, original]): (PathBuf, [String; 4])| Upload {
        original_name: (plugin == "file" && !original.is_empty()).then_some(original),
        entry,
        owner: id.clone(),
        student: Student { name, id },
        is_remark: plugin != "file",
        ..Upload::default()
    };
    matching(entries, r"^(.+)_(\d+)_assign(?:submission|feedback)_([a-z]+)_?(.*)$")
        .into_iter()
        .map(upload)
        .collect()
}

/// Folders `submission_ID`, and a `roster` that names the students of each.
fn gradescope(roster: &Path, entries: &[PathBuf]) -> Result<Vec<Upload>> {
    let about = |cause: &dyn std::fmt::Display| {
        Error::input(format!("cannot read {}: {cause}", quoted(&roster.to_string_lossy())))
    };
    let text = text_of(roster).map_err(|error| about(&error))?;
    let documents = YamlLoader::load_from_str(&text).map_err(|error| about(&error))?;
    let records = documents
        .first()
        .filter(|it| it.is_hash())
        .ok_or_else(|| about(&"it lists no submissions"))?;
    let mut uploads = Vec::new();
    for (entry, [folder, number]) in matching(entries, r"^(submission_(\d+))$") {
        let record = &records[folder.as_str()];
        for submitter in field(record, "submitters").as_vec().into_iter().flatten() {
            let [name, sid, email] =
                ["name", "sid", "email"].map(|key| scalar(field(submitter, key)));
            uploads.push(Upload {
                entry: entry.clone(),
                owner: format!("{name}\n{sid}\n{email}"),
                student: Student { name, id: if sid.is_empty() { email } else { sid } },
                version: (scalar(field(record, "created_at")), number.parse().unwrap_or_default()),
                version_name: quoted(&folder),
                ..Upload::default()
            });
        }
    }
    Ok(uploads)
}

/// Ruby writes a key as `:name`.
fn field<'a>(record: &'a Yaml, key: &str) -> &'a Yaml {
    let is_key = |it: &Yaml| it.as_str().is_some_and(|it| it.trim_start_matches(':') == key);
    let found = record.as_hash().and_then(|fields| fields.iter().find(|(name, _)| is_key(name)));
    found.map_or(&Yaml::BadValue, |(_, value)| value)
}

fn scalar(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        _ => String::new(),
    }
}

fn text_of(file: &Path) -> Result<String> {
    if file.is_symlink() || !file.is_file() {
        return Err(Error::input("it is no regular file"));
    }
    text::read_as_written(text::stream(File::open(file).context("it cannot be opened")?))
}
