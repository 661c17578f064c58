//! The oracle's own symmetries: quarter turns, with or without a mirror.

use super::position::Position;
use crate::{Problem, Result, Square};
use itertools::iproduct;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    turns: u8,
    mirrored: bool,
}

impl Motion {
    /// All eight, the identity first.
    pub(crate) fn all() -> impl Iterator<Item = Motion> {
        iproduct!([false, true], 0..4).map(|(mirrored, turns)| Motion { turns, mirrored })
    }

    pub(crate) fn apply(self, square: Square, size: u32) -> Square {
        let start = if self.mirrored {
            Square::new(square.row(), size - 1 - square.column())
        } else {
            square
        };
        (0..self.turns).fold(start, |at, _| Square::new(at.column(), size - 1 - at.row()))
    }

    /// What it makes of a board, given as each row's column.
    pub(crate) fn image(self, columns: &[u32]) -> Vec<u32> {
        let mut image = vec![0; columns.len()];
        for (row, &column) in (0..).zip(columns) {
            let moved = self.apply(Square::new(row, column), columns.len() as u32);
            image[moved.row() as usize] = moved.column();
        }
        image
    }
}

/// The motions, the identity first, that keep both the queens and the open squares of a problem's
/// starting position.
pub(crate) fn group(position: &Position) -> Vec<Motion> {
    let keeps = |motion: &Motion| {
        [&position.queens, &position.open].into_iter().all(|set| {
            set.iter()
                .all(|&square| set.binary_search(&motion.apply(square, position.size)).is_ok())
        })
    };
    Motion::all().filter(keeps).collect()
}

/// The [`group`] of a problem of any size. It has no board, and so no group, if its given queens
/// break a rule.
pub(crate) fn of_problem(problem: &Problem) -> Result<Vec<Motion>> {
    // An empty board has every motion, so its squares need not be listed.
    let stand_in = Problem::new(0)?;
    let position = Position::new(if problem.is_constrained() { problem } else { &stand_in })?;
    Ok(position.map(|position| group(&position)).unwrap_or_default())
}

/// The lexicographically least board that a motion makes of `columns`.
pub(crate) fn least(group: &[Motion], columns: &[u32]) -> Vec<u32> {
    group.iter().map(|motion| motion.image(columns)).fold(columns.to_vec(), Ord::min)
}
