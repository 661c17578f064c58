//! The options that several commands share: how to run, on which engine, and where a table goes.

use super::exit::{Exit, Result};
use super::output::Output;
use super::terminal;
use crate::experiment::{Family, Generator};
use crate::render::TableFormat;
use crate::sat::external::PROOF;
use crate::{Amo, Engine, Problem, ProblemFile, Search};
use clap::builder::RangedI64ValueParser;
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args, Default)]
pub struct RunArgs {
    /// Use at most N worker threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count(), help_heading = "Running")]
    pub threads: Option<u16>,
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true, help_heading = "Running")]
    pub timeout: Option<Duration>,
    /// Print statistics to standard error
    #[arg(long, help_heading = "Running")]
    pub stats: bool,
}

pub fn thread_count() -> RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=1024)
}

/// For a command that takes a time limit, but neither threads nor statistics.
#[derive(clap::Args)]
pub struct TimeLimit {
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
}

impl TimeLimit {
    pub fn run_args(&self) -> RunArgs {
        RunArgs { timeout: self.timeout, ..RunArgs::default() }
    }
}

impl RunArgs {
    /// For a command whose time limit is for each of its many runs.
    pub fn without_timeout(&self) -> RunArgs {
        RunArgs { timeout: None, ..*self }
    }
}

#[derive(clap::Args)]
pub struct TableArgs {
    /// How to write the table; svg draws a plot [default: table]
    #[arg(long, value_enum, value_name = "F")]
    pub format: Option<TableFormat>,
    /// Write to this file, which appears only when it is complete; its extension sets the default format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl TableArgs {
    pub fn format(&self) -> TableFormat {
        self.format.unwrap_or_default()
    }

    pub fn open(&self) -> Result<Output> {
        Output::open(self.output.as_deref())
    }
}

#[derive(clap::Args)]
pub struct RandomArgs {
    /// The kind of constraint
    #[arg(value_enum)]
    pub family: Family,
    /// The board size
    #[arg(value_name = "N", allow_negative_numbers = true)]
    size: String,
    /// The same seed gives the same problems [default: drawn, and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl RandomArgs {
    pub fn generator(&self) -> Result<Generator> {
        let size = Problem::from_size(&self.size)?.size();
        Ok(Generator::new(self.family, size, seed_or_drawn(self.seed)))
    }
}

/// A drawn seed is printed, so that the run can be repeated.
pub fn seed_or_drawn(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let drawn = fastrand::u32(..).into();
        terminal::note(format_args!("seed: {drawn}"));
        drawn
    })
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let advice = "write a number of seconds, such as 30 or 0.5";
    let seconds = text.parse().map_err(|_| advice)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| advice)
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum EngineName {
    /// Whichever of sat, backtrack and join will end first
    Auto,
    /// The SAT solver varisat, on many small parts of the board (cubes)
    Sat,
    /// varisat alone, in the textbook loop: the classic formula, no cubes, no symmetry
    #[value(alias = "varisat")]
    Plain,
    /// Native backtracking with vector instructions, the quickest way to list many solutions
    Backtrack,
    /// The quickest count of many solutions, which pairs placements on dark and light squares; up to 32 rows, and it lists no boards
    Join,
    /// The textbook backtracker, row by row on one thread; its nodes are the queens placed
    Naive,
    /// Every permutation, filtered; up to 11 open rows
    Permutation,
}

