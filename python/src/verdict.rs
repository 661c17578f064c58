//! `Verdict`.

use crate::errors::in_keywords;
use itertools::Itertools;
use nqueens_sat::render::Format;
use nqueens_sat::verify::{self, Outcome};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use std::sync::Arc;

/// What a judge found. It is true only when the answer is right, and it prints why if not.
///
/// >>> verdict = nq.check(4, [[1, 3, 0, 2]])
/// >>> bool(verdict), verdict.verdict, verdict.faults[0]["columns"]
/// (False, 'wrong', [2, 0, 3, 1])
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Verdict(Findings);

/// All that a verdict shows, as plain data, so that it can be pickled.
#[derive(serde::Serialize, serde::Deserialize)]
struct Findings {
    verdict: String,
    summary: String,
    /// As JSON, whose numbers may have 128 bits, with each one's description.
    faults: Vec<(String, String)>,
    notes: Vec<String>,
    first_fault: Option<String>,
    /// The summary and the findings: with the board at fault, and for beside its `picture`.
    words: [String; 2],
    picture: Option<String>,
}

impl Verdict {
    /// There is no `problem` for a certificate, which has its own.
    pub fn new(problem: Option<Arc<nqueens_sat::Problem>>, judged: verify::Verdict) -> Verdict {
        let judged = judged.reworded(in_keywords);
        let problem = problem.as_deref();
        let words = |format| {
            [vec![judged.summary.clone()], judged.findings(problem, format, false)]
                .concat()
                .join("\n")
        };
        let fault = |fault: &verify::Fault| (to_json(fault), fault.describe(judged.notation));
        Verdict(Findings {
            verdict: judged.outcome.to_string(),
            summary: judged.summary.clone(),
            faults: judged.faults.iter().map(fault).collect(),
            notes: judged
                .notes
                .iter()
                .map(|note| format!("{}: {}", note.kind, note.text))
                .collect(),
            first_fault: judged.first_fault().filter(|fault| !judged.summary.contains(fault)),
            words: [Format::Board, Format::Svg].map(words),
            picture: problem.and_then(|it| judged.figure(it)?.draw(Format::Svg, false).ok()),
        })
    }
}

#[pymethods]
impl Verdict {
    /// "right", "wrong", "unreadable" if it cannot be read without a guess, or "unverified".
    #[getter]
    fn verdict(&self) -> &str {
        &self.0.verdict
    }

    /// The conclusion in one sentence.
    #[getter]
    fn summary(&self) -> &str {
        &self.0.summary
    }

    /// What is wrong: a dictionary for each fault, with its `kind`, its `description` and its
    /// details.
    #[getter]
    fn faults<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let convert = |(json, description): &(String, String)| {
            let details = py.import("json")?.call_method1("loads", (json,))?;
            details.set_item("description", description)?;
            Ok(details)
        };
        self.0.faults.iter().map(convert).collect()
    }

    /// Hints, warnings and other remarks.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    fn __bool__(&self) -> bool {
        self.0.verdict == Outcome::Right.to_string()
    }

    fn __str__(&self) -> &str {
        &self.0.words[0]
    }

    /// This is what pytest shows of a failed `assert`, so it says why.
    fn __repr__(&self) -> String {
        let Findings { summary, first_fault, notes, .. } = &self.0;
        let hint = notes.iter().find(|note| note.starts_with("hint"));
        format!(
            "<Verdict {}>",
            [Some(summary), first_fault.as_ref(), hint].into_iter().flatten().join("; ")
        )
    }

    /// The findings and their picture, for a notebook.
    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let words = py.import("html")?.call_method1("escape", (&self.0.words[1],))?;
        let mut html = format!("<pre style=\"white-space: pre-wrap\">{words}</pre>");
        if let Some(svg) = &self.0.picture {
            // As an image, so that the shapes of several pictures on a page keep their names apart.
            let source = py.import("urllib.parse")?.call_method1("quote", (svg,))?;
            html +=
                &format!("<img alt=\"The board at fault\" src=\"data:image/svg+xml,{source}\">");
        }
        Ok(html)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((this.get_type().getattr("_unpickle")?, (to_json(&this.get().0),)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<PyType>, state: &str) -> PyResult<Verdict> {
        serde_json::from_str(state)
            .map(Verdict)
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("numbers and text can always be written")
}
