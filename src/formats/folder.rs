//! The one rule for which entries of a folder are inputs.

use crate::runtime::{IoContext, quoted};
use crate::{Error, Result};
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};

/// Folders that tools leave behind.
const LITTER: [&str; 3] = ["__MACOSX", "__pycache__", "node_modules"];
/// How the name of a README ends. With any other ending it may be a program.
const README_ENDINGS: [&str; 8] =
    ["", ".md", ".markdown", ".txt", ".rst", ".pdf", ".html", ".docx"];

/// What a folder holds, by name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FolderEntries {
    /// Its files and folders.
    pub inputs: Vec<PathBuf>,
    /// But not these: hidden entries, a README, and the folders that tools leave behind.
    pub passed_over: Vec<PathBuf>,
}

impl FolderEntries {
    /// A folder with no inputs is refused.
    pub fn read(folder: &Path) -> Result<FolderEntries> {
        let name = quoted(&folder.to_string_lossy());
        let entries: Vec<PathBuf> = fs::read_dir(folder)
            .and_then(|entries| entries.map_ok(|entry| entry.path()).collect())
            .context(format_args!("cannot read {name}"))?;
        let (passed_over, inputs): (_, Vec<_>) =
            entries.into_iter().sorted().partition(|path| is_passed_over(path));
        if inputs.is_empty() {
            return Err(Error::input(format!("the folder {name} has no files")));
        }
        Ok(FolderEntries { inputs, passed_over })
    }
}

pub(crate) fn is_passed_over(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_readme =
        name.to_lowercase().strip_prefix("readme").is_some_and(|it| README_ENDINGS.contains(&it));
    name.starts_with('.') || LITTER.contains(&&*name) || (is_readme && !path.is_dir())
}
