//! Finds the compilers and interpreters on the path, so that a confined run can use the same ones.
//!
//! What the path has is often only a shim of pyenv, rustup or nvm. Confined, it would fail or fall
//! back on another version. So each program is first asked, unconfined, where it really is.

use crate::Stop;
use crate::runtime::program::{Call, End, Program, scratch_folder};
use itertools::Itertools;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const ANSWERING_TIME: Duration = Duration::from_secs(30);
/// Newest first, from LeetCode's. Older compilers know C++23 and C++20 by their drafts' names.
const CPP_STANDARDS: [&str; 4] = ["gnu++23", "gnu++2b", "gnu++2a", "gnu++17"];

/// A row of `toolchain.csv`. Its lists are between spaces.
#[derive(serde::Deserialize)]
struct Toolchain {
    programs: String,
    /// A command that prints its folders, a line each. The first has its `bin`. With none, that is
    /// the folder above its real path.
    question: Option<String>,
    /// What a run needs of each folder, which may be as wide as `~/.local`.
    parts: String,
}

/// The toolchains that some programs belong to.
pub(super) struct Installed {
    pub(super) readable: Vec<PathBuf>,
    /// Our own path, with each toolchain's `bin` before its shim.
    pub(super) path: Vec<PathBuf>,
    pub(super) environment: Vec<(OsString, OsString)>,
}

impl Installed {
    /// One that is missing or does not answer is left out.
    pub(super) fn find(is_wanted: impl Fn(&str) -> bool, stop: &Stop) -> Installed {
        let mut found = Installed { readable: vec![], path: search_path(), environment: vec![] };
        // A run has a home of its own, where Python would not find what `pip install --user` put in ours.
        let user_base =
            env::var_os("PYTHONUSERBASE").or(env::home_dir().map(|it| it.join(".local").into()));
        found.environment.extend(user_base.map(|folder| ("PYTHONUSERBASE".into(), folder)));
        let table = csv::Reader::from_reader(include_str!("toolchain.csv").as_bytes());
        for row in table.into_deserialize() {
            let Toolchain { programs, question, parts } = row.expect("the table is valid");
            for (name, program) in programs
                .split(' ')
                .filter(|it| is_wanted(it))
                .filter_map(|it| Some((it, on_path(it)?)))
            {
                let real = program.canonicalize().unwrap_or_default();
                let folders = match &question {
                    Some(question) => folders_in(&answer(question, stop).unwrap_or_default()),
                    None => Vec::from_iter(real.ancestors().nth(2).map(PathBuf::from)),
                };
                found.readable.extend(
                    folders
                        .iter()
                        .cartesian_product(parts.split(' '))
                        .map(|(folder, part)| folder.join(part)),
                );
                let Some(bin) = folders.first().map(|folder| folder.join("bin")) else { continue };
                found.readable.push(bin.join(name));
                let is_shim = bin.join(name).canonicalize().is_ok_and(|it| it != real);
                if is_shim
                    && let Some(place) =
                        found.path.iter().position(|it| program.parent() == Some(it))
                {
                    found.path.insert(place, bin);
                }
            }
        }
        found
    }
}

/// Java prints all its settings, as `name = value`.
fn folders_in(answer: &str) -> Vec<PathBuf> {
    let lines = answer.lines().map(|line| line.strip_prefix("    java.home = ").unwrap_or(line));
    lines.map(PathBuf::from).filter(|folder| folder.is_absolute() && folder.is_dir()).collect()
}

/// All that `question` prints, if it succeeds. It runs in an empty folder, since a file such as
/// `rust-toolchain.toml` in the current one may be a student's, and could name a program of theirs.
fn answer(question: &str, stop: &Stop) -> Option<String> {
    let empty = scratch_folder().ok()?;
    let call = Call { time_limit: ANSWERING_TIME, folder: Some(empty.path()), ..Call::new(&[]) };
    let mut process = Program::new("toolchain", question).ok()?.start(call, stop).ok()?;
    let has_succeeded = matches!(process.wait().ok()?, End::Exited(status) if status.success());
    let output = std::fs::read_to_string(process.answer()?).ok()?;
    has_succeeded.then(|| output + &process.first_errors().join("\n"))
}

/// The newest that the C++ compiler has.
pub(super) fn cpp_standard(stop: &Stop) -> &'static str {
    let is_known =
        |it: &&str| answer(&format!("c++ -std={it} -fsyntax-only -x c++ -"), stop).is_some();
    CPP_STANDARDS.into_iter().find(is_known).unwrap_or(CPP_STANDARDS[0])
}

fn search_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

pub(super) fn on_path(program: impl AsRef<Path>) -> Option<PathBuf> {
    search_path().into_iter().map(|folder| folder.join(&program)).find(|it| it.is_file())
}
