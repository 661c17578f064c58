//! A problem's formula, for any solver: its clauses, and which variable is which square.

use super::clauses::{Clauses, Size};
use super::notes::{Group, Role};
use super::symmetry::{self, Symmetry};
use super::{Encoding, board::Board, cube::Cube};
use crate::problem::Lit;
use crate::runtime::limits;
use crate::{Error, Problem, Remedy, Result, Square, Stop};

/// A problem's formula, from [`Export::formula`](crate::Export::formula). Its clauses are made as
/// they are asked for, and are never all in memory. Literals are as in DIMACS.
#[derive(Clone, Debug)]
pub struct Formula {
    problem: Problem,
    pub(crate) cube: Cube,
    pub(crate) encoding: Encoding,
    pub(crate) size: Size,
    /// The symmetries under which only the least board of a class is a model.
    pub(crate) broken: Vec<Symmetry>,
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
        let size = encoding.size(&cube, &broken);
        let encoding = encoding.resolve(&cube);
        encoding.admit(size.clauses)?;
        Ok(Formula { problem: problem.clone(), cube, encoding, size, broken, stop: stop.clone() })
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether a board may have several models.
    pub(crate) fn has_free_auxiliaries(&self) -> bool {
        self.encoding.lean && self.variables() > self.cube.open.len() as u64
    }

    /// How many variables there are: the open squares, row by row from 1, and then auxiliaries.
    pub fn variables(&self) -> u64 {
        self.size.variables as u64
    }

    /// How many clauses there are.
    pub fn clause_count(&self) -> u64 {
        self.size.clauses as u64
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
        self.write(&mut sink)
    }

    pub(crate) fn write(&self, out: &mut impl Clauses) -> Result<()> {
        // Empty clauses go first: rate 0.3 panics on one that follows a unit clause.
        out.begin(Group::Impossible);
        for _ in 0..self.encoding.empty_clauses(&self.cube) {
            out.add(&[]);
        }
        let written =
            self.encoding.write(&self.cube, &self.broken, &mut NotEmpty(out), &self.stop)?;
        if written != self.size {
            return Err(Error::Internal("the formula is not the size that was predicted".into()));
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

/// Passes on all but the empty clauses.
struct NotEmpty<'a, C>(&'a mut C);

impl<C: Clauses> Clauses for NotEmpty<'_, C> {
    #[inline]
    fn add(&mut self, clause: &[Lit]) {
        if !clause.is_empty() {
            self.0.add(clause);
        }
    }

    fn begin(&mut self, group: Group) {
        self.0.begin(group);
    }

    fn introduce(&mut self, variable: Lit, role: Role) {
        self.0.introduce(variable, role);
    }
}
