//! The `nqueens` command: parses the arguments, runs a command and turns its end into a status.

mod args;
mod commands;
mod output;
mod session;
mod verdict;

use clap::{Parser, Subcommand};
use nqueens_sat::Error;
use std::{io, process::ExitCode};

// A solver lives for microseconds and allocates hundreds of times.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The n-queens problem as SAT: enumerate, export, judge and certify.
#[derive(Parser)]
#[command(
    name = "nqueens",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nqueens solve 8
  nqueens count 8 --queen b4 --queen d5
  nqueens encode 8 | cadical | nqueens decode 8

Exit status: 0 answered, 1 a check found something wrong, 2 bad usage, input or I/O,
3 incomplete, 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(commands::solve::Args),
    Count(commands::count::Args),
    Merge(commands::merge::Args),
    Encode(commands::encode::Args),
    Decode(commands::decode::Args),
    Check(commands::check::Args),
    Crosscheck(commands::crosscheck::Args),
    Certify(commands::certify::Args),
    Compare(commands::compare::Args),
    Completions(commands::manual::CompletionsArgs),
    Man(commands::manual::ManArgs),
}

fn main() -> ExitCode {
    let ended = match Cli::parse().command {
        Command::Solve(args) => commands::solve::run(args),
        Command::Count(args) => commands::count::run(args),
        Command::Merge(args) => commands::merge::run(args),
        Command::Encode(args) => commands::encode::run(args),
        Command::Decode(args) => commands::decode::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Crosscheck(args) => commands::crosscheck::run(args),
        Command::Certify(args) => commands::certify::run(args),
        Command::Compare(args) => commands::compare::run(args),
        Command::Completions(args) => commands::manual::completions(args),
        Command::Man(args) => commands::manual::man(args),
    };
    ExitCode::from(ended.map_or_else(|error| report(&error), |()| 0))
}

/// Prints `error` and gives its exit status.
fn report(error: &Error) -> u8 {
    let status = match error {
        Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe => return 0,
        Error::Wrong(_) | Error::Internal(_) => 1,
        Error::TimedOut | Error::Incomplete(_) => 3,
        Error::Interrupted => 130,
        _ => 2,
    };
    output::note(format_args!("nqueens: {error}"));
    status
}
