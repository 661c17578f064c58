//! Counts the completions of a board of at most 32 columns, breadth-wise.
//!
//! Each open row has a buffer of partial boards. A pass puts one more queen on a batch of them and
//! packs the survivors into the next row's buffer, so no branch depends on a single board.

mod pass;
mod plan;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::position::Position;
use crate::run::{Control, Stats};
use crate::{Result, Stop};
use pass::{BATCH, Buffer};
use plan::Row;

/// The widest board that fits a lane.
pub(crate) const COLUMNS: u32 = u32::BITS;
/// A pass takes under a microsecond.
const PASSES_BETWEEN_POLLS: u32 = 4096;

/// [`pass::run`], compiled for one instruction set.
type Pass = fn(&mut Buffer, &mut Buffer, &[Row]);

pub(crate) struct Kernel {
    pass: Pass,
    buffers: Vec<Buffer>,
    rows: Vec<Row>,
    passes: u32,
    nodes: u64,
    boards: u128,
}

impl Kernel {
    /// The kernel with the widest vectors that this processor has.
    pub(crate) fn fastest() -> Kernel {
        Kernel::all().last().unwrap_or_else(|| Kernel::with(pass::run::<u32>))
    }

    /// Every kernel that this processor runs, the portable one first and the fastest last.
    pub(crate) fn all() -> impl Iterator<Item = Kernel> {
        let passes = std::iter::once(pass::run::<u32> as Pass);
        #[cfg(target_arch = "x86_64")]
        let passes = passes.chain(x86::supported());
        passes.map(Kernel::with)
    }

    fn with(pass: Pass) -> Kernel {
        Kernel { pass, buffers: Vec::new(), rows: Vec::new(), passes: 0, nodes: 0, boards: 0 }
    }

    /// Counts the completions of `position`, whose size is at most [`COLUMNS`].
    pub(crate) fn count(&mut self, position: &Position, control: &Control) -> Result<u128> {
        self.rows = plan::rows(&position.open, position.size);
        let Some(first) = self.rows.first().filter(|_| self.rows.len() == position.rows_left())
        else {
            return Ok(u128::from(position.rows_left() == 0));
        };
        self.buffers.resize_with(self.buffers.len().max(self.rows.len() + 1), Buffer::new);
        self.buffers.iter_mut().for_each(|buffer| buffer.len = 0);
        self.buffers[0].start(first.open);
        self.boards = 0;
        for depth in 0..self.rows.len() {
            while self.buffers[depth].len > 0 {
                self.advance(depth, &control.stop)?;
            }
        }
        control.record(Stats { nodes: std::mem::take(&mut self.nodes), ..Stats::default() });
        Ok(self.boards)
    }

    /// Runs one pass at `depth`, and leaves less than a batch in every deeper buffer.
    fn advance(&mut self, depth: usize, stop: &Stop) -> Result<()> {
        self.passes = self.passes.wrapping_add(1);
        if self.passes.is_multiple_of(PASSES_BETWEEN_POLLS) {
            stop.check()?;
        }
        let (upper, lower) = self.buffers.split_at_mut(depth + 1);
        let (parents, children) = (&mut upper[depth], &mut lower[0]);
        let rows = &self.rows[depth..];
        if rows.len() == 1 {
            // One column is left, so each board here has exactly one candidate.
            self.boards += std::mem::take(&mut parents.len) as u128;
            return Ok(());
        }
        self.nodes += parents.len.min(BATCH) as u64;
        (self.pass)(parents, children, rows);
        while self.buffers[depth + 1].len >= BATCH {
            self.advance(depth + 1, stop)?;
        }
        Ok(())
    }
}
