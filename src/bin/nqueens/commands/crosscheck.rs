//! `nqueens crosscheck`

use crate::args::{ProblemArgs, RunArgs};
use crate::output::{note, print};
use crate::session::Session;
use nqueens_sat::internal::{
    Control, Table, admit_crosscheck, counted, crosscheck, crosscheck_random, parse_size,
};
use nqueens_sat::{Amo, Error, Problem, Result};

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
    /// Check K random problems in every encoding, made from PROBLEM [default: 4..8]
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
    let problems = problems(&args)?;
    let disagreements = match args.random {
        Some(cases) => random(&args, &problems, cases, session.control())?,
        None => table(&args, &problems, session.control())?,
    };
    if disagreements.is_empty() {
        note("all engines agree");
        return Ok(());
    }
    Err(Error::Wrong(format!("the engines disagree\n  {}", disagreements.join("\n  "))))
}

fn problems(args: &Args) -> Result<Vec<Problem>> {
    let text = args
        .problem
        .problem
        .as_ref()
        .filter(|path| !path.exists())
        .map(|path| path.to_string_lossy());
    let range = text
        .as_ref()
        .and_then(|text| text.split_once(".."))
        .filter(|(from, to)| !from.is_empty() && !to.contains('/'));
    let sizes = match range {
        Some((from, to)) => parse_size(from)?..=parse_size(to.trim_start_matches('='))?,
        None if args.problem.problem.is_none() && args.random.is_some() => 4..=8,
        None => return Ok(vec![args.problem.load()?]),
    };
    if sizes.is_empty() {
        return Err(Error::Input(
            "the range of sizes is empty: write the smaller size first, as in 1..12".into(),
        ));
    }
    sizes
        .map(|size| {
            args.problem
                .on_empty_board(size)
                .and_then(|problem| admit_crosscheck(&problem).map(|()| problem))
        })
        .collect()
}

fn table(args: &Args, problems: &[Problem], control: &Control) -> Result<Vec<String>> {
    let (mut table, mut disagreements) = (Table { header: vec![], rows: vec![] }, Vec::new());
    for problem in problems {
        let comparison = crosscheck(problem, args.amo, args.solver.as_deref(), control)?;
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
    let printed = print(table.text());
    // A closed pipe must not turn a disagreement into status 0.
    if disagreements.is_empty() { printed.map(|()| disagreements) } else { Ok(disagreements) }
}

fn random(args: &Args, bases: &[Problem], cases: u64, control: &Control) -> Result<Vec<String>> {
    let outcome = crosscheck_random(bases, cases, args.seed, args.solver.as_deref(), control)?;
    let Some((problem, disagreements)) = outcome.failure else {
        print(format_args!(
            "{} from seed {} agree in every encoding; {} solvable\n",
            counted(outcome.agreed, "random problem"),
            args.seed,
            outcome.solvable
        ))?;
        return Ok(vec![]);
    };
    let _disagreement_matters_more = print(format_args!("{}\n", problem.to_json()));
    Ok(disagreements)
}
