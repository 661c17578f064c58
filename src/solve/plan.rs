//! Which methods a board gets, and in what proportion. `docs/architecture.md` has the same table.

use super::bound::root::{self, Assessment};
use super::bound::search::{self, Order};
use super::dives::greedy::GreedyDives;
use super::job::{First, Job};
use super::leaves::Goal;
use super::lookahead::packed::Packing;
use super::one_solver::OneSolver;
use super::path::Branch;
use super::race::{self, Entry};
use super::schedule::{Schedule, Turn, Weight};
use super::scope::{Checkpoint, Scope, Share, Strategy};
use super::tree::Tree;
use crate::Result;
use crate::encode::cube::Cube;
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
/// With less, single diagonals are decided in fewer nodes than counts of them.
const COUNTED_DOUBT: f32 = 7.0;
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
    /// The same, but they are too many to go through without counts.
    TightWithManySets,
    /// Too many open squares for lookahead.
    Large,
    ManySolutions,
    FewSolutions,
}

impl Kind {
    pub(super) fn needs_the_bound(self) -> bool {
        self.is_tight() || self == Kind::Refuted
    }

    pub(super) fn is_tight(self) -> bool {
        matches!(self, Kind::Tight | Kind::TightWithManySets)
    }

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
            if doubt < COUNTED_DOUBT { Kind::Tight } else { Kind::TightWithManySets }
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
    counts_first: Weight,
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
        if kind == Kind::Refuted {
            return Ok(None);
        }
        let mut plan = Plan::of_kind(kind);
        if cube.rows < DIVED_ROWS {
            plan.dives = Weight::of(0);
        } else if kind.is_tight() {
            let head_start = HEAD_START * cube.rows as u64 * cube.open.len() as u64;
            plan.squares_first = plan.squares_first.with_head_start(head_start);
        }
        Ok(Some(plan))
    }

    fn of_kind(kind: Kind) -> Plan {
        // In the order of the fields.
        let weights = match kind {
            Kind::Simple => [1, 0, 0, 0, 0, 0, 0],
            Kind::Refuted => [0, 0, 0, 0, 0, 0, 0],
            Kind::Huge => [0, 0, 0, 0, 8, 0, 1],
            Kind::Tight => [0, 0, 16, 3, 1, 0, 0],
            Kind::TightWithManySets => [0, 32, 8, 8, 1, 0, 0],
            Kind::Large => [0, 0, 0, 4, 16, 1, 0],
            Kind::ManySolutions => [2, 0, 0, 2, 16, 0, 0],
            Kind::FewSolutions => [32, 0, 0, 1, 1, 0, 0],
        };
        let [lookahead, counts_first, diagonals_first, squares_first, dives, one_solver, placement] =
            weights.map(Weight::of);
        Plan {
            lookahead,
            counts_first,
            diagonals_first,
            squares_first,
            dives,
            one_solver,
            placement,
        }
    }

    /// The plan for what is in `scope`. `None` if the board is refuted at once.
    pub(super) fn within(scope: Scope, job: Job, cube: &Cube) -> Result<Option<Plan>> {
        scope.share.map_or_else(
            || Plan::new(job, cube),
            |share| Plan::for_share(share, job, cube).map(Some),
        )
    }

    /// A quick method would not keep to the share, so there are only complete searches.
    fn for_share(share: &Share, job: Job, cube: &Cube) -> Result<Plan> {
        let kind = match share.is_for_lookahead {
            true => Kind::Simple,
            false => {
                Some(Kind::of(job, cube)?).filter(|kind| kind.is_tight()).unwrap_or(Kind::Tight)
            }
        };
        Ok(Plan { dives: Weight::of(0), ..Plan::of_kind(kind) })
    }

    /// The complete searches of `cube`, as far as it is in `scope`.
    pub(super) fn searches<'a>(
        &self,
        job: Job<'a>,
        goal: Goal,
        cube: &Cube,
        scope: Scope,
    ) -> Vec<Entry<'a>> {
        let cube_squares = search::CUBE_SQUARES.max(job.tuning.cube_squares.unwrap_or(0));
        let entry = |(strategy, weight): (Strategy, Weight)| {
            let (start, weight) = match scope.earlier.iter().find(|it| it.strategy == strategy) {
                // The release that began this search may have had another plan. Its work is kept.
                Some(earlier) if weight.is_zero() => (earlier.clone(), Weight::of(1)),
                Some(earlier) => (earlier.clone(), weight),
                None if weight.is_zero() => return None,
                None => {
                    let left = scope.share.map_or(vec![Branch::root()], |it| it.branches.clone());
                    (Checkpoint { strategy, boards: 0, left }, weight)
                }
            };
            Some((Tree::from_checkpoint(job, goal, cube, start, cube_squares), weight))
        };
        let weights = [
            (Strategy::Lookahead, self.lookahead),
            (Strategy::Bound(Order::CountsFirst), self.counts_first),
            (Strategy::Bound(Order::DiagonalsFirst), self.diagonals_first),
            (Strategy::Bound(Order::SquaresFirst), self.squares_first),
        ];
        weights.into_iter().filter_map(entry).collect()
    }

    /// Adds the methods that seek a first board among the open squares of `cube`. What they find
    /// ends the schedule as `answer` says.
    pub(super) fn add_quick_methods<'a: 's, 's, A: 's>(
        &self,
        schedule: &mut Schedule<'s, A>,
        race: &race::Shared<'a>,
        job: Job<'s>,
        cube: &'s Cube,
        earlier_runs: u32,
        answer: impl Fn(First) -> Turn<A> + Copy + 's,
    ) {
        let mut dives = GreedyDives::new(job, cube, earlier_runs);
        let diving = move |work| dives.advance(work);
        schedule.add(self.dives, race::until_boards(race.clone(), diving, answer));
        let mut one_solver = OneSolver::new(job, cube);
        let solving = move |work| one_solver.advance(work);
        schedule.add(self.one_solver, race::until_boards(race.clone(), solving, answer));
    }
}
