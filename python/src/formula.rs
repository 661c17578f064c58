//! `encode` and `Formula`.

use crate::board::{Board, solution_of};
use crate::errors::{about_path, os_error, to_python};
use crate::problem::problem_of;
use crate::running::{run, wait_for};
use crate::values::{Reader, integer, named, pair};
use nqueens_sat::{Export, Problem, Square, StagedFile, Stop};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::{path::PathBuf, sync::Arc};

/// More clauses, as Python lists, would take gigabytes.
const LISTED_CLAUSES: u64 = 15_000_000;

/// The problem as a formula, for any solver. By default it has exactly one model for each board.
///
/// `amo` chooses how "at most one queen on this line" is written. `implied` adds "at least one
/// queen a column", which helps most solvers. `lean` leaves out the definitions of auxiliary
/// variables. `unique` leaves one board of each class under rotation and reflection.
///
/// >>> formula = nq.encode(4)
/// >>> formula.clauses[:2], formula.variable(1, 2)
/// ([[1, 2, 3, 4], [-1, -2]], 7)
/// >>> board = formula.board([-1, 2, 8, 9, 15])
/// >>> board, formula.blocking_clause(board)
/// (<Board (1, 3, 0, 2)>, [-2, -8, -9, -15])
#[pyfunction]
#[pyo3(signature = (problem, amo="auto", *, implied=false, lean=false, unique=false))]
pub fn encode(
    problem: &Bound<PyAny>,
    amo: &str,
    implied: bool,
    lean: bool,
    unique: bool,
) -> PyResult<Formula> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let amo = named("amo", amo)?;
    let export = Export::new().amo(amo).implied(implied).lean(lean).unique(unique);
    run(py, &Stop::new(), move || {
        let formula = Arc::new(export.formula(&problem)?);
        Ok(Formula { problem, export, formula })
    })
}

/// A problem's formula. The open squares are variables 1 and up, row by row.
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Formula {
    problem: Arc<Problem>,
    export: Export,
    formula: Arc<nqueens_sat::Formula>,
}

#[pymethods]
impl Formula {
    /// A new list of the clauses, each a list of literals as PySAT takes them.
    #[getter]
    fn clauses<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let count = self.formula.clause_count();
        if count > LISTED_CLAUSES {
            return Err(PyValueError::new_err(format!(
                "{count} clauses are too many for a list, which has at most {LISTED_CLAUSES}: write them to a file, or use amo=\"product\""
            )));
        }
        let formula = Arc::clone(&self.formula);
        // Each is closed by 0, as in DIMACS.
        let literals = run(py, &Stop::new(), move || {
            let mut literals: Vec<i32> = Vec::new();
            formula.clauses(|clause| literals.extend(clause.iter().chain(&[0])))?;
            Ok(literals)
        })?;
        let clauses = PyList::empty(py);
        for clause in literals.split_inclusive(|&literal| literal == 0) {
            py.check_signals()?;
            clauses.append(&clause[..clause.len() - 1])?;
        }
        Ok(clauses)
    }

    /// The number of variables, auxiliary ones included.
    #[getter]
    fn variables(&self) -> u64 {
        self.formula.variables()
    }

    /// A square's variable. None if it has none: it is blocked, or has or is attacked by a given
    /// queen.
    fn variable(&self, row: &Bound<PyAny>, column: &Bound<PyAny>) -> PyResult<Option<i32>> {
        let square = Square::new(integer("row", row)?, integer("column", column)?);
        let size = self.problem.size();
        if square.row().max(square.column()) >= size {
            return Err(PyValueError::new_err(format!(
                "the square {square} is off the {size}x{size} board"
            )));
        }
        Ok(self.formula.variable(square))
    }

    /// A variable's square as (row, column), or None if it stands for none.
    fn square(&self, variable: &Bound<PyAny>) -> PyResult<Option<(u32, u32)>> {
        Ok(self.formula.square(integer("variable", variable)?).map(pair))
    }

    /// Decodes a solver's model, given as literals. One that breaks a rule is a ValueError.
    fn board(&self, model: &Bound<PyAny>) -> PyResult<Board> {
        let literals: Vec<i32> = Reader::default().integers("the model", "a literal", model)?;
        Board::of(model.py(), &self.problem, self.formula.board(&literals).map_err(to_python)?)
    }

    /// The clause that rules out this board, and no other.
    fn blocking_clause(&self, board: &Bound<PyAny>) -> PyResult<Vec<i32>> {
        Ok(self.formula.blocking_clause(solution_of(&self.problem, board)?.columns()))
    }

    /// Writes DIMACS to a file, which appears only when it is whole, or into a pipe. `annotate` adds
    /// comments.
    #[pyo3(signature = (path, *, annotate=false))]
    fn write(&self, py: Python, path: PathBuf, annotate: bool) -> PyResult<()> {
        let stop = Stop::new();
        let export = self.export.clone().annotate(annotate).stop(stop.clone());
        let problem = Arc::clone(&self.problem);
        let target = path.clone();
        // Opening a named pipe waits for its reader, so Ctrl-C must be able to end that too.
        let write = move || {
            let staged = StagedFile::new(&target).map_err(|error| os_error(error, &target))?;
            export.write(&problem, staged.file()).map_err(|error| about_path(error, &target))?;
            Ok::<StagedFile, PyErr>(staged)
        };
        let staged = wait_for(py, &stop, write)??;
        py.detach(|| staged.commit()).map_err(|error| os_error(error, &path))
    }

    fn __repr__(&self) -> String {
        format!(
            "<Formula with {} variables and {} clauses>",
            self.variables(),
            self.formula.clause_count()
        )
    }
}
