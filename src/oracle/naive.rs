//! The textbook backtracker: rows from the top, columns from the left, no symmetry and one thread.
//!
//! Its nodes are the queens that it places, so a student can hold their own program to the same
//! figure. It lists the boards in lexicographic order.

use super::position::{Position, attacks};
use crate::problem::Sink;
use crate::runtime::{Context, Flow, Stats, limits};
use crate::{Error, Remedy, Result, Square, Stop};
use itertools::Itertools;

const PLACEMENTS_BETWEEN_POLLS: u64 = 256;

struct Backtracker<'a, 'b> {
    /// The queens placed on the way to this node.
    queens: Vec<Square>,
    /// Each row's column, with those of the given queens.
    board: Vec<u32>,
    placements: u64,
    stop: &'a Stop,
    sink: &'a mut (dyn Sink + 'b),
}

impl Backtracker<'_, '_> {
    /// Tries each open square of the first of `rows`.
    fn fill(&mut self, rows: &[&[Square]]) -> Result<Flow> {
        let [row, below @ ..] = rows else { return self.sink.board(&self.board) };
        for &square in *row {
            if self.queens.iter().any(|&queen| attacks(queen, square)) {
                continue;
            }
            self.place(square)?;
            if self.fill(below)?.is_break() {
                return Ok(Flow::Break(()));
            }
            self.queens.pop();
        }
        Ok(Flow::Continue(()))
    }

    fn place(&mut self, queen: Square) -> Result<()> {
        self.queens.push(queen);
        self.board[queen.row() as usize] = queen.column();
        self.placements += 1;
        if self.placements.is_multiple_of(PLACEMENTS_BETWEEN_POLLS) {
            self.stop.check()
        } else {
            Ok(())
        }
    }
}

pub(crate) fn list(position: &Position, context: &Context, sink: &mut dyn Sink) -> Result<Flow> {
    let left = position.rows_left();
    if left > limits::NAIVE_ROWS {
        return Err(Error::Limit(Remedy::DefaultEngine.after(format_args!(
            "the naive engine takes at most {} open rows, and this problem has {left}",
            limits::NAIVE_ROWS
        ))));
    }
    let rows = position.open.chunk_by(|a, b| a.row() == b.row()).collect_vec();
    if rows.len() < left {
        return Ok(Flow::Continue(()));
    }
    let board = position.columns();
    let mut search =
        Backtracker { queens: vec![], board, placements: 0, stop: &context.stop, sink };
    let flow = search.fill(&rows);
    context.record(Stats { nodes: search.placements, ..Stats::default() });
    flow
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Monitor, Problem, Search, Square};
    use itertools::iproduct;
    use std::sync::Arc;

    #[test]
    fn it_places_as_many_queens_as_the_textbooks_say() {
        for (size, limit, placements) in [(8, 1, 113), (8, u64::MAX, 2_056), (20, 1, 199_635)] {
            let monitor = Arc::new(Monitor::default());
            let search = Search::new().engine(Engine::Naive).monitor(monitor.clone());
            search.limit(limit).solutions(&Problem::new(size).unwrap()).unwrap();
            assert_eq!(monitor.stats().nodes, placements);
        }
    }

    #[test]
    fn it_lists_what_the_sat_engine_does_in_sorted_order() {
        let mut rng = fastrand::Rng::with_seed(41);
        for (size, given, unique) in iproduct!(1..10, 0..3, [false, true]) {
            let mut square = |_| Square::new(rng.u32(..size), rng.u32(..size));
            let builder = Problem::builder(size).queens((0..given).map(&mut square));
            let problem = builder.blocks((0..3 * given).map(square)).build().unwrap();
            let search = Search::new().unique(unique);
            let sorted = search.clone().sort(true).solutions(&problem).unwrap();
            assert_eq!(search.engine(Engine::Naive).solutions(&problem).unwrap(), sorted);
        }
    }
}
