//! The problems that arguments name: a size, a file, a range of sizes or a folder.

use super::exit::{Exit, Result};
use super::{terminal, wording};
use crate::{FolderEntries, Notation, Problem, ProblemFile, Square};
use itertools::Itertools;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::{fs, ops::RangeInclusive};

/// The most sizes in a range: each is a row of a table.
const RANGE_SIZES: u32 = 10_000;
/// A note names this many of the entries that were passed over.
const NAMED_ENTRIES: usize = 10;

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// A board size, or a file: CSPLib parameters, JSON, ASP facts, a drawn grid, or our CNF or OPB [default: standard input]
    #[arg(allow_negative_numbers = true)]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub constraints: Constraints,
}

impl ProblemArgs {
    pub fn load(&self) -> Result<ProblemFile> {
        self.constraints.load(self.problem.as_deref())
    }

    pub fn load_boards_or_classes(&self) -> Result<ProblemFile> {
        self.constraints.load_boards_or_classes(self.problem.as_deref())
    }
}

#[derive(clap::Args)]
pub struct ProblemsArgs {
    /// Board sizes, ranges A..B, lists as 4,6,8..10, problem files, or folders of them [default: standard input]
    #[arg(value_name = "PROBLEM", allow_negative_numbers = true)]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    pub constraints: Constraints,
}

impl ProblemsArgs {
    /// Each problem's size or file, unless the arguments name just one problem.
    pub fn several(&self) -> Result<Option<Vec<PathBuf>>> {
        let mut sources = Vec::new();
        for path in &self.problems {
            sources.extend(problems_in(path)?);
        }
        Ok((sources.len() > 1 || sources != self.problems).then_some(sources))
    }

    pub fn only(&self) -> Option<&Path> {
        self.problems.first().map(PathBuf::as_path)
    }

    /// The one problem as a list, for a table of one row.
    pub fn only_as_list(&self) -> Vec<PathBuf> {
        vec![self.only().unwrap_or(Path::new("-")).into()]
    }
}

/// The problems of a folder, the sizes of a range, or else `path` itself.
pub fn problems_in(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_dir() && !is_meant_as_size(path) { problem_files_in(path) } else { sizes_or(path) }
}

pub fn names_several(path: &Path) -> bool {
    (path.is_dir() && !is_meant_as_size(path)) || sizes_or(path).is_ok_and(|sizes| sizes != [path])
}

/// The sizes of a list such as `4,6,8..10`, or else `path` itself.
pub fn sizes_or(path: &Path) -> Result<Vec<PathBuf>> {
    let text = path.to_string_lossy();
    let is_range =
        text.split_once("..").is_some_and(|(from, to)| !from.is_empty() && !to.contains('/'));
    let is_list = text.contains(',') && text.starts_with(|c: char| c.is_ascii_digit());
    if path.exists() || !(is_range || is_list) {
        return Ok(vec![path.into()]);
    }
    let mut sizes = Vec::new();
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        sizes.extend(sizes_in(part)?);
    }
    Ok(sizes.into_iter().unique().map(|size| size.to_string().into()).collect())
}

/// One size, or a range `A..B` with both ends.
fn sizes_in(text: &str) -> Result<RangeInclusive<u32>> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let from = Problem::from_size(from)?.size();
    let to = Problem::from_size(to.trim_start_matches('='))?.size();
    match to.checked_sub(from) {
        None => Err(Exit::usage(
            "the range of sizes is empty: write the smaller size first, as in 1..12",
        )),
        Some(RANGE_SIZES..) => {
            Err(Exit::usage(format_args!("a range has at most {RANGE_SIZES} sizes")))
        }
        Some(_) => Ok(from..=to),
    }
}

fn problem_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let FolderEntries { inputs, passed_over, .. } = FolderEntries::read(folder)?;
    let (problems, others): (Vec<_>, Vec<_>) =
        inputs.iter().cloned().partition(|path| is_problem_file(path, &inputs));
    note_passed_over(folder, &[passed_over, others].concat());
    if problems.is_empty() {
        let name = wording::name_of(folder);
        return Err(Exit::usage(format_args!("the folder {name} has no files")));
    }
    Ok(problems)
}

/// So that nothing in a folder is left out in silence.
pub fn note_passed_over(folder: &Path, entries: &[PathBuf]) {
    if entries.is_empty() {
        return;
    }
    let names = entries.iter().filter_map(|path| path.file_name()).take(NAMED_ENTRIES);
    let named = names.map(|name| wording::name_of(name.as_ref())).join(", ");
    let more = entries.len().saturating_sub(NAMED_ENTRIES);
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    terminal::note(format_args!(
        "note: passed over in {}: {named}{more}",
        wording::name_of(folder)
    ));
}

/// A suite keeps its answers, and perhaps each problem's formula, beside the problems.
fn is_problem_file(path: &Path, sorted_entries: &[PathBuf]) -> bool {
    let is_twin = path.extension().is_some_and(|ending| ending == "cnf")
        && sorted_entries.binary_search(&path.with_extension("json")).is_ok();
    !path.is_dir() && !path.ends_with("answers.csv") && !is_twin
}

