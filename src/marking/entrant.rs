//! One student's program: builds it once, and runs it afresh for each problem.

use super::command::{self, BUILT, FILE, FOLDER, PROBLEM, SIZE};
use super::enclosure::Enclosure;
use super::failure::{Failure, unbuilt};
use super::java::{self, MAIN_CLASS};
use super::languages::extension;
use super::leetcode::SCRATCH;
use super::mark::Mark;
use super::obstacles::remedy_for;
use super::options::{Options, USUAL_MEMORY_BYTES};
use super::recipe::Recipe;
use super::room::{self, Links, Room, without_rooms};
use crate::runtime::program::confinement::{Confinement, Excess};
use crate::runtime::program::{Call, End, Process, Program};
use crate::runtime::{IoContext, limits};
use crate::{Problem, Remedy, Result, Stop};
use itertools::Itertools;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The lines of a compiler's or a program's errors that are kept.
pub(super) const KEPT_LINES: usize = 12;
/// Otherwise Python writes `__pycache__` beside a module that a student's program imports.
const ENVIRONMENT: [(&str, &str); 1] = [("PYTHONDONTWRITEBYTECODE", "1")];
/// Where a compiler keeps its work under `HOME`. Go needs many seconds to fill it.
const CACHE: &str = ".cache";

/// What is the same for every student.
pub(super) struct Setting<'a> {
    pub(super) options: &'a Options,
    pub(super) enclosure: Option<&'a Enclosure>,
    /// What some placeholders stand for.
    pub(super) values: &'a [(&'static str, OsString)],
    /// The caller's own files use Python's `multiprocessing`.
    pub(super) has_semaphores: bool,
}

pub(super) struct Entrant {
    pub(super) recipe: Recipe,
    main_class: Option<String>,
    has_semaphores: bool,
    /// The compiler's word that a function may end with no `return`.
    pub(super) warning: Option<String>,
}

/// A run that has ended.
pub(super) struct Run<'a> {
    pub(super) end: End,
    pub(super) process: Process<'a>,
    _room: Room,
}

impl Entrant {
    pub(super) fn new(recipe: Recipe, setting: &Setting) -> Entrant {
        let has_semaphores = setting.has_semaphores || uses_multiprocessing(&recipe.room.files());
        Entrant { recipe, main_class: None, has_semaphores, warning: None }
    }

    /// Starts from what the compiler kept when it built `other`.
    pub(super) fn take_cache_of(&self, other: &Entrant) {
        let [from, to] = [other, self].map(|it| it.recipe.room.path().join(CACHE));
        let _only_saves_time = room::copy(&from, &to, Links::Kept);
    }

    fn built(&self) -> PathBuf {
        self.recipe.room.path().join("program")
    }

    /// What the placeholders stand for, where `files` is the copy of the student's files to use.
    fn values(&self, setting: &Setting, files: &Path) -> Vec<(&'static str, OsString)> {
        let Recipe { file, folder, language, room, .. } = &self.recipe;
        let moved = |path: &Path| match path.strip_prefix(room.files()) {
            Ok(inside) => files.iter().chain(inside).collect::<PathBuf>().into(),
            Err(_) => path.into(),
        };
        let mut values =
            vec![(FILE, moved(file)), (FOLDER, moved(folder)), (BUILT, self.built().into())];
        values.extend(language.map(|_| (SCRATCH, room.path().into())));
        values.extend(self.main_class.iter().map(|class| (MAIN_CLASS, class.into())));
        [values, setting.values.to_vec()].concat()
    }

    pub(super) fn build(&mut self, setting: &Setting, stop: &Stop) -> Result<(), Failure> {
        if let Some(build) = &self.recipe.commands.build {
            self.warning = self.run_build(build, setting, stop)?;
        }
        if self.recipe.language.is_some() && self.recipe.commands.run.has(MAIN_CLASS) {
            let no_main = || unbuilt("no class has a `main` method".into());
            self.main_class =
                Some(java::main_class(&self.built(), &self.recipe.file).ok_or_else(no_main)?);
        }
        Ok(())
    }

    /// Gives its warning of a missing `return`.
    fn run_build(
        &self,
        build: &Program,
        setting: &Setting,
        stop: &Stop,
    ) -> Result<Option<String>, Failure> {
        let Setting { options, enclosure, .. } = *setting;
        let room = &self.recipe.room;
        let files = room.files();
        let values = self.values(setting, &files);
        let seat = enclosure.map(Enclosure::seat).transpose()?;
        let confinement = seat.as_ref().map(|seat| Confinement {
            makes_programs: true,
            ..seat.confinement(room, options.memory_bytes.max(USUAL_MEMORY_BYTES))
        });
        let values = borrowed(&values);
        let call = Call {
            time_limit: options.build_limit,
            folder: options.works_in_copies().then_some(&files),
            confinement: confinement.as_ref(),
            ..usual_call(&values)
        };
        let mut process = match build.start(call, stop) {
            Err(error) if command::is_students_own(build) => {
                return Err(unbuilt(without_rooms(&error.to_string())));
            }
            started => started?,
        };
        let end = process.wait()?;
        let said = process.first_errors().into_iter().chain(process.first_output()).collect_vec();
        let first_lines = without_warnings(&said)
            .iter()
            .take(KEPT_LINES)
            .map(|it| without_rooms(it))
            .collect_vec();
        let (cause, remedy) = match end {
            End::Exited(status) if status.success() => {
                let lacks_return = |it: &&String| {
                    it.contains("warning:")
                        && (it.contains("non-void") || it.contains("-Wreturn-type"))
                };
                return Ok(said.iter().find(lacks_return).map(|line| without_rooms(line)));
            }
            End::Exited(status) => {
                (format!("the build ended with {status}"), self.remedy_for(&first_lines, setting))
            }
            End::Flooded => {
                (format!("the build wrote more than {} MiB", call.most_bytes >> 20), None)
            }
            End::Exceeded(excess) => {
                (format!("the build was stopped for {excess}"), remedy_of(excess))
            }
            End::TimedOut => ("the build ran out of time".into(), Some(Remedy::LongerBuild)),
        };
        let timed_out = matches!(end, End::TimedOut);
        Err(Failure::OfStudent(Mark::Unbuilt { cause, first_lines, timed_out, remedy }.into()))
    }

