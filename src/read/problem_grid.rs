//! Reads a problem that was drawn in an editor or a spreadsheet.

use super::grid::{self, Mark, SEPARATORS};
use crate::run::{counted, limits, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, Square};
use itertools::Itertools;

const MOST_ROWS: usize = limits::GRID_SIZE as usize;
/// Room for the widest row with every cell quoted and padded.
const LINE_BYTES: usize = 16 * MOST_ROWS;

enum Line {
    Row(Vec<Mark>),
    /// Mostly squares, but with this among them.
    Damaged(String),
    /// A comment, a border, column labels or nothing.
    Decoration,
    Title,
}

/// Whether any line is drawn in squares. A banner of `#` over other text is not a grid.
pub(super) fn recognises(text: &str) -> bool {
    let all_blocked = || text.contains('#') && text.chars().all(|c| c == '#' || c.is_whitespace());
    text.lines()
        .filter(|line| line.len() <= LINE_BYTES)
        .any(|line| !is_banner(line) && matches!(classify(line), Line::Row(_) | Line::Damaged(_)))
        || all_blocked()
}

fn is_banner(line: &str) -> bool {
    is_stars(line) || ['#', '-'].iter().any(|&mark| line.trim().chars().all(|c| c == mark))
}

fn is_stars(line: &str) -> bool {
    line.contains('*') && line.chars().all(|c| c == '*' || c == ' ')
}

/// The line where the grid starts, and its problem.
pub(super) fn read(text: &str) -> Result<(usize, ProblemBuilder)> {
    // Stars above a grid underline its title, unless the grid needs them to be square.
    let opening =
        text.lines().take_while(|line| is_stars(line) || !matches!(classify(line), Line::Row(_)));
    let banners =
        (1..).zip(opening).filter(|(_, line)| is_stars(line)).map(|(line, _)| line).collect_vec();
    let below = |banners: usize| square(rows(text, banners)?);
    let as_title = banners.last().and_then(|&line| below(line).ok());
    // Otherwise the last unbroken run of them is the grid's top.
    let above_run = banners.chunk_by(|a, b| a + 1 == *b).next_back().map_or(0, |run| run[0] - 1);
    as_title.map_or_else(|| below(above_run), Ok)
}

fn square(mut rows: Vec<(usize, Vec<Mark>)>) -> Result<(usize, ProblemBuilder)> {
    if rows.iter().any(|(_, cells)| cells.contains(&Mark::Dot)) {
        trim_margins(&mut rows);
    }
    let (height, mut squares) = (rows.len(), Vec::new());
    let usual = rows
        .iter()
        .map(|(_, cells)| cells.len())
        .counts()
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, width == height, width));
    if height > MOST_ROWS {
        return Err(too_large(rows[MOST_ROWS].0));
    }
    let width = usual.map_or(0, |(width, _)| width);
    if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
        return Err(Error::at_line(
            *line,
            format!(
                "the grid is ragged: this row has {}, and others have {width}",
                counted(cells.len(), "square")
            ),
        ));
    }
    if let Some((line, _)) = rows.first().filter(|_| width != height) {
        return Err(Error::at_line(
            *line,
            format!(
                "the grid that starts here is not square: it has {} of {} (draw one board, with . on every empty square)",
                counted(height, "row"),
                counted(width, "square")
            ),
        ));
    }
    for (row, (_, cells)) in (0..).zip(&rows) {
        let taken = (0..).zip(cells).filter(|(_, cell)| matches!(cell, Mark::Queen | Mark::Cross));
        squares.extend(taken.map(|(column, &cell)| (Square::new(row, column), cell)));
    }
    let with =
        |wanted| squares.iter().filter(move |(_, cell)| *cell == wanted).map(|&(square, _)| square);
    let builder =
        Problem::builder(height as u32).queens(with(Mark::Queen)).blocks(with(Mark::Cross));
    Ok((rows.first().map_or(1, |row| row.0), builder))
}

/// The rows with their line numbers. Stars down to line `last_banner` are no rows.
fn rows(text: &str, last_banner: usize) -> Result<Vec<(usize, Vec<Mark>)>> {
    let (mut rows, mut stated) = (Vec::new(), None);
    let (mut begun, rule) = (false, markdown_rule(text));
    for (line, content) in (1..).zip(text.lines()) {
        if rows.len() > MOST_ROWS || content.len() > LINE_BYTES {
            return Err(too_large(line));
        }
        match classify(content) {
            _ if rule == Some(line) || (line <= last_banner && is_stars(content)) => {}
            Line::Row(cells) => {
                begun |= cells.iter().any(|&cell| cell != Mark::Blank);
                rows.push((line, cells));
            }
            Line::Damaged(cell) => {
                return Err(Error::at_line(
                    line,
                    format!(
                        "{} is not a square: write Q for a queen, . for an empty square, and x, # or * for a blocked one",
                        quoted(&cell)
                    ),
                ));
            }
            Line::Title if begun => {
                return Err(Error::at_line(
                    line,
                    format!(
                        "{} is not a row of the grid: start a comment with //",
                        quoted(content)
                    ),
                ));
            }
            Line::Title => {
                // Empty spreadsheet rows above a title are no part of the board.
                rows.clear();
                stated = stated_size(content).map(|size| (line, size)).or(stated);
            }
            Line::Decoration => {}
        }
    }
    let drawn =
        rows.iter().filter(|(_, cells)| cells.iter().any(|&cell| cell != Mark::Blank)).count();
    match stated {
        Some((line, size)) if size != rows.len() && size != drawn => Err(Error::at_line(
            line,
            format!("n is {size}, but the grid has {}", counted(rows.len(), "row")),
        )),
        _ => Ok(rows),
    }
}

