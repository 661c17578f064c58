//! The memory that reading one answer may take. A list of boards needs a few bytes for each byte of
//! its text, but junk such as `a:a:a:` could need a hundred.

use super::Result;
use crate::Error;
use std::cell::Cell;

/// With the text and a copy of it, reading stays within eight times the input.
const BYTES_A_BYTE: usize = 5;
/// So much is allowed to any answer, and so much more for each square, since even one board has to
/// be held in several forms.
const LEAST_BYTES: usize = 48 << 20;
const BYTES_A_SQUARE: usize = 100;

#[derive(Debug)]
pub(crate) struct Allowance {
    left: Cell<usize>,
}

impl Allowance {
    /// For a text of `length` bytes about a board of `size` rows.
    pub(crate) fn new(length: usize, size: usize) -> Allowance {
        let for_one_board = size.saturating_pow(2).saturating_mul(BYTES_A_SQUARE);
        let left = (LEAST_BYTES + length * BYTES_A_BYTE).saturating_add(for_one_board);
        Allowance { left: left.into() }
    }

    /// How many things of type `T` it could still hold.
    pub(super) fn room_for<T>(&self) -> usize {
        self.left.get() / size_of::<T>()
    }

    /// Refuses `bytes` that would be held for a while for `line`, if they are not left.
    pub(super) fn admit(&self, line: usize, bytes: usize) -> Result<()> {
        if bytes <= self.left.get() {
            return Ok(());
        }
        let cause = "the text is too large to read, since it has far more pieces than a list of boards of its length";
        Err(Error::Limit(cause.into()).on_line(line).into())
    }

    /// Takes `bytes` that are held to the end.
    pub(crate) fn spend(&self, line: usize, bytes: usize) -> Result<()> {
        self.admit(line, bytes)?;
        self.left.set(self.left.get() - bytes);
        Ok(())
    }
}
