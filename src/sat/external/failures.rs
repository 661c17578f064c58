//! Records a solver's wrong and crashed runs, so that its developer can repeat them.

use super::Transcript;
use super::command::{CNF, PROOF};
use crate::runtime::program::OUT;
use crate::runtime::{IoContext, printable};
use crate::{Amo, Export, Problem, Result};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

const FORMULA_FILE: &str = "formula.cnf";
const PROOF_FILE: &str = "proof.drat";
const RESULT_FILE: &str = "result.txt";

/// The runs in which an external solver was wrong or crashed.
#[derive(Debug, Default)]
pub struct FailureLog {
    folder: Option<PathBuf>,
    runs: Mutex<Vec<FailedRun>>,
}

/// What it takes to write a failed run's formula again, or where that is saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedRun {
    /// The solver's name.
    pub solver: String,
    /// The problem.
    pub problem: Problem,
    /// The formula's at-most-one encoding.
    pub amo: Amo,
    /// Whether the formula is [`Export::implied`].
    pub implied: bool,
    /// Whether it is [`Export::lean`].
    pub lean: bool,
    /// Whether it is [`Export::unique`].
    pub unique: bool,
    /// How many clauses were added to it, each against a board that the solver had given.
    pub blocked_boards: u64,
    /// The folder with the run's files, if the log saves them.
    pub folder: Option<PathBuf>,
}

impl FailureLog {
    /// A log that saves each run in a new folder within `folder`: `formula.cnf`, `command.sh`,
    /// `stdout.txt`, `stderr.txt`, `cause.txt`, and any `result.txt` and `proof.drat`.
    pub fn saving_in(folder: &Path) -> Result<FailureLog> {
        // A folder that cannot be written should show now, and not at the first failure.
        let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempdir_in(folder));
        probe.context(cannot_write(folder))?;
        Ok(FailureLog { folder: Some(folder.into()), ..FailureLog::default() })
    }

    /// Takes the runs that have failed since the last call.
    pub fn take(&self) -> Vec<FailedRun> {
        std::mem::take(&mut self.runs())
    }

    fn runs(&self) -> MutexGuard<'_, Vec<FailedRun>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn record(
        &self,
        problem: &Problem,
        export: &Export,
        run: &Transcript,
        cause: &str,
    ) -> Result<()> {
        let save = |folder: &Path| save(run, cause, folder).context(cannot_write(folder));
        let failed = FailedRun {
            solver: run.program.name().into(),
            problem: problem.clone(),
            amo: export.encoding.amo,
            implied: export.encoding.implied,
            lean: export.encoding.lean,
            unique: export.unique,
            blocked_boards: run.blocked_boards,
            folder: self.folder.as_deref().map(save).transpose()?,
        };
        self.runs().push(failed);
        Ok(())
    }
}

fn cannot_write(folder: &Path) -> String {
    format!("cannot write in {}", printable(&folder.to_string_lossy()))
}

fn save(run: &Transcript, cause: &str, parent: &Path) -> io::Result<PathBuf> {
    let folder = new_folder_in(parent)?;
    for (from, name) in [
        (Some(&run.formula), FORMULA_FILE),
        (Some(&run.streams.stdout), "stdout.txt"),
        (Some(&run.streams.stderr), "stderr.txt"),
        (Some(&run.streams.out), RESULT_FILE),
        (run.proof.as_ref(), PROOF_FILE),
    ] {
        if let Some(from) = from.filter(|from| from.is_file()) {
            fs::copy(from, folder.join(name))?;
        }
    }
    fs::write(folder.join("cause.txt"), format!("{cause}\n"))?;
    fs::write(folder.join("command.sh"), script(run, &folder))?;
    Ok(folder)
}

/// The first `failure-K` that does not exist yet, so that no earlier failure is lost.
fn new_folder_in(parent: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let folder = parent.join(format!("failure-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| folder),
        }
    }
}

/// The solver's command on the saved formula, to be run where the solver was. It writes no file over
/// a saved one.
fn script(run: &Transcript, folder: &Path) -> String {
    let formula = folder.join(FORMULA_FILE);
    let [result, proof] = [RESULT_FILE, PROOF_FILE].map(|name| folder.join(format!("new-{name}")));
    let values =
        [(CNF, formula.as_os_str()), (OUT, result.as_os_str()), (PROOF, proof.as_os_str())];
    run.program.for_shell(&values) + "\n"
}
