//! Takes boards that are values in a program, and so need no reading.

use super::{Entry, Shape};
use crate::runtime::quoted;
use crate::{Error, Result, Solution};
use itertools::Itertools;

/// A board that is offered as a solution, and may be none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Candidate {
    /// Each row's column.
    Columns(Vec<i64>),
    /// Each row as `Q` and dots, as LeetCode has it.
    Rows(Vec<String>),
    /// Each queen's row and column, in any order.
    Queens(Vec<[i64; 2]>),
}

impl From<&Solution> for Candidate {
    fn from(solution: &Solution) -> Candidate {
        Candidate::Columns(solution.columns().iter().map(|&column| column.into()).collect())
    }
}

impl Candidate {
    /// As board `number` of an answer for `size` rows, whose columns count from `origin`.
    pub(crate) fn entry(&self, number: usize, origin: u8, size: usize) -> Result<Entry> {
        match self {
            Candidate::Columns(columns) => {
                let columns = columns.iter().map(|&column| column.into()).collect_vec();
                Ok(Entry::columns(Entry::NO_LINE, &columns, origin.into(), size))
            }
            Candidate::Queens(queens) => {
                let from_zero = |line: i64| i128::from(line) - i128::from(origin);
                let places = queens.iter().map(|queen| queen.map(from_zero)).collect_vec();
                Ok(Entry::placed(Entry::NO_LINE, Shape::Places, &places, size))
            }
            Candidate::Rows(rows) => {
                let rows = rows.iter().map(String::as_str).collect_vec();
                Entry::plain_grid(Entry::NO_LINE, &rows, size).map_err(|row| {
                    let row = quoted(rows[row]);
                    Error::input(format!("board {number}: {row} is not a row of Q and dots"))
                })
            }
        }
    }
}
