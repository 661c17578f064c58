//! `nqueens verify`

use crate::args::{RunArgs, parse_seconds};
use crate::exit::Result;
use crate::judges::verdict::{announce, announce_json};
use crate::session::Session;
use nqueens_sat::{render::Format, verify::verify};
use std::{path::PathBuf, time::Duration};

/// Check a certificate: its formula, its boards and its proof
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  nqueens certify 8 -o proof8 && nqueens verify proof8\n\nExit status: 0 verified, 1 wrong, 2 unreadable, 3 no checker or no verdict."
)]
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
    /// Give up after this long, with status 3
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&RunArgs { timeout: args.timeout, ..RunArgs::default() });
    let verdict = verify(&args.folder, args.checker.as_deref(), &session.stop)?;
    if args.json {
        announce_json(verdict, &args.folder)
    } else {
        announce(&verdict, None, None, Format::Board)
    }
}
