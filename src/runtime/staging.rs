//! Files that get their real name only once they are whole.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// How the name of every hidden file starts.
pub(crate) const PARTIAL_PREFIX: &str = ".nqueens-partial-";
/// As many links as a kernel follows.
const LINKS: usize = 40;

/// A hidden file that takes another's place when it is committed, and is removed if it is dropped.
///
/// What cannot be replaced is written directly: a pipe, a device, or a file that is already open
/// and is named so, as `/dev/stdout` is.
#[derive(Debug)]
pub struct StagedFile(Destination);

#[derive(Debug)]
enum Destination {
    Hidden { file: NamedTempFile, target: PathBuf },
    Direct(File),
}

impl StagedFile {
    /// Stages a file for `path`. If that is a symbolic link, even a dangling one, the link stays
    /// and the file that it names is written. A file that may not be written is refused. A named
    /// pipe makes this wait for its reader.
    pub fn new(path: &Path) -> io::Result<StagedFile> {
        let path = std::path::absolute(path)?;
        let existing = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // This refuses a loop of links.
            found => Some(found?),
        };
        let direct = match descriptor(&path) {
            Some(1) => duplicate(io::stdout())?,
            Some(2) => duplicate(io::stderr())?,
            None if existing.as_ref().is_none_or(Metadata::is_file) => {
                return hide(&path, existing);
            }
            _ => OpenOptions::new().append(true).open(path)?,
        };
        Ok(StagedFile(Destination::Direct(direct)))
    }

    /// Whether a file that is staged for `path` would take the place of the file `other`, under any
    /// of its names. Neither needs to exist yet.
    pub fn would_replace(path: &Path, other: &Path) -> bool {
        let place = |path: &Path| {
            let target = links_from(&std::path::absolute(path).ok()?).last()?;
            Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?))
        };
        match path.metadata() {
            // Opening a pipe to compare it would wait for its writer.
            Ok(existing) => {
                existing.is_file()
                    && other.is_file()
                    && same_file::is_same_file(path, other).unwrap_or(false)
            }
            Err(_) => place(path).is_some_and(|path| Some(path) == place(other)),
        }
    }

    /// Standard output, without its line buffering.
    pub fn standard_output() -> io::Result<StagedFile> {
        Ok(StagedFile(Destination::Direct(duplicate(io::stdout())?)))
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        match &self.0 {
            Destination::Hidden { file, .. } => file.as_file(),
            Destination::Direct(file) => file,
        }
    }

    /// Where it is until it is committed, for a program that has to remove it as it exits. The path
    /// is empty if it is written directly.
    pub fn hidden_path(&self) -> &Path {
        match &self.0 {
            Destination::Hidden { file, .. } => file.path(),
            Destination::Direct(_) => Path::new(""),
        }
    }

    /// Waits for the disk, and gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        let Destination::Hidden { target, .. } = &self.0 else { return Ok(()) };
        let target = target.clone();
        self.commit_as(&target)
    }

    /// Commits the file under another name on the same file system.
    pub(crate) fn commit_as(self, path: &Path) -> io::Result<()> {
        let Destination::Hidden { file, .. } = self.0 else { return Ok(()) };
        file.as_file().sync_data()?;
        Ok(file.persist(path).map(drop)?)
    }
}

/// Stages a file beside the one that `path` leads to, which is `existing` or new.
fn hide(path: &Path, existing: Option<Metadata>) -> io::Result<StagedFile> {
    let target = links_from(path).last().unwrap_or_default();
    if let Some(existing) = &existing {
        // Renaming needs only the folder's permission, so the file's own is tried first.
        OpenOptions::new().write(true).open(&target)?;
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
    }
    // Opened here so that it gets a normal file's permissions, not a temporary file's.
    let create =
        |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    let folder = target.parent().unwrap_or(&target);
    let file = tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, create)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(StagedFile(Destination::Hidden { file, target }))
}

/// `path`, and then each that its symbolic links lead to.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(LINKS + 1)
}

/// The open descriptor that `path` leads to, as `/dev/stdout` and `/dev/fd/3` do.
fn descriptor(path: &Path) -> Option<u32> {
    links_from(path).find_map(|step| {
        let folder = step.parent()?.canonicalize().ok()?;
        let is_table =
            folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"));
        step.file_name()?.to_str()?.parse().ok().filter(|_| is_table)
    })
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
