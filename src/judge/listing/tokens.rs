//! Splits text into lines of items. A bracket keeps its line open until it closes.

use crate::error::quoted;
use crate::{Error, Result, Square, limits};

pub(super) const QUEENS: &str = "Qq♛♕👑";
/// These are queens in a grid that has none of the above, and empty squares otherwise.
pub(super) const STAND_INS: &str = "1Xx*#";
const EMPTY: &str = ".-_0oO+·•□■◻◼⬜⬛×░";
/// On smaller boards a comma before three digits can only separate thousands.
const THREE_DIGIT_SIZE: usize = 100;

#[derive(Debug)]
pub(super) enum Item<'a> {
    Number(i128),
    /// Squares of a grid, a character each, perhaps with spaces or bars between.
    Cells(&'a str),
    /// A square in chess notation.
    Square(Square),
    Word(&'a str),
    /// What ends a label: `:`, `=`, or the `.` or `)` of an ordinal.
    Colon,
    /// What a pair of brackets holds, and the line where they open.
    List(usize, Vec<Item<'a>>),
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    size: usize,
    /// Inside what JavaScript's `console.table` prints, whose first column numbers the rows.
    in_table: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, size: usize) -> Tokens<'a> {
        Tokens { rest: text, line: 0, size, in_table: false }
    }

    /// The next line's number and items. A rule, a fence or a comment has none.
    pub(super) fn next_line(&mut self) -> Result<Option<(usize, Vec<Item<'a>>)>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        self.line += 1;
        let number = self.line;
        let (line, after) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        let line = line.trim();
        let is_fence =
            line.starts_with("```") && line.chars().all(|c| c.is_alphanumeric() || c == '`');
        let is_rule = line.chars().all(|c| "-=+*_#~|:,; \t".contains(c) || is_box_drawing(c));
        let table_row = line.strip_prefix('│').and_then(|row| row.split_once('│'));
        let is_header = table_row.is_some_and(|(first, _)| first.trim() == "(index)");
        self.in_table = is_header || (self.in_table && !line.starts_with('└'));
        let items = if is_fence || is_rule || is_header || is_file_letters(line) {
            vec![]
        } else if let Some((_, row)) = table_row.filter(|_| self.in_table) {
            Tokens { rest: row, ..*self }.items(0)?
        } else if self.is_boxed_row(line) {
            vec![Item::Cells(line)]
        } else {
            return Ok(Some((number, self.items(0)?)));
        };
        self.rest = after;
        Ok(Some((number, items)))
    }

    /// A row such as `|   | Q |   |`, in which a blank is a square.
    fn is_boxed_row(&self, line: &str) -> bool {
        let is_square = |part: &str| {
            part.trim().chars().count() <= 1 && part.chars().all(|c| c == ' ' || is_cell(c))
        };
        line.starts_with(BARS)
            && line.ends_with(BARS)
            && line.split(BARS).count() == self.size + 2
            && line.split(BARS).all(is_square)
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Item<'a>>> {
        let (opened, mut items) = (self.line, Vec::new());
        while let Some(c) = self.rest.chars().next() {
            if !is_separator(c) {
                self.atom(depth, &mut items)?;
                continue;
            }
            self.rest = &self.rest[c.len_utf8()..];
            match c {
                '\n' if depth == 0 => return Ok(items),
                '\n' => self.line += 1,
                '[' | '(' | '{' if depth == limits::NESTING => {
                    return Err(Error::at_line(
                        self.line,
                        format!("brackets are nested more than {depth} deep"),
                    ));
                }
                // NumPy writes `np.int64(3)`.
                '(' if matches!(items.last(), Some(Item::Word(name)) if name.starts_with("np.")) => {
                    items.pop();
                    items.extend(self.items(depth + 1)?);
                }
                '[' | '(' | '{' => items.push(Item::List(self.line, self.items(depth + 1)?)),
                ']' | ')' | '}' if depth > 0 => return Ok(items),
                ']' | '}' => {
                    return Err(Error::at_line(self.line, format!("`{c}` closes nothing")));
                }
                ':' | '=' | ')' => items.push(Item::Colon),
                '"' | '\'' => items.extend(self.spaced_row(c)),
                _ => {}
            }
        }
        if depth > 0 {
            return Err(Error::Incomplete(format!(
                "the answer is cut off: the bracket at line {opened} never closes"
            )));
        }
        Ok(items)
    }

    /// Takes a quoted row that has spaces in it, which would otherwise fall apart.
    fn spaced_row(&mut self, quote: char) -> Option<Item<'a>> {
        let (row, after) = self.rest.split_at(self.rest.find(|c| c != ' ' && !is_cell(c))?);
        let is_row = row.contains(' ') && row.contains(|c: char| c != ' ' && !c.is_ascii_digit());
        self.rest = after.strip_prefix(quote).filter(|_| is_row)?;
        Some(Item::Cells(row))
    }

    fn atom(&mut self, depth: usize, items: &mut Vec<Item<'a>>) -> Result<()> {
        let mut end = self.rest.find(is_separator).unwrap_or(self.rest.len());
        if depth == 0 && self.size <= THREE_DIGIT_SIZE && is_digits(&self.rest[..end]) {
            while self.rest[end..]
                .strip_prefix(',')
                .is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() == 3)
            {
                end += 4;
            }
        }
        let atom = &self.rest[..end];
        self.rest = &self.rest[end..];
        // Node and NumPy abridge a long list so.
        if atom == "..." && depth > 0 && matches!(items.last(), Some(Item::List(..))) {
            return Err(Error::Incomplete(format!(
                "the answer is cut off by `...` at line {}: print all of it, with JSON.stringify or tolist()",
                self.line
            )));
        }
        let whole_row = self.size > 1 && atom.len() == self.size && is_digits(atom);
        let bare = if depth == 0 { atom.trim_start_matches('#').trim_matches('*') } else { atom };
        let expanded = without_exponent(bare);
        let bare = expanded.as_deref().unwrap_or(bare);
        let number = bare
            .split_once('.')
            .filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'))
            .map_or(bare, |(whole, _)| whole);
        if whole_row && atom.bytes().all(|digit| digit <= b'1') {
            items.push(Item::Cells(atom));
        } else if whole_row && (4..10).contains(&self.size) {
            items.push(Item::List(
                self.line,
                atom.bytes().map(|digit| Item::Number((digit - b'0').into())).collect(),
            ));
        } else if is_digits(number.strip_prefix(['-', '+']).unwrap_or(number))
            || (number.contains(',') && is_digits(&number.replace(',', "")))
        {
            let value = number.parse().or_else(|_| number.replace(',', "").parse());
            items.push(Item::Number(value.map_err(|_| {
                Error::at_line(self.line, format!("{} is too large a number", quoted(atom)))
            })?));
            if depth == 0 && items.len() == 1 && (atom.ends_with('.') || atom.starts_with('#')) {
                items.push(Item::Colon);
            }
        } else if atom.chars().all(is_cell) {
            items.push(Item::Cells(atom));
        } else {
            items.push(match truth(atom).filter(|_| self.is_in_row(depth, items)) {
                Some(value) => Item::Number(value.into()),
                None => {
                    Square::parse(atom, self.size as u32).map_or(Item::Word(atom), Item::Square)
                }
            });
        }
        Ok(())
    }

    /// Whether the truth value just read is a square. One that stands alone is no count.
    fn is_in_row(&self, depth: usize, before: &[Item]) -> bool {
        let next = self.rest.trim_start_matches(|c| c != '\n' && is_separator(c));
        match before.last() {
            Some(Item::Number(_)) => true,
            None | Some(Item::Cells(_)) if depth > 0 => true,
            _ => next.split(is_separator).next().and_then(truth).is_some(),
        }
    }
}

