//! Divides a search into shares, and a share into small units, lazily and in a fixed order.
//!
//! Journals record how many units are done, so a change to the order or to a bound here needs new
//! names for the divisions `lines-1` and `sat-lines-1`.

use crate::{Result, Square, Stop, problem::estimate};

/// About how many parts to deal. Many parts a share even the shares out, but each share has to
/// walk past all the others' parts.
fn parts_to_deal(shares: u32) -> f64 {
    let shares = f64::from(shares);
    (256.0 * shares).min(262_144.0 + 16.0 * shares)
}

/// A piece of a search that can be cut further.
pub(crate) trait Piece: Sized {
    fn open(&self) -> &[Square];
    /// The squares of which every board of this piece has exactly one. `None` if the board is full.
    fn choices(&self) -> Option<Vec<Square>>;
    /// The piece with a queen on one of its choices, unless another piece stands for it.
    fn child(&self, queen: Square) -> Option<Self>;
    /// Whether it has to be cut however small it is.
    fn must_be_cut(&self) -> bool {
        false
    }
}

/// A piece with its place in the whole.
pub(crate) struct Unit<P> {
    pub(crate) piece: P,
    /// About how much of the share it is.
    pub(crate) fraction: f64,
    /// Its estimated work, or that of a piece that holds it.
    work: f64,
}

/// Bounds on [`estimate::work`] that suit one engine.
#[derive(Clone, Copy)]
pub(crate) struct Grain {
    /// A piece this small is not worth cutting.
    pub(crate) least: f64,
    /// A piece this large takes up to a second or so.
    pub(crate) most: f64,
}

/// The units of one share.
pub(crate) struct Units<P> {
    parts: Walk<P>,
    units: Walk<P>,
    shares: u32,
    /// Parts of other shares that come before the next of this one.
    skip: u32,
}

impl<P: Piece> Units<P> {
    /// Share `share` of `shares` of the disjoint `roots`, which hold about `work` in all.
    pub(crate) fn new(
        roots: Vec<P>,
        work: f64,
        grain: Grain,
        (share, shares): (u32, u32),
    ) -> Units<P> {
        let part = (work / parts_to_deal(shares)).max(grain.least);
        let mut parts = Walk { bound: part, waiting: Vec::new(), path: Vec::new() };
        let total: f64 = roots.iter().map(|root| estimate::work(root.open())).sum();
        for piece in roots.into_iter().rev() {
            let work = estimate::work(piece.open());
            let fraction = Some(f64::from(shares) * work / total)
                .filter(|fraction| fraction.is_finite())
                .unwrap_or(0.0);
            parts.waiting.push(Unit { piece, fraction, work });
        }
        let units = Walk { bound: grain.most, waiting: Vec::new(), path: Vec::new() };
        Units { parts, units, shares, skip: share }
    }

    pub(crate) fn next(&mut self, stop: &Stop) -> Result<Option<Unit<P>>> {
        loop {
            if let Some(unit) = self.units.next(stop)? {
                return Ok(Some(unit));
            }
            let Some(part) = self.parts.next(stop)? else { return Ok(None) };
            if self.skip == 0 {
                self.units.waiting.push(part);
                self.skip = self.shares;
            }
            self.skip -= 1;
        }
    }

    /// A checksum of the first units, which pins a division too large to count in a test.
    #[cfg(test)]
    pub(crate) fn fingerprint(mut self) -> u32 {
        let units = std::iter::from_fn(|| self.next(&Stop::new()).unwrap()).take(300);
        let text: String = units
            .flat_map(|unit| unit.piece.open().to_vec())
            .map(|square| format!("{square} "))
            .collect();
        crc32fast::hash(text.as_bytes())
    }
}

/// A depth-first walk that cuts pieces until their work is within a bound.
struct Walk<P> {
    bound: f64,
    waiting: Vec<Unit<P>>,
    /// The pieces being cut, each with one child's fraction and the choices left.
    path: Vec<(Unit<P>, std::vec::IntoIter<Square>)>,
}

impl<P: Piece> Walk<P> {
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
                    let Some(piece) = parent.piece.child(queen) else { continue };
                    // Estimating is slow beside counting the smallest units.
                    let work = if parent.work <= self.bound {
                        parent.work
                    } else {
                        estimate::work(piece.open())
                    };
                    Unit { piece, fraction: parent.fraction, work }
                }
            };
            let too_large = unit.work > self.bound || unit.piece.must_be_cut();
            let Some(choices) = too_large.then(|| unit.piece.choices()).flatten() else {
                return Ok(Some(unit));
            };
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
    let tightest =
        lines.iter().min_by_key(|line| line.len()).filter(|_| lines.len() == 2 * rows_left);
    tightest.map_or(Vec::new(), |line| line.to_vec())
}
