//! The `unicode` format: a chequered board for the terminal.

use super::scene::{Backdrop, Scene};
use crate::Square;

// Black on a background from the 256-colour palette.
const LIGHT: &str = "\x1b[38;5;16;48;5;223m";
const DARK: &str = "\x1b[38;5;16;48;5;180m";
const MARKED: &str = "\x1b[38;5;16;48;5;203m";
/// Blue, since a hollow queen and a solid one look alike in many fonts.
const GIVEN: &str = "\x1b[38;5;20m";
const RESET: &str = "\x1b[0m";

pub(super) fn board(backdrop: &Backdrop, scene: &Scene, colour: bool) -> String {
    let size = backdrop.size;
    let margin = size.to_string().len();
    let mut text = String::new();
    for row in 0..size {
        text += &format!("{:>margin$} ", backdrop.axes.row(row));
        for column in 0..size {
            cell(backdrop, scene, Square::new(row, column), colour, &mut text);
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

fn cell(backdrop: &Backdrop, scene: &Scene, square: Square, colour: bool, text: &mut String) {
    let dark = backdrop.is_dark(square);
    let marked = scene.is_marked(square);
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
    let piece = match (scene.has_queen(square), backdrop.is_given(square)) {
        (true, true) => '♕',
        (true, false) => '♛',
        _ if backdrop.is_blocked(square) => '×',
        _ => ground,
    };
    text.extend(if marked { ['[', piece, ']'] } else { [ground, piece, ground] });
}
