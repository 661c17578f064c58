//! Runs a complete search on all threads, a turn at a time.
//!
//! A worker takes the earliest subtree, does a slice of a millisecond or less, and hands back the
//! rest. Boards and work are read in the tree's own order, so neither the boards nor the point at
//! which a turn ends depend on the threads. What workers did beyond that point is kept for the next
//! turn.

pub(super) mod leaves;
pub(super) mod partition;
pub(crate) mod scope;

use super::job::Job;
use super::lookahead::split;
use super::lp::search::{self, Order, Outcome};
use super::path::{Branch, Decision};
use super::recorder::ProofBuffer;
use crate::decode::Decoder;
use crate::encode::{cube::Cube, symmetry};
use crate::problem::mean_field;
use crate::runtime::pool::{self, Outbox};
use crate::runtime::schedule::Turn;
use crate::runtime::{Flow, Stats};
use crate::{Error, Result, Stop};
use leaves::{Batch, Goal, LeafSolver};
use scope::{Checkpoint, Strategy};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The work of a slice under the bound. Threads that run ahead of a first board waste about a slice
/// for each level above it, and these trees are deep.
const BOUND_SLICE: u64 = split::SLICE / 4;

/// Lookahead's subtrees are at the bottom of every tree.
#[derive(Clone)]
enum Subtree {
    /// With the path to the cube that it is part of.
    Lookahead(split::Task, Arc<[Decision]>),
    Lp(search::Task),
}

/// A part of the search, in the tree's order.
enum Part {
    Unexplored(Subtree),
    /// Boards from a slice that went on after them.
    Boards(Batch),
    /// The end of a slice, with its last boards.
    Slice(Batch, Progress),
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) work: u64,
    /// The estimated fraction of the tree.
    pub(crate) fraction: f64,
}

pub(crate) struct Tree<'a> {
    job: Job<'a>,
    goal: Goal,
    pub(crate) strategy: Strategy,
    unread: Vec<Part>,
    /// The boards that have been read, by this run or an earlier one.
    pub(crate) boards: u128,
    progress: Progress,
}

impl<'a> Tree<'a> {
    fn new(job: Job<'a>, goal: Goal, strategy: Strategy, subtrees: Vec<Subtree>) -> Tree<'a> {
        let unread = subtrees.into_iter().map(Part::Unexplored).collect();
        Tree { job, goal, strategy, unread, boards: 0, progress: Progress::default() }
    }

    /// The search of the disjoint `cubes` by lookahead.
    pub(crate) fn by_lookahead(job: Job<'a>, goal: Goal, cubes: Vec<Cube>) -> Tree<'a> {
        Tree::new(job, goal, Strategy::Lookahead, Subtree::of_cubes(cubes, 1.0))
    }

    /// The search of `cube` under the LP bound, down to cubes of `cube_squares` open squares.
    pub(crate) fn by_bound(
        job: Job<'a>,
        goal: Goal,
        cube: &Cube,
        order: Order,
        cube_squares: usize,
    ) -> Tree<'a> {
        let strategy = Strategy::Lp(order);
        let start = Checkpoint { strategy, boards: 0, left: vec![Branch::root()] };
        Tree::from_checkpoint(job, goal, cube, start, cube_squares)
    }

    /// The search of the branches of `whole` that are left. Only the bound heeds `cube_squares`.
    pub(crate) fn from_checkpoint(
        mut job: Job<'a>,
        goal: Goal,
        whole: &Cube,
        Checkpoint { strategy, boards, mut left }: Checkpoint,
        cube_squares: usize,
    ) -> Tree<'a> {
        let all_left: f64 = left.iter().map(|branch| branch.fraction).sum();
        left.iter_mut().for_each(|branch| branch.fraction /= all_left.max(f64::MIN_POSITIVE));
        let subtrees = match strategy {
            Strategy::Lookahead => {
                let roots = symmetry::least_cubes(whole.clone(), job.symmetries);
                let subtrees = |Branch { path, fraction }| {
                    let cubes = roots.iter().filter_map(|root| follow(root, &path));
                    Subtree::of_cubes(cubes.collect(), fraction)
                };
                left.into_iter().flat_map(subtrees).collect()
            }
            Strategy::Lp(order) => {
                // It may be very long in coming to the least board of a class, so it reports each
                // as it is.
                if !job.unique {
                    job = job.without_symmetry();
                }
                let tasks = search::Task::for_each(whole, left, order, cube_squares);
                tasks.into_iter().map(Subtree::Lp).collect()
            }
        };
        Tree { boards, ..Tree::new(job, goal, strategy, subtrees) }
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress
    }

