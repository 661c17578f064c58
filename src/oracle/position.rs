//! The oracle's own view of which squares are open.

use crate::problem::{too_many_squares, uncountable};
use crate::runtime::limits;
use crate::{Diagonal, Error, Problem, Remedy, Result, Square};
use rustc_hash::FxHashSet;

pub(crate) fn attacks(a: Square, b: Square) -> bool {
    let rows = a.row().abs_diff(b.row());
    let columns = a.column().abs_diff(b.column());
    (rows == 0) | (columns == 0) | (rows == columns)
}

/// A board with some queens on it.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    pub(crate) size: u32,
    pub(crate) queens: Vec<Square>,
    /// The squares where another queen may stand, sorted.
    pub(crate) open: Vec<Square>,
}

impl Position {
    /// The given queens and the squares they leave. `None` if those queens already break a rule.
    pub(crate) fn new(problem: &Problem) -> Result<Option<Position>> {
        let size = problem.size();
        let diagonals = |at: Square| {
            [
                Diagonal::Sum(at.row() + at.column()),
                Diagonal::Difference(at.row() as i32 - at.column() as i32),
            ]
        };
        let blocks: FxHashSet<Square> = problem.blocks().iter().copied().collect();
        let mut closed: FxHashSet<Diagonal> = problem.diagonals().iter().copied().collect();
        let mut rows = FxHashSet::default();
        let mut columns = FxHashSet::default();
        for &queen in problem.queens() {
            let alone = rows.insert(queen.row())
                && columns.insert(queen.column())
                && diagonals(queen).into_iter().all(|diagonal| closed.insert(diagonal));
            if !alone || blocks.contains(&queen) {
                return Ok(None);
            }
        }
        let free_columns: Vec<i32> =
            (0..size as i32).filter(|&column| !columns.contains(&(column as u32))).collect();
        // A row's columns are found from the open diagonals where those are fewer.
        let side = size as i32;
        let free_sums: Vec<i32> =
            (0..2 * side).filter(|&sum| !closed.contains(&Diagonal::Sum(sum as u32))).collect();
        let free_leads: Vec<i32> =
            (-side..side).filter(|&lead| !closed.contains(&Diagonal::Difference(-lead))).collect();
        let mut open = Vec::new();
        for row in (0..size).filter(|row| !rows.contains(row)) {
            // Each kind of line, with its number in this row's first column.
            let kinds =
                [(&free_columns, 0), (&free_sums, row as i32), (&free_leads, -(row as i32))];
            let crossing = kinds.map(|(lines, first)| {
                let [start, end] =
                    [first, first + side].map(|bound| lines.partition_point(|&line| line < bound));
                lines[start..end].iter().map(move |line| Square::new(row, (line - first) as u32))
            });
            let squares =
                crossing.into_iter().min_by_key(ExactSizeIterator::len).into_iter().flatten();
            open.extend(squares.filter(|square| {
                !diagonals(*square).iter().any(|diagonal| closed.contains(diagonal))
                    && !columns.contains(&square.column())
                    && !blocks.contains(square)
            }));
            if open.len() > limits::SEARCH_SQUARES {
                return Err(too_many_squares(
                    "a native engine",
                    limits::SEARCH_SQUARES,
                    Remedy::DefaultEngine,
                ));
            }
        }
        Ok(Some(Position { size, queens: problem.queens().to_vec(), open }))
    }

    /// As [`Position::new`], but a problem that is too large to count is refused.
    pub(crate) fn countable(problem: &Problem) -> Result<Option<Position>> {
        match Position::new(problem) {
            Ok(Some(position)) if position.open.len() > limits::COUNT_SQUARES => Err(uncountable()),
            Err(Error::Limit(_)) => Err(uncountable()),
            position => position,
        }
    }

    /// This position with a queen on one of its open squares.
    pub(crate) fn with(&self, queen: Square) -> Position {
        debug_assert!(self.open.binary_search(&queen).is_ok());
        let mut open = self.open.clone();
        open.retain(|&square| !attacks(square, queen));
        Position { size: self.size, queens: [&self.queens[..], &[queen]].concat(), open }
    }

    pub(crate) fn rows_left(&self) -> usize {
        self.size as usize - self.queens.len()
    }

    /// Each row's column, with 0 for the rows that have no queen.
    pub(crate) fn columns(&self) -> Vec<u32> {
        let mut columns = vec![0; self.size as usize];
        self.queens.iter().for_each(|queen| columns[queen.row() as usize] = queen.column());
        columns
    }
}
