//! Which methods a board gets, and in what proportion. `docs/architecture.md` has the same table.

use super::attempts::{Attempt, Attempts, Finding};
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
use super::scope::{Checkpoint, Scope, Strategy};
use super::tree::Tree;
use super::{beam, restarts};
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
/// With more doubt in all, dives mostly find a board. This decides how a board is cut into shares,
/// and so is frozen.
const MOST_DOUBT: f32 = 16.0;
/// With up to so much, a board that the dives fail on may still be refuted by counts.
const MOST_COUNTED_DOUBT: f32 = 32.0;
/// With less, single diagonals are decided in fewer nodes than counts of them.
const COUNTED_DOUBT: f32 = 7.0;
/// With no more open squares, lookahead is sometimes the quickest search even of a tight board.
const LOOKAHEAD_SQUARES: usize = 480;
/// A tight board whose estimated solutions have a larger logarithm nearly always has one.
const LIKELY_LN_SOLUTIONS: f32 = 40.0;
/// On a tight board, squares first mostly succeeds soon or never. This is its head start, for each
/// open row and each open square: about a dozen ways down the tree.
const HEAD_START: u64 = 2_000;
/// The work of the narrowest beam, in the same measure.
const NARROWEST_BEAM: u64 = 100;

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
    pub(super) fn needs_the_bound(self) -> bool {
        matches!(self, Kind::Tight | Kind::Refuted)
    }
}

/// What is known of a board before any search.
pub(super) struct Profile {
    pub(super) kind: Kind,
    /// Only if it is low for the number of open rows.
    low_doubt: Option<f32>,
    is_likely_solvable: bool,
}

impl Profile {
    /// `cube` has the open squares of the job's board.
    pub(super) fn of(job: Job, cube: &Cube) -> Result<Profile> {
        let only = |kind| Profile { kind, low_doubt: None, is_likely_solvable: false };
        let squares = cube.open.len();
        let is_all_open = squares == cube.rows * cube.rows;
        if cube.rows <= SMALL_ROWS || (is_all_open && cube.rows < DIVED_ROWS) {
            return Ok(only(Kind::Simple));
        }
        let Assessment::Fits { doubt, ln_solutions } = root::assess(cube, &job.context.stop)?
        else {
            job.context.record(Stats { refuted: 1, ..Stats::default() });
            return Ok(only(Kind::Refuted));
        };
        if squares > limits::SEARCH_SQUARES {
            return Ok(only(Kind::Huge));
        }
        let is_low = cube.rows >= TIGHT_ROWS && doubt < TIGHT_DOUBT_A_ROW * cube.rows as f32;
        let kind = if is_low && doubt < MOST_DOUBT {
            Kind::Tight
        } else if !Packing::takes(cube) {
            Kind::Large
        } else if difficulty::solutions(&cube.open) > MANY_SOLUTIONS {
            Kind::ManySolutions
        } else {
            Kind::FewSolutions
        };
        let is_likely_solvable = ln_solutions > LIKELY_LN_SOLUTIONS;
        Ok(Profile { kind, low_doubt: is_low.then_some(doubt), is_likely_solvable })
    }
}

type Heuristic = fn(Job, &Cube, Attempt) -> Result<Finding>;

/// The weight of each method in the schedule.
#[derive(Default)]
pub(super) struct Plan {
    // The complete searches.
    lookahead: u64,
    counts_first: u64,
    diagonals_first: u64,
    squares_first: u64,
    // The methods that seek a first board.
    dives: u64,
    beam: u64,
    restarts: u64,
    one_solver: u64,
    pub(super) placement: u64,
    /// The work for which squares first keeps up with the heaviest method.
    head_start: u64,
}

