//! A cube as bit fields, so that a few word operations place a queen and find forced lines.
//!
//! The splitter tries millions of queens a second, and for each needs to know whether some row or
//! column has lost all its open squares, or all but one. So each row, and again each column, is a
//! field with a bit for each open square and a guard bit on top that is set while the line needs a
//! queen. Subtracting a field's lowest bit borrows from the guard only if the field is empty, and
//! the guard keeps the borrow out of the next field, so one subtraction tests all the lines of a
//! word (Lamport, "Multiple byte processing with full-word instructions", CACM 1975). Clearing the
//! lowest set bit and subtracting again finds the lines with one square.
//!
//! Placing a queen is one AND with a mask of the squares that survive it. Only open squares take
//! room, so ten open rows of a huge board cost what a board of ten does.

use crate::Result;
use crate::encode::cube::{Cube, Line};

/// The state sizes, in words, that the splitter is compiled for.
const WIDTHS: [usize; 6] = [8, 12, 16, 24, 48, 128];
/// A state this small is scanned again after each forced queen. In a larger one the scan costs more
/// than a queen, so a line of every word is filled first.
const RESCANNED_WORDS: usize = 12;
/// A field and its guard fit in one word.
const FIELD_SQUARES: usize = 63;

pub(crate) struct Packing {
    pub(crate) cube: Cube,
    /// The state before any queen is placed. Its length is one of `WIDTHS`.
    pub(crate) start: Vec<u64>,
    guards: Vec<u64>,
    lows: Vec<u64>,
    /// The row fields' square bits: each open square once.
    square_bits: Vec<u64>,
    row_words: usize,
    /// For each square, the bits that survive a queen on it.
    survivors: Vec<u64>,
    /// For each bit, its square's index; for a guard bit, where its field starts in the word.
    meaning: Vec<u16>,
    /// For each square, its bit in its row and in its column.
    places: Vec<[usize; 2]>,
    /// Some row or column has no open square.
    pub(crate) starved: bool,
}

/// The bits of a field: its squares from `low` on, and then its `guard`.
struct Extent {
    low: usize,
    guard: usize,
    is_whole_line: bool,
}

/// Where a cube's rows and then its columns lie in a state. No field crosses a word's end.
struct Layout {
    places: Vec<[usize; 2]>,
    fields: Vec<Extent>,
    bits: usize,
    row_words: usize,
    starved: bool,
}

impl Layout {
    fn of(cube: &Cube) -> Result<Layout> {
        let places = vec![[0; 2]; cube.open.len()];
        let mut layout = Layout { places, fields: vec![], bits: 0, row_words: 0, starved: false };
        layout.add_lines(cube, Line::Row)?;
        layout.row_words = layout.bits.div_ceil(64);
        layout.bits = 64 * layout.row_words;
        layout.add_lines(cube, Line::Column)?;
        Ok(layout)
    }

    fn add_lines(&mut self, cube: &Cube, kind: Line) -> Result<()> {
        let lines = cube.each_line(kind, |line| {
            for part in line.chunks(FIELD_SQUARES) {
                let fits = self.bits % 64 + part.len() < 64;
                let low = if fits { self.bits } else { self.bits.next_multiple_of(64) };
                for (bit, &variable) in (low..).zip(part) {
                    self.places[variable as usize - 1][kind as usize] = bit;
                }
                let guard = low + part.len();
                self.fields.push(Extent { low, guard, is_whole_line: part.len() == line.len() });
                self.bits = guard + 1;
            }
            Ok(())
        })?;
        self.starved |= lines < cube.rows;
        Ok(())
    }
}

impl Packing {
    /// Whether `cube` is small enough to be packed, and so to be split.
    pub(crate) fn takes(cube: &Cube) -> bool {
        Packing::new(cube).is_ok_and(|packing| packing.is_some())
    }

    /// Packs `cube`, unless it is too large.
    pub(crate) fn new(cube: &Cube) -> Result<Option<Packing>> {
        let most_words = WIDTHS[WIDTHS.len() - 1];
        if 2 * cube.open.len() > 64 * most_words {
            return Ok(None);
        }
        let Layout { places, fields, bits, row_words, starved } = Layout::of(cube)?;
        let Some(words) = WIDTHS.into_iter().find(|&words| 64 * words >= bits) else {
            return Ok(None);
        };
        let set = |bits: &mut [u64], bit: usize| bits[bit / 64] |= 1 << (bit % 64);
        let [mut start, mut guards, mut lows, mut square_bits] = [(); 4].map(|()| vec![0; words]);
        let mut meaning = vec![0; 64 * words];
        let mut guard_of = vec![0; 64 * words];
        for Extent { low, guard, is_whole_line } in fields {
            set(&mut lows, low);
            set(&mut guards, guard);
            (low..guard).for_each(|bit| set(&mut start, bit));
            // A line that needs two fields is left to the solver.
            if is_whole_line {
                set(&mut start, guard);
            }
            meaning[guard] = (low % 64) as u16;
            guard_of[low..guard].fill(guard);
        }
        for (index, place) in places.iter().enumerate() {
            set(&mut square_bits, place[0]);
            place.iter().for_each(|&bit| meaning[bit] = index as u16);
        }
        let mut survivors = vec![u64::MAX; words * places.len()];
        for kind in Line::ALL {
            cube.each_line(kind, |line| {
                let mut taken = vec![0; words];
                for place in line.iter().map(|&variable| places[variable as usize - 1]) {
                    place.iter().for_each(|&bit| set(&mut taken, bit));
                    if let Some(&bit) = place.get(kind as usize) {
                        set(&mut taken, guard_of[bit]);
                    }
                }
                for &variable in line {
                    let row = &mut survivors[(variable as usize - 1) * words..][..words];
                    row.iter_mut().zip(&taken).for_each(|(word, taken)| *word &= !taken);
                }
                Ok(())
            })?;
        }
        Ok(Some(Packing {
            cube: cube.clone(),
            start,
            guards,
            lows,
            square_bits,
            row_words,
            survivors,
            meaning,
            places,
            starved,
        }))
    }

