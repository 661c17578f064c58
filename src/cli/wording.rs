//! Words the library's advice in terms of our flags.

use crate::runtime::printable;
use crate::{Advice, Error, Notation, Problem, ProblemFile, Remedy, Square};
use itertools::Itertools;

/// Advice as flags, which are ready to paste where it has their values.
pub fn in_flags(advice: &[Advice]) -> String {
    match advice {
        [Advice { remedy, value: None, .. }] => {
            flags(*remedy).map_or(remedy.to_string(), String::from)
        }
        [Advice { remedy: Remedy::StateNumbering, value: Some(value), .. }] => {
            format!("state it, as with `--numbering {value}`, or give --map FILE")
        }
        // The rest is for another reading.
        [board @ Advice { remedy: Remedy::StripLabel, .. }, rest @ ..] if !rest.is_empty() => {
            format!("{}; or {}", in_flags(std::slice::from_ref(board)), in_flags(rest))
        }
        patterns => {
            let (conditions, flags): (Vec<_>, Vec<_>) =
                patterns.iter().map(condition_and_flag).unzip();
            format!("if {}, add {}", conditions.join(", and "), flags.join(" "))
        }
    }
}

fn condition_and_flag(advice: &Advice) -> (&'static str, String) {
    let (condition, flag) = match advice.remedy {
        Remedy::StripLines => ("a line starts with a prompt or an index", "--strip"),
        Remedy::StripLabel => ("the number is the board's column", "--strip"),
        Remedy::StateTotal => ("the number is the total, and no log to ignore", "--total"),
        Remedy::StateNone => ("the words say that there is no solution", "--none"),
        Remedy::OnlyNumbers => ("the numbers are only boards' columns", "--as"),
        _ => ("such lines are no part of the answer", "--ignore"),
    };
    let value = advice.value.as_deref().unwrap_or_default();
    (condition, format!("{flag} '{}'", value.replace('\'', r"'\''")))
}

fn flags(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::SomeSolutions => {
            "use `count --estimate`, or `solve --limit K` for some of the solutions"
        }
        Remedy::FewerBoards => "use --limit K, --unique or --format columns",
        Remedy::Columns => "use --format columns",
        Remedy::Unsorted => "leave out --sort",
        Remedy::LimitOrUnsorted => {
            "add --limit K for the first K, list them unsorted with --format columns, or use --engine backtrack with no --shard"
        }
        Remedy::CompactEncoding => {
            "try the compact --amo product, which reaches boards of about 3000"
        }
        Remedy::SmallerBoard => "use a smaller board, or `solve --limit 1` for one solution",
        Remedy::DefaultEngine => "use `solve --limit K` with the default engine",
        Remedy::DefaultCounter => "leave out --engine",
        Remedy::BacktrackEngine => "use --engine backtrack",
        Remedy::DivisibleEngine => {
            "--journal and --shard need --engine sat, backtrack or join, without --plain or --solver"
        }
        Remedy::FewerThreads => "try fewer with --threads",
        Remedy::LongerTime => "set another limit with --timeout",
        Remedy::Overwrite => "add --force to replace it",
        Remedy::GiveQueens => "certify a smaller board, or a part of this one with --queen",
        Remedy::CountFromOne => "--origin 1 accepts that",
        Remedy::AllowMissing => "--one or --partial accepts that",
        Remedy::ByClass => "--unique accepts that",
        Remedy::ByBoard => "leave out --unique",
        Remedy::StateNumbering => "state it with --numbering FIRST,ROW,COLUMN or --map FILE",
        Remedy::Audit => "judge the formula with `nqueens audit PROBLEM FILE`",
        Remedy::Decode => "judge it with `nqueens decode PROBLEM FILE`",
        Remedy::AcceptOne => "--one asks for a board",
        Remedy::FirstRounds => "add --limit K for the first K rounds",
        Remedy::ListNatively => "--engine backtrack lists these far more quickly, without SAT",
        Remedy::Estimate => "--estimate gives this count to within 2% far more quickly",
        Remedy::NameChecker => "install one with `cargo install rate`, or name one with --checker",
        Remedy::SatEngine => "`solve --journal` needs --engine sat, without --plain or --solver",
        Remedy::ListingEngine => {
            "`solve --shard` needs --engine sat or backtrack, without --plain or --solver"
        }
        Remedy::InstallVeripb => {
            "install one with `cargo install veripb --locked`, or name one with --checker"
        }
        Remedy::VeripbProof => {
            "DRAT cannot follow the bound that settles this tight board; --proof veripb can"
        }
        Remedy::AnyStatus => "--any-status accepts that",
        Remedy::NameEntry => "name the one to run with --entry",
        Remedy::MoreMemory => "set another limit with --memory",
        Remedy::SupplyFiles => "if it needs a file of yours, add --with PATH or --allow-read PATH",
        Remedy::Unconfined => {
            "if you trust the submissions, --unconfined runs them with all your rights"
        }
        Remedy::OtherTask => "--as count marks task 52, and without it 51 is marked",
        Remedy::LongerBuild => "set another limit with --build-timeout",
        _ => return None,
    })
}

