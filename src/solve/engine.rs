//! The `sat` engine: picks the way to search a problem.

use super::blocking::each_model;
use super::dives::greedy::{Scout, Scouted};
use super::lookahead::packed::Packing;
use super::neighbours::{self, whole};
use super::placement;
use super::tree::{Enumeration, Pace, Tuning, patiently};
use super::varisat::{Varisat, Watch};
use crate::decode::Decoder;
use crate::encode::symmetry::{self, Symmetry};
use crate::encode::{Encoding, board::Board, cube::Cube};
use crate::problem::division::{Assignment, Grain, Prefix, Units};
use crate::problem::{Sink, difficulty, shard::Shard};
use crate::run::{Control, Flow, limits};
use crate::{Problem, Result, Stop};

/// Boards with this many open rows, and this many open squares a row, have far more solutions
/// than anyone can list, so what matters there is that the first comes soon.
const LOOSE_ROWS: usize = 28;
const LOOSE_SQUARES_A_ROW: usize = 14;
/// Random placement is tried first while no more than one square in this many is closed.
const NEARLY_EMPTY: usize = 20;
/// Its attempts on a board that is too large to list, where nothing else can be tried.
const PLACEMENTS: usize = 24;
/// With no more open rows, the complete search is over before a refutation would be.
const UNREFUTED_ROWS: usize = 14;
/// Work, in the splitter's units of about 30 ns, that goes into a refutation before any search.
const FIRST_REFUTATION: u64 = 500_000;
/// The work of the complete search after which the scout first has a turn.
const FIRST_ROUND: u64 = 100_000;
/// With this many solutions expected, the scout gets the larger share of the work.
const MANY_SOLUTIONS: f64 = 1e8;
/// The larger share against the smaller.
const FAVOUR: u64 = 8;
/// With few solutions expected, the complete search gets this many times the scout's work.
const SLIGHT: u64 = 24;
/// The work of loading a formula, for each of its squares.
const LOADING: u64 = 125;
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

    pub(crate) fn enumeration(&self) -> Enumeration<'_> {
        let SatEngine { ref board, ref symmetries, unique, tuning, control } = *self;
        Enumeration { board, symmetries, unique, tuning, control }
    }

    fn cubes(&self) -> Result<Vec<Cube>> {
        Ok(symmetry::least_cubes(self.board.countable()?, &self.symmetries))
    }

    /// `None` if `pace` broke off.
    pub(crate) fn count(&self, pace: &mut Pace) -> Result<Option<u128>> {
        if self.is_refuted(&self.board.countable()?)? {
            return Ok(Some(0));
        }
        self.enumeration().count(self.cubes()?, pace)
    }

    /// Counts units of the division `sat-lines-1`.
    pub(crate) fn count_units(&self, assignment: Assignment) -> Result<Prefix> {
        if self.is_refuted(&self.board.countable()?)? {
            return Ok(assignment.start);
        }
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

    /// Whether a count of `cube` reports its work as it goes, so that a pace can stop it.
    pub(crate) fn can_pace(&self, cube: &Cube) -> bool {
        Packing::takes(cube)
    }

    /// Whether fractional queens show at once that the board, which `cube` is, has no solution.
    pub(crate) fn is_refuted(&self, cube: &Cube) -> Result<bool> {
        let is_worth_trying = cube.rows > UNREFUTED_ROWS && self.board.problem.is_constrained();
        // Most boards that can be refuted are within a few dozen sweeps.
        let budget = FIRST_REFUTATION.min(32 * cube.open.len() as u64);
        Ok(is_worth_trying && Scout::new(self.enumeration(), cube).refutes(budget)?)
    }

    /// Every solution. A large board first gets one by any means, and the others follow from it.
    pub(crate) fn list(&self, sink: &mut Sink) -> Result<Flow> {
        let (problem, rows) = (self.board.problem, self.board.free_rows());
        let tight =
            (LOOSE_SQUARES_A_ROW * rows).clamp(LOOSE_ROWS * LOOSE_ROWS - 1, limits::COUNT_SQUARES);
        let mut cube = self.board.cube_within(tight);
        let closed = problem.blocks().len()
            + 3 * rows * (problem.diagonals().len() + problem.queens().len());
        let place =
            |attempts: usize| placement::find(&self.board, self.tuning.amo, attempts, self.control);
        let mut first = if cube.is_none() && closed * NEARLY_EMPTY <= rows * rows {
            place(2)?
        } else {
            Scouted::Nothing
        };
        if let Scouted::Nothing = first {
            cube = cube.or_else(|| self.board.cube_within(limits::LISTED_SQUARES));
            first = match &cube {
                None => place(PLACEMENTS)?,
                Some(cube) if self.is_refuted(cube)? => Scouted::Impossible,
                Some(cube) if cube.rows >= LOOSE_ROWS && !Packing::takes(cube) => {
                    self.scout_beside_varisat(cube)?
                }
                Some(cube) => match self.scout_beside_splitter(cube, sink)? {
                    Ok(flow) => return Ok(flow),
                    Err(scouted) => scouted,
                },
            };
        }
        match first {
            Scouted::Found(columns) => neighbours::list(&self.enumeration(), &columns, sink),
            Scouted::Impossible => Ok(Flow::Continue(())),
            Scouted::Nothing => {
                self.enumeration().list(vec![whole(&self.board)?], &mut patiently, sink)
            }
        }
    }

    /// Lists by the complete search, and gives the scout a turn whenever that has doubled its work
    /// with no board. `Err` is what the scout found out first.
    fn scout_beside_splitter(&self, cube: &Cube, sink: &mut Sink) -> Result<Result<Flow, Scouted>> {
        let aside = self.control.aside(&self.control.stop);
        let mut scout = Scout::new(Enumeration { control: &aside, ..self.enumeration() }, cube);
        let (mut scouted, listing) =
            (Scouted::Nothing, std::cell::Cell::new(cube.rows < LOOSE_ROWS));
        let many = !listing.get() && difficulty::solutions(&cube.open) > MANY_SOLUTIONS;
        let mut next_turn = if many { FIRST_ROUND } else { FIRST_ROUND * SLIGHT };
        let pace = &mut |work: u64| {
            if !listing.get() && work >= next_turn {
                next_turn = 2 * work;
                scouted = scout.round(if many { work * FAVOUR } else { work / SLIGHT })?;
            }
            Ok(if let Scouted::Nothing = scouted { Flow::Continue(()) } else { Flow::Break(()) })
        };
        let cubes = symmetry::least_cubes(cube.clone(), &self.symmetries);
        let flow = self.enumeration().list(cubes, pace, &mut |columns| {
            listing.set(true);
            sink(columns)
        })?;
        Ok(if let Scouted::Nothing = scouted { Ok(flow) } else { Err(scouted) })
    }

    /// For a board too large to split: the scout and one solver on the whole formula take turns,
    /// until one of them settles it.
    fn scout_beside_varisat(&self, cube: &Cube) -> Result<Scouted> {
        let aside = self.control.aside(&self.control.stop);
        let mut scout = Scout::new(Enumeration { control: &aside, ..self.enumeration() }, cube);
        let mut budget = FIRST_ROUND * FAVOUR;
        for round in 1.. {
            let mut scouted = scout.round(budget)?;
            // Loading the formula is work too, which the early rounds cannot afford.
            if matches!(scouted, Scouted::Nothing)
                && budget > LOADING * FAVOUR * cube.open.len() as u64
            {
                scouted = self.solve_whole(cube, budget / FAVOUR)?;
            } else if matches!(scouted, Scouted::Nothing)
                && cube.open.len() > limits::SEARCH_SQUARES
            {
                scouted = placement::find(
                    &self.board,
                    self.tuning.amo,
                    round.min(PLACEMENTS),
                    self.control,
                )?;
            }
            if !matches!(scouted, Scouted::Nothing) {
                return Ok(scouted);
            }
            budget = budget.saturating_mul(3);
        }
        Ok(Scouted::Nothing)
    }

    /// One solver, until it has written `budget` bytes of proof, at about a unit of work each.
    fn solve_whole(&self, cube: &Cube, budget: u64) -> Result<Scouted> {
        let watch = Watch::of(self.control).within(budget);
        let mut solver =
            Varisat::load(&whole(&self.board)?, Encoding::implied(self.tuning.amo), watch)?;
        let mut scouted = Scouted::Nothing;
        let flow = each_model(&mut solver, &mut |model| {
            scouted = Scouted::Found(Decoder::new(&self.board).columns(cube, model)?.to_vec());
            Ok(Flow::Break(()))
        })?;
        self.control.record(solver.stats());
        Ok(if flow.is_continue() { Scouted::Impossible } else { scouted })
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
