//! The `sat` engine: lists or counts a problem's boards by the methods of its plan.

use super::difficulty::{Difficulty, Kind};
use super::neighbours;
use super::plan::Plan;
use super::race::{self, Race};
use crate::encode::symmetry::{self, Symmetry};
use crate::encode::{board::Board, cube::Cube};
use crate::problem::division::{Assignment, Prefix};
use crate::problem::{Sink, shard::Shard};
use crate::runtime::schedule::{Schedule, Turn, Weight};
use crate::runtime::{Context, Flow, Stats, limits};
use crate::sat::heuristics::placement::Placement;
use crate::sat::job::{First, Job, Tuning};
use crate::sat::tree::Tree;
use crate::sat::tree::leaves::Goal;
use crate::sat::tree::partition;
use crate::sat::tree::scope::{Scope, ShardBranches};
use crate::{Error, Problem, Result, Stop};

/// How the turns of a listing ended.
enum Ending {
    /// Every board has been listed, or as many as were wanted.
    Listed(Flow),
    /// A heuristic found this board before any was listed.
    Found(Vec<u32>),
}

impl From<Flow> for Ending {
    fn from(flow: Flow) -> Ending {
        Ending::Listed(flow)
    }
}

impl From<First> for Ending {
    fn from(first: First) -> Ending {
        match first {
            First::Board(columns) => Ending::Found(columns),
            First::Impossible => Ending::Listed(Flow::Continue(())),
        }
    }
}

pub(crate) struct SatEngine<'a> {
    board: Board<'a>,
    symmetries: Vec<Symmetry>,
    unique: bool,
    tuning: Tuning,
    context: &'a Context,
}

