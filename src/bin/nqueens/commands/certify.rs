//! `nqueens certify`

use crate::args::RunArgs;
use crate::exit::Result;
use crate::input::ProblemArgs;
use crate::output::print;
use crate::session::Session;
use crate::terminal::note;
use crate::wording::{counted, shell_word};
use nqueens_sat::verify::certify;
use std::path::PathBuf;

/// Write every solution, with a DRAT proof that there are no others
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens certify 8 -o proof8")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The folder for boards.txt, formula.cnf and proof.drat
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace those files if they exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let certificate =
        certify(&session.search(), &args.problem.load()?.problem, &args.output, args.force)?;
    note(format_args!(
        "certified {} with a proof of {} bytes; `nqueens verify {}` checks it, as do these two commands:",
        counted(certificate.boards, "board"),
        certificate.proof_bytes,
        shell_word(&args.output)
    ));
    let [boards, formula, proof] = certificate.paths.map(|path| shell_word(&path));
    print(format_args!("nqueens check {formula} {boards} --partial\nrate {formula} {proof}\n"))
}
