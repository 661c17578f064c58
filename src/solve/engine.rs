//! The `sat` engine: picks the way to search a problem.

use super::cubes::{Enumeration, Pace, Tuning, patiently};
use super::neighbours::{self, whole};
use super::placement::{self, First};
use crate::encode::symmetry::{self, Symmetry};
use crate::encode::{board::Board, cube::Cube};
use crate::problem::division::{Assignment, Grain, Prefix, Units};
use crate::problem::{Sink, difficulty, shard::Shard};
use crate::run::{Control, Flow, limits};
use crate::{Problem, Result, Stop};

/// Boards with this many open rows, and this many open squares a row, have far more solutions
/// than anyone can list, so what matters there is that the first comes soon.
const LOOSE_ROWS: usize = 28;
const LOOSE_SQUARES_A_ROW: usize = 14;
/// Part of the division `sat-lines-1`, and so frozen.
const GRAIN: Grain = Grain { least: 1e4, most: 1e6 };

pub(crate) struct SatEngine<'a> {
    board: Board<'a>,
    symmetries: Vec<Symmetry>,
    unique: bool,
    tuning: Tuning,
    control: &'a Control,
}

impl<'a> SatEngine<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        unique: bool,
        tuning: Tuning,
        control: &'a Control,
    ) -> SatEngine<'a> {
        let board = Board::new(problem);
        SatEngine { symmetries: symmetry::symmetries(&board), board, unique, tuning, control }
    }

    pub(super) fn enumeration(&self) -> Enumeration<'_> {
        let SatEngine { ref board, ref symmetries, unique, tuning, control } = *self;
        Enumeration { board, symmetries, unique, tuning, control }
    }

    fn cubes(&self) -> Result<Vec<Cube>> {
        Ok(symmetry::least_cubes(self.board.countable()?, &self.symmetries))
    }

    /// `None` if `pace` broke off.
    pub(crate) fn count(&self, pace: &mut Pace) -> Result<Option<u128>> {
        self.enumeration().count(self.cubes()?, pace)
    }

    /// Counts units of the division `sat-lines-1`.
    pub(crate) fn count_units(&self, assignment: Assignment) -> Result<Prefix> {
        let count = |cube: Cube, stop: &Stop| {
            let unit = Enumeration { control: &self.control.aside(stop), ..self.enumeration() };
            Ok(unit.count(vec![cube], &mut patiently)?.unwrap_or_default())
        };
        let units = self.units(assignment.shard)?.until(&self.control.stop);
        assignment.sum(units, self.control, || count)
    }

    fn units(&self, shard: Shard) -> Result<Units<Cube>> {
        let cubes = self.cubes()?;
        let work = cubes.iter().map(|cube| difficulty::work(&cube.open)).sum();
        Ok(Units::new(cubes, work, GRAIN, shard))
    }

    pub(crate) fn list(&self, sink: &mut Sink) -> Result<Flow> {
        let rows = self.board.free_rows();
        let tight =
            (LOOSE_SQUARES_A_ROW * rows).clamp(LOOSE_ROWS * LOOSE_ROWS - 1, limits::COUNT_SQUARES);
        let cube = match self.board.cube_within(tight) {
            Some(cube) => cube,
            None => match placement::find(&self.board, self.tuning.amo, self.control)? {
                First::Found(columns) => {
                    return neighbours::list(&self.enumeration(), &columns, sink);
                }
                First::Impossible => return Ok(Flow::Continue(())),
                First::NotFound => whole(&self.board)?,
            },
        };
        // Breaking symmetry copies the cube, which is too much for a huge one.
        let symmetries =
            if cube.open.len() <= limits::COUNT_SQUARES { &self.symmetries[..] } else { &[] };
        self.enumeration().list(symmetry::least_cubes(cube, symmetries), &mut patiently, sink)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Search, Square};

    #[test]
    fn the_division_of_long_counts_is_frozen() {
        let fingerprint = |size| {
            let (problem, control) = (Problem::new(size).unwrap(), Control::default());
            let engine = SatEngine::new(&problem, false, Tuning::default(), &control);
            engine.units(Shard { index: 3, shares: 64 }).unwrap().fingerprint()
        };
        assert_eq!([16, 24].map(fingerprint), [2931221844, 2953566269]);
    }

    #[test]
    fn tight_rows_of_a_huge_board_are_honoured_or_refuted() {
        let n = 20_000;
        let only = |row: u32, open: u32| {
            (0..n).filter(move |&column| column != open).map(move |column| Square::new(row, column))
        };
        let first = |second_row: u32| {
            let problem = Problem::builder(n)
                .blocks(only(100, 7))
                .blocks(only(103, second_row))
                .build()
                .unwrap();
            Search::new().limit(1).solutions(&problem).unwrap()
        };
        assert_eq!(first(9)[0].columns()[103], 9);
        assert_eq!(first(10), []);
        assert_eq!(first(n), []);
    }

    #[test]
    fn a_line_longer_than_a_packed_field_is_counted_right() {
        // A known solution, a few more squares, and one row left wholly open.
        let (n, mut rng) = (70, fastrand::Rng::with_seed(3));
        let planted =
            Search::new().limit(1).solutions(&Problem::new(n).unwrap()).unwrap().remove(0);
        let closed = itertools::iproduct!(1..n, 0..n).filter(|&(row, column)| {
            planted.columns()[row as usize] != column && rng.u32(..100) > 3
        });
        let problem = Problem::builder(n)
            .blocks(closed.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap();
        let count = Search::new().count(&problem).unwrap();
        assert!(
            count > 0 && count == Search::new().engine(Engine::Backtrack).count(&problem).unwrap()
        );
    }
}
