//! A certificate's folder, and the names of its files.

use crate::runtime::{IoContext, printable};
use crate::{Error, Result, StagedFile};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{fmt::Display, io};

pub(super) const BOARDS: &str = "boards.txt";
/// Only a VeriPB certificate has this file.
pub(super) const RECORD: &str = "claim.json";
pub(super) const DRAT_FORMULA: &str = "formula.cnf";
pub(super) const DRAT_PROOF: &str = "proof.drat";
/// The folder in which a certificate is made.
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

    /// A folder in this one. Failures there are this one's.
    pub(super) fn inner(&self, name: &str) -> Folder {
        Folder { path: self.path(name), cannot_write: self.cannot_write.clone() }
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    pub(super) fn refusal(&self, cause: impl Display) -> Error {
        Error::input(format!("{}: {cause}", self.cannot_write))
    }

    pub(super) fn create(&self) -> Result<()> {
        fs::create_dir_all(&self.path).context(&self.cannot_write)
    }

    pub(super) fn stage(&self, name: &str) -> Result<StagedFile> {
        StagedFile::new(&self.path(name)).context(&self.cannot_write)
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.context(&self.cannot_write),
        }
    }

    pub(super) fn remove_if_empty(&self) {
        let _fails_if_it_is_not = fs::remove_dir(&self.path);
    }

    /// The names of all that it holds.
    pub(super) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}
