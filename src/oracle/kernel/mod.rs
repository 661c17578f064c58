//! Places queens breadth-wise on a board of at most 32 columns, for the native counters and the lister.
//!
//! The classic counter keeps a partial board as three masks, of the taken columns and of the two
//! kinds of diagonal (Richards, "Backtracking algorithms in MCPL using bit patterns and recursion",
//! 1997), and loses most of its time to mispredicted branches. Here each open row has a buffer of
//! such boards. A pass takes one untried square of each board in a batch, and packs the survivors
//! into the next row's buffer, so no branch depends on a single board and a vector holds many.
//! Every square of every board is still tried exactly once; only the order differs, and it is the
//! same for vectors of any width.

mod pass;
mod plan;
mod probe;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::position::Position;
use crate::runtime::{Context, Stats};
use crate::{Result, Stop};
use pass::{BATCH, Buffer};
pub(super) use plan::Row;
pub(crate) use probe::{PROBE_WORK_PER_ROW, Probe, Prober};

/// The widest board that fits a lane.
pub(crate) const COLUMNS: u32 = u32::BITS;
/// The columns of one parity.
pub(super) const HALF: u32 = COLUMNS / 2;
/// A pass takes under a microsecond.
const PASSES_BETWEEN_POLLS: u32 = 4096;

type Pass = fn(&mut Buffer, &mut Buffer, &[Row]);

/// [`pass::run`] and [`pass::run_colour`], compiled for one instruction set.
#[derive(Clone, Copy)]
struct Passes {
    count: Pass,
    list: Pass,
    colour: Pass,
    /// About how many nanoseconds a node takes.
    node_work: f64,
}

const PORTABLE: Passes = Passes {
    count: pass::run::<u32, false>,
    list: pass::run::<u32, true>,
    colour: pass::run_colour::<u32>,
    node_work: 5.0,
};

pub(crate) struct Kernel {
    passes: Passes,
    buffers: Vec<Buffer>,
}

impl Kernel {
    /// The kernel with the widest vectors that this processor has.
    pub(crate) fn fastest() -> Kernel {
        Kernel::all().last().unwrap_or(Kernel { passes: PORTABLE, buffers: Vec::new() })
    }

    /// Every kernel that this processor runs, the portable one first and the fastest last.
    pub(crate) fn all() -> impl Iterator<Item = Kernel> {
        let passes = std::iter::once(PORTABLE);
        #[cfg(target_arch = "x86_64")]
        let passes = passes.chain(x86::supported());
        passes.map(|passes| Kernel { passes, buffers: Vec::new() })
    }

    /// Counts the completions of `position`, whose size is at most [`COLUMNS`].
    pub(crate) fn count(&mut self, position: &Position, context: &Context) -> Result<u128> {
        let rows = plan::rows(&position.open, position.size);
        if rows.is_empty() || rows.len() < position.rows_left() {
            return Ok(u128::from(position.rows_left() == 0));
        }
        // In the last row one column is left, so each board that gets there has one completion.
        let mut boards = 0;
        self.walk(self.passes.count, &rows, rows.len() - 1, 0, context, &mut |batch| {
            boards += batch.len as u128;
            Ok(())
        })?;
        Ok(boards)
    }

    /// Shows `visit` each of those completions, as each row's column.
    pub(super) fn list(
        &mut self,
        position: &Position,
        context: &Context,
        mut visit: impl FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let rows = plan::rows(&position.open, position.size);
        let mut columns = position.columns();
        let leftmost = position.open.iter().map(|square| square.column()).min();
        let Some(leftmost) = leftmost.filter(|_| rows.len() == position.rows_left()) else {
            return if position.rows_left() == 0 { visit(&columns) } else { Ok(()) };
        };
        let placed = rows.len() - 1;
        let planes = placed.next_power_of_two().ilog2() as usize;
        self.walk(self.passes.list, &rows, placed, planes, context, &mut |batch| {
            (0..batch.len).try_for_each(|board| {
                for (row, queen) in rows.iter().zip(&batch.queens(board, rows.len())) {
                    columns[row.number()] = leftmost + queen.trailing_zeros();
                }
                visit(&columns)
            })
        })
    }

    /// Passes on, in batches, the columns of every way to put a queen in each of one colour's
    /// `rows`.
    pub(super) fn each_placement(
        &mut self,
        rows: &[Row],
        context: &Context,
        visit: &mut dyn FnMut(&[u32]),
    ) -> Result<()> {
        if rows.iter().any(|row| row.open == 0) {
            return Ok(());
        }
        self.walk(self.passes.colour, rows, rows.len(), 0, context, &mut |batch| {
            visit(batch.columns());
            Ok(())
        })
    }

    /// Fills the first `depth` of `rows`.
    fn walk(
        &mut self,
        pass: Pass,
        rows: &[Row],
        depth: usize,
        planes: usize,
        context: &Context,
        visit: &mut dyn FnMut(&Buffer) -> Result<()>,
    ) -> Result<()> {
        self.buffers.resize_with(self.buffers.len().max(depth + 1), Buffer::new);
        let buffers = &mut self.buffers[..=depth];
        buffers.iter_mut().for_each(|buffer| buffer.clear(planes));
        buffers[0].start(rows.first().map_or(0, |row| row.open));
        let mut walk = Walk { pass, visit, stop: &context.stop, passes: 0, nodes: 0, spent: 0 };
        let ended = (0..=depth).try_for_each(|at| {
            while buffers[at].len > 0 {
                walk.advance(&mut buffers[at..], &rows[at..])?;
            }
            Ok(())
        });
        context.record(Stats { nodes: walk.nodes, ..Stats::default() });
        ended.and_then(|()| walk.spend())
    }
}

struct Walk<'a> {
    pass: Pass,
    visit: &'a mut dyn FnMut(&Buffer) -> Result<()>,
    stop: &'a Stop,
    passes: u32,
    nodes: u64,
    /// The nodes that `stop` has heard of. Each is a unit of work.
    spent: u64,
}

impl Walk<'_> {
    fn spend(&mut self) -> Result<()> {
        let earlier = std::mem::replace(&mut self.spent, self.nodes);
        self.stop.spend(self.nodes - earlier)
    }

    /// Runs one pass on the first of `buffers`, and leaves less than a batch in every other.
    fn advance(&mut self, buffers: &mut [Buffer], rows: &[Row]) -> Result<()> {
        self.passes = self.passes.wrapping_add(1);
        if self.passes.is_multiple_of(PASSES_BETWEEN_POLLS) {
            self.spend()?;
        }
        let (parents, deeper) = buffers.split_at_mut(1);
        let parents = &mut parents[0];
        let Some(children) = deeper.first_mut() else {
            (self.visit)(parents)?;
            parents.len = 0;
            return Ok(());
        };
        debug_assert!(children.len < BATCH);
        self.nodes += parents.len.min(BATCH) as u64;
        (self.pass)(parents, children, rows);
        while deeper[0].len >= BATCH {
            self.advance(deeper, &rows[1..])?;
        }
        Ok(())
    }
}
