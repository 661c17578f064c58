//! One board of an answer, and how it was written.

use super::allowance::Allowance;
use super::queens::Queens;
use crate::Square;
use crate::problem::rules::Breach;
use itertools::Itertools;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Grid,
    Columns,
    Places,
    Chess,
    Picture,
}

/// What the boards that one statement of a program prints have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) shape: Shape,
    pub(crate) is_bracketed: bool,
    /// The words before or above it, unless they call it a board.
    pub(crate) caption: Option<Rc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) style: Style,
    pub(crate) rows: usize,
    /// They may be off the board.
    pub(crate) queens: Queens,
    /// Why it is no board of the right size.
    pub(crate) flaw: Option<Breach>,
    /// It is so far from a board of the right size that it may well be something else.
    pub(crate) is_odd: bool,
}

impl Entry {
    /// The line of a board that is not from a text.
    pub(crate) const NO_LINE: usize = 0;

    pub(crate) fn new(
        line: usize,
        shape: Shape,
        rows: usize,
        queens: Vec<Square>,
        size: usize,
    ) -> Entry {
        let style = Style { shape, is_bracketed: false, caption: None };
        let flaw = (rows != size).then_some(Breach::Rows(rows, size as u32));
        Entry { line, style, rows, queens: Queens::on(queens), flaw, is_odd: false }
    }

    /// A board from its queens' rows and columns, which may be any numbers.
    pub(super) fn placed(line: usize, shape: Shape, places: &[[i128; 2]], size: usize) -> Entry {
        let square = |&[row, column]: &[i128; 2]| {
            Some(Square::new(row.try_into().ok()?, column.try_into().ok()?))
        };
        let queens = places.iter().filter_map(square).collect();
        let mut entry = Entry::new(line, shape, places.len(), queens, size);
        let narrow = |number: i128| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        if let Some(&[row, column]) = places.iter().find(|place| square(place).is_none()) {
            entry.flaw.get_or_insert(Breach::OffBoard(narrow(row), narrow(column)));
        }
        // Programs write -1 for no queen, and may count from 1.
        let far_off = places.iter().flatten().filter(|it| !(-1..=size as i128).contains(it));
        entry.is_odd = far_off.count() > 1 || places.len() >= 2 * size;
        entry
    }

    /// A board from each row's column, counted from `origin`.
    pub(super) fn columns(line: usize, columns: &[i128], origin: i128, size: usize) -> Entry {
        let places = (0..).zip(columns).map(|(row, column)| [row, column.saturating_sub(origin)]);
        Entry::placed(line, Shape::Columns, &places.collect_vec(), size)
    }

    /// A board from its rows of characters.
    pub(super) fn grid(line: usize, rows: &[&[char]], marks: &[char], size: usize) -> Entry {
        let mut queens = Vec::with_capacity(rows.len());
        for (row, cells) in (0..).zip(rows) {
            let columns = cells.iter().positions(|cell| marks.contains(cell));
            queens.extend(columns.map(|column| Square::new(row, column as u32)));
        }
        let mut entry = Entry::new(line, Shape::Grid, rows.len(), queens, size);
        if let Some((row, cells)) = rows.iter().find_position(|cells| cells.len() != size) {
            entry.flaw.get_or_insert(Breach::Width(row, cells.len(), size as u32));
        }
        // Where spaces may have been squares, the true shape is unknown.
        let is_bare = |cells: &&[char]| cells.iter().all(|cell| marks.contains(cell));
        let is_doubtful = |cells: &&[char]| match cells.len() {
            width if width == size => cells.contains(&' '),
            width => is_bare(cells) || cells.contains(&' ') || width + 1 >= 2 * size,
        };
        entry.is_odd = entry.flaw.is_some() && rows.iter().any(is_doubtful);
        entry
    }

    /// A board from rows of `Q` and dots. The error is the index of the first row with anything
    /// else.
    pub(super) fn plain_grid(line: usize, rows: &[&str], size: usize) -> Result<Entry, usize> {
        if let Some(index) = rows.iter().position(|row| row.contains(|c| c != 'Q' && c != '.')) {
            return Err(index);
        }
        let cells = rows.iter().map(|row| row.chars().collect_vec()).collect_vec();
        Ok(Entry::grid(line, &cells.iter().map(Vec::as_slice).collect_vec(), &['Q'], size))
    }

    /// The queens, moved so that they count from 0 whether they counted from 0 or from 1.
    pub(crate) fn queens_from_zero(&self) -> Vec<Square> {
        let queens = self.queens.squares();
        let top = queens.iter().all(|queen| queen.row() > 0) as u32;
        let left = queens.iter().all(|queen| queen.column() > 0) as u32;
        queens.iter().map(|it| Square::new(it.row() - top, it.column() - left)).collect()
    }

    /// Adds it to `boards`, if that is within the `allowance`.
    pub(super) fn keep(self, boards: &mut Vec<Entry>, allowance: &Allowance) -> super::Result<()> {
        /// A longer list is given all the room that it may need, since growing would hold it twice.
        const MANY: usize = 1 << 16;
        const MAX_RESERVED: usize = 1 << 24;
        if boards.len() == MANY {
            boards.reserve_exact(allowance.room_for::<Entry>().min(MAX_RESERVED));
        }
        allowance.spend(self.line, size_of::<Entry>() + self.queens.heap_bytes())?;
        boards.push(self);
        Ok(())
    }
}
