//! The memory and the time that reading one answer may take. A list of boards needs a few bytes for
//! each byte of its text, but junk such as `a:a:a:` could need a hundred.

use super::Result;
use crate::{Error, Stop};
use std::cell::Cell;

/// With the text and a copy of it, reading stays within eight times the input.
const BYTES_PER_BYTE: usize = 5;
/// This much is allowed to any answer, and this much more for each square, since even one board has to
/// be held in several forms.
const MIN_BYTES: usize = 48 << 20;
const BYTES_PER_SQUARE: usize = 100;
/// A short answer is read whole even after the time limit, so that a bad board is still found.
const BYTES_BETWEEN_STOPS: usize = 4 << 20;

#[derive(Debug)]
pub(crate) struct Allowance {
    left: Cell<usize>,
    since_stop: Cell<usize>,
    stop: Stop,
}

impl Allowance {
    /// For a text of `length` bytes about a board of `size` rows.
    pub(crate) fn new(length: usize, size: usize, stop: &Stop) -> Allowance {
        let for_one_board = size.saturating_pow(2).saturating_mul(BYTES_PER_SQUARE);
        let left = (MIN_BYTES + length * BYTES_PER_BYTE).saturating_add(for_one_board);
        Allowance { left: left.into(), since_stop: 0.into(), stop: stop.clone() }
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
        Err(Error::limit(cause).on_line(line).into())
    }

    /// Takes `bytes` that are held to the end.
    pub(crate) fn spend(&self, line: usize, bytes: usize) -> Result<()> {
        self.admit(line, bytes)?;
        self.left.set(self.left.get() - bytes);
        self.since_stop.update(|spent| spent + bytes);
        if self.since_stop.get() > BYTES_BETWEEN_STOPS {
            self.stop.check()?;
            self.since_stop.set(0);
        }
        Ok(())
    }
}
