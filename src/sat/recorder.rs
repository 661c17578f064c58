//! What a search tells whoever writes its proof.
//!
//! There is one walk of the tree, with or without a proof. It reports each thing that it concludes
//! as a [`Step`], in the tree's order, and a [`Recorder`] spells the steps in some proof format. So
//! a proof is of the search itself: if the search is unsound, the checker refuses the proof.

use super::duals::Duals;
use super::path::{Decision, Limit};
use crate::encode::cube::Cube;
use crate::problem::Lit;
use crate::{Diagonal, Square};

/// In each step, `chosen` has the queens that lookahead has branched on, on its way to the node.
/// What only propagation concludes is no step, because every checker propagates for itself.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    /// The search begins, and says what it will reason about.
    Begin { uses_bound: bool, uses_colours: bool },
    /// It goes down to a child, which may be the last of its parent.
    Enter { decision: Decision, is_last: bool },
    /// The decision that it has just entered is a limit. The `neighbours` are the nearest splits of
    /// that direction and colour, below and above, at which the number is exact.
    Limit { limit: Limit, neighbours: [Option<Diagonal>; 2] },
    /// These duals close some of the node's squares, and show some diagonals to be needed. With
    /// neither, they refute it.
    Bound { duals: &'a Duals, closed: &'a [Square], needed: &'a [Diagonal] },
    /// A queen on `square` propagates to a line that has no square left.
    Fail { chosen: &'a [Square], square: Square },
    /// A leaf: the node has no solution. Lookahead had closed the squares `tried`.
    Refute { chosen: &'a [Square], tried: &'a [Square] },
    /// A leaf: varisat has found all the models of `cube`, and learnt `lemmas` on the way.
    Solve { chosen: &'a [Square], cube: &'a Cube, lemmas: &'a [Vec<Lit>] },
    /// Lookahead is back from all the children of a node, at which it had closed or branched on the
    /// squares `tried`.
    Leave { chosen: &'a [Square], tried: &'a [Square] },
    /// The search is over.
    End,
}

/// A proof format. Threads record different subtrees at once, so the text of a step may depend on
/// nothing but the step.
pub(crate) trait Recorder: Sync {
    fn record(&self, step: Step, proof: &mut Vec<u8>);
}

/// One thread's part of the proof. With no recorder it stays empty.
pub(crate) struct ProofBuffer<'a> {
    recorder: Option<&'a dyn Recorder>,
    text: Vec<u8>,
}

impl<'a> ProofBuffer<'a> {
    pub(crate) fn new(recorder: Option<&'a dyn Recorder>) -> ProofBuffer<'a> {
        ProofBuffer { recorder, text: vec![] }
    }

    /// Whether steps are wanted, for those that take work to state.
    pub(crate) fn is_recorded(&self) -> bool {
        self.recorder.is_some()
    }

    pub(crate) fn record(&mut self, step: Step) {
        if let Some(recorder) = self.recorder {
            recorder.record(step, &mut self.text);
        }
    }

    /// The text since it was last taken.
    pub(crate) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.text)
    }
}
