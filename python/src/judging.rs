//! `check` and `audit`.

use crate::answer::{AnswerValue, text_of};
use crate::errors::to_python;
use crate::problem::problem_of;
use crate::running::{Limits, run};
use crate::values::{
    Reader, integer, is_mapping, is_text, named, square, within_range, wrong_type,
};
use crate::verdict::Verdict;
use nqueens_sat::Problem;
use nqueens_sat::verify::{Judge, SquareMap};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn judge_of(problem: &Problem, limits: &Limits) -> Judge {
    let judge = Judge::new(problem.clone()).stop(limits.stop.clone());
    match limits.threads {
        Some(threads) => judge.threads(threads),
        None => judge,
    }
}

/// Judges an answer: a list of boards, a count, or the text that a program printed.
///
/// A board is each row's column, (row, column) pairs, a dictionary of each row's column, LeetCode's
/// strings, or a grid of 0 and 1, in lists, tuples or NumPy arrays. `one` asks for just one
/// solution, which may then be given by itself, or as None if there is none. `partial` allows
/// missing boards, `unique` expects one board of each class under rotation and reflection, and
/// `origin=1` counts rows and columns from 1.
///
/// The other keywords are about text. `strip`, `total`, `none` and `ignore` are regular expressions,
/// or lists of them: for what to delete from each line, for a line whose first group is the number
/// of solutions, for a line that says there is none, and for lines to pass over. `form` takes only
/// "board", "leetcode", "columns", "jsonl", "count" or "numbers".
///
/// >>> assert nq.check(4, [[".Q..", "...Q", "Q...", "..Q."], (2, 0, 3, 1)])
/// >>> assert nq.check(8, 92) and nq.check(4, [1, 3, 0, 2], one=True)
/// >>> assert nq.check(8, "n? Lösungen: 92", strip=r"^n\?", total=r"Lösungen: (\d+)")
/// >>> nq.check(8, 12).summary
/// 'wrong: the count is 12, but the problem has 92 solutions'
#[pyfunction]
#[pyo3(signature = (problem, answer, *, one=false, partial=false, unique=false, origin=0, strip=None, total=None, none=None, ignore=None, form=None, threads=None, timeout=None))]
pub fn check(
    problem: &Bound<PyAny>,
    answer: &Bound<PyAny>,
    one: bool,
    partial: bool,
    unique: bool,
    #[pyo3(from_py_with = first_number)] origin: i64,
    strip: Option<&Bound<PyAny>>,
    total: Option<&Bound<PyAny>>,
    none: Option<&Bound<PyAny>>,
    ignore: Option<&Bound<PyAny>>,
    form: Option<&str>,
    threads: Option<&Bound<PyAny>>,
    timeout: Option<&Bound<PyAny>>,
) -> PyResult<Verdict> {
    let py = problem.py();
    let problem = problem_of(problem)?;
    if !matches!(origin, 0 | 1) {
        return Err(PyValueError::new_err("origin must be 0 or 1"));
    }
    let answer = if one && answer.is_none() {
        AnswerValue::Boards(vec![])
    } else {
        AnswerValue::read(answer, problem.size() as usize)?
    };
    let limits = Limits::new(threads, timeout)?;
    let mut judge =
        judge_of(&problem, &limits).one(one).partial(partial).unique(unique).from_one(origin == 1);
    type Adding = fn(Judge, &str) -> nqueens_sat::Result<Judge>;
    let patterns: [(&str, _, Adding); 4] = [
        ("strip", strip, Judge::strip),
        ("total", total, Judge::total),
        ("none", none, Judge::none),
        ("ignore", ignore, Judge::ignore),
    ];
    // A total that is stated and never looked for must not pass.
    if !matches!(answer, AnswerValue::Text(_))
        && (form.is_some() || strip.or(total).or(none).is_some())
    {
        return Err(PyValueError::new_err("strip, total, none and form apply only to text"));
    }
    for (keyword, given, add) in patterns {
        for pattern in given.map_or(Ok(vec![]), |given| texts(keyword, given))? {
            judge = add(judge, &pattern).map_err(to_python)?;
        }
    }
    if let Some(form) = form {
        judge = judge.form(named("form", form)?);
    }
    let verdict = run(py, &limits.stop, move || match answer {
        AnswerValue::Text(text) => judge.check(&text[..]),
        AnswerValue::Count(count) => judge.check_count(count),
        AnswerValue::Boards(boards) => judge.check_boards(boards),
    })?;
    Ok(Verdict::new(Some(problem), verdict))
}

fn first_number(origin: &Bound<PyAny>) -> PyResult<i64> {
    within_range("origin", origin.py(), origin.extract())
}

/// One string, or each of a list.
fn texts(keyword: &str, given: &Bound<PyAny>) -> PyResult<Vec<String>> {
    if is_text(given) {
        return Ok(vec![given.extract()?]);
    }
    Reader::default().list(keyword, given, |_, text| text.extract())
}

/// Judges a formula in any encoding: on the squares, its models must be exactly the solutions.
///
/// `clauses` is a list of lists of literals, any PySAT formula, or DIMACS text. `variables` maps each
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
    timeout: Option<&Bound<PyAny>>,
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
    Ok(Verdict::new(Some(problem), verdict))
}

fn map_of(variables: &Bound<PyAny>, size: u32) -> PyResult<SquareMap> {
    let wanted = "a mapping from each square to its variable";
    if !is_mapping(variables)? {
        return Err(wrong_type("variables", wanted, variables));
    }
    let entries =
        Reader::default().list("variables", &variables.call_method0("items")?, |_, entry| {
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
    // Of PySAT's `And` and `Or`, `clauses` has only the outermost ones, and iterating gives all.
    let clauses =
        if formula.hasattr("clausify")? { None } else { formula.getattr_opt("clauses")? };
    Reader::default().list("the clauses", clauses.as_ref().unwrap_or(formula), |reader, clause| {
        reader.integers("a clause", "a literal", &clause)
    })
}
