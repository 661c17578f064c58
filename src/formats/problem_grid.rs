//! Reads a problem that was drawn in an editor or a spreadsheet.

use super::grid::{self, Mark, SEPARATORS};
use crate::runtime::{counted, limits, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, Square};
use itertools::Itertools;

const MAX_ROWS: usize = limits::GRID_SIZE as usize;
/// Room for the widest row with every cell quoted and padded.
const LINE_BYTES: usize = 16 * MAX_ROWS;

enum Line {
    Row(Vec<Mark>),
    /// Mostly squares, but with this among them.
    Damaged(String),
    /// A comment, a border, column labels or nothing.
    Decoration,
    Title,
}

struct Row {
    line: usize,
    cells: Vec<Mark>,
}

impl Row {
    fn is_drawn(&self) -> bool {
        self.cells.iter().any(|&cell| cell != Mark::Blank)
    }
}

/// Whether any line is drawn in squares. A banner of `#` over other text is not a grid.
pub(super) fn recognises(text: &str) -> bool {
    let is_drawn = |line: &str| {
        line.len() <= LINE_BYTES
            && !is_banner(line)
            && matches!(classify(line), Line::Row(_) | Line::Damaged(_))
    };
    let all_blocked = || text.contains('#') && text.chars().all(|c| c == '#' || c.is_whitespace());
    text.lines().any(is_drawn) || all_blocked()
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
    if let Some(&last) = banners.last()
        && let Ok(grid) = rows(text, last).and_then(problem_of)
    {
        return Ok(grid);
    }
    // Otherwise the last unbroken run of them is the grid's top.
    let above_run = banners.chunk_by(|a, b| a + 1 == *b).next_back().map_or(0, |run| run[0] - 1);
    problem_of(rows(text, above_run)?)
}

fn problem_of(mut rows: Vec<Row>) -> Result<(usize, ProblemBuilder)> {
    if rows.iter().any(|row| row.cells.contains(&Mark::Dot)) {
        trim_margins(&mut rows);
    }
    check_is_square(&rows)?;
    let mut builder = Problem::builder(rows.len() as u32);
    for (row, Row { cells, .. }) in (0..).zip(&rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Mark::Queen => builder = builder.queen(Square::new(row, column)),
                Mark::Cross => builder = builder.block(Square::new(row, column)),
                _ => {}
            }
        }
    }
    Ok((rows.first().map_or(1, |row| row.line), builder))
}

fn check_is_square(rows: &[Row]) -> Result<()> {
    let height = rows.len();
    if height > MAX_ROWS {
        return Err(too_large(rows[MAX_ROWS].line));
    }
    // The commonest width is taken as the one that was meant.
    let widths = rows.iter().counts_by(|row| row.cells.len()).into_iter();
    let commonest = widths.max_by_key(|&(width, rows)| (rows, width == height, width));
    let Some((width, _)) = commonest else { return Ok(()) };
    if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        let has = counted(row.cells.len(), "square");
        let cause = format!("the grid is ragged: this row has {has}, and others have {width}");
        return Err(Error::at_line(row.line, cause));
    }
    if width != height {
        let cause = format!(
            "the grid that starts here is not square: it has {} of {} (draw one board, with . on every empty square)",
            counted(height, "row"),
            counted(width, "square")
        );
        return Err(Error::at_line(rows[0].line, cause));
    }
    Ok(())
}

/// The rows with their line numbers. Stars down to line `last_banner` are no rows.
fn rows(text: &str, last_banner: usize) -> Result<Vec<Row>> {
    let rule = markdown_rule(text);
    let mut rows: Vec<Row> = Vec::new();
    // The line of a title that gives the size, and that size.
    let mut stated = None;
    for (line, content) in (1..).zip(text.lines()) {
        if rows.len() > MAX_ROWS || content.len() > LINE_BYTES {
            return Err(too_large(line));
        }
        if rule == Some(line) || (line <= last_banner && is_stars(content)) {
            continue;
        }
        match classify(content) {
            Line::Row(cells) => rows.push(Row { line, cells }),
            Line::Damaged(cell) => {
                let marks = "Q for a queen, . for an empty square, and x, # or * for a blocked one";
                let cause = format!("{} is not a square: write {marks}", quoted(&cell));
                return Err(Error::at_line(line, cause));
            }
            Line::Title if rows.iter().any(Row::is_drawn) => {
                let cause = "is not a row of the grid: start a comment with //";
                return Err(Error::at_line(line, format!("{} {cause}", quoted(content))));
            }
            Line::Title => {
                // Empty spreadsheet rows above a title are no part of the board.
                rows.clear();
                if let Some(size) = stated_size(content) {
                    stated = Some((line, size));
                }
            }
            Line::Decoration => {}
        }
    }
    let drawn = rows.iter().filter(|row| row.is_drawn()).count();
    if let Some((line, size)) = stated
        && size != rows.len()
        && size != drawn
    {
        let has = counted(rows.len(), "row");
        return Err(Error::at_line(line, format!("n is {size}, but the grid has {has}")));
    }
    Ok(rows)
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
    Error::limit(format!(
        "line {line}: a grid has at most {MAX_ROWS} rows and columns: list the squares in JSON"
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
fn trim_margins(rows: &mut Vec<Row>) {
    rows.retain(Row::is_drawn);
    let filled = |cell: &Mark| *cell != Mark::Blank;
    let left = rows.iter().filter_map(|row| row.cells.iter().position(filled)).min().unwrap_or(0);
    let right = rows.iter().filter_map(|row| row.cells.iter().rposition(filled)).max().unwrap_or(0);
    for Row { cells, .. } in rows {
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
    let openings = ["//", "$", "%", "<-"].map(|mark| line.find(mark));
    let line = &line[..openings.into_iter().flatten().min().unwrap_or(line.len())];
    let mut letters = line.match_indices(|c: char| c.is_alphabetic() && !"qxQX".contains(c));
    // One letter is more likely a mistyped square than a word.
    let (Some((words, _)), Some(_)) = (letters.next(), letters.next()) else { return line };
    match line[..words].rfind('#').map(|hash| line[..hash].trim_end_matches('#')) {
        Some(row) if row.trim_matches(['"', ' ']).is_empty() => "",
        Some(row) if row.ends_with([' ', '\t']) => row.trim_end(),
        _ => line,
    }
}

/// Whether these are `a b c`, or numbers that count up.
fn are_labels(cells: &[&str]) -> bool {
    let numbers = cells.iter().map(|cell| cell.parse::<u32>().ok());
    let counts_up =
        |(a, b): (Option<u32>, Option<u32>)| b.is_some() && a.and_then(|a| a.checked_add(1)) == b;
    let numbered = numbers.tuple_windows().all(counts_up);
    cells.len() > 1 && (grid::are_files(cells) || numbered)
}

/// The marks whose meaning in a problem is certain.
fn mark(cell: &str) -> Option<Mark> {
    Mark::of_cell(cell).filter(|mark| !matches!(mark, Mark::Shade | Mark::One))
}
