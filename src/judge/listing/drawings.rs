//! Reads back the `unicode`, `svg` and `tikz` formats.

use super::Entry;
use crate::render::picture::SIDE;
use crate::{Error, Problem, Result, Square};
use itertools::Itertools;

const PIECES: [char; 2] = ['♛', '♕'];

/// How one picture format spells its parts.
struct Sheet {
    opening: &'static str,
    closing: &'static str,
    board: &'static str,
    queens: [&'static str; 2],
    /// The square that a queen's two numbers stand for.
    square: fn(u32, u32) -> Square,
}

const SHEETS: [Sheet; 2] = [
    Sheet {
        opening: "<svg",
        closing: "</svg>",
        board: "<g transform=",
        queens: ["<use xlink:href=\"#queen\"", "<use xlink:href=\"#given\""],
        square: |x, y| Square::new(y / SIDE, x / SIDE),
    },
    Sheet {
        opening: "\\documentclass",
        closing: "\\end{document}",
        board: "\\begin{scope}",
        queens: ["\\piece\\queen", "\\piece\\given"],
        square: Square::new,
    },
];

/// `None` if `text` is in none of these formats.
pub(super) fn read(text: &str, problem: &Problem) -> Result<Option<Vec<Entry>>> {
    if let Some(sheet) = SHEETS.iter().find(|sheet| text.trim_start().starts_with(sheet.opening)) {
        return read_sheet(sheet, text, problem).map(Some);
    }
    let mut with_queens = text.lines().filter(|line| line.contains(PIECES)).peekable();
    let chequered =
        with_queens.peek().is_some() && with_queens.all(|line| chequered_row(line).is_some());
    Ok(chequered.then(|| read_chequered(text, problem.size() as usize)))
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
        }
    }
    let size = problem.size() as usize;
    match &boards[..] {
        [] => Err(Error::Input("only the pictures that nqueens draws can be read".into())),
        // A picture of no boards shows the bare problem.
        [(_, queens)]
            if queens == problem.queens()
                && crate::rules::judge_queens(problem, queens).is_err() =>
        {
            Ok(vec![])
        }
        _ => Ok(boards
            .into_iter()
            .map(|(line, queens)| Entry::new(line, size, queens, size))
            .collect()),
    }
}

/// The squares of a row, which is its label, a space, and three characters a square.
fn chequered_row(line: &str) -> Option<&str> {
    let (label, squares) = line.trim_start().split_once(' ')?;
    let fits = |(at, c): (usize, char)| {
        matches!(c, ' ' | '░') || (at % 3 == 1 && (c == '×' || PIECES.contains(&c)))
    };
    (label.parse::<u32>().is_ok() && squares.chars().enumerate().all(fits)).then_some(squares)
}

fn read_chequered(text: &str, size: usize) -> Vec<Entry> {
    let rows = (1..).zip(text.lines()).map(|(number, line)| Some((number, chequered_row(line)?)));
    let rows = rows.collect_vec();
    let boards = rows.split(Option::is_none).filter_map(|rows| {
        let queens = (0..).zip(rows.iter().flatten()).flat_map(|(row, (_, squares))| {
            squares
                .chars()
                .positions(|c| PIECES.contains(&c))
                .map(move |at| Square::new(row, at as u32 / 3))
        });
        Some(Entry::new(rows.first()?.as_ref()?.0, rows.len(), queens.collect(), size))
    });
    boards.collect()
}
