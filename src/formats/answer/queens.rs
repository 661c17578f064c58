//! A board's queens in little memory, since an answer may have millions of boards.

use crate::Square;
use crate::problem::rules;

/// As many columns as fit beside the tag and the length, in the space that the other forms take.
const INLINE_ROWS: usize = 22;

/// Equal queens always have the same form, so that they compare and hash as equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Queens {
    /// One in each row, on a small board.
    Inline {
        rows: u8,
        columns: [u8; INLINE_ROWS],
    },
    /// One in each row.
    Columns(Box<[u32]>),
    Anywhere(Box<[Square]>),
}

impl Queens {
    pub(crate) fn in_columns(columns: &[u32]) -> Queens {
        if columns.len() > INLINE_ROWS || columns.iter().any(|&column| column > u8::MAX.into()) {
            return Queens::Columns(columns.into());
        }
        let inline = std::array::from_fn(|row| columns.get(row).map_or(0, |&column| column as u8));
        Queens::Inline { rows: columns.len() as u8, columns: inline }
    }

    pub(super) fn on(mut squares: Vec<Square>) -> Queens {
        squares.sort_unstable();
        if !(0..).zip(&squares).all(|(row, queen)| queen.row() == row) {
            return Queens::Anywhere(squares.into());
        }
        Queens::in_columns(&squares.iter().map(|queen| queen.column()).collect::<Vec<u32>>())
    }

    /// Sorted.
    pub(crate) fn squares(&self) -> Vec<Square> {
        match self {
            Queens::Inline { rows, columns } => {
                let rows = 0..u32::from(*rows);
                rows.zip(columns).map(|(row, &column)| Square::new(row, column.into())).collect()
            }
            Queens::Columns(columns) => rules::squares(columns).collect(),
            Queens::Anywhere(squares) => squares.to_vec(),
        }
    }

    /// Each queen's column, from the top.
    pub(crate) fn columns(&self) -> Vec<u32> {
        self.squares().iter().map(|queen| queen.column()).collect()
    }

    /// The memory that it takes beside its own size.
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Queens::Inline { .. } => 0,
            Queens::Columns(columns) => size_of_val(&**columns),
            Queens::Anywhere(squares) => size_of_val(&**squares),
        }
    }
}
