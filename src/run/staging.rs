//! Files that get their real name only once they are whole.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A hidden file that takes another's place when it is committed, and is removed if it is dropped.
#[derive(Debug)]
pub struct StagedFile {
    hidden: NamedTempFile,
    target: PathBuf,
}

impl StagedFile {
    /// Stages a file for `path`. If that is a symbolic link, even a dangling one, the link stays
    /// and the file that it names is written.
    pub fn new(path: &Path) -> io::Result<StagedFile> {
        let mut target = std::path::absolute(path)?;
        let existing = match target.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // This refuses a loop of links, so the walk below ends.
            found => Some(found?),
        };
        while let Ok(next) = target.read_link() {
            target.pop();
            target.push(next);
        }
        // Opened here so that it gets a normal file's permissions, not a temporary file's.
        let create =
            |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
        let folder = target.parent().unwrap_or(&target);
        let hidden =
            tempfile::Builder::new().prefix(".nqueens-partial-").make_in(folder, create)?;
        if let Some(existing) = existing {
            hidden.as_file().set_permissions(existing.permissions())?;
        }
        Ok(StagedFile { hidden, target })
    }

    /// The file to write to.
    pub fn file(&self) -> &File {
        self.hidden.as_file()
    }

    /// Where it is until it is committed, for a program that has to remove it as it exits.
    pub fn hidden_path(&self) -> &Path {
        self.hidden.path()
    }

    /// Waits for the disk, and gives the file its name.
    pub fn commit(self) -> io::Result<()> {
        let target = self.target.clone();
        self.commit_as(&target)
    }

    /// The same with another name on the same file system.
    pub(crate) fn commit_as(self, path: &Path) -> io::Result<()> {
        self.file().sync_data()?;
        Ok(self.hidden.persist(path).map(drop)?)
    }
}
