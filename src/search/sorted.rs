//! Puts any engine's solutions in lexicographic order.

use super::forecast;
use crate::problem::{Sink, board_list::BoardList};
use crate::run::{Control, Flow, limits};
use crate::{Error, Problem, Remedy, Result};

/// An engine, as sorting sees it.
pub(crate) type List<'a> = dyn Fn(&Problem, &mut dyn Sink) -> Result<Flow> + 'a;

/// Refuses a problem of which one of so many `shares` plainly has too many boards to sort.
pub(crate) fn admit(problem: &Problem, unique: bool, shares: u32, control: &Control) -> Result<()> {
    let most = BoardList::new(problem.size()).room() as f64 * f64::from(shares);
    if forecast::has_more_than(most, problem, unique, control)? {
        return Err(too_many(problem));
    }
    Ok(())
}

fn too_many(problem: &Problem) -> Error {
    let room = BoardList::new(problem.size()).room();
    let mebibytes = limits::SORT_BYTES >> 20;
    let cause = format!("too many boards to sort: the limit of {mebibytes} MiB holds {room}");
    Error::limit(cause, Remedy::LimitOrUnsorted)
}

/// Every board that `list` gives, sorted. Too many are refused.
pub(crate) fn all(
    list: &List,
    problem: &Problem,
    control: &Control,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    collect(list, problem, usize::MAX)?.ok_or_else(|| too_many(problem))?.send(control, sink)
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