impl<'a> SatEngine<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        unique: bool,
        tuning: Tuning,
        context: &'a Context,
    ) -> SatEngine<'a> {
        let board = Board::new(problem);
        SatEngine { symmetries: symmetry::symmetries(&board), board, unique, tuning, context }
    }

    pub(crate) fn job(&self) -> Job<'_> {
        let SatEngine { ref board, ref symmetries, unique, tuning, context } = *self;
        Job { symmetries, unique, tuning, ..Job::new(board, context) }
    }

    /// Every solution. If a heuristic finds the first, the others follow from it.
    pub(crate) fn list(&self, sink: &mut dyn Sink) -> Result<Flow> {
        self.list_within(Scope::default(), sink)
    }

    /// The solutions in `scope`. Its checkpoints are of use only until the first of them.
    pub(crate) fn list_within(&self, scope: Scope, sink: &mut dyn Sink) -> Result<Flow> {
        match self.take_turns(scope, sink)? {
            Some(Ending::Listed(flow)) => Ok(flow),
            Some(Ending::Found(columns)) => neighbours::list(self.job(), &columns, sink),
            None => Err(neighbours::too_large_to_settle()),
        }
    }

    /// `None` if the board is too large for a complete search, and the heuristics fail.
    fn take_turns(&self, scope: Scope, sink: &mut dyn Sink) -> Result<Option<Ending>> {
        let job = self.job();
        let mut placement = Placement::new(job);
        if scope.shard_branches.is_none()
            && let Some(first) = placement.try_if_nearly_empty()?
        {
            return Ok(Some(first.into()));
        }
        let cube = self.board.cube_within(limits::LISTED_SQUARES);
        let Some(cube) = &cube else {
            let attempts = Schedule::of_one(|_| Ok(placement.attempt()?.map(Ending::from)));
            return attempts.finish(&self.context.stop);
        };
        let Some(plan) = Plan::within(scope, job, cube)? else {
            return Ok(Some(First::Impossible.into()));
        };

        let finisher = sink.finisher();
        let finishing = Job { finisher: finisher.as_deref(), ..job };
        let searches = plan.searches(finishing, Goal::List, cube, scope);
        let race = Race::new(job, &searches, scope);
        let mut schedule = race::listing(&race, searches, sink);
        let settle = |first: First| Turn::Settled(first.into());
        plan.add_heuristics(&mut schedule, &race, job, cube, scope.earlier_runs, settle);
        let placing = move |_| placement.attempt();
        schedule.add(Weight::of(plan.placement), race::until_boards(race.clone(), placing, settle));
        schedule.finish(&self.context.stop)
    }

    pub(crate) fn count(&self, scope: Scope) -> Result<u128> {
        counted(self.counting(&self.board.countable()?, scope)?, &self.context.stop)
    }

    /// The count of the board, which `cube` is, as work to be done in turns.
    pub(crate) fn counting<'s>(
        &'s self,
        cube: &Cube,
        scope: Scope<'s>,
    ) -> Result<Schedule<'s, u128>> {
        let job = self.job();
        Ok(match Plan::within(scope, job, cube)? {
            Some(plan) => race::counting(job, plan.searches(job, Goal::Count, cube, scope), scope),
            None => Schedule::of_one(|_| Ok(Turn::Settled(0))),
        })
    }

    /// The listing of the board by the complete searches alone, as work to be done in turns.
    pub(crate) fn listing<'s>(
        &'s self,
        cube: &Cube,
        sink: &'s mut dyn Sink,
    ) -> Result<Schedule<'s, Flow>> {
        let (job, scope) = (self.job(), Scope::default());
        let Some(plan) = Plan::within(scope, job, cube)? else {
            return Ok(Schedule::of_one(|_| Ok(Turn::Settled(Flow::Continue(())))));
        };
        let searches = plan.searches(job, Goal::List, cube, scope);
        Ok(race::listing(&Race::new(job, &searches, scope), searches, sink))
    }

    /// One shard of the board's tree. `None` for the only shard, which is the whole tree.
    pub(crate) fn shard_branches(&self, shard: Shard) -> Result<Option<ShardBranches>> {
        if shard == Shard::WHOLE {
            return Ok(None);
        }
        let whole = self.board.divisible()?;
        Ok(Some(match Difficulty::of(&whole, &self.context.stop)?.kind {
            kind if kind.needs_lp() => partition::for_lp(self.job(), &whole, shard)?,
            _ => partition::for_lookahead(self.job(), whole, shard)?,
        }))
    }

    /// Counts units of the division `sat-lines-1`.
    pub(crate) fn count_units(&self, assignment: Assignment) -> Result<Prefix> {
        let whole = self.board.countable()?;
        if self.is_refuted(&whole)? {
            return Ok(assignment.start);
        }
        let count = |cube: Cube, stop: &Stop| {
            let job = Job { context: &self.context.without_progress(stop), ..self.job() };
            let search = Tree::by_lookahead(job, Goal::Count, vec![cube]);
            counted(race::counting(job, vec![(search, Weight::of(1))], Scope::default()), stop)
        };
        let units = partition::units(self.job(), whole, assignment.shard).until(&self.context.stop);
        assignment.sum(units, self.context, || count)
    }

    /// Whether the LP bound shows at once that the board, which `cube` is, has no solution.
    pub(crate) fn is_refuted(&self, cube: &Cube) -> Result<bool> {
        let is_refuted = self.board.problem.is_constrained()
            && Difficulty::of(cube, &self.context.stop)?.kind == Kind::Refuted;
        self.context.record(Stats { refuted: is_refuted.into(), ..Stats::default() });
        Ok(is_refuted)
    }
}

fn counted(schedule: Schedule<u128>, stop: &Stop) -> Result<u128> {
    schedule.finish(stop)?.ok_or_else(|| Error::Internal("every search of a count gave up".into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Search, Square};

    #[test]
    fn the_division_of_long_counts_is_frozen() {
        let fingerprint = |size| {
            let problem = Problem::new(size).unwrap();
            let context = Context::default();
            let engine = SatEngine::new(&problem, false, Tuning::default(), &context);
            let whole = engine.board.countable().unwrap();
            partition::units(engine.job(), whole, Shard { index: 3, shards: 64 }).fingerprint()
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
        let n = 70;
        let mut rng = fastrand::Rng::with_seed(3);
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
