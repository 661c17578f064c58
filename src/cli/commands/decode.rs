//! `nqueens decode`

use crate::Solution;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::{ProblemArgs, input_name, open};
use crate::cli::judges::args::{JudgeArgs, NumberingArgs};
use crate::cli::judges::{files, verdict::announce};
use crate::cli::output::{BoardOutput, Output};
use crate::render::{Format, Order, TableFormat};
use crate::verify::{Judge, Outcome};
use std::path::{Path, PathBuf};

/// Print the boards in a solver's reply, and judge what it claims
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens encode 8 | cadical | nqueens decode 8
  nqueens encode 6 -o q.cnf && picosat --all q.cnf | nqueens decode q.cnf
  cadical mine.cnf | nqueens decode 8 --map mine.cnf

By default the variables are the open squares, row by row from 1.

Exit status: 0 right, 1 wrong, 2 unreadable, 3 unknown, approximate, cut off or unverified.")]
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
        args.judging.warn_of_flags_for_one_verdict(args.format);
        let table = (!args.judging.json).then_some(TableFormat::Table);
        return files::judge_each(&files, table, Output::open(None)?, |input| {
            judge.decode(input, drop)
        });
    }
    print_and_judge(&judge, args.replies.first().map(PathBuf::as_path), args.format)
}

fn print_and_judge(judge: &Judge, path: Option<&Path>, format: Format) -> Result<()> {
    let input = open(path)?;
    let mut boards = BoardOutput::new(Output::open(None)?, format, judge.problem())?;
    // A failure to print, such as a closed pipe, stops the printing and not the judging.
    let mut printing = Ok(());
    let mut write = |board: &Solution| {
        if printing.is_ok() {
            printing = boards.write(board);
        }
    };
    let mut order = Order::new(format, false);
    let verdict = judge.decode(input, |board| order.pass(board).iter().for_each(&mut write))?;
    order.finish().iter().for_each(write);
    // After a reply with no verdict, `[]` would pass for "no solutions".
    let has_list = boards.written() > 0 && !format.is_picture();
    if printing.is_ok() && (verdict.outcome == Outcome::Right || has_list) {
        printing = boards.finish();
    } else {
        // What is still buffered must come before the verdict.
        drop(boards);
    }
    let drawn = if format == Format::Unicode { format } else { Format::Board };
    let ended = announce(&verdict, Some(&input_name(path)), Some(judge.problem()), drawn);
    Exit::worst([ended.map_or_else(Exit::report, |()| 0)], printing)
}
