//! The order in which the kernel fills rows, and where each row's diagonals lie in a lane.
//!
//! A lane holds the diagonals that cross a window of rows. Rows are filled from the top until the
//! window holds all that are left, and then from the middle outwards, where queens attack most.

use crate::Square;

/// A row that needs a queen.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// Where it is among the rising and among the falling diagonals. On a whole board both are its
    /// number.
    place: [u32; 2],
    /// How many rows are filled before it, on a whole board.
    pub(super) turn: u32,
    /// Where its columns start in a lane.
    pub(super) shift: u32,
    /// A bit for each column, from the leftmost open one.
    pub(super) open: u32,
    /// The window's first and last rows when this row's turn comes.
    window: [u32; 2],
}

impl Row {
    /// The squares of one colour in row `number`, which are in the columns of one `parity`. A
    /// colour has only every second diagonal, so all of them fit in a lane and the window never
    /// moves.
    pub(crate) fn of_one_colour(number: u32, parity: u32, open: u32, size: u32) -> Row {
        let place = [(number + parity) / 2, u32::BITS - (parity + size - 1 - number) / 2];
        Row { place, turn: 0, shift: parity * super::HALF, open, window: [0, u32::BITS] }
    }

    /// Its number, on a whole board.
    pub(super) fn number(self) -> usize {
        self.place[0] as usize
    }

    /// How far up the rising and the falling diagonals of `row` lie in this row's window. The
    /// falling ones of a row below the window are out of the lane, and so look free.
    pub(super) fn offsets(self, row: Row) -> [u32; 2] {
        [
            row.place[0] - self.window[0],
            self.window[1].checked_sub(row.place[1]).unwrap_or(u32::BITS),
        ]
    }

    /// How far the window's first and last rows move before `next`.
    pub(super) fn slide(self, next: Row) -> [u32; 2] {
        [next.window[0] - self.window[0], next.window[1] - self.window[1]]
    }
}

/// The rows that have `open` squares, in the order to fill them.
pub(super) fn rows(open: &[Square], size: u32) -> Vec<Row> {
    let columns = open.iter().fold(0_u32, |columns, square| columns | 1 << square.column());
    let left = columns.trailing_zeros();
    let spare_bits = columns.trailing_zeros() + columns.leading_zeros();
    let row = |squares: &[Square]| Row {
        place: [squares[0].row(); 2],
        turn: 0,
        shift: 0,
        open: squares.iter().fold(0, |open, square| open | 1 << (square.column() - left)),
        window: [squares[0].row(), squares[0].row() + spare_bits],
    };
    let mut rows: Vec<Row> = open.chunk_by(|a, b| a.row() == b.row()).map(row).collect();
    let last = rows.last().map_or(0, |row| row.place[0]);
    if let Some(first) = rows.iter().position(|row| row.window[1] >= last) {
        let window = rows[first].window;
        rows[first..].iter_mut().for_each(|row| row.window = window);
        rows[first..]
            .sort_by_key(|row| (2 * row.place[0]).abs_diff(size - 1) + 4 * row.open.count_ones());
    }
    (0..).zip(&mut rows).for_each(|(turn, row)| row.turn = turn);
    rows
}
