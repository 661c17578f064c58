//! Divides a count into shards, and a shard into small units, lazily and in a fixed order.
//!
//! A cube is cut by trying each square of one line, so its children are disjoint and hold all its
//! boards. Cutting first stops at *bundles*, which are small beside a shard and are dealt out in
//! turn; a shard then cuts its own bundles into units. This file knows no engine and no attack
//! rule: each side brings its own cubes, as [`Divisible`].
//!
//! Journals record how many units are done, so a change to the order or to a bound here needs new
//! names for the divisions.

use super::{mean_field, shard::Shard};
use crate::runtime::{Context, Flow, pool};
use crate::{Error, Result, Square, Stop};

/// About how many bundles to deal. Many bundles per shard even the shards out, but each shard has to
/// walk past all the others' bundles.
fn bundles_to_deal(shards: u32) -> f64 {
    let shards = f64::from(shards);
    (256.0 * shards).min(262_144.0 + 16.0 * shards)
}

/// The work of making a cube's child and estimating its size, for each open square of the cube.
pub(crate) const CUT_WORK_PER_SQUARE: u64 = 20;

/// A cube that can be cut further.
pub(crate) trait Divisible: Sized {
    fn open(&self) -> &[Square];
    /// The squares of which every board of this cube has exactly one. `None` if the board is full.
    fn choices(&self) -> Option<Vec<Square>>;
    /// The cube with a queen on one of its choices, unless another cube stands for it.
    fn child(&self, queen: Square) -> Option<Self>;
    /// Whether it has to be cut however small it is.
    fn must_be_cut(&self) -> bool {
        false
    }
}

/// A cube with its place in the whole.
struct Unit<P> {
    cube: P,
    /// About how much of the shard it is.
    fraction: f64,
    /// Its estimated work, or that of a cube that holds it.
    work: f64,
}

/// Bounds on [`mean_field::work`] that suit one engine.
#[derive(Clone, Copy)]
pub(crate) struct Grain {
    /// A cube this small is not worth cutting.
    pub(crate) least: f64,
    /// A cube this large takes up to a second or so.
    pub(crate) most: f64,
}

/// The units of one shard.
pub(crate) struct Units<P> {
    bundles: Walk<P>,
    units: Walk<P>,
    shards: u32,
    /// Bundles of other shards that come before the next of this one.
    skip: u32,
}

impl<P: Divisible> Units<P> {
    /// One shard of the disjoint `cubes`, which hold about `work` in all.
    pub(crate) fn new(
        cubes: Vec<P>,
        work: f64,
        grain: Grain,
        Shard { index, shards }: Shard,
    ) -> Units<P> {
        let bundle = (work / bundles_to_deal(shards)).max(grain.least);
        let mut bundles = Walk { bound: bundle, waiting: Vec::new(), path: Vec::new() };
        let total: f64 = cubes.iter().map(|cube| mean_field::work(cube.open())).sum();
        for cube in cubes.into_iter().rev() {
            let work = mean_field::work(cube.open());
            let fraction = f64::from(shards) * work / total;
            let fraction = if fraction.is_finite() { fraction } else { 0.0 };
            bundles.waiting.push(Unit { cube, fraction, work });
        }
        let units = Walk { bound: grain.most, waiting: Vec::new(), path: Vec::new() };
        Units { bundles, units, shards, skip: index }
    }

    /// The most estimated work that a unit has.
    pub(crate) fn unit_bound(&self) -> f64 {
        self.bundles.bound.min(self.units.bound)
    }

    /// The cubes in order, each with its fraction of the shard.
    pub(crate) fn until(mut self, stop: &Stop) -> impl Iterator<Item = Result<(P, f64)>> {
        std::iter::from_fn(move || self.next(stop).transpose())
            .map(|unit| unit.map(|unit| (unit.cube, unit.fraction)))
    }

