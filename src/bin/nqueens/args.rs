//! The arguments that several commands share.

use crate::session::Session;
use nqueens_sat::internal::{IoContext, ProblemFile, parse_size, printable};
use nqueens_sat::{Amo, Engine, Error, Problem, Result, Search, Square};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::{fs::File, time::Duration};

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// A board size, or a file: CSPLib parameters, JSON, a drawn grid or our CNF [default: standard input]
    #[arg(allow_negative_numbers = true)]
    pub problem: Option<PathBuf>,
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

impl ProblemArgs {
    pub fn load(&self) -> Result<Problem> {
        Ok(self.load_file()?.problem)
    }

    /// The problem, and what its file records if that is one of our CNFs.
    pub fn load_file(&self) -> Result<ProblemFile> {
        let path = self.problem.as_deref();
        if path.is_none() && io::stdin().is_terminal() {
            return Err(Error::Input(
                "give a board size or a problem file, as in `nqueens solve 8`".into(),
            ));
        }
        if let Some(size) = path.filter(|&path| is_meant_as_size(path)) {
            return Ok(ProblemFile {
                problem: self.on_empty_board(parse_size(&size.to_string_lossy())?)?,
                recorded: None,
            });
        }
        let (name, input) = open_input(path).map_err(|error| match error {
            Error::Io { source, .. } if source.kind() == io::ErrorKind::NotFound => {
                Error::Input(format!("`{}` is neither a board size nor a file", input_name(path)))
            }
            other => other,
        })?;
        let file = ProblemFile::read(input, self.first_diagonals)
            .map_err(|error| in_file(&name, error))?;
        Ok(ProblemFile { problem: self.add_to(&file.problem)?, ..file })
    }

    /// The empty board of `size` with the flags applied.
    pub fn on_empty_board(&self, size: u32) -> Result<Problem> {
        if self.first_diagonals.is_some() {
            return Err(Error::Input(
                "--first-diagonals applies to a problem file, not to a board size".into(),
            ));
        }
        self.add_to(&Problem::new(size)?)
    }

    pub fn adds_constraints(&self) -> bool {
        self.queen.len() + self.block.len() + self.exclude_diagonal.len() > 0
    }

    fn add_to(&self, problem: &Problem) -> Result<Problem> {
        let mut builder = problem.to_builder();
        for text in &self.queen {
            builder = builder.queen(
                Square::parse(text, problem.size()).map_err(|error| in_file("--queen", error))?,
            );
        }
        for text in &self.block {
            builder = builder.block(
                Square::parse(text, problem.size()).map_err(|error| in_file("--block", error))?,
            );
        }
        for text in &self.exclude_diagonal {
            builder = builder.exclude_diagonal(text.parse()?);
        }
        builder.build()
    }
}

/// Digits are a size even if a file has that name; other numbers are bad sizes unless one has.
fn is_meant_as_size(path: &Path) -> bool {
    let text = path.to_string_lossy();
    text.bytes().all(|byte| byte.is_ascii_digit())
        || (text.parse::<f64>().is_ok() && !path.exists())
}

pub fn is_standard_stream(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == Path::new("-"))
}

fn input_name(path: Option<&Path>) -> String {
    match path {
        Some(path) if !is_standard_stream(Some(path)) => printable(&path.to_string_lossy()),
        _ => "standard input".into(),
    }
}

/// Opens a file, or standard input for none or `-`, and gives its name for messages.
pub fn open_input(path: Option<&Path>) -> Result<(String, Box<dyn Read>)> {
    let name = input_name(path);
    let input: Box<dyn Read> = match path {
        Some(path) if !is_standard_stream(Some(path)) => {
            Box::new(File::open(path).context(format!("cannot read {name}"))?)
        }
        _ => Box::new(io::stdin()),
    };
    Ok((name, input))
}

/// Adds the place that an error is about.
pub fn in_file(name: &str, error: Error) -> Error {
    match error {
        Error::Input(cause) => Error::Input(format!("{name}: {cause}")),
        Error::Limit(cause) => Error::Limit(format!("{name}: {cause}")),
        Error::Io { source, .. } if source.kind() != io::ErrorKind::BrokenPipe => {
            Error::Input(format!("{name}: {source}"))
        }
        other => other,
    }
}

#[derive(clap::Args, Default)]
pub struct RunArgs {
    /// Worker threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Running")]
    pub threads: Option<u16>,
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true, help_heading = "Running")]
    pub timeout: Option<Duration>,
    /// Print statistics to standard error
    #[arg(long, help_heading = "Running")]
    pub stats: bool,
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, such as 30 or 0.5")
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum EngineName {
    /// varisat, on cubes, with symmetry
    Sat,
    /// Native backtracking
    Backtrack,
    /// Every permutation, filtered; up to 11 open rows
    Permutation,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// What finds the solutions
    #[arg(long, value_enum, default_value = "sat")]
    engine: EngineName,
    /// Run an external solver, with no shell; {cnf} and {out} stand for its files
    #[arg(long, value_name = "CMD", conflicts_with = "plain")]
    solver: Option<String>,
    /// The textbook loop: the classic formula, one solver, no cubes, no symmetry
    #[arg(long)]
    plain: bool,
    /// The at-most-one encoding [default: auto]
    #[arg(long, value_enum, value_name = "E")]
    amo: Option<Amo>,
}

impl EngineArgs {
    pub fn engine(&self) -> Result<Engine> {
        let for_sat = self.plain || self.solver.is_some() || self.amo.is_some();
        Ok(match (self.engine, &self.solver) {
            (EngineName::Sat, Some(command)) => Engine::External(command.clone()),
            (EngineName::Sat, None) if self.plain => Engine::Plain,
            (EngineName::Sat, None) => Engine::Sat,
            _ if for_sat => {
                return Err(Error::Input(
                    "--plain, --solver and --amo apply to --engine sat only".into(),
                ));
            }
            (EngineName::Backtrack, _) => Engine::Backtrack,
            (EngineName::Permutation, _) => Engine::Permutation,
        })
    }

    pub fn search(&self, session: &Session) -> Result<Search> {
        let control = session.control();
        let search = Search::new().engine(self.engine()?).amo(self.amo.unwrap_or_default());
        Ok(search
            .threads(control.threads)
            .stop(control.stop.clone())
            .monitor(control.monitor.clone()))
    }
}
