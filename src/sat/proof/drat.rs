//! Spells lookahead's steps as DRAT, which refutes the implied pairwise formula with a blocking
//! clause for each board.
//!
//! After a node's chosen queens, unit propagation on the whole formula reproduces the node. So a
//! lemma from a cube's solver, widened by "or one of those queens is absent", follows by propagation
//! too, as does each square that lookahead closes. A node then ends with the widening alone, and the
//! root's is the empty clause. DRAT cannot add up lines, so it cannot follow the LP bound.

use crate::Square;
use crate::encode::cube::Cube;
use crate::encode::writer::append_clause;
use crate::problem::Lit;
use crate::sat::recorder::{Recorder, Step};

pub(super) struct Drat<'a> {
    /// The open squares of the problem.
    pub(super) whole: &'a Cube,
}

impl Drat<'_> {
    fn absent(&self, queen: Square) -> Lit {
        -self.whole.variable_of_open(queen)
    }

    fn append_widened(
        &self,
        lemma: impl IntoIterator<Item = Lit>,
        chosen: &[Square],
        text: &mut Vec<u8>,
    ) {
        let widening = chosen.iter().map(|&queen| self.absent(queen));
        append_clause(text, lemma.into_iter().chain(widening));
    }

    /// Ends a node, and deletes the `lemmas` that led there. After the root's end nothing follows.
    fn close(&self, chosen: &[Square], lemmas: &[u8], proof: &mut Vec<u8>) {
        self.append_widened([], chosen, proof);
        if chosen.is_empty() {
            return;
        }
        for lemma in lemmas.split_inclusive(|&byte| byte == b'\n') {
            proof.extend_from_slice(b"d ");
            proof.extend_from_slice(lemma);
        }
    }
}

impl Recorder for Drat<'_> {
    fn record(&self, step: Step, proof: &mut Vec<u8>) {
        match step {
            Step::Fail { chosen, square } => {
                self.append_widened([self.absent(square)], chosen, proof);
            }
            Step::Refute { chosen, tried } | Step::Leave { chosen, tried } => {
                let mut earlier = Vec::new();
                for &square in tried {
                    self.append_widened([self.absent(square)], chosen, &mut earlier);
                }
                self.close(chosen, &earlier, proof);
            }
            Step::Solve { chosen, cube, lemmas } => {
                let mut learnt = Vec::new();
                for lemma in lemmas {
                    self.append_widened(self.whole.renumber(cube, lemma), chosen, &mut learnt);
                }
                proof.extend_from_slice(&learnt);
                self.close(chosen, &learnt, proof);
            }
            Step::Bound { .. } | Step::Limit { .. } => {
                unreachable!("only lookahead searches for a DRAT proof")
            }
            Step::Begin { .. } | Step::Enter { .. } | Step::End => {}
        }
    }
}
