//! `nqueens merge`

use super::count::print_count;
use crate::args::{in_file, open_input};
use crate::output;
use nqueens_sat::Result;
use nqueens_sat::internal::{Merge, counted};
use std::path::PathBuf;

/// Sum the journals of a count's shares
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  nqueens count 12 --shard 0/2 --journal 0.journal\n  nqueens count 12 --shard 1/2 --journal 1.journal\n  nqueens merge 0.journal 1.journal"
)]
pub struct Args {
    /// Files that `count --journal` wrote, in any order
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut merge = Merge::default();
    for path in &args.journals {
        let (name, input) = open_input(Some(path))?;
        merge.add(&name, input).map_err(|error| in_file(&name, error))?;
    }
    let total = merge.total()?;
    if total.repeats > 0 {
        output::note(format_args!(
            "left out {} of a share that is already counted",
            counted(total.repeats, "journal")
        ));
    }
    print_count(&total.problem, total.unique, total.count, None, args.json)
}
