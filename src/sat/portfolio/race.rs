//! Lets several complete searches of one board take turns, until one of them has seen every board.
//!
//! Each finds the same boards in an order of its own, so a board is reported by whichever finds it
//! first. That takes memory for each board. So once boards prove plentiful, the search that finds
//! them with least work goes on alone.
//!
//! A search also knows about what fraction of its tree it has done. One that is on course to end
//! soon, and before its rivals, gets most of the work for as long as it keeps up that rate.

use crate::Result;
use crate::encode::cube::Line;
use crate::problem::Sink;
use crate::runtime::schedule::{MILLISECOND, Schedule, Turn, Weight};
use crate::runtime::{Context, Flow};
use crate::sat::job::{First, Job};
use crate::sat::tree::leaves::Batch;
use crate::sat::tree::scope::{Save, Scope, ShardBranches, Strategy};
use crate::sat::tree::{Progress, Tree};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;

/// The boards that one search must find before a winner is chosen.
const BOARDS_TO_PICK_WINNER: u128 = 1_000;
/// An end is predicted only if it is within this many times the work that a search has done. A search
/// that is further from its end can win only by meeting a board, which its rate says nothing of.
const MAX_EXTRAPOLATION: f64 = 64.0;
/// Starting threads for a turn costs about a twentieth of this.
const MIN_TURN: u64 = 2 * MILLISECOND;
/// The most work between two checkpoints of a search, for each core that it runs on.
const CHECKPOINT_WORK: u64 = 400 * MILLISECOND;

/// A search, and its weight in the schedule.
pub(crate) type Entry<'a> = (Tree<'a>, Weight);

/// A race, as the methods of its schedule hold it.
pub(crate) type Shared<'a> = Rc<RefCell<Race<'a>>>;

#[derive(Clone, Default)]
struct SearchRecord {
    boards: u128,
    work: u64,
    /// Its progress at the start of each turn.
    history: Vec<Progress>,
    /// The work that it still needs at its recent rate, once it has had a turn.
    work_left: Option<f64>,
}

pub(crate) struct Race<'a> {
    context: &'a Context,
    save: Option<&'a Save<'a>>,
    records: Vec<SearchRecord>,
    winner: Option<usize>,
    /// The search that is to win whatever its boards cost.
    favourite: Option<usize>,
    /// The progress that the monitor has been told of: that of the search which is furthest.
    shown: f64,
    open_rows: Vec<u32>,
    /// The boards reported before there was a winner, each as its columns in the open rows.
    reported: FxHashSet<Vec<u32>>,
}

