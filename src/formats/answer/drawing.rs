//! Recognises the lines of a drawn grid, whose blank cells tokens would lose.

use super::Line;
use super::lexer::is_digits;
use crate::formats::grid::{self, Mark};
use itertools::Itertools;

const BARS: [char; 4] = ['|', '│', '║', '┃'];

/// A line that is one row, perhaps with its number beside it.
pub(super) fn row(line: &str, size: usize) -> Option<(Vec<char>, Option<i128>)> {
    let is_drawn = |c: char| !c.is_ascii_digit() && c != ' ' && Mark::of(c).is_some();
    let is_blank_box = line.contains(BARS) && line.chars().all(|c| c == ' ' || BARS.contains(&c));
    if !is_blank_box && (!line.contains(is_drawn) || line.contains(['[', '(', '{'])) {
        return None;
    } else if line.chars().count() == size && line.chars().all(|c| Mark::of(c).is_some()) {
        return Some((line.chars().collect(), None));
    }
    let (cells, labels) = chequered_row(line, size).or_else(|| {
        let grid::Cells { cells, labels } = grid::cells(line);
        let cell = |cell: &&str| Mark::of_cell(cell).map(|_| cell.chars().next().unwrap_or(' '));
        Some((cells.iter().map(cell).collect::<Option<Vec<char>>>()?, labels))
    })?;
    let number = labels.iter().dedup().at_most_one().ok()?.map(|it| it.parse()).transpose().ok()?;
    let has_blanks = cells.windows(2).any(|pair| pair == [' ', ' ']) && !is_blank_box;
    (cells.len() == size || has_blanks).then_some((cells, number))
}

/// The cells and the number of a row in the `unicode` format: a number, a space, and three
/// characters a square, of which trailing spaces may be lost.
fn chequered_row(line: &str, size: usize) -> Option<(Vec<char>, Vec<&str>)> {
    let (number, squares) = line.trim_start().split_once(' ')?;
    let fits = |(at, c): (usize, char)| " ░".contains(c) || (at % 3 == 1 && "×♛♕".contains(c));
    let cells = || squares.chars().skip(1).step_by(3).pad_using(size, |_| ' ').collect();
    (is_digits(number) && squares.chars().enumerate().all(fits)).then(|| (cells(), vec![number]))
}

/// A blank line, a border, a code fence, or the `a b c` of a chess diagram.
pub(super) fn is_gap(line: &str, size: usize) -> bool {
    let line = line.trim();
    let marks = || line.chars().filter(|c| !c.is_whitespace());
    let is_rule = |c: char| "-=+*_#~|:,;".contains(c) || ('─'..='╿').contains(&c);
    // `║.║.║` has nothing but a frame and full stops, so it would otherwise pass for a label.
    let is_ruled = marks().all(|c| is_rule(c) || (c == '.' && line.contains(['║', '┃'])));
    // `*---` is a row if it is as wide as one, and so is a row of empty boxes.
    let is_row = || match marks().all(|c| BARS.contains(&c)) {
        true => row(line, size).is_some(),
        false => size > 2 && marks().count() == size && line.matches(['*', '#']).count() == 1,
    };
    let has_files = || {
        line.trim_start_matches(grid::SEPARATORS).trim_start().starts_with(['a', 'A'])
            && !line.contains(char::is_numeric)
            && grid::are_files(&grid::cells(line).cells)
    };
    let is_fence = line.strip_prefix("```").is_some_and(|it| it.chars().all(char::is_alphabetic));
    (is_ruled && !is_row()) || is_fence || has_files()
}

/// A gap that has the sides of a box, and nothing in it.
pub(super) fn is_wall(line: &str) -> bool {
    line.matches(BARS).count() > 1 && line.chars().all(|c| " _-".contains(c) || BARS.contains(&c))
}

/// The character of a gap that is as wide as a row, and so may be a row with no queen.
pub(super) fn narrow_rule(line: &str, size: usize) -> Option<char> {
    let marks = || line.chars().filter(|c| *c != ' ' && !BARS.contains(c));
    marks().all_equal_value().ok().filter(|_| marks().count() == size)
}

/// Whether the line `at` numbers the columns of a grid above or below it, and is indented so.
pub(super) fn is_axis(lines: &[Line], at: usize, size: usize) -> bool {
    let line = lines[at].text;
    let is_between = |c: char| c == ' ' || grid::SEPARATORS.contains(&c);
    let numbers = || line.split(is_between).filter(|it| !it.is_empty()).map(|it| it.parse().ok());
    // Past 99, the `unicode` format has room for every second number only.
    let thinned = (0..size).filter(|column| *column < 99 || column % 2 == 0);
    let counts_up = |first: usize| numbers().eq((first..first + size).map(Some));
    let is_no_border = |line: &&Line| line.text.trim().is_empty() || !is_gap(line.text, size);
    let neighbours =
        || [lines[..at].iter().rfind(is_no_border), lines[at + 1..].iter().find(is_no_border)];
    size > 2
        && line.starts_with(is_between)
        && (counts_up(0) || counts_up(1) || numbers().eq(thinned.map(Some)))
        && neighbours().into_iter().flatten().any(|line| row(line.text, size).is_some())
}
