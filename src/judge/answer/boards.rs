//! The boards of an answer, as the judge sees them whichever reader has read them.

use crate::formats::answer::{Entry, Shape};
use crate::judge::fault::Place;
use crate::judge::tally::Tally;
use crate::problem::rules;
use crate::{Problem, Result};
use itertools::Itertools;
use std::borrow::Cow;

pub(crate) trait Boards {
    fn entries(&self) -> impl ExactSizeIterator<Item = Cow<'_, Entry>> + Clone;

    /// The different shapes that they are written in.
    fn shapes(&self) -> Vec<Shape>;

    fn are_valid(&self, problem: &Problem) -> bool;

    fn admit_to(&self, tally: &mut Tally) -> Result<()>;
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

    fn admit_to(&self, tally: &mut Tally) -> Result<()> {
        for (number, entry) in (1..).zip(self) {
            let place = Place { noun: "board", number, line: entry.line };
            let queens = entry.queens.squares();
            match entry.flaw {
                Some(flaw) => tally.reject(place, flaw, &queens),
                None => tally.offer(place, &queens)?,
            }
        }
        Ok(())
    }
}
