//! Reads an answer in one stated form, as `solve` or `count` writes it, and in no other.

use super::{Entry, Listing};
use crate::run::quoted;
use crate::{Error, Result};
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
    /// A line a board: each row's column, between spaces.
    Columns,
    /// A JSON object a line, with `n` and `columns`.
    Jsonl,
    /// One whole number.
    Count,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonLine {
    n: usize,
    columns: Vec<i128>,
}

pub(super) fn read(text: &str, form: Form, origin: i128, size: usize) -> Result<Listing> {
    let lines = (1..).zip(text.lines().map(str::trim)).collect_vec();
    // The board of no rows is written as an empty line, or as nothing.
    let filled = || lines.iter().copied().filter(|(_, line)| !line.is_empty());
    let refusal = |line: usize, found: &str, wanted: &str| {
        Error::at_line(line, format!("{} is not {wanted}", quoted(found)))
    };
    let grid = |rows: &[(usize, &str)]| {
        if let Some(&(line, row)) =
            rows.iter().find(|(_, row)| row.contains(|c| c != 'Q' && c != '.'))
        {
            return Err(refusal(line, row, "a row of Q and dots"));
        }
        let cells = rows.iter().map(|(_, row)| row.chars().collect_vec()).collect_vec();
        let line = rows.first().map_or(1, |row| row.0);
        Ok(Entry::grid(line, &cells.iter().map(Vec::as_slice).collect_vec(), |c| c == 'Q', size))
    };
    let boards: Result<Vec<Entry>> = match form {
        Form::Board if size == 0 && filled().next().is_none() => Ok(vec![grid(&[])?]),
        Form::Board => lines
            .split(|(_, line)| line.is_empty())
            .filter(|rows| !rows.is_empty())
            .map(grid)
            .collect(),
        Form::Leetcode => {
            let boards: Vec<Vec<String>> = serde_json::from_str(text).map_err(|error| {
                Error::at_line(
                    error.line(),
                    format!("this is not one JSON array of arrays of strings: {error}"),
                )
            })?;
            boards
                .iter()
                .map(|rows| grid(&rows.iter().map(|row| (1, row.as_str())).collect_vec()))
                .collect()
        }
        Form::Columns => (lines.iter().filter(|(_, line)| size == 0 || !line.is_empty()))
            .map(|&(line, content)| {
                match content.split_whitespace().map(str::parse).collect::<Result<Vec<i128>, _>>() {
                    // A number alone is a count, not a short board.
                    Ok(columns) if columns.len() != 1 || size == 1 => {
                        Ok(Entry::columns(line, &columns, origin, size))
                    }
                    _ => Err(refusal(line, content, "a board's columns, between spaces")),
                }
            })
            .collect(),
        Form::Jsonl => filled()
            .map(|(line, content)| match serde_json::from_str(content) {
                Ok(JsonLine { n, columns }) if n == size => {
                    Ok(Entry::columns(line, &columns, origin, size))
                }
                _ => Err(refusal(line, content, &format!("`{{\"n\":{size},\"columns\":[...]}}`"))),
            })
            .collect(),
        Form::Count => {
            if let Some((line, other)) = filled().find(|(_, line)| line.parse::<u128>().is_err()) {
                return Err(refusal(line, other, "a whole number"));
            }
            let count = filled().exactly_one().ok().and_then(|(_, only)| only.parse().ok());
            let line = filled().nth(1).map_or(1, |second| second.0);
            let count = Some(count.ok_or_else(|| Error::at_line(line, "give exactly one count"))?);
            return Ok(Listing { count, has_total: true, ..Listing::default() });
        }
    };
    Ok(Listing { boards: boards?, ..Listing::default() })
}
