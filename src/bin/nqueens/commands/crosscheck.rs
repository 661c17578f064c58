//! `nqueens crosscheck`

use crate::args::RunArgs;
use crate::exit::{Exit, Result, WRONG};
use crate::input::{ProblemArgs, sizes_or};
use crate::output::print;
use crate::session::Session;
use crate::terminal::note;
use crate::wording::counted;
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::verify::{crosscheck, crosscheck_random};
use nqueens_sat::{Amo, Engine, Problem, Search};
use std::path::Path;

/// Compare the engines' solution sets, and their counts with the published ones
///
/// PROBLEM may be a range of sizes A..B, with both ends included.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens crosscheck 1..12\n  nqueens crosscheck 6 --solver cadical\n  nqueens crosscheck --random 100 --seed 7"
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Compare this external solver too
    #[arg(long, value_name = "CMD")]
    solver: Option<String>,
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
    let source = args.problem.problem.as_deref().or(args.random.map(|_| Path::new("4..14")));
    let load = |path: Option<&Path>| Ok(args.problem.constraints.load(path)?.problem);
    let problems: Vec<Problem> = match source {
        Some(source) => {
            sizes_or(source)?.iter().map(|path| load(Some(path))).collect::<Result<_>>()?
        }
        None => vec![load(None)?],
    };
    let search =
        session.search().amo(args.amo).engine(args.solver.map_or(Engine::Sat, Engine::External));
    let disagreements = match args.random {
        Some(cases) => random(&search, &problems, cases, args.seed)?,
        None => table(&search, &problems)?,
    };
    if disagreements.is_empty() {
        note("all engines agree");
        return Ok(());
    }
    Err(Exit::new(WRONG, format!("the engines disagree\n  {}", disagreements.join("\n  "))))
}

fn table(search: &Search, problems: &[Problem]) -> Result<Vec<String>> {
    let (mut table, mut disagreements) = (Table::default(), Vec::new());
    for (problem, comparison) in problems.iter().zip(crosscheck(search, problems)?) {
        let names = comparison.counts.iter().map(|(name, _)| *name);
        table.header =
            ["n"].into_iter().chain(names).chain(["verdict"]).map(String::from).collect();
        let counts = comparison
            .counts
            .iter()
            .map(|(_, count)| count.map_or("-".into(), |count| count.to_string()));
        let verdict = if comparison.disagreements.is_empty() { "agree" } else { "DISAGREE" };
        table.rows.push(
            [problem.size().to_string()]
                .into_iter()
                .chain(counts)
                .chain([verdict.into()])
                .collect(),
        );
        disagreements.extend(
            comparison.disagreements.iter().map(|text| format!("n={}, {text}", problem.size())),
        );
    }
    let printed = print(table.render(TableFormat::Table, ""));
    // A closed pipe must not turn a disagreement into status 0.
    if disagreements.is_empty() { printed.map(|()| disagreements) } else { Ok(disagreements) }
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
