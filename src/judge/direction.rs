//! The lines of a board, for an audit. It shares no logic with our encoder, whose output it judges.

use crate::Square;
use serde::Serialize;
use std::fmt;

/// A kind of line on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// A row.
    Row,
    /// A column.
    Column,
    /// A diagonal `/`, on which row + column is fixed.
    Sum,
    /// A diagonal `\`, on which row - column is fixed.
    Difference,
}

impl Direction {
    pub(crate) const ALL: [Direction; 4] =
        [Direction::Row, Direction::Column, Direction::Sum, Direction::Difference];

    /// The number of the line through `square`.
    pub(crate) fn line(self, square: Square) -> i64 {
        let row = i64::from(square.row());
        let column = i64::from(square.column());
        match self {
            Direction::Row => row,
            Direction::Column => column,
            Direction::Sum => row + column,
            Direction::Difference => row - column,
        }
    }

    /// The line on which two different squares attack each other.
    pub(crate) fn between(a: Square, b: Square) -> Option<Direction> {
        Direction::ALL.into_iter().find(|direction| direction.line(a) == direction.line(b))
    }

    pub(crate) fn name(self, line: i64) -> String {
        match self {
            Direction::Row => format!("row {line}"),
            Direction::Column => format!("column {line}"),
            Direction::Sum => format!("diagonal sum:{line}"),
            Direction::Difference => format!("diagonal diff:{line}"),
        }
    }
}

/// It displays as all the lines of its kind.
impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Direction::Row => "rows",
            Direction::Column => "columns",
            Direction::Sum => "/ diagonals (row + column)",
            Direction::Difference => "\\ diagonals (row - column)",
        })
    }
}
