//! The command that runs a submission: what its placeholders stand for, and what it may not be.

use crate::run::program::{Call, OUT, Process, Program};
use crate::run::{IoContext, limits, quoted};
use crate::{Error, Problem, Result, Stop};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempPath;

const SIZE: &str = "{n}";
const PROBLEM: &str = "{problem}";
const FILE: &str = "{file}";
/// Words that mean something only to a shell. As arguments they would fail every submission.
const SHELL_WORDS: [&str; 7] = ["|", "||", "&&", "<", ">", ">>", "2>&1"];

#[derive(Clone, Debug)]
pub(super) struct Command {
    program: Program,
    /// Empty if the command is itself the one submission.
    files: Vec<PathBuf>,
}

impl Command {
    pub(super) fn new(command: &str, files: Vec<PathBuf>) -> Result<Command> {
        let program = Program::new("program", command)?;
        if let Some(fault) = fault_of(&program, &files) {
            return Err(Error::Input(fault));
        }
        for file in &files {
            let name = quoted(&file.to_string_lossy());
            file.metadata().context(format_args!("cannot read the submission {name}"))?;
        }
        // With `./` in front, a name is taken neither for a flag nor for a program on the path.
        let is_bare = |file: &Path| file.parent() == Some(Path::new(""));
        let is_like_flag = |file: &Path| file.to_string_lossy().starts_with('-');
        let unmistakable = |file: PathBuf| {
            if is_bare(&file) || is_like_flag(&file) { Path::new(".").join(file) } else { file }
        };
        Ok(Command { program, files: files.into_iter().map(unmistakable).collect() })
    }

    pub(super) fn submissions(&self) -> usize {
        self.files.len().max(1)
    }

    /// If so, a failure to start is the submission's, and otherwise the caller's.
    pub(super) fn runs_the_submission_itself(&self) -> bool {
        self.program.words[0].contains(FILE)
    }

    /// A file for one run, if the command wants one. A submission may change it.
    pub(super) fn write_problem(&self, problem: &Problem) -> Result<Option<TempPath>> {
        let write = || {
            let file = tempfile::Builder::new().prefix("nqueens-").suffix(".json").tempfile()?;
            std::fs::write(&file, problem.to_json() + "\n")?;
            Ok(file.into_temp_path())
        };
        self.program.has(PROBLEM).then(write).transpose().context("cannot write the problem's file")
    }

    pub(super) fn start<'a>(
        &self,
        submission: usize,
        size: u32,
        problem_file: Option<&Path>,
        time_limit: Duration,
        stop: &'a Stop,
    ) -> Result<Process<'a>> {
        let size = size.to_string();
        let mut values = vec![(SIZE, OsStr::new(&size))];
        values.extend(problem_file.map(|path| (PROBLEM, path.as_os_str())));
        values.extend(self.files.get(submission).map(|path| (FILE, path.as_os_str())));
        let is_told = self.program.has(SIZE) || self.program.has(PROBLEM);
        let input = if is_told { "" } else { &format!("{size}\n") };
        let call =
            Call { values: &values, input, time_limit, most_bytes: limits::SUBMISSION_BYTES };
        self.program.start(call, stop)
    }
}

/// Why the command would not do what its author means.
fn fault_of(program: &Program, files: &[PathBuf]) -> Option<String> {
    if program.has(FILE) && files.is_empty() {
        return Some(format!("the command has {FILE}, but no submission is named"));
    }
    if !program.has(FILE) && !files.is_empty() {
        return Some(format!("the command needs {FILE}, to say where each submission goes"));
    }
    let in_script =
        "make it an argument of the script, as in sh -c 'python3 \"$1\" | sort' sh {file}";
    for word in &program.words {
        if SHELL_WORDS.contains(&word.as_str()) {
            return Some(format!(
                "the command has `{word}`, but no shell runs it: put it in a script, or in sh -c '...'"
            ));
        }
        let name = word.strip_prefix('{').and_then(|word| word.strip_suffix('}'));
        let is_like_placeholder =
            name.is_some_and(|it| !it.is_empty() && it.chars().all(char::is_alphabetic));
        if is_like_placeholder && ![SIZE, PROBLEM, FILE, OUT].contains(&word.as_str()) {
            return Some(format!(
                "the command has `{word}`: use {SIZE}, {PROBLEM}, {FILE} or {OUT}"
            ));
        }
        // A word with spaces is most likely a script, in which a name would be read as code.
        if word.contains(FILE)
            && word.contains(char::is_whitespace)
            && let Some(file) = files.iter().find(|file| !is_plain(file))
        {
            let name = quoted(&file.to_string_lossy());
            return Some(format!(
                "{FILE} stands inside a script, which would misread the name {name}: {in_script}"
            ));
        }
    }
    None
}

fn is_plain(file: &Path) -> bool {
    let is_plain =
        |c: char| c.is_alphanumeric() || "._-+".contains(c) || std::path::is_separator(c);
    file.to_string_lossy().chars().all(is_plain)
}
