//! What is left of a board, and how its open squares become variables.

use crate::problem::Lit;
use crate::problem::division::{Divisible, tightest_line};
use crate::{Diagonal, Result, Square};

/// A square of a [`Cube`] belongs to one line of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Line {
    Row,
    Column,
    Sum,
    Difference,
}

impl Line {
    pub(crate) const ALL: [Line; 4] = [Line::Row, Line::Column, Line::Sum, Line::Difference];

    /// Whether it is a row or a column, which needs a queen, and no diagonal.
    pub(crate) fn is_straight(self) -> bool {
        matches!(self, Line::Row | Line::Column)
    }

    /// The row of `square`, its column, their sum or their difference.
    pub(crate) fn number(self, square: Square) -> i64 {
        let row = i64::from(square.row());
        let column = i64::from(square.column());
        match self {
            Line::Row => row,
            Line::Column => column,
            Line::Sum => row + column,
            Line::Difference => row - column,
        }
    }

    /// A diagonal's kind and [number](Line::number).
    pub(crate) fn of_diagonal(diagonal: Diagonal) -> (Line, i64) {
        match diagonal {
            Diagonal::Sum(sum) => (Line::Sum, sum.into()),
            Diagonal::Difference(difference) => (Line::Difference, difference.into()),
        }
    }

    /// Which line of this kind `square` is on: a number below twice the board's `size`.
    pub(crate) fn through(self, square: Square, size: u32) -> u32 {
        match self {
            Line::Row => square.row(),
            Line::Column => square.column(),
            Line::Sum => square.row() + square.column(),
            Line::Difference => size + square.row() - square.column(),
        }
    }
}

/// What is left of a board: `rows` queens are still to be placed on the `open` squares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cube {
    pub(crate) size: u32,
    /// The queens that a search has placed on its way here.
    pub(crate) queens: Vec<Square>,
    pub(crate) rows: usize,
    /// Sorted. Square i is variable i + 1.
    pub(crate) open: Vec<Square>,
}

impl Cube {
    /// Visits each line of one kind as its squares' variables, ascending, and counts the lines.
    pub(crate) fn each_line(
        &self,
        kind: Line,
        mut visit: impl FnMut(&[Lit]) -> Result<()>,
    ) -> Result<usize> {
        // Each key has a square's line in its high half, and its variable in the low one.
        let mut keyed: Vec<u64> = (1..)
            .zip(&self.open)
            .map(|(variable, &square)| u64::from(kind.through(square, self.size)) << 32 | variable)
            .collect();
        if kind != Line::Row {
            keyed.sort_unstable();
        }
        let mut line = Vec::with_capacity(self.rows);
        let mut lines = 0;
        for group in keyed.chunk_by(|a, b| a >> 32 == b >> 32) {
            line.clear();
            line.extend(group.iter().map(|&key| key as Lit));
            visit(&line)?;
            lines += 1;
        }
        Ok(lines)
    }

    /// The square of a positive literal that is not auxiliary.
    pub(crate) fn square(&self, literal: Lit) -> Option<Square> {
        self.open.get(usize::try_from(literal).ok()?.checked_sub(1)?).copied()
    }

    /// The variable of an open square.
    pub(crate) fn variable(&self, square: Square) -> Option<Lit> {
        self.open.binary_search(&square).ok().map(|index| index as Lit + 1)
    }

    /// The variable of a square that a search of this cube has come to.
    pub(crate) fn variable_of_open(&self, square: Square) -> Lit {
        self.variable(square).expect("a search keeps to the open squares")
    }

    /// A `clause` on the squares of a `part` of this cube, in this cube's variables.
    pub(crate) fn renumber(&self, part: &Cube, clause: &[Lit]) -> impl Iterator<Item = Lit> {
        let square = |literal: Lit| part.open[literal.unsigned_abs() as usize - 1];
        clause.iter().map(move |&lit| lit.signum() * self.variable_of_open(square(lit)))
    }

    /// How many open squares each line of one kind has, for the lines that have any.
    pub(crate) fn line_lengths(&self, kind: Line) -> Vec<usize> {
        let mut lengths: Vec<usize> = vec![0; 2 * self.size as usize];
        for &square in &self.open {
            lengths[kind.through(square, self.size) as usize] += 1;
        }
        lengths.retain(|&length| length > 0);
        lengths
    }

    /// Whether a row, or a column, that needs a queen has no open square.
    pub(crate) fn starves(&self, kind: Line) -> bool {
        self.line_lengths(kind).len() < self.rows
    }

    /// Whether any line that needs a queen has no open square.
    pub(crate) fn is_starved(&self) -> bool {
        self.starves(Line::Row) || self.starves(Line::Column)
    }

    /// Puts a queen on an open square.
    pub(crate) fn place(&mut self, queen: Square) {
        debug_assert!(self.variable(queen).is_some());
        let size = self.size;
        self.open.retain(|&square| {
            Line::ALL.iter().all(|kind| kind.through(square, size) != kind.through(queen, size))
        });
        self.queens.push(queen);
        self.rows -= 1;
    }
}

impl Divisible for Cube {
    fn open(&self) -> &[Square] {
        &self.open
    }

    fn choices(&self) -> Option<Vec<Square>> {
        (self.rows > 0).then(|| tightest_line(&self.open, self.rows))
    }

    fn child(&self, queen: Square) -> Option<Cube> {
        let mut child = self.clone();
        child.place(queen);
        Some(child)
    }
}