pub(super) const BARS: [char; 2] = ['|', '│'];

fn is_separator(c: char) -> bool {
    matches!(
        c,
        ',' | ';'
            | ':'
            | '='
            | '"'
            | '\''
            | '`'
            | '|'
            | '\\'
            | '>'
            | '['
            | ']'
            | '('
            | ')'
            | '{'
            | '}'
    ) || c.is_whitespace()
        || is_box_drawing(c)
}

fn is_box_drawing(c: char) -> bool {
    ('─'..='╿').contains(&c)
}

fn is_cell(c: char) -> bool {
    c == '.' || QUEENS.contains(c) || EMPTY.contains(c) || STAND_INS.contains(c)
}

/// A small whole number as NumPy saves it: `3.000e+00`.
fn without_exponent(text: &str) -> Option<String> {
    let is_scientific = text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(['e', 'E']);
    let value: f64 = is_scientific.then(|| text.parse().ok())??;
    (value.fract() == 0.0 && value < 1e9).then(|| value.to_string())
}

fn truth(word: &str) -> Option<bool> {
    match word {
        "true" | "True" | "TRUE" | "np.True_" => Some(true),
        "false" | "False" | "FALSE" | "np.False_" => Some(false),
        _ => None,
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The `a b c d` under a chess diagram.
fn is_file_letters(line: &str) -> bool {
    let mut letters = line.chars().filter(|&c| !is_separator(c)).map(|c| c.to_ascii_lowercase());
    let mut alphabet = 'a'..='z';
    line.starts_with(['a', 'A']) && letters.all(|letter| Some(letter) == alphabet.next())
}
