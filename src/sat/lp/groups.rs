//! Groups of diagonals, each of which must hold a known number of queens.
//!
//! To decide one diagonal barely moves the bound, since the fractional queens shift to its
//! neighbour. To fix *how many* diagonals of a stretch hold a queen leaves them no such way out. So
//! after the colours, which make four groups, a search may split a group in two, and try each number
//! of queens on the lower side. Each part then has a quota and a threshold of its own.
//!
//! That is sound because the children of a split are "at most k" and "at least k + 1", and every
//! solution is in exactly one. A child with such a [`Limit`] is not yet bounded as it stands. It
//! parts into "exactly k" and the rest, again and again, unless the duals that refute "exactly k"
//! leave still less slack for every number beyond.

use super::layout::{LANES, Layout};
use crate::encode::cube::Line;
use crate::sat::duals::{COLOUR_GROUPS, colour_group};
use crate::sat::path::{Limit, MAX_SPLITS};
use crate::{Diagonal, Square};
use std::sync::Arc;

/// A number for each group. Their thresholds are the lanes of one vector.
pub(super) type ByGroup<T> = [T; LANES];
const _: () = assert!(COLOUR_GROUPS + MAX_SPLITS <= LANES);

/// The first four groups are what lies above all the splits of each direction and colour.
#[derive(Clone)]
pub(super) struct Groups {
    /// For each diagonal.
    of_line: Arc<[u8]>,
    /// The last diagonal of each later group.
    splits: Vec<Diagonal>,
    /// The queens that are still to be placed in each.
    pub(super) to_place: ByGroup<i32>,
}

impl Groups {
    /// With this many queens still to go on even and on odd diagonals.
    pub(super) fn of_colours(layout: &Layout, queens: [i32; 2]) -> Groups {
        let of_line =
            (0..layout.dual_count()).map(|line| layout.colour_group(line) as u8).collect();
        let to_place =
            std::array::from_fn(|group| if group < COLOUR_GROUPS { queens[group % 2] } else { 0 });
        Groups { of_line, splits: vec![], to_place }
    }

    pub(super) fn len(&self) -> usize {
        COLOUR_GROUPS + self.splits.len()
    }

    pub(super) fn may_be_split(&self) -> bool {
        self.splits.len() < MAX_SPLITS
    }

    pub(super) fn of(&self, diagonal: usize) -> usize {
        self.of_line[diagonal].into()
    }

    /// The groups that end at a split of the direction and colour of `diagonal`, each with how far
    /// above that diagonal it ends.
    fn splits_beside(&self, diagonal: Diagonal) -> impl Iterator<Item = (usize, i64)> {
        (COLOUR_GROUPS..)
            .zip(&self.splits)
            .filter_map(move |(group, &split)| Some((group, rise(diagonal, split)?)))
    }

    /// The group that has the first diagonal from `diagonal` + `skipped` on.
    fn at(&self, diagonal: Diagonal, skipped: i64) -> usize {
        let nearest =
            self.splits_beside(diagonal).filter(|&(_, rise)| rise >= skipped).min_by_key(|it| it.1);
        let (kind, number) = Line::of_diagonal(diagonal);
        nearest.map_or(colour_group(kind, number), |(group, _)| group)
    }

    pub(super) fn holding(&self, diagonal: Diagonal) -> usize {
        self.at(diagonal, 0)
    }

    /// The splits next below and next above a new one at `diagonal`.
    pub(super) fn neighbours(&self, diagonal: Diagonal) -> [Option<Diagonal>; 2] {
        let below = self.splits_beside(diagonal).filter(|it| it.1 < 0).max_by_key(|it| it.1);
        let split_of = |group: usize| Some(self.splits[group.checked_sub(COLOUR_GROUPS)?]);
        [below.and_then(|(group, _)| split_of(group)), split_of(self.holding(diagonal))]
    }

    /// How many queens up to `last` are `placed`, or belong to groups below its own.
    pub(super) fn settled_up_to(&self, last: Diagonal, placed: &[Square]) -> i32 {
        let (kind, number) = Line::of_diagonal(last);
        let is_below = |queen: &&Square| {
            kind.number(**queen) <= number && (number - kind.number(**queen)) % 2 == 0
        };
        let lower_groups = self.splits_beside(last).filter(|it| it.1 < 0);
        placed.iter().filter(is_below).count() as i32
            + lower_groups.map(|(group, _)| self.to_place[group]).sum::<i32>()
    }

    /// Makes a new group of the diagonals up to the `limit`'s, with exactly its number of queens.
    pub(super) fn split(&mut self, limit: Limit, layout: &Layout, placed: &[Square]) {
        let (lower, upper) = (self.len(), self.holding(limit.last));
        let queens =
            limit.queens.clamp(-1, layout.size as i32 + 1) - self.settled_up_to(limit.last, placed);
        self.to_place[lower] = queens;
        self.to_place[upper] -= queens;
        let (kind, last) = Line::of_diagonal(limit.last);
        let of_line = Arc::make_mut(&mut self.of_line);
        for line in layout.lines(kind) {
            if usize::from(of_line[line]) == upper && layout.numbers[line] <= last {
                of_line[line] = lower as u8;
            }
        }
        self.splits.push(limit.last);
    }

    /// Each split, with the group that ends there and the one that follows.
    pub(super) fn splits(&self) -> impl Iterator<Item = (Diagonal, [usize; 2])> {
        (COLOUR_GROUPS..)
            .zip(&self.splits)
            .map(|(lower, &split)| (split, [lower, self.at(split, 1)]))
    }
}

/// How far `to` lies above `from`, if they have one direction and one colour.
fn rise(from: Diagonal, to: Diagonal) -> Option<i64> {
    let [(kind, from), (other_kind, to)] = [from, to].map(Line::of_diagonal);
    (kind == other_kind && (to - from) % 2 == 0).then_some(to - from)
}
