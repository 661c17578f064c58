//! One student's program: finds it, builds it once outside their folder, and starts it.

use super::command::{self, BUILT, Commands, FILE, FOLDER, PROBLEM, SIZE};
use super::download::{self, EntryPoint};
use super::java::{self, MAIN_CLASS};
use super::languages::Language;
use super::leetcode::{self, METHOD, SCRATCH, Source};
use super::mark::Mark;
use crate::read::text;
use crate::run::program::{Call, End, Process, Program, scratch_folder};
use crate::run::{IoContext, limits, quoted};
use crate::verify::verdict::Verdict;
use crate::{Error, Result, Stop};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, time::Duration};
use tempfile::TempDir;

/// The lines of a compiler's or a program's errors that are kept.
pub(super) const KEPT_LINES: usize = 12;
/// Otherwise Python writes `__pycache__` beside a module that a student's program imports.
const ENVIRONMENT: [(&str, &str); 1] = [("PYTHONDONTWRITEBYTECODE", "1")];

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

/// How every student's program is prepared.
pub(super) struct Preparation<'a> {
    pub(super) method: &'a Method,
    pub(super) entry_point: &'a EntryPoint,
    pub(super) time_limit: Duration,
    /// The answer is to be a count, and no list.
    pub(super) counts: bool,
}

/// A program that is ready to run.
pub(super) struct Student {
    pub(super) run: Program,
    /// What the placeholders that are the same in every run stand for.
    values: Vec<(&'static str, OsString)>,
    /// For a command of the caller's, which may unpack it.
    pub(super) archive: Option<PathBuf>,
    is_stated: bool,
    scratch: TempDir,
}

/// Why a student's program is not run.
enum Setback {
    /// The mark that the student gets on every problem.
    Students(Box<Mark>),
    /// This ends the marking, since it is no student's doing.
    Ours(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Setback {
        Setback::Ours(error)
    }
}

fn unreadable(error: Error) -> Setback {
    match Verdict::try_from(error) {
        Ok(verdict) => Setback::Students(Mark::Judged(verdict).into()),
        Err(error) => Setback::Ours(error),
    }
}

fn unbuilt(cause: String) -> Setback {
    Setback::Students(Mark::Unbuilt { cause, first_lines: vec![], timed_out: false }.into())
}

impl Preparation<'_> {
    /// The student's program, or else their mark. With no `submission`, the commands are the student.
    pub(super) fn prepare(
        &self,
        submission: Option<&Path>,
        stop: &Stop,
    ) -> Result<Result<Student, Mark>> {
        match self.student(submission, stop) {
            Ok(student) => Ok(Ok(student)),
            Err(Setback::Students(mark)) => Ok(Err(*mark)),
            Err(Setback::Ours(error)) => Err(error),
        }
    }

    fn student(&self, submission: Option<&Path>, stop: &Stop) -> Result<Student, Setback> {
        let scratch = scratch_folder().context("cannot make a temporary folder")?;
        let (commands, place) = match (self.method, submission) {
            (Method::Stated(commands), None) => (commands.clone(), Place::default()),
            (Method::Stated(commands), Some(submission)) => {
                (commands.clone(), self.place_for(commands, submission).map_err(unreadable)?)
            }
            (&Method::ByLanguage(run_as), submission) => {
                let submission = submission.unwrap_or(Path::new(""));
                let file = self.entry_point.find(submission).map_err(unreadable)?;
                by_language(run_as, file, scratch.path())?
            }
        };
        let built = scratch.path().join("program");
        let archive = download::is_archive(&place.file).then(|| place.file.clone());
        let values = vec![
            (FILE, place.file.clone().into()),
            (FOLDER, place.folder.into()),
            (BUILT, built.clone().into()),
        ];
        let is_stated = matches!(self.method, Method::Stated(_));
        let mut student = Student { run: commands.run, values, archive, is_stated, scratch };
        if !is_stated {
            student.values.push((SCRATCH, student.scratch.path().into()));
            student.values.push((METHOD, leetcode::method(self.counts).into()));
        }
        if let Some(build) = &commands.build {
            student.build(build, self.time_limit, stop)?;
        }
        if !is_stated && student.run.has(MAIN_CLASS) {
            let no_main = || unbuilt("no class has a `main` method".into());
            let class = java::main_class(&built, &place.file).ok_or_else(no_main)?;
            student.values.push((MAIN_CLASS, class.into()));
        }
        Ok(student)
    }

