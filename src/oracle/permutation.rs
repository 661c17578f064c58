//! The slowest and plainest engine: every permutation of the open columns, filtered.

use super::position::{Position, attacks};
use crate::problem::Sink;
use crate::runtime::{Context, Flow, limits};
use crate::{Error, Remedy, Result, Square};
use itertools::Itertools;

pub(crate) fn list(position: &Position, context: &Context, sink: &mut dyn Sink) -> Result<Flow> {
    let left = position.rows_left();
    if left > limits::PERMUTATION_ROWS {
        return Err(Error::Limit(Remedy::BacktrackEngine.after(format_args!(
            "the permutation engine takes at most {} open rows, and this problem has {left}",
            limits::PERMUTATION_ROWS
        ))));
    }
    let rows = position.open.iter().map(|square| square.row()).dedup().collect_vec();
    let columns = position.open.iter().map(|square| square.column()).sorted().dedup();
    let mut board = position.columns();
    for (tried, order) in columns.permutations(left).enumerate() {
        if tried % 4096 == 0 {
            context.stop.check()?;
        }
        let queens =
            rows.iter().zip(order).map(|(&row, column)| Square::new(row, column)).collect_vec();
        let peaceful =
            || (0..left).all(|one| (0..one).all(|other| !attacks(queens[one], queens[other])));
        if queens.len() == left
            && peaceful()
            && queens.iter().all(|queen| position.open.binary_search(queen).is_ok())
        {
            queens.iter().for_each(|queen| board[queen.row() as usize] = queen.column());
            if sink.board(&board)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
    }
    Ok(Flow::Continue(()))
}