/// The line of a `|-|-|` under a table's header. It is a row if other rows have `-` for a square.
fn markdown_rule(text: &str) -> Option<usize> {
    let dashed = (2..).zip(text.lines().tuple_windows()).filter(|(_, (_, line))| {
        line.len() <= LINE_BYTES
            && without_comment(line).contains('-')
            && matches!(classify(line), Line::Row(_))
    });
    let (number, (above, line)) = dashed.exactly_one().ok()?;
    let bars_above = text.lines().take(number - 1).filter(|line| line.contains('|')).count();
    let is_rule = line.contains('|') && line.chars().all(|c| "|- ".contains(c));
    (is_rule && bars_above == 1 && above.contains('|') && !above.contains('-')).then_some(number)
}

fn too_large(line: usize) -> Error {
    Error::Limit(format!(
        "line {line}: a grid has at most {MOST_ROWS} rows and columns: list the squares in JSON"
    ))
}

/// The size in a title such as `8`, `n = 8` or `8x8`.
fn stated_size(title: &str) -> Option<usize> {
    let title = title.trim().trim_matches(SEPARATORS).to_ascii_lowercase();
    let size = match title.split_once(['=', ':']) {
        Some((key, value)) => matches!(key.trim(), "n" | "size").then_some(value)?,
        None => &title,
    };
    size.split(['x', '×']).map(|side| side.trim().parse().ok()).all_equal_value().ok()?
}

/// Where empty squares are drawn, blank rows and columns around them are the sheet's margins.
fn trim_margins(rows: &mut Vec<(usize, Vec<Mark>)>) {
    let filled = |cell: &Mark| *cell != Mark::Blank;
    let left =
        rows.iter().filter_map(|(_, cells)| cells.iter().position(filled)).min().unwrap_or(0);
    let right =
        rows.iter().filter_map(|(_, cells)| cells.iter().rposition(filled)).max().unwrap_or(0);
    rows.retain(|(_, cells)| cells.iter().any(filled));
    for (_, cells) in rows {
        cells.truncate(right + 1);
        cells.drain(..left);
    }
}

fn classify(line: &str) -> Line {
    let bare = without_comment(line).trim_matches(|c: char| c.is_whitespace() && c != '\t');
    if bare.is_empty() || grid::is_border(bare) {
        return Line::Decoration;
    }
    let cells = grid::cells(bare).cells;
    let filled = cells.iter().copied().filter(|cell| !cell.is_empty()).collect_vec();
    if are_labels(&filled) {
        return Line::Decoration;
    }
    let Some(&unknown) = filled.iter().find(|cell| mark(cell).is_none()) else {
        return Line::Row(cells.into_iter().filter_map(mark).collect());
    };
    // Stars decorate titles, so they are no sign of a row; bytes that are not UTF-8 may be marks.
    let is_sign = |cell: &&&str| **cell != "*" && (mark(cell).is_some() || **cell == "\u{fffd}");
    if 2 * filled.iter().filter(is_sign).count() > filled.len() {
        Line::Damaged(unknown.into())
    } else {
        Line::Title
    }
}

/// `#` is also a blocked square, so it opens a comment only where words follow it.
fn without_comment(line: &str) -> &str {
    // `<-` points at a conflict in the boards that we draw.
    let line = ["//", "$", "%", "<-"]
        .iter()
        .fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
    let foreign = |c: char| c.is_alphabetic() && !"qxQX".contains(c);
    let Some(words) = line.find(foreign).filter(|_| line.matches(foreign).count() > 1) else {
        return line;
    };
    match line[..words].rfind('#').map(|hash| line[..hash].trim_end_matches('#')) {
        Some(row) if row.trim_matches(['"', ' ']).is_empty() => "",
        Some(row) if row.ends_with([' ', '\t']) => row.trim_end(),
        _ => line,
    }
}

/// Whether these are `a b c`, or numbers that count up.
fn are_labels(cells: &[&str]) -> bool {
    let numbers = cells.iter().map(|cell| cell.parse::<u32>().ok());
    let numbered = numbers
        .tuple_windows()
        .all(|(a, b)| a.is_some_and(|a| a.checked_add(1) == b && b.is_some()));
    cells.len() > 1 && (grid::are_files(cells) || numbered)
}

/// The marks whose meaning in a problem is certain.
fn mark(cell: &str) -> Option<Mark> {
    Mark::of_cell(cell).filter(|mark| !matches!(mark, Mark::Shade | Mark::One))
}
