//! `nqueens verify`

use crate::cli::args::{RunArgs, TimeLimit, thread_count};
use crate::cli::exit::Result;
use crate::cli::judges::verdict::{announce, announce_json};
use crate::cli::session::Session;
use crate::{render::Format, verify::verify_on};
use std::path::PathBuf;

/// Check a certificate of either kind: its formulas, its boards and its proofs
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens certify 8 -o proof8 && nqueens verify proof8

Exit status: 0 verified, 1 wrong, 2 unreadable, 3 no checker or no verdict.")]
pub struct Args {
    /// The folder that `certify` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The proof checker, run with no shell; {cnf} or {opb}, and {proof}, stand for its files [default: rate or drat-trim for DRAT, and veripb]
    #[arg(long, value_name = "CMD")]
    checker: Option<String>,
    /// Print the verdict as a JSON object
    #[arg(long)]
    json: bool,
    /// Check at most N parts at a time [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    #[command(flatten)]
    time: TimeLimit,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&RunArgs { threads: args.threads, ..args.time.run_args() });
    let verdict = verify_on(&session.context(), &args.folder, args.checker.as_deref())?;
    if args.json {
        announce_json(verdict, &args.folder)
    } else {
        announce(&verdict, None, None, Format::Board)
    }
}
