//! Reads an answer in one stated form, and in no other.

use super::{Entry, Line, Listing, Refusal, Result};
use crate::Error;
use itertools::Itertools;

/// A form that an answer must have, with no label or remark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Form {
    /// Rows of Q and dots, with a blank line between boards.
    Board,
    /// One JSON array of arrays of strings.
    Leetcode,
    /// A line a board: each row's column, between spaces.
    Columns,
    /// A JSON object a line, with `n` and `columns`.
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

pub(super) fn read(lines: &[Line], form: Form, origin: i128, size: usize) -> Result<Listing> {
    let lines = lines.iter().map(|&line| Line { text: line.text.trim(), ..line }).collect_vec();
    // The board of no rows is written as an empty line, or as nothing.
    let filled = || lines.iter().filter(|line| !line.text.is_empty());
    let columns = |line: &Line| {
        let numbers: Option<Vec<i128>> =
            line.text.split_whitespace().map(|it| it.parse().ok()).collect();
        // A number alone is a count, not a short board.
        let columns = numbers.filter(|numbers| numbers.len() != 1 || size == 1);
        let columns = columns.ok_or_else(|| refusal(line, "a board's columns, between spaces"))?;
        Ok(Entry::columns(line.number, &columns, origin, size))
    };
    let object = |line: &Line| match serde_json::from_str(line.text) {
        Ok(JsonLine { n, columns }) if n == size => {
            Ok(Entry::columns(line.number, &columns, origin, size))
        }
        _ => Err(refusal(line, &format!("`{{\"n\":{size},\"columns\":[...]}}`"))),
    };
    let boards: Result<Vec<Entry>> = match form {
        Form::Board if size == 0 && filled().next().is_none() => Ok(vec![grid(&[], size)?]),
        Form::Board => {
            let blocks = lines.split(|line| line.text.is_empty()).filter(|rows| !rows.is_empty());
            blocks.map(|rows| grid(rows, size)).collect()
        }
        Form::Leetcode => leetcode(&lines, size),
        Form::Columns if size == 0 => lines.iter().map(columns).collect(),
        Form::Columns => filled().map(columns).collect(),
        Form::Jsonl => filled().map(object).collect(),
        Form::Numbers => numbers(&lines, origin, size),
        Form::Count => {
            let count =
                |line: &Line| line.text.parse().map_err(|_| refusal(line, "a whole number"));
            let [count] = filled().map(count).collect::<Result<Vec<u128>>>()?[..] else {
                let line = filled().nth(1).map_or(1, |second| second.number);
                return Err(Error::at_line(line, "give exactly one count").into());
            };
            return Ok(Listing { count: Some(count), has_total: true, ..Listing::default() });
        }
    };
    Ok(Listing { boards: boards?, is_list: true, ..Listing::default() })
}

fn refusal(line: &Line, wanted: &str) -> Refusal {
    Refusal::part(line.number, line.text, format!("is not {wanted}"))
}

fn grid(rows: &[Line], size: usize) -> Result<Entry> {
    let line = rows.first().map_or(1, |row| row.number);
    let texts = rows.iter().map(|row| row.text).collect_vec();
    Entry::plain_grid(line, &texts, size).map_err(|row| refusal(&rows[row], "a row of Q and dots"))
}

fn numbers(lines: &[Line], origin: i128, size: usize) -> Result<Vec<Entry>> {
    let is_layout = |c: char| c.is_whitespace() || ",;|()[]{}".contains(c);
    let mut boards = Vec::new();
    let mut columns = Vec::new();
    let mut first_line = 1;
    for line in lines {
        for word in line.text.split(is_layout).filter(|word| !word.is_empty()) {
            if columns.is_empty() {
                first_line = line.number;
            }
            let not_a_number = |_| Refusal::part(line.number, word, "is not a whole number");
            columns.push(word.parse().map_err(not_a_number)?);
            if columns.len() == size {
                boards.push(Entry::columns(first_line, &columns, origin, size));
                columns.clear();
            }
        }
    }
    if !columns.is_empty() {
        let left = columns.len();
        let cause = format!("the last board, from here on, has {left} of its {size} numbers");
        return Err(Error::at_line(first_line, cause).into());
    }
    Ok(if size == 0 { vec![Entry::columns(1, &[], origin, size)] } else { boards })
}

fn leetcode(lines: &[Line], size: usize) -> Result<Vec<Entry>> {
    let line_at = |place: usize| lines.get(place.saturating_sub(1)).map_or(1, |line| line.number);
    let text = lines.iter().map(|line| line.text).join("\n");
    let boards: Vec<Vec<String>> = serde_json::from_str(&text).map_err(|error| {
        let cause = format!("this is not one JSON array of arrays of strings: {error}");
        Refusal::line(line_at(error.line()), cause)
    })?;
    let number = line_at(1);
    let board = |rows: &Vec<String>| {
        grid(&rows.iter().map(|text| Line { number, text }).collect_vec(), size)
    };
    boards.iter().map(board).collect()
}
