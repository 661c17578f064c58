//! Many boards in little memory, for sorting and comparing.

use super::sink::{self, Outlet, Sink};
use crate::Result;
use crate::runtime::{Context, Flow, limits};
use itertools::Itertools;
use std::ops::Range;

/// Boards of one size, packed into words with as few bits per column as the size needs. The top
/// row has the highest bits, so that comparing words compares boards.
#[derive(Clone)]
pub(crate) struct BoardList {
    rows: usize,
    bits: usize,
    rows_per_word: usize,
    words_per_board: usize,
    words: Vec<u64>,
    len: usize,
    room: usize,
}

impl BoardList {
    pub(crate) fn new(size: u32) -> BoardList {
        let rows = size as usize;
        let bits = (size.max(2) - 1).ilog2() as usize + 1;
        let rows_per_word = u64::BITS as usize / bits;
        let words_per_board = rows.div_ceil(rows_per_word).max(1);
        // Only boards of one word are sorted in place.
        let copies = words_per_board.min(2);
        let room = limits::SORT_BYTES / (copies * words_per_board * size_of::<u64>());
        BoardList { rows, bits, rows_per_word, words_per_board, words: vec![], len: 0, room }
    }

    /// How many boards fit in the memory limit.
    pub(crate) fn room(&self) -> usize {
        self.room
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.words.reserve_exact(more * self.words_per_board);
    }

    /// The words of a board, whose every column must be on it.
    pub(super) fn pack<'a>(&self, columns: &'a [u32]) -> impl Iterator<Item = u64> + use<'a> {
        debug_assert!(columns.len() == self.rows);
        let bits = self.bits;
        // The board of no rows takes a word too, so that it can be counted.
        let columns = if columns.is_empty() { &[0] } else { columns };
        let words = columns.chunks(self.rows_per_word);
        words.map(move |columns| {
            columns.iter().fold(0, |word, &column| word << bits | u64::from(column))
        })
    }

    pub(crate) fn push(&mut self, columns: &[u32]) {
        self.words.extend(self.pack(columns));
        self.len += 1;
    }

    pub(crate) fn sort(&mut self) {
        if self.words_per_board == 1 {
            return self.words.sort_unstable();
        }
        // The first word nearly always decides, and beside the index it costs no cache miss.
        let keyed = (0..self.len()).map(|index| (self.packed(index)[0], index));
        let order = keyed.sorted_unstable_by(|&(word, index), &(other_word, other)| {
            word.cmp(&other_word).then_with(|| self.packed(index).cmp(self.packed(other)))
        });
        self.words = order.flat_map(|(_, index)| self.packed(index)).copied().collect();
    }

    pub(super) fn packed(&self, index: usize) -> &[u64] {
        &self.words[index * self.words_per_board..][..self.words_per_board]
    }

    /// Writes each row's column of board `index` to `columns`.
    pub(crate) fn read(&self, index: usize, columns: &mut [u32]) {
        for (columns, &word) in columns.chunks_mut(self.rows_per_word).zip(self.packed(index)) {
            let mut word = word;
            for column in columns.iter_mut().rev() {
                *column = word as u32 & ((1 << self.bits) - 1);
                word >>= self.bits;
            }
        }
    }

    /// Passes the boards to `sink` in their order, with all threads finishing them.
    pub(crate) fn send(&self, context: &Context, sink: &mut dyn Sink) -> Result<Flow> {
        let step = sink::BLOCK_COLUMNS.div_ceil(self.rows.max(1));
        let ranges =
            (0..self.len()).step_by(step).map(|start| Ok(start..self.len().min(start + step)));
        let work = |range: Range<usize>, outlet: &mut Outlet| {
            let mut columns = vec![0; self.rows];
            for index in range {
                self.read(index, &mut columns);
                outlet.push(&columns)?;
            }
            Ok(vec![])
        };
        sink::run(context, ranges, || work, sink)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Vec<u32>> + Clone + '_ {
        (0..self.len()).map(|index| {
            let mut columns = vec![0; self.rows];
            self.read(index, &mut columns);
            columns
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_of_any_size_come_back_sorted() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [0, 1, 2, 16, 17, 33, 300] {
            // Few values, so that many boards agree in their first words.
            let mut column = |row| if row < size / 2 { size - 1 } else { rng.u32(..size) };
            let mut boards =
                (0..50).map(|_| (0..size).map(&mut column).collect_vec()).collect_vec();
            let mut list = BoardList::new(size);
            boards.iter().for_each(|board| list.push(board));
            assert_eq!(list.iter().collect_vec(), boards);
            list.sort();
            boards.sort();
            assert_eq!(list.iter().collect_vec(), boards);
        }
    }
}
