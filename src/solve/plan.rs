//! Which methods a board gets, and in what proportion. `docs/architecture.md` has the same table.

use super::bound::root::{self, Assessment};
use super::bound::search::{self, Order};
use super::dives::greedy::GreedyDives;
use super::job::{First, Job};
use super::leaves::Goal;
use super::lookahead::packed::Packing;
use super::one_solver::OneSolver;
use super::race::{self, Entry};
use super::schedule::{Schedule, Turn, Weight};
use super::tree::Tree;
use crate::Result;
use crate::encode::{cube::Cube, symmetry};
use crate::problem::difficulty;
use crate::run::{Stats, limits};

/// With no more open rows, lookahead is done before the bound would pay.
const SMALL_ROWS: usize = 14;
/// With fewer open rows, a complete search comes to its first board as soon as a dive would.
const DIVED_ROWS: usize = 28;
/// With this many solutions expected, a dive is likely to hit one.
const MANY_SOLUTIONS: f64 = 1e8;
/// A board is tight if its [doubt](Assessment::Fits) is below this for each open row. An empty or
/// randomly blocked board has about 0.6, and the hard rows of a least board 0.3.
const TIGHT_DOUBT_A_ROW: f32 = 0.45;
/// With fewer open rows, lookahead is quicker however tight the board is.
const TIGHT_ROWS: usize = 19;
/// With more doubt in all, there are too many sets of diagonals to go through.
const MOST_DOUBT: f32 = 16.0;
/// On a tight board, squares first mostly succeeds soon or never. This is its head start, for each
/// open row and each open square: about a dozen ways down the tree.
const HEAD_START: u64 = 2_000;

/// The kinds of board, in the order in which they are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Few open rows, or no square closed in them.
    Simple,
    /// Not even fractions of queens fit.
    Refuted,
    /// Too many open squares for a complete search.
    Huge,
    /// Few sets of diagonals could hold the queens.
    Tight,
    /// Too many open squares for lookahead.
    Large,
    ManySolutions,
    FewSolutions,
}

impl Kind {
    /// `cube` has the open squares of the job's board.
    pub(super) fn of(job: Job, cube: &Cube) -> Result<Kind> {
        let squares = cube.open.len();
        let is_all_open = squares == cube.rows * cube.rows;
        if cube.rows <= SMALL_ROWS || (is_all_open && cube.rows < DIVED_ROWS) {
            return Ok(Kind::Simple);
        }
        let Assessment::Fits { doubt } = root::assess(cube, &job.control.stop)? else {
            job.control.record(Stats { refuted: 1, ..Stats::default() });
            return Ok(Kind::Refuted);
        };
        Ok(if squares > limits::SEARCH_SQUARES {
            Kind::Huge
        } else if cube.rows >= TIGHT_ROWS
            && doubt < MOST_DOUBT.min(TIGHT_DOUBT_A_ROW * cube.rows as f32)
        {
            Kind::Tight
        } else if !Packing::takes(cube) {
            Kind::Large
        } else if difficulty::solutions(&cube.open) > MANY_SOLUTIONS {
            Kind::ManySolutions
        } else {
            Kind::FewSolutions
        })
    }
}

/// The weight of each method in the schedule.
pub(super) struct Plan {
    // The complete searches.
    lookahead: Weight,
    diagonals_first: Weight,
    squares_first: Weight,
    // The methods that seek a first board.
    dives: Weight,
    one_solver: Weight,
    pub(super) placement: Weight,
}

impl Plan {
    /// `None` if the board is refuted at once.
    pub(super) fn new(job: Job, cube: &Cube) -> Result<Option<Plan>> {
        let kind = Kind::of(job, cube)?;
        let weights = match kind {
            Kind::Refuted => return Ok(None),
            // In the order of the fields.
            Kind::Simple => [1, 0, 0, 0, 0, 0],
            Kind::Huge => [0, 0, 0, 8, 0, 1],
            Kind::Tight => [0, 16, 3, 1, 0, 0],
            Kind::Large => [0, 0, 4, 16, 1, 0],
            Kind::ManySolutions => [2, 0, 2, 16, 0, 0],
            Kind::FewSolutions => [32, 0, 1, 1, 0, 0],
        };
        let [lookahead, diagonals_first, squares_first, dives, one_solver, placement] =
            weights.map(Weight::of);
        let mut plan =
            Plan { lookahead, diagonals_first, squares_first, dives, one_solver, placement };
        if cube.rows < DIVED_ROWS {
            plan.dives = Weight::of(0);
        } else if kind == Kind::Tight {
            let head_start = HEAD_START * cube.rows as u64 * cube.open.len() as u64;
            plan.squares_first = squares_first.with_head_start(head_start);
        }
        Ok(Some(plan))
    }

    /// The complete searches of `cube`.
    pub(super) fn searches<'a>(&self, job: Job<'a>, goal: Goal, cube: &Cube) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        if !self.lookahead.is_zero() {
            let cubes = symmetry::least_cubes(cube.clone(), job.symmetries);
            entries.push((Tree::by_lookahead(job, goal, cubes), self.lookahead));
        }
        let orders = [
            (Order::DiagonalsFirst, self.diagonals_first),
            (Order::SquaresFirst, self.squares_first),
        ];
        let cube_squares = search::CUBE_SQUARES.max(job.tuning.cube_squares.unwrap_or(0));
        for (order, weight) in orders.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            entries.push((Tree::by_bound(job, goal, cube, order, cube_squares), weight));
        }
        entries
    }

    /// Adds the methods that seek a first board among the open squares of `cube`. What they find
    /// ends the schedule as `answer` says.
    pub(super) fn add_quick_methods<'a: 's, 's, A: 's>(
        &self,
        schedule: &mut Schedule<'s, A>,
        race: &race::Shared<'a>,
        job: Job<'s>,
        cube: &'s Cube,
        answer: impl Fn(First) -> Turn<A> + Copy + 's,
    ) {
        let mut dives = GreedyDives::new(job, cube);
        let diving = move |work| dives.advance(work);
        schedule.add(self.dives, race::until_boards(race.clone(), diving, answer));
        let mut one_solver = OneSolver::new(job, cube);
        let solving = move |work| one_solver.advance(work);
        schedule.add(self.one_solver, race::until_boards(race.clone(), solving, answer));
    }
}
