//! Decides whether all that was read as a board is a board that the answer offers.
//!
//! A solution proves its own reading. Anything else is an invalid board only where it stands in
//! the answer's own form. Elsewhere it may be a debugging list, a header or a starting position.

use crate::problem::rules;
use crate::read::answer::{Entry, Listing, Refusal, Shape, Style};
use crate::{Breach, Problem, Square};
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(super) fn confirm(listing: &Listing, size: usize) -> Result<(), Refusal> {
    let boards = &listing.boards;
    let (solutions, others): (Vec<&Entry>, Vec<&Entry>) =
        boards.iter().partition(|board| board.rows == size && solves_its_size(board));
    let proven = solutions.iter().map(|board| &board.style).counts();
    let misfits = others.iter().filter(|it| is_misfit(it)).map(|it| &it.style).counts();
    let is_offered = |board: &Entry| {
        let Style { shape, caption, .. } = &board.style;
        match proven.get(&board.style) {
            Some(_) if !is_misfit(board) => true,
            Some(solutions) => !board.is_odd && misfits[&board.style] <= *solutions,
            None if caption.is_some() && (listing.has_total || !proven.is_empty()) => false,
            // Among solutions in another style, only a whole grid is beyond doubt.
            None if !proven.is_empty() => {
                *shape == Shape::Grid && !is_misfit(board) && !board.queens.is_empty()
            }
            None if !is_misfit(board) => !board.is_odd,
            None => solves_its_size(board) || (*shape != Shape::Columns && !board.is_odd),
        }
    };
    let refuse = |board: &Entry, cause: &str| Err(Refusal::Line(board.line, cause.into()));
    if let Some(board) = others.iter().find(|board| !is_offered(board)) {
        let flaw = board.flaw.map(|flaw| format!(" ({flaw})")).unwrap_or_default();
        return refuse(board, &format!("this may be an invalid board{flaw}, or no board at all"));
    } else if others.len() == 1 && starts_with_header(boards) {
        return refuse(others[0], "these numbers may be an invalid board, or a header");
    } else if !others.is_empty() && may_be_side_by_side(boards, size) {
        return refuse(others[0], "these boards may stand side by side");
    }
    let mut styles: FxHashMap<&[Square], &Style> = FxHashMap::default();
    for board in solutions.into_iter().filter(|_| proven.len() > 1) {
        let first = styles.entry(&board.queens).or_insert(&board.style);
        if first.shape != board.style.shape || first.is_bracketed != board.style.is_bracketed {
            return refuse(board, "this board may be a repeat, or a summary in another form");
        }
    }
    Ok(())
}

fn solves_its_size(board: &Entry) -> bool {
    let solves = |problem| rules::judge_queens(&problem, &board.queens_from_zero()).is_ok();
    !matches!(board.flaw, Some(Breach::Width(..)))
        && Problem::new(board.rows as u32).is_ok_and(solves)
}

fn is_misfit(board: &Entry) -> bool {
    matches!(board.flaw, Some(Breach::Rows(..) | Breach::Width(..)))
}

/// Whether the first line is the `0,1,2,3` with which a table starts.
fn starts_with_header(boards: &[Entry]) -> bool {
    let [first, _, ..] = boards else { return false };
    let counts_up = first.queens_from_zero().iter().all(|queen| queen.row() == queen.column());
    counts_up && first.style.shape == Shape::Columns && !first.style.is_bracketed
}

/// Whether each of `size` lines was read as a grid, when it may be a row of as many grids.
fn may_be_side_by_side(boards: &[Entry], size: usize) -> bool {
    let is_inline = |it: &Entry| it.style.shape == Shape::Grid && !it.style.is_bracketed;
    let are_stacked = boards.iter().take(size).tuple_windows().all(|(a, b)| a.line + 1 == b.line);
    size > 1 && boards.len() >= size && boards.iter().all(is_inline) && are_stacked
}
