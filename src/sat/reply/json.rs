//! Reads clasp's JSON as a stream, since it may hold millions of models or be cut off.

use super::{Model, Reader};
use crate::Result;

/// What the reply says beside its models. Keys come in any order, so it is applied at the end.
#[derive(Default)]
pub(super) struct Summary {
    /// The latest key, with its quotes.
    key: Vec<u8>,
    result: String,
    number: Option<u128>,
    no_more: bool,
}

impl<F: FnMut(&Model) -> Result<()>> Reader<F> {
    pub(super) fn json(&mut self, line: &[u8]) -> Result<()> {
        let is_mark = |byte: &u8| b",:[]{}".contains(byte);
        let mut summary = self.state.json.take().unwrap_or_default();
        for piece in line.split_inclusive(is_mark) {
            let mark = piece.last().copied().filter(is_mark);
            let value = piece[..piece.len() - usize::from(mark.is_some())].trim_ascii();
            let text = || String::from_utf8_lossy(value);
            match &summary.key[..] {
                _ if mark == Some(b':') => summary.key = value.to_vec(),
                br#""Value""# => {
                    self.literals(value, false)?;
                    if mark == Some(b']') {
                        self.end_model()?;
                        summary.key.clear();
                    }
                }
                _ if value.is_empty() => {}
                br#""Result""# => summary.result = text().trim_matches('"').into(),
                br#""Number""# => summary.number = text().parse().ok(),
                br#""More""# => summary.no_more = value == br#""no""#,
                br#""INTERRUPTED""# => self.give_up("the solver was interrupted"),
                br#""TIME LIMIT""# => self.give_up("the solver reached its time limit"),
                _ => continue,
            }
            // What follows a plain value, up to the next key, belongs to no key.
            if mark != Some(b':') && !value.is_empty() && summary.key != br#""Value""# {
                summary.key.clear();
            }
        }
        self.state.json = Some(summary);
        Ok(())
    }

    pub(super) fn end_json(&mut self) -> Result<()> {
        let Some(summary) = self.state.json.take() else { return Ok(()) };
        if self.state.model_lines > 0 {
            self.give_up("the reply is cut off in a model");
            return Ok(());
        }
        self.status(&summary.result)?;
        summary.number.filter(|_| summary.no_more).map_or(Ok(()), |count| self.count(count))
    }
}
