//! A problem's formula, for any solver: its clauses, and which variable is which square.

use super::clauses::Size;
use super::symmetry::{self, Symmetry};
use super::{Encoding, board::Board, cube::Cube};
use crate::run::limits;
use crate::{Error, Problem, Remedy, Result, Square, Stop};

/// A problem's formula, from [`Export::formula`](crate::Export::formula). Its clauses are made as
/// they are asked for, and are never all in memory. Literals are as in DIMACS.
#[derive(Clone, Debug)]
pub struct Formula {
    problem: Problem,
    pub(crate) cube: Cube,
    pub(crate) encoding: Encoding,
    pub(crate) size: Size,
    broken: Vec<Symmetry>,
    pub(crate) stop: Stop,
}

impl Formula {
    pub(super) fn new(
        problem: &Problem,
        encoding: Encoding,
        unique: bool,
        stop: &Stop,
    ) -> Result<Formula> {
        let board = Board::new(problem);
        if !problem.is_constrained() {
            encoding.admit(encoding.clauses_for_empty_board(board.free_rows()))?;
        }
        let cube = board.cube(limits::LISTED_SQUARES, "a formula", Remedy::SmallerBoard)?;
        let broken = if unique { symmetry::symmetries(&board) } else { vec![] };
        let (size, encoding) = (encoding.size(&cube, &broken), encoding.resolve(&cube));
        encoding.admit(size.clauses)?;
        Ok(Formula { problem: problem.clone(), cube, encoding, size, broken, stop: stop.clone() })
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How many variables there are: the open squares, row by row from 1, and then auxiliaries.
    pub fn variables(&self) -> u64 {
        self.size.variables as u64
    }

    /// The variable of an open square.
    pub fn variable(&self, square: Square) -> Option<i32> {
        self.cube.variable(square)
    }

    /// The square of a variable that is not auxiliary.
    pub fn square(&self, variable: i32) -> Option<Square> {
        self.cube.square(variable)
    }

    /// Passes each clause to `sink`.
    pub fn clauses(&self, mut sink: impl FnMut(&[i32])) -> Result<()> {
        // Empty clauses go first: rate 0.3 panics on one that follows a unit clause.
        (0..self.encoding.empty_clauses(&self.cube)).for_each(|_| sink(&[]));
        let mut others = |clause: &[i32]| {
            if !clause.is_empty() {
                sink(clause);
            }
        };
        if self.encoding.write(&self.cube, &self.broken, &mut others, &self.stop)? != self.size {
            return Err(Error::Internal("the formula is not the size that was foreseen".into()));
        }
        Ok(())
    }

    /// The clause that rules out this board, given as each row's column, and no other.
    pub fn blocking_clause(&self, columns: &[u32]) -> Vec<i32> {
        // A given queen has no variable.
        crate::problem::rules::squares(columns)
            .filter_map(|queen| Some(-self.variable(queen)?))
            .collect()
    }
}
