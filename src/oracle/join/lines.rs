//! A position as the join sees it: sets of rows and of columns, and what the symmetries do to them.
//!
//! A square is light if its row + column is even. A set of rows has a bit for each row. A set of
//! columns has the even ones in its low half and the odd ones in its high half, since a row's
//! squares of one colour are all in one half.

use crate::Square;
use crate::oracle::kernel::HALF;
use crate::oracle::position::Position;
use crate::oracle::symmetry::{self, Motion};
use itertools::Itertools;

const EVEN_ROWS: u32 = 0x5555_5555;

/// The positions of a set's bits, ascending.
pub(super) fn members(set: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(u32::trailing_zeros)
}

/// The sets of free columns within one half.
pub(super) struct Half {
    /// By their size, in ascending order.
    pub(super) subsets: Vec<Vec<u16>>,
    /// Each one's place among those of its size. A complement has the mirror place.
    pub(super) rank: Box<[u16; 1 << HALF]>,
    /// The rank of its image in the left-right mirror, on a board of odd size.
    pub(super) mirror_rank: Box<[u16; 1 << HALF]>,
}

impl Half {
    fn new(free: u16, width: u32) -> Half {
        let table = || -> Box<[u16; 1 << HALF]> {
            vec![0; 1 << HALF].try_into().expect("the length is right")
        };
        let mut half = Half {
            subsets: vec![vec![]; free.count_ones() as usize + 1],
            rank: table(),
            mirror_rank: table(),
        };
        for set in (0..=free).filter(|set| set & !free == 0) {
            let peers = &mut half.subsets[set.count_ones() as usize];
            half.rank[usize::from(set)] = peers.len() as u16;
            peers.push(set);
        }
        for &set in half.subsets.iter().flatten() {
            half.mirror_rank[usize::from(set)] =
                half.rank[usize::from(set.reverse_bits() >> (HALF - width))];
        }
        half
    }
}

pub(super) struct Lines {
    pub(super) size: u32,
    pub(super) free_rows: u32,
    /// By colour and row: the open squares, a bit for each column of their half.
    pub(super) open: [[u32; 32]; 2],
    pub(super) halves: [Half; 2],
    /// The identity is first.
    pub(super) group: Vec<Motion>,
    /// The left-right mirror is a symmetry that keeps each square's colour.
    pub(super) has_mirror: bool,
}

impl Lines {
    pub(super) fn new(position: &Position) -> Lines {
        let size = position.size;
        let group = symmetry::group(position);
        let mut open = [[0; 32]; 2];
        for square in &position.open {
            open[colour(*square)][square.row() as usize] |= 1 << (square.column() / 2);
        }
        let is_free = |line: u32, of: fn(Square) -> u32| {
            position.queens.iter().all(|&queen| of(queen) != line)
        };
        let half = |parity: u32| {
            let columns = (parity..size).step_by(2);
            let free = columns.clone().filter(|&column| is_free(column, Square::column));
            Half::new(free.map(|column| 1 << (column / 2)).sum(), columns.count() as u32)
        };
        let corners = [Square::new(0, 0), Square::new(1, 0)];
        let is_mirror = |motion: &Motion| {
            corners.iter().all(|&at| motion.apply(at, size) == Square::new(at.row(), size - 1))
        };
        Lines {
            size,
            free_rows: (0..size).filter(|&row| is_free(row, Square::row)).map(|row| 1 << row).sum(),
            open,
            halves: [half(0), half(1)],
            has_mirror: size % 2 == 1 && group.iter().any(is_mirror),
            group,
        }
    }

    pub(super) fn motions(&self) -> u128 {
        self.group.len() as u128
    }

    /// The free rows that the bits of `subset` pick.
    pub(super) fn row_set(&self, subset: u32) -> u32 {
        members(self.free_rows).enumerate().map(|(bit, row)| ((subset >> bit) & 1) << row).sum()
    }

    /// How many even and odd columns the queens of one `colour` take if they have these `rows`.
    pub(super) fn columns_taken(colour: usize, rows: u32) -> [usize; 2] {
        let mut taken =
            [rows & EVEN_ROWS, rows & !EVEN_ROWS].map(|rows| rows.count_ones() as usize);
        taken.rotate_left(colour);
        taken
    }

    /// How many row sets `light_rows` stands for: none if the columns cannot come out even, or if a
    /// motion that keeps rows as rows makes a lesser set of it.
    pub(super) fn images_if_least(&self, light_rows: u32) -> Option<u128> {
        let light = Lines::columns_taken(0, light_rows);
        let dark = Lines::columns_taken(1, self.free_rows ^ light_rows);
        let free_even_columns = self.halves[0].subsets.len() - 1;
        if light[0] + dark[0] != free_even_columns {
            return None;
        }
        let keeping_rows = self.group.iter().filter(|&&motion| !self.transposes(motion));
        let images = keeping_rows.map(|&motion| {
            let squares = members(light_rows).map(|row| Square::new(row, 0));
            self.swapped(motion, 0) ^ self.moved(motion, squares)
        });
        let images = images.sorted_unstable().dedup().collect_vec();
        (images[0] == light_rows).then_some(images.len() as u128)
    }

    pub(super) fn transposes(&self, motion: Motion) -> bool {
        motion.apply(Square::new(0, 0), self.size).row()
            != motion.apply(Square::new(0, 1), self.size).row()
    }

    /// The rows that `motion` takes these squares to.
    pub(super) fn moved(&self, motion: Motion, squares: impl Iterator<Item = Square>) -> u32 {
        squares.map(|square| 1 << motion.apply(square, self.size).row()).sum()
    }

    /// What turns the [`moved`](Self::moved) rows of one colour's queens into the light rows of the
    /// image, by exclusive or: nothing if that colour becomes light, and else every free row.
    pub(super) fn swapped(&self, motion: Motion, own: usize) -> u32 {
        if colour(motion.apply(Square::new(0, 0), self.size)) == own { 0 } else { self.free_rows }
    }

    /// The least set of light rows that any image of a whole board has.
    pub(super) fn least_row_set(&self, queens: &[Square]) -> u32 {
        let light_rows = |&motion: &Motion| {
            let light =
                queens.iter().copied().filter(|&queen| colour(motion.apply(queen, self.size)) == 0);
            self.moved(motion, light) & self.free_rows
        };
        self.group.iter().map(light_rows).min().unwrap_or(0)
    }
}

fn colour(square: Square) -> usize {
    (square.row() + square.column()) as usize % 2
}
