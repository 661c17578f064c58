//! Lists any engine's boards in lexicographic order when only the first few are wanted.
//!
//! The rows are settled from the top. Any board that is known bounds the next row's column, so the
//! engine is only asked whether some smaller column can be completed. One such question is much
//! cheaper than one for each column, since the proofs would be nearly the same.

use super::sorted::{List, emit};
use crate::encode::board::Board;
use crate::problem::{Sink, board_list::BoardList};
use crate::run::{Control, Flow, limits};
use crate::{Problem, Remedy, Result, Square};
use std::ops::Range;

/// No more boards are sorted at once, since the wait for the first would be long.
const SORTED_AT_ONCE: u64 = 1 << 20;

/// The boards that start with the same rows, as a problem.
struct Branch {
    problem: Problem,
    /// Some of its boards.
    known: BoardList,
}

/// The least boards first, for a `sink` that wants about `wanted` of them.
pub(super) fn list(
    list: &List,
    problem: &Problem,
    wanted: u64,
    control: &Control,
    sink: &mut Sink,
) -> Result<Flow> {
    let known = BoardList::new(problem.size());
    let enough = (wanted.min(SORTED_AT_ONCE) as usize).min(known.room() / 4).max(1);
    // The last is the least.
    let mut branches = vec![Branch { problem: problem.clone(), known }];
    while let Some(mut branch) = branches.pop() {
        let job = "finding the lexicographically first boards";
        let cube =
            Board::new(&branch.problem).cube(limits::LEAST_SQUARES, job, Remedy::Unsorted)?;
        let Some(first_row) = cube.open.chunk_by(|a, b| a.row() == b.row()).next() else {
            if list(&branch.problem, sink)?.is_break() {
                return Ok(Flow::Break(()));
            }
            continue;
        };
        if branch.known.len() < enough {
            branch.known = first_boards(list, &branch.problem, enough)?;
        }
        if branch.known.len() < enough {
            branch.known.sort();
            if emit(&branch.known, sink)?.is_break() {
                return Ok(Flow::Break(()));
            }
            continue;
        }
        control.monitor.set_sorted_row(first_row[0].row());
        let least = branch.least_square(list, first_row)?;
        let (at_least, beyond) = branch.divide(first_row, least)?;
        branches.extend([beyond, at_least]);
    }
    Ok(Flow::Continue(()))
}

/// The first `most` boards in the engine's own order, or all if there are fewer.
fn first_boards(list: &List, problem: &Problem, most: usize) -> Result<BoardList> {
    let mut boards = BoardList::new(problem.size());
    let _either_way = list(problem, &mut |columns| {
        boards.push(columns);
        Ok(if boards.len() == most { Flow::Break(()) } else { Flow::Continue(()) })
    })?;
    Ok(boards)
}

impl Branch {
    /// The position of the first of `row`'s open squares that a board uses.
    fn least_square(&mut self, list: &List, row: &[Square]) -> Result<usize> {
        // In the top rows the first square nearly always serves, so it is asked about alone.
        if self.least_known(row) == 0 || self.find_board(list, row, 0..1)? {
            return Ok(0);
        }
        loop {
            let least = self.least_known(row);
            if least == 1 || !self.find_board(list, row, 1..least)? {
                return Ok(least);
            }
        }
    }

    /// The position of the first of `row`'s open squares that a known board uses.
    fn least_known(&self, row: &[Square]) -> usize {
        let column = self.known.iter().map(|board| board[row[0].row() as usize]).min();
        row.partition_point(|square| Some(square.column()) < column)
    }

    /// Whether a board has a queen on one of `row[among]`. If so, that board is known from now on.
    fn find_board(&mut self, list: &List, row: &[Square], among: Range<usize>) -> Result<bool> {
        let others = row[..among.start].iter().chain(&row[among.end..]);
        let narrowed = self.problem.to_builder().blocks(others.copied()).build()?;
        let found = first_boards(list, &narrowed, 1)?;
        found.iter().for_each(|board| self.known.push(&board));
        Ok(found.len() > 0)
    }

    /// The boards with a queen on `row[least]`, and those with one further right.
    fn divide(self, row: &[Square], least: usize) -> Result<(Branch, Branch)> {
        let queen = row[least];
        let branch = |problem: Problem| Branch { known: BoardList::new(problem.size()), problem };
        let builder = || self.problem.to_builder();
        let mut at_least = branch(builder().queen(queen).build()?);
        let mut beyond = branch(builder().blocks(row[..=least].iter().copied()).build()?);
        for board in self.known.iter() {
            let has_queen = board[queen.row() as usize] == queen.column();
            if has_queen { &mut at_least } else { &mut beyond }.known.push(&board);
        }
        Ok((at_least, beyond))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Engine, Monitor, Problem, Search, Square};
    use itertools::iproduct;
    use std::sync::Arc;

    #[test]
    fn the_least_boards_are_the_first_of_all_sorted() {
        let mut rng = fastrand::Rng::with_seed(20);
        for size in (0..10).chain([9; 6]) {
            let blocks = iproduct!(0..size, 0..size).map(|(row, column)| Square::new(row, column));
            let percent = rng.u8(..3) * 12;
            let blocks = blocks.filter(|_| rng.u8(..100) < percent);
            let problem = Problem::builder(size).blocks(blocks).build().unwrap();
            for (unique, limit) in iproduct!([false, true], [1, 2, 7, 1000]) {
                let sorted = Search::new().unique(unique).sort(true);
                let mut expected =
                    sorted.clone().engine(Engine::Backtrack).solutions(&problem).unwrap();
                expected.truncate(limit);
                assert_eq!(sorted.limit(limit as u64).solutions(&problem).unwrap(), expected);
            }
        }
    }

    #[test]
    fn the_monitor_follows_the_rows() {
        let monitor = Arc::new(Monitor::default());
        assert_eq!(monitor.sorted_row(), None);
        let least = Search::new().sort(true).limit(1).monitor(monitor.clone());
        least.solutions(&Problem::new(10).unwrap()).unwrap();
        assert_eq!(monitor.sorted_row(), Some(9));
    }
}
