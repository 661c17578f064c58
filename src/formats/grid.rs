//! Reads one row of a drawn board. Problem files and answers share this alphabet and this layout.

use itertools::Itertools;

/// What may part the cells of a row, beside spaces.
pub(crate) const SEPARATORS: [char; 5] = ['|', '│', ',', ';', '\t'];

/// What a character stands for in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Queen,
    /// A blocked square. In an answer that draws no queen, it is the queen.
    Cross,
    Dot,
    /// An empty square in an answer. A problem does not take it, since it might mean a block.
    Shade,
    /// The `1` of a matrix.
    One,
    /// A cell with nothing in it.
    Blank,
}

impl Mark {
    pub(crate) fn of(c: char) -> Option<Mark> {
        Some(match c {
            'Q' | 'q' | '♛' | '♕' | '👑' => Mark::Queen,
            'x' | 'X' | '#' | '*' | '×' => Mark::Cross,
            '.' | '_' | '-' | '·' => Mark::Dot,
            '0' | 'o' | 'O' | '+' | '•' | '□' | '■' | '◻' | '◼' | '⬜' | '⬛' | '░' => {
                Mark::Shade
            }
            '1' => Mark::One,
            ' ' => Mark::Blank,
            _ => return None,
        })
    }

    pub(super) fn of_cell(cell: &str) -> Option<Mark> {
        if cell.is_empty() { Some(Mark::Blank) } else { Mark::of(cell.chars().exactly_one().ok()?) }
    }
}

/// A line cut into cells, which may or may not be marks.
pub(super) struct Cells<'a> {
    pub(super) cells: Vec<&'a str>,
    /// The row numbers that stood before and after them.
    pub(super) labels: Vec<&'a str>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Cuts a line at its separators or, if it has none, into its characters.
pub(super) fn cells(line: &str) -> Cells<'_> {
    let separator = SEPARATORS.into_iter().find(|&separator| line.contains(separator));
    let mut cells = separator.map_or(vec![line], |separator| line.split(separator).collect());
    for cell in &mut cells {
        *cell = cell.trim().trim_matches(['"', '\'']).trim();
    }
    let mut labels = Vec::new();
    if matches!(separator, Some('|' | '│')) {
        // Outside the outer bars there is nothing, or a row number.
        labels.extend(cells.pop_if(|last| last.is_empty() || is_number(last)));
        if cells.first().is_some_and(|first| first.is_empty() || is_number(first)) {
            labels.push(cells.remove(0));
        }
        labels.retain(|label| !label.is_empty());
    }
    if cells.len() > 1 && is_number(cells[0]) && !cells.iter().all(|cell| is_number(cell)) {
        labels.push(cells.remove(0));
    }
    // One cell may hold a whole row, or a title.
    let Ok(&(mut whole)) = cells.iter().filter(|cell| !cell.is_empty()).exactly_one() else {
        return Cells { cells, labels };
    };
    if whole.contains(' ') && whole.split_whitespace().all(is_number) {
        cells = whole.split_whitespace().collect();
    } else if whole.chars().count() > 1 {
        if let Some((label, row)) = whole.split_once(' ').filter(|(label, _)| is_number(label)) {
            labels.push(label);
            whole = row;
        }
        if let Some((row, label)) = whole.rsplit_once(' ').filter(|(_, label)| is_number(label)) {
            labels.push(label);
            whole = row;
        }
        cells = whole.matches(|c: char| !c.is_whitespace()).collect();
    }
    Cells { cells, labels }
}

/// Whether these cells are the `a b c` above or below a chess diagram.
pub(super) fn are_files(cells: &[&str]) -> bool {
    let mut letters = ('a'..='z').map(String::from);
    cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .all(|cell| Some(cell.to_lowercase()) == letters.next())
}

/// Whether a line is a border or a rule, and holds no square.
pub(super) fn is_border(line: &str) -> bool {
    let is_drawing = |c: char| ('─'..='╿').contains(&c) && c != '│';
    line.chars().all(|c| "+-=|:` ".contains(c) || is_drawing(c))
        && (line.contains(['+', '=', '`'])
            || line.contains(is_drawing)
            || line.contains('|') && (line.contains("--") || line.contains(':')))
}
