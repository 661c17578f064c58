//! `nqueens generate`

use crate::args::{RandomArgs, RunArgs};
use crate::exit::{Exit, Result};
use crate::output::Output;
use crate::session::Session;
use crate::terminal::note;
use crate::wording::{counted, name_of};
use nqueens_sat::experiment::Generator;
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::{Export, Search};
use std::path::{Path, PathBuf};

/// Write a random problem, or a suite of them with their answers
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nqueens generate diagonals 14 --constraints 10 --seed 1 | nqueens count\n  nqueens generate completion 8 --constraints 2 --one-solution\n  nqueens generate blocked 30 --constraints 690 --instances 20 --cnf -o suite"
)]
pub struct Args {
    #[command(flatten)]
    random: RandomArgs,
    /// How many given queens, blocked squares or excluded diagonals
    #[arg(long, value_name = "M")]
    constraints: usize,
    /// Make a puzzle with exactly one solution, adding constraints past M as needed
    #[arg(long)]
    one_solution: bool,
    /// Write K problems and an answers.csv into the folder of -o
    #[arg(long, value_name = "K", requires = "output", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    instances: Option<u64>,
    /// Write each problem's formula too, with its answer in a comment
    #[arg(long, requires = "instances")]
    cnf: bool,
    /// The file, or with --instances the folder, which must be empty or new
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> Result<()> {
    let session = Session::start(&args.run);
    let (generator, search) =
        (args.random.generator()?.one_solution(args.one_solution), session.search());
    match args.instances.zip(args.output.as_deref()) {
        Some((instances, folder)) => suite(&args, generator, &search, instances, folder),
        None => Output::open(args.output.as_deref())?
            .finish(generator.instance(&search, args.constraints, 0)?.to_json() + "\n"),
    }
}

/// The answers are written last, so a suite that has them is whole.
fn suite(
    args: &Args,
    generator: Generator,
    search: &Search,
    instances: u64,
    folder: &Path,
) -> Result<()> {
    let name = name_of(folder);
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Exit::usage(format_args!(
            "the folder {name} is not empty: name a new one, so that no file is lost"
        )));
    }
    let (mut answers, digits) =
        (Table::new(&["file", "satisfiable"]), (instances - 1).to_string().len());
    for index in 0..instances {
        let instance = generator.instance(search, args.constraints, index)?;
        std::fs::create_dir_all(folder)
            .map_err(|error| Exit::io(&format!("cannot make {name}"), &error))?;
        let solvable = !search.clone().limit(1).solutions(&instance.problem)?.is_empty();
        let file = format!(
            "{}-{}-{}-{index:0digits$}.json",
            args.random.family,
            instance.problem.size(),
            args.constraints
        );
        Output::open(Some(&folder.join(&file)))?.finish(instance.to_json() + "\n")?;
        if args.cnf {
            let mut cnf = Output::open(Some(&folder.join(&file).with_extension("cnf")))?;
            let answer = if solvable { "SATISFIABLE" } else { "UNSATISFIABLE" };
            cnf.append(format!("c {}\nc answer: {answer}\n", instance.origin).as_bytes())?;
            Export::new().implied(true).write(&instance.problem, &mut cnf)?;
            cnf.commit()?;
        }
        answers.rows.push(vec![file, u8::from(solvable).to_string()]);
    }
    Output::open(Some(&folder.join("answers.csv")))?
        .finish(answers.render(TableFormat::Csv, ""))?;
    note(format_args!("wrote {} and answers.csv in {name}", counted(instances, "problem")));
    Ok(())
}
