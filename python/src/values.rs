//! Reads plain Python values: numbers, squares and collections.

use crate::errors::to_python;
use nqueens_sat::Square;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyInt, PyString};

/// No collection is read past so many items, nested ones included, since it may be endless.
const MOST_ITEMS: usize = 50_000_000;
/// Ctrl-C is looked for after so many.
const ITEMS_A_LOOK: usize = 1 << 12;

pub fn wrong_type(what: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    let found = value.get_type().name().map_or("something else".into(), |name| name.to_string());
    PyTypeError::new_err(format!("{what} must be {wanted}, not {found}"))
}

pub fn is_text(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyString>() || value.is_instance_of::<PyBytes>()
}

/// Whether Python or NumPy takes it for an integer. An array has `__index__` too, but has a length.
pub fn is_integer(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyInt>()
        || (value.hasattr("__index__").unwrap_or(false) && value.len().is_err())
}

/// An integer that fits `T`. `True` is refused, since it is seldom meant as 1.
pub fn integer<T: TryFrom<i128>>(what: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let is_bool = value.is_instance_of::<PyBool>();
    match value.extract::<i128>().map(T::try_from) {
        Ok(Ok(number)) if !is_bool => Ok(number),
        _ if is_bool || !is_integer(value) => Err(wrong_type(what, "an integer", value)),
        _ if value.lt(0)? && T::try_from(-1).is_err() => {
            Err(PyValueError::new_err(format!("{what} must not be negative")))
        }
        _ => Err(PyValueError::new_err(format!("{what} is too large"))),
    }
}

/// The same for an argument that may be `None`.
pub fn optional<T: TryFrom<i128>>(what: &str, value: Option<&Bound<PyAny>>) -> PyResult<Option<T>> {
    value.map(|value| integer(what, value)).transpose()
}

/// Reads the collections of one call.
#[derive(Default)]
pub struct Reader {
    items: usize,
}

impl Reader {
    /// Each item of `collection`, as `convert` reads it.
    pub fn list<'py, T>(
        &mut self,
        what: &str,
        collection: &Bound<'py, PyAny>,
        mut convert: impl FnMut(&mut Reader, Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let refusal = || wrong_type(what, "a list or another iterable", collection);
        if is_text(collection) {
            return Err(refusal());
        }
        let mut list = Vec::new();
        for item in collection.try_iter().map_err(|_| refusal())? {
            self.count(1, collection.py())?;
            list.push(convert(self, item?)?);
        }
        Ok(list)
    }

    /// Counts `items` against the limit.
    pub fn count(&mut self, items: usize, py: Python) -> PyResult<()> {
        let looks = self.items / ITEMS_A_LOOK;
        self.items += items;
        if self.items > MOST_ITEMS {
            return Err(PyValueError::new_err(format!(
                "the input has more than {MOST_ITEMS} items"
            )));
        }
        if self.items / ITEMS_A_LOOK > looks { py.check_signals() } else { Ok(()) }
    }

    pub fn integers<T: TryFrom<i128>>(
        &mut self,
        what: &str,
        each: &str,
        collection: &Bound<PyAny>,
    ) -> PyResult<Vec<T>> {
        self.list(what, collection, |_, item| integer(each, &item))
    }
}

/// A square of a board of `size` rows, as `(row, column)`, `"row,column"` or `"b4"`.
pub fn square(value: &Bound<PyAny>, size: u32) -> PyResult<Square> {
    if let Ok(text) = value.cast::<PyString>() {
        return Square::parse(&text.to_cow()?, size).map_err(to_python);
    }
    let (Ok(2), Ok(row), Ok(column)) = (value.len(), value.get_item(0), value.get_item(1)) else {
        return Err(wrong_type("a square", "a pair (row, column), or text such as \"b4\"", value));
    };
    Ok(Square::new(integer("a square's row", &row)?, integer("a square's column", &column)?))
}

pub fn pair(square: Square) -> (u32, u32) {
    (square.row(), square.column())
}

/// The value that `name` stands for among `choices`.
pub fn choice<T>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> PyResult<T> {
    let mut names = Vec::new();
    for (known, value) in choices {
        if known == name {
            return Ok(value);
        }
        names.push(known);
    }
    Err(PyValueError::new_err(format!("{what} must be one of {}, not {name:?}", names.join(", "))))
}
