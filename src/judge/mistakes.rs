//! Recognises well-known mistakes, by working out the answer that each would give.

use super::boards::Boards;
use crate::formats::answer::{Entry, Queens, Shape};
use crate::judge::Judge;
use crate::oracle::symmetry;
use crate::problem::{published, rules};
use crate::runtime::Message;
use crate::search::reference;
use crate::{Problem, Remedy, Result, Square, Stop};
use itertools::Itertools;
use std::borrow::Cow;

/// The work that goes into imitating one mistaken program.
const WORK: u64 = 700_000_000;
/// No mistaken program ends on a larger board.
const IMITATED_SIZE: u32 = 16;

/// A mistaken attack test, on how far a queen is below and to the right of an earlier one.
type Attack = fn(i64, i64) -> bool;

const WRONG_TESTS: [(Attack, &str); 5] = [
    (
        |down, right| right == 0 || right == down,
        "one diagonal direction is forgotten: row + column (/) and row - column (\\) both need a check",
    ),
    (
        |down, right| right == 0 || right == -down,
        "one diagonal direction is forgotten: row - column (\\) and row + column (/) both need a check",
    ),
    (|_, right| right == 0, "the diagonals are not checked"),
    (|down, right| right.abs() == down, "the columns are not checked"),
    (
        |down, right| right == 0 || (down, right.abs()) == (1, 1),
        "diagonals are checked against the neighbouring row only",
    ),
];

/// A hint on why a count is `claim` and not `total`.
pub(crate) fn in_count(judge: &Judge, claim: u128, total: u128) -> Result<Option<Message>> {
    let when = |cause: &str| format!("{claim} is the count when {cause}");
    let hint = |cause: &str| Ok(Some(when(cause).into()));
    if claim > total {
        // The first two tests are mirror images, with one count.
        for (attack, cause) in &WRONG_TESTS[1..] {
            if gives(judge, *attack, claim)? {
                return hint(cause);
            }
        }
    }
    // The count of classes if boards were asked for, and the other way round.
    let other = match published::count(judge.problem(), !judge.unique) {
        None => judge.count(!judge.unique)?,
        known => known,
    };
    if other == Some(claim) && judge.unique {
        return Ok(Some(
            Remedy::ByBoard.after(when("rotations and reflections are counted apart")),
        ));
    } else if other == Some(claim) {
        return Ok(Some(Remedy::ByClass.after(when("rotations and reflections count as one"))));
    }
    let size = judge.problem().size();
    let is_count_of_empty = |size: u32| {
        Problem::new(size).is_ok_and(|empty| published::count(&empty, judge.unique) == Some(claim))
    };
    if judge.problem().is_constrained() {
        let cause = "the given queens, blocks and diagonals are ignored";
        return if is_count_of_empty(size) { hint(cause) } else { Ok(None) };
    }
    let mut neighbours = size.checked_sub(1).into_iter().chain([size + 1]);
    if let Some(size) = neighbours.find(|&size| is_count_of_empty(size)) {
        hint(&format!("the board has {size} rows"))
    } else if !judge.unique && other.map(|classes| 8 * classes) == Some(claim) {
        hint("each symmetry class is taken to have 8 boards, though some have fewer")
    } else if claim.checked_mul(2) == Some(total) {
        hint("only half of the first row is tried and the mirror images are not added")
    } else if claim == 2 * total {
        hint("every board is counted twice")
    } else if claim == 1 && total > 1 {
        hint("the search stops at its first board")
    } else {
        Ok(None)
    }
}

/// A hint on why a list is wrong. `total` is the true count, if known.
pub(crate) fn in_list(
    judge: &Judge,
    boards: &impl Boards,
    total: Option<u128>,
) -> Result<Option<Message>> {
    let Some(first) = boards.entries().next() else { return Ok(None) };
    let problem = judge.problem();
    let size = judge.problem().size();
    let all_valid_if = |change: &dyn Fn(Square) -> Square| {
        boards.entries().all(|board| {
            let queens = board.queens.squares().into_iter().map(change).collect_vec();
            board.flaw.is_none() && rules::judge_queens(problem, &queens).is_ok()
        })
    };
    let less = |number: u32| number.wrapping_sub(1);
    let from_one = |what: &str| match first.style.shape {
        Shape::Columns | Shape::Places if judge.origin == 0 => Remedy::CountFromOne
            .after(format_args!("{what} counted from 1, and so every board would be valid")),
        _ => format!("{what} one too high; one lower, every board would be valid").into(),
    };
    let upside_down =
        |queen: Square| Square::new(less(size).wrapping_sub(queen.row()), queen.column());
    let is_like_first =
        |board: Cow<Entry>| board.rows == first.rows && board.queens.squares().len() == first.rows;
    let cause = if boards.entries().len() > 1
        && boards.entries().all(|board| board.queens == first.queens)
    {
        "every board is the same, as when a program stores its working board and not a copy".into()
    } else if first.rows > 0 && first.rows != size as usize && boards.entries().all(is_like_first) {
        format!("these boards are for n = {}", first.rows).into()
    } else if boards.are_valid(problem) {
        return too_few(judge, boards, total);
    } else if all_valid_if(&|queen| Square::new(queen.row(), less(queen.column()))) {
        from_one("the columns are")
    } else if all_valid_if(&|queen| Square::new(less(queen.row()), less(queen.column()))) {
        from_one("the rows and columns are")
    } else if all_valid_if(&|queen| Square::new(queen.column(), queen.row())) {
        "rows and columns are swapped; swapped back, every board would be valid".into()
    } else if all_valid_if(&upside_down) {
        "the boards are upside down: row 0 is at the top".into()
    } else {
        return Ok(wrong_test(judge, boards)?.map(|cause| match boards.entries().len() {
            1 => format!("this is the one board found when {cause}").into(),
            found => format!("these are exactly the {found} boards found when {cause}").into(),
        }));
    };
    Ok(Some(cause))
}

