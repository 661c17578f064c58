//! Lists any engine's solutions in lexicographic order.

use crate::board_list::BoardList;
use crate::forecast::at_least_about;
use crate::sat::board::Board;
use crate::search::IsLeast;
use crate::solution::Sink;
use crate::{Error, Problem, Result, Search, limits};
use std::ops::ControlFlow;

pub(crate) fn list(search: &Search, problem: &Problem, sink: &mut Sink) -> Result<ControlFlow<()>> {
    if let Some(limit) = search.limit {
        Board::new(problem).cube(
            limits::LEAST_SQUARES,
            "finding the lexicographically first boards",
            "leave out --sort",
        )?;
        let most = usize::try_from(limit).unwrap_or(usize::MAX).clamp(16, 1 << 20);
        return least_first(
            &search.clone().unique(false),
            problem,
            most,
            &search.is_least(problem)?,
            sink,
        );
    }
    emit(
        &collect(
            search,
            problem,
            "add --limit K for the first K, or list them unsorted with --format columns",
        )?,
        &|_| true,
        sink,
    )
}

/// Whether the lexicographically first boards of `problem` are within reach.
pub fn can_find_least(problem: &Problem) -> bool {
    Board::new(problem).cube_within(limits::LEAST_SQUARES).is_some()
}

/// Every solution, sorted. A problem with too many is refused with `advice`, at once if that shows.
pub(crate) fn collect(search: &Search, problem: &Problem, advice: &str) -> Result<BoardList> {
    let room = BoardList::new(problem.size()).room();
    let refusal = || {
        Error::Limit(format!(
            "too many boards to sort: the limit of {} MiB holds {room}; {advice}",
            limits::SORT_BYTES >> 20
        ))
    };
    if at_least_about(problem, search.unique) > room as f64 {
        return Err(refusal());
    }
    collect_within(search, problem, room)?.ok_or_else(refusal)
}

fn collect_within(search: &Search, problem: &Problem, most: usize) -> Result<Option<BoardList>> {
    let mut boards = BoardList::new(problem.size());
    let most = most.min(boards.room());
    let flow = search.list(problem, &mut |columns| {
        boards.push(columns);
        Ok(if boards.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(flow.is_continue().then(|| {
        boards.sort();
        boards
    }))
}

/// Sorts the solutions if they are few, and otherwise splits on the first open row.
fn least_first(
    search: &Search,
    problem: &Problem,
    most: usize,
    keep: &IsLeast,
    sink: &mut Sink,
) -> Result<ControlFlow<()>> {
    let side =
        Search { control: search.control.aside(search.control.stop.clone()), ..search.clone() };
    let boards = collect_within(&side, problem, most);
    search.control.monitor.record(side.control.monitor.stats());
    if let Some(boards) = boards? {
        return emit(&boards, keep, sink);
    }
    let open = Board::new(problem).cube_within(usize::MAX).unwrap_or_default().open;
    for &queen in open.iter().take_while(|square| square.row() == open[0].row()) {
        if least_first(search, &problem.to_builder().queen(queen).build()?, most, keep, sink)?
            .is_break()
        {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn emit(
    boards: &BoardList,
    keep: &dyn Fn(&[u32]) -> bool,
    sink: &mut Sink,
) -> Result<ControlFlow<()>> {
    for columns in boards.iter().filter(|columns| keep(columns)) {
        if sink(&columns)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
