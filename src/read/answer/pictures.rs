//! Reads back the `unicode`, `svg` and `tikz` formats.

use super::{Entry, Shape, unreadable};
use crate::problem::rules;
use crate::{Error, Problem, Result, Square};
use itertools::Itertools;

/// The side of a square in an SVG picture.
const SIDE: u32 = 40;

const PIECES: [char; 2] = ['♛', '♕'];

/// How one picture format spells its parts.
struct Sheet {
    opening: &'static str,
    closing: &'static str,
    board: &'static str,
    queens: [&'static str; 2],
    /// How the other lines start, from the first board on.
    others: &'static [&'static str],
    /// The square that a queen's two numbers stand for.
    square: fn(u32, u32) -> Square,
}

const SHEETS: [Sheet; 2] = [
    Sheet {
        opening: "<svg",
        closing: "</svg>",
        board: "<g transform=",
        queens: ["<use xlink:href=\"#queen\"", "<use xlink:href=\"#given\""],
        others: &[
            "<use xlink:href=\"#board\"",
            "<use xlink:href=\"#mark\"",
            "<path class=",
            "<text class=",
            "</g>",
            "</svg>",
        ],
        square: |x, y| Square::new(y / SIDE, x / SIDE),
    },
    Sheet {
        opening: "\\documentclass",
        closing: "\\end{document}",
        board: "\\begin{scope}",
        queens: ["\\piece\\queen", "\\piece\\given"],
        others: &[
            "\\piece\\conflict",
            "\\attack{",
            "\\ordinal{",
            "\\end{",
            "\\begin{sheet}",
            "\\begin{tikzpicture}",
        ],
        square: Square::new,
    },
];

/// `None` if `text` is in none of these formats.
pub(super) fn read(text: &str, problem: &Problem) -> Result<Option<Vec<Entry>>> {
    let sheet = SHEETS.iter().find(|sheet| text.trim_start().starts_with(sheet.opening));
    sheet.map(|sheet| read_sheet(sheet, text, problem)).transpose()
}

fn read_sheet(sheet: &Sheet, text: &str, problem: &Problem) -> Result<Vec<Entry>> {
    if !text.trim_end().ends_with(sheet.closing) {
        return Err(Error::Incomplete("the picture is cut off".into()));
    }
    let mut boards: Vec<(usize, Vec<Square>)> = Vec::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.starts_with(sheet.board) {
            boards.push((number, vec![]));
        } else if let Some(place) = sheet.queens.iter().find_map(|queen| line.strip_prefix(queen)) {
            let numbers = place.split(['"', '{', '}']).filter_map(|part| part.parse().ok());
            let (Some((first, second)), Some((_, queens))) =
                (numbers.collect_tuple(), boards.last_mut())
            else {
                return Err(Error::at_line(number, "this queen has no place on a board"));
            };
            queens.push((sheet.square)(first, second));
        } else if !(boards.is_empty()
            || line.is_empty()
            || sheet.others.iter().any(|other| line.starts_with(other)))
        {
            return Err(unreadable(number, line, "is no part of a picture that nqueens draws"));
        }
    }
    let size = problem.size() as usize;
    match &boards[..] {
        [] => Err(Error::Input("only the pictures that nqueens draws can be read".into())),
        // A picture of no boards shows the bare problem.
        [(_, queens)]
            if queens == problem.queens() && rules::judge_queens(problem, queens).is_err() =>
        {
            Ok(vec![])
        }
        _ => Ok(boards
            .into_iter()
            .map(|(line, queens)| Entry::new(line, Shape::Picture, size, queens, size))
            .collect()),
    }
}

/// The cells and the label of a terminal board's row: a number, a space, and three characters a
/// square, of which trailing spaces may be lost.
pub(super) fn chequered_row(line: &str, size: usize) -> Option<(Vec<char>, Vec<&str>)> {
    let (label, squares) = line.trim_start().split_once(' ')?;
    let fits = |(at, c): (usize, char)| {
        matches!(c, ' ' | '░') || (at % 3 == 1 && (c == '×' || PIECES.contains(&c)))
    };
    let cells = || squares.chars().skip(1).step_by(3).pad_using(size, |_| ' ').collect();
    (label.parse::<u32>().is_ok() && squares.chars().enumerate().all(fits))
        .then(|| (cells(), vec![label]))
}
