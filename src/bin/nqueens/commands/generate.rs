//! `nqueens generate`

use crate::args::{RandomArgs, RunArgs};
use crate::exit::{Exit, Result};
use crate::output::{self, Output};
use crate::session::Session;
use crate::terminal::note;
use crate::wording::{counted, name_of};
use nqueens_sat::experiment::{Generator, Instance};
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::{Export, Search};
use std::path::{Path, PathBuf};
use std::{fs, io};

const ANSWERS: &str = "answers.csv";

/// Write a random problem, or a suite of them with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens generate diagonals 14 --constraints 10 --seed 1 | nqueens count
  nqueens generate completion 8 --constraints 2 --one-solution
  nqueens generate blocked 30 --constraints 690 --instances 20 --cnf -o suite")]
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
    let generator = args.random.generator()?.one_solution(args.one_solution);
    let search = session.search();
    if let (Some(instances), Some(folder)) = (args.instances, &args.output) {
        return write_suite(&args, generator, &search, instances, folder);
    }
    let output = Output::open(args.output.as_deref())?;
    output.finish(generator.instance(&search, args.constraints, 0)?.to_json() + "\n")
}

fn write_suite(
    args: &Args,
    generator: Generator,
    search: &Search,
    instances: u64,
    folder: &Path,
) -> Result<()> {
    let suite = StagedFolder::new(folder)?;
    let mut answers = Table::new(&["file", "satisfiable"]);
    let digits = (instances - 1).to_string().len();
    for index in 0..instances {
        let instance = generator.instance(search, args.constraints, index)?;
        let is_solvable = !search.clone().limit(1).solutions(&instance.problem)?.is_empty();
        let size = instance.problem.size();
        let stem = format!("{}-{size}-{}-{index:0digits$}", args.random.family, args.constraints);
        let name = format!("{stem}.json");
        suite.open(&name)?.finish(instance.to_json() + "\n")?;
        if args.cnf {
            write_formula(&instance, is_solvable, suite.open(&format!("{stem}.cnf"))?)?;
        }
        answers.rows.push(vec![name, u8::from(is_solvable).to_string()]);
    }
    suite.open(ANSWERS)?.finish(answers.render(TableFormat::Csv, ""))?;
    suite.commit().map_err(|error| cannot_write(folder, &error))?;
    let problems = counted(instances, "problem");
    note(format_args!("wrote {problems} and {ANSWERS} in {}", name_of(folder)));
    Ok(())
}

fn write_formula(instance: &Instance, is_solvable: bool, mut output: Output) -> Result<()> {
    let answer = if is_solvable { "SATISFIABLE" } else { "UNSATISFIABLE" };
    output.append(format!("c {}\nc answer: {answer}\n", instance.origin).as_bytes())?;
    Export::new().implied(true).write(&instance.problem, &mut output)?;
    output.commit()
}

fn cannot_write(folder: &Path, error: &io::Error) -> Exit {
    Exit::io(&format!("cannot write in {}", name_of(folder)), error)
}

/// A folder whose files wait in a hidden one inside it until all are written. So a run that ends
/// early, even by a kill, leaves nothing that looks like a suite or that stops the next run.
struct StagedFolder<'a> {
    folder: &'a Path,
    hidden: PathBuf,
}

impl StagedFolder<'_> {
    fn new(folder: &Path) -> Result<StagedFolder<'_>> {
        let hidden = folder.join(".nqueens-partial");
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        if entries.any(|entry| entry.path() != hidden) {
            return Err(Exit::usage(format_args!(
                "the folder {} is not empty: name a new one, so that no file is lost",
                name_of(folder)
            )));
        }
        let _usually_absent = fs::remove_dir_all(&hidden);
        Ok(StagedFolder { folder, hidden })
    }

    /// The folder is made only now, so that a refused request leaves none.
    fn open(&self, name: &str) -> Result<Output> {
        fs::create_dir_all(&self.hidden).map_err(|error| cannot_write(self.folder, &error))?;
        Output::open(Some(&self.hidden.join(name)))
    }

    /// The answers come last, so a suite that has them is whole.
    fn commit(self) -> io::Result<()> {
        let _no_abrupt_end = output::writing();
        let entries: io::Result<Vec<fs::DirEntry>> = self.hidden.read_dir()?.collect();
        let mut names: Vec<_> = entries?.iter().map(fs::DirEntry::file_name).collect();
        names.sort_by_key(|name| name == ANSWERS);
        for name in names {
            fs::rename(self.hidden.join(&name), self.folder.join(&name))?;
        }
        Ok(())
    }
}

impl Drop for StagedFolder<'_> {
    fn drop(&mut self) {
        let _the_next_run_tries_again = fs::remove_dir_all(&self.hidden);
    }
}
