//! Which methods a board gets, and in what proportion. `docs/architecture.md` has a summary.

use super::difficulty::{Difficulty, Kind, MAX_TIGHT_VARIANCE, MIN_HEURISTIC_ROWS};
use super::race::{self, Entry};
use crate::Result;
use crate::encode::cube::Cube;
use crate::runtime::Stats;
use crate::runtime::schedule::{MILLISECOND, Schedule, Turn, Weight};
use crate::sat::heuristics::attempts::{Attempt, Attempts, Finding};
use crate::sat::heuristics::dives::greedy::GreedyDives;
use crate::sat::heuristics::one_solver::OneSolver;
use crate::sat::heuristics::{beam, restarts};
use crate::sat::job::{First, Job};
use crate::sat::lp::search::{self, Order, Width};
use crate::sat::path::Branch;
use crate::sat::tree::Tree;
use crate::sat::tree::leaves::Goal;
use crate::sat::tree::scope::{Checkpoint, Scope, Strategy};

/// Below this variance, counts first may still refute a board on which dives fail.
const MAX_COUNTED_VARIANCE: f32 = 32.0;
/// Below this variance, branching on single diagonals takes fewer nodes than branching on counts.
const MIN_COUNTED_VARIANCE: f32 = 7.0;
/// Up to this many open squares, lookahead is sometimes the quickest search even of a tight board.
const MAX_LOOKAHEAD_SQUARES: usize = 480;
/// On a tight board, squares first mostly succeeds soon or never. This is its head start, for each
/// open row and each open square: about a dozen ways down the tree.
const HEAD_START: u64 = 2_000;
/// The work of the narrowest beam, in the same measure.
const MIN_BEAM_WORK: u64 = 100;
/// The mixed orders pay only on boards that take many seconds, so they join the race late.
const MIXED_FIRST_TURN: u64 = 300 * MILLISECOND;
/// The narrow order wins soon or never. The wide one takes minutes, where the others take hours.
const WIDE_PROBATION: u64 = 1_500 * MILLISECOND;

type Heuristic = fn(Job, &Cube, Attempt) -> Result<Finding>;

/// The weight of each method in the schedule.
#[derive(Default)]
pub(crate) struct Plan {
    // The complete searches.
    lookahead: u64,
    counts_first: u64,
    /// For each of the two widths.
    mixed: u64,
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
    pub(crate) fn new(job: Job, cube: &Cube) -> Result<Option<Plan>> {
        let difficulty = Difficulty::of(cube, &job.context.stop)?;
        let none = Plan::default();
        let mut plan = match difficulty.kind {
            Kind::Refuted => {
                job.context.record(Stats { refuted: 1, ..Stats::default() });
                return Ok(None);
            }
            Kind::Simple => Plan { lookahead: 1, ..none },
            Kind::Huge => Plan { dives: 8, placement: 1, ..none },
            Kind::Tight => Plan::tight(&difficulty, cube),
            Kind::Large => Plan { squares_first: 4, dives: 16, one_solver: 1, ..none },
            Kind::ManySolutions => Plan { lookahead: 2, squares_first: 2, dives: 16, ..none },
            Kind::FewSolutions => Plan { lookahead: 32, squares_first: 1, dives: 1, ..none },
        };
        if difficulty
            .low_variance
            .is_some_and(|variance| (MAX_TIGHT_VARIANCE..MAX_COUNTED_VARIANCE).contains(&variance))
        {
            plan = Plan { counts_first: 8, beam: 8, restarts: 2, ..plan };
        }
        if cube.rows < MIN_HEURISTIC_ROWS {
            plan = Plan { dives: 0, beam: 0, restarts: 0, head_start: 0, ..plan };
        }
        Ok(Some(plan))
    }

    fn tight(difficulty: &Difficulty, cube: &Cube) -> Plan {
        let (beam, restarts) = if difficulty.is_likely_solvable { (8, 48) } else { (3, 3) };
        Plan {
            lookahead: if cube.open.len() <= MAX_LOOKAHEAD_SQUARES { 4 } else { 0 },
            dives: 1,
            beam,
            restarts,
            head_start: HEAD_START * cube.rows as u64 * cube.open.len() as u64,
            ..Plan::lp_searches(difficulty)
        }
    }

    /// The complete searches of a tight board.
    fn lp_searches(difficulty: &Difficulty) -> Plan {
        if difficulty.low_variance.is_some_and(|variance| variance >= MIN_COUNTED_VARIANCE) {
            Plan {
                counts_first: 32,
                mixed: 4,
                diagonals_first: 4,
                squares_first: 8,
                ..Plan::default()
            }
        } else {
            Plan { diagonals_first: 32, squares_first: 6, ..Plan::default() }
        }
    }

    /// The plan for what is in `scope`. `None` if the board is refuted at once. A shard gets only
    /// complete searches, since a heuristic would not keep to it.
    pub(crate) fn within(scope: Scope, job: Job, cube: &Cube) -> Result<Option<Plan>> {
        match scope.shard_branches {
            None => Plan::new(job, cube),
            Some(shard_branches) if shard_branches.is_for_lookahead => {
                Ok(Some(Plan { lookahead: 1, ..Plan::default() }))
            }
            Some(_) => Ok(Some(Plan::lp_searches(&Difficulty::of(cube, &job.context.stop)?))),
        }
    }

    /// The complete searches of `cube`, as far as it is in `scope`.
    pub(crate) fn searches<'a>(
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
                    let left =
                        scope.shard_branches.map_or(vec![Branch::root()], |it| it.branches.clone());
                    (Checkpoint { strategy, boards: 0, left }, weight)
                }
            };
            Some((Tree::from_checkpoint(job, goal, cube, start, cube_squares), weight))
        };
        let mixed = Weight::of(self.mixed).with_first_turn(MIXED_FIRST_TURN);
        let weights = [
            (Strategy::Lookahead, Weight::of(self.lookahead)),
            (Strategy::Lp(Order::CountsFirst), Weight::of(self.counts_first)),
            (Strategy::Lp(Order::Mixed(Width::NARROW)), mixed),
            (Strategy::Lp(Order::Mixed(Width::WIDE)), mixed.with_probation(WIDE_PROBATION)),
            (Strategy::Lp(Order::DiagonalsFirst), Weight::of(self.diagonals_first)),
            (
                Strategy::Lp(Order::SquaresFirst),
                Weight::of(self.squares_first).with_head_start(self.head_start),
            ),
        ];
        weights.into_iter().filter_map(entry).collect()
    }

    /// Adds the methods that seek a first board among the open squares of `cube`. What they find
    /// ends the schedule as `answer` says.
    pub(crate) fn add_heuristics<'a: 's, 's, A: 's>(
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

        let first_turn = MIN_BEAM_WORK * cube.rows as u64 * cube.open.len() as u64;
        let heuristics: [(u64, u64, Heuristic); 3] = [
            (self.beam, first_turn, beam::from_root),
            (self.restarts, first_turn, restarts::by_counts),
            (self.restarts.min(self.mixed / 2), MIXED_FIRST_TURN / 2, restarts::mixed),
        ];
        for (weight, first_turn, heuristic) in heuristics {
            let mut attempts = Attempts::new(job.context, earlier_runs);
            let advance = move |work| attempts.advance(work, &|it| heuristic(job, cube, it));
            add(Weight::of(weight).with_first_turn(first_turn), Box::new(advance));
        }

        let mut one_solver = OneSolver::new(job, cube);
        add(Weight::of(self.one_solver), Box::new(move |work| one_solver.advance(work)));
    }
}
