//! One pass of the kernel, written once for vectors of any width.

use super::plan::Row;

/// Partial boards that one pass advances: enough to hide its set-up, and few enough for every
/// row's buffer to stay in cache.
pub(super) const BATCH: usize = 512;
/// Rows that a pass looks ahead while too many are left to look at them all.
const AHEAD: usize = 3;
/// Enough bits for the turn of any row.
const MAX_PLANES: usize = u32::BITS.ilog2() as usize;
const WIDEST: usize = 16;
/// A buffer holds less than a batch before a pass adds to it, and stores are whole vectors.
const CAPACITY: usize = 2 * BATCH + WIDEST;

/// Partial boards that have reached one row.
#[repr(C, align(64))]
pub(super) struct Buffer {
    /// The taken columns, rising and falling diagonals, and the squares still to be tried.
    masks: [[u32; CAPACITY]; 4],
    /// For a listing, the *bit planes* that say which row has the queen of each taken column: its
    /// bit in plane k is bit k of that row's turn. So a lane carries its whole board.
    planes: Vec<[u32; CAPACITY]>,
    pub(super) len: usize,
}

impl Buffer {
    pub(super) fn new() -> Buffer {
        Buffer { masks: [[0; CAPACITY]; 4], planes: vec![], len: 0 }
    }

    pub(super) fn clear(&mut self, planes: usize) {
        self.planes.resize(planes, [0; CAPACITY]);
        self.len = 0;
    }

    /// Each board's taken columns.
    pub(super) fn columns(&self) -> &[u32] {
        &self.masks[0][..self.len]
    }

    /// The queens of a board that has reached the last of `rows`, by turn, each as its column's bit.
    pub(super) fn queens(&self, board: usize, rows: usize) -> [u32; 1 << MAX_PLANES] {
        let mut queens = [0; 1 << MAX_PLANES];
        queens[0] = self.masks[0][board];
        for (bit, plane) in self.planes.iter().enumerate().take(MAX_PLANES) {
            let (without_bit, with_bit) = queens.split_at_mut(1 << bit);
            for (without_bit, with_bit) in without_bit.iter_mut().zip(with_bit) {
                *with_bit = *without_bit & plane[board];
                *without_bit &= !plane[board];
            }
        }
        queens[rows - 1] = self.masks[3][board];
        queens
    }

    /// Keeps `most` boards of a count, drawn at random.
    pub(super) fn keep_random(&mut self, most: usize, rng: &mut fastrand::Rng) {
        for kept in 0..most.min(self.len) {
            let drawn = rng.usize(kept..self.len);
            self.masks.iter_mut().for_each(|masks| masks.swap(kept, drawn));
        }
        self.len = most.min(self.len);
    }

    /// Holds only the board with no new queen.
    pub(super) fn start(&mut self, candidates: u32) {
        for (masks, mask) in self.masks.iter_mut().zip([0, 0, 0, candidates]) {
            masks[0] = mask;
        }
        self.planes.iter_mut().for_each(|plane| plane[0] = 0);
        self.len = 1;
    }
}

/// A vector of 32-bit masks.
pub(super) trait Lanes: Copy {
    const WIDTH: usize;
    /// A choice of lanes.
    type Choice: Copy;

    fn splat(mask: u32) -> Self;
    fn load(from: &[u32]) -> Self;
    fn store(self, to: &mut [u32]);
    fn or(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
    /// Shifts of 32 or more give zero.
    fn left(self, by: Self) -> Self;
    fn right(self, by: Self) -> Self;
    /// The lanes that are not zero, and how many they are.
    fn nonzero(self) -> (Self::Choice, usize);
    /// Writes the chosen lanes to the front of `to`, and anything to the rest of a vector's width.
    fn pack(self, choice: Self::Choice, to: &mut [u32]);
}

/// The portable path: one lane, and still no branch.
impl Lanes for u32 {
    const WIDTH: usize = 1;
    type Choice = ();

