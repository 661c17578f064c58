//! The `nqueens` command: parses the arguments, runs a command and turns its end into a status.
//! Unlike the rest of the library, it prints, takes over signals, and may end the process.

// Each module imports only from those above it.
mod wording;

mod terminal;

mod exit;

mod input;

mod output;

mod overwriting;

mod extension;

mod args;

mod session;

mod failures;

mod judges;

mod commands;

mod help;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::{
    audit, certify, check, compare, count, crosscheck, decode, encode, generate, manual, merge,
    solve, sweep, trace, verify,
};
use std::ffi::OsString;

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
    Solve(solve::Args),
    Count(count::Args),
    Merge(merge::Args),
    Trace(trace::Args),
    Encode(encode::Args),
    Decode(decode::Args),
    Check(check::Args),
    Audit(audit::Args),
    Crosscheck(crosscheck::Args),
    Certify(certify::Args),
    Verify(verify::Args),
    Generate(generate::Args),
    Sweep(sweep::Args),
    Compare(compare::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs a command line, whose first word is the program's name, and gives its exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = words.into_iter().collect();
    let (cli, matches) =
        parse(&words).unwrap_or_else(|error| help::with_tip(error, &words, &Cli::command()).exit());
    let is_safe =
        matches.subcommand().map_or(Ok(()), |(_, arguments)| overwriting::refuse(arguments));
    let status =
        is_safe.and_then(|()| dispatch(cli.command)).map_or_else(exit::Exit::report, |()| 0);
    session::die_if_interrupted();
    status
}

fn parse(words: &[OsString]) -> clap::error::Result<(Cli, ArgMatches)> {
    let mut parser = help::grouped(Cli::command()).mut_subcommands(help::keep_size_placeholder);
    let matches = parser.try_get_matches_from_mut(words)?;
    // After the program and the command, a flag cannot be taken for a value.
    let with_flag = |flag: &&str| [&words[..2], &[flag.into()], &words[2..]].concat();
    let mut completed = extension::implied_flags(&matches).iter().map(with_flag);
    let matches =
        completed.find_map(|words| parser.try_get_matches_from_mut(words).ok()).unwrap_or(matches);
    Ok((Cli::from_arg_matches(&matches)?, matches))
}

fn dispatch(command: Command) -> exit::Result<()> {
    match command {
        Command::Solve(args) => solve::run(args),
        Command::Count(args) => count::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Encode(args) => encode::run(args),
        Command::Decode(args) => decode::run(args),
        Command::Check(args) => check::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Crosscheck(args) => crosscheck::run(args),
        Command::Certify(args) => certify::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Completions(args) => manual::completions(args, Cli::command()),
        Command::Man(_) => manual::man(Cli::command()),
    }
}
