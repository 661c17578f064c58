//! `nqueens crosscheck`

use crate::cli::args::RunArgs;
use crate::cli::exit::{Exit, Result, WRONG};
use crate::cli::failures::{FailureArgs, note_failures};
use crate::cli::input::{ProblemArgs, sizes_or};
use crate::cli::output::print;
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::render::{Table, TableFormat};
use crate::runtime::counted;
use crate::verify::{crosscheck, crosscheck_random};
use crate::{Amo, Engine, Problem, Search};
use std::path::Path;

/// Compare the engines' solution sets, and their counts with the published ones
///
/// PROBLEM may be a list of sizes such as 4,6,8..10, with both ends included.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens crosscheck 1..12
  nqueens crosscheck 6 --solver cadical
  nqueens crosscheck --random 100 --seed 7")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Compare this external solver or model counter too. {proof} in it is a file for a DRAT proof, which is checked
    #[arg(long, value_name = "CMD")]
    solver: Option<String>,
    #[command(flatten)]
    failures: FailureArgs,
    /// The at-most-one encoding
    #[arg(long, value_enum, value_name = "E", default_value = "auto", conflicts_with = "random")]
    amo: Amo,
    /// Check K random problems in every encoding, made from PROBLEM [default: 4..14]
    #[arg(long, value_name = "K")]
    random: Option<u64>,
    /// The seed of the random problems
    #[arg(long, value_name = "S", default_value_t = 0, requires = "random")]
    seed: u64,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let sources = match (&args.problem.problem, args.random) {
        (Some(source), _) => sizes_or(source)?,
        (None, Some(_)) => sizes_or(Path::new("4..14"))?,
        (None, None) => vec![],
    };
    let mut problems = Vec::new();
    for source in &sources {
        problems.push(args.problem.constraints.load(Some(source))?.problem);
    }
    if sources.is_empty() {
        problems.push(args.problem.load()?.problem);
    }
    let engine = args.solver.map_or(Engine::Sat, Engine::External);
    let log = args.failures.log()?;
    let search = session.search().amo(args.amo).engine(engine).log_failures(log.clone());
    if problems.iter().any(|problem| search.quicker_proof(problem).is_some()) {
        note(
            "tip: the backtracking oracle may never end on so tight a board; `certify --proof veripb` has another program check it",
        );
    }
    let disagreements = match args.random {
        Some(cases) => random(&search, &problems, cases, args.seed),
        None => table(&search, &problems),
    };
    let file = sources.first().and_then(|path| args.problem.constraints.unchanged_file(path));
    note_failures(&log, problems.first().zip(file));
    let disagreements = disagreements?;
    if disagreements.is_empty() {
        note("all engines agree");
        return Ok(());
    }
    Err(Exit::new(WRONG, format!("the engines disagree\n  {}", disagreements.join("\n  "))))
}

fn table(search: &Search, problems: &[Problem]) -> Result<Vec<String>> {
    let mut table = Table::default();
    let mut disagreements = Vec::new();
    for (problem, comparison) in problems.iter().zip(crosscheck(search, problems)?) {
        let size = problem.size();
        table.header = vec!["n".into()];
        let mut row = vec![size.to_string()];
        for &(name, count) in &comparison.counts {
            table.header.push(name.into());
            row.push(count.map_or("-".into(), |count| count.to_string()));
        }
        table.header.push("verdict".into());
        row.push(if comparison.disagreements.is_empty() { "agree" } else { "DISAGREE" }.into());
        table.push(row);
        disagreements.extend(comparison.disagreements.iter().map(|it| format!("n={size}, {it}")));
    }
    let printed = print(table.render(TableFormat::Table, ""));
    // A closed pipe must not turn a disagreement into status 0.
    if disagreements.is_empty() {
        printed?;
    }
    Ok(disagreements)
}

fn random(search: &Search, bases: &[Problem], cases: u64, seed: u64) -> Result<Vec<String>> {
    let outcome = crosscheck_random(search, bases, cases, seed)?;
    let Some((problem, disagreements)) = outcome.failure else {
        print(format_args!(
            "{} from seed {} agree in every encoding; {} solvable\n",
            counted(outcome.agreed, "random problem"),
            seed,
            outcome.solvable
        ))?;
        return Ok(vec![]);
    };
    let _disagreement_matters_more = print(format_args!("{}\n", problem.to_json()));
    Ok(disagreements)
}
