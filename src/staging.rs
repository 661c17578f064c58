//! Files that get their real name only once they are whole.

use std::{fs::OpenOptions, io, path::Path};
use tempfile::NamedTempFile;

/// A hidden file in `folder` that is removed unless it is persisted.
pub fn staging_file(folder: &Path) -> io::Result<NamedTempFile> {
    // Opened here so that it gets a normal file's permissions, not a temporary file's.
    let create =
        |path: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".nqueens-partial-").make_in(folder, create)
}
