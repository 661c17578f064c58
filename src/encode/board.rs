//! Which squares are still open, in memory linear in the board's side.

use super::cube::{Cube, Line};
use crate::problem::{too_many_squares, uncountable};
use crate::runtime::limits;
use crate::{Diagonal, Problem, Remedy, Result, Square};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

/// A problem's board with some queens on it.
#[derive(Clone)]
pub(crate) struct Board<'a> {
    pub(crate) problem: &'a Problem,
    /// Each row's column, where the row has a queen.
    pub(crate) columns: Vec<u32>,
    /// For each kind of [`Line`], those that have a queen or are excluded.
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
            let (kind, line) = match diagonal {
                Diagonal::Sum(sum) => (Line::Sum, sum),
                Diagonal::Difference(difference) => {
                    (Line::Difference, n.saturating_add_signed(difference))
                }
            };
            board.closed[kind as usize].insert(line as usize);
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
        self.has_open_lines(square) && self.problem.blocks().binary_search(&square).is_err()
    }

    #[inline]
    fn has_open_lines(&self, square: Square) -> bool {
        let closed = |kind: Line| {
            self.closed[kind as usize].contains(kind.through(square, self.size()) as usize)
        };
        !(closed(Line::Sum) | closed(Line::Difference) | closed(Line::Row) | closed(Line::Column))
    }

    /// Whether two squares are on one line, and that is closed.
    pub(super) fn has_closed_line(&self, one: Square, other: Square) -> bool {
        Line::ALL.into_iter().any(|kind| {
            let line = kind.through(one, self.size());
            line == kind.through(other, self.size())
                && self.closed[kind as usize].contains(line as usize)
        })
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
        // One queen to place, and no square for it.
        let impossible = Cube { size, rows: 1, ..Cube::default() };
        if self.contradictory {
            return Some(impossible);
        }
        let columns = self.free(Line::Column).collect_vec();
        let [sums, differences] =
            [Line::Sum, Line::Difference].map(|kind| match self.problem.diagonals() {
                [] => None,
                _ => Some(self.free(kind).collect_vec()),
            });
        let mut open = Vec::new();
        for row in self.free(Line::Row) {
            let before = open.len();
            let start = |row: u32| self.problem.blocks().partition_point(|block| block.row() < row);
            let blocks = &self.problem.blocks()[start(row)..start(row + 1)];
            let mut add = |column: u32| {
                let square = Square::new(row, column);
                if self.has_open_lines(square) && blocks.binary_search(&square).is_err() {
                    open.push(square);
                }
            };
            // The row is searched along the fewest open lines that cross it. By its columns alone, a
            // board with most diagonals excluded would take time for all its squares.
            let sums = sums.as_deref().map(|sums| between(sums, row, row + size));
            let differences = differences.as_deref().map(|it| between(it, row + 1, row + 1 + size));
            match sums.zip(differences) {
                Some((sums, differences)) if sums.len() < columns.len().min(differences.len()) => {
                    sums.iter().for_each(|sum| add(sum - row))
                }
                Some((_, differences)) if differences.len() < columns.len() => {
                    differences.iter().rev().for_each(|difference| add(size + row - difference))
                }
                _ => columns.iter().copied().for_each(add),
            }
            // A row with no open square settles a board that is too large to list.
            if open.len() == before
                && columns.len().saturating_mul(columns.len()) > limits::LISTED_SQUARES
            {
                return Some(impossible);
            }
            if open.len() > most {
                return None;
            }
        }
        Some(Cube { size, queens: vec![], rows: columns.len(), open })
    }

    /// Lists the open squares, or refuses `job`.
    pub(crate) fn cube(&self, most: usize, job: &str, remedy: Remedy) -> Result<Cube> {
        self.cube_within(most).ok_or_else(|| too_many_squares(job, most, remedy))
    }

    /// The open squares of a board that is small enough to count.
    pub(crate) fn countable(&self) -> Result<Cube> {
        self.cube_within(limits::COUNT_SQUARES).ok_or_else(uncountable)
    }

    /// The open squares of a board that is small enough to cut into shards.
    pub(crate) fn divisible(&self) -> Result<Cube> {
        self.cube(limits::COUNT_SQUARES, "cutting into shards", Remedy::SmallerBoard)
    }

    /// The open squares of a board that goes to one solver whole.
    pub(crate) fn searchable(&self) -> Result<Cube> {
        self.cube(limits::SEARCH_SQUARES, "one solver", Remedy::DefaultEngine)
    }
}

/// The ascending `lines` from `start` on and before `end`.
fn between(lines: &[u32], start: u32, end: u32) -> &[u32] {
    &lines[lines.partition_point(|&line| line < start)..lines.partition_point(|&line| line < end)]
}
