//! What a judge has found so far. `check`, `decode` and `audit` all reach their verdict through it.

use super::fault::Fault;
use super::verdict::{Exhibit, Outcome, Verdict};
use crate::runtime::Message;
use crate::search::reference::Source;
use crate::{Notation, Square};

pub(super) struct Findings {
    verdict: Verdict,
    /// How many faults of one kind are spelled out.
    examples: usize,
    /// What the summary holds against the answer.
    charges: Vec<String>,
    /// Why the answer cannot be called right, and what it is called instead.
    doubt: Option<(Outcome, Message)>,
}

impl Findings {
    pub(super) fn new(notation: Notation, examples: usize) -> Findings {
        let verdict = Verdict { notation, ..Verdict::new(Outcome::Right, String::new()) };
        Findings { verdict, examples, charges: vec![], doubt: None }
    }

    pub(super) fn notation(&self) -> Notation {
        self.verdict.notation
    }

    pub(super) fn is_wrong(&self) -> bool {
        !self.charges.is_empty()
    }

    pub(super) fn is_in_doubt(&self) -> bool {
        self.doubt.is_some()
    }

    /// Makes the answer wrong, for a reason that the summary gives.
    pub(super) fn charge(&mut self, charge: impl ToString) {
        let charge = charge.to_string();
        if !self.charges.contains(&charge) {
            self.charges.push(charge);
        }
    }

    /// Adds a detail of a charge.
    pub(super) fn fault(&mut self, fault: Fault) {
        self.verdict.faults.push(fault);
    }

    /// Adds the first few `faults` of the kind `of`, and counts the rest of the `total`.
    pub(super) fn examples(&mut self, of: &'static str, mut faults: Vec<Fault>, total: u128) {
        faults.truncate(self.examples);
        let count = total - faults.len() as u128;
        self.verdict.faults.append(&mut faults);
        if count > 0 {
            self.fault(Fault::More { of, count });
        }
    }

    /// Records a claim that could be neither confirmed nor refuted.
    pub(super) fn doubt(&mut self, doubt: impl ToString) {
        self.doubt = Some((Outcome::Unverified, doubt.to_string().into()));
    }

    /// Records what only the caller can settle.
    pub(super) fn ask(&mut self, question: Message) {
        self.doubt = Some((Outcome::Unreadable, question));
    }

    /// Adds a remark, unless it has been made.
    pub(super) fn note(&mut self, kind: &'static str, remark: impl Into<Message>) {
        let remark = remark.into();
        if self.verdict.notes.iter().all(|note| note.text != remark.text) {
            self.verdict.note(kind, remark);
        }
    }

    /// Says so if the verdict rests on anything but the oracle.
    pub(super) fn rest_on(&mut self, source: Source) {
        match source {
            Source::Oracle => {}
            Source::Published(source) => {
                let cause = "counting would take too long";
                self.note("note", format!("{cause}, so the published count is used ({source})"));
            }
            Source::SatEngine => self.note(
                "note",
                "the oracle would take too long, so this rests on a search by the sat engine",
            ),
        }
    }

    /// Offers a board to draw. The first is kept, unless a later one has a conflict to mark and it
    /// has none.
    pub(super) fn exhibit(
        &mut self,
        caption: impl ToString,
        queens: &[Square],
        marked: Vec<Square>,
    ) {
        let is_better = |shown: &Exhibit| shown.marked.is_empty() && !marked.is_empty();
        if self.verdict.exhibit.as_ref().is_none_or(is_better) {
            let caption = caption.to_string();
            self.verdict.exhibit = Some(Exhibit { caption, queens: queens.to_vec(), marked });
        }
    }

    /// The verdict. `if_right` sums up an answer with no charge and no doubt.
    pub(super) fn conclude(self, if_right: &str) -> Verdict {
        let Findings { mut verdict, charges, doubt, .. } = self;
        match doubt {
            None if charges.is_empty() => {
                verdict.sum_up(Outcome::Right, format!("right: {if_right}"))
            }
            Some((outcome, doubt)) if charges.is_empty() => verdict.sum_up(outcome, doubt),
            _ => {
                if let Some((_, doubt)) = doubt {
                    verdict.note("note", doubt);
                }
                verdict.sum_up(Outcome::Wrong, format!("wrong: {}", charges.join(", ")));
            }
        }
        verdict
    }
}
