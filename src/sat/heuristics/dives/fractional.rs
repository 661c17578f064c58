//! Fractional queens: every open square holds a fraction of a queen, which is about the fraction
//! of the solutions that use it.
//!
//! Each row, column and diagonal has a weight, and a square's fraction is the product of its four.
//! A sweep rescales the lines towards one queen in each row and column (Sinkhorn and Knopp, Pacific
//! J. Math., 1967), while a diagonal competes with its own chance of staying empty. A dive needs
//! only a sweep or two after each queen, where the LP bound takes dozens to be sure.
//!
//! Sweeps use only operations that IEEE 754 rounds exactly, so they agree on every machine.

use crate::Square;
use crate::encode::cube::{Cube, Line};
use std::ops::Range;
use std::sync::Arc;

/// An open square, as the indices of its four lines in the order of [`Line::ALL`].
pub(super) type Cell = [u32; 4];

#[derive(Clone)]
pub(super) struct Fractional {
    size: u32,
    /// Each line's number on the board, by index.
    numbers: Arc<[u32]>,
    /// The indices of the lines of each kind.
    kinds: [Range<usize>; 4],
    /// Sorted by row. Those on a taken line stay until the next [`Fractional::tidy`].
    cells: Vec<Cell>,
    weights: Vec<f64>,
    taken: Vec<bool>,
    /// The open squares of each row and column at the last tidying.
    lengths: Vec<u32>,
    /// The fractions of queens on each line, as the last sweep found them.
    loads: Vec<f64>,
    queens: Vec<Square>,
    rows: usize,
}

impl Fractional {
    pub(super) fn new(cube: &Cube) -> Fractional {
        let mut numbers = Vec::new();
        let mut cells = vec![[0; 4]; cube.open.len()];
        let kinds = Line::ALL.map(|kind| {
            // Zeroed memory is free until it is touched, so a huge board with few open squares is
            // cheap.
            let first = numbers.len();
            let mut indices = vec![0_u32; 2 * cube.size as usize];
            for (cell, &square) in cells.iter_mut().zip(&cube.open) {
                let number = kind.through(square, cube.size);
                if indices[number as usize] == 0 {
                    numbers.push(number);
                    indices[number as usize] = numbers.len() as u32;
                }
                cell[kind as usize] = indices[number as usize] - 1;
            }
            first..numbers.len()
        });
        let lines = numbers.len();
        let straight = kinds[1].end;
        let mut it = Fractional {
            size: cube.size,
            numbers: numbers.into(),
            kinds,
            cells,
            weights: vec![1.0; lines],
            taken: vec![false; lines],
            lengths: vec![0; straight],
            loads: vec![0.0; lines],
            queens: cube.queens.clone(),
            rows: cube.rows,
        };
        it.tidy();
        it
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    pub(super) fn squares(&self) -> usize {
        self.cells.len()
    }

    /// The fraction of a queen on a square.
    pub(super) fn fraction(&self, cell: Cell) -> f64 {
        cell.iter().map(|&line| self.weights[line as usize]).product()
    }

    pub(super) fn place(&mut self, queen: Cell) {
        debug_assert!(self.is_open(queen));
        queen.iter().for_each(|&line| self.taken[line as usize] = true);
        self.queens.push(self.square(queen));
        self.rows -= 1;
    }

    fn is_open(&self, cell: Cell) -> bool {
        !cell.iter().fold(false, |taken, &line| taken | self.taken[line as usize])
    }

    fn square(&self, cell: Cell) -> Square {
        Square::new(self.numbers[cell[0] as usize], self.numbers[cell[1] as usize])
    }

    /// Drops the squares that new queens attack.
    pub(super) fn tidy(&mut self) {
        self.lengths.fill(0);
        let mut kept = 0;
        // Without a branch, since which squares are left is close to random.
        for at in 0..self.cells.len() {
            let cell = self.cells[at];
            let open = self.is_open(cell);
            self.cells[kept] = cell;
            kept += usize::from(open);
            self.lengths[cell[1] as usize] += u32::from(open);
        }
        self.cells.truncate(kept);
        for row in self.cells.chunk_by(|a, b| a[0] == b[0]) {
            self.lengths[row[0][0] as usize] = row.len() as u32;
        }
    }

    /// The row or column with the fewest open squares, and their number. `None` if one that needs
    /// a queen has none.
    pub(super) fn tightest_line(&self) -> Option<(usize, usize)> {
        let open = self.lengths.iter().enumerate().filter(|(_, length)| **length > 0);
        let (line, &length) = open.clone().min_by_key(|(_, length)| **length)?;
        (open.count() == 2 * self.rows).then_some((line, length as usize))
    }

    pub(super) fn has_queen(&self, line: usize) -> bool {
        self.taken[line]
    }

    /// The rows that have no queen.
    pub(super) fn free_rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.kinds[0].clone().filter(|&row| !self.taken[row])
    }

    /// The open squares of a row or a column.
    pub(super) fn open_on(&self, line: usize) -> impl Iterator<Item = Cell> + '_ {
        let kind = usize::from(line >= self.kinds[1].start);
        let before = |end: usize| self.cells.partition_point(|cell| (cell[0] as usize) < end);
        let cells =
            if kind == 0 { &self.cells[before(line)..before(line + 1)] } else { &self.cells[..] };
        cells.iter().copied().filter(move |&cell| cell[kind] as usize == line && self.is_open(cell))
    }

    /// What is left, for the splitter and varisat.
    pub(super) fn cube(&self) -> Cube {
        let cells = self.cells.iter().filter(|&&cell| self.is_open(cell));
        let open = cells.map(|&cell| self.square(cell)).collect();
        Cube { size: self.size, queens: self.queens.clone(), rows: self.rows, open }
    }

    /// Rescales the rows, and then the other lines by the queens that this leaves on them. Gives
    /// the most by which a line was off, as a fraction.
    pub(super) fn sweep(&mut self) -> f64 {
        let Fractional { cells, weights, loads, kinds: [_, columns, _, differences], .. } = self;
        loads.fill(0.0);
        let mut error: f64 = 0.0;
        let mut divide = |weight: &mut f64, divisor: f64| {
            let scaled = *weight / divisor;
            error = error.max((scaled / *weight - 1.0).abs());
            *weight = scaled;
        };
        let mut fractions = Vec::new();
        for row in cells.chunk_by(|a, b| a[0] == b[0]) {
            fractions.clear();
            fractions.extend(row.iter().map(|cell| {
                weights[cell[1] as usize] * weights[cell[2] as usize] * weights[cell[3] as usize]
            }));
            let index = row[0][0] as usize;
            let load = weights[index] * fractions.iter().sum::<f64>();
            divide(&mut weights[index], load);
            for (cell, fraction) in row.iter().zip(&fractions) {
                let fraction = weights[index] * fraction;
                cell[1..].iter().for_each(|&line| loads[line as usize] += fraction);
            }
        }
        for line in (columns.start..differences.end).filter(|&line| loads[line] > 0.0) {
            let stays_empty = if columns.contains(&line) { 0.0 } else { weights[line] };
            divide(&mut weights[line], stays_empty + loads[line]);
        }
        error
    }
}
