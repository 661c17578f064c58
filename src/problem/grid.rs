//! Reads a board that was drawn in an editor or a spreadsheet.

use crate::error::{counted, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, Square, limits};
use itertools::Itertools;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const MOST_ROWS: usize = limits::GRID_SIZE as usize;
/// Room for the widest row with every cell quoted and padded.
const LINE_BYTES: usize = 16 * MOST_ROWS;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Queen,
    Blocked,
    Open,
    /// A spreadsheet cell with nothing in it.
    Blank,
}

enum Line {
    Row(Vec<Cell>),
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
    line.trim().chars().all(|c| c == '#') || line.trim().chars().all(|c| c == '-')
}

pub(super) fn read(text: &str) -> Result<ProblemBuilder> {
    let mut rows = rows(text)?;
    if rows.iter().any(|(_, cells)| cells.contains(&Cell::Open)) {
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
        let taken =
            (0..).zip(cells).filter(|(_, cell)| matches!(cell, Cell::Queen | Cell::Blocked));
        squares.extend(taken.map(|(column, &cell)| (Square::new(row, column), cell)));
    }
    let with =
        |wanted| squares.iter().filter(move |(_, cell)| *cell == wanted).map(|&(square, _)| square);
    Ok(Problem::builder(height as u32).queens(with(Cell::Queen)).blocks(with(Cell::Blocked)))
}

/// The rows with their line numbers.
fn rows(text: &str) -> Result<Vec<(usize, Vec<Cell>)>> {
    let (mut rows, mut stated) = (Vec::new(), None);
    let (mut begun, rule) = (false, markdown_rule(text));
    for (line, content) in (1..).zip(text.lines()) {
        if rows.len() > MOST_ROWS || content.len() > LINE_BYTES {
            return Err(too_large(line));
        }
        match classify(content) {
            _ if rule == Some(line) => {}
            Line::Row(cells) => {
                begun |= cells.iter().any(|&cell| cell != Cell::Blank);
                rows.push((line, cells));
            }
            Line::Damaged(cell) => {
                return Err(Error::at_line(
                    line,
                    format!(
                        "{} is not a square: write Q for a queen, . for an empty square, and x or # for a blocked one",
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
        rows.iter().filter(|(_, cells)| cells.iter().any(|&cell| cell != Cell::Blank)).count();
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
fn trim_margins(rows: &mut Vec<(usize, Vec<Cell>)>) {
    let filled = |cell: &Cell| *cell != Cell::Blank;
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
    let border = bare.chars().all(|c| "+-=|:` ".contains(c))
        && (bare.contains(['+', '=', '`'])
            || bare.contains('|') && (bare.contains("--") || bare.contains(':')));
    if bare.is_empty() || border {
        return Line::Decoration;
    }
    let fields = fields(bare);
    let filled = fields.iter().copied().filter(|field| !field.is_empty());
    if are_labels(filled.clone()) {
        return Line::Decoration;
    }
    let Some(unknown) = filled.clone().find(|field| cell(field).is_none()) else {
        return Line::Row(fields.into_iter().filter_map(cell).collect());
    };
    let known = filled.clone().filter(|field| cell(field).is_some()).count();
    if 2 * known > filled.count() { Line::Damaged(unknown.into()) } else { Line::Title }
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

/// A line's cells, without its row number.
fn fields(line: &str) -> Vec<&str> {
    let is_number =
        |field: &&str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    let line = if line.contains('|') {
        line.trim_matches(|c: char| c.is_ascii_digit() || c == ' ').trim_matches('|')
    } else {
        line
    };
    let separator = SEPARATORS.into_iter().find(|&separator| line.contains(separator));
    let mut fields = separator.map_or(vec![line], |separator| line.split(separator).collect());
    for field in &mut fields {
        *field = field.trim().trim_matches(['"', '\'']).trim();
    }
    if fields.len() > 1 && fields.first().is_some_and(is_number) && !fields.iter().all(is_number) {
        fields.remove(0);
    }
    // One cell may hold a whole row, or a title.
    let whole = fields
        .iter()
        .filter(|field| !field.is_empty())
        .exactly_one()
        .ok()
        .filter(|field| field.chars().count() > 1);
    let Some(whole) = whole else { return fields };
    let unlabelled =
        whole.split(' ').next().filter(is_number).map_or(*whole, |label| &whole[label.len()..]);
    let unlabelled = unlabelled
        .rsplit_once(' ')
        .filter(|(_, label)| is_number(label))
        .map_or(unlabelled, |(row, _)| row);
    if whole.split_whitespace().all(|word| is_number(&word)) {
        return whole.split_whitespace().collect();
    }
    unlabelled.matches(|c: char| !c.is_whitespace()).collect()
}

/// Whether these are `a b c`, or numbers that count up.
fn are_labels<'a>(fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    let lettered = fields
        .clone()
        .zip('a'..='z')
        .all(|(field, letter)| field.eq_ignore_ascii_case(&letter.to_string()));
    let numbered = fields
        .clone()
        .map(|field| field.parse::<u32>().ok())
        .tuple_windows()
        .all(|(a, b)| a.is_some_and(|a| a.checked_add(1) == b && b.is_some()));
    fields.count() > 1 && (lettered || numbered)
}

fn cell(field: &str) -> Option<Cell> {
    match field {
        "Q" | "q" | "♛" | "♕" => Some(Cell::Queen),
        "x" | "X" | "#" | "×" => Some(Cell::Blocked),
        "." | "_" | "-" | "·" => Some(Cell::Open),
        "" => Some(Cell::Blank),
        _ => None,
    }
}
