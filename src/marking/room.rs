//! A temporary folder for one student's build, or for one run, with a copy of their files.

use super::entry::leads_out;
use crate::Result;
use crate::runtime::IoContext;
use crate::runtime::limits::{FOLDER_BYTES, FOLDER_ENTRIES};
use crate::runtime::program::{SCRATCH_PREFIX, scratch_folder};
use std::fs::{self, File};
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

const FILES: &str = "files";
/// No program needs these, and they may be large.
const NOT_COPIED: [&str; 3] = [".git", "__MACOSX", "__pycache__"];

pub(super) struct Room(TempDir);

/// What a copy makes of a symbolic link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Links {
    /// For our caller's files.
    Followed,
    /// For a student's, since we would follow it with rights that they lack.
    Kept,
}

impl Room {
    pub(super) fn new() -> Result<Room> {
        let room =
            scratch_folder().map(Room).and_then(|room| fs::create_dir(room.files()).map(|()| room));
        room.context("cannot make a temporary folder")
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Where the student's files go.
    pub(super) fn files(&self) -> PathBuf {
        self.path().join(FILES)
    }

    /// Removes the links that lead out of its files, so that we may read any of those.
    pub(super) fn remove_links_out(&self) -> io::Result<()> {
        let files = self.files();
        for entry in WalkDir::new(&files) {
            let entry = entry?;
            if entry.path_is_symlink() && leads_out(entry.path(), &files) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        if fs::remove_dir_all(self.path()).is_err() {
            open_up(self.path());
        }
    }
}

/// A program may have made folders that their owner cannot empty as they are.
fn open_up(folder: &Path) {
    let _may_fail = make_own_program(folder);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
        .for_each(|it| open_up(&it.path()));
}

/// Copies a file, or all that is in a folder. A student's must leave room for what a run writes.
pub(super) fn copy(from: &Path, to: &Path, links: Links) -> io::Result<()> {
    let follows = links == Links::Followed;
    let walk = WalkDir::new(from).follow_links(follows).follow_root_links(follows).into_iter();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !NOT_COPIED.iter().any(|it| entry.file_name() == *it)
    };
    let mut bytes = 0;
    for (count, entry) in (0..).zip(walk.filter_entry(is_wanted)) {
        let entry = entry?;
        let found = entry.metadata()?;
        let copy: PathBuf =
            to.iter().chain(entry.path().strip_prefix(from).into_iter().flatten()).collect();
        bytes += found.len();
        if bytes > FOLDER_BYTES || count > FOLDER_ENTRIES {
            return Err(io::Error::other(format!(
                "it has more than {} MiB or {FOLDER_ENTRIES} files",
                FOLDER_BYTES >> 20
            )));
        } else if found.is_dir() {
            fs::create_dir_all(&copy)?;
        } else if found.is_file() {
            let mut file = File::create_new(&copy)?;
            io::copy(&mut File::open(entry.path())?, &mut file)?;
            // `make` goes by these times.
            file.set_modified(found.modified()?)?;
            make_own_program(&copy)?;
        } else if found.is_symlink() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, &copy)?;
        }
    }
    Ok(())
}

/// An archive may have lost a script's mode, and a confined run cannot mend that.
#[cfg(unix)]
fn make_own_program(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn make_own_program(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// A message without the names of our temporary folders, which differ from run to run.
pub(super) fn without_rooms(message: &str) -> String {
    let temporary = std::path::absolute(std::env::temp_dir()).unwrap_or_default();
    let mut message = message.to_owned();
    // A program that asks for its current folder gets the real path.
    for folder in temporary.canonicalize().into_iter().chain([temporary]) {
        let opening = folder.join(SCRATCH_PREFIX).to_string_lossy().into_owned();
        let mut pieces = message.split(&opening);
        let start = pieces.next().unwrap_or_default().to_owned();
        message = pieces.fold(start, |kept, piece| kept + within_room(piece));
    }
    message
}

/// What follows a room's random name, and its folder of files.
fn within_room(piece: &str) -> &str {
    let inside = piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    let inside = inside.strip_prefix(MAIN_SEPARATOR).unwrap_or(inside);
    inside.strip_prefix(FILES).and_then(|rest| rest.strip_prefix(MAIN_SEPARATOR)).unwrap_or(inside)
}
