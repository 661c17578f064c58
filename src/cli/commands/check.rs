//! `nqueens check`

use crate::cli::exit::Result;
use crate::cli::input::ProblemArgs;
use crate::cli::judges::{BatchArgs, Subject};
use crate::cli::terminal::warn_unused;
use crate::verify::Form;
use std::path::PathBuf;

const PATTERNS: &str = "What the lines mean";

/// Judge a list of boards or a count, or the programs that print them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  python3 queens.py | nqueens check 8
  echo '[[2,4,1,3]]' | nqueens check 4 --one --origin 1
  nqueens check 8 run.log --ignore '^(Presolve|node)'
  nqueens check 8 submissions/ --as leetcode --json
  nqueens check 6 answer.txt --format svg > conflict.svg
  nqueens check 1..9 --run 'python3 queens.py {n}'
  nqueens check 1..9 --run-as leetcode Solution.java
  nqueens check 1..9 --run-as program submissions/ --format csv -o marks.csv --feedback notes
  nqueens check 4,8 --build 'ghc -o {exe} -outputdir {exe}.d {file}' --run {exe} submissions/

Exit status: 0 right, 1 wrong or a program's crash, time-out or failed build, 2 unreadable, 3 cut off or unverified.")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Files, or folders of them: grids, columns, pairs, JSON, clingo or MiniZinc output, or a count [default: standard input]
    boards: Vec<PathBuf>,
    /// Allow missing boards
    #[arg(long)]
    partial: bool,
    /// Ask for one solution: a valid board, or a true "none"
    #[arg(long, conflicts_with = "partial")]
    one: bool,
    /// Delete what REGEX matches from each line first, such as a prompt or an index (repeatable).
    /// Every REGEX sees lines as they were written, and its \w, \d and \s match only ASCII
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = PATTERNS)]
    strip: Vec<String>,
    /// A line that matches claims that REGEX's first group is the number of solutions
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = PATTERNS)]
    total: Option<String>,
    /// A line that matches says that there is no solution
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = PATTERNS)]
    none: Option<String>,
    /// Pass over the other lines that match, such as logs and statistics (repeatable)
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = PATTERNS)]
    ignore: Vec<String>,
    /// Take exactly this form, with no labels
    #[arg(long = "as", value_enum, value_name = "FORM")]
    form: Option<Form>,
    /// The number of the answer's first row and column
    #[arg(long, value_name = "0|1", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    origin: u8,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(args: Args) -> Result<()> {
    if args.origin == 1 && matches!(args.form, Some(Form::Board | Form::Leetcode | Form::Count)) {
        warn_unused("--origin", "on a form that has no numbers for rows or columns");
    }
    args.batch.judge(Subject::Answers, &args.problem, &args.boards, |judge| {
        let mut judge = judge.partial(args.partial).one(args.one).from_one(args.origin == 1);
        judge = args.strip.iter().try_fold(judge, |judge, pattern| judge.strip(pattern))?;
        judge = args.total.iter().try_fold(judge, |judge, pattern| judge.total(pattern))?;
        judge = args.none.iter().try_fold(judge, |judge, pattern| judge.none(pattern))?;
        judge = args.ignore.iter().try_fold(judge, |judge, pattern| judge.ignore(pattern))?;
        if let Some(form) = args.form {
            judge = judge.form(form);
        }
        Ok(judge)
    })
}
