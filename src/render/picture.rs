//! The shapes, colours and sheet layout that `svg` and `tikz` share.

/// The side of a square, in the units of the shapes below. `y` grows downwards.
pub(super) const SIDE: u32 = 40;
/// The outline of a queen.
pub(super) const CROWN: [(u32, u32); 11] = [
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
pub(super) const PEARLS: [(u32, u32); 4] = [(8, 15), (15, 11), (25, 11), (32, 15)];

pub(super) const LIGHT: &str = "F3E4C8";
pub(super) const DARK: &str = "C9A27A";
pub(super) const INK: &str = "1F2430";
pub(super) const BLOCK: &str = "6B5847";
pub(super) const MARK: &str = "D1242F";

/// Where equal boards go on a sheet, measured in squares.
pub(super) struct Layout {
    across: u32,
    pitch: u32,
    pub width: u32,
    pub height: u32,
}

impl Layout {
    /// A sheet that is about square, with a full last row if a slightly wider one allows it.
    pub(super) fn new(size: u32, boards: usize) -> Layout {
        let boards = boards.max(1) as u32;
        let least = (boards - 1).isqrt() + 1;
        let across =
            (least..=least * 3 / 2).find(|&across| boards.is_multiple_of(across)).unwrap_or(least);
        let gap = size / 16 + 1;
        let pitch = size + gap;
        Layout {
            across,
            pitch,
            width: across * pitch - gap,
            height: boards.div_ceil(across) * pitch - gap,
        }
    }

    /// The `x` and `y` of a board's top left corner.
    pub(super) fn corner(&self, index: u32) -> (u32, u32) {
        (index % self.across * self.pitch, index / self.across * self.pitch)
    }
}
