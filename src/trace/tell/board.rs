//! The board of the page, which `board.js` draws.

use super::words::Narrator;
use crate::Square;
use crate::encode::cube::Line;
use crate::encode::notes::line_name;
use crate::problem::Lit;
use itertools::iproduct;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct BoardData {
    rows: Vec<String>,
    columns: Vec<String>,
    /// Row by row.
    squares: Vec<SquareData>,
    /// The rule that the given queens break. No square has a variable then.
    clash: Option<String>,
}

#[derive(Serialize)]
struct SquareData {
    name: String,
    variable: Option<Lit>,
    given: bool,
    blocked: bool,
    /// By a given queen.
    attacked: bool,
    /// The names of its row, its column and its two diagonals.
    lines: [String; 4],
    /// It is why the formula has an empty clause: its row has no open square, or its queen clashes.
    hopeless: bool,
}

impl BoardData {
    pub(super) fn of(narrator: &Narrator) -> BoardData {
        let Narrator { trace, backdrop, notation } = narrator;
        let starved_row = narrator.starved_row().map(Square::row);
        let clashing = trace.formula.problem().clash().map_or(vec![], |clash| clash.squares());
        let describe = |square: Square| SquareData {
            name: notation.name(square),
            variable: trace.formula.variable(square),
            given: backdrop.is_given(square),
            blocked: backdrop.is_blocked(square),
            attacked: narrator.is_attacked(square),
            lines: Line::ALL.map(|kind| line_name(kind, square, *notation)),
            hopeless: starved_row == Some(square.row()) || clashing.contains(&square),
        };
        let lines = || 0..backdrop.size;
        let squares = iproduct!(lines(), lines()).map(|(row, column)| Square::new(row, column));
        BoardData {
            rows: lines().map(|row| backdrop.axes.row(row)).collect(),
            columns: lines().map(|column| backdrop.axes.column(column)).collect(),
            squares: squares.map(describe).collect(),
            clash: narrator.clash(),
        }
    }
}
