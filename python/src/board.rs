//! `Board`.

use crate::answer::columns_of;
use crate::errors::to_python;
use crate::problem::{Problem, picture, problem_of};
use nqueens_sat::render::{Figure, Format, Renderer};
use nqueens_sat::{Solution, Square};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyIterator, PyTuple};
use std::sync::Arc;

/// A solution that the rules have accepted.
///
/// It acts as the tuple of each row's column: it iterates, indexes, compares and hashes as that.
/// Where only a real tuple will do, as for `json.dumps`, use `columns`. It can also be made from
/// (row, column) pairs, or from a dictionary of each row's column.
///
/// >>> board = nq.Board(4, [1, 3, 0, 2])
/// >>> tuple(board), board[0], board == (1, 3, 0, 2)
/// ((1, 3, 0, 2), 1, True)
/// >>> print(board)
/// .Q..
/// ...Q
/// Q...
/// ..Q.
#[pyclass(module = "nqueens_sat", frozen, sequence)]
pub struct Board {
    problem: Arc<nqueens_sat::Problem>,
    solution: Solution,
    /// Each row's column, from 0.
    #[pyo3(get)]
    columns: Py<PyTuple>,
}

impl Board {
    pub fn of(
        py: Python,
        problem: &Arc<nqueens_sat::Problem>,
        solution: Solution,
    ) -> PyResult<Board> {
        let columns = PyTuple::new(py, solution.columns())?.unbind();
        Ok(Board { problem: Arc::clone(problem), solution, columns })
    }
}

/// The solution of `problem` that `board` is. Anything else is a `ValueError`.
pub fn solution_of(problem: &nqueens_sat::Problem, board: &Bound<PyAny>) -> PyResult<Solution> {
    Solution::new(problem, columns_of(board)?).map_err(to_python)
}

#[pymethods]
impl Board {
    #[new]
    fn new(problem: &Bound<PyAny>, columns: &Bound<PyAny>) -> PyResult<Board> {
        let problem = problem_of(problem)?;
        Board::of(columns.py(), &problem, solution_of(&problem, columns)?)
    }

    /// The rows as Q and dots, as LeetCode 51 has them.
    #[getter]
    fn rows(&self) -> PyResult<Vec<String>> {
        let mut text = Vec::new();
        let mut renderer = Renderer::new(Format::Board, &self.problem, false).map_err(to_python)?;
        renderer.board(&self.solution, &mut text).map_err(to_python)?;
        Ok(String::from_utf8_lossy(&text).lines().map(String::from).collect())
    }

    /// The row whose queen is in this column, as `tuple.index` gives it.
    #[pyo3(signature = (*arguments))]
    fn index<'py>(&self, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        self.columns.bind(arguments.py()).call_method1("index", arguments)
    }

    /// The number of queens in this column.
    #[pyo3(signature = (column, /))]
    fn count<'py>(&self, column: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.columns.bind(column.py()).call_method1("count", (column,))
    }

    fn __len__(&self) -> usize {
        self.solution.columns().len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.columns.bind(py).try_iter()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.columns.bind(index.py()).as_any().get_item(index)
    }

    fn __richcmp__<'py>(
        &self,
        other: &Bound<'py, PyAny>,
        op: CompareOp,
    ) -> PyResult<Bound<'py, PyAny>> {
        // If `other` is a board, Python asks it in turn, and it compares the two tuples.
        self.columns.bind(other.py()).rich_compare(other, op)
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.columns.bind(py).hash()
    }

    fn __getnewargs__(&self, py: Python) -> (Problem, Py<PyTuple>) {
        (Problem::from(&self.problem), self.columns.clone_ref(py))
    }

    fn __repr__(&self, py: Python) -> String {
        format!("<Board {}>", self.columns.bind(py))
    }

    /// The grid, or the columns of a board that is too large for one.
    fn __str__(&self) -> String {
        self.rows().map_or_else(|_| self.solution.to_string(), |rows| rows.join("\n"))
    }

    /// The picture for a notebook, or None if the board is too large for one.
    fn _repr_svg_(&self) -> Option<String> {
        let places = (0..).zip(self.solution.columns());
        let queens: Vec<Square> = places.map(|(row, &column)| Square::new(row, column)).collect();
        picture(Figure::new(&self.problem).queens(&queens))
    }
}
