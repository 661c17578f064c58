//! `Verdict`.

use crate::errors::in_keywords;
use crate::values::from_json;
use nqueens_sat::render::Format;
use nqueens_sat::verify::{self, Outcome};
use pyo3::prelude::*;
use std::sync::Arc;

/// What a judge found. It is true only when the answer is right, and it prints why if not.
///
/// >>> verdict = nq.check(4, [[1, 3, 0, 2]])
/// >>> bool(verdict), verdict.verdict, verdict.faults[0]["columns"]
/// (False, 'wrong', [2, 0, 3, 1])
#[pyclass(module = "nqueens_sat", frozen)]
pub struct Verdict {
    /// `None` for a certificate, which has its own.
    problem: Option<Arc<nqueens_sat::Problem>>,
    judged: verify::Verdict,
}

impl Verdict {
    pub fn new(problem: Option<Arc<nqueens_sat::Problem>>, judged: verify::Verdict) -> Verdict {
        Verdict { problem, judged: judged.reworded(in_keywords) }
    }

    /// The summary and the findings, with the board at fault if `format` is text.
    fn words(&self, format: Format) -> String {
        let findings = self.judged.findings(self.problem.as_deref(), format, false);
        [self.summary()].into_iter().chain(findings).collect::<Vec<_>>().join("\n")
    }

    fn picture(&self) -> Option<String> {
        self.judged.figure(self.problem.as_ref()?)?.draw(Format::Svg, false).ok()
    }
}

#[pymethods]
impl Verdict {
    /// "right", "wrong", "unreadable" if it cannot be read without a guess, or "unverified".
    #[getter]
    fn verdict(&self) -> String {
        self.judged.outcome.to_string()
    }

    /// The conclusion in one sentence.
    #[getter]
    fn summary(&self) -> String {
        self.judged.summary.clone()
    }

    /// What is wrong: a dictionary for each fault, with its `kind`, its `description` and its
    /// details.
    #[getter]
    fn faults<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let convert = |fault: &verify::Fault| {
            let details = from_json(py, fault)?;
            details.set_item("description", fault.describe(self.judged.notation))?;
            Ok(details)
        };
        self.judged.faults.iter().map(convert).collect()
    }

    /// Hints, warnings and other remarks.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.judged.notes.iter().map(|note| format!("{}: {}", note.kind, note.text)).collect()
    }

    fn __bool__(&self) -> bool {
        self.judged.outcome == Outcome::Right
    }

    fn __str__(&self) -> String {
        self.words(Format::Board)
    }

    /// This is what pytest shows of a failed `assert`, so it says why.
    fn __repr__(&self) -> String {
        let fault = self.judged.first_fault().filter(|fault| !self.judged.summary.contains(fault));
        let hint = self.notes().into_iter().find(|note| note.starts_with("hint"));
        let parts: Vec<String> =
            [Some(self.summary()), fault, hint].into_iter().flatten().collect();
        format!("<Verdict {}>", parts.join("; "))
    }

    /// The findings and their picture, for a notebook.
    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let words = py.import("html")?.call_method1("escape", (self.words(Format::Svg),))?;
        let mut html = format!("<pre style=\"white-space: pre-wrap\">{words}</pre>");
        if let Some(svg) = self.picture() {
            // As an image, so that the shapes of several pictures on a page keep their names apart.
            let source = py.import("urllib.parse")?.call_method1("quote", (svg,))?;
            html +=
                &format!("<img alt=\"The board at fault\" src=\"data:image/svg+xml,{source}\">");
        }
        Ok(html)
    }
}