    /// The operations on states of `W` words, which must be the length of [`Packing::start`].
    pub(crate) fn view<const W: usize>(&self) -> View<'_, W> {
        let array = |words: &[u64]| std::array::from_fn(|index| words[index]);
        View {
            packing: self,
            guards: array(&self.guards),
            lows: array(&self.lows),
            survivors: self.survivors.as_chunks().0,
        }
    }
}

pub(crate) struct View<'a, const W: usize> {
    packing: &'a Packing,
    guards: [u64; W],
    lows: [u64; W],
    survivors: &'a [[u64; W]],
}

/// Some squares of one word of a state.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    word: usize,
    bits: u64,
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl<'a, const W: usize> View<'a, W> {
    #[inline(always)]
    pub(crate) fn place(&self, state: &mut [u64; W], square: u16) {
        let survivors = &self.survivors[usize::from(square)];
        (0..W).for_each(|word| state[word] &= survivors[word]);
    }

    #[inline(always)]
    pub(crate) fn close(&self, state: &mut [u64; W], square: u16) {
        for bit in self.packing.places[usize::from(square)] {
            state[bit / 64] &= !(1 << (bit % 64));
        }
    }

    pub(crate) fn is_open(&self, state: &[u64; W], square: u16) -> bool {
        let bit = self.packing.places[usize::from(square)][0];
        (state[bit / 64] >> (bit % 64)) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn open_count(&self, state: &[u64; W]) -> u32 {
        state
            .iter()
            .zip(&self.packing.square_bits[..self.packing.row_words])
            .map(|(word, squares)| (word & squares).count_ones())
            .sum()
    }

    /// The open squares, ascending.
    #[inline(always)]
    pub(crate) fn open_squares(&self, state: [u64; W]) -> impl Iterator<Item = u16> + use<'a, W> {
        let Packing { square_bits, meaning, row_words, .. } = self.packing;
        let (mut word, mut bits) = (0, state[0] & square_bits[0]);
        std::iter::from_fn(move || {
            while bits == 0 && word + 1 < *row_words {
                word += 1;
                bits = state[word] & square_bits[word];
            }
            let lowest = ones(bits).next()?;
            bits &= bits - 1;
            Some(meaning[64 * word + lowest])
        })
    }

    pub(crate) fn squares(&self, field: Field) -> impl Iterator<Item = u16> + '_ {
        ones(field.bits).map(move |bit| self.packing.meaning[64 * field.word + bit])
    }

    #[inline(always)]
    fn field(&self, state: &[u64; W], word: usize, guard: usize) -> Field {
        Field {
            word,
            bits: state[word] & ((1 << guard) - (1 << self.packing.meaning[64 * word + guard])),
        }
    }

    /// Visits the rows and columns that need a queen.
    #[inline(always)]
    pub(crate) fn each_line(&self, state: &[u64; W], mut visit: impl FnMut(Field)) {
        for word in 0..W {
            ones(state[word] & self.guards[word])
                .for_each(|guard| visit(self.field(state, word, guard)));
        }
    }

    #[inline(always)]
    fn fill(&self, state: &mut [u64; W], word: usize, bits: u64, forced: &mut impl FnMut(u16)) {
        let square = self.packing.meaning[64 * word + bits.trailing_zeros() as usize];
        self.place(state, square);
        forced(square);
    }

    /// Fills each line that has one open square, until none has. False if a line runs out.
    /// This is unit propagation on the implied pairwise formula, which certificates rely on.
    #[inline(always)]
    pub(crate) fn propagate(&self, state: &mut [u64; W], mut forced: impl FnMut(u16)) -> bool {
        loop {
            let mut empty = 0;
            let mut any_single = 0;
            let mut single = [0; W];
            for word in 0..W {
                let guards = self.guards[word];
                let lows = self.lows[word];
                let needy = state[word] & guards;
                let less_one = (state[word] | guards).wrapping_sub(lows);
                let less_two = ((state[word] & less_one) | guards).wrapping_sub(lows);
                empty |= needy & !less_one;
                single[word] = needy & !less_two;
                any_single |= single[word];
            }
            if empty != 0 || any_single == 0 {
                return empty == 0;
            }
            if W <= RESCANNED_WORDS {
                let word =
                    (0..W).fold(0, |found, word| if single[word] != 0 { word } else { found });
                let bits = self.field(state, word, single[word].trailing_zeros() as usize).bits;
                self.fill(state, word, bits, &mut forced);
                continue;
            }
            for (first, words) in (0..).step_by(64).zip(single.chunks(64)) {
                let any = words
                    .iter()
                    .enumerate()
                    .fold(0, |any, (at, &lines)| any | (u64::from(lines != 0) << at));
                for word in ones(any).map(|at| first + at) {
                    let guard = single[word].trailing_zeros() as usize;
                    let bits = self.field(state, word, guard).bits;
                    if bits != 0 {
                        self.fill(state, word, bits, &mut forced);
                    } else if (state[word] >> guard) & 1 == 1 {
                        return false;
                    }
                }
            }
        }
    }
}