    /// Commands that name only the folder need no one file in it.
    fn place_for(&self, commands: &Commands, submission: &Path) -> Result<Place> {
        let mut place = Place::of(unmistakable(submission));
        if submission.is_dir() {
            place.folder = place.file.clone();
        }
        if commands.all().any(|command| command.has(FILE)) {
            place.file = self.entry_point.find(&place.file)?;
        } else if submission.is_dir() {
            download::ensure_files_in(submission)?;
        }
        for command in commands.all() {
            command::refuse_name_in_script(command, FILE, &place.file)?;
        }
        Ok(place)
    }
}

/// What `{file}` and `{dir}` stand for.
#[derive(Default)]
struct Place {
    file: PathBuf,
    folder: PathBuf,
}

impl Place {
    fn of(file: PathBuf) -> Place {
        Place { folder: file.parent().unwrap_or(&file).into(), file }
    }
}

/// With `./` in front, a name is taken neither for a flag nor for a program on the path.
fn unmistakable(path: &Path) -> PathBuf {
    let is_bare = path.parent() == Some(Path::new(""));
    let is_like_flag = path.to_string_lossy().starts_with('-');
    if is_bare || is_like_flag { Path::new(".").join(path) } else { path.into() }
}

/// The commands for a file. It is copied to `scratch` where they need it under another name.
fn by_language(run_as: RunAs, file: PathBuf, scratch: &Path) -> Result<(Commands, Place), Setback> {
    let language = language_of(&file).map_err(unreadable)?;
    let code = || {
        let opened = fs::File::open(&file).context("cannot read the submission");
        opened.and_then(|file| text::read_as_written(text::stream(file))).map_err(unreadable)
    };
    let save = |(name, text): Source| {
        let copy = scratch.join(name);
        fs::write(&copy, text).map(|()| copy).context("cannot write a temporary file")
    };
    if run_as == RunAs::Leetcode {
        let harnessed = leetcode::harnessed(language, code()?).map_err(unreadable)?;
        save(harnessed.harness)?;
        return Ok((harnessed.commands, Place::of(save(harnessed.solution)?)));
    }
    let mut place =
        Place::of(std::path::absolute(&file).context("cannot find the current folder")?);
    match language.name.as_str() {
        "Java" => {
            let code = code()?;
            place.folder = java::source_root(&code, &place.folder).into();
            place.file = save((java::file_name(&code), code))?;
        }
        // Go reads meaning into names, such as `_test.go`.
        "Go" => place.file = save(("main.go".into(), code()?))?,
        _ => {}
    }
    Ok((language.commands()?, place))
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

impl Student {
    fn values(&self) -> Vec<(&str, &OsStr)> {
        self.values.iter().map(|(placeholder, value)| (*placeholder, value.as_os_str())).collect()
    }

    fn build(&self, build: &Program, time_limit: Duration, stop: &Stop) -> Result<(), Setback> {
        let values = self.values();
        let most_bytes = limits::SUBMISSION_BYTES;
        let call = Call { time_limit, most_bytes, environment: &ENVIRONMENT, ..Call::new(&values) };
        let mut process = match build.start(call, stop) {
            Err(error) if command::is_students_own(build) => {
                return Err(unbuilt(self.without_scratch(&error.to_string())));
            }
            started => started?,
        };
        let end = process.wait()?;
        let cause = match end {
            End::Exited(status) if status.success() => return Ok(()),
            End::Exited(status) => format!("the build ended with {status}"),
            End::Flooded => format!("the build wrote more than {} MiB", most_bytes >> 20),
            End::TimedOut => "the build ran out of time".into(),
        };
        if let Some(archive) = &self.archive {
            return Err(unreadable(download::archive_refusal(archive)));
        }
        let said = process.first_errors().into_iter().chain(process.first_output());
        let first_lines = said.take(KEPT_LINES).map(|line| self.without_scratch(&line)).collect();
        let timed_out = matches!(end, End::TimedOut);
        Err(Setback::Students(Mark::Unbuilt { cause, first_lines, timed_out }.into()))
    }

    pub(super) fn start<'a>(
        &self,
        size: u32,
        problem_file: Option<&Path>,
        time_limit: Duration,
        stop: &'a Stop,
    ) -> Result<Process<'a>> {
        let size = size.to_string();
        let mut values = self.values();
        values.push((SIZE, OsStr::new(&size)));
        values.extend(problem_file.map(|path| (PROBLEM, path.as_os_str())));
        // Nobody has said which way a program of a known language takes its size, so it gets both.
        let is_told = self.is_stated && (self.run.has(SIZE) || self.run.has(PROBLEM));
        let call = Call {
            values: &values,
            input: if is_told { "" } else { &format!("{size}\n") },
            time_limit,
            most_bytes: limits::SUBMISSION_BYTES,
            environment: &ENVIRONMENT,
            is_in_own_folder: !self.is_stated,
        };
        self.run.start(call, stop)
    }

    /// A message without the name of our temporary folder, which differs from run to run.
    pub(super) fn without_scratch(&self, message: &str) -> String {
        message.replace(&format!("{}{MAIN_SEPARATOR}", self.scratch.path().display()), "")
    }
}
