//! The files of one run of a solver, which last as long as somebody may want to look at them.

use crate::runtime::program::{Files, Program};
use crate::runtime::regex;
use regex_lite::Regex;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use tempfile::TempDir;

/// The line of statistics that CaDiCaL, Kissat, MiniSat, Glucose, CryptoMiniSat and clasp share.
static CONFLICTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^(?:c\s+)?conflicts\s*:\s*(\d+)(?:\s|$)"));

pub(crate) struct Transcript {
    pub(super) program: Program,
    pub(crate) formula: PathBuf,
    /// How many boards the formula rules out, beside the problem's own clauses.
    pub(super) blocked_boards: u64,
    /// Only if the command names it.
    pub(crate) proof: Option<PathBuf>,
    pub(super) streams: Arc<Files>,
    pub(crate) has_models: bool,
    /// Whether its formula may have several models for a board.
    pub(crate) has_free_auxiliaries: bool,
    /// It holds the formula and the proof.
    pub(super) _folder: TempDir,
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
