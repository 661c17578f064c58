//! `check` and `audit`.

use crate::answer::{Answer, text_of};
use crate::errors::to_python;
use crate::problem::problem_of;
use crate::running::{Limits, run};
use crate::values::{Reader, integer, is_text, square, wrong_type};
use crate::verdict::Verdict;
use nqueens_sat::Problem;
use nqueens_sat::verify::{Judge, SquareMap};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

fn judge_of(problem: &Problem, limits: &Limits) -> Judge {
    let judge = Judge::new(problem.clone()).stop(limits.stop.clone());
    match limits.threads {
        Some(threads) => judge.threads(threads),
        None => judge,
    }
}

/// Judges an answer: a list of boards, a count, or the text that a program printed.
///
/// A board is each row's column, LeetCode's strings, or a grid of 0 and 1, as a list, a tuple or
/// a NumPy array. `one` asks for just one solution, which may then be given by itself, or as None
/// if there is none. `partial` allows missing boards, `unique` expects one board of each class
/// under rotation and reflection, and `origin=1` counts columns from 1. `ignore` is a regular
/// expression for lines of a text to pass over.
///
/// >>> assert nq.check(4, [[".Q..", "...Q", "Q...", "..Q."], (2, 0, 3, 1)])
/// >>> assert nq.check(8, 92) and nq.check(4, [1, 3, 0, 2], one=True)
/// >>> nq.check(8, 12).summary
/// 'wrong: the count is 12, but the problem has 92 solutions'
#[pyfunction]
#[pyo3(signature = (problem, answer, *, one=false, partial=false, unique=false, origin=0, ignore=None, threads=None, timeout=None))]
pub fn check(
    problem: &Bound<PyAny>,
    answer: &Bound<PyAny>,
    one: bool,
    partial: bool,
    unique: bool,
    origin: i64,
    ignore: Option<&str>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<Verdict> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    if !matches!(origin, 0 | 1) {
        return Err(PyValueError::new_err("origin must be 0 or 1"));
    }
    let answer = if one && answer.is_none() {
        Answer::Boards(vec![])
    } else {
        Answer::read(answer, problem.size() as usize)?
    };
    let limits = Limits::new(threads, timeout)?;
    let mut judge =
        judge_of(&problem, &limits).one(one).partial(partial).unique(unique).from_one(origin == 1);
    if let Some(pattern) = ignore {
        judge = judge.ignore(pattern).map_err(to_python)?;
    }
    let verdict = run(py, &limits.stop, move || match answer {
        Answer::Text(text) => judge.check(&text[..]),
        Answer::Count(count) => judge.check_count(count),
        Answer::Boards(boards) => judge.check_boards(boards),
    })?;
    Ok(Verdict::new(problem, verdict))
}

/// Judges a formula in any encoding: on the squares, its models must be exactly the solutions.
///
/// `clauses` is a list of lists of literals, a PySAT CNF, or DIMACS text. `variables` maps each
/// square to its variable. Without it the numbering is worked out, where that needs no guess.
///
/// >>> clauses = nq.encode(6).clauses
/// >>> assert nq.audit(6, clauses, {(r, c): 6 * r + c + 1 for r in range(6) for c in range(6)})
/// >>> nq.audit(6, clauses + [[-2]]).faults[0]["description"]
/// 'too strict: the solution 1 3 5 0 2 4 is rejected by line 297 (`-2 0`)'
#[pyfunction]
#[pyo3(signature = (problem, clauses, variables=None, *, unique=false, threads=None, timeout=None))]
pub fn audit(
    problem: &Bound<PyAny>,
    clauses: &Bound<PyAny>,
    variables: Option<&Bound<PyAny>>,
    unique: bool,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<f64>,
) -> PyResult<Verdict> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    let limits = Limits::new(threads, timeout)?;
    let mut judge = judge_of(&problem, &limits).unique(unique);
    if let Some(variables) = variables {
        judge = judge.map(map_of(variables, problem.size())?);
    }
    let verdict = if is_text(clauses) {
        let dimacs = text_of(clauses)?;
        run(py, &limits.stop, move || judge.audit(&dimacs[..]))?
    } else {
        let clauses = clauses_of(clauses)?;
        run(py, &limits.stop, move || judge.audit_clauses(clauses))?
    };
    Ok(Verdict::new(problem, verdict))
}

fn map_of(variables: &Bound<PyAny>, size: u32) -> PyResult<SquareMap> {
    let wanted = "a mapping from each square to its variable";
    let map =
        variables.cast::<PyMapping>().map_err(|_| wrong_type("variables", wanted, variables))?;
    let entries = Reader::default().list("variables", map.items()?.as_any(), |_, entry| {
        let square = square(&entry.get_item(0)?, size)?;
        Ok((integer("a variable", &entry.get_item(1)?)?, square))
    })?;
    Ok(entries.into_iter().collect())
}

fn clauses_of(formula: &Bound<PyAny>) -> PyResult<Vec<Vec<i32>>> {
    // PySAT's CNFPlus and WCNF keep constraints here, and a judge passes over nothing.
    for other in ["atmosts", "soft"] {
        if let Some(constraints) = formula.getattr_opt(other)?
            && constraints.is_truthy()?
        {
            let cause =
                format!("the formula has `{other}` constraints: only plain clauses can be judged");
            return Err(PyValueError::new_err(cause));
        }
    }
    let clauses = formula.getattr_opt("clauses")?;
    Reader::default().list("the clauses", clauses.as_ref().unwrap_or(formula), |reader, clause| {
        reader.integers("a clause", "a literal", &clause)
    })
}
