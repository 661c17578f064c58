//! How many solutions put a queen on each square.

use super::Search;
use crate::encode::board::Board;
use crate::problem::{rules::Rules, shard::Shard};
use crate::runtime::{Flow, limits};
use crate::{Error, Problem, Result, Square};
use itertools::iproduct;

/// For each square, the solutions that have a queen on it.
#[derive(Clone, Debug)]
pub struct HeatMap {
    size: u32,
    /// Row by row.
    fractions: Vec<f64>,
    /// `None` if the fractions are estimated.
    exact: Option<Counts>,
}

/// The solutions so far.
#[derive(Clone, Debug)]
pub(super) struct Counts {
    by_square: Vec<u64>,
    pub(super) solutions: u64,
}

impl Counts {
    pub(super) fn new(size: usize) -> Counts {
        Counts { by_square: vec![0; size * size], solutions: 0 }
    }

    pub(super) fn add(&mut self, rules: &Rules, columns: &[u32]) -> Result<Flow> {
        rules.ensure_valid(columns)?;
        for (row, &column) in columns.iter().enumerate() {
            self.by_square[row * columns.len() + column as usize] += 1;
        }
        self.solutions += 1;
        Ok(Flow::Continue(()))
    }

    /// Once they are all the solutions of a board of `size` rows.
    pub(super) fn into_map(self, size: u32) -> HeatMap {
        let fraction = |&count: &u64| count as f64 / self.solutions.max(1) as f64;
        HeatMap {
            size,
            fractions: self.by_square.iter().map(fraction).collect(),
            exact: Some(self),
        }
    }
}

pub(super) fn admit_heat_map(problem: &Problem) -> Result<usize> {
    match problem.size() {
        size @ ..=limits::HEAT_MAP_SIZE => Ok(size as usize),
        size => Err(Error::limit(format!(
            "a heat map has at most {} rows, not {size}",
            limits::HEAT_MAP_SIZE
        ))),
    }
}

impl HeatMap {
    pub(super) fn of_fractions(size: u32, fraction: impl Fn(Square) -> f64) -> HeatMap {
        let fractions =
            iproduct!(0..size, 0..size).map(|(row, column)| fraction(Square::new(row, column)));
        HeatMap { size, fractions: fractions.collect(), exact: None }
    }

    /// The number of rows.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// The number of solutions, unless the map is estimated.
    pub fn total(&self) -> Option<u64> {
        self.exact.as_ref().map(|counts| counts.solutions)
    }

    /// The solutions that use `square`, unless the map is estimated.
    pub fn count(&self, square: Square) -> Option<u64> {
        let counts = &self.exact.as_ref()?.by_square;
        Some(self.index(square).map_or(0, |index| counts[index]))
    }

    /// The fraction of the solutions that use `square`.
    pub fn share(&self, square: Square) -> f64 {
        self.index(square).map_or(0.0, |index| self.fractions[index])
    }

    /// Every square, row by row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        iproduct!(0..self.size, 0..self.size).map(|(row, column)| Square::new(row, column))
    }

    fn index(&self, square: Square) -> Option<usize> {
        (square.row().max(square.column()) < self.size)
            .then(|| (square.row() * self.size + square.column()) as usize)
    }
}

impl Search {
    /// Counts, in one pass, the solutions that use each square.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search, Square};
    /// let map = Search::new().count_by_square(&Problem::new(8)?)?;
    /// assert_eq!((map.count(Square::new(0, 3)), map.total()), (Some(18), Some(92)));
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn count_by_square(&self, problem: &Problem) -> Result<HeatMap> {
        let size = admit_heat_map(problem)?;
        Board::new(problem).countable()?;
        let mut counts = Counts::new(size);
        let rules = Rules::new(problem);
        let search = self.for_listing(problem, Shard::WHOLE)?;
        let _ = search.list(problem, &mut |columns: &[u32]| counts.add(&rules, columns))?;
        Ok(counts.into_map(problem.size()))
    }
}