    /// Where it stands between turns. `None` while it holds boards that a listing has yet to get.
    pub(crate) fn checkpoint(&self) -> Option<Checkpoint> {
        let mut checkpoint =
            Checkpoint { strategy: self.strategy, boards: self.boards, left: vec![] };
        for part in &self.unread {
            match part {
                Part::Unexplored(subtree) => checkpoint.left.push(subtree.branch()),
                Part::Boards(batch) | Part::Slice(batch, _) => {
                    if self.goal == Goal::List && batch.boards > 0 {
                        return None;
                    }
                    checkpoint.boards += batch.boards as u128;
                }
            }
        }
        Some(checkpoint)
    }

    /// Searches on, and shows `read` the boards and the progress before them. A turn that settles
    /// says whether the tree was exhausted or `read` broke off.
    pub(crate) fn advance(
        &mut self,
        allowed: u64,
        read: &mut dyn FnMut(&Batch, Progress) -> Result<Flow>,
    ) -> Result<Turn<Flow>> {
        let worker = Worker {
            job: self.job,
            goal: self.goal,
            slice: if self.strategy == Strategy::Lookahead { split::SLICE } else { BOUND_SLICE },
            allowed,
            sent: AtomicU64::new(0),
            any_board: AtomicBool::new(false),
            end_of_turn: Stop::new(),
        };
        let parts = std::mem::take(&mut self.unread).into_iter().map(Ok);
        let mut done = 0;
        let take = |part: Part| match part {
            _ if worker.is_turn_over() => {
                self.keep_for_later(part);
                Ok(Flow::Continue(()))
            }
            Part::Unexplored(_) => Err(Error::Internal("a subtree was left unexplored".into())),
            Part::Boards(batch) => {
                self.boards += batch.boards as u128;
                read(&batch, self.progress)
            }
            Part::Slice(batch, slice) => {
                self.boards += batch.boards as u128;
                let flow = read(&batch, self.progress);
                self.progress.work += slice.work;
                self.progress.fraction += slice.fraction;
                done += slice.work;
                if done >= allowed {
                    worker.end_of_turn.interrupt();
                }
                flow
            }
        };
        let serve = |part: Part, outbox: &mut Outbox<Part>| worker.serve(part, outbox);
        let flow = pool::run(worker.job.context, parts, || serve, take)?;
        // Whether workers had already done the rest must not show, so a full turn never settles.
        Ok(if flow.is_continue() && done >= allowed {
            Turn::Worked(done)
        } else {
            Turn::Settled(flow)
        })
    }

    fn keep_for_later(&mut self, part: Part) {
        if let Part::Unexplored(_) = part {
            // A slice that was broken off starts again, so its first boards will come again.
            while let Some(Part::Boards(_)) = self.unread.last() {
                self.unread.pop();
            }
        }
        self.unread.push(part);
    }
}

/// What the threads share during a turn.
struct Worker<'a> {
    job: Job<'a>,
    goal: Goal,
    slice: u64,
    /// The work of the turn, and that of the slices which have been sent to the reader.
    allowed: u64,
    sent: AtomicU64,
    any_board: AtomicBool,
    end_of_turn: Stop,
}

impl Worker<'_> {
    fn is_turn_over(&self) -> bool {
        self.end_of_turn.check().is_err()
    }

    /// Sends what `part` gives to the reader, and returns what is left of it.
    fn serve(&self, part: Part, outbox: &mut Outbox<Part>) -> Result<Vec<Part>> {
        if let Part::Unexplored(subtree) = &part
            && !self.is_turn_over()
        {
            match self.explore(subtree.clone(), outbox) {
                Err(Error::Interrupted) if self.is_turn_over() => {}
                explored => return explored,
            }
        }
        self.send(part, outbox);
        Ok(vec![])
    }

    fn send(&self, part: Part, outbox: &mut Outbox<Part>) {
        let (bytes, work) = match &part {
            Part::Unexplored(_) => (0, 0),
            Part::Boards(batch) => (batch.bytes(), 0),
            Part::Slice(batch, slice) => (batch.bytes(), slice.work),
        };
        let may_end_the_turn = self.sent.fetch_add(work, Relaxed) + work >= self.allowed;
        if may_end_the_turn && !self.is_turn_over() {
            outbox.send_at_once(part, bytes);
        } else {
            outbox.send(part, bytes);
        }
    }

    /// Does one slice.
    fn explore(&self, subtree: Subtree, outbox: &mut Outbox<Part>) -> Result<Vec<Part>> {
        let job = self.job;
        let mut leaves = LeafSolver {
            job,
            goal: self.goal,
            stop: outbox.stop,
            decoder: Decoder::new(job.board),
            any_board: &self.any_board,
            batch: Batch::default(),
            proof: ProofBuffer::new(job.recorder),
            // A cube may have endless boards, so the end of a turn breaks it off.
            pass_on: &mut |batch| {
                self.send(Part::Boards(batch), outbox);
                self.end_of_turn.check()
            },
        };
        let mut progress = Progress::default();
        let mut waiting = vec![subtree];
        while progress.work < self.slice
            && let Some(next) = waiting.pop()
        {
            waiting.extend(next.advance(&mut leaves, &mut progress)?.into_iter().rev());
        }
        let batch = leaves.take_batch()?;
        self.send(Part::Slice(batch, progress), outbox);
        Ok(waiting.into_iter().rev().map(Part::Unexplored).collect())
    }
}

