//! The files of one run of a solver, which last as long as somebody may want to look at them.

use super::checker::{Checked, Checker, Format};
use crate::runtime::program::{Files, Program};
use crate::runtime::{IoContext, regex};
use crate::{Error, Result, Stop};
use regex_lite::Regex;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use tempfile::TempDir;

/// The line of statistics that CaDiCaL, Kissat, MiniSat, Glucose, CryptoMiniSat and clasp share.
static CONFLICTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^(?:c\s+)?conflicts\s*:\s*(\d+)(?:\s|$)"));

pub(crate) struct Transcript {
    pub(super) program: Program,
    pub(super) formula: PathBuf,
    /// How many boards the formula rules out, beside the problem's own clauses.
    pub(super) blocked_boards: u64,
    /// Only if the command names it.
    pub(super) proof: Option<PathBuf>,
    pub(super) streams: Arc<Files>,
    pub(super) has_models: bool,
    /// Whether its formula may have several models for a board.
    pub(crate) has_free_auxiliaries: bool,
    /// It holds the formula and the proof.
    pub(super) _folder: TempDir,
}

impl Transcript {
    /// Checks the DRAT proof of its "unsatisfiable", with the `named` checker or else with the usual
    /// one. A refused proof is [`Error::Wrong`], and `false` means that it owes none.
    pub(crate) fn check_proof(&self, named: Option<&str>, stop: &Stop) -> Result<bool> {
        // An enumerator's last formula is satisfiable, so there is nothing to prove of that.
        let Some(proof) = self.proof.as_ref().filter(|_| !self.has_models) else {
            return Ok(false);
        };
        // A solver that refutes the formula as it reads it may write no file, and needs no step.
        let opened = std::fs::File::options().create(true).append(true).open(proof);
        opened.context("cannot open the solver's proof")?;
        let check = |named| Checker { format: Format::Drat, named }.run(&self.formula, proof, stop);
        let cause = match check(named)? {
            Checked::Accepted => return Ok(true),
            Checked::Refused(cause) => cause.map_or(String::new(), |cause| format!(": {cause}")),
            Checked::NoChecker => {
                return Err(Error::incomplete(
                    "no DRAT checker was found for the solver's proof; install rate or drat-trim",
                ));
            }
        };
        // Many solvers delete unit clauses that they still need, and count on the checker to ignore
        // that, as drat-trim does. rate does so only when asked.
        if named.is_none() && matches!(check(Some("rate -d")), Ok(Checked::Accepted)) {
            return Ok(true);
        }
        stop.check()?;
        Err(Error::Wrong(format!("its proof of \"unsatisfiable\" is refused{cause}")))
    }
}

/// The conflicts that a solver reports among the last `lines` of its output.
pub(super) fn conflicts(lines: &[String]) -> Option<u64> {
    lines.iter().rev().find_map(|line| CONFLICTS.captures(line)?[1].parse().ok())
}

#[cfg(test)]
mod tests {
    #[test]
    fn conflicts_are_read_only_from_a_whole_number() {
        for (line, conflicts) in [
            ("c conflicts:                  17       850.00    per second", Some(17)),
            ("conflicts             : 4              (inf /sec)", Some(4)),
            ("c Conflicts      : 12       (Analyzed: 12)", Some(12)),
            ("c conflicts : 12K", None),
            ("c conflict literals : 90", None),
        ] {
            assert_eq!(super::conflicts(&[line.into()]), conflicts, "{line}");
        }
    }
}
