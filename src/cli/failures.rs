//! `--keep-failures`, and the notes that tell a solver's developer how to repeat a failed run.

use super::exit::Result;
use super::terminal::note;
use super::wording::{constraint_flags, name_of, shell_word};
use crate::runtime::{counted, printable};
use crate::{FailedRun, FailureLog, Notation, Problem};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct FailureArgs {
    /// Save the formula, the reply and the command of each wrong or crashed run in this folder
    #[arg(long, value_name = "DIR", requires = "solver")]
    keep_failures: Option<PathBuf>,
}

impl FailureArgs {
    pub fn log(&self) -> Result<Arc<FailureLog>> {
        let log = self.keep_failures.as_deref().map(FailureLog::saving_in).transpose()?;
        Ok(Arc::new(log.unwrap_or_default()))
    }
}

/// Empties `log`. `file` is a problem and the file that states it, if there is one.
pub fn note_failures(log: &FailureLog, file: Option<(&Problem, &Path)>) {
    for run in log.take().iter().dedup() {
        let solver = printable(&run.solver);
        if let Some(folder) = &run.folder {
            note(format_args!("note: a failed run of {solver} is saved in {}", name_of(folder)));
            continue;
        }
        let path = file.filter(|(problem, _)| **problem == run.problem).map(|(_, path)| path);
        let blocking = match run.blocked_boards {
            0 => String::new(),
            boards => format!(
                ", without the {} that it had by then; --keep-failures DIR saves those too",
                counted(boards, "blocking clause")
            ),
        };
        let command = printable(&encode_command(run, path));
        note(format_args!(
            "note: `{command}` writes the formula on which {solver} failed{blocking}"
        ));
    }
}

fn encode_command(run: &FailedRun, path: Option<&Path>) -> String {
    let mut words = vec!["nqueens encode".into()];
    match path {
        Some(path) => words.push(shell_word(path)),
        None => {
            words.push(run.problem.size().to_string());
            words.extend(constraint_flags(&run.problem, Notation::default()));
        }
    }
    words.push(format!("--amo {}", run.amo));
    let flags = [(run.implied, "--implied"), (run.lean, "--lean"), (run.unique, "--unique")];
    words.extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag.to_string()));
    words.join(" ")
}
