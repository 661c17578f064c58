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

/// Makes the images of boards, each given as its rows' columns, with no allocation.
pub(crate) struct Images {
    /// The board, and its transpose.
    sources: [Vec<u32>; 2],
    image: Vec<u32>,
    least: Vec<u32>,
}

impl Images {
    pub(crate) fn new(size: u32) -> Images {
        let board = || vec![0; size as usize];
        Images { sources: [board(), board()], image: board(), least: board() }
    }

    /// Takes the board whose images are wanted. It has one queen in each column.
    pub(crate) fn of(&mut self, columns: &[u32]) -> &mut Images {
        let [board, transpose] = &mut self.sources;
        board.copy_from_slice(columns);
        (0..).zip(columns).for_each(|(row, &column)| transpose[column as usize] = row);
        self
    }

    /// Every motion is the transpose or not, read upwards or not, and mirrored or not.
    pub(crate) fn under(&mut self, motion: Motion) -> &[u32] {
        let Motion { turns, mirrored } = motion;
        let source = &self.sources[usize::from(motion.transposes())];
        let is_read_upwards = (turns >= 2) != (mirrored && motion.transposes());
        let is_mirrored = matches!(turns, 1 | 2) != (mirrored && !motion.transposes());
        // In two's complement, n - 1 - column is n + !column.
        let [flip, offset] = if is_mirrored { [u32::MAX, source.len() as u32] } else { [0, 0] };
        let write =
            |(image, column): (&mut u32, &u32)| *image = (column ^ flip).wrapping_add(offset);
        if is_read_upwards {
            self.image.iter_mut().zip(source.iter().rev()).for_each(write);
        } else {
            self.image.iter_mut().zip(source).for_each(write);
        }
        &self.image
    }

    /// The lexicographically least of the board and its images under `group`.
    pub(crate) fn least<'a>(&'a mut self, group: &[Motion], columns: &'a [u32]) -> &'a [u32] {
        if group.len() <= 1 {
            return columns;
        }
        self.of(columns).least.copy_from_slice(columns);
        for &motion in group {
            self.under(motion);
            if self.image < self.least {
                std::mem::swap(&mut self.image, &mut self.least);
            }
        }
        &self.least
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
    Images::new(columns.len() as u32).least(group, columns).into()
}

/// What `motion` makes of a board.
pub(crate) fn image(motion: Motion, columns: &[u32]) -> Vec<u32> {
    Images::new(columns.len() as u32).of(columns).under(motion).into()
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
        let mut images = Images::new(8);
        for motion in Motion::all() {
            let moved = squares(&board).map(|queen| motion.apply(queen, 8)).sorted();
            assert!(squares(images.of(&board).under(motion)).eq(moved), "{motion:?}");
        }
    }
}
