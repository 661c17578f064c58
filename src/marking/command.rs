//! The commands that build and run a submission: their placeholders, and what they may not be.

use crate::runtime::program::{OUT, Program};
use crate::runtime::quoted;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

pub(super) const SIZE: &str = "{n}";
pub(super) const PROBLEM: &str = "{problem}";
pub(super) const FILE: &str = "{file}";
pub(super) const FOLDER: &str = "{dir}";
pub(super) const BUILT: &str = "{exe}";
/// Stands for the caller's current folder.
pub(super) const HERE: &str = "{current-folder}";
/// Words that mean something only to a shell. As arguments they would fail every submission.
const SHELL_WORDS: [&str; 7] = ["|", "||", "&&", "<", ">", ">>", "2>&1"];

#[derive(Clone, Debug)]
pub(super) struct Commands {
    pub(super) build: Option<Program>,
    pub(super) run: Program,
}

impl Commands {
    /// The caller's command to run each of the `submissions`, or to be run by itself.
    pub(super) fn stated(run: &str, submissions: &[PathBuf]) -> Result<Commands> {
        let run = parse("program", run, &[SIZE, PROBLEM, FILE, FOLDER, BUILT, OUT], submissions)?;
        if !submissions.is_empty() && !names_submission(&run) && !run.has(BUILT) {
            return Err(needs_file());
        }
        Ok(Commands { build: None, run })
    }

    pub(super) fn set_build(&mut self, build: &str, submissions: &[PathBuf]) -> Result<()> {
        self.build = Some(parse("build command", build, &[FILE, FOLDER, BUILT], submissions)?);
        Ok(())
    }

    /// Refuses commands that are each well formed, but do not fit together.
    pub(super) fn check(&self, submissions: &[PathBuf]) -> Result<()> {
        if self.run.has(BUILT) && !self.build.as_ref().is_some_and(|build| build.has(BUILT)) {
            let cause = format!("the command has {BUILT}, but no build command makes that");
            return Err(Error::input(cause));
        }
        if !submissions.is_empty() && !self.all().any(names_submission) {
            return Err(needs_file());
        }
        Ok(())
    }

    /// The same commands for another current folder: a word that names a file of the caller's still
    /// does, unless that is `supplied` there.
    pub(super) fn anchored(mut self, supplied: &[PathBuf]) -> Commands {
        for program in self.build.iter_mut().chain([&mut self.run]) {
            let is_make = program.name() == "make";
            let output = program.words.iter().position(|word| word == "-o").map(|at| at + 1);
            for (place, word) in program.words.iter_mut().enumerate() {
                let start = word.find('=').map_or(0, |at| at + 1);
                let text = &word[start..];
                let path = Path::new(text.trim_start_matches("./"));
                // A bare name is then a program on the path, or a target.
                let is_no_file =
                    !text.contains('/') && (place == 0 || (is_make && !text.contains('.')));
                let is_supplied = supplied.iter().any(|it| it.file_name() == path.iter().next());
                if path.is_relative()
                    && Some(place) != output
                    && !is_no_file
                    && !is_supplied
                    && is_callers(text)
                {
                    word.insert_str(start, &format!("{HERE}/"));
                }
            }
        }
        self
    }

    /// The caller's files and folders that [anchored](Commands::anchored) commands name: as a word,
    /// or by a whole path within one.
    pub(super) fn named_paths(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.all().flat_map(|program| &program.words);
        let pieces = words.flat_map(|word| {
            let whole = word.split_once('=').map_or(word.as_str(), |(_, value)| value);
            word.split([' ', '\t', '\n', '=', ':', ';', '\'', '"', '<']).chain([whole])
        });
        let paths = pieces.filter_map(|piece| match piece.strip_prefix(HERE) {
            Some(relative) => Some(format!(".{relative}")),
            None => piece.starts_with('/').then(|| piece.into()),
        });
        paths.filter(|path| is_callers(path)).map(PathBuf::from)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Program> {
        self.build.iter().chain([&self.run])
    }
}

/// A folder must be written with a slash. One that holds the current folder, as `.` and `/` do, is too
/// wide to be meant.
fn is_callers(text: &str) -> bool {
    let Ok(path) = Path::new(text).canonicalize() else { return false };
    let is_around = std::env::current_dir().is_ok_and(|here| here.starts_with(&path));
    path.is_file() || (path.is_dir() && text.contains('/') && !is_around)
}

fn needs_file() -> Error {
    Error::input(format!(
        "the command to run needs {FILE}, {FOLDER} or a built {BUILT}, to say where each submission goes, as in {FOLDER}/queens"
    ))
}

fn names_submission(program: &Program) -> bool {
    program.has(FILE) || program.has(FOLDER)
}

/// If so, a failure to start is the student's, and otherwise the caller's.
pub(super) fn is_students_own(program: &Program) -> bool {
    [FILE, FOLDER, BUILT].iter().any(|placeholder| program.words[0].contains(placeholder))
}

/// Refuses a command that would not do what its author means.
fn parse(
    role: &'static str,
    command: &str,
    placeholders: &[&str],
    submissions: &[PathBuf],
) -> Result<Program> {
    let program = Program::new(role, command)?;
    let refuse = |cause: String| Err(Error::input(cause));
    if submissions.is_empty() && names_submission(&program) {
        return refuse(format!("the command has {FILE} or {FOLDER}, but no submission is named"));
    }
    for word in &program.words {
        if SHELL_WORDS.contains(&word.as_str()) {
            return refuse(format!(
                "the command has `{word}`, but no shell runs it: put it in a script, or in sh -c '...'"
            ));
        }
        let name = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
        let is_like_placeholder =
            name.is_some_and(|it| !it.is_empty() && it.chars().all(char::is_alphabetic));
        if is_like_placeholder && !placeholders.contains(&word.as_str()) {
            return refuse(format!("the {role} has `{word}`: use {}", placeholders.join(", ")));
        }
    }
    for submission in submissions {
        refuse_name_in_script(&program, FILE, submission)?;
    }
    Ok(program)
}

/// A word with spaces is most likely a script, in which a name would be read as code.
pub(super) fn refuse_name_in_script(
    program: &Program,
    placeholder: &str,
    path: &Path,
) -> Result<()> {
    let is_script =
        |word: &String| word.contains(placeholder) && word.contains(char::is_whitespace);
    let is_plain =
        |c: char| c.is_alphanumeric() || "._-+".contains(c) || std::path::is_separator(c);
    let name = path.to_string_lossy();
    if !program.words.iter().any(is_script) || name.chars().all(is_plain) {
        return Ok(());
    }
    Err(Error::input(format!(
        "{placeholder} stands inside a script, which would misread the name {}: make it an argument of the script, as in sh -c 'python3 \"$1\" | sort' sh {placeholder}",
        quoted(&name)
    )))
}
