//! Turns a model into a board. Every engine and every judge does it here.
//!
//! A model is given as its true variables. Each one that stands for a square is a queen, and the
//! others are auxiliary. Those queens join the ones that were placed before the formula was made.

use crate::encode::{Formula, board::Board, cube::Cube, symmetry};
use crate::formats::reply::Model;
use crate::problem::{Lit, rules};
use crate::{Error, Result, Solution, Square};

/// The `placed` queens, and then those of `model`.
pub(crate) fn queens<'a>(
    placed: &'a [Square],
    model: &'a [Lit],
    square_of: impl Fn(Lit) -> Option<Square> + 'a,
) -> impl Iterator<Item = Square> + 'a {
    placed.iter().copied().chain(model.iter().filter_map(move |&literal| square_of(literal)))
}

/// Decodes varisat's models for the cubes of one board, with no allocation a model.
pub(crate) struct Decoder<'a> {
    board: &'a Board<'a>,
    columns: Vec<u32>,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(board: &'a Board<'a>) -> Decoder<'a> {
        Decoder { board, columns: Vec::new() }
    }

    /// Each row's column, for the rules to judge.
    pub(crate) fn columns(&mut self, cube: &Cube, model: &[Lit]) -> Result<&[u32]> {
        // With one queen in each open row, nothing is left over from the board before.
        let row = |&variable: &Lit| cube.square(variable).map(Square::row);
        if model.len() != cube.rows || !model.is_sorted_by(|a, b| row(a) < row(b)) {
            return Err(Error::Internal("a model does not have one queen in each open row".into()));
        }
        // A huge board is copied only by the threads that find a model.
        if self.columns.is_empty() {
            self.columns.clone_from(&self.board.columns);
        }
        for queen in queens(&cube.queens, model, |variable| cube.square(variable)) {
            self.columns[queen.row() as usize] = queen.column();
        }
        Ok(&self.columns)
    }
}

impl Formula {
    /// The board of another solver's `model`, given as DIMACS literals in any order. False and
    /// auxiliary ones are passed over. The error is [`Error::Wrong`] and names the broken rule.
    pub fn board(&self, model: &[i32]) -> Result<Solution> {
        let problem = self.problem();
        let queens: Vec<Square> =
            queens(problem.queens(), model, |literal| self.square(literal)).collect();
        let columns = rules::judge_queens(problem, &queens)
            .map_err(|breach| Error::Wrong(breach.to_string()))?;
        if !symmetry::is_least(&self.broken, &columns) {
            return Err(Error::Wrong(rules::Breach::NotLeast.to_string()));
        }
        Solution::new(problem, columns)
    }

    /// Holds another solver's `model`, whose board is valid, to the formula itself. A model may leave
    /// variables out. The error is [`Error::Wrong`], and names the first clause that it falsifies.
    pub(crate) fn confirm(&self, model: &Model) -> Result<()> {
        model.confirm_within(self.variables())?;
        // A board that `board` accepts satisfies every clause that has only squares.
        if model.highest <= self.cube.open.len() as u64 {
            return Ok(());
        }
        let mut number = 0;
        let mut confirmed = Ok(());
        self.clauses(|clause| {
            number += 1;
            if confirmed.is_ok() {
                confirmed = model.confirm_clause(number, clause);
            }
        })?;
        confirmed
    }
}
