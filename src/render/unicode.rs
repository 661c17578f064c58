//! The `unicode` format: a chequered board for the terminal.

use super::scene::{Backdrop, Scene};
use crate::Square;
use std::ops::Range;

// Black on a background from the 256-colour palette.
const LIGHT: &str = "\x1b[38;5;16;48;5;223m";
const DARK: &str = "\x1b[38;5;16;48;5;180m";
const MARKED: &str = "\x1b[38;5;16;48;5;203m";
/// Blue, since a hollow queen and a solid one look alike in many fonts.
const GIVEN: &str = "\x1b[38;5;20m";
const RESET: &str = "\x1b[0m";

/// The bare board, in which the queens of many solutions are put.
pub(super) struct Template {
    bare: String,
    /// Row by row, for each square: where its text is, and what a queen changes that to.
    squares: Vec<(Range<usize>, String)>,
}

impl Template {
    pub(super) fn new(backdrop: &Backdrop, colour: bool) -> Template {
        let mut squares = Vec::new();
        let bare = frame(backdrop, colour, |square, text| {
            let start = text.len();
            let mut with_queen = String::new();
            Cell { square, has_queen: false, marked: false }.write(backdrop, colour, text);
            Cell { square, has_queen: true, marked: false }.write(
                backdrop,
                colour,
                &mut with_queen,
            );
            squares.push((start..text.len(), with_queen));
        });
        Template { bare, squares }
    }

    pub(super) fn write(&self, columns: &[u32], out: &mut Vec<u8>) {
        let mut copied = 0;
        for (row, &column) in columns.iter().enumerate() {
            let (place, with_queen) = &self.squares[row * columns.len() + column as usize];
            out.extend(&self.bare.as_bytes()[copied..place.start]);
            out.extend(with_queen.as_bytes());
            copied = place.end;
        }
        out.extend(&self.bare.as_bytes()[copied..]);
    }
}

pub(super) fn board(backdrop: &Backdrop, scene: &Scene, colour: bool) -> String {
    frame(backdrop, colour, |square, text| {
        let cell =
            Cell { square, has_queen: scene.has_queen(square), marked: scene.is_marked(square) };
        cell.write(backdrop, colour, text)
    })
}

/// The coordinates, around the squares that `cell` writes.
fn frame(backdrop: &Backdrop, colour: bool, mut cell: impl FnMut(Square, &mut String)) -> String {
    let size = backdrop.size;
    let margin = size.to_string().len();
    let mut text = String::new();
    for row in 0..size {
        text += &format!("{:>margin$} ", backdrop.axes.row(row));
        for column in 0..size {
            cell(Square::new(row, column), &mut text);
        }
        text += if colour { RESET } else { "" };
        text.push('\n');
    }
    let label = |column: u32| match column {
        _ if backdrop.axes.is_chess => format!(" {} ", backdrop.axes.column(column)),
        // Three digits fill a cell, so neighbouring labels would run together.
        99.. if column % 2 == 1 => "   ".into(),
        100.. => column.to_string(),
        _ => format!("{column:>2} "),
    };
    let labels: String = (0..size).map(label).collect();
    text + format!("{:margin$} {labels}", "").trim_end() + "\n"
}

struct Cell {
    square: Square,
    has_queen: bool,
    marked: bool,
}

impl Cell {
    fn write(self, backdrop: &Backdrop, colour: bool, text: &mut String) {
        let Cell { square, has_queen, marked } = self;
        let dark = backdrop.is_dark(square);
        if colour {
            *text += if marked {
                MARKED
            } else if dark {
                DARK
            } else {
                LIGHT
            };
            *text += if backdrop.is_given(square) { GIVEN } else { "" };
        }
        let ground = if dark && !colour { '░' } else { ' ' };
        let piece = match (has_queen, backdrop.is_given(square)) {
            (true, true) => '♕',
            (true, false) => '♛',
            _ if backdrop.is_blocked(square) => '×',
            _ => ground,
        };
        text.extend(if marked { ['[', piece, ']'] } else { [ground, piece, ground] });
    }
}
