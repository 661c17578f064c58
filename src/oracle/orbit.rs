//! The counter's cubes: one partial board for each class under the problem's symmetries.
//!
//! A symmetry maps the completions of one partial board onto those of its image, so one member of
//! each orbit is enough. A cube that has a symmetry is cut by filling its first open row and the
//! images of that row: on an empty board, the four border lines. The symmetries permute those
//! fillings, so only the least of each orbit goes on. It stands for as many fillings as the group
//! is larger than its stabiliser (the orbit-stabiliser theorem), so the weights are exact. Preußer
//! and Engelhardt counted n=27 from border placements in this way (J. Signal Process. Syst., 2017).
//!
//! This order is part of the journal division `lines-1`.

use super::position::Position;
use super::symmetry::{self, Motion};
use crate::problem::division::{Divisible, tightest_line};
use crate::{Result, Square, Stop};

pub(crate) struct Orbit {
    pub(super) position: Position,
    /// The motions, the identity among them, that keep the first `settled` queens.
    pub(super) stabiliser: Vec<Motion>,
    /// The later queens are a filling that is still being chosen.
    settled: usize,
}

impl Orbit {
    pub(super) fn new(position: Position, group: Vec<Motion>) -> Orbit {
        Orbit { settled: position.queens.len(), position, stabiliser: group }
    }

    /// The classes among this cube's `boards` completions. By Burnside's lemma, they are as many
    /// as the completions that a motion keeps, on average.
    pub(super) fn classes(&self, boards: u128, stop: &Stop) -> Result<u128> {
        let mut kept = boards;
        for &motion in &self.stabiliser[1..] {
            each_kept_by(motion, &self.position, stop, &mut |_| kept += 1)?;
        }
        debug_assert!(kept.is_multiple_of(self.stabiliser.len() as u128));
        Ok(kept / self.stabiliser.len() as u128)
    }

    fn is_symmetric(&self) -> bool {
        self.stabiliser.len() > 1
    }

    /// Whether `square` is on the line that `motion` takes to `row`.
    fn lands_on(&self, motion: Motion, square: Square, row: u32) -> bool {
        motion.apply(square, self.position.size).row() == row
    }

    /// The motion that takes a line with no queen yet to `row`, which the filling began with.
    fn unfilled(&self, row: u32) -> Option<Motion> {
        let filling = &self.position.queens[self.settled..];
        self.stabiliser
            .iter()
            .copied()
            .find(|&motion| !filling.iter().any(|&queen| self.lands_on(motion, queen, row)))
    }

    /// Accepts a whole filling if it is the least of its images.
    fn settle(mut self) -> Option<Orbit> {
        let filling = &self.position.queens[self.settled..];
        let size = self.position.size;
        // A filling has a queen or less on each of four lines.
        let image = |motion: Motion| {
            let mut image = [None; 4];
            for (moved, &queen) in image.iter_mut().zip(filling) {
                *moved = Some(motion.apply(queen, size));
            }
            image.sort_unstable();
            image
        };
        let own = image(self.stabiliser[0]);
        let mut least = true;
        self.stabiliser.retain(|&motion| {
            let order = image(motion).cmp(&own);
            least &= order.is_ge();
            order.is_eq()
        });
        self.settled = self.position.queens.len();
        least.then_some(self)
    }
}

impl Divisible for Orbit {
    fn open(&self) -> &[Square] {
        &self.position.open
    }

    fn must_be_cut(&self) -> bool {
        self.settled < self.position.queens.len() && self.is_symmetric()
    }

    fn choices(&self) -> Option<Vec<Square>> {
        let open = self.open();
        let rows_left = self.position.rows_left();
        if rows_left == 0 {
            return None;
        }
        if !self.must_be_cut() {
            let tightest = tightest_line(open, rows_left);
            if tightest.is_empty() || !self.is_symmetric() {
                return Some(tightest);
            }
        }
        let row = self.position.queens.get(self.settled).or(open.first())?.row();
        let motion = self.unfilled(row)?;
        Some(open.iter().copied().filter(|&square| self.lands_on(motion, square, row)).collect())
    }

    fn child(&self, queen: Square) -> Option<Orbit> {
        let size = self.position.size;
        let mut position = self.position.with(queen);
        if self.is_symmetric() && self.settled == self.position.queens.len() {
            let beats = |square| symmetry::lands_left_of(&self.stabiliser, square, queen, size);
            if beats(queen) {
                return None;
            }
            position.open.retain(|&square| !beats(square));
        }

        let child = Orbit { position, stabiliser: self.stabiliser.clone(), settled: self.settled };
        if self.is_symmetric()
            && child.unfilled(child.position.queens[child.settled].row()).is_none()
        {
            return child.settle();
        }
        Some(child)
    }
}

/// Visits the queens of each completion that `motion` keeps, of a position that it keeps.
pub(super) fn each_kept_by(
    motion: Motion,
    position: &Position,
    stop: &Stop,
    visit: &mut dyn FnMut(&[Square]),
) -> Result<()> {
    stop.spend(position.open.len() as u64 * 10)?;
    if position.rows_left() == 0 {
        visit(&position.queens);
    }
    for first in tightest_line(&position.open, position.rows_left()) {
        // Such a completion has every image of this queen, until the motion comes back to it.
        let mut child = position.with(first);
        let mut queen = motion.apply(first, position.size);
        while child.open.binary_search(&queen).is_ok() {
            child = child.with(queen);
            queen = motion.apply(queen, position.size);
        }
        if queen == first {
            each_kept_by(motion, &child, stop, visit)?;
        }
    }
    Ok(())
}
