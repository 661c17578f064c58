//! Lists solutions natively, with the problem's symmetries, on all threads.
//!
//! It goes through the counter's cubes. Each is an [`Orbit`], and so stands for its own images too:
//! a completion of it is written out under one motion for each of those, and no board comes twice.

use super::kernel::Kernel;
use super::symmetry::{self, Images, Motion};
use super::{backtrack, counter, orbit::Orbit, position::Position};
use crate::Result;
use crate::problem::division::Divisible;
use crate::problem::sink::{self, Outlet, Sink};
use crate::problem::{mean_field, shard::Shard};
use crate::runtime::{Context, Flow, Stats};

/// A cube with less estimated work takes milliseconds, and is not split.
const KERNEL_TASK: f64 = 2e6;
const BACKTRACK_TASK: f64 = 2e4;
/// Nor is one with more open squares, since each child is a copy. Such a board is never listed far.
const SPLIT_SQUARES: usize = 2_000;

pub(crate) struct Lister<'a> {
    pub(crate) context: &'a Context,
    /// Whether to give only the least board of each class.
    pub(crate) unique: bool,
    pub(crate) kernel: &'a (dyn Fn() -> Kernel + Sync),
}

/// A cube, and its fraction of the whole job.
type Task = (Orbit, f64);

impl<'a> Lister<'a> {
    pub(crate) fn new(context: &'a Context, unique: bool) -> Lister<'a> {
        Lister { context, unique, kernel: &Kernel::fastest }
    }

    /// The solutions that the counter counts in `shard`. `position` is a problem's own.
    pub(crate) fn list(
        &self,
        position: &Position,
        shard: Shard,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let group = symmetry::group(position);
        if shard == Shard::WHOLE {
            return self.list_under(&group, position, sink);
        }
        let bundles = counter::units(position, shard).bundles(&self.context.stop);
        self.run(&group, position, bundles, sink)
    }

    /// The completions of `position`, which the motions of `group` keep.
    pub(super) fn list_under(
        &self,
        group: &[Motion],
        position: &Position,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let whole = Orbit::new(position.clone(), group.into());
        self.run(group, position, std::iter::once(Ok((whole, 1.0))), sink)
    }

    fn run(
        &self,
        group: &[Motion],
        whole: &Position,
        tasks: impl Iterator<Item = Result<Task>> + Send,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let dense = counter::suits_kernel(whole);
        let task_work = if dense { KERNEL_TASK } else { BACKTRACK_TASK };
        let worker = || {
            let mut kernel = dense.then(self.kernel);
            move |(orbit, fraction): Task, outlet: &mut Outlet| {
                if let Some(children) = split(&orbit, task_work) {
                    self.context.record(Stats { nodes: 1, ..Stats::default() });
                    let each = fraction / children.len() as f64;
                    self.context.advance(if children.is_empty() { fraction } else { 0.0 });
                    return Ok(children.into_iter().map(|child| (child, each)).collect());
                }
                self.complete(group, &orbit, kernel.as_mut(), outlet)?;
                self.context.advance(fraction);
                Ok(vec![])
            }
        };
        sink::run(self.context, tasks, worker, sink)
    }

    /// Gives the boards that `orbit` stands for. With no `kernel` it backtracks plainly.
    fn complete(
        &self,
        group: &[Motion],
        Orbit { position, stabiliser, .. }: &Orbit,
        kernel: Option<&mut Kernel>,
        outlet: &mut Outlet,
    ) -> Result<()> {
        let context = &self.context.without_progress(outlet.stop());
        let motions = symmetry::coset_representatives(group, stabiliser);
        let mut images = Images::default();
        let mut give = |columns: &[u32], outlet: &mut Outlet| match motions[..] {
            // A motion that keeps the cube makes another of its completions, of the same class.
            _ if self.unique && images.least(stabiliser, columns) != columns => Ok(()),
            _ if self.unique => outlet.push(images.least(group, columns)),
            [_identity] => outlet.push(columns),
            // Nearly every cube of the empty board has all eight, which make two long runs.
            _ if motions.len() == 8 => {
                let images = images.of(columns);
                outlet.extend(4, images.four(false))?;
                outlet.extend(4, images.four(true))
            }
            _ => {
                let images = images.of(columns);
                motions.iter().try_for_each(|&motion| outlet.extend(1, images.under(motion)))
            }
        };
        if let Some(kernel) = kernel {
            return kernel.list(position, context, |columns| give(columns, outlet));
        }
        let mut is_first = true;
        let _ = backtrack::list(position, context, &mut |columns: &[u32]| {
            give(columns, outlet)?;
            // The first board may be the only one wanted, and on a large board any may be the last.
            if std::mem::take(&mut is_first) || position.open.len() > SPLIT_SQUARES {
                outlet.flush()?;
            }
            Ok(Flow::Continue(()))
        })?;
        Ok(())
    }
}

/// The cubes that `orbit` falls into, unless it is a task as it is.
fn split(orbit: &Orbit, task_work: f64) -> Option<Vec<Orbit>> {
    let open = orbit.open();
    let is_large = || open.len() <= SPLIT_SQUARES && mean_field::work(open) > task_work;
    let mut choices = (orbit.must_be_cut() || is_large()).then(|| orbit.choices())??;
    choices.sort_by_key(|square| backtrack::scatter(square.row() as i32, square.column() as i32));
    Some(choices.into_iter().filter_map(|queen| orbit.child(queen)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;
    use crate::oracle::counter::tests::{symmetric_problems, wide_problems};
    use crate::problem::division::Assignment;
    use itertools::{Itertools, iproduct};

    fn collected(list: impl FnOnce(&mut dyn Sink) -> Result<Flow>) -> Vec<Vec<u32>> {
        let mut boards = Vec::new();
        let flow = list(&mut |columns: &[u32]| {
            boards.push(columns.to_vec());
            Ok(Flow::Continue(()))
        });
        assert!(flow.unwrap().is_continue());
        boards
    }

    fn assert_lists_as_plain_backtracking(problem: &Problem) {
        let Some(position) = Position::new(problem).unwrap() else { return };
        let context = &Context::default();
        let group = symmetry::group(&position);
        let mut expected = collected(|sink| backtrack::list(&position, context, sink));
        expected.sort();
        for unique in [false, true] {
            expected.retain(|board| !unique || symmetry::least(&group, board) == *board);
            let lister = Lister::new(context, unique);
            let of_shard = |shard| {
                let boards = collected(|sink| lister.list(&position, shard, sink));
                let assignment = Assignment::fresh(shard);
                let counted =
                    counter::count_units(&position, unique, assignment, context, Kernel::fastest);
                assert_eq!(boards.len() as u128, counted.unwrap().count);
                boards
            };
            for shards in [1, 3] {
                let boards = (0..shards).flat_map(|index| of_shard(Shard { index, shards }));
                assert!(boards.sorted().eq(expected.clone()), "{unique} {}", problem.to_json());
            }
            // Room for so few boards makes it split at every level.
            for room in [expected.len() / 20 + 1, usize::MAX] {
                let sorted = collected(|sink| lister.list_sorted_within(room, &position, sink));
                assert!(sorted == expected, "{unique} {}", problem.to_json());
            }
        }
    }

    #[test]
    fn every_kind_of_board_is_listed_as_plain_backtracking_lists_it() {
        let empty = (0..=12).map(|size| Problem::new(size).unwrap());
        empty
            .chain(symmetric_problems())
            .chain(wide_problems())
            .for_each(|problem| assert_lists_as_plain_backtracking(&problem));
    }

    #[test]
    fn the_order_is_the_same_for_any_threads_and_instructions() {
        let position = Position::new(&Problem::new(13).unwrap()).unwrap().unwrap();
        let list = |(threads, index): (usize, usize)| {
            let mut context = Context::default();
            context.threads = threads;
            let kernel = &|| Kernel::all().nth(index).unwrap();
            let lister = Lister { context: &context, unique: false, kernel };
            collected(|sink| lister.list(&position, Shard::WHOLE, sink))
        };
        let boards = iproduct!([1, 5], 0..Kernel::all().count()).map(list).all_equal_value();
        assert_eq!(boards.ok().map(|boards| boards.len()), Some(73_712));
    }
}
