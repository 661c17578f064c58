//! A problem as plain data, and the file formats that hold one.

mod cnf;
pub(crate) mod estimate;
mod file;
mod grid;
pub(crate) mod header;
mod keyed;
mod square;
#[cfg(test)]
mod tests;
mod token;

use crate::{Error, Result, limits};
pub use file::{ProblemFile, parse_size};
use itertools::Itertools;
pub use square::{Diagonal, Square};

/// A board with its given queens, blocked squares and excluded diagonals.
///
/// ```
/// use nqueens_sat::{Problem, Square};
/// let problem = Problem::builder(8).queen(Square::new(4, 1)).build()?;
/// assert_eq!(problem.to_json().parse::<Problem>()?, problem);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    size: u32,
    queens: Vec<Square>,
    blocks: Vec<Square>,
    diagonals: Vec<Diagonal>,
}

/// Collects the parts of a [`Problem`]. Their order and repeats do not matter.
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder(Problem);

impl Problem {
    /// The empty board with `size` rows.
    pub fn new(size: u32) -> Result<Problem> {
        Problem::builder(size).build()
    }

    /// Starts a problem on a board with `size` rows.
    pub fn builder(size: u32) -> ProblemBuilder {
        ProblemBuilder(Problem { size, queens: vec![], blocks: vec![], diagonals: vec![] })
    }

    /// Starts a problem from this one.
    pub fn to_builder(&self) -> ProblemBuilder {
        ProblemBuilder(self.clone())
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The given queens, sorted.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, sorted.
    pub fn blocks(&self) -> &[Square] {
        &self.blocks
    }

    /// The excluded diagonals, sorted.
    pub fn diagonals(&self) -> &[Diagonal] {
        &self.diagonals
    }

    /// This problem as a JSON problem file, on one line.
    pub fn to_json(&self) -> String {
        let squares = |list: &[Square]| list.iter().map(|square| format!("[{square}]")).join(",");
        let diagonals = self.diagonals.iter().map(|diagonal| format!("\"{diagonal}\"")).join(",");
        format!(
            r#"{{"version":1,"n":{},"queens":[{}],"blocks":[{}],"diagonals":[{diagonals}]}}"#,
            self.size,
            squares(&self.queens),
            squares(&self.blocks)
        )
    }

    pub(crate) fn is_constrained(&self) -> bool {
        !(self.queens.is_empty() && self.blocks.is_empty() && self.diagonals.is_empty())
    }
}

impl ProblemBuilder {
    /// Gives a queen. Given queens may attack each other: the problem then has no solution.
    pub fn queen(mut self, square: Square) -> ProblemBuilder {
        self.0.queens.push(square);
        self
    }

    /// Blocks a square.
    pub fn block(mut self, square: Square) -> ProblemBuilder {
        self.0.blocks.push(square);
        self
    }

    /// Blocks every square of a diagonal.
    pub fn exclude_diagonal(mut self, diagonal: Diagonal) -> ProblemBuilder {
        self.0.diagonals.push(diagonal);
        self
    }

    pub(crate) fn queens(self, squares: impl IntoIterator<Item = Square>) -> ProblemBuilder {
        squares.into_iter().fold(self, ProblemBuilder::queen)
    }

    pub(crate) fn blocks(self, squares: impl IntoIterator<Item = Square>) -> ProblemBuilder {
        squares.into_iter().fold(self, ProblemBuilder::block)
    }

    /// Checks that the size is within the limit and that everything is on the board.
    pub fn build(self) -> Result<Problem> {
        let mut problem = self.0;
        let n = problem.size;
        if n > limits::BOARD_SIZE {
            return Err(file::too_large(&n.to_string()));
        }
        for squares in [&mut problem.queens, &mut problem.blocks] {
            if let Some(off) = squares.iter().find(|square| square.row().max(square.column()) >= n)
            {
                return Err(Error::Input(format!("the square {off} is off the {n}x{n} board")));
            }
            squares.sort_unstable();
            squares.dedup();
        }
        for diagonal in &problem.diagonals {
            diagonal.on_board(n)?;
        }
        problem.diagonals.sort_unstable();
        problem.diagonals.dedup();
        Ok(problem)
    }
}
