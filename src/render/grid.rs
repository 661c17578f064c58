//! The `board` and `leetcode` formats: rows of `Q` and `.`.

use super::scene::{Backdrop, Scene};
use crate::{Notation, Square};
use itertools::Itertools;

pub(crate) fn board(columns: &[u32], out: &mut Vec<u8>) {
    rows(columns, b"", b"\n", out);
}

/// One element of the outer array.
pub(crate) fn leetcode(columns: &[u32], out: &mut Vec<u8>) {
    out.push(b'[');
    rows(columns, b"\"", b"\",", out);
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

fn rows<const OPENING: usize, const CLOSING: usize>(
    columns: &[u32],
    opening: &[u8; OPENING],
    closing: &[u8; CLOSING],
    out: &mut Vec<u8>,
) {
    let start = out.len();
    let width = OPENING + columns.len() + CLOSING;
    out.resize(start + width * columns.len(), b'.');
    for (row, &column) in out[start..].chunks_exact_mut(width).zip(columns) {
        row[..OPENING].copy_from_slice(opening);
        row[OPENING + column as usize] = b'Q';
        row[width - CLOSING..].copy_from_slice(closing);
    }
}

/// A grid that reads back as a problem file, with the marked squares named beside their rows.
pub(crate) fn scene(backdrop: &Backdrop, scene: &Scene, notation: Notation) -> String {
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
