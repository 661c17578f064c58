//! Reads back the `unicode`, `svg` and `tikz` formats.

use super::{Allowance, Entry, Line, Refusal, Result, Shape};
use crate::problem::rules;
use crate::{Error, Problem, Square};
use itertools::Itertools;

/// The side of a square in an SVG picture.
const SIDE: u32 = 40;

/// How one picture format spells its parts.
struct Sheet {
    opening: &'static str,
    closing: &'static str,
    board: &'static str,
    queens: [&'static str; 2],
    /// How the other lines start, from the first board on, between bars.
    others: &'static str,
    /// The square that a queen's two numbers stand for.
    square: fn(u32, u32) -> Square,
}

const SHEETS: [Sheet; 2] = [
    Sheet {
        opening: "<svg",
        closing: "</svg>",
        board: "<g transform=",
        queens: ["<use xlink:href=\"#queen\"", "<use xlink:href=\"#given\""],
        others: r##"<use xlink:href="#board"|<use xlink:href="#mark"|<path class=|<text class=|</g>|</svg>"##,
        square: |x, y| Square::new(y / SIDE, x / SIDE),
    },
    Sheet {
        opening: "\\documentclass",
        closing: "\\end{document}",
        board: "\\begin{scope}",
        queens: ["\\piece\\queen", "\\piece\\given"],
        others: r"\piece\conflict|\attack{|\ordinal{|\end{|\begin{sheet}|\begin{tikzpicture}",
        square: Square::new,
    },
];

/// `None` if the lines are in none of these formats.
pub(super) fn read(
    lines: &[Line],
    problem: &Problem,
    allowance: &Allowance,
) -> Result<Option<Vec<Entry>>> {
    let filled = lines.iter().map(|line| (line.number, line.text.trim()));
    let filled = filled.filter(|(_, text)| !text.is_empty());
    let opens = |sheet: &&Sheet| filled.clone().take(1).any(|it| it.1.starts_with(sheet.opening));
    let Some(sheet) = SHEETS.iter().find(opens) else { return Ok(None) };
    if filled.clone().next_back().is_none_or(|(_, last)| !last.ends_with(sheet.closing)) {
        return Err(Error::incomplete("the picture is cut off").into());
    }
    let mut boards: Vec<(usize, Vec<Square>)> = Vec::new();
    for (number, line) in filled {
        if line.starts_with(sheet.board) {
            allowance.spend(number, 2 * size_of::<Entry>())?;
            boards.push((number, vec![]));
        } else if let Some(place) = sheet.queens.iter().find_map(|queen| line.strip_prefix(queen)) {
            let numbers = place.split(['"', '{', '}']).filter_map(|part| part.parse().ok());
            let (Some((first, second)), Some((_, queens))) =
                (numbers.collect_tuple(), boards.last_mut())
            else {
                return Err(Error::at_line(number, "this queen has no place on a board").into());
            };
            queens.push((sheet.square)(first, second));
        } else if !boards.is_empty() && !sheet.others.split('|').any(|it| line.starts_with(it)) {
            return Err(Refusal::part(number, line, "is no part of a picture that nqueens draws"));
        }
    }
    let size = problem.size() as usize;
    let entry = |(line, queens)| Entry::new(line, Shape::Picture, size, queens, size);
    match &boards[..] {
        [] => Err(Error::input("only the pictures that nqueens draws can be read").into()),
        // A picture of no boards shows the bare problem.
        [(_, queens)]
            if queens == problem.queens() && rules::judge_queens(problem, queens).is_err() =>
        {
            Ok(Some(vec![]))
        }
        _ => Ok(Some(boards.into_iter().map(entry).collect())),
    }
}
