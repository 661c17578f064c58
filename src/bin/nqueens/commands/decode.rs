//! `nqueens decode`

use crate::exit::{Exit, Result};
use crate::input::{ProblemArgs, input_name, open};
use crate::judges::args::{JudgeArgs, NumberingArgs};
use crate::judges::{files, verdict::announce};
use crate::output::Output;
use nqueens_sat::Solution;
use nqueens_sat::render::{Format, Renderer, TableFormat};
use nqueens_sat::verify::{Judge, Outcome};
use std::path::{Path, PathBuf};

/// Print the boards in a SAT solver's reply, and judge what it claims
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens encode 8 | cadical | nqueens decode 8\n  nqueens encode 6 -o q.cnf && picosat --all q.cnf | nqueens decode q.cnf\n  cadical mine.cnf | nqueens decode 8 --map mine.cnf\n\nBy default the variables are the open squares, row by row from 1.\n\nExit status: 0 right, 1 wrong, 2 unreadable, 3 unknown, approximate, cut off or unverified."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The solver's output, or its result file; several get a verdict each, and no boards [default: standard input]
    #[arg(value_name = "OUTPUT")]
    replies: Vec<PathBuf>,
    #[command(flatten)]
    numbering: NumberingArgs,
    /// How to write the boards
    #[arg(long, value_enum, value_name = "F", default_value = "board")]
    format: Format,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (_session, judge) = args.judging.start(&args.problem, &args.replies)?;
    let judge = args.numbering.load()?(judge);
    let files = files::named_by(&args.replies, args.format.is_picture(), args.judging.json)?;
    if args.judging.json || files.len() > 1 || files != args.replies {
        let table = (!args.judging.json).then_some(TableFormat::Table);
        return files::judge_each(&files, table, |input| judge.decode(input, drop));
    }
    print_and_judge(&judge, args.replies.first().map(PathBuf::as_path), args.format)
}

fn print_and_judge(judge: &Judge, path: Option<&Path>, format: Format) -> Result<()> {
    let (input, mut output) = (open(path)?, Output::open(None)?);
    let mut renderer = Renderer::new(format, judge.problem(), output.colour())?;
    let (mut text, mut held, mut printing) = (Vec::new(), Vec::new(), Ok(()));
    // A failure to print, such as a closed pipe, stops the printing and not the judging.
    let mut write = |board: Solution| {
        if printing.is_ok() {
            text.clear();
            printing = renderer
                .board(&board, &mut text)
                .map_err(Exit::from)
                .and_then(|()| output.append(&text));
        }
    };
    let verdict = judge.decode(input, |board| {
        if format == Format::Leetcode { held.push(board) } else { write(board) }
    })?;
    held.sort();
    held.into_iter().for_each(write);
    // After a reply with no verdict, `[]` would pass for "no solutions".
    if printing.is_ok() && (verdict.outcome == Outcome::Right || !text.is_empty()) {
        text.clear();
        renderer.finish(&mut text);
        printing = output.append(&text).and_then(|()| output.commit());
    }
    let drawn = if format == Format::Unicode { format } else { Format::Board };
    let ended = announce(&verdict, Some(&input_name(path)), Some(judge.problem()), drawn);
    Exit::worst([ended.map_or_else(Exit::report, |()| 0)], printing)
}
