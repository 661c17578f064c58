//! Joins the two colours' placements for one set of rows, through a table indexed by columns.

use super::lines::{Lines, members};
use crate::oracle::kernel::{HALF, Kernel, Row};
use crate::runtime::Context;
use crate::{Result, Square};
use itertools::Itertools;

/// The table's entries at most: 16 MiB. From 27 rows on it is filled in several rounds.
const ENTRIES: usize = 1 << 22;
/// Listing a placement again costs about as much as clearing this many entries.
const ENTRIES_PER_PLACEMENT: usize = 64;

/// The work of a join beside the kernel's, and more for each placement.
const JOIN_WORK: f64 = 3_000.0;
const PLACEMENT_WORK: f64 = 0.5;

/// One colour's rows.
struct Side {
    colour: usize,
    rows: Vec<Row>,
    /// How many even and odd columns its placements take.
    columns: [usize; 2],
    /// Its first row is cut to the left half, so each placement stands for its mirror image too.
    halved: bool,
}

impl Side {
    fn new(lines: &Lines, colour: usize, set: u32) -> Side {
        let size = lines.size;
        let open = &lines.open[colour];
        // Queens in the middle rows attack most, so dead ends show soonest.
        let freedom = |row: u32| open[row as usize].count_ones() * 4 + (2 * row).abs_diff(size - 1);
        let mut numbers =
            members(set).sorted_unstable_by_key(|&row| (freedom(row), row)).collect_vec();
        let parity = |row: u32| (row + colour as u32) % 2;
        // A row that misses the middle column has no square that the mirror keeps.
        let halved =
            numbers.iter().position(|&row| lines.has_mirror && parity(row) != size / 2 % 2);
        if let Some(at) = halved {
            numbers[..=at].rotate_right(1);
        }
        let left_half = (1 << (size / 2).div_ceil(2)) - 1;
        let row = |(at, &row): (usize, &u32)| {
            let kept = if at == 0 && halved.is_some() { left_half } else { u32::MAX };
            Row::of_one_colour(row, parity(row), open[row as usize] & kept, size)
        };
        Side {
            colour,
            rows: numbers.iter().enumerate().map(row).collect(),
            columns: Lines::columns_taken(colour, set),
            halved: halved.is_some(),
        }
    }

    /// The side to tally, and the side to look up.
    fn both(lines: &Lines, light_rows: u32) -> [Side; 2] {
        let mut sides =
            [Side::new(lines, 0, light_rows), Side::new(lines, 1, lines.free_rows ^ light_rows)];
        sides.sort_by_key(Side::most_in_one_entry);
        sides
    }

    /// No set of columns has more placements than there are ways to pair its columns with the rows.
    fn most_in_one_entry(&self) -> u128 {
        self.columns.iter().flat_map(|&columns| 1..=columns as u128).product()
    }
}

/// About how much work [`Table::join`] has with `light_rows`.
pub(super) fn probe(
    lines: &Lines,
    light_rows: u32,
    kernel: &Kernel,
    rng: &mut fastrand::Rng,
) -> f64 {
    let sides = Side::both(lines, light_rows);
    let sets = |half: usize| lines.halves[half].subsets[sides[0].columns[half]].len();
    let rounds = (sets(0) * sets(1)).div_ceil(ENTRIES);
    let mut work = JOIN_WORK;
    for side in &sides {
        let placements = kernel.probe_placements(&side.rows, rng);
        work += rounds as f64 * (placements.work + placements.boards * PLACEMENT_WORK);
    }
    work
}

/// One thread's table, which is all zeros between joins.
pub(super) struct Table<'a> {
    lines: &'a Lines,
    kernel: Kernel,
    entries: Vec<u32>,
}

