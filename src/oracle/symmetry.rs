//! The oracle's own symmetries: quarter turns, with or without a mirror.

use super::position::Position;
use crate::Square;
use itertools::iproduct;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    turns: u8,
    mirrored: bool,
}

impl Motion {
    pub(crate) fn apply(self, square: Square, size: u32) -> Square {
        let start = if self.mirrored {
            Square::new(square.row(), size - 1 - square.column())
        } else {
            square
        };
        (0..self.turns).fold(start, |at, _| Square::new(at.column(), size - 1 - at.row()))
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
    iproduct!([false, true], 0..4)
        .map(|(mirrored, turns)| Motion { turns, mirrored })
        .filter(keeps)
        .collect()
}

/// Whether no motion makes a lexicographically smaller board of `columns`.
pub(crate) fn is_least(group: &[Motion], columns: &[u32]) -> bool {
    let mut image = columns.to_vec();
    group.iter().all(|motion| {
        for (row, &column) in (0..).zip(columns) {
            let moved = motion.apply(Square::new(row, column), columns.len() as u32);
            image[moved.row() as usize] = moved.column();
        }
        *columns <= *image
    })
}
