//! Reads an answer in one stated form, and in no other.

use super::{Allowance, Entry, Line, Listing, Refusal, Result, lexer};
use crate::Error;
use itertools::Itertools;

/// A form that an answer must have, with no label or remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Form {
    /// Rows of Q and dots, with a blank line between boards.
    Board,
    /// One JSON array of arrays of strings.
    Leetcode,
    /// One line per board: each row's column, between spaces.
    Columns,
    /// One JSON object per line, with `n` and `columns`.
    Jsonl,
    /// One whole number.
    Count,
    /// Nothing but numbers, laid out in any way: each n of them are a board's columns.
    Numbers,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonLine {
    n: usize,
    columns: Vec<i128>,
}

/// The rows of one of LeetCode's boards, joined, since a string each would take far more memory.
#[derive(serde::Deserialize)]
#[serde(from = "Vec<String>")]
struct JoinedRows(Box<str>);

impl From<Vec<String>> for JoinedRows {
    fn from(rows: Vec<String>) -> JoinedRows {
        JoinedRows(rows.iter().map(|row| row.replace('\n', "\\n") + "\n").collect())
    }
}

pub(super) fn read(
    lines: &[Line],
    form: Form,
    origin: i128,
    size: usize,
    allowance: &Allowance,
) -> Result<Listing> {
    let mut reader = Reader { origin, size, allowance, boards: vec![] };
    // The board of no rows is written as an empty line, or as nothing.
    let mut filled = lines.iter().filter(|line| !is_blank(line));
    match form {
        Form::Board if size == 0 && lines.iter().all(is_blank) => reader.grid(std::iter::empty())?,
        Form::Board => {
            let mut blocks = lines.split(is_blank).filter(|rows| !rows.is_empty());
            blocks.try_for_each(|rows| {
                reader.grid(rows.iter().map(|&row| Line { text: row.text.trim(), ..row }))
            })?
        }
        Form::Leetcode => reader.leetcode(lines)?,
        Form::Columns if size == 0 => lines.iter().try_for_each(|line| reader.columns(line))?,
        Form::Columns => filled.try_for_each(|line| reader.columns(line))?,
        Form::Jsonl => filled.try_for_each(|line| reader.object(line))?,
        Form::Numbers => reader.numbers(lines)?,
        Form::Count => return count(filled),
    }
    Ok(Listing { boards: reader.boards, is_list: true, ..Listing::default() })
}

fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
}

fn refusal(line: &Line, wanted: &str) -> Refusal {
    Refusal::part(line.number, line.text.trim(), format!("is not {wanted}"))
}

fn count<'a>(filled: impl Iterator<Item = &'a Line<'a>>) -> Result<Listing> {
    let number = |line: &Line| match line.text.trim().parse() {
        Ok(count) => Ok((line.number, count)),
        Err(_) => Err(refusal(line, "a whole number")),
    };
    match filled.take(2).map(number).collect::<Result<Vec<(usize, u128)>>>()?[..] {
        [(_, count)] => Ok(Listing { count: Some(count), has_total: true, ..Listing::default() }),
        [] => Err(Error::at_line(1, "give exactly one count").into()),
        [.., (second, _)] => Err(Error::at_line(second, "give exactly one count").into()),
    }
}

struct Reader<'a> {
    origin: i128,
    size: usize,
    allowance: &'a Allowance,
    boards: Vec<Entry>,
}

impl Reader<'_> {
    /// Refuses a text that could not be held as one board, in all the forms that it passes through.
    fn admit_board(&self, line: usize, length: usize) -> Result<()> {
        const BYTES_PER_BYTE: usize = 40;
        self.allowance.admit(line, length * BYTES_PER_BYTE)
    }

    fn add_columns(&mut self, line: usize, columns: &[i128]) -> Result<()> {
        Entry::columns(line, columns, self.origin, self.size).keep(&mut self.boards, self.allowance)
    }

    fn columns(&mut self, line: &Line) -> Result<()> {
        self.admit_board(line.number, line.text.len())?;
        let numbers: Option<Vec<i128>> =
            line.text.split_whitespace().map(|it| it.parse().ok()).collect();
        // A number alone is a count, not a short board.
        let columns = numbers.filter(|numbers| numbers.len() != 1 || self.size == 1);
        let columns = columns.ok_or_else(|| refusal(line, "a board's columns, between spaces"))?;
        self.add_columns(line.number, &columns)
    }

    fn object(&mut self, line: &Line) -> Result<()> {
        self.admit_board(line.number, line.text.len())?;
        let size = self.size;
        match serde_json::from_str(line.text.trim()) {
            Ok(JsonLine { n, columns }) if n == size => self.add_columns(line.number, &columns),
            _ => Err(refusal(line, &format!("`{{\"n\":{size},\"columns\":[...]}}`"))),
        }
    }

    fn grid<'t>(&mut self, rows: impl Iterator<Item = Line<'t>> + Clone) -> Result<()> {
        let line = rows.clone().next().map_or(1, |row| row.number);
        self.admit_board(line, rows.clone().map(|row| row.text.len() + 1).sum())?;
        let rows = rows.collect_vec();
        let texts = rows.iter().map(|row| row.text).collect_vec();
        let board = Entry::plain_grid(line, &texts, self.size);
        let board = board.map_err(|row| {
            Refusal::part(rows[row].number, texts[row], "is not a row of Q and dots")
        })?;
        board.keep(&mut self.boards, self.allowance)
    }

    fn numbers(&mut self, lines: &[Line]) -> Result<()> {
        let is_layout = |c: char| c.is_whitespace() || ",;|()[]{}\"'".contains(c);
        let size = self.size;
        let mut columns = Vec::new();
        let mut first_line = 1;
        for line in lines {
            for word in line.text.split(is_layout).filter(|word| !word.is_empty()) {
                if columns.is_empty() {
                    first_line = line.number;
                }
                // `1.0` is a number as NumPy writes it, but `1.` is more likely an ordinal.
                let number = lexer::number(word).filter(|_| size > 0 && !word.ends_with('.'));
                let cause = if size > 0 { "is not a whole number" } else { "has no row to be in" };
                columns.push(number.ok_or_else(|| Refusal::part(line.number, word, cause))?);
                if columns.len() == size {
                    self.add_columns(first_line, &std::mem::take(&mut columns))?;
                }
            }
        }
        if !columns.is_empty() {
            let left = columns.len();
            let cause = format!("the last board, from here on, has {left} of its {size} numbers");
            return Err(Error::at_line(first_line, cause).into());
        }
        if size == 0 { self.add_columns(1, &[]) } else { Ok(()) }
    }

    fn leetcode(&mut self, lines: &[Line]) -> Result<()> {
        let line_at =
            |place: usize| lines.get(place.saturating_sub(1)).map_or(1, |line| line.number);
        let text = lines.iter().map(|line| line.text.trim()).join("\n");
        // Each comma may bring a row or a board, in a list that doubles as it grows.
        self.allowance.admit(line_at(1), text.matches(',').count() * 2 * size_of::<String>())?;
        let boards: Vec<JoinedRows> = serde_json::from_str(&text).map_err(|error| {
            let cause = format!("this is not one JSON array of arrays of strings: {error}");
            Refusal::line(line_at(error.line()), cause)
        })?;
        drop(text);
        let number = line_at(1);
        boards.into_iter().try_for_each(|JoinedRows(rows)| {
            self.grid(rows.split_terminator('\n').map(|text| Line { number, text }))
        })
    }
}
