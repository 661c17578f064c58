//! Takes boards that are values in a program, and so need no reading.

use super::Entry;
use crate::run::quoted;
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
            Candidate::Rows(rows) => {
                if let Some(row) = rows.iter().find(|row| row.contains(|c| c != 'Q' && c != '.')) {
                    let cause =
                        format!("board {number}: {} is not a row of Q and dots", quoted(row));
                    return Err(Error::Input(cause));
                }
                let cells = rows.iter().map(|row| row.chars().collect_vec()).collect_vec();
                let rows = cells.iter().map(Vec::as_slice).collect_vec();
                Ok(Entry::grid(Entry::NO_LINE, &rows, &['Q'], size))
            }
        }
    }
}
