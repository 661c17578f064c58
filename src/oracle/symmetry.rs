//! The oracle's own symmetries: quarter turns, with or without a mirror.

use super::position::Position;
use crate::{Problem, Result, Square};
use itertools::{Itertools, iproduct};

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

    /// Whether it turns rows into columns.
    fn transposes(self) -> bool {
        self.turns % 2 == 1
    }
}

/// Room to make the images of many boards in, with no allocation.
#[derive(Default)]
pub(crate) struct Images {
    readings: Vec<u32>,
    least: Vec<u32>,
}

/// A board and its transpose, each read downwards and upwards. Every image of the board is one of
/// these, or its mirror image.
#[derive(Clone, Copy)]
pub(crate) struct Readings<'a> {
    all: &'a [u32],
    size: usize,
}

impl Images {
    /// `columns` has each row's column, and no column twice.
    pub(crate) fn of(&mut self, columns: &[u32]) -> Readings<'_> {
        let size = columns.len();
        self.readings.resize(4 * size, 0);
        let (board, transpose) = self.readings[..4 * size].split_at_mut(2 * size);
        for (row, &column) in columns.iter().enumerate() {
            board[row] = column;
            board[2 * size - 1 - row] = column;
            transpose[..size][column as usize] = row as u32;
            transpose[2 * size - 1 - column as usize] = row as u32;
        }
        Readings { all: &self.readings, size }
    }

    /// The lexicographically least of the board's images under `group`, or with none the board.
    pub(crate) fn least<'a>(&'a mut self, group: &[Motion], columns: &'a [u32]) -> &'a [u32] {
        if group.len() <= 1 {
            return columns;
        }
        let mut least = std::mem::take(&mut self.least);
        let images = self.of(columns);
        let motion = group.iter().min_by(|&&a, &&b| images.under(a).cmp(images.under(b)));
        least.clear();
        least.extend(images.under(*motion.unwrap_or(&group[0])));
        self.least = least;
        &self.least
    }
}

impl<'a> Readings<'a> {
    /// Four of the eight images, one after another: the mirror images, or the others.
    pub(crate) fn four(self, are_mirrored: bool) -> impl Iterator<Item = u32> + 'a {
        self.read(self.all, are_mirrored)
    }

    /// What `motion` makes of the board.
    pub(crate) fn under(self, motion: Motion) -> impl Iterator<Item = u32> + 'a {
        let Motion { turns, mirrored } = motion;
        let is_upwards = (turns >= 2) != (mirrored && motion.transposes());
        let is_mirrored = matches!(turns, 1 | 2) != (mirrored && !motion.transposes());
        let reading = 2 * usize::from(motion.transposes()) + usize::from(is_upwards);
        self.read(&self.all[reading * self.size..][..self.size], is_mirrored)
    }

    fn read(self, columns: &'a [u32], is_mirrored: bool) -> impl Iterator<Item = u32> + 'a {
        // In two's complement, n - 1 - column is n + !column.
        let [flip, offset] = if is_mirrored { [u32::MAX, self.size as u32] } else { [0, 0] };
        columns.iter().map(move |column| (column ^ flip).wrapping_add(offset))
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
    Images::default().least(group, columns).into()
}

/// What `motion` makes of a board.
pub(crate) fn image(motion: Motion, columns: &[u32]) -> Vec<u32> {
    Images::default().of(columns).under(motion).collect()
}

/// One motion of `group` for each different image of a position that `stabiliser` keeps: the left
/// cosets' representatives, the identity first.
pub(super) fn coset_representatives(group: &[Motion], stabiliser: &[Motion]) -> Vec<Motion> {
    // No two motions take this square to the same place on a board of 4.
    let probe = Square::new(0, 1);
    let coset =
        |motion: &Motion| stabiliser.iter().map(|kept| motion.apply(kept.apply(probe, 4), 4)).min();
    group.iter().copied().unique_by(coset).collect()
}

/// Whether a motion of `group` takes `square` to the left of `queen`, in her row. If the rows above
/// are settled, a board that has both is not the least of its images.
pub(super) fn lands_left_of(group: &[Motion], square: Square, queen: Square, size: u32) -> bool {
    let mut images = group.iter().map(|motion| motion.apply(square, size));
    images.any(|image| image.row() == queen.row() && image < queen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::rules::squares;

    #[test]
    fn a_board_s_image_has_the_images_of_its_queens() {
        let board = [0, 4, 7, 5, 2, 6, 1, 3];
        for motion in Motion::all() {
            let moved = squares(&board).map(|queen| motion.apply(queen, 8)).sorted();
            assert!(squares(&image(motion, &board)).eq(moved), "{motion:?}");
        }
    }
}
