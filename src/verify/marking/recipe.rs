//! Chooses the commands for one submission, and the file and the folder that they are given.

use super::command::{self, Commands, FILE};
use super::download::{self, EntryPoint};
use super::java;
use super::languages::Language;
use super::leetcode::{self, Source};
use super::setback::{Setback, unreadable};
use crate::read::text;
use crate::run::{IoContext, quoted};
use crate::{Error, Result};
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};

/// What kind of code the submissions are. Each is built and run as its file's extension says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum RunAs {
    /// A program in Python, C, C++, Java, JavaScript, Rust or Go, which gets n as input and as its argument.
    Program,
    /// The code in LeetCode's editor, in Python, Java, C++ or JavaScript.
    Leetcode,
}

#[derive(Clone, Debug)]
pub(super) enum Method {
    Stated(Commands),
    ByLanguage(RunAs),
}

pub(super) struct Recipe {
    pub(super) commands: Commands,
    /// What `{file}` and `{dir}` stand for.
    pub(super) file: PathBuf,
    pub(super) folder: PathBuf,
    /// The commands are the caller's, and not those of a language.
    pub(super) is_stated: bool,
}

impl Method {
    /// Any copy that the commands need goes into `scratch`. The `submission` is empty where they
    /// name none.
    pub(super) fn recipe(
        &self,
        submission: &Path,
        entry_point: &EntryPoint,
        scratch: &Path,
    ) -> Result<Recipe, Setback> {
        match self {
            Method::Stated(commands) => {
                as_stated(commands, submission, entry_point).map_err(unreadable)
            }
            Method::ByLanguage(run_as) => {
                by_language(*run_as, &entry_point.find(submission).map_err(unreadable)?, scratch)
            }
        }
    }
}

/// Commands that name only the folder need no one file in it.
fn as_stated(commands: &Commands, submission: &Path, entry_point: &EntryPoint) -> Result<Recipe> {
    let mut file = unmistakable(submission);
    let folder = if submission.is_dir() { file.clone() } else { folder_of(&file) };
    if commands.all().any(|command| command.has(FILE)) {
        file = entry_point.find(&file)?;
    } else if submission.is_dir() {
        let _not_empty = download::files_below(submission)?;
    }
    for command in commands.all() {
        command::refuse_name_in_script(command, FILE, &file)?;
    }
    Ok(Recipe { commands: commands.clone(), file, folder, is_stated: true })
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).into()
}

/// With `./` in front, a name is taken neither for a flag nor for a program on the path.
fn unmistakable(path: &Path) -> PathBuf {
    let is_bare = path.parent() == Some(Path::new(""));
    let is_like_flag = path.to_string_lossy().starts_with('-');
    if is_bare || is_like_flag { Path::new(".").join(path) } else { path.into() }
}

fn by_language(run_as: RunAs, original: &Path, scratch: &Path) -> Result<Recipe, Setback> {
    let language = language_of(original).map_err(unreadable)?;
    let code = || {
        let opened = fs::File::open(original).context("cannot read the submission");
        opened.and_then(|file| text::read_as_written(text::stream(file))).map_err(unreadable)
    };
    let save = |(name, text): Source| {
        let copy = scratch.join(name);
        fs::write(&copy, text).map(|()| copy).context("cannot write a temporary file")
    };
    let mut commands = language.commands()?;
    let mut file = std::path::absolute(original).context("cannot find the current folder")?;
    let mut folder = folder_of(&file);
    match (run_as, language.name.as_str()) {
        (RunAs::Leetcode, _) => {
            let harnessed = leetcode::harnessed(language, code()?).map_err(unreadable)?;
            save(harnessed.harness)?;
            file = save(harnessed.solution)?;
            commands = harnessed.commands;
        }
        (RunAs::Program, "Java") => {
            let code = code()?;
            folder = java::source_root(&code, &folder).into();
            file = save((java::file_name(&code), code))?;
        }
        // Go reads meaning into names, such as `_test.go`.
        (RunAs::Program, "Go") => file = save(("main.go".into(), code()?))?,
        (RunAs::Program, _) => {}
    }
    Ok(Recipe { commands, file, folder, is_stated: false })
}

fn language_of(file: &Path) -> Result<&'static Language> {
    if download::is_archive(file) {
        return Err(download::archive_refusal(file));
    }
    Language::of(file).filter(|_| file.is_file()).ok_or_else(|| {
        let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
        let known = Language::extensions().map(|extension| format!(".{extension}")).join(", ");
        Error::Input(format!("{name} is no source file in a known language: {known}"))
    })
}
