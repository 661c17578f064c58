//! `nqueens decode`

use crate::args::{ProblemArgs, in_file};
use crate::output::Output;
use crate::session::Session;
use crate::verdict::{JudgeArgs, announce};
use nqueens_sat::Result;
use nqueens_sat::internal::{Format, Renderer};
use std::path::PathBuf;

/// Print the boards in a SAT solver's reply, and judge what it claims
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens encode 8 | cadical | nqueens decode 8\n  nqueens encode 6 -o q.cnf && picosat --all q.cnf | nqueens decode q.cnf\n\nExit status: 0 right, 1 wrong, 3 unknown, cut off or unverified."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The solver's output, or MiniSat's result file [default: standard input]
    #[arg(value_name = "OUTPUT")]
    reply: Option<PathBuf>,
    /// How to write the boards
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Format,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.judging.run());
    let (file, name, input) = args.problem.load_with_answer(args.reply.as_deref())?;
    let judge = args.judging.judge(&file, &session);
    let mut output = Output::open(None)?;
    let mut renderer = Renderer::new(args.format, &file.problem, output.colour())?;
    let (mut text, mut held) = (Vec::new(), Vec::new());
    let mut write = |columns: &[u32]| {
        text.clear();
        renderer.board(columns, &mut text)?;
        output.append(&text)
    };
    let verdict = judge.decode(input, |columns| {
        if args.format != Format::Leetcode {
            return write(columns);
        }
        held.push(columns.to_vec());
        Ok(())
    });
    let verdict = verdict.map_err(|error| in_file(&name, error))?;
    held.sort();
    held.iter().try_for_each(|columns| write(columns))?;
    // After a reply with no verdict, `[]` would pass for "no solutions".
    if verdict.outcome.is_ok() || !text.is_empty() {
        text.clear();
        renderer.finish(&mut text);
        output.append(&text)?;
    }
    let written = output.commit();
    // A closed pipe must not turn a wrong reply into status 0.
    if verdict.outcome.is_ok() {
        written?;
    }
    announce(
        verdict,
        &file.problem,
        if args.format == Format::Unicode { Format::Unicode } else { Format::Board },
    )
}