#[derive(clap::Args)]
pub struct Constraints {
    /// Give a queen, as row,column from 0 or in chess notation (b4)
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true, help_heading = "Problem")]
    queen: Vec<String>,
    /// Block a square
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true, help_heading = "Problem")]
    block: Vec<String>,
    /// Block a diagonal: sum:K is row + column, diff:K is row - column
    #[arg(long, value_name = "sum:K|diff:K", help_heading = "Problem")]
    exclude_diagonal: Vec<String>,
    /// Keep only the file's first M diagonals
    #[arg(long, value_name = "M", help_heading = "Problem")]
    first_diagonals: Option<usize>,
}

impl Constraints {
    /// The problem of a size or a file, with the flags applied, for a job on all its boards.
    pub fn load(&self, path: Option<&Path>) -> Result<ProblemFile> {
        let file = self.load_any(path)?;
        file.refuse_unless_all_boards()
            .map_err(|error| Exit::from(error).about(&input_name(path)))?;
        Ok(file)
    }

    /// Loads for a job that can be on symmetry classes, and must heed [`ProblemFile::is_unique`].
    pub fn load_boards_or_classes(&self, path: Option<&Path>) -> Result<ProblemFile> {
        let file = self.load_any(path)?;
        file.refuse_certificate().map_err(|error| Exit::from(error).about(&input_name(path)))?;
        Ok(file)
    }

    /// Loads for a judge, which takes a certificate's formula too.
    pub fn load_any(&self, path: Option<&Path>) -> Result<ProblemFile> {
        let mut file = self.read(path)?;
        if file.is_unique() && self.any_added() {
            return Err(Exit::usage(
                "a CNF from `encode --unique` is of its own problem's classes: leave out --queen, --block and --exclude-diagonal",
            ));
        }
        for warning in &file.warnings {
            terminal::warn(format_args!("{}: {warning}", input_name(path)));
        }
        let size = file.problem.size();
        let mut builder = file.problem.to_builder();
        let square = |text: &str, flag: &str| {
            Square::parse(text, size).map_err(|error| Exit::from(error).about(flag))
        };
        for text in &self.queen {
            builder = builder.queen(square(text, "--queen")?);
        }
        for text in &self.block {
            builder = builder.block(square(text, "--block")?);
        }
        for text in &self.exclude_diagonal {
            builder = builder.exclude_diagonal(text.parse()?);
        }
        file.problem = builder.build()?;
        if let Some(square) = self.queen.first().or(self.block.first()) {
            file.notation = Notation::of(square, size);
        }
        Ok(file)
    }

    fn read(&self, path: Option<&Path>) -> Result<ProblemFile> {
        match path {
            None if io::stdin().is_terminal() => {
                Err(Exit::usage("give a board size or a problem file, as in `nqueens solve 8`"))
            }
            Some(size) if is_meant_as_size(size) && self.first_diagonals.is_some() => {
                Err(Exit::usage("--first-diagonals applies to a problem file, not to a board size"))
            }
            Some(size) if is_meant_as_size(size) => {
                Ok(Problem::from_size(&size.to_string_lossy())?.into())
            }
            Some(file) if !is_standard_stream(path) && matches!(file.try_exists(), Ok(false)) => {
                let name = input_name(path);
                Err(Exit::usage(format_args!("`{name}` is neither a board size nor a file")))
            }
            _ => ProblemFile::read(open(path)?, self.first_diagonals)
                .map_err(|error| Exit::from(error).about(&input_name(path))),
        }
    }

    /// `path`, if it is a file that can be read again and no flag changes its problem.
    pub fn unchanged_file<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let is_file = path.is_file() && !is_standard_stream(Some(path)) && !is_meant_as_size(path);
        (is_file && !self.any_added() && self.first_diagonals.is_none()).then_some(path)
    }

    /// Whether a flag names a square as `row,column`.
    pub fn has_numbered_square(&self) -> bool {
        self.queen.iter().chain(&self.block).any(|square| square.contains(','))
    }

    pub fn any_added(&self) -> bool {
        self.queen.len() + self.block.len() + self.exclude_diagonal.len() > 0
    }
}

/// Digits are a size even if a file has that name; other numbers are bad sizes unless one has.
pub fn is_meant_as_size(path: &Path) -> bool {
    let text = path.to_string_lossy();
    text.bytes().all(|byte| byte.is_ascii_digit())
        || (text.parse::<f64>().is_ok() && !path.exists())
}

pub fn is_standard_stream(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == Path::new("-"))
}

pub fn input_name(path: Option<&Path>) -> String {
    match path {
        Some(file) if !is_standard_stream(path) => wording::name_of(file),
        _ => "standard input".into(),
    }
}

/// Opens a file, or standard input for none or `-`.
pub fn open(path: Option<&Path>) -> Result<Box<dyn Read>> {
    match path {
        Some(file) if !is_standard_stream(path) => match fs::File::open(file) {
            Ok(file) => Ok(Box::new(file)),
            Err(error) => Err(Exit::io(&format!("cannot read {}", input_name(path)), &error)),
        },
        _ => Ok(Box::new(io::stdin())),
    }
}
