//! A set of boards in little memory.

use super::board_list::BoardList;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Different boards of one size, each with an index in the order of their coming.
pub(crate) struct BoardSet {
    boards: BoardList,
    indices: HashTable<u32>,
    /// Room for the packed board that is looked up.
    key: Vec<u64>,
}

impl BoardSet {
    pub(crate) fn new(size: u32) -> BoardSet {
        BoardSet { boards: BoardList::new(size), indices: HashTable::new(), key: vec![] }
    }

    /// `None` if a board comes twice. It is far quicker than inserting each, since so short a loop
    /// lets the processor wait for several cache misses at once.
    pub(crate) fn of_distinct(boards: &BoardList) -> Option<BoardSet> {
        let mut indices = HashTable::with_capacity(boards.len());
        let packed = |index: &u32| boards.packed(*index as usize);
        for index in 0..boards.len() as u32 {
            let key = packed(&index);
            let entry =
                indices.entry(hash(key), |other| packed(other) == key, |it| hash(packed(it)));
            let Entry::Vacant(place) = entry else { return None };
            place.insert(index);
        }
        Some(BoardSet { boards: boards.clone(), indices, key: vec![] })
    }

    pub(crate) fn boards(&self) -> &BoardList {
        &self.boards
    }

    /// Growing would hold the set twice for a moment.
    pub(crate) fn reserve(&mut self, more: usize) {
        self.boards.reserve(more);
        self.indices.reserve(more, |&index| hash(self.boards.packed(index as usize)));
    }

    /// Adds a board, or gives the index of its earlier copy.
    pub(crate) fn insert(&mut self, columns: &[u32]) -> Option<usize> {
        let BoardSet { boards, indices, key } = self;
        key.clear();
        key.extend(boards.pack(columns));
        let packed = |index: &u32| boards.packed(*index as usize);
        match indices.entry(hash(key), |index| packed(index) == key, |index| hash(packed(index))) {
            Entry::Occupied(earlier) => return Some(*earlier.get() as usize),
            Entry::Vacant(place) => place.insert(boards.len() as u32),
        };
        boards.push(columns);
        None
    }

    pub(crate) fn contains(&mut self, columns: &[u32]) -> bool {
        let BoardSet { boards, indices, key } = self;
        key.clear();
        key.extend(boards.pack(columns));
        indices.find(hash(key), |&index| boards.packed(index as usize) == key).is_some()
    }
}

fn hash(packed: &[u64]) -> u64 {
    packed.iter().fold(0, |hash, &word| FxBuildHasher.hash_one((hash ^ word, word >> 32)))
}