impl Plan {
    /// `None` if the board is refuted at once.
    pub(super) fn new(job: Job, cube: &Cube) -> Result<Option<Plan>> {
        let profile = Profile::of(job, cube)?;
        let none = Plan::default();
        let mut plan = match profile.kind {
            Kind::Refuted => return Ok(None),
            Kind::Simple => Plan { lookahead: 1, ..none },
            Kind::Huge => Plan { dives: 8, placement: 1, ..none },
            Kind::Tight => Plan::tight(&profile, cube),
            Kind::Large => Plan { squares_first: 4, dives: 16, one_solver: 1, ..none },
            Kind::ManySolutions => Plan { lookahead: 2, squares_first: 2, dives: 16, ..none },
            Kind::FewSolutions => Plan { lookahead: 32, squares_first: 1, dives: 1, ..none },
        };
        if profile.low_doubt.is_some_and(|doubt| (MOST_DOUBT..MOST_COUNTED_DOUBT).contains(&doubt))
        {
            plan = Plan { counts_first: 8, beam: 8, restarts: 2, ..plan };
        }
        if cube.rows < DIVED_ROWS {
            plan = Plan { dives: 0, beam: 0, restarts: 0, head_start: 0, ..plan };
        }
        Ok(Some(plan))
    }

    fn tight(profile: &Profile, cube: &Cube) -> Plan {
        let (beam, restarts) = if profile.is_likely_solvable { (8, 48) } else { (3, 3) };
        Plan {
            lookahead: if cube.open.len() <= LOOKAHEAD_SQUARES { 4 } else { 0 },
            dives: 1,
            beam,
            restarts,
            head_start: HEAD_START * cube.rows as u64 * cube.open.len() as u64,
            ..Plan::under_bound(profile)
        }
    }

    /// The complete searches of a tight board.
    fn under_bound(profile: &Profile) -> Plan {
        if profile.low_doubt.is_some_and(|doubt| doubt >= COUNTED_DOUBT) {
            Plan { counts_first: 32, diagonals_first: 4, squares_first: 8, ..Plan::default() }
        } else {
            Plan { diagonals_first: 32, squares_first: 6, ..Plan::default() }
        }
    }

    /// The plan for what is in `scope`. `None` if the board is refuted at once. A share gets only
    /// complete searches, since a quick method would not keep to it.
    pub(super) fn within(scope: Scope, job: Job, cube: &Cube) -> Result<Option<Plan>> {
        match scope.share {
            None => Plan::new(job, cube),
            Some(share) if share.is_for_lookahead => {
                Ok(Some(Plan { lookahead: 1, ..Plan::default() }))
            }
            Some(_) => Ok(Some(Plan::under_bound(&Profile::of(job, cube)?))),
        }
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
            (Strategy::Lookahead, Weight::of(self.lookahead)),
            (Strategy::Bound(Order::CountsFirst), Weight::of(self.counts_first)),
            (Strategy::Bound(Order::DiagonalsFirst), Weight::of(self.diagonals_first)),
            (
                Strategy::Bound(Order::SquaresFirst),
                Weight::of(self.squares_first).with_head_start(self.head_start),
            ),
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
        let mut add = |weight: Weight, method: Box<dyn FnMut(u64) -> Result<Turn<First>> + 's>| {
            schedule.add(weight, race::until_boards(race.clone(), method, answer));
        };
        let mut dives = GreedyDives::new(job, cube, earlier_runs);
        add(Weight::of(self.dives), Box::new(move |work| dives.advance(work)));

        let first_turn = NARROWEST_BEAM * cube.rows as u64 * cube.open.len() as u64;
        let heuristics: [(u64, Heuristic); 2] =
            [(self.beam, beam::from_root), (self.restarts, restarts::attempt)];
        for (weight, heuristic) in heuristics {
            let mut attempts = Attempts::new(job.context, earlier_runs);
            let advance = move |work| attempts.advance(work, &|it| heuristic(job, cube, it));
            add(Weight::of(weight).with_first_turn(first_turn), Box::new(advance));
        }

        let mut one_solver = OneSolver::new(job, cube);
        add(Weight::of(self.one_solver), Box::new(move |work| one_solver.advance(work)));
    }
}