    /// The bundles in order, uncut. Bundle B is that of shard B mod K.
    pub(crate) fn bundles_of_all_shards(
        mut self,
        stop: &Stop,
    ) -> impl Iterator<Item = Result<(P, f64)>> {
        std::iter::from_fn(move || self.bundles.next(stop).transpose())
            .map(|bundle| bundle.map(|bundle| (bundle.cube, bundle.fraction)))
    }

    /// The bundles of this shard, uncut.
    pub(crate) fn bundles(self, stop: &Stop) -> impl Iterator<Item = Result<(P, f64)>> {
        let owners = (0..self.shards).cycle();
        let index = self.skip;
        let dealt = owners.zip(self.bundles_of_all_shards(stop));
        dealt.filter_map(move |(owner, bundle)| {
            (owner == index || bundle.is_err()).then_some(bundle)
        })
    }

    fn next(&mut self, stop: &Stop) -> Result<Option<Unit<P>>> {
        loop {
            if let Some(unit) = self.units.next(stop)? {
                return Ok(Some(unit));
            }
            let Some(bundle) = self.bundles.next(stop)? else { return Ok(None) };
            if self.skip == 0 {
                self.units.waiting.push(bundle);
                self.skip = self.shards;
            }
            self.skip -= 1;
        }
    }

    /// A checksum of the first units, which pins a division too large to count in a test.
    #[cfg(test)]
    pub(crate) fn fingerprint(mut self) -> u32 {
        let units = std::iter::from_fn(|| self.next(&Stop::new()).unwrap()).take(300);
        let text: String = units
            .flat_map(|unit| unit.cube.open().to_vec())
            .map(|square| format!("{square} "))
            .collect();
        crc32fast::hash(text.as_bytes())
    }
}

/// A depth-first walk that cuts cubes until their work is within a bound.
struct Walk<P> {
    bound: f64,
    waiting: Vec<Unit<P>>,
    /// The cubes being cut, each with one child's fraction and the choices left.
    path: Vec<(Unit<P>, std::vec::IntoIter<Square>)>,
}

impl<P: Divisible> Walk<P> {
    fn next(&mut self, stop: &Stop) -> Result<Option<Unit<P>>> {
        loop {
            stop.check()?;
            let mut unit = match self.path.last_mut() {
                None => match self.waiting.pop() {
                    Some(unit) => unit,
                    None => return Ok(None),
                },
                Some((parent, choices)) => {
                    let Some(queen) = choices.next() else {
                        self.path.pop();
                        continue;
                    };
                    stop.spend(CUT_WORK_PER_SQUARE * parent.cube.open().len() as u64)?;
                    let Some(cube) = parent.cube.child(queen) else { continue };
                    // Estimating is slow beside counting the smallest units.
                    let work = if parent.work <= self.bound {
                        parent.work
                    } else {
                        mean_field::work(cube.open())
                    };
                    Unit { cube, fraction: parent.fraction, work }
                }
            };
            let too_large = unit.work > self.bound || unit.cube.must_be_cut();
            if !too_large {
                return Ok(Some(unit));
            }
            let Some(choices) = unit.cube.choices() else { return Ok(Some(unit)) };
            unit.fraction /= choices.len().max(1) as f64;
            self.path.push((unit, choices.into_iter()));
        }
    }
}

/// The squares of the row or column that has the fewest: rows before columns, lower numbers first.
/// There are none if fewer than `rows_left` rows or columns have an open square.
pub(crate) fn tightest_line(open: &[Square], rows_left: usize) -> Vec<Square> {
    let mut by_column = open.to_vec();
    by_column.sort_unstable_by_key(|square| (square.column(), square.row()));
    let rows = open.chunk_by(|a, b| a.row() == b.row());
    let lines: Vec<&[Square]> =
        rows.chain(by_column.chunk_by(|a, b| a.column() == b.column())).collect();
    match lines.iter().min_by_key(|line| line.len()) {
        Some(tightest) if lines.len() == 2 * rows_left => tightest.to_vec(),
        _ => Vec::new(),
    }
}

/// The first `units` units hold `count` solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prefix {
    pub(crate) units: u64,
    pub(crate) count: u128,
}

