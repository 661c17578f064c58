//! Puts any engine's solutions in lexicographic order.

use super::{Search, forecast};
use crate::problem::{Sink, board_list::BoardList};
use crate::runtime::{Flow, limits};
use crate::{Error, Problem, Remedy, Result};

/// An engine, as sorting sees it.
pub(crate) type List<'a> = dyn Fn(&Problem, &mut dyn Sink) -> Result<Flow> + 'a;

fn too_many(problem: &Problem) -> Error {
    let room = BoardList::new(problem.size()).room();
    let mebibytes = limits::SORT_BYTES >> 20;
    let cause = format!("too many boards to sort: the limit of {mebibytes} MiB holds {room}");
    Error::Limit(Remedy::LimitOrUnsorted.after(cause))
}

/// Every board that `list` gives, sorted: one of this many `shards` of `problem`. Too many are refused.
pub(super) fn all(
    search: &Search,
    problem: &Problem,
    shards: u32,
    list: &List,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    let most = BoardList::new(problem.size()).room() as f64 * f64::from(shards);
    if forecast::has_more_than(most, problem, search.unique, &search.context)? {
        return Err(too_many(problem));
    }
    collect(list, problem, usize::MAX)?
        .ok_or_else(|| too_many(problem))?
        .send(&search.context, sink)
}

/// Every board that `list` gives, sorted, unless there are more than `most`.
pub(crate) fn collect(list: &List, problem: &Problem, most: usize) -> Result<Option<BoardList>> {
    let mut boards = BoardList::new(problem.size());
    let most = most.min(boards.room());
    let flow = list(problem, &mut |columns: &[u32]| {
        boards.push(columns);
        Ok(if boards.len() > most { Flow::Break(()) } else { Flow::Continue(()) })
    })?;
    if flow.is_break() {
        return Ok(None);
    }
    boards.sort();
    Ok(Some(boards))
}