impl<'a> Race<'a> {
    pub(crate) fn new(job: Job<'a>, searches: &[Entry], scope: Scope<'a>) -> Shared<'a> {
        let has_rivals = searches.len() > 1;
        let favourite = favourite(scope);
        Rc::new(RefCell::new(Race {
            context: job.context,
            save: scope.save,
            records: vec![SearchRecord::default(); searches.len()],
            winner: if has_rivals { None } else { Some(0) },
            favourite: searches.iter().position(|(tree, _)| Some(tree.strategy) == favourite),
            shown: 0.0,
            open_rows: if has_rivals { job.board.free(Line::Row).collect() } else { vec![] },
            reported: FxHashSet::default(),
        }))
    }

    fn schedule<'s, A>(&self) -> Schedule<'s, A> {
        let schedule = Schedule::new(MIN_TURN);
        match self.save {
            Some(_) => schedule.with_longest_turn(CHECKPOINT_WORK * self.context.cores() as u64),
            None => schedule,
        }
    }

    fn has_boards(&self) -> bool {
        self.records.iter().any(|record| record.boards > 0)
    }

    fn has_lost(&self, search: usize) -> bool {
        self.winner.is_some_and(|winner| winner != search)
    }

    /// Notes that `search` has made `progress`, and then found some more `boards`.
    fn record(&mut self, search: usize, boards: usize, progress: Progress) {
        if progress.fraction > self.shown {
            self.context.advance(progress.fraction - self.shown);
            self.shown = progress.fraction;
        }
        let record = &mut self.records[search];
        record.boards += boards as u128;
        record.work = progress.work;
        if self.winner.is_none() && record.boards >= BOARDS_TO_PICK_WINNER {
            let cost = |search: &usize| {
                let SearchRecord { boards, work, .. } = self.records[*search];
                u128::from(work).checked_div(boards).unwrap_or(u128::MAX)
            };
            self.winner = self.favourite.or((0..self.records.len()).min_by_key(cost));
        }
    }

    /// Notes that a turn took `search` from `before` to `after`, and says whether it is on course to
    /// end soon and first.
    fn is_on_course_to_win(&mut self, search: usize, before: Progress, after: Progress) -> bool {
        // The rate is that of the last third of its work, or of its last turn if that was longer.
        let history = &mut self.records[search].history;
        history.push(before);
        let older = history.partition_point(|earlier| earlier.work <= after.work / 3 * 2);
        let since = history[older.saturating_sub(1)];
        let rate = (after.fraction - since.fraction) / (after.work - since.work) as f64;
        let work_left = if rate > 0.0 { (1.0 - after.fraction) / rate } else { f64::INFINITY };
        self.records[search].work_left = Some(work_left);
        let is_behind = |rival: &SearchRecord| rival.work_left.is_none_or(|left| left >= work_left);
        work_left < MAX_EXTRAPOLATION * after.work as f64 && self.records.iter().all(is_behind)
    }

    /// Whether no search has reported this board.
    fn is_new(&mut self, columns: &[u32]) -> bool {
        let key: Vec<u32> = self.open_rows.iter().map(|&row| columns[row as usize]).collect();
        if self.winner.is_some() {
            !self.reported.contains(&key)
        } else {
            self.reported.insert(key)
        }
    }

    /// Gives `search` a turn, in which `take` reads its boards.
    fn advance(
        &mut self,
        search: usize,
        tree: &mut Tree,
        work: u64,
        mut take: impl FnMut(&mut Race, &Batch, Progress) -> Result<Flow>,
    ) -> Result<Turn<Flow>> {
        if self.has_lost(search) {
            return Ok(Turn::Retired);
        }
        let before = tree.progress();
        let mut is_stopped = false;
        let turn = tree.advance(work, &mut |batch, progress| {
            is_stopped = take(self, batch, progress)?.is_break();
            let is_over = is_stopped || self.has_lost(search);
            Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
        })?;
        self.record(search, 0, tree.progress());
        if let (Turn::Worked(_), Some(save)) = (&turn, self.save) {
            tree.checkpoint().map_or(Ok(()), save)?;
        }
        Ok(match turn {
            _ if self.has_lost(search) && !is_stopped => Turn::Retired,
            Turn::Worked(work) if self.is_on_course_to_win(search, before, tree.progress()) => {
                Turn::Promising(work)
            }
            turn => turn,
        })
    }
}

/// Where searches start in the middle of a tree, the cost of their first boards says more of the
/// place than of the search. So the choice that was made at the top stands: the winner of an
/// earlier run, or else the search along which the shard was cut.
fn favourite(scope: Scope) -> Option<Strategy> {
    let furthest = scope.earlier.iter().max_by_key(|checkpoint| checkpoint.boards);
    let earlier_winner = furthest.filter(|checkpoint| checkpoint.boards >= BOARDS_TO_PICK_WINNER);
    earlier_winner
        .map(|checkpoint| checkpoint.strategy)
        .or(scope.shard_branches.map(ShardBranches::partitioned_along))
}

/// Keeps what one search finds, apart from what its rivals find.
pub(crate) trait Keeper {
    type Output;

    fn keep(&mut self, batch: &Batch) -> Result<Flow>;

    /// Called once its search has seen every board, or [`Keeper::keep`] has broken off.
    fn answer(&mut self) -> Result<Self::Output>;
}

/// A schedule whose answer is that of the first search to end.
pub(crate) fn keeping<'a: 'k, 'k, K: Keeper + 'k>(
    race: &Shared<'a>,
    entries: Vec<Entry<'a>>,
    mut keeper_for: impl FnMut(&Tree) -> K,
) -> Schedule<'k, K::Output> {
    let mut schedule = race.borrow().schedule();
    for (search, (mut tree, weight)) in entries.into_iter().enumerate() {
        let race = Rc::clone(race);
        let mut keeper = keeper_for(&tree);
        schedule.add(weight, move |work| {
            let keep = |race: &mut Race, batch: &Batch, progress: Progress| {
                race.record(search, batch.boards, progress);
                keeper.keep(batch)
            };
            let turn = race.borrow_mut().advance(search, &mut tree, work, keep)?;
            turn.and_then(|_| keeper.answer().map(Turn::Settled))
        });
    }
    schedule
}

/// A method that seeks a first board, and so retires when a complete search has found one.
pub(crate) fn until_boards<A>(
    race: Shared,
    mut method: impl FnMut(u64) -> Result<Turn<First>>,
    answer: impl Fn(First) -> Turn<A>,
) -> impl FnMut(u64) -> Result<Turn<A>> {
    move |work| {
        if race.borrow().has_boards() {
            return Ok(Turn::Retired);
        }
        method(work)?.and_then(|first| Ok(answer(first)))
    }
}