/// Which units to count, and who hears of each one that is done.
pub(crate) struct Assignment<'a> {
    pub(crate) shard: Shard,
    /// What an earlier run has counted.
    pub(crate) start: Prefix,
    pub(crate) report: Option<&'a mut dyn FnMut(Prefix) -> Result<()>>,
}

impl Assignment<'_> {
    pub(crate) fn fresh(shard: Shard) -> Self {
        Assignment { shard, start: Prefix::default(), report: None }
    }

    /// Counts `units`, which come with their fractions of the shard. Each thread makes itself a
    /// `counter`, which must heed the switch that it is given.
    pub(crate) fn sum<U: Send, C: FnMut(U, &Stop) -> Result<u128>>(
        mut self,
        mut units: impl Iterator<Item = Result<(U, f64)>> + Send,
        context: &Context,
        counter: impl Fn() -> C + Sync,
    ) -> Result<Prefix> {
        // Progress is of what this run has left to do, so that the time left comes out right.
        let mut done = self.start;
        let mut left = 1.0_f64;
        for _ in 0..done.units {
            let overrun =
                || Error::input("the journal records more units of work than this count has");
            let (_, fraction) = units.next().ok_or_else(overrun)??;
            left -= fraction;
        }
        let worker = || {
            let mut count = counter();
            move |(unit, fraction): (U, f64), stop: &Stop| Ok((count(unit, stop)?, fraction))
        };
        let _ = pool::map(context, units, worker, |(found, fraction)| {
            let overflow = || Error::limit("the count does not fit in 128 bits");
            done = Prefix {
                units: done.units + 1,
                count: done.count.checked_add(found).ok_or_else(overflow)?,
            };
            context.advance(fraction / left.max(1e-3));
            if let Some(report) = &mut self.report {
                report(done)?;
            }
            Ok(Flow::Continue(()))
        })?;
        Ok(done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::{Itertools, iproduct};

    /// Rooks, whose placements are easy to list without any engine: the permutations.
    #[derive(Clone)]
    struct Rooks {
        placed: Vec<Square>,
        open: Vec<Square>,
    }

    const SIZE: u32 = 7;

    impl Divisible for Rooks {
        fn open(&self) -> &[Square] {
            &self.open
        }

        fn choices(&self) -> Option<Vec<Square>> {
            let left = SIZE as usize - self.placed.len();
            (left > 0).then(|| tightest_line(&self.open, left))
        }

        fn child(&self, rook: Square) -> Option<Rooks> {
            let mut child = self.clone();
            child.placed.push(rook);
            child.open.retain(|at| at.row() != rook.row() && at.column() != rook.column());
            Some(child)
        }
    }

    #[test]
    fn every_placement_is_in_exactly_one_unit_of_one_share() {
        let mut rng = fastrand::Rng::with_seed(1);
        for shards in [1, 2, 5, 64] {
            let squares = iproduct!(0..SIZE, 0..SIZE).map(|(row, column)| Square::new(row, column));
            let whole =
                Rooks { placed: vec![], open: squares.filter(|_| rng.u8(..5) > 0).collect() };
            let grain = Grain { least: 2.0, most: 1.0 };
            let stop = Stop::new();
            let of_shard = |index| {
                Units::new(
                    vec![whole.clone()],
                    mean_field::work(&whole.open),
                    grain,
                    Shard { index, shards },
                )
            };
            let units = (0..shards)
                .flat_map(|index| of_shard(index).until(&stop))
                .map(|unit| unit.unwrap().0)
                .collect_vec();
            assert!(units.len() > 20);
            for columns in (0..SIZE).permutations(SIZE as usize) {
                let holds = |unit: &&Rooks| {
                    crate::problem::rules::squares(&columns)
                        .all(|at| unit.placed.contains(&at) || unit.open.contains(&at))
                };
                assert_eq!(units.iter().filter(holds).count(), usize::from(holds(&&whole)));
            }
        }
    }
}
