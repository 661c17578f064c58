//! Plain backtracking on the row or column with the fewest open squares.

use super::position::Position;
use crate::problem::Sink;
use crate::runtime::{Context, Flow, Stats};
use crate::{Result, Stop};
use itertools::Itertools;
use std::hash::BuildHasher;

/// The work of a node, for each of its open squares.
pub(super) const WORK_PER_SQUARE: u64 = 10;
/// Work is reported, and the stop switch looked at, about ten thousand times a second.
const WORK_BETWEEN_POLLS: u64 = 100_000;

/// An open square. Its row and column are numbered among the open ones, all in one range.
#[derive(Clone, Copy)]
struct Open {
    lines: [u32; 2],
    row: i32,
    column: i32,
}

impl Open {
    fn attacks(self, other: Open) -> bool {
        let rows = self.row - other.row;
        let columns = self.column - other.column;
        (rows == 0) | (columns == 0) | (rows == columns) | (rows == -columns)
    }
}

/// A fixed, irregular order of squares. Trying them from one edge crowds the queens onto a few
/// diagonals, and large boards then stall in their last rows.
pub(super) fn scatter(row: i32, column: i32) -> u64 {
    rustc_hash::FxBuildHasher.hash_one((row, column, row ^ column))
}

/// Passes every completion of `position` to `sink`.
pub(crate) fn list(position: &Position, context: &Context, sink: &mut dyn Sink) -> Result<Flow> {
    let rows = position.open.iter().map(|square| square.row()).dedup().collect_vec();
    let columns = position.open.iter().map(|square| square.column()).sorted().dedup().collect_vec();
    let number = |lines: &[u32], line: u32| lines.partition_point(|&other| other < line) as u32;
    let open = position.open.iter().map(|square| Open {
        lines: [number(&rows, square.row()), rows.len() as u32 + number(&columns, square.column())],
        row: square.row() as i32,
        column: square.column() as i32,
    });
    let mut search = Backtracker {
        columns: position.columns(),
        tally: vec![0; rows.len() + columns.len()],
        nodes: 0,
        unreported_work: 0,
        stop: &context.stop,
        sink,
    };
    let flow = search.extend(&mut open.collect_vec(), position.rows_left());
    context.record(Stats { nodes: search.nodes, ..Stats::default() });
    if let Ok(Flow::Continue(())) = flow {
        context.stop.spend(search.unreported_work)?;
    }
    flow
}

struct Backtracker<'a, 'b> {
    columns: Vec<u32>,
    /// Room to count the open squares of each row and column.
    tally: Vec<u32>,
    nodes: u64,
    unreported_work: u64,
    stop: &'a Stop,
    sink: &'a mut (dyn Sink + 'b),
}

impl Backtracker<'_, '_> {
    fn extend(&mut self, open: &mut [Open], rows_left: usize) -> Result<Flow> {
        if rows_left == 0 {
            return self.sink.board(&self.columns);
        }
        self.nodes += 1;
        self.unreported_work += WORK_PER_SQUARE * (open.len() + self.tally.len() / 4) as u64;
        if self.unreported_work > WORK_BETWEEN_POLLS {
            self.stop.spend(std::mem::take(&mut self.unreported_work))?;
        }
        let Some(line) = self.tightest_line(open, rows_left) else {
            return Ok(Flow::Continue(()));
        };
        let on_line = move_to_front(open, |square| square.lines.contains(&line));
        let (choices, others) = open.split_at_mut(on_line);
        choices.sort_unstable_by_key(|square| scatter(square.row, square.column));
        for &mut queen in choices {
            self.columns[queen.row as usize] = queen.column as u32;
            let safe = move_to_front(others, |square| !square.attacks(queen));
            if self.extend(&mut others[..safe], rows_left - 1)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    }

    /// `None` if some row or column that needs a queen has no open square.
    fn tightest_line(&mut self, open: &[Open], rows_left: usize) -> Option<u32> {
        self.tally.fill(0);
        open.iter().flat_map(|square| square.lines).for_each(|line| self.tally[line as usize] += 1);
        if self.tally.iter().filter(|&&squares| squares > 0).count() < 2 * rows_left {
            return None;
        }
        // Filled lines tally 0, which wraps to the largest value.
        let fewest = self.tally.iter().map(|squares| squares.wrapping_sub(1)).min()? + 1;
        self.tally.iter().position(|&squares| squares == fewest).map(|line| line as u32)
    }
}

/// Reorders `squares` so that the wanted ones come first, and returns how many they are.
fn move_to_front(squares: &mut [Open], wanted: impl Fn(Open) -> bool) -> usize {
    let mut front = 0;
    for index in 0..squares.len() {
        let keep = wanted(squares[index]);
        squares.swap(front, index);
        front += usize::from(keep);
    }
    front
}
