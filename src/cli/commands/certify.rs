//! `nqueens certify`

use crate::cli::args::RunArgs;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::ProblemArgs;
use crate::cli::output::print;
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::cli::wording::{in_flags, shell_word, unsettled};
use crate::runtime::counted;
use crate::verify::{Claim, certify, certify_veripb};
use crate::{Error, Problem, ProblemFile, Search};
use std::path::PathBuf;

/// Write every solution or the least one, with a proof that another program can check
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens certify 8 -o proof8
  nqueens generate diagonals 30 --constraints 30 --seed 4 | nqueens certify --proof veripb -o none
  nqueens certify 40 --least -o least40")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The folder for boards.txt, the formulas and the proofs
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The format of the proof [default: drat]
    #[arg(long, value_enum, value_name = "P")]
    proof: Option<Proof>,
    /// Prove which solution is lexicographically least, for VeriPB; after a stop, the same command goes on
    #[arg(long)]
    least: bool,
    /// Replace a certificate that is there
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Proof {
    /// Clauses, which SAT proof checkers read
    Drat,
    /// Cutting planes, which can follow the LP bound, and so reach tight boards
    Veripb,
}

pub fn run(args: Args) -> Result<()> {
    if args.least && args.proof == Some(Proof::Drat) {
        return Err(Exit::usage("--least is proved for VeriPB only: leave out --proof drat"));
    }
    let session = Session::start(&args.run);
    let search = session.search();
    let file = args.problem.load()?;
    if args.least || args.proof == Some(Proof::Veripb) {
        return for_veripb(&args, &session, &file);
    }
    if args.proof.is_none()
        && let Some(remedy) = search.quicker_proof(&file.problem)
    {
        note(format_args!("tip: {}", in_flags(&[remedy.into()])));
    }
    in_drat(&args, &search, &file.problem)
}

fn in_drat(args: &Args, search: &Search, problem: &Problem) -> Result<()> {
    let certificate = certify(search, problem, &args.output, args.force)?;
    note(format_args!(
        "certified {} with a proof of {} bytes; `nqueens verify {}` checks it, as do these two commands:",
        counted(certificate.boards, "board"),
        certificate.proof_bytes,
        shell_word(&args.output)
    ));
    let [boards, formula, proof] = certificate.paths.map(|path| shell_word(&path));
    print(format_args!("nqueens check {formula} {boards} --partial\nrate {formula} {proof}\n"))
}

fn for_veripb(args: &Args, session: &Session, file: &ProblemFile) -> Result<()> {
    let claim = if args.least { Claim::Least } else { Claim::All };
    let certified =
        certify_veripb(&session.search(), &file.problem, claim, &args.output, args.force);
    if args.least && matches!(certified, Err(Error::TimedOut | Error::Interrupted)) {
        note(unsettled(session.monitor.best_so_far(), file, 0));
        note("the finished parts are kept, and the same command goes on from them");
    }
    let certificate = certified?;
    let boards = match certificate.least {
        Some(_) => "the least board".into(),
        None => counted(certificate.boards, "board"),
    };
    let alone = if certificate.parts.is_empty() {
        ""
    } else {
        ", and each part's proof can be checked alone:"
    };
    note(format_args!(
        "certified {boards} in {}, with {} bytes of proof; `nqueens verify {}` checks it{alone}",
        counted(certificate.parts.len(), "part"),
        certificate.proof_bytes,
        shell_word(&args.output)
    ));
    let command = |[formula, proof]: &[PathBuf; 2]| {
        format!("veripb {} {}\n", shell_word(formula), shell_word(proof))
    };
    print(certificate.parts.iter().map(command).collect::<String>())
}
