//! Random numbers that are the same in every release and on every platform.
//!
//! A crate may change its streams, or how it draws from a range, so both are fixed here. The stream
//! is SplitMix64 (Steele, Lea and Flood, OOPSLA 2014), with that paper's constants.

use rustc_hash::FxHashMap;

pub(super) struct Stream(u64);

impl Stream {
    /// The stream of one instance of a seed.
    pub(super) fn new(seed: u64, instance: u64) -> Stream {
        Stream(Stream(Stream(seed).next() ^ instance).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut stirred = self.0;
        stirred = (stirred ^ (stirred >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        stirred = (stirred ^ (stirred >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        stirred ^ (stirred >> 31)
    }

    /// A number below `end`. The bias is under one part in 10^11 for any board.
    pub(super) fn below(&mut self, end: u32) -> u32 {
        ((u128::from(self.next()) * u128::from(end)) >> 64) as u32
    }
}

/// The numbers below some end in random order, in memory that grows only as they are drawn.
pub(super) struct Deck {
    left: u32,
    /// What has been moved to each place, as in a Fisher-Yates shuffle.
    moved: FxHashMap<u32, u32>,
}

impl Deck {
    pub(super) fn new(end: u32) -> Deck {
        Deck { left: end, moved: FxHashMap::default() }
    }

    pub(super) fn draw(&mut self, stream: &mut Stream) -> Option<u32> {
        self.left = self.left.checked_sub(1)?;
        let place = stream.below(self.left + 1);
        let last = self.moved.get(&self.left).copied().unwrap_or(self.left);
        Some(self.moved.insert(place, last).unwrap_or(place))
    }
}
