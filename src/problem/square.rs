//! Squares and diagonals, and how people write them.

use crate::runtime::quoted;
use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// A square, by row and column from 0 at the top left. It displays as `row,column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: u32,
    column: u32,
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Square {
        Square { row, column }
    }

    /// Its row, from 0 at the top.
    pub const fn row(self) -> u32 {
        self.row
    }

    /// Its column, from 0 at the left.
    pub const fn column(self) -> u32 {
        self.column
    }

    /// Reads `row,column` or chess notation on a board of `size` rows.
    ///
    /// ```
    /// use nqueens_sat::Square;
    /// assert_eq!(Square::parse("b4", 8)?, Square::parse("4,1", 8)?);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn parse(text: &str, size: u32) -> Result<Square> {
        let bare = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let place: Option<(i64, i64)> = match bare.split_once(',') {
            Some((row, column)) => row.trim().parse().ok().zip(column.trim().parse().ok()),
            None => chess_place(bare, size),
        };
        let (row, column) = place.ok_or_else(|| {
            Error::input(format!(
                "{} is not a square: write row,column from 0, or chess notation such as b4",
                quoted(text)
            ))
        })?;
        Square::on_board(row, column, size).ok_or_else(|| {
            let origins = "row,column count from 0, chess ranks from 1";
            let square = quoted(text);
            Error::input(format!("the square {square} is off the {size}x{size} board ({origins})"))
        })
    }

    pub(crate) fn on_board(row: i64, column: i64, size: u32) -> Option<Square> {
        let inside = |index: i64| u32::try_from(index).ok().filter(|&index| index < size);
        Some(Square::new(inside(row)?, inside(column)?))
    }
}

fn chess_place(text: &str, size: u32) -> Option<(i64, i64)> {
    let file = text.chars().next().filter(char::is_ascii_alphabetic)?.to_ascii_lowercase();
    let rank: u32 = text[1..].parse().ok()?;
    Some((i64::from(size) - i64::from(rank), file as i64 - 'a' as i64))
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

/// A square is written as `[row, column]`.
impl serde::Serialize for Square {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row, self.column].serialize(serializer)
    }
}

/// How to name squares in a message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// `row,column`, from 0.
    #[default]
    RowColumn,
    /// `b4`, on a board of this size. A square that has no such name is `row,column`.
    Chess(u32),
}

impl Notation {
    /// The notation of a square that is written as `text`.
    pub fn of(text: &str, size: u32) -> Notation {
        if text.contains(',') { Notation::RowColumn } else { Notation::Chess(size) }
    }

    /// The name of `square`, which [`Square::parse`] reads back.
    pub fn name(self, square: Square) -> String {
        match (self, ('a'..='z').nth(square.column as usize)) {
            (Notation::Chess(size), Some(file)) if square.row < size => {
                format!("{file}{}", size - square.row)
            }
            _ => square.to_string(),
        }
    }
}

/// A diagonal. It displays and parses as `sum:K` or `diff:K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Diagonal {
    /// The squares with this row + column.
    Sum(u32),
    /// The squares with this row - column.
    Difference(i32),
}

impl Diagonal {
    /// This diagonal, if it crosses a board of `size` rows.
    pub(crate) fn on_board(self, size: u32) -> Result<Diagonal> {
        if self.squares(size).next().is_some() {
            return Ok(self);
        }
        Err(Error::input(format!(
            "the diagonal {self} is off the {size}x{size} board (rows and columns count from 0)"
        )))
    }

    pub(crate) fn squares(self, size: u32) -> impl Iterator<Item = Square> {
        let n = i64::from(size);
        // The diagonal's column in a row is `offset + slope * row`.
        let (rows, offset, slope) = match self {
            Diagonal::Sum(k) => (i64::from(k) - n + 1..i64::from(k) + 1, i64::from(k), -1),
            Diagonal::Difference(k) => (i64::from(k)..i64::from(k) + n, -i64::from(k), 1),
        };
        (rows.start.max(0)..rows.end.min(n))
            .map(move |row| Square::new(row as u32, (offset + slope * row) as u32))
    }
}

impl fmt::Display for Diagonal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Diagonal::Sum(k) => write!(f, "sum:{k}"),
            Diagonal::Difference(k) => write!(f, "diff:{k}"),
        }
    }
}

/// A diagonal is written as it displays.
impl serde::Serialize for Diagonal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Diagonal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Diagonal> {
        let lower = text.to_lowercase();
        let diagonal = match lower.split_once(':').map(|(kind, k)| (kind.trim(), k.trim())) {
            Some(("sum", k)) => k.parse().ok().map(Diagonal::Sum),
            Some(("diff", k)) => k.parse().ok().map(Diagonal::Difference),
            _ => None,
        };
        diagonal.ok_or_else(|| {
            Error::input(format!(
                "{} is not a diagonal: write sum:K (row + column) or diff:K (row - column)",
                quoted(text)
            ))
        })
    }
}
