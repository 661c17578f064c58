//! A problem and its solutions as plain data, and the rules that judge one board.

pub(crate) mod board_list;
pub(crate) mod board_set;
pub(crate) mod constraint;
pub(crate) mod division;
pub(crate) mod mean_field;
pub(crate) mod published;
pub(crate) mod rules;
pub(crate) mod shard;
pub(crate) mod sink;
mod solution;
mod square;
mod unrolled;

use crate::runtime::{limits, quoted};
use crate::{Error, Result};
pub(crate) use sink::Sink;
pub use solution::Solution;
pub use square::{Diagonal, Notation, Square};
pub(crate) use unrolled::unrolled;

/// A DIMACS literal: a variable from 1, negative when negated.
pub(crate) type Lit = i32;

/// The version of the JSON problem file.
pub(crate) const JSON_VERSION: i64 = 1;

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

    /// The empty board whose size is written in `text`.
    pub fn from_size(text: &str) -> Result<Problem> {
        Problem::new(parse_size(text)?)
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
        self.to_json_with(None)
    }

    /// Journals compare this text, so its keys, their order and its spacing are frozen.
    pub(crate) fn to_json_with(&self, comment: Option<&str>) -> String {
        #[derive(serde::Serialize)]
        struct File<'a> {
            version: i64,
            #[serde(skip_serializing_if = "Option::is_none")]
            comment: Option<&'a str>,
            n: u32,
            queens: &'a [Square],
            blocks: &'a [Square],
            diagonals: &'a [Diagonal],
        }
        let Problem { size, queens, blocks, diagonals } = self;
        let file = File { version: JSON_VERSION, comment, n: *size, queens, blocks, diagonals };
        serde_json::to_string(&file).expect("numbers and text can always be written")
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

    /// Gives several queens.
    pub fn queens(self, squares: impl IntoIterator<Item = Square>) -> ProblemBuilder {
        squares.into_iter().fold(self, ProblemBuilder::queen)
    }

    /// Blocks several squares.
    pub fn blocks(self, squares: impl IntoIterator<Item = Square>) -> ProblemBuilder {
        squares.into_iter().fold(self, ProblemBuilder::block)
    }

    /// Excludes several diagonals.
    pub fn exclude_diagonals(
        self,
        diagonals: impl IntoIterator<Item = Diagonal>,
    ) -> ProblemBuilder {
        diagonals.into_iter().fold(self, ProblemBuilder::exclude_diagonal)
    }

    /// Checks that the size is within the limit and that everything is on the board.
    pub fn build(self) -> Result<Problem> {
        let mut problem = self.0;
        let n = problem.size;
        if n > limits::BOARD_SIZE {
            return Err(too_large(&n.to_string()));
        }
        for squares in [&mut problem.queens, &mut problem.blocks] {
            if let Some(off) = squares.iter().find(|square| square.row().max(square.column()) >= n)
            {
                return Err(Error::input(format!("the square {off} is off the {n}x{n} board")));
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

/// Reads a board size.
pub(crate) fn parse_size(text: &str) -> Result<u32> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::input(format!(
            "{} is not a board size: write a whole number from 0",
            quoted(text)
        )));
    }
    digits.parse().ok().filter(|&size| size <= limits::BOARD_SIZE).ok_or_else(|| too_large(digits))
}

fn too_large(size: &str) -> Error {
    let most = limits::BOARD_SIZE;
    Error::limit(format!("the board size {} is too large: use at most {most}", quoted(size)))
}

/// The refusal of a count that no engine could finish.
pub(crate) fn uncountable() -> Error {
    too_many_squares("counting", limits::COUNT_SQUARES, crate::Remedy::SomeSolutions)
}

/// The refusal of a `job` that takes at `most` this many open squares.
pub(crate) fn too_many_squares(job: &str, most: usize, remedy: crate::Remedy) -> Error {
    let side = most.isqrt();
    Error::Limit(remedy.after(format_args!(
            "{job} takes at most {most} open squares (an empty board of {side}), and this problem has more"
        )))
}
