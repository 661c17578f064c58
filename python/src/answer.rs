//! Reads what is handed to a judge. A shape with two meanings is refused, never guessed at.

use crate::values::{
    Reader, attempt, integer, is_integer, is_iterable, is_mapping, is_text, wrong_type,
};
use nqueens_sat::verify::Candidate;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyFrozenSet, PySet, PyString};

pub enum AnswerValue {
    Text(Vec<u8>),
    Count(u128),
    Boards(Vec<Candidate>),
}

/// The bytes of a `str`, `bytes` or `bytearray`.
pub fn text_of(value: &Bound<PyAny>) -> PyResult<Vec<u8>> {
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().into());
    } else if let Ok(bytes) = value.cast::<PyByteArray>() {
        return Ok(bytes.to_vec());
    }
    Ok(value.cast::<PyString>()?.to_cow()?.as_bytes().into())
}

impl AnswerValue {
    /// An answer for a board of `size` rows.
    pub fn read(value: &Bound<PyAny>, size: usize) -> PyResult<AnswerValue> {
        let mut reader = Reader::default();
        if is_text(value) {
            return text_of(value).map(AnswerValue::Text);
        } else if is_integer(value)? {
            return integer("a count", value).map(AnswerValue::Count);
        } else if is_mapping(value)? {
            return Ok(AnswerValue::Boards(vec![board(&mut reader, value)?]));
        } else if !is_iterable(value)? {
            return Err(wrong_type("the answer", "a list of boards, a count or text", value));
        }
        let mut rows = Vec::new();
        let mut boards = Vec::new();
        // Each is read as it comes, since a generator may change its board afterwards.
        reader.list("the answer", value, |reader, item| {
            match Row::read_plain(reader, &item)? {
                Some(row) => rows.push(row),
                None => boards.push(board(reader, &item)?),
            }
            Ok(())
        })?;
        if !rows.is_empty() && !boards.is_empty() {
            return Err(PyValueError::new_err(
                "the answer mixes boards with single numbers or strings",
            ));
        } else if !rows.is_empty() {
            return Ok(AnswerValue::Boards(vec![candidate(rows, value)?]));
        } else if let Some(queens) = as_one_board(&boards, size) {
            return Ok(AnswerValue::Boards(vec![Candidate::Queens(queens)]));
        } else if size > 2 && boards.len() == size && boards.iter().all(|it| may_be_row(it, size)) {
            return Err(PyValueError::new_err(
                "this may be one board and not a list of boards: give a grid inside a list, or give each row's column",
            ));
        }
        Ok(AnswerValue::Boards(boards))
    }
}

/// Each row's column, of a board that is given so, as (row, column) pairs, or as a dictionary.
pub fn columns_of(value: &Bound<PyAny>) -> PyResult<Vec<u32>> {
    let refusal = |cause: &str| PyValueError::new_err(format!("a board {cause}"));
    let columns = match board(&mut Reader::default(), value)? {
        Candidate::Columns(columns) => columns,
        Candidate::Queens(mut queens) => {
            queens.sort_unstable();
            if !queens.iter().zip(0..).all(|(&[row, _], wanted)| row == wanted) {
                return Err(refusal("needs one queen in each row, from row 0 on"));
            }
            queens.into_iter().map(|[_, column]| column).collect()
        }
        _ => return Err(wrong_type("a board", "each row's column, pairs or a dictionary", value)),
    };
    let column = |column: i64| {
        column.try_into().map_err(|_| refusal("has a column that is negative or too large"))
    };
    columns.into_iter().map(column).collect()
}

/// An item of a board.
enum Row {
    Column(i64),
    Marks(String),
    /// A queen's row and column.
    Pair([i64; 2]),
}