impl From<EngineName> for Engine {
    fn from(name: EngineName) -> Engine {
        match name {
            EngineName::Auto => Engine::Auto,
            EngineName::Sat => Engine::Sat,
            EngineName::Plain => Engine::Plain,
            EngineName::Backtrack => Engine::Backtrack,
            EngineName::Join => Engine::Join,
            EngineName::Naive => Engine::Naive,
            EngineName::Permutation => Engine::Permutation,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// What finds the solutions [default: sat for solve; auto for count, or sat with --stats, --shard or a flag below]
    #[arg(long, value_enum)]
    engine: Option<EngineName>,
    /// Run an external solver, with no shell; {cnf} and {out} stand for its files
    #[arg(long, value_name = "CMD", conflicts_with = "plain")]
    solver: Option<String>,
    /// Short for --engine plain
    #[arg(long)]
    plain: bool,
    /// The at-most-one encoding [default: auto]
    #[arg(long, value_enum, value_name = "E")]
    amo: Option<Amo>,
    /// Hand a cube to varisat at K open squares; more gives varisat more of the work [default: 40, or 3 per row]
    #[arg(long, value_name = "K", conflicts_with_all = ["plain", "solver"])]
    cube_squares: Option<usize>,
}

impl EngineArgs {
    fn engine(&self, default: Engine) -> Result<Engine> {
        if self.solver.as_ref().is_some_and(|command| command.contains(PROOF)) {
            terminal::warn_unused(
                PROOF,
                "here: `compare` and `crosscheck` check a solver's proofs",
            );
        }
        let for_sat = self.plain
            || self.solver.is_some()
            || self.amo.is_some()
            || self.cube_squares.is_some();
        let name = match self.engine {
            None | Some(EngineName::Auto) if for_sat => EngineName::Sat,
            None => return Ok(default),
            Some(name) => name,
        };
        Ok(match (name, &self.solver) {
            (EngineName::Sat, Some(command)) => Engine::External(command.clone()),
            (EngineName::Sat, None) if self.plain => Engine::Plain,
            (EngineName::Sat, None) => Engine::Sat,
            (EngineName::Plain, None) if self.cube_squares.is_none() => Engine::Plain,
            _ if for_sat => {
                return Err(Exit::usage(
                    "--cube-squares, --plain, --solver and --amo apply to --engine sat only",
                ));
            }
            (name, _) => name.into(),
        })
    }

    /// Whether the user has chosen the engine by name.
    pub fn is_named(&self) -> bool {
        self.engine.is_some()
    }

    fn is_native(&self) -> bool {
        !matches!(self.engine, None | Some(EngineName::Sat | EngineName::Plain | EngineName::Auto))
    }

    /// `default` is the engine where no flag chooses one.
    pub fn apply(&self, search: Search, default: Engine) -> Result<Search> {
        let search = search.engine(self.engine(default)?).amo(self.amo.unwrap_or_default());
        Ok(match self.cube_squares {
            Some(squares) => search.cube_squares(squares),
            None => search,
        })
    }

    /// Dives are the sat engine's, and choose the size of their cubes themselves.
    pub fn warn_of_flags_that_dives_ignore(&self) {
        for (is_given, flag) in [
            (self.is_native() || self.engine == Some(EngineName::Plain), "--engine"),
            (self.solver.is_some(), "--solver"),
            (self.plain, "--plain"),
            (self.cube_squares.is_some(), "--cube-squares"),
        ] {
            if is_given {
                terminal::warn_unused(flag, "on dives, which always run on the default engine");
            }
        }
    }

    /// A CNF gives only its problem, which may surprise whoever wants to time that formula.
    pub fn note_reencoding(&self, file: &ProblemFile) {
        let used = self.amo.unwrap_or_default();
        // `auto` is pairwise in a cube, and on any board whose lines are short.
        let is_used =
            |recorded: Amo| recorded == used || (recorded, used) == (Amo::Pairwise, Amo::Auto);
        match file.encoding() {
            Some(recorded) if self.is_native() => {
                terminal::note(format_args!(
                    "note: only the CNF's problem is used, not its {recorded} encoding"
                ));
            }
            Some(recorded) if !is_used(recorded) => terminal::note(format_args!(
                "note: the CNF's problem is re-encoded with --amo {used}; add --amo {recorded} for the encoding that it records"
            )),
            _ => {}
        }
    }
}
