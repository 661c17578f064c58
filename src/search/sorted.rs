//! Puts any engine's solutions in lexicographic order.

use super::forecast;
use crate::problem::{Sink, board_list::BoardList};
use crate::run::{Control, Flow, limits};
use crate::{Error, Problem, Remedy, Result};

/// An engine, as sorting sees it.
pub(crate) type List<'a> = dyn Fn(&Problem, &mut Sink) -> Result<Flow> + 'a;

/// Every board that `list` gives, sorted. Too many are refused, at once if that shows.
pub(super) fn all(
    list: &List,
    problem: &Problem,
    unique: bool,
    control: &Control,
    sink: &mut Sink,
) -> Result<Flow> {
    let room = BoardList::new(problem.size()).room();
    let refusal = || {
        let cause = format!(
            "too many boards to sort: the limit of {} MiB holds {room}",
            limits::SORT_BYTES >> 20
        );
        Error::limit(cause, Remedy::LimitOrUnsorted)
    };
    if forecast::has_more_than(room as f64, problem, unique, control)? {
        return Err(refusal());
    }
    emit(&collect(list, problem, room)?.ok_or_else(refusal)?, sink)
}

/// Every board that `list` gives, sorted, unless there are more than `most`.
pub(crate) fn collect(list: &List, problem: &Problem, most: usize) -> Result<Option<BoardList>> {
    let mut boards = BoardList::new(problem.size());
    let most = most.min(boards.room());
    let flow = list(problem, &mut |columns| {
        boards.push(columns);
        Ok(if boards.len() > most { Flow::Break(()) } else { Flow::Continue(()) })
    })?;
    if flow.is_break() {
        return Ok(None);
    }
    boards.sort();
    Ok(Some(boards))
}

pub(super) fn emit(boards: &BoardList, sink: &mut Sink) -> Result<Flow> {
    for columns in boards.iter() {
        if sink(&columns)?.is_break() {
            return Ok(Flow::Break(()));
        }
    }
    Ok(Flow::Continue(()))
}
