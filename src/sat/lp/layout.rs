//! Numbers the lines of a cube, and cuts its squares into tiles that suit vector instructions.
//!
//! A tile is sixteen squares, one under another. They share a column, and their rows, their sums
//! and their differences each go up by one. So the duals of a tile's lines are one number and two
//! slices. Only tiles with an open square exist, and only their lines have an index, so a few open
//! rows of a huge board cost little.

use crate::encode::cube::{Cube, Line};
use crate::sat::duals::{Duals, LineDual, colour_group};
use crate::{Diagonal, Square};
use itertools::Itertools;
use std::ops::Range;

/// The squares of a tile, and the numbers in a vector.
pub(super) const LANES: usize = 16;

/// The indices of the lines through a tile's first square.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) sum: usize,
    pub(super) difference: usize,
}

/// A square, by where it is kept.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) tile: usize,
    pub(super) lane: usize,
    /// The indices of its lines, in the order of [`Line::ALL`].
    pub(super) lines: [usize; 4],
}

/// Lines are indexed columns first, then sums, differences and rows. Each kind fills whole vectors.
pub(super) struct Layout {
    pub(super) size: u32,
    /// Tiles of the same rows are together.
    pub(super) tiles: Vec<Tile>,
    /// Each line's number on the board: its row, its column, their sum or their difference.
    pub(super) numbers: Vec<i64>,
    indices: [Range<usize>; 4],
    /// How many lines each kind has, before the padding that fills its last vector.
    lengths: [usize; 4],
}

impl Layout {
    /// The layout of `cube`, and for each tile a bit for each open square.
    pub(super) fn new(cube: &Cube) -> (Layout, Vec<u16>) {
        let (corners, open): (Vec<Square>, Vec<u16>) =
            cut_into_tiles(&cube.open).into_iter().unzip();
        let mut numbers: Vec<i64> = Vec::new();
        let mut indices: [Range<usize>; 4] = Default::default();
        let mut lengths = [0; 4];
        let mut first_lines: [Vec<usize>; 4] = Default::default();
        for kind in [Line::Column, Line::Sum, Line::Difference, Line::Row] {
            let start = numbers.len();
            let reach = if kind == Line::Column { 1 } else { LANES as i64 };
            let firsts = corners.iter().map(|&corner| kind.number(corner));
            for first in firsts.clone().sorted_unstable().dedup() {
                let unlisted = numbers[start..].last().map_or(first, |last| first.max(last + 1));
                numbers.extend(unlisted..first + reach);
            }
            let index = |first| start + numbers[start..].partition_point(|&number| number < first);
            first_lines[kind as usize] = firsts.map(index).collect();
            lengths[kind as usize] = numbers.len() - start;
            numbers.resize(numbers.len().next_multiple_of(LANES), 0);
            indices[kind as usize] = start..numbers.len();
        }
        let [rows, columns, sums, differences] = first_lines;
        let tiles = itertools::izip!(rows, columns, sums, differences)
            .map(|(row, column, sum, difference)| Tile { row, column, sum, difference })
            .collect();
        (Layout { size: cube.size, tiles, numbers, indices, lengths }, open)
    }

    pub(super) fn lines(&self, kind: Line) -> Range<usize> {
        self.indices[kind as usize].clone()
    }

    pub(super) fn diagonals(&self) -> Range<usize> {
        self.lines(Line::Sum).start..self.lines(Line::Difference).end
    }

    /// How many lines have a dual. Rows need none, since it would cancel out of the slack.
    pub(super) fn dual_count(&self) -> usize {
        self.lines(Line::Row).start
    }

    /// 1 for an odd line and 0 for an even one. For a diagonal, that is the colour of its squares.
    pub(super) fn parity(&self, line: usize) -> usize {
        (self.numbers[line] & 1) as usize
    }

    pub(super) fn colour_group(&self, diagonal: usize) -> usize {
        colour_group(self.kind_of_diagonal(diagonal), self.numbers[diagonal])
    }

    fn kind_of_diagonal(&self, diagonal: usize) -> Line {
        if diagonal < self.lines(Line::Difference).start { Line::Sum } else { Line::Difference }
    }

    pub(super) fn diagonal(&self, line: usize) -> Diagonal {
        match self.kind_of_diagonal(line) {
            Line::Sum => Diagonal::Sum(self.numbers[line] as u32),
            _ => Diagonal::Difference(self.numbers[line] as i32),
        }
    }

    /// The index of the line with this number, unless no tile lies on it.
    pub(super) fn line(&self, kind: Line, number: i64) -> Option<usize> {
        let start = self.lines(kind).start;
        let numbers = &self.numbers[start..][..self.lengths[kind as usize]];
        Some(start + numbers.binary_search(&number).ok()?)
    }

    /// Where `square` is kept, unless no tile has it.
    pub(super) fn spot(&self, square: Square) -> Option<Spot> {
        let row = self.line(Line::Row, square.row().into())?;
        let column = self.line(Line::Column, square.column().into())?;
        let holds =
            |tile: &Tile| tile.column == column && (tile.row..tile.row + LANES).contains(&row);
        let tile = self.tiles.iter().position(holds)?;
        self.spots(tile, 1 << (row - self.tiles[tile].row)).next()
    }

    /// Whole duals, which are given for each line's index, in the board's own terms.
    pub(super) fn by_line_number(&self, duals: &[i64]) -> Duals {
        let mut lines = Vec::with_capacity(duals.len());
        for kind in Line::ALL {
            for line in self.lines(kind).filter(|&line| duals[line] != 0) {
                lines.push(LineDual { kind, number: self.numbers[line], dual: duals[line] });
            }
        }
        Duals { lines, ..Duals::default() }
    }

    /// The squares of a tile that `lanes` has a bit for.
    pub(super) fn spots(&self, tile: usize, mut lanes: u16) -> impl Iterator<Item = Spot> + use<> {
        let Tile { row, column, sum, difference } = self.tiles[tile];
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
            lanes &= lanes - 1;
            Some(Spot { tile, lane, lines: [row + lane, column, sum + lane, difference + lane] })
        })
    }

    pub(super) fn square(&self, spot: Spot) -> Square {
        let [row, column, ..] = spot.lines;
        Square::new(self.numbers[row] as u32, self.numbers[column] as u32)
    }
}

/// Each tile's first square, and a bit for each of its squares that is in the sorted `open`.
fn cut_into_tiles(mut open: &[Square]) -> Vec<(Square, u16)> {
    let mut tiles = Vec::new();
    while let Some(first) = open.first() {
        let top = first.row();
        let (band, rest) = open.split_at(open.partition_point(|at| at.row() < top + LANES as u32));
        let by_column =
            band.iter().map(|at| (at.column(), 1 << (at.row() - top))).sorted().collect_vec();
        for column in by_column.chunk_by(|a, b| a.0 == b.0) {
            let lanes = column.iter().map(|&(_, lane)| lane).sum::<u16>();
            tiles.push((Square::new(top, column[0].0), lanes));
        }
        open = rest;
    }
    tiles
}
