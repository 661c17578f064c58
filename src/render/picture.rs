//! The shapes, colours and sheet layout that the pictures share.

use crate::Notation;

/// The side of a square, in the units of the shapes below. `y` grows downwards.
pub(crate) const SIDE: u32 = 40;
/// The outline of a queen.
pub(crate) const CROWN: [(u32, u32); 11] = [
    (11, 31),
    (12, 27),
    (8, 15),
    (15, 21),
    (15, 11),
    (20, 20),
    (25, 11),
    (25, 21),
    (32, 15),
    (28, 27),
    (29, 31),
];
/// The centres of the pearls on its points.
pub(crate) const PEARLS: [(u32, u32); 4] = [(8, 15), (15, 11), (25, 11), (32, 15)];

pub(crate) const LIGHT: &str = "F3E4C8";
pub(crate) const DARK: &str = "C9A27A";
pub(crate) const INK: &str = "1F2430";
pub(crate) const BLOCK: &str = "6B5847";
pub(crate) const MARK: &str = "D1242F";

/// Past this size a crown is too small to make out, so a queen is a disc larger than its square.
pub(crate) const CROWNED_SIZE: u32 = 40;

/// In squares.
pub(crate) fn label_room(size: u32) -> u32 {
    size.div_ceil(LETTERS).max(1)
}

/// The rows, and the columns, that have room for their coordinate.
pub(crate) fn labelled(size: u32) -> impl Iterator<Item = u32> {
    let step = [1, 2, 5, 10].into_iter().find(|&step| step >= label_room(size)).unwrap_or(20);
    (0..size).step_by(step as usize)
}

/// Where equal boards go on a sheet, measured in squares.
pub(crate) struct Layout {
    across: u32,
    pitch: u32,
    /// The room for labels beside a board, which grows with it so that they stay legible.
    pub margin: u32,
    pub width: u32,
    pub height: u32,
}

impl Layout {
    /// A sheet that is about square, with a full last row if a slightly wider one allows it.
    pub(crate) fn new(size: u32, boards: usize) -> Layout {
        let boards = boards.max(1) as u32;
        let least = (boards - 1).isqrt() + 1;
        let across =
            (least..=least * 3 / 2).find(|&across| boards.is_multiple_of(across)).unwrap_or(least);
        let margin = label_room(size);
        let gap = 2 * margin;
        let pitch = size + gap;
        Layout {
            across,
            pitch,
            margin,
            width: across * pitch - gap,
            height: boards.div_ceil(across) * pitch - gap,
        }
    }

    /// The `x` and `y` of a board's top left corner.
    pub(crate) fn corner(&self, index: u32) -> (u32, u32) {
        (index % self.across * self.pitch, index / self.across * self.pitch)
    }
}

/// No larger board can have chess coordinates.
const LETTERS: u32 = 26;

/// The coordinates beside a board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    size: u32,
    /// Otherwise they count from 0 at the top left.
    pub is_chess: bool,
}

impl Axes {
    /// Those of chess, where the letters suffice.
    pub(crate) fn usual(size: u32) -> Axes {
        Axes { size, is_chess: size <= LETTERS }
    }

    /// For a drawing beside words that name squares in `notation`.
    pub(crate) fn matching(notation: Notation, size: u32) -> Axes {
        Axes { size, is_chess: size <= LETTERS && matches!(notation, Notation::Chess(_)) }
    }

    pub(crate) fn row(self, row: u32) -> String {
        (if self.is_chess { self.size - row } else { row }).to_string()
    }

    pub(crate) fn column(self, column: u32) -> String {
        if self.is_chess { char::from(b'a' + column as u8).into() } else { column.to_string() }
    }
}
