//! Chooses the commands for one submission, and the file and the folder that they are given.

use super::command::{self, Commands, FILE, FOLDER};
use super::download::Submission;
use super::failure::{Failure, unreadable};
use super::languages::Language;
use super::leetcode::{self, Source};
use super::options::Options;
use super::room::Room;
use super::staging::{self, Staged, folder_of};
use super::{entry, java};
use crate::formats::text;
use crate::runtime::{IoContext, quoted};
use crate::{Error, Result};
use itertools::Itertools;
use std::fs;
use std::path::{Path, PathBuf};

/// What kind of code the submissions are. Each is built and run as its file's extension says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    /// `None` if the commands are the caller's.
    pub(super) language: Option<&'static Language>,
    /// The student's text, if it is in LeetCode's form.
    pub(super) leetcode: Option<String>,
    /// It holds every copy that the commands need, and what they build.
    pub(super) room: Room,
}

impl Method {
    /// There is no `submission` where the commands name none.
    pub(super) fn recipe(
        &self,
        submission: Option<&Submission>,
        options: &Options,
    ) -> Result<Recipe, Failure> {
        let room = Room::new()?;
        let needs_file = self.stated().is_none_or(|commands| commands.all().any(|it| it.has(FILE)));
        let Staged { file, folder } = match submission {
            Some(submission) => {
                staging::stage(submission, needs_file, options, &room).map_err(unreadable)?
            }
            None => Staged { file: PathBuf::new(), folder: PathBuf::new() },
        };
        let commands = match self {
            Method::ByLanguage(run_as) => return by_language(*run_as, &file, room),
            Method::Stated(commands) => commands.clone(),
        };
        for (command, (placeholder, path)) in
            commands.all().cartesian_product([(FILE, &file), (FOLDER, &folder)]).collect_vec()
        {
            command::refuse_name_in_script(command, placeholder, path).map_err(unreadable)?;
        }
        Ok(Recipe { commands, file, folder, language: None, leetcode: None, room })
    }

    pub(super) fn stated(&self) -> Option<&Commands> {
        match self {
            Method::Stated(commands) => Some(commands),
            Method::ByLanguage(_) => None,
        }
    }
}

/// For our own program in `language`, which prints the number of solutions of n = 4.
pub(super) fn sample(language: &Language) -> Result<Recipe, Failure> {
    let room = Room::new()?;
    let (name, code) = language.sample();
    let file = room.files().join(name);
    fs::write(&file, code).context("cannot write a temporary file")?;
    by_language(RunAs::Program, &file, room)
}

fn by_language(run_as: RunAs, original: &Path, room: Room) -> Result<Recipe, Failure> {
    let language = language_of(original).map_err(unreadable)?;
    let code = || {
        let opened = fs::File::open(original).context("cannot read the submission");
        opened.and_then(|file| text::read_as_written(text::stream(file))).map_err(unreadable)
    };
    let save = |(name, text): Source| {
        let copy = room.path().join(name);
        fs::write(&copy, text).map(|()| copy).context("cannot write a temporary file")
    };
    let mut commands = language.commands()?;
    let mut file = std::path::absolute(original).context("cannot find the current folder")?;
    let mut folder = folder_of(&file);
    let mut leetcode = None;
    match (run_as, language.name.as_str()) {
        (RunAs::Leetcode, _) => {
            let code = leetcode.insert(code()?).clone();
            let harnessed = leetcode::harnessed(language, code).map_err(unreadable)?;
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
    Ok(Recipe { commands, file, folder, language: Some(language), leetcode, room })
}

fn language_of(file: &Path) -> Result<&'static Language> {
    if entry::is_archive(file) {
        return Err(entry::archive_refusal(file));
    }
    Language::of(file).filter(|_| file.is_file()).ok_or_else(|| {
        let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
        let known = Language::extensions().map(|extension| format!(".{extension}")).join(", ");
        Error::input(format!("{name} is no source file in a known language: {known}"))
    })
}
