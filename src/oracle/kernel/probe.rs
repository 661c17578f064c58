//! Estimates a walk of the kernel from a sample of it.
//!
//! Only a few boards of each row, drawn at random, go on to the next, and each stands for all that
//! were left out. That is stochastic enumeration (Rubinstein, Methodol. Comput. Appl. Probab., 2013).

use super::pass::Buffer;
use super::{Kernel, Pass, Row, plan};
use crate::Result;
use crate::oracle::position::Position;
use fastrand::Rng;

/// The boards that go on from each row. All their children fit in a buffer.
const SAMPLE: usize = 32;

/// The work of probing, for each row.
pub(crate) const PROBE_WORK_PER_ROW: f64 = 1_500.0;

/// What a walk would come to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub(crate) work: f64,
    pub(crate) boards: f64,
}

/// Draws one probe of a whole count, and adds its own cost to the work that it is given.
pub(crate) type Prober<'a> = dyn FnMut(&mut Rng, &mut f64) -> Result<Probe> + 'a;

impl Kernel {
    /// For [`Kernel::count`].
    pub(crate) fn probe_count(&self, position: &Position, rng: &mut Rng) -> Probe {
        let rows = plan::rows(&position.open, position.size);
        if rows.is_empty() || rows.len() < position.rows_left() {
            return Probe::default();
        }
        self.probe(self.passes.count, &rows, rows.len() - 1, rng)
    }

    /// For [`Kernel::each_placement`].
    pub(crate) fn probe_placements(&self, rows: &[Row], rng: &mut Rng) -> Probe {
        self.probe(self.passes.colour, rows, rows.len(), rng)
    }

    fn probe(&self, pass: Pass, rows: &[Row], depth: usize, rng: &mut Rng) -> Probe {
        let [mut parents, mut children] = [Buffer::new(), Buffer::new()].map(Box::new);
        parents.start(rows.first().map_or(0, |row| row.open));
        let mut nodes = 0.0;
        let mut weight = 1.0;
        for at in 0..depth {
            while parents.len > 0 {
                nodes += weight * parents.len as f64;
                pass(&mut parents, &mut children, &rows[at..]);
            }
            weight *= (children.len as f64 / SAMPLE as f64).max(1.0);
            children.keep_random(SAMPLE, rng);
            std::mem::swap(&mut parents, &mut children);
        }
        Probe { work: nodes * self.passes.node_work, boards: weight * parents.len as f64 }
    }
}
