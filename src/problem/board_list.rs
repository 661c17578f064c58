//! Many boards in little memory, for sorting and comparing.

use crate::run::limits;

/// Boards of one size, stored with as few big-endian bytes a column as the size needs, so that
/// comparing bytes compares boards.
pub(crate) struct BoardList {
    rows: usize,
    width: usize,
    bytes: Vec<u8>,
    order: Vec<u32>,
}

impl BoardList {
    pub(crate) fn new(size: u32) -> BoardList {
        BoardList {
            rows: size as usize,
            width: (size.max(2) - 1).ilog(256) as usize + 1,
            bytes: vec![],
            order: vec![],
        }
    }

    /// How many boards fit in the memory limit.
    pub(crate) fn room(&self) -> usize {
        limits::SORT_BYTES / (self.rows * self.width + size_of::<u32>())
    }

    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    pub(crate) fn push(&mut self, columns: &[u32]) {
        self.order.push(self.order.len() as u32);
        for column in columns {
            self.bytes.extend_from_slice(&column.to_be_bytes()[4 - self.width..]);
        }
    }

    pub(crate) fn sort(&mut self) {
        let length = self.rows * self.width;
        self.order.sort_unstable_by_key(|&board| &self.bytes[board as usize * length..][..length]);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Vec<u32>> + '_ {
        let length = self.rows * self.width;
        let column =
            |bytes: &[u8]| bytes.iter().fold(0, |column, &byte| column << 8 | u32::from(byte));
        self.order.iter().map(move |&board| {
            self.bytes[board as usize * length..][..length].chunks(self.width).map(column).collect()
        })
    }
}
