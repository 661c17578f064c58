//! `nqueens encode`

use crate::cli::args::RunArgs;
use crate::cli::exit::{Exit, Result};
use crate::cli::input::ProblemArgs;
use crate::cli::output::Output;
use crate::cli::session::Session;
use crate::cli::terminal::warn;
use crate::{Amo, Export, Projection};
use std::path::PathBuf;

/// Write the problem as a formula, in DIMACS CNF or in OPB
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nqueens encode 8 -o queens8.cnf
  nqueens encode 4 --annotate
  nqueens encode 8 --format opb | clasp | nqueens decode 8
  nqueens encode 8 --amo sequential --lean --projection show
  nqueens encode 30 --implied --cubes 1000 -o queens30.icnf")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The kind of formula
    #[arg(long, value_enum, value_name = "F", default_value = "cnf")]
    format: Format,
    /// The at-most-one encoding [default: auto]
    #[arg(long, value_enum, value_name = "E")]
    amo: Option<Amo>,
    /// Add "at least one queen a column"
    #[arg(long)]
    implied: bool,
    /// Leave out the definitions of auxiliary variables: smaller, but many models a board
    #[arg(long)]
    lean: bool,
    /// Add symmetry-breaking clauses: one board a class
    #[arg(long)]
    unique: bool,
    /// Add comments: each variable's meaning, and a heading for each group of clauses
    #[arg(long)]
    annotate: bool,
    /// Name the square variables in this dialect of projection line
    #[arg(long, value_enum, value_name = "DIALECT")]
    projection: Option<Projection>,
    /// Add at least K disjoint cubes that cover every solution, and write iCNF
    #[arg(long, value_name = "K", conflicts_with = "projection")]
    cubes: Option<usize>,
    /// Give OPB the header of the competitions since 2024, with #equal= and intsize=; clasp refuses it
    #[arg(long)]
    competition_header: bool,
    /// Write to this file, which appears only when it is complete; its extension sets the default format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Clauses in DIMACS, for SAT solvers
    Cnf,
    /// Sums, for pseudo-Boolean solvers
    Opb,
}

impl Args {
    /// The first of the given flags that shape a CNF.
    fn flag_for_cnf(&self) -> Option<&'static str> {
        let flags = [
            (self.amo.is_some(), "--amo"),
            (self.implied, "--implied"),
            (self.lean, "--lean"),
            (self.unique, "--unique"),
            (self.annotate, "--annotate"),
            (self.projection.is_some(), "--projection"),
            (self.cubes.is_some(), "--cubes"),
        ];
        flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }
}

pub fn run(args: Args) -> Result<()> {
    if let (Format::Opb, Some(flag)) = (args.format, args.flag_for_cnf()) {
        return Err(Exit::usage(format_args!(
            "{flag} applies to --format cnf only: OPB states each line as one sum"
        )));
    }
    if args.competition_header && args.format != Format::Opb {
        return Err(Exit::usage("--competition-header applies to --format opb only"));
    }
    let session = Session::start(&RunArgs::default());
    let file = if args.format == Format::Opb {
        args.problem.load()?
    } else {
        args.problem.load_boards_or_classes()?
    };
    let problem = &file.problem;
    let mut export = Export::new()
        .amo(args.amo.unwrap_or_default())
        .implied(args.implied)
        .lean(args.lean)
        .unique(args.unique || file.is_unique())
        .annotate(args.annotate)
        .competition_header(args.competition_header)
        .stop(session.stop.clone());
    match args.projection {
        Some(projection) => export = export.projection(projection),
        None if args.lean => warn(
            "with --lean a board can have many models, so model counts will differ from board counts; add --projection to count boards",
        ),
        None => {}
    }
    let mut output = Output::open(args.output.as_deref())?;
    match (args.format, args.cubes) {
        (Format::Opb, _) => export.write_opb(problem, &mut output)?,
        (Format::Cnf, Some(cubes)) => export.write_cubes(problem, cubes, &mut output).map(drop)?,
        (Format::Cnf, None) => export.write(problem, &mut output)?,
    }
    output.commit()
}
