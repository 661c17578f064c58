//! Finds the lexicographically least board, and lists the first few in that order, on any engine.
//!
//! The rows are settled from the top. Any board that is known bounds the next row's column, so the
//! engine is only asked whether some smaller column can be completed. One such question is much
//! cheaper than one for each column, since the proofs would be nearly the same.

use super::nearby;
use super::sorted::List;
use crate::encode::{board::Board, cube::Cube, cube::Line};
use crate::problem::{Sink, board_list::BoardList, rules};
use crate::runtime::{Context, Flow, limits};
use crate::{Problem, Remedy, Result, Square};
use std::ops::Range;

/// No more boards are sorted at once, since the wait for the first would be long.
const SORTED_AT_ONCE: u64 = 1 << 20;

/// Whether some solution is less than the best so far, and first differs from it in one row.
pub(crate) struct Question<'a> {
    pub(crate) best: &'a [u32],
    pub(crate) row: u32,
    /// The columns that are in question. Those before them are already ruled out.
    pub(crate) columns: Range<u32>,
    /// Its solutions are the ones that would answer yes.
    pub(crate) problem: Problem,
}

/// Answers a question with a board, or with the word that there is none.
pub(crate) type Ask<'a> = dyn FnMut(&Question) -> Result<Option<Vec<u32>>> + 'a;

/// Who is told of the progress, and whether the `sat` engine may look for [`nearby`] boards.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub(crate) context: &'a Context,
    pub(crate) is_by_sat: bool,
}

/// The open squares of a problem whose least board is wanted.
pub(crate) fn open_squares(board: &Board) -> Result<Cube> {
    let job = "finding the lexicographically first boards";
    board.cube(limits::MAX_LEX_LEAST_SQUARES, job, Remedy::Unsorted)
}

/// The rows that have no given queen, from the top.
pub(crate) fn free_rows(problem: &Problem) -> Vec<u32> {
    Board::new(problem).free(Line::Row).collect()
}

/// One row of a problem, below the queens of some board.
pub(crate) struct Row {
    /// The problem with those queens given.
    below: Problem,
    row: u32,
    /// The columns of the row's open squares, ascending.
    open: Vec<u32>,
}

impl Row {
    pub(crate) fn new(problem: &Problem, board: &[u32], row: u32) -> Result<Row> {
        let below = problem.to_builder().queens(rules::squares(&board[..row as usize])).build()?;
        let lines = Board::new(&below);
        let is_open = |&column: &u32| lines.is_open(Square::new(row, column));
        let open = lines.free(Line::Column).filter(is_open).collect();
        Ok(Row { below, row, open })
    }

    /// How many open squares lie left of the queen that `board` has in this row.
    fn squares_before(&self, board: &[u32]) -> usize {
        self.open.partition_point(|&column| column < board[self.row as usize])
    }

    /// The problem in which only the row's first open `squares` stay open.
    fn among_first(&self, squares: usize) -> Result<Problem> {
        self.blocking(self.open[squares]..self.below.size())
    }

    fn blocking(&self, columns: impl Iterator<Item = u32>) -> Result<Problem> {
        self.below.to_builder().blocks(columns.map(|column| Square::new(self.row, column))).build()
    }

    /// The problem whose solutions first differ from `board` in this row, and are less. `None` if
    /// the row has no open square for them.
    pub(crate) fn lesser_than(&self, board: &[u32]) -> Result<Option<Problem>> {
        let squares = self.squares_before(board);
        (squares > 0).then(|| self.among_first(squares)).transpose()
    }

    /// The problem whose solutions first differ from `board` in this row, and are greater.
    fn greater_than(&self, board: &[u32]) -> Result<Option<Problem>> {
        let column = board[self.row as usize];
        (self.open.last() > Some(&column)).then(|| self.blocking(0..=column)).transpose()
    }

    /// Replaces `best` until no solution is [less](Row::lesser_than) in this row. That problem is
    /// then the last one that `ask` has refuted, if there is one. The columns before `from` are
    /// known to have no solution.
    pub(crate) fn settle(
        &self,
        best: &mut Vec<u32>,
        from: u32,
        Effort { context, is_by_sat }: Effort,
        ask: &mut Ask,
    ) -> Result<()> {
        let monitor = &context.monitor;
        let mut refuted = self.open.partition_point(|&column| column < from);
        monitor.set_best_so_far(self.row, best);
        while refuted < self.squares_before(best) {
            // In the top rows the first square nearly always serves, so it is asked about alone.
            let squares = if refuted == 0 { 1 } else { self.squares_before(best) };
            let columns = self.open[refuted]..self.open[squares];
            let problem = self.among_first(squares)?;
            let near = if is_by_sat && refuted > 0 {
                nearby::board(&problem, best, context)?
            } else {
                None
            };
            let question = Question { best, row: self.row, columns, problem };
            match near.map_or_else(|| ask(&question), |board| Ok(Some(board)))? {
                Some(board) => *best = board,
                None => refuted = squares,
            }
            monitor.set_best_so_far(self.row, best);
        }
        Ok(())
    }
}

/// Makes `best` the least board. Every lesser solution is known to differ from it first at `start`,
/// to the right of it, or below.
pub(crate) fn improve(
    problem: &Problem,
    best: &mut Vec<u32>,
    start: Square,
    effort: Effort,
    ask: &mut Ask,
) -> Result<()> {
    for row in free_rows(problem).into_iter().filter(|&row| row >= start.row()) {
        let from = if row == start.row() { start.column() } else { 0 };
        Row::new(problem, best, row)?.settle(best, from, effort, ask)?;
    }
    Ok(())
}

/// The least boards first, for a `sink` that wants about `wanted` of them.
pub(super) fn list(
    list: &List,
    problem: &Problem,
    wanted: u64,
    effort: Effort,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    open_squares(&Board::new(problem))?;
    let room = BoardList::new(problem.size()).room();
    let enough = (wanted.min(SORTED_AT_ONCE) as usize).min(room / 4).max(1);
    let mut best = {
        let mut known = first_boards(list, problem, enough)?;
        known.sort();
        match known.iter().next() {
            Some(least_known) if known.len() == enough => least_known,
            _ => return known.send(effort.context, sink),
        }
    };
    improve(problem, &mut best, Square::new(0, 0), effort, &mut |question| {
        Ok(first_boards(list, &question.problem, 1)?.iter().next())
    })?;
    if sink.board(&best)?.is_break() {
        return Ok(Flow::Break(()));
    }
    // The others follow by the row in which they first differ from it, last row first.
    for row in free_rows(problem).into_iter().rev() {
        if let Some(greater) = Row::new(problem, &best, row)?.greater_than(&best)?
            && self::list(list, &greater, wanted, effort, sink)?.is_break()
        {
            return Ok(Flow::Break(()));
        }
    }
    Ok(Flow::Continue(()))
}

/// The first `most` boards in the engine's own order, or all if there are fewer.
fn first_boards(list: &List, problem: &Problem, most: usize) -> Result<BoardList> {
    let mut boards = BoardList::new(problem.size());
    let _ = list(problem, &mut |columns: &[u32]| {
        boards.push(columns);
        Ok(if boards.len() == most { Flow::Break(()) } else { Flow::Continue(()) })
    })?;
    Ok(boards)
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
        assert_eq!(monitor.best_so_far(), None);
        let least = Search::new().sort(true).limit(1).monitor(monitor.clone());
        least.solutions(&Problem::new(10).unwrap()).unwrap();
        assert_eq!(monitor.best_so_far().unwrap().0, 9);
    }
}
