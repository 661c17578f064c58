//! Lists solutions natively in lexicographic order, in memory that does not grow with the list.
//!
//! The top open row is filled in every way, from the left, until the boards below each filling are
//! few enough to hold. The [`Lister`] then finds those in its own order, and they are sorted.

use super::lister::Lister;
use super::position::Position;
use super::symmetry::{self, Images, Motion};
use crate::problem::sink::{self, Outlet, Sink};
use crate::problem::{board_list::BoardList, mean_field};
use crate::runtime::{Context, Flow};
use crate::{Result, Square};
use std::sync::Arc;

/// The columns, over all its boards, that one thread may hold: half a million boards of n=16.
const HELD_COLUMNS: usize = 1 << 23;

/// The boards of `parent` that have `queen` in its top open row. They are a `fraction` of the job.
struct Task {
    parent: Arc<Position>,
    queen: Square,
    fraction: f64,
}

impl Lister<'_> {
    /// The solutions in lexicographic order. `position` is a problem's own.
    pub(crate) fn list_sorted(&self, position: &Position, sink: &mut dyn Sink) -> Result<Flow> {
        self.list_sorted_within(HELD_COLUMNS / position.size.max(1) as usize, position, sink)
    }

    /// Lists in order, with `room` for this many boards, at least one, on each thread.
    pub(super) fn list_sorted_within(
        &self,
        room: usize,
        whole: &Position,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let group = symmetry::group(whole);
        // Only the whole has the symmetries, which make a short list up to eight times quicker.
        if let Some(boards) = self.collect(room, &group, whole, self.context)? {
            return boards.send(self.context, sink);
        }
        let classes_under = if self.unique { &group[..] } else { &group[..1] };
        let work = |task: Task, outlet: &mut Outlet| {
            let is_top = task.parent.queens.len() == whole.queens.len();
            let Some(position) = task.position(if is_top { classes_under } else { &[] }) else {
                self.context.advance(task.fraction);
                return Ok(vec![]);
            };
            let context = self.context.without_progress(outlet.stop()).on_at_most(1);
            let Some(boards) = self.collect(room, &group[..1], &position, &context)? else {
                return Ok(Task::for_top_row(position, task.fraction));
            };
            let mut images = Images::default();
            let mut columns = vec![0; whole.size as usize];
            for index in 0..boards.len() {
                boards.read(index, &mut columns);
                if !self.unique || images.least(classes_under, &columns) == columns {
                    outlet.push(&columns)?;
                }
            }
            self.context.advance(task.fraction);
            Ok(vec![])
        };
        sink::run(
            self.context,
            Task::for_top_row(whole.clone(), 1.0).into_iter().map(Ok),
            || work,
            sink,
        )
    }

    /// The completions of `position`, sorted. `None` if they are, or seem to be, more than `room`.
    fn collect(
        &self,
        room: usize,
        group: &[Motion],
        position: &Position,
        context: &Context,
    ) -> Result<Option<BoardList>> {
        let boards_per_class = if self.unique { group.len() as f64 } else { 1.0 };
        let expected = mean_field::solutions(&position.open) / boards_per_class;
        if expected > room as f64 && !position.open.is_empty() {
            return Ok(None);
        }
        let mut boards = BoardList::new(position.size);
        let flow =
            Lister { context, ..*self }.list_under(group, position, &mut |columns: &[u32]| {
                boards.push(columns);
                Ok(if boards.len() > room { Flow::Break(()) } else { Flow::Continue(()) })
            })?;
        Ok(flow.is_continue().then(|| {
            boards.sort();
            boards
        }))
    }
}

impl Task {
    fn for_top_row(position: Position, fraction: f64) -> Vec<Task> {
        let parent = Arc::new(position);
        let queens = parent.open.chunk_by(|a, b| a.row() == b.row()).next().unwrap_or_default();
        let fraction = fraction / queens.len() as f64;
        queens.iter().map(|&queen| Task { parent: Arc::clone(&parent), queen, fraction }).collect()
    }

    /// Its position, less the squares that no board has which is least under `group`.
    fn position(&self, group: &[Motion]) -> Option<Position> {
        let beats = |square| symmetry::lands_left_of(group, square, self.queen, self.parent.size);
        let mut position = self.parent.with(self.queen);
        position.open.retain(|&square| !beats(square));
        (!beats(self.queen)).then_some(position)
    }
}
