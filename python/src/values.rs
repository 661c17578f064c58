//! Reads plain Python values: numbers, squares and collections.

use crate::errors::to_python;
use nqueens_sat::Square;
use pyo3::PyTypeInfo;
use pyo3::exceptions::{PyException, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyInt, PyList, PyMapping, PyString, PyTuple};

/// No collection is read past so many items, nested ones included, since it may be endless.
const MOST_ITEMS: usize = 50_000_000;
/// After so many, other threads get a turn and Ctrl-C is looked for.
const ITEMS_PER_LOOK: usize = 1 << 12;

pub fn wrong_type(what: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    let found = value.get_type().name().map_or("something else".into(), |name| name.to_string());
    PyTypeError::new_err(format!("{what} must be {wanted}, not {found}"))
}

/// `None` if a value lacks what was tried on it. Trying may run Python code, and Ctrl-C during that
/// says nothing about the value.
pub fn attempt<T>(py: Python, tried: PyResult<T>) -> PyResult<Option<T>> {
    match tried {
        Err(error) if error.is_instance_of::<PyException>(py) => Ok(None),
        other => other.map(Some),
    }
}

pub fn is_text(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
}

fn is_list_or_tuple(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>()
}

/// PyO3's own test drops any exception that comes up meanwhile, Ctrl-C included.
pub fn is_mapping(value: &Bound<PyAny>) -> PyResult<bool> {
    Ok(!is_list_or_tuple(value) && value.is_instance(&PyMapping::type_object(value.py()))?)
}

pub fn is_iterable(value: &Bound<PyAny>) -> PyResult<bool> {
    Ok(is_list_or_tuple(value) || attempt(value.py(), value.try_iter())?.is_some())
}

/// Whether Python or NumPy takes it for an integer. An array has `__index__` too, but has a length.
pub fn is_integer(value: &Bound<PyAny>) -> PyResult<bool> {
    if value.is_instance_of::<PyInt>() || is_list_or_tuple(value) {
        return Ok(value.is_instance_of::<PyInt>());
    }
    Ok(value.hasattr("__index__")? && attempt(value.py(), value.len())?.is_none())
}

/// An integer that fits `T`. `True` is refused, since it is seldom meant as 1.
pub fn integer<T: TryFrom<i128>>(what: &str, value: &Bound<PyAny>) -> PyResult<T> {
    let is_bool = value.is_instance_of::<PyBool>();
    match attempt(value.py(), value.extract::<i128>())?.map(T::try_from) {
        Some(Ok(number)) if !is_bool => Ok(number),
        _ if is_bool || !is_integer(value)? => Err(wrong_type(what, "an integer", value)),
        _ if value.lt(0)? && T::try_from(-1).is_err() => {
            Err(PyValueError::new_err(format!("{what} must not be negative")))
        }
        _ => Err(PyValueError::new_err(format!("{what} is too large"))),
    }
}

/// What was `extracted` from the argument `what`. A huge value is a `ValueError`, as other bad ones are.
pub fn within_range<T>(what: &str, py: Python, extracted: PyResult<T>) -> PyResult<T> {
    extracted.map_err(|error| match error.is_instance_of::<PyOverflowError>(py) {
        true => PyValueError::new_err(format!("{what} is too large")),
        false => error,
    })
}

/// A real number, or `None`.
pub fn real(what: &str, value: Option<&Bound<PyAny>>) -> PyResult<Option<f64>> {
    value.map(|value| within_range(what, value.py(), value.extract())).transpose()
}

/// Reads an integer argument that may be `None`.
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
        for item in attempt(collection.py(), collection.try_iter())?.ok_or_else(refusal)? {
            self.count(1, collection.py())?;
            list.push(convert(self, item?)?);
        }
        Ok(list)
    }

    /// Counts `items` against the limit.
    pub fn count(&mut self, items: usize, py: Python) -> PyResult<()> {
        let looks = self.items / ITEMS_PER_LOOK;
        self.items += items;
        if self.items > MOST_ITEMS {
            return Err(PyValueError::new_err(format!(
                "the input has more than {MOST_ITEMS} items"
            )));
        }
        if self.items / ITEMS_PER_LOOK == looks {
            return Ok(());
        }
        py.detach(|| ());
        py.check_signals()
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
    let parts = || Ok((value.len()?, value.get_item(0)?, value.get_item(1)?));
    let Some((2, row, column)) = attempt(value.py(), parts())? else {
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

/// The value that has this `name` on the command line too.
pub fn named<T: clap::ValueEnum>(what: &str, name: &str) -> PyResult<T> {
    let with_name = |value: &T| Some((value.to_possible_value()?.get_name().into(), value.clone()));
    choice(what, name, T::value_variants().iter().filter_map(with_name))
}

/// A value of the library's as Python's dictionaries and lists.
pub fn from_json<'py>(
    py: Python<'py>,
    value: &impl serde::Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(value).map_err(|it| PyValueError::new_err(it.to_string()))?;
    py.import("json")?.call_method1("loads", (text,))
}

/// The argument `seed`, or else one that is drawn.
pub fn seed_or_drawn(seed: Option<&Bound<PyAny>>) -> PyResult<u64> {
    // Python's generator is reseeded after a fork, and ours is not.
    let drawn =
        || Python::attach(|py| py.import("secrets")?.call_method1("randbits", (32,))?.extract());
    optional("seed", seed)?.map_or_else(drawn, Ok)
}
