//! Spells clauses as DIMACS and DRAT do.

use super::clauses::Clauses;
use crate::Result;
use crate::problem::Lit;
use crate::runtime::IoContext;
use std::io::{self, Write};

pub(super) const CANNOT_WRITE: &str = "cannot write the formula";

pub(crate) fn append_clause(text: &mut Vec<u8>, clause: impl IntoIterator<Item = Lit>) {
    let mut digits = itoa::Buffer::new();
    for lit in clause {
        text.extend_from_slice(digits.format(lit).as_bytes());
        text.push(b' ');
    }
    text.extend_from_slice(b"0\n");
}

/// Buffers clauses, and keeps the first failure for [`Writer::finish`].
pub(crate) struct Writer<W> {
    out: W,
    pub(super) text: Vec<u8>,
    failure: Option<io::Error>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(out: W) -> Writer<W> {
        Writer { out, text: Vec::new(), failure: None }
    }

    /// Adds text before the next clause.
    pub(crate) fn prefix(&mut self, text: &str) {
        if self.failure.is_none() {
            self.text.extend_from_slice(text.as_bytes());
            self.write_if_full();
        }
    }

    #[inline]
    fn write_if_full(&mut self) {
        if self.text.len() >= 1 << 16 {
            self.failure = self.out.write_all(&self.text).err();
            self.text.clear();
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let written = match self.failure {
            Some(failure) => Err(failure),
            None => self.out.write_all(&self.text),
        };
        written.and_then(|()| self.out.flush()).context(CANNOT_WRITE)
    }
}

impl<W: Write> Clauses for Writer<W> {
    #[inline]
    fn add(&mut self, clause: &[Lit]) {
        if self.failure.is_none() {
            append_clause(&mut self.text, clause.iter().copied());
            self.write_if_full();
        }
    }
}