    #[inline(always)]
    fn splat(mask: u32) -> u32 {
        mask
    }
    #[inline(always)]
    fn load(from: &[u32]) -> u32 {
        from[0]
    }
    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        to[0] = self;
    }
    #[inline(always)]
    fn or(self, other: u32) -> u32 {
        self | other
    }
    #[inline(always)]
    fn without(self, other: u32) -> u32 {
        self & !other
    }
    #[inline(always)]
    fn min(self, other: u32) -> u32 {
        Ord::min(self, other)
    }
    #[inline(always)]
    fn add(self, other: u32) -> u32 {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn left(self, by: u32) -> u32 {
        self.unbounded_shl(by)
    }
    #[inline(always)]
    fn right(self, by: u32) -> u32 {
        self.unbounded_shr(by)
    }
    #[inline(always)]
    fn nonzero(self) -> ((), usize) {
        ((), usize::from(self != 0))
    }
    #[inline(always)]
    fn pack(self, (): (), to: &mut [u32]) {
        to[0] = self;
    }
}

/// Tries one candidate in the first of `rows`, which are two or more, on each of the last [`BATCH`]
/// boards of `parents`. Those with candidates left stay, and new boards join `children`.
#[inline(always)]
pub(super) fn run<V: Lanes, const PLANES: bool>(
    parents: &mut Buffer,
    children: &mut Buffer,
    rows: &[Row],
) {
    match rows.len() - 1 {
        1 => look_ahead::<V, 1, true, false, PLANES>(parents, children, rows),
        2 => look_ahead::<V, 2, true, false, PLANES>(parents, children, rows),
        3 => look_ahead::<V, 3, true, false, PLANES>(parents, children, rows),
        4 => look_ahead::<V, 4, true, false, PLANES>(parents, children, rows),
        5 => look_ahead::<V, 5, true, false, PLANES>(parents, children, rows),
        6 => look_ahead::<V, 6, true, false, PLANES>(parents, children, rows),
        _ => look_ahead::<V, AHEAD, false, false, PLANES>(parents, children, rows),
    }
}

/// A pass over the rows of one colour, which may be just one: its children are whole placements.
#[inline(always)]
pub(super) fn run_colour<V: Lanes>(parents: &mut Buffer, children: &mut Buffer, rows: &[Row]) {
    match rows.len() - 1 {
        0 => finish::<V>(parents, children, rows[0]),
        1 => look_ahead::<V, 1, false, true, false>(parents, children, rows),
        2 => look_ahead::<V, 2, false, true, false>(parents, children, rows),
        _ => look_ahead::<V, AHEAD, false, true, false>(parents, children, rows),
    }
}

/// In the last row every candidate makes a placement, and only its columns matter.
#[inline(always)]
fn finish<V: Lanes>(parents: &mut Buffer, children: &mut Buffer, row: Row) {
    let minus_one = V::splat(u32::MAX);
    let shift = V::splat(row.shift);
    let end = parents.len;
    let mut next = end.saturating_sub(BATCH);
    let mut kept = next;
    let mut born = children.len;
    parents.masks[3][end..][..V::WIDTH].fill(0);
    children.len += end - next;
    let mut ahead = load::<V>(parents, next);
    while next < end {
        let [columns, _, _, candidates] =
            std::mem::replace(&mut ahead, load::<V>(parents, next + V::WIDTH));
        let queen = candidates.without(candidates.add(minus_one));
        let untried = candidates.without(queen);
        let (choice, chosen) = untried.nonzero();
        store::<V, false>(parents, kept, [columns, columns, columns, untried], choice);
        kept += chosen;
        columns.or(queen.left(shift)).store(&mut children.masks[0][born % (2 * BATCH)..]);
        next += V::WIDTH;
        born += V::WIDTH;
    }
    parents.len = kept;
}

/// A new board must leave a free square in each of the next `ROWS` rows and, if those are the
/// `LAST` ones, in each empty column. Closures would not inherit the caller's instruction set.
#[inline(always)]
fn look_ahead<
    V: Lanes,
    const ROWS: usize,
    const LAST: bool,
    const COLOUR: bool,
    const PLANES: bool,
>(
    parents: &mut Buffer,
    children: &mut Buffer,
    rows: &[Row],
) {
    let one = V::splat(1);
    let minus_one = V::splat(u32::MAX);
    let place = splat::<V>(rows[0].offsets(rows[0]));
    let slide = splat::<V>(rows[0].slide(rows[1]));
    // For each later row: its open squares, its diagonals' offsets and its columns' shift.
    let mut later = [(one, [one; 2], one); ROWS];
    // The columns that those rows have to fill.
    let mut needed = V::splat(0);
    for (later, &row) in later.iter_mut().zip(&rows[1..=ROWS]) {
        *later = (V::splat(row.open), splat(rows[1].offsets(row)), V::splat(row.shift));
        needed = needed.or(later.0);
    }
    // For each plane, the columns to leave out of it: all of them, or none.
    let mut unmarked = [one; MAX_PLANES];
    for (bit, unmarked) in unmarked.iter_mut().enumerate() {
        *unmarked = V::splat((rows[0].turn >> bit & 1).wrapping_sub(1));
    }
    let end = parents.len;
    let shift = V::splat(rows[0].shift);
    let mut next = end.saturating_sub(BATCH);
    let mut kept = next;
    let mut born = children.len;
    // Lanes past the end have no candidate, and so no child.
    parents.masks[3][end..][..V::WIDTH].fill(0);
    let mut ahead = load::<V>(parents, next);
    while next < end {
        // Loading one vector ahead keeps the loads from waiting for the stores below.
        next += V::WIDTH;
        let [columns, rising, falling, candidates] =
            std::mem::replace(&mut ahead, load::<V>(parents, next));
        let queen = candidates.without(candidates.add(minus_one));
        let untried = candidates.without(queen);
        let (staying, stay) = untried.nonzero();
        store::<V, true>(parents, kept, [columns, rising, falling, untried], staying);

        let rising = rising.or(queen.left(place[0]));
        let falling = falling.or(queen.left(place[1]));
        let (columns, rising, falling) = match COLOUR {
            true => (columns.or(queen.left(shift)), rising, falling),
            false => (columns.or(queen), rising.right(slide[0]), falling.left(slide[1])),
        };
        // The later rows are taken from the last, so `free` ends as the next row's candidates.
        let mut free = queen;
        // It is zero in a lane whose board is dead.
        let mut alive = queen;
        let mut reached = columns;
        for &(open, offsets, shift) in later.iter().rev() {
            let columns = if COLOUR { columns.right(shift) } else { columns };
            free = open.without(columns.or(rising.right(offsets[0])).or(falling.right(offsets[1])));
            alive = alive.min(free);
            reached = reached.or(free);
        }
        if LAST {
            alive = alive.min(one.right(needed.without(reached)));
        }
        let boards = [columns, rising, falling, free];
        let (living, live) = alive.nonzero();
        // Nothing is placed after the last row, so it has no use for the diagonals.
        if ROWS == 1 {
            store::<V, false>(children, born, boards, living);
        } else {
            store::<V, true>(children, born, boards, living);
        }
        if PLANES {
            let planes = parents.planes.iter_mut().zip(&mut children.planes);
            for ((of_parents, of_children), unmarked) in planes.zip(unmarked) {
                let plane = V::load(&of_parents[(next - V::WIDTH) % (2 * BATCH)..]);
                plane.pack(staying, &mut of_parents[kept % (2 * BATCH)..]);
                let plane = plane.or(queen.without(unmarked));
                plane.pack(living, &mut of_children[born % (2 * BATCH)..]);
            }
        }
        kept += stay;
        born += live;
    }
    parents.len = kept;
    children.len = born;
}

#[inline(always)]
fn splat<V: Lanes>([a, b]: [u32; 2]) -> [V; 2] {
    [V::splat(a), V::splat(b)]
}

#[inline(always)]
fn load<V: Lanes>(buffer: &Buffer, at: usize) -> [V; 4] {
    let [a, b, c, d] = &buffer.masks;
    let at = at % (2 * BATCH);
    [V::load(&a[at..]), V::load(&b[at..]), V::load(&c[at..]), V::load(&d[at..])]
}

/// Stores the boards of the chosen lanes.
#[inline(always)]
fn store<V: Lanes, const DIAGONALS: bool>(
    buffer: &mut Buffer,
    at: usize,
    boards: [V; 4],
    choice: V::Choice,
) {
    // The remainder changes nothing, but lets the compiler drop the bounds checks.
    let [a, b, c, d] = &mut buffer.masks;
    let at = at % (2 * BATCH);
    boards[0].pack(choice, &mut a[at..]);
    if DIAGONALS {
        boards[1].pack(choice, &mut b[at..]);
        boards[2].pack(choice, &mut c[at..]);
    }
    boards[3].pack(choice, &mut d[at..]);
}
