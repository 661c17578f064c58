//! The `board` and `leetcode` formats: rows of `Q` and `.`.

use super::scene::{Backdrop, Scene};
use crate::{Notation, Square};
use itertools::Itertools;

pub(super) fn board(columns: &[u32], out: &mut Vec<u8>) {
    for &column in columns {
        row(columns.len(), column, out);
        out.push(b'\n');
    }
}

/// One element of the outer array, which the first board opens.
pub(super) fn leetcode(columns: &[u32], first: bool, out: &mut Vec<u8>) {
    out.extend_from_slice(if first { b"[[" } else { b",[" });
    for (index, &column) in columns.iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"\"" } else { b",\"" });
        row(columns.len(), column, out);
        out.push(b'"');
    }
    out.push(b']');
}

fn row(size: usize, column: u32, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + size, b'.');
    out[start + column as usize] = b'Q';
}

/// A grid that reads back as a problem file, with the marked squares named beside their rows.
pub(super) fn scene(backdrop: &Backdrop, scene: &Scene, notation: Notation) -> String {
    let mut text = String::new();
    for row in 0..backdrop.size {
        text.extend((0..backdrop.size).map(|column| match Square::new(row, column) {
            square if scene.has_queen(square) => 'Q',
            square if backdrop.is_blocked(square) => 'x',
            _ => '.',
        }));
        let marked = scene.marked.iter().filter(|square| square.row() == row);
        let marked = marked.map(|&square| notation.name(square)).join(" ");
        if !marked.is_empty() {
            text += &format!("  <- {marked}");
        }
        text.push('\n');
    }
    text
}
