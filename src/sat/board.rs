//! Which squares are still open, in memory linear in the board's side.

use crate::{Diagonal, Error, Problem, Result, Square, limits};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

/// A square of a [`Cube`] belongs to one line of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Row,
    Column,
    Sum,
    Difference,
}

impl Line {
    pub(crate) const ALL: [Line; 4] = [Line::Row, Line::Column, Line::Sum, Line::Difference];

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
    pub(crate) rows: usize,
    /// Sorted. Square i is variable i + 1.
    pub(crate) open: Vec<Square>,
}

impl Cube {
    /// Visits each line of one kind as its squares' variables, ascending.
    pub(crate) fn each_line(
        &self,
        kind: Line,
        mut visit: impl FnMut(&[i32]) -> Result<()>,
    ) -> Result<usize> {
        let mut keyed: Vec<u64> = (1..)
            .zip(&self.open)
            .map(|(variable, &square)| u64::from(kind.through(square, self.size)) << 32 | variable)
            .collect();
        keyed.sort_unstable();
        let (mut line, mut lines) = (Vec::with_capacity(self.rows), 0);
        for group in keyed.chunk_by(|a, b| a >> 32 == b >> 32) {
            line.clear();
            line.extend(group.iter().map(|&key| key as i32));
            visit(&line)?;
            lines += 1;
        }
        Ok(lines)
    }

    pub(crate) fn square(&self, variable: i32) -> Square {
        self.open[variable as usize - 1]
    }

    /// The variable of an open square.
    pub(crate) fn variable(&self, square: Square) -> Option<i32> {
        self.open.binary_search(&square).ok().map(|index| index as i32 + 1)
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

    /// Puts a queen on an open square.
    pub(crate) fn place(&mut self, queen: Square) {
        let size = self.size;
        self.open.retain(|&square| {
            Line::ALL.iter().all(|kind| kind.through(square, size) != kind.through(queen, size))
        });
        self.rows -= 1;
    }
}

/// A problem's board with some queens on it.
#[derive(Clone)]
pub(crate) struct Board<'a> {
    pub(crate) problem: &'a Problem,
    /// Each row's column, where the row has a queen.
    pub(crate) columns: Vec<u32>,
    closed: [FixedBitSet; 4],
    /// The given queens already break a rule.
    pub(crate) contradictory: bool,
}

impl<'a> Board<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Board<'a> {
        let n = problem.size();
        let closed = [1, 1, 2, 2].map(|sides| FixedBitSet::with_capacity(sides * n as usize));
        let mut board =
            Board { problem, columns: vec![0; n as usize], closed, contradictory: false };
        for &diagonal in problem.diagonals() {
            match diagonal {
                Diagonal::Sum(k) => board.closed[Line::Sum as usize].insert(k as usize),
                Diagonal::Difference(k) => board.closed[Line::Difference as usize]
                    .insert(n.saturating_add_signed(k) as usize),
            }
        }
        for &queen in problem.queens() {
            board.contradictory |= !board.is_open(queen);
            board.place(queen);
        }
        board
    }

    pub(crate) fn size(&self) -> u32 {
        self.problem.size()
    }

    pub(crate) fn is_open(&self, square: Square) -> bool {
        let closed = |kind: Line| {
            self.closed[kind as usize].contains(kind.through(square, self.size()) as usize)
        };
        !(closed(Line::Sum) | closed(Line::Difference) | closed(Line::Row) | closed(Line::Column))
            && self.problem.blocks().binary_search(&square).is_err()
    }

    pub(crate) fn place(&mut self, queen: Square) {
        self.columns[queen.row() as usize] = queen.column();
        self.set_lines(queen, true);
    }

    /// Takes back a queen that was placed on an open square.
    pub(crate) fn lift(&mut self, row: u32) -> Square {
        let queen = Square::new(row, self.columns[row as usize]);
        self.set_lines(queen, false);
        queen
    }

    fn set_lines(&mut self, queen: Square, closed: bool) {
        for kind in Line::ALL {
            let line = kind.through(queen, self.size());
            self.closed[kind as usize].set(line as usize, closed);
        }
    }

    /// The rows or the columns that have no queen.
    pub(crate) fn free(&self, kind: Line) -> impl Iterator<Item = u32> + '_ {
        self.closed[kind as usize].zeroes().map(|line| line as u32)
    }

    pub(crate) fn has_queen(&self, kind: Line, line: u32) -> bool {
        self.closed[kind as usize].contains(line as usize)
    }

    pub(crate) fn free_rows(&self) -> usize {
        self.closed[Line::Row as usize].count_zeroes(..)
    }

    /// Lists the open squares, unless there are more than `most`.
    pub(crate) fn cube_within(&self, most: usize) -> Option<Cube> {
        let size = self.size();
        if self.contradictory {
            return Some(Cube { size, rows: 1, open: vec![] });
        }
        let columns = self.free(Line::Column).collect_vec();
        let mut open = Vec::new();
        for row in self.free(Line::Row) {
            let before = open.len();
            open.extend(
                columns
                    .iter()
                    .map(|&column| Square::new(row, column))
                    .filter(|&square| self.is_open(square)),
            );
            // A row with no open square settles a board that is too large to list.
            if open.len() == before
                && columns.len().saturating_mul(columns.len()) > limits::LISTED_SQUARES
            {
                return Some(Cube { size, rows: 1, open: vec![] });
            }
            if open.len() > most {
                return None;
            }
        }
        Some(Cube { size, rows: columns.len(), open })
    }

    /// Lists the open squares, or refuses `job` and gives `advice`.
    pub(crate) fn cube(&self, most: usize, job: &str, advice: &str) -> Result<Cube> {
        self.cube_within(most).ok_or_else(|| Error::Limit(format!("{job} takes at most {most} open squares (an empty board of {}), and this problem has more; {advice}", most.isqrt())))
    }
}
