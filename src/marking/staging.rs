//! Lays out a submission for its build: a private copy under the original names, with the caller's
//! files beside it.

use super::download::{Submission, no_attachment};
use super::entry;
use super::options::Options;
use super::room::{self, Links, Room};
use crate::runtime::{IoContext, quoted};
use crate::{Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// What `{file}` and `{dir}` stand for.
pub(super) struct Staged {
    pub(super) file: PathBuf,
    pub(super) folder: PathBuf,
}

/// Unless it `needs_file`, a folder need have no one file to run. An error is the student's.
pub(super) fn stage(
    submission: &Submission,
    needs_file: bool,
    options: &Options,
    room: &Room,
) -> Result<Staged> {
    let is_copied = options.works_in_copies() || submission.attachments.is_some();
    let place = if is_copied {
        copy_into(room, submission, options.is_confined)?
    } else {
        unmistakable(&submission.path)
    };
    let folder = if place.is_dir() { place.clone() } else { folder_of(&place) };
    let mut file = place;
    if needs_file {
        file = options.entry_point.find(&file)?;
    } else if file.is_dir() {
        let _not_empty = entry::files_below(&file)?;
    }
    let beside_file = Some(folder_of(&file)).filter(|it| *it != folder && it.starts_with(&folder));
    for folder in beside_file.iter().chain([&folder]) {
        options.supplied.iter().try_for_each(|supplied| supply(supplied, folder, &file))?;
    }
    Ok(Staged { file, folder })
}

/// Gives the copy of a lone file, or else the folder.
fn copy_into(room: &Room, submission: &Submission, is_confined: bool) -> Result<PathBuf> {
    let Submission { path, attachments, .. } = submission;
    let originals = match attachments.as_deref() {
        Some([]) => return Err(no_attachment()),
        Some(files) => files.iter().map(|(file, name)| (file, room.files().join(name))).collect(),
        None if path.is_dir() => vec![(path, room.files())],
        None => vec![(path, room.files().join(path.file_name().unwrap_or_default()))],
    };
    for (original, copy) in &originals {
        // With a last slash, the system would follow a link unasked.
        let original = original.components().as_path();
        if is_confined && original.is_symlink() {
            return Err(Error::input(
                "cannot read the submission: it is a link, which may lead to anybody's file",
            ));
        }
        let real = original.canonicalize().context("cannot read the submission")?;
        room::copy(&real, copy, Links::Kept).context("cannot copy the submission")?;
    }
    room.remove_links_out().context("cannot copy the submission")?;
    Ok(match &originals[..] {
        [(_, only)] => only.clone(),
        _ => room.files(),
    })
}

/// It takes the place of anything of the student's by that name, but for the `file` that is marked.
fn supply(supplied: &Path, folder: &Path, file: &Path) -> Result<()> {
    let name = supplied.file_name().unwrap_or_default();
    let copy = folder.join(name);
    let name = quoted(&name.to_string_lossy());
    if file.starts_with(&copy)
        || file
            .canonicalize()
            .is_ok_and(|it| copy.canonicalize().is_ok_and(|copy| it.starts_with(copy)))
    {
        return Err(Error::input(format!("the supplied {name} would replace the student's own")));
    }
    let removed = match copy.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(&copy),
        Ok(_) => fs::remove_file(&copy),
        Err(_) => Ok(()),
    };
    removed
        .and_then(|()| room::copy(supplied, &copy, Links::Followed))
        .context(format_args!("cannot copy {name}"))
}

pub(super) fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// With `./` in front, a name is taken neither for a flag nor for a program on the path.
fn unmistakable(path: &Path) -> PathBuf {
    let is_bare = path.parent() == Some(Path::new(""));
    let is_like_flag = path.to_string_lossy().starts_with('-');
    if is_bare || is_like_flag { Path::new(".").join(path) } else { path.into() }
}
