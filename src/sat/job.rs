//! What every method of the `sat` engine is given, and what the quick ones give back.

use super::recorder::Recorder;
use crate::Amo;
use crate::encode::{board::Board, symmetry::Symmetry};
use crate::problem::sink::Finisher;
use crate::runtime::Context;

/// What a user may choose about the cubes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub(crate) amo: Amo,
    /// Branching stops at this many open squares, in place of the splitter's own rule.
    pub(crate) cube_squares: Option<usize>,
}

/// A search for the ways to complete `board`.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) board: &'a Board<'a>,
    /// Only models that are least under these are kept.
    pub(crate) symmetries: &'a [Symmetry],
    /// Whether a kept model stands for itself alone, and not for its class.
    pub(crate) unique: bool,
    pub(crate) tuning: Tuning,
    pub(crate) context: &'a Context,
    /// What the complete searches' workers do to the boards that they find.
    pub(super) finisher: Option<&'a Finisher>,
    /// What spells the complete searches' steps, if they are to be proved.
    pub(super) recorder: Option<&'a dyn Recorder>,
}

impl<'a> Job<'a> {
    /// For every board, with no symmetry, no tuning and no proof.
    pub(super) fn new(board: &'a Board<'a>, context: &'a Context) -> Job<'a> {
        let tuning = Tuning::default();
        Job {
            board,
            symmetries: &[],
            unique: false,
            tuning,
            context,
            finisher: None,
            recorder: None,
        }
    }

    /// The same search, keeping every model as it comes.
    pub(super) fn without_symmetry(self) -> Job<'a> {
        Job { symmetries: &[], unique: false, ..self }
    }
}

/// The answer of a method that looks for one board only.
pub(crate) enum First {
    /// Each row's column.
    Board(Vec<u32>),
    Impossible,
}
