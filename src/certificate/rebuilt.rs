//! A certificate whose boards and formulas have been found right, so that only its proofs are left.

use crate::Problem;
use crate::judge::verdict::Verdict;
use crate::runtime::counted;
use tempfile::TempPath;

pub(super) const CANNOT_REBUILD: &str = "cannot write a temporary file";

pub(super) struct Rebuilt {
    /// With what was noted of the boards.
    pub(super) verdict: Verdict,
    /// It completes "the proof that".
    pub(super) claim: String,
    pub(super) parts: Vec<RebuiltPart>,
}

pub(super) struct RebuiltPart {
    /// The checker gets this copy, so it cannot read the stored file in another way than we did.
    pub(super) formula: TempPath,
    /// The name of the file that is to refute it.
    pub(super) proof: String,
}

/// How a verdict names a problem.
pub(super) fn in_words(problem: &Problem) -> String {
    let mut constraints = Vec::new();
    for (number, noun) in [
        (problem.queens().len(), "given queen"),
        (problem.blocks().len(), "blocked square"),
        (problem.diagonals().len(), "excluded diagonal"),
    ] {
        if number > 0 {
            constraints.push(counted(number, noun));
        }
    }
    let size = problem.size();
    if constraints.is_empty() {
        return format!("the empty board of n = {size}");
    }
    format!("the board of n = {size} with {}", constraints.join(", "))
}
