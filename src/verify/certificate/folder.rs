//! A certificate's folder, and the names of its files.

use crate::run::{IoContext, printable};
use crate::{Error, Remedy, Result, StagedFile};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(super) const BOARDS: &str = "boards.txt";
/// Only a VeriPB certificate has this file.
pub(super) const RECORD: &str = "claim.json";
/// The folder in which a search for a least board works, until it has ended.
pub(super) const UNFINISHED: &str = "nqueens-unfinished";

pub(super) struct Folder {
    path: PathBuf,
    pub(super) cannot_write: String,
}

impl Folder {
    pub(super) fn new(path: &Path) -> Folder {
        let name = printable(&path.to_string_lossy());
        Folder {
            path: path.into(),
            cannot_write: format!("cannot write the certificate in {name}"),
        }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// How messages name one of its files.
    pub(super) fn describe(&self, name: &str) -> String {
        printable(&self.path(name).to_string_lossy())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    pub(super) fn open(&self, name: &str) -> Result<File> {
        File::open(self.path(name)).context(self.cannot_read(name))
    }

    pub(super) fn cannot_read(&self, name: &str) -> String {
        format!("cannot read {}", self.describe(name))
    }

    /// Refuses a folder that has any of these files.
    pub(super) fn ensure_lacks<S: AsRef<str>>(&self, names: &[S]) -> Result<()> {
        match names.iter().find(|name| self.has(name.as_ref())) {
            Some(name) => {
                let file = self.describe(name.as_ref());
                Err(Error::Input(format!("{file} exists; {}", Remedy::Overwrite)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.path).context(&self.cannot_write)
    }

    pub(super) fn stage(&self, name: &str) -> Result<StagedFile> {
        self.create()?;
        // A certificate's files are read back and renamed, which a pipe does not allow.
        if self.path(name).metadata().is_ok_and(|existing| !existing.is_file()) {
            let cause =
                format!("{}: {} is no regular file", self.cannot_write, self.describe(name));
            return Err(Error::Input(cause));
        }
        StagedFile::new(&self.path(name)).context(&self.cannot_write)
    }

    /// Writes a small file, whole or not at all.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        let staged = self.stage(name)?;
        let written = staged.file().write_all(text.as_bytes());
        written.and_then(|()| staged.commit()).context(&self.cannot_write)
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        let removed = if is_folder && name == UNFINISHED {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
        match removed {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.context(&self.cannot_write),
        }
    }

    /// The names of all that it holds.
    pub(super) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}
