//! The slowest and plainest engine: every permutation of the open columns, filtered.

use super::position::{Position, attacks};
use crate::solution::Sink;
use crate::{Error, Result, Square, Stop, limits};
use itertools::Itertools;
use std::ops::ControlFlow;

pub(crate) fn list(position: &Position, stop: &Stop, sink: &mut Sink) -> Result<ControlFlow<()>> {
    let left = position.rows_left();
    if left > limits::PERMUTATION_ROWS {
        return Err(Error::Limit(format!(
            "the permutation engine takes at most {} open rows, and this problem has {left}; use --engine backtrack",
            limits::PERMUTATION_ROWS
        )));
    }
    let rows = position.open.iter().map(|square| square.row()).dedup().collect_vec();
    let columns = position.open.iter().map(|square| square.column()).sorted().dedup();
    let mut board = position.columns();
    for (tried, order) in columns.permutations(left).enumerate() {
        if tried % 4096 == 0 {
            stop.check()?;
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
            if sink(&board)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}
