//! The boards of an answer, as the judge sees them whichever reader has read them.

use crate::Problem;
use crate::formats::answer::{Entry, Shape};
use crate::problem::rules;
use itertools::Itertools;
use std::borrow::Cow;

pub(crate) trait Boards {
    fn entries(&self) -> impl ExactSizeIterator<Item = Cow<'_, Entry>> + Clone;

    /// The different shapes that they are written in.
    fn shapes(&self) -> Vec<Shape>;

    fn are_valid(&self, problem: &Problem) -> bool;
}

impl Boards for Vec<Entry> {
    fn entries(&self) -> impl ExactSizeIterator<Item = Cow<'_, Entry>> + Clone {
        self.iter().map(Cow::Borrowed)
    }

    fn shapes(&self) -> Vec<Shape> {
        self.iter().map(|board| board.style.shape).unique().collect()
    }

    fn are_valid(&self, problem: &Problem) -> bool {
        self.iter().all(|board| {
            board.flaw.is_none() && rules::judge_queens(problem, &board.queens.squares()).is_ok()
        })
    }
}