struct Counter(u128);

impl Keeper for Counter {
    type Output = u128;

    fn keep(&mut self, batch: &Batch) -> Result<Flow> {
        self.0 += batch.boards as u128;
        Ok(Flow::Continue(()))
    }

    fn answer(&mut self) -> Result<u128> {
        Ok(self.0)
    }
}

/// A schedule whose answer is the number of boards.
pub(crate) fn counting<'a>(
    job: Job<'a>,
    entries: Vec<Entry<'a>>,
    scope: Scope<'a>,
) -> Schedule<'a, u128> {
    keeping(&Race::new(job, &entries, scope), entries, |tree| Counter(tree.boards))
}

/// A schedule that passes each board to `sink` once. Its answer is made of whether `sink` broke
/// off.
pub(crate) fn listing<'a, A: From<Flow>>(
    race: &Shared<'a>,
    entries: Vec<Entry<'a>>,
    sink: &'a mut dyn Sink,
) -> Schedule<'a, A> {
    let sink = Rc::new(RefCell::new(sink));
    let mut schedule = race.borrow().schedule();
    for (search, (mut tree, weight)) in entries.into_iter().enumerate() {
        let race = Rc::clone(race);
        let sink = Rc::clone(&sink);
        schedule.add(weight, move |work| {
            let mut sink = sink.borrow_mut();
            let report = |race: &mut Race, batch: &Batch, progress: Progress| {
                race.record(search, 0, progress);
                let block = &batch.block;
                if race.winner == Some(search) && race.reported.is_empty() {
                    race.record(search, block.len(), progress);
                    return sink.boards(block, 0..block.len());
                }
                // Board by board, since threads can change where one batch ends and the next
                // begins.
                for (index, columns) in block.iter().enumerate() {
                    if race.has_lost(search) {
                        break;
                    }
                    if race.is_new(columns) && sink.boards(block, index..index + 1)?.is_break() {
                        return Ok(Flow::Break(()));
                    }
                    race.record(search, 1, progress);
                }
                Ok(Flow::Continue(()))
            };
            Ok(race.borrow_mut().advance(search, &mut tree, work, report)?.map(A::from))
        });
    }
    schedule
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;
    use crate::encode::board::Board;
    use crate::sat::lp::search::{CUBE_SQUARES, Order};
    use crate::sat::path::{Branch, Decision};
    use crate::sat::tree::leaves::Goal;
    use crate::sat::tree::scope::Checkpoint;

    const ORDERS: [Order; 2] = [Order::DiagonalsFirst, Order::SquaresFirst];

    /// Who goes on alone, if the search `cheap` has found its boards with far less work.
    fn winner(scope: Scope, cheap: usize) -> Option<Order> {
        let problem = Problem::new(8).unwrap();
        let board = Board::new(&problem);
        let context = Context::default();
        let job = Job::new(&board, &context);
        let cube = board.countable().unwrap();
        let tree = |order| Tree::by_bound(job, Goal::Count, &cube, order, CUBE_SQUARES);
        let race = Race::new(job, &ORDERS.map(|order| (tree(order), Weight::of(1))), scope);
        let mut race = race.borrow_mut();
        race.record(cheap, 100, Progress { work: 1, fraction: 0.0 });
        race.record(
            1 - cheap,
            BOARDS_TO_PICK_WINNER as usize,
            Progress { work: 1_000, fraction: 0.0 },
        );
        race.winner.map(|search| ORDERS[search])
    }

    #[test]
    fn cheap_boards_win_only_at_the_top_of_a_tree() {
        for (search, decision) in ["+s7", "3,4"].into_iter().enumerate() {
            let order = ORDERS[search];
            assert_eq!(winner(Scope::default(), search), Some(order));

            let branch = Branch { path: vec![Decision::parse(decision).unwrap()], fraction: 1.0 };
            let shard_branches = ShardBranches {
                is_for_lookahead: false,
                branches: vec![branch],
                whole_checksum: 0,
            };
            let shared = Scope { shard_branches: Some(&shard_branches), ..Scope::default() };
            assert_eq!(winner(shared, 1 - search), Some(order));

            let earlier = [Checkpoint {
                strategy: Strategy::Lp(order),
                boards: BOARDS_TO_PICK_WINNER,
                left: vec![],
            }];
            let resumed = Scope { earlier: &earlier, ..Scope::default() };
            assert_eq!(winner(resumed, 1 - search), Some(order));
        }
    }
}
