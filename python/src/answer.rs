//! Reads what is handed to a judge. A shape with two meanings is refused, never guessed at.

use crate::values::{Reader, integer, is_integer, is_text, wrong_type};
use nqueens_sat::verify::Candidate;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyMapping, PySet, PyString};

pub enum Answer {
    Text(Vec<u8>),
    Count(u128),
    Boards(Vec<Candidate>),
}

/// The bytes of a `str` or `bytes`.
pub fn text_of(value: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    match value.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes().into()),
        Err(_) => Ok(value.cast::<PyString>()?.to_cow()?.as_bytes().into()),
    }
}

impl Answer {
    /// An answer for a board of `size` rows.
    pub fn read(value: &Bound<PyAny>, size: usize) -> PyResult<Answer> {
        if is_text(value) {
            return text_of(value).map(Answer::Text);
        } else if is_integer(value) {
            return integer("a count", value).map(Answer::Count);
        } else if value.cast::<PyMapping>().is_ok() || value.try_iter().is_err() {
            return Err(wrong_type("the answer", "a list of boards, a count or text", value));
        }
        let mut reader = Reader::default();
        // Each is read as it comes, since a generator may change its board afterwards.
        let items = reader.list("the answer", value, |reader, item| {
            match Row::read_plain(reader, &item)? {
                Some(row) => Ok(Item::Row(row)),
                None => board(reader, &item).map(Item::Board),
            }
        })?;
        let mut rows = Vec::new();
        let mut boards = Vec::new();
        for item in items {
            match item {
                Item::Row(row) => rows.push(row),
                Item::Board(board) => boards.push(board),
            }
        }
        if !rows.is_empty() && !boards.is_empty() {
            return Err(PyValueError::new_err(
                "the answer mixes boards with single numbers or strings",
            ));
        } else if !rows.is_empty() {
            refuse_if_unordered(value)?;
            return Ok(Answer::Boards(vec![candidate(rows)?]));
        } else if size > 2 && boards.len() == size && boards.iter().all(|it| may_be_row(it, size)) {
            return Err(PyValueError::new_err(
                "this may be one board and not a list of boards: give a grid inside a list, or give each row's column",
            ));
        }
        Ok(Answer::Boards(boards))
    }
}

/// An item of an answer, which is a list of boards or else one board.
enum Item {
    Board(Candidate),
    Row(Row),
}

enum Row {
    Column(i64),
    Marks(String),
}

impl Row {
    /// `None` unless it is a number or a string.
    fn read_plain(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Option<Row>> {
        if let Ok(marks) = value.cast::<PyString>() {
            let marks = marks.to_cow()?.into_owned();
            // Eight characters take the memory of one number.
            reader.count(marks.len() / 8, value.py())?;
            return Ok(Some(Row::Marks(marks)));
        } else if !is_integer(value) && value.try_iter().is_ok() {
            return Ok(None);
        }
        Ok(Some(Row::Column(integer("a column", value)?)))
    }

    /// Also a row of a grid: characters, or 0 and 1.
    fn read(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Row> {
        if let Some(row) = Row::read_plain(reader, value)? {
            return Ok(row);
        }
        let marks = reader.list("a row", value, |_, cell| match cell.extract::<char>() {
            Ok(mark) => Ok(mark),
            Err(_) if cell.eq(0)? => Ok('.'),
            Err(_) if cell.eq(1)? => Ok('Q'),
            Err(_) => Err(PyValueError::new_err(
                "a grid's square must be a character, 0 or 1; in place of (row, column) pairs, give each row's column",
            )),
        })?;
        Ok(Row::Marks(marks.into_iter().collect()))
    }
}

fn board(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Candidate> {
    refuse_if_unordered(value)?;
    candidate(reader.list("a board", value, |reader, row| Row::read(reader, &row))?)
}

/// A set has no rows, and a dictionary would be read as its keys.
fn refuse_if_unordered(board: &Bound<PyAny>) -> PyResult<()> {
    let is_set = board.is_instance_of::<PySet>() || board.is_instance_of::<PyFrozenSet>();
    if is_set || board.cast::<PyMapping>().is_ok() {
        return Err(wrong_type("a board", "a sequence of its rows", board));
    }
    Ok(())
}

fn candidate(rows: Vec<Row>) -> PyResult<Candidate> {
    let mut columns = Vec::new();
    let mut marks = Vec::new();
    for row in rows {
        match row {
            Row::Column(column) => columns.push(column),
            Row::Marks(row) => marks.push(row),
        }
    }
    match (columns.is_empty(), marks.is_empty()) {
        (_, true) => Ok(Candidate::Columns(columns)),
        (true, false) => Ok(Candidate::Rows(marks)),
        (false, false) => Err(PyValueError::new_err("a board mixes columns with rows of marks")),
    }
}

/// Whether a supposed board is more likely one row of a grid, or one queen's (row, column).
fn may_be_row(board: &Candidate, size: usize) -> bool {
    match board {
        Candidate::Columns(numbers) if numbers.len() == size => {
            numbers.iter().all(|it| matches!(it, 0 | 1))
        }
        Candidate::Columns(numbers) => numbers.len() == 2,
        Candidate::Rows(rows) => rows.iter().all(|row| row.chars().count() == 1),
        _ => false,
    }
}
