//! Spells a search's steps in cutting planes, for VeriPB, against the problem's OPB formula.
//!
//! Unlike DRAT, cutting planes can add up constraints, and the LP bound is such a sum: each line
//! times its dual. VeriPB's unit propagation on that sum closes the very squares that the search
//! closes. The sum holds on the whole board, so it need not mention the way to its node.
//!
//! A child is a proof by contradiction: `pbc` supposes the decision, and its subproof ends at
//! `qed`. What a subproof derives ends with it, so nothing needs deleting. A last child needs no
//! subproof, since its decision propagates once the others are ruled out. So each leaf closes
//! exactly one subproof, and the last leaf closes the one that holds the whole search.
//!
//! The format is version 3.0, which `proof_format_overview.md` in the crate `veripb` describes.

use super::limits;
use super::sums::{Sums, append, diagonal_variable};
use crate::encode::cube::{Cube, Line};
use crate::encode::opb;
use crate::problem::Lit;
use crate::sat::path::Decision;
use crate::sat::recorder::{Recorder, Step};
use crate::{Diagonal, Square};
use std::io::Write;

pub(crate) const FIRST_LINE: &str = "pseudo-Boolean proof version 3.0";
pub(crate) const LAST_LINES: [&str; 3] =
    ["output NONE;", "conclusion UNSAT : -1;", "end pseudo-Boolean proof;"];

pub(super) struct Veripb<'a> {
    whole: &'a Cube,
    sums: Sums<'a>,
    /// Whether the formula will have nothing but the rules, so that its size is known.
    has_no_boards: bool,
}

impl<'a> Veripb<'a> {
    /// `whole` has the open squares of the problem.
    pub(super) fn new(whole: &'a Cube, has_no_boards: bool) -> Veripb<'a> {
        Veripb { whole, sums: Sums::new(whole), has_no_boards }
    }

    /// Opens the subproof that rules out `decision`.
    fn suppose(&self, decision: Decision, proof: &mut Vec<u8>) {
        let otherwise = match decision {
            Decision::Queen(square) => format!("1 ~x{}", self.whole.variable_of_open(square)),
            Decision::Used(diagonal) => format!("1 ~{}", variable_of(diagonal)),
            Decision::Unused(diagonal) => format!("1 {}", variable_of(diagonal)),
            Decision::OddQueens(odd) => format!("1 ~odd{odd} 1 odd{}", odd + 1),
            Decision::Limit(limit) => return limits::suppose(&self.sums, limit, proof),
        };
        append!(proof, "pbc {otherwise} >= 1 : subproof");
    }

    /// Opens the subproof that all the `closed` squares are empty and all the `needed` diagonals used.
    fn suppose_not_all(&self, closed: &[Square], needed: &[Diagonal], proof: &mut Vec<u8>) {
        proof.extend_from_slice(b"pbc");
        append_literals(closed.iter().map(|&square| -self.whole.variable_of_open(square)), proof);
        let used: String = needed.iter().map(|&it| format!(" 1 {}", variable_of(it))).collect();
        append!(proof, "{used} >= {} : subproof", closed.len() + needed.len());
    }
}

fn variable_of(diagonal: Diagonal) -> String {
    let (kind, number) = Line::of_diagonal(diagonal);
    diagonal_variable(kind, number)
}

fn append_literals(literals: impl IntoIterator<Item = Lit>, proof: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    for literal in literals {
        proof.extend_from_slice(if literal < 0 { b" 1 ~x" } else { b" 1 x" });
        proof.extend_from_slice(digits.format(literal.abs()).as_bytes());
    }
}

/// A clause that follows by unit propagation.
fn append_lemma(clause: impl IntoIterator<Item = Lit>, proof: &mut Vec<u8>) {
    proof.extend_from_slice(b"rup");
    append_literals(clause, proof);
    proof.extend_from_slice(b" >= 1;\n");
}

impl Recorder for Veripb<'_> {
    fn record(&self, step: Step, proof: &mut Vec<u8>) {
        match step {
            Step::Begin { uses_bound, uses_colours } => {
                append!(proof, "{FIRST_LINE}");
                // With this, the checker refuses even a trivial proof beside another part's formula.
                if self.has_no_boards {
                    append!(proof, "f {};", opb::inequality_count(self.whole));
                }
                // A starved board's formula is contradictory as it stands.
                if uses_bound && !self.whole.is_starved() {
                    self.sums.define(uses_colours, proof);
                }
                append!(proof, "pbc >= 1 : subproof");
            }
            Step::Enter { decision, is_last } => {
                if !is_last {
                    self.suppose(decision, proof);
                }
                if let Decision::OddQueens(odd) = decision {
                    self.sums.derive_quotas(odd, proof);
                }
            }
            Step::Limit { limit, neighbours } => limits::derive(limit, neighbours, proof),
            Step::Bound { duals, closed: [], needed: [] } => self.sums.add_up(duals, proof),
            // Only the conclusions outlive the subproof. The sums of all the nodes above a leaf
            // would make the checker several times slower.
            Step::Bound { duals, closed, needed } => {
                self.suppose_not_all(closed, needed, proof);
                self.sums.add_up(duals, proof);
                append!(proof, "qed;");
            }
            Step::Fail { square, .. } => {
                append_lemma([-self.whole.variable_of_open(square)], proof)
            }
            Step::Refute { .. } => append!(proof, "qed;"),
            Step::Solve { cube, lemmas, .. } => {
                for lemma in lemmas {
                    append_lemma(self.whole.renumber(cube, lemma), proof);
                }
                append!(proof, "qed;");
            }
            Step::Leave { .. } => {}
            Step::End => append!(proof, "{}", LAST_LINES.join("\n")),
        }
    }
}