impl<'a> Table<'a> {
    pub(super) fn new(lines: &'a Lines, kernel: Kernel) -> Table<'a> {
        Table { lines, kernel, entries: Vec::new() }
    }

    /// The boards whose light queens have `light_rows`. With `by_class`, a board counts for its
    /// transpose too if that has a greater row set, and not at all if it has a lesser one.
    pub(super) fn join(
        &mut self,
        light_rows: u32,
        by_class: bool,
        context: &Context,
    ) -> Result<u128> {
        let lines = self.lines;
        let [even, odd] = &self.lines.halves;
        let [tallied, probing] = &Side::both(lines, light_rows);
        // One colour of a whole board has at most 8 queens in even and 8 in odd rows, and twice
        // (8!)^2 fits in 32 bits.
        debug_assert!(2 * tallied.most_in_one_entry() <= u32::MAX.into());
        let width = odd.subsets[tallied.columns[1]].len();
        let length = even.subsets[tallied.columns[0]].len() * width;
        self.entries.resize(self.entries.len().max(length.min(ENTRIES)), 0);
        let mut boards: u128 = 0;
        for start in (0..length).step_by(ENTRIES) {
            let entries = &mut self.entries[..ENTRIES.min(length - start)];
            let index = Index { ranks: [&even.rank, &odd.rank], width, start };
            let mirrored = Index { ranks: [&even.mirror_rank, &odd.mirror_rank], ..index };
            let indices = &[index, mirrored][..if tallied.halved { 2 } else { 1 }];
            let mut placements = 0;
            self.kernel.each_placement(&tallied.rows, context, &mut |batch| {
                placements += batch.len();
                for index in indices {
                    index.update(entries, batch, |entry| entry + 1);
                }
            })?;
            if placements == 0 {
                break;
            }
            if by_class {
                weigh(lines, tallied, light_rows, start, entries);
            }
            // The other colour takes the other columns, whose ranks run backwards.
            let last = length - 1 - start;
            let whole = Index { start: 0, ..index };
            self.kernel.each_placement(&probing.rows, context, &mut |batch| {
                let partners = batch.iter().map(|&columns| {
                    entries
                        .get(last.wrapping_sub(whole.of(columns)))
                        .map_or(0, |&entry| u64::from(entry))
                });
                boards += u128::from(partners.sum::<u64>()) << u32::from(probing.halved);
            })?;
            if placements * ENTRIES_PER_PLACEMENT < entries.len() {
                self.kernel.each_placement(&tallied.rows, context, &mut |batch| {
                    for index in indices {
                        index.update(entries, batch, |_| 0);
                    }
                })?;
            } else {
                entries.fill(0);
            }
        }
        Ok(boards)
    }
}

/// Finds a set of columns in the table, by the ranks of its two halves.
#[derive(Clone, Copy)]
struct Index<'a> {
    ranks: [&'a [u16; 1 << HALF]; 2],
    width: usize,
    /// The entries of earlier rounds.
    start: usize,
}

impl Index<'_> {
    /// An index past the table's end is for another round.
    #[inline(always)]
    fn of(self, columns: u32) -> usize {
        let even = self.ranks[0][usize::from(columns as u16)];
        let odd = self.ranks[1][(columns >> HALF) as usize];
        (usize::from(even) * self.width + usize::from(odd)).wrapping_sub(self.start)
    }

    /// Changes the entry of each placement in `batch`. As a call of its own, it has all that it
    /// needs in registers.
    #[inline(never)]
    fn update(self, entries: &mut [u32], batch: &[u32], change: impl Fn(u32) -> u32) {
        let mut update = |index: usize| {
            if let Some(entry) = entries.get_mut(index) {
                *entry = change(*entry);
            }
        };
        // Indices are found four at a time, since a load may have to wait for the stores before it.
        let (groups, rest) = batch.as_chunks::<4>();
        for &[a, b, c, d] in groups {
            [self.of(a), self.of(b), self.of(c), self.of(d)].into_iter().for_each(&mut update);
        }
        rest.iter().for_each(|&columns| update(self.of(columns)));
    }
}

/// Multiplies each entry by 2, 1 or 0, as the least row set of its boards' transposes is greater
/// than `light_rows`, the same or less. `entries` are those from `start` on.
fn weigh(lines: &Lines, side: &Side, light_rows: u32, start: usize, entries: &mut [u32]) {
    let motions =
        lines.group.iter().copied().filter(|&motion| lines.transposes(motion)).collect_vec();
    if motions.is_empty() {
        return;
    }
    // For each half and each of its subsets: its part of the light rows under up to four motions.
    let [even, odd] = [0, 1].map(|parity| {
        let images = |&subset: &u16| -> [u32; 4] {
            std::array::from_fn(|at| {
                let motion = motions[at % motions.len()];
                let columns = members(subset.into()).map(|bit| 2 * bit + parity as u32);
                let moved = lines.moved(motion, columns.map(|column| Square::new(0, column)));
                if parity == 0 { moved ^ lines.swapped(motion, side.colour) } else { moved }
            })
        };
        lines.halves[parity].subsets[side.columns[parity]].iter().map(images).collect_vec()
    });
    let pairs = even[start / odd.len()..]
        .iter()
        .flat_map(|even| odd.iter().map(move |odd| (even, odd)))
        .skip(start % odd.len());
    for (entry, (even, odd)) in entries.iter_mut().zip(pairs) {
        let least = (0..4).map(|at| even[at] ^ odd[at]).fold(u32::MAX, u32::min);
        *entry *= u32::from(least >= light_rows) + u32::from(least > light_rows);
    }
}
