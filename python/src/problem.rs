//! `Problem`.

use crate::errors::{about_path, os_error, to_python};
use crate::running::wait_for;
use crate::values::{Reader, integer, is_integer, optional, pair, square, wrong_type};
use nqueens_sat::render::{Figure, Format, embeddable};
use nqueens_sat::{Diagonal, ProblemFile, Square, Stop};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::{fs::File, path::PathBuf, sync::Arc};

type Pairs = Vec<(u32, u32)>;

/// A board of `n` rows, with given queens, blocked squares and excluded diagonals.
///
/// A square is `(row, column)` from 0 at the top left, or chess notation. A diagonal is
/// `"sum:K"`, on which row + column is K, or `"diff:K"`, on which row - column is.
///
/// >>> nauck = nq.Problem(8, queens=["b4", (3, 3)])
/// >>> nauck.queens
/// [(3, 3), (4, 1)]
/// >>> nq.count(nauck)
/// 2
#[pyclass(module = "nqueens_sat", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Problem(Arc<nqueens_sat::Problem>);

/// A `Problem`, or the size of an empty board.
pub fn problem_of(value: &Bound<PyAny>) -> PyResult<Arc<nqueens_sat::Problem>> {
    if let Ok(problem) = value.cast::<Problem>() {
        return Ok(Arc::clone(&problem.get().0));
    }
    if !is_integer(value)? {
        return Err(wrong_type("the problem", "a Problem or a board size", value));
    }
    nqueens_sat::Problem::new(integer("the board size", value)?).map(Arc::new).map_err(to_python)
}

impl From<&Arc<nqueens_sat::Problem>> for Problem {
    fn from(problem: &Arc<nqueens_sat::Problem>) -> Problem {
        Problem(Arc::clone(problem))
    }
}

#[pymethods]
impl Problem {
    #[new]
    #[pyo3(signature = (n, queens=None, blocks=None, diagonals=None))]
    fn new(
        n: &Bound<PyAny>,
        queens: Option<&Bound<PyAny>>,
        blocks: Option<&Bound<PyAny>>,
        diagonals: Option<&Bound<PyAny>>,
    ) -> PyResult<Problem> {
        let size = integer("the board size", n)?;
        let mut builder = nqueens_sat::Problem::builder(size);
        let mut reader = Reader::default();
        let square = |_: &mut Reader, item: Bound<PyAny>| square(&item, size);
        if let Some(queens) = queens {
            builder = builder.queens(reader.list("queens", queens, square)?);
        }
        if let Some(blocks) = blocks {
            builder = builder.blocks(reader.list("blocks", blocks, square)?);
        }
        if let Some(diagonals) = diagonals {
            builder = builder
                .exclude_diagonals(reader.list("diagonals", diagonals, |_, it| diagonal(&it))?);
        }
        Ok(Problem(Arc::new(builder.build().map_err(to_python)?)))
    }

    /// Reads a problem file: JSON, CSPLib parameters, ASP facts, a drawn grid, or our CNF.
    ///
    /// `first_diagonals` keeps only so many of the file's diagonals.
    ///
    /// >>> _ = pathlib.Path("drawn.txt").write_text(".Q..\n....\n..x.\n....")
    /// >>> nq.Problem.read("drawn.txt")
    /// Problem(4, queens=[(0, 1)], blocks=[(2, 2)])
    #[staticmethod]
    #[pyo3(signature = (path, *, first_diagonals=None))]
    fn read(
        py: Python,
        path: PathBuf,
        first_diagonals: Option<&Bound<PyAny>>,
    ) -> PyResult<Problem> {
        let first_diagonals = optional("first_diagonals", first_diagonals)?;
        // Opening a named pipe waits for its writer, so Ctrl-C must be able to end that too.
        let read = move || {
            let file = File::open(&path).map_err(|error| os_error(error, &path))?;
            ProblemFile::read(file, first_diagonals).map_err(|error| about_path(error, &path))
        };
        let file = wait_for(py, &Stop::new(), read)??;
        file.refuse_unless_all_boards().map_err(to_python)?;
        for warning in file.warnings {
            py.import("warnings")?
                .call_method1("warn", (warning, py.get_type::<PyUserWarning>()))?;
        }
        Ok(Problem(Arc::new(file.problem)))
    }

    /// The number of rows, and of columns.
    #[getter]
    fn n(&self) -> u32 {
        self.0.size()
    }

    /// The given queens, sorted.
    #[getter]
    fn queens(&self) -> Pairs {
        pairs(self.0.queens())
    }

    /// The blocked squares, sorted.
    #[getter]
    fn blocks(&self) -> Pairs {
        pairs(self.0.blocks())
    }

    /// The excluded diagonals, sorted.
    #[getter]
    fn diagonals(&self) -> Vec<String> {
        self.0.diagonals().iter().map(Diagonal::to_string).collect()
    }

    /// The problem as a JSON problem file, which the command line reads too.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn __getnewargs__(&self) -> (u32, Pairs, Pairs, Vec<String>) {
        (self.n(), self.queens(), self.blocks(), self.diagonals())
    }

    pub fn __repr__(&self) -> String {
        let parts = [
            ("queens", format!("{:?}", self.queens())),
            ("blocks", format!("{:?}", self.blocks())),
            ("diagonals", format!("{:?}", self.diagonals())),
        ];
        let parts = parts.iter().filter(|(_, list)| list != "[]");
        let arguments: String = parts.map(|(name, list)| format!(", {name}={list}")).collect();
        format!("Problem({}{arguments})", self.n())
    }

    /// The picture for a notebook, or None if the board is too large for one.
    fn _repr_svg_(&self) -> Option<String> {
        picture(Figure::new(&self.0))
    }
}

/// A figure for a notebook, unless its board is too large for one.
pub fn picture(figure: Figure) -> Option<String> {
    let svg = figure.notation(Default::default()).draw(Format::Svg, false).ok()?;
    Some(embeddable(&svg))
}

fn pairs(squares: &[Square]) -> Pairs {
    squares.iter().copied().map(pair).collect()
}

fn diagonal(value: &Bound<PyAny>) -> PyResult<Diagonal> {
    let text = value
        .cast::<PyString>()
        .map_err(|_| wrong_type("a diagonal", "text such as \"sum:3\"", value))?;
    text.to_cow()?.parse().map_err(to_python)
}
