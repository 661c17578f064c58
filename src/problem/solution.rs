//! A board that has passed the rules.

use super::{rules, sink::Block};
use crate::{Error, Problem, Result};
use itertools::Itertools;
use std::fmt;

/// A full board that the rules have accepted. Solutions are ordered lexicographically by columns,
/// and display as those columns.
///
/// ```
/// use nqueens_sat::{Problem, Solution};
/// let problem = Problem::new(4)?;
/// assert_eq!(Solution::new(&problem, vec![1, 3, 0, 2])?.to_string(), "1 3 0 2");
/// assert!(Solution::new(&problem, vec![0, 1, 2, 3]).is_err());
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    columns: Vec<u32>,
}

impl Solution {
    /// Judges `columns`, each row's column from 0, in linear time.
    /// The error is [`Error::Wrong`] and names the broken rule.
    pub fn new(problem: &Problem, columns: Vec<u32>) -> Result<Solution> {
        rules::check(problem, &columns).map_err(|fault| Error::Wrong(fault.to_string()))?;
        Ok(Solution { columns })
    }

    /// Judges a board from one of our own engines, where a failure is a bug.
    pub(crate) fn from_engine(problem: &Problem, columns: Vec<u32>) -> Result<Solution> {
        rules::ensure_valid(problem, &columns)?;
        Ok(Solution { columns })
    }

    /// A board of a finished block, which has been judged.
    pub(crate) fn of_block(block: &Block, index: usize) -> Solution {
        assert!(block.is_finished());
        Solution { columns: block.board(index).into() }
    }

    /// Each row's column, from 0.
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.columns.iter().format(" "))
    }
}
