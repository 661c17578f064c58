//! `nqueens certify`

use crate::args::{ProblemArgs, RunArgs};
use crate::output::{note, print};
use crate::session::Session;
use nqueens_sat::Result;
use nqueens_sat::internal::{certify, counted};
use std::path::{Path, PathBuf};

/// Write every solution, with a DRAT proof that there are no others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens certify 8 -o proof8")]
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
    let certificate = certify(&args.problem.load()?, &args.output, args.force, session.control())?;
    note(format_args!(
        "certified {} with a proof of {} bytes; these commands check the boards, then that none is missing:",
        counted(certificate.boards, "board"),
        certificate.proof_bytes
    ));
    let [boards, formula, proof] = certificate.paths.map(|path| shell_word(&path));
    print(format_args!("nqueens check {formula} {boards} --partial\nrate {formula} {proof}\n"))
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    // Quoting fails only on a NUL, which no path of a written file has.
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}
