//! The division `sat-lines-1`: the `sat` engine's roots, cut along their tightest lines.

use crate::control::Control;
use crate::oracle::division::{Grain, Piece, Units, tightest_line};
use crate::oracle::workers::{self, Prefix, Report};
use crate::sat::{engine::Tuned, symmetry::Root};
use crate::{Problem, Result, Search, Square, Stop, problem::estimate};

/// Part of the division, and so frozen.
const GRAIN: Grain = Grain { least: 1e4, most: 1e6 };

impl Piece for Root {
    fn open(&self) -> &[Square] {
        &self.cube.open
    }

    fn choices(&self) -> Option<Vec<Square>> {
        (self.cube.rows > 0).then(|| tightest_line(&self.cube.open, self.cube.rows))
    }

    fn child(&self, queen: Square) -> Option<Root> {
        let mut child = self.clone();
        child.queens.push(queen);
        child.cube.place(queen);
        Some(child)
    }
}

/// A problem that is small enough to count.
pub(super) struct SatCounter<'a> {
    search: &'a Search,
    problem: &'a Problem,
    roots: Vec<Root>,
}

impl<'a> SatCounter<'a> {
    pub(super) fn new(search: &'a Search, problem: &'a Problem) -> Result<SatCounter<'a>> {
        let roots = Tuned::new(problem, search.unique, search.amo, &search.control).roots()?;
        Ok(SatCounter { search, problem, roots })
    }

    /// Counts share I of K, from `start` on.
    pub(super) fn count(self, share: (u32, u32), start: Prefix, report: Report) -> Result<Prefix> {
        let SatCounter { search, problem, roots } = self;
        let count = |root: Root, stop: &Stop| {
            let control = Control { threads: 1, ..search.control.aside(stop.clone()) };
            let count = Tuned::new(problem, search.unique, search.amo, &control).count(vec![root]);
            search.control.monitor.record(control.monitor.stats());
            count
        };
        workers::sum(units(roots, share), start, &search.control, || count, report)
    }
}

fn units(roots: Vec<Root>, share: (u32, u32)) -> Units<Root> {
    let work = roots.iter().map(|root| estimate::work(root.open())).sum();
    Units::new(roots, work, GRAIN, share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_division_of_long_counts_is_frozen() {
        let fingerprint = |size| {
            let roots =
                SatCounter::new(&Search::new(), &Problem::new(size).unwrap()).unwrap().roots;
            units(roots, (3, 64)).fingerprint()
        };
        assert_eq!([16, 24].map(fingerprint), [2931221844, 2953566269]);
    }
}
