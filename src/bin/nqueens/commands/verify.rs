//! `nqueens verify`

use crate::args::TimeLimit;
use crate::exit::Result;
use crate::judges::verdict::{announce, announce_json};
use crate::session::Session;
use nqueens_sat::{render::Format, verify::verify};
use std::path::PathBuf;

/// Check a certificate: its formula, its boards and its proof
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens certify 8 -o proof8 && nqueens verify proof8

Exit status: 0 verified, 1 wrong, 2 unreadable, 3 no checker or no verdict.")]
pub struct Args {
    /// The folder that `certify` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The DRAT checker, run with no shell; {cnf} and {proof} stand for its files [default: rate or drat-trim]
    #[arg(long, value_name = "CMD")]
    checker: Option<String>,
    /// Print the verdict as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeLimit,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.time.run_args());
    let verdict = verify(&args.folder, args.checker.as_deref(), &session.stop)?;
    if args.json {
        announce_json(verdict, &args.folder)
    } else {
        announce(&verdict, None, None, Format::Board)
    }
}