/// What is left of `root` on a `path` of queens, which may start with the root's own.
fn follow(root: &Cube, path: &[Decision]) -> Option<Cube> {
    if Decision::queens(&root.queens).zip(path).any(|(own, wanted)| own != *wanted) {
        return None;
    }
    let mut cube = root.clone();
    for decision in path.iter().skip(root.queens.len()) {
        let Decision::Queen(queen) = *decision else {
            unreachable!("lookahead decides only queens")
        };
        cube.variable(queen)?;
        cube.place(queen);
    }
    Some(cube)
}

impl Subtree {
    /// Disjoint `cubes`, which together are this `fraction` of a tree.
    fn of_cubes(cubes: Vec<Cube>, fraction: f64) -> Vec<Subtree> {
        let sizes: Vec<f64> = match &cubes[..] {
            [_] => vec![1.0],
            _ => cubes.iter().map(|cube| mean_field::work(&cube.open).clamp(1.0, 1e300)).collect(),
        };
        let whole: f64 = sizes.iter().sum();
        let subtree = |(cube, size): (Cube, f64)| {
            let path = Decision::queens(&cube.queens).collect();
            Subtree::Lookahead(split::Task::new(cube, fraction * size / whole), path)
        };
        cubes.into_iter().zip(sizes).map(subtree).collect()
    }

    fn branch(&self) -> Branch {
        match self {
            Subtree::Lookahead(task, to_cube) => task.branch(to_cube),
            Subtree::Lp(task) => task.branch(),
        }
    }

    /// Takes one step, adds it to `progress`, and gives what is left in order.
    fn advance(self, leaves: &mut LeafSolver, progress: &mut Progress) -> Result<Vec<Subtree>> {
        let Job { tuning, context, .. } = leaves.job;
        match self {
            Subtree::Lookahead(task, to_cube) => {
                let slice = task.advance(tuning.cube_squares, context, leaves)?;
                progress.work += slice.work;
                progress.fraction += slice.fraction;
                let rest = slice.rest.into_iter();
                Ok(rest.map(|task| Subtree::Lookahead(task, Arc::clone(&to_cube))).collect())
            }
            Subtree::Lp(task) => {
                let (outcome, work) = task.expand(&mut leaves.proof, leaves.stop)?;
                progress.work += work;
                let refuted = matches!(outcome, Outcome::Refuted).into();
                context.record(Stats { nodes: 1, refuted, ..Stats::default() });
                Ok(match outcome {
                    Outcome::Refuted => {
                        progress.fraction += task.fraction;
                        vec![]
                    }
                    Outcome::Cube(cube) => {
                        let Branch { path, fraction } = task.branch();
                        vec![Subtree::Lookahead(split::Task::new(cube, fraction), path.into())]
                    }
                    Outcome::Children(children) => children.into_iter().map(Subtree::Lp).collect(),
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;
    use crate::encode::board::Board;
    use crate::runtime::Context;

    /// The columns of all the boards, and the work of each turn.
    fn list_in_turns(threads: usize, allowed: u64) -> (Vec<u32>, Vec<u64>) {
        let problem = Problem::new(11).unwrap();
        let board = Board::new(&problem);
        let mut context = Context::default();
        context.threads = threads;
        let job = Job::new(&board, &context);
        let mut tree = Tree::by_lookahead(job, Goal::List, vec![board.countable().unwrap()]);
        let mut columns = vec![];
        let mut turns = vec![];
        let mut read = |batch: &Batch, _| {
            columns.extend(batch.block.iter().flatten());
            Ok(Flow::Continue(()))
        };
        while let Turn::Worked(work) = tree.advance(allowed, &mut read).unwrap() {
            turns.push(work);
        }
        (columns, turns)
    }

    #[test]
    fn neither_turns_nor_threads_change_the_boards_or_the_work() {
        let (whole, no_turns) = list_in_turns(1, u64::MAX);
        assert!(whole.len() == 11 * 2680 && no_turns.is_empty());
        let (columns, turns) = list_in_turns(1, 1);
        assert!(columns == whole && turns.len() > 10);
        assert!(list_in_turns(5, 1) == (columns, turns));
    }
}