    pub(super) fn remedy_for(&self, errors: &[String], setting: &Setting) -> Option<Remedy> {
        setting.enclosure.and_then(|_| remedy_for(errors, self.recipe.language.is_none()))
    }

    pub(super) fn run<'a>(
        &self,
        problem: &Problem,
        setting: &Setting,
        stop: &'a Stop,
    ) -> Result<Run<'a>, Failure> {
        let Setting { options, enclosure, .. } = *setting;
        let Recipe { commands, language, .. } = &self.recipe;
        let room = Room::new()?;
        let folder = room.files();
        let mut files = self.recipe.room.files();
        if options.works_in_copies() {
            room::copy(&files, &folder, Links::Kept)
                .map_err(|error| crashed(&format!("cannot copy its files: {error}")))?;
            files = folder.clone();
        }
        let size = problem.size().to_string();
        let input = format!("{size}\n");
        let problem_file = room.path().join("problem.json");
        if commands.run.has(PROBLEM) {
            fs::write(&problem_file, problem.to_json() + "\n")
                .context("cannot write the problem's file")?;
        }
        // Nobody has said how a program of a known language takes its size, so it gets it as input, as
        // its argument, and in the file that this names, which is what Python's `fileinput` reads.
        if language.is_some() && folder.join(&size).symlink_metadata().is_err() {
            fs::write(folder.join(&size), &input).context("cannot write a temporary file")?;
        }
        let is_told = language.is_none() && (commands.run.has(SIZE) || commands.run.has(PROBLEM));
        let mut values = self.values(setting, &files);
        values.extend([(SIZE, size.into()), (PROBLEM, problem_file.into())]);

        let seat = enclosure.map(Enclosure::seat).transpose()?;
        let confinement = seat.as_ref().map(|seat| {
            let mut least = seat.confinement(&room, options.memory_bytes);
            least.readable.push(self.recipe.room.path());
            Confinement {
                makes_programs: language.is_none(),
                has_semaphores: self.has_semaphores,
                ..least
            }
        });
        let values = borrowed(&values);
        let call = Call {
            input: if is_told { "" } else { &input },
            time_limit: options.time_limit,
            folder: (options.works_in_copies() || language.is_some()).then_some(&folder),
            confinement: confinement.as_ref(),
            ..usual_call(&values)
        };
        let mut process = match commands.run.start(call, stop) {
            Err(error) if command::is_students_own(&commands.run) => {
                return Err(crashed(&error.to_string()));
            }
            started => started?,
        };
        Ok(Run { end: process.wait()?, process, _room: room })
    }
}

fn usual_call<'a>(values: &'a [(&'a str, &'a OsStr)]) -> Call<'a> {
    Call { most_bytes: limits::SUBMISSION_BYTES, environment: &ENVIRONMENT, ..Call::new(values) }
}

fn borrowed<'a>(values: &'a [(&'a str, OsString)]) -> Vec<(&'a str, &'a OsStr)> {
    values.iter().map(|(placeholder, value)| (*placeholder, value.as_os_str())).collect()
}

fn crashed(cause: &str) -> Failure {
    Failure::OfStudent(
        Mark::Crashed {
            cause: without_rooms(cause),
            last_lines: vec![],
            output: None,
            remedy: None,
        }
        .into(),
    )
}

pub(super) fn remedy_of(excess: Excess) -> Option<Remedy> {
    matches!(excess, Excess::Memory(_)).then_some(Remedy::MoreMemory)
}

/// What a compiler `said`, from its first error on if warnings come before that.
fn without_warnings(said: &[String]) -> &[String] {
    let error = said.iter().position(|line| line.contains(" error: ")).unwrap_or(0);
    if said[..error].iter().any(|line| line.contains(" warning: ")) { &said[error..] } else { said }
}

/// Whether a Python file at `path`, or below it, starts processes in the way that needs semaphores.
pub(super) fn uses_multiprocessing(path: &Path) -> bool {
    let files = WalkDir::new(path).into_iter().flatten().filter(|it| it.file_type().is_file());
    let texts = files.filter(|it| extension(it.path()) == "py").flat_map(|it| fs::read(it.path()));
    texts
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        .any(|it| it.contains("multiprocessing") || it.contains("ProcessPool"))
}
