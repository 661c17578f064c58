//! The order in which the kernel fills rows, and where each row's diagonals lie in a lane.
//!
//! A lane holds the diagonals that cross a window of rows. Rows are filled from the top until the
//! window holds all that are left, and then from the middle outwards, where queens attack most.

use crate::Square;

/// A row that needs a queen.
#[derive(Clone, Copy)]
pub(super) struct Row {
    number: u32,
    /// A bit for each column, from the leftmost open one.
    pub(super) open: u32,
    /// The window's first and last rows when this row's turn comes.
    window: [u32; 2],
}

impl Row {
    /// How far up the rising and the falling diagonals of `row` lie in this row's window. The
    /// falling ones of a row below the window are out of the lane, and so look free.
    pub(super) fn offsets(self, row: Row) -> [u32; 2] {
        [row.number - self.window[0], self.window[1].checked_sub(row.number).unwrap_or(u32::BITS)]
    }

    /// How far the window's first and last rows move before `next`.
    pub(super) fn slide(self, next: Row) -> [u32; 2] {
        [next.window[0] - self.window[0], next.window[1] - self.window[1]]
    }
}

/// The rows that have `open` squares, in the order to fill them.
pub(super) fn rows(open: &[Square], size: u32) -> Vec<Row> {
    let columns = open.iter().fold(0_u32, |columns, square| columns | 1 << square.column());
    let (left, spare_bits) =
        (columns.trailing_zeros(), columns.trailing_zeros() + columns.leading_zeros());
    let row = |squares: &[Square]| Row {
        number: squares[0].row(),
        open: squares.iter().fold(0, |open, square| open | 1 << (square.column() - left)),
        window: [squares[0].row(), squares[0].row() + spare_bits],
    };
    let mut rows: Vec<Row> = open.chunk_by(|a, b| a.row() == b.row()).map(row).collect();
    let last = rows.last().map_or(0, |row| row.number);
    if let Some(first) = rows.iter().position(|row| row.window[1] >= last) {
        let window = rows[first].window;
        rows[first..].iter_mut().for_each(|row| row.window = window);
        rows[first..]
            .sort_by_key(|row| (2 * row.number).abs_diff(size - 1) + 4 * row.open.count_ones());
    }
    rows
}