/// Explains a list of valid boards that lacks some.
fn too_few(judge: &Judge, boards: &impl Boards, total: Option<u128>) -> Result<Option<Message>> {
    if total.is_none_or(|total| total <= boards.entries().len() as u128) {
        return Ok(None);
    }
    if boards.entries().len() == 1 {
        let cause = "there is only one board, as when a search stops at its first";
        return Ok(Some(Remedy::AllowMissing.after(cause)));
    }
    if judge.unique {
        return Ok(None);
    }
    let columns = |board: Cow<Entry>| board.queens.columns();
    let left = boards.entries().map(columns).all(|columns| 2 * columns[0] < judge.problem().size());
    let group = symmetry::of_problem(judge.problem())?;
    let class_of =
        |board: Cow<Entry>| Queens::in_columns(&symmetry::least(&group, &columns(board)));
    let listed = boards.entries().len() as u128;
    if judge.count(true)? == Some(listed) && boards.entries().map(class_of).all_unique() {
        let cause = "this is one board from each class of rotations and reflections";
        return Ok(Some(Remedy::ByClass.after(cause)));
    }
    if left && total <= Some(2 * listed) {
        let cause =
            "every first queen is in the left half, as when the mirror images are not added";
        return Ok(Some(cause.into()));
    }
    Ok(None)
}

/// The mistaken attack test that allows exactly these boards.
fn wrong_test(judge: &Judge, boards: &impl Boards) -> Result<Option<&'static str>> {
    let size = judge.problem().size();
    let full = |board: Cow<Entry>| {
        let queens = board.queens.squares();
        queens.iter().map(|queen| queen.row()).eq(0..size)
            && queens.iter().all(|queen| queen.column() < size)
    };
    // Imitating takes more work than that for each board that it finds.
    let is_in_reach =
        size <= IMITATED_SIZE && boards.entries().len() as u64 * u64::from(size * size) <= WORK / 4;
    if !is_in_reach || !boards.entries().all(full) {
        return Ok(None);
    }
    for (attack, cause) in WRONG_TESTS {
        let allows = |board: Cow<Entry>| {
            let columns = board.queens.columns().into_iter().map(i64::from).collect_vec();
            (0..columns.len()).all(|row| is_safe(attack, &columns[..row], columns[row]))
        };
        if boards.entries().all(allows) && gives(judge, attack, boards.entries().len() as u128)? {
            return Ok(boards
                .entries()
                .map(|board| board.queens.clone())
                .all_unique()
                .then_some(cause));
        }
    }
    Ok(None)
}

fn is_safe(attack: Attack, above: &[i64], column: i64) -> bool {
    (1..).zip(above.iter().rev()).all(|(down, earlier)| !attack(down, column - earlier))
}

/// Whether a program with this attack test finds exactly `claim` boards.
fn gives(judge: &Judge, attack: Attack, claim: u128) -> Result<bool> {
    let size = judge.problem().size();
    if size > IMITATED_SIZE || judge.unique || judge.problem().is_constrained() {
        return Ok(false);
    }
    let found = reference::within(WORK, &judge.context, |context| {
        imitate(attack, size.into(), &mut Vec::new(), claim.saturating_add(1), &context.stop)
    })?;
    Ok(found == Some(claim))
}

/// Counts the boards that start with `above`, and stops at `enough`.
fn imitate(
    attack: Attack,
    size: i64,
    above: &mut Vec<i64>,
    enough: u128,
    stop: &Stop,
) -> Result<u128> {
    if above.len() as i64 == size {
        return Ok(1);
    }
    stop.spend((size * size) as u64)?;
    let mut found = 0;
    for column in 0..size {
        if found < enough && is_safe(attack, above, column) {
            above.push(column);
            found += imitate(attack, size, above, enough - found, stop)?;
            above.pop();
        }
    }
    Ok(found)
}