impl Row {
    /// `None` unless it is a number or a string.
    fn read_plain(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Option<Row>> {
        if let Ok(marks) = value.cast::<PyString>() {
            let marks = marks.to_cow()?.into_owned();
            // Eight characters take the memory of one number.
            reader.count(marks.len() / 8, value.py())?;
            return Ok(Some(Row::Marks(marks)));
        } else if !is_integer(value)? && is_iterable(value)? {
            return Ok(None);
        }
        Ok(Some(Row::Column(integer("a column", value)?)))
    }

    /// Also a pair, or a row of a grid: characters, or 0 and 1.
    fn read(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Row> {
        if let Some(row) = Row::read_plain(reader, value)? {
            return Ok(row);
        }
        let cells = reader.list("a row", value, |_, cell| Ok(cell))?;
        let marks: Option<String> = cells.iter().map(mark).collect::<PyResult<_>>()?;
        match (&cells[..], marks) {
            // `(0, 1)` may also be a row of a board of 2, which is wrong under either reading.
            ([row, column], _) if is_number(row)? => {
                Ok(Row::Pair([integer("a row", row)?, integer("a column", column)?]))
            }
            (_, Some(marks)) => Ok(Row::Marks(marks)),
            (_, None) => Err(PyValueError::new_err("a grid's square must be a character, 0 or 1")),
        }
    }
}

/// Not `True` or `False`, which are squares of a grid.
fn is_number(cell: &Bound<PyAny>) -> PyResult<bool> {
    Ok(is_integer(cell)? && !cell.is_instance_of::<PyBool>())
}

/// What stands on a square of a grid. `None` if it is no such thing.
fn mark(cell: &Bound<PyAny>) -> PyResult<Option<char>> {
    Ok(match attempt(cell.py(), cell.extract::<char>())? {
        Some(mark) => Some(mark),
        None if cell.eq(0)? => Some('.'),
        None if cell.eq(1)? => Some('Q'),
        None => None,
    })
}

fn board(reader: &mut Reader, value: &Bound<PyAny>) -> PyResult<Candidate> {
    if is_mapping(value)? {
        let queens = reader.list("a board", &value.call_method0("items")?, |_, entry| {
            let (row, column): (Bound<PyAny>, Bound<PyAny>) = entry.extract()?;
            Ok([integer("a board's key, its row,", &row)?, integer("a column", &column)?])
        })?;
        return Ok(Candidate::Queens(queens));
    }
    let rows = reader.list("a board", value, |reader, row| Row::read(reader, &row))?;
    candidate(rows, value)
}

/// The board that has these `rows`, which were read from `source`.
fn candidate(rows: Vec<Row>, source: &Bound<PyAny>) -> PyResult<Candidate> {
    let (mut columns, mut marks, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        match row {
            Row::Column(column) => columns.push(column),
            Row::Marks(row) => marks.push(row),
            Row::Pair(pair) => pairs.push(pair),
        }
    }
    // Only pairs say which row they are for, so only they may come in any order.
    let is_set = source.is_instance_of::<PySet>() || source.is_instance_of::<PyFrozenSet>();
    match (&columns[..], &marks[..], &pairs[..]) {
        ([], [], [_, ..]) => Ok(Candidate::Queens(pairs)),
        _ if is_set => Err(wrong_type("a board", "a sequence of its rows", source)),
        (_, [], []) => Ok(Candidate::Columns(columns)),
        ([], _, []) => Ok(Candidate::Rows(marks)),
        _ => Err(PyValueError::new_err("a board mixes columns, pairs and rows of marks")),
    }
}

/// The queens, if the supposed boards are the (row, column) pairs of one.
fn as_one_board(boards: &[Candidate], size: usize) -> Option<Vec<[i64; 2]>> {
    let pair = |board: &Candidate| match board {
        Candidate::Columns(numbers) => numbers[..].try_into().ok(),
        _ => None,
    };
    let may_be_pairs = !matches!(size, 0 | 2) && boards.len() == size;
    may_be_pairs.then(|| boards.iter().map(pair).collect())?
}

/// Whether a supposed board is more likely one row of a grid.
fn may_be_row(board: &Candidate, size: usize) -> bool {
    match board {
        Candidate::Columns(numbers) => {
            numbers.len() == size && numbers.iter().all(|it| matches!(it, 0 | 1))
        }
        Candidate::Rows(rows) => rows.iter().all(|row| row.chars().count() == 1),
        _ => false,
    }
}