pub fn describe(error: &Error) -> String {
    match error {
        Error::OtherCount { cause, engine, unique, shard, .. } => {
            let with = if *unique { "with" } else { "without" };
            format!(
                "{cause}; it was started with --engine {engine} --shard {shard}, {with} --unique"
            )
        }
        _ => error.reworded(in_flags),
    }
}

/// The flags that give `problem` its constraints.
pub fn constraint_flags(problem: &Problem, notation: Notation) -> Vec<String> {
    let queens =
        problem.queens().iter().map(|&square| format!("--queen {}", notation.name(square)));
    let blocks =
        problem.blocks().iter().map(|&square| format!("--block {}", notation.name(square)));
    let diagonals =
        problem.diagonals().iter().map(|diagonal| format!("--exclude-diagonal {diagonal}"));
    queens.chain(blocks).chain(diagonals).collect()
}

/// What a value of an option is called on the command line.
pub fn value_name(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// A file's name, with control characters escaped so that it cannot steer a terminal.
pub fn name_of(path: &std::path::Path) -> String {
    printable(&path.to_string_lossy())
}

/// Text as one word of a shell command.
pub fn shell_word(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    // Quoting fails only on a NUL, which no path has.
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

/// Gives the reason if it is plain, and otherwise says how to get it.
pub fn no_solutions(file: &ProblemFile) -> String {
    match file.problem.clash() {
        Some(clash) => {
            format!("no solutions: among the given queens, {}", clash.describe(file.notation))
        }
        None if !constraint_flags(&file.problem, file.notation).is_empty() => {
            "no solutions; `solve --explain` names the constraints that cause it".into()
        }
        None => "no solutions".into(),
    }
}

/// How far a search for the least board had come when it was stopped. No line is only a board, so
/// that none can be taken for the answer.
pub fn unsettled(best_so_far: Option<(u32, Vec<u32>)>, file: &ProblemFile, origin: u32) -> String {
    let size = file.problem.size();
    let Some((row, best)) = best_so_far else {
        return format!("unfinished: 0 of {size} rows are settled, and no board is known yet");
    };
    let name = |square| file.notation.name(square);
    let above = (0..row).zip(&best).map(|(row, &column)| Square::new(row, column));
    let queens = above.map(|queen| format!("--queen {}", name(queen)));
    let from_the_best_on = (best[row as usize]..size).map(|column| Square::new(row, column));
    let blocks = from_the_best_on.map(|square| format!("--block {}", name(square)));
    format!(
        "unfinished: {row} of {size} rows are settled\n\
         the best board so far, which may not be the least: {}\n\
         the open question is whether the problem has a solution with these flags: {}",
        best.iter().map(|column| column + origin).format(" "),
        queens.chain(blocks).format(" ")
    )
}
