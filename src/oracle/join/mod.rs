//! Counts by a join of the two colours.
//!
//! Queens on squares of different colours never share a diagonal. So a board is any placement on
//! the light squares together with any placement on the dark ones that uses exactly the other rows
//! and the other columns. For each set of light rows, the kernel lists one colour's placements and
//! tallies them by their columns; it then lists the other colour's and looks each up. That visits
//! far fewer placements than there are boards. The idea is from SergeyChere/colorsplit-nqueens and
//! peterallenwebb/pnqueens (2026).
//!
//! The units of the division `colours-1` are runs of row sets, so their order here is frozen.

mod lines;
mod table;

use super::counter;
use super::kernel::{self, Kernel, PROBE_WORK_PER_ROW, Probe, Prober};
use super::orbit::each_kept_by;
use super::position::Position;
use crate::problem::division::{Assignment, Prefix};
use crate::problem::mean_field;
use crate::runtime::Context;
use crate::{Error, Problem, Remedy, Result, Stop};
use lines::Lines;
use rustc_hash::FxHashMap;
use table::Table;

/// A count has about 2 to the power of this many units, until a unit holds `2^MAX_UNIT_BITS`
/// subsets.
const UNITS_BITS: u32 = 14;
const MAX_UNIT_BITS: u32 = 6;
/// Multiplying by an odd number permutes the subsets of rows, which spreads the costly ones evenly
/// over the shards. This one is 2^32 divided by the golden ratio.
const SCATTER: u32 = 0x9e37_79b9;
/// Past this many open rows, a join pays only if a search would visit more nodes than it has
/// subsets of rows to go through.
const ALWAYS_JOINED_ROWS: usize = 16;

/// The work of making a set of rows, and seeing whether it needs a join.
const ROW_SET_WORK: f64 = 100.0;
/// Without the join, so many solutions take hours to count.
const TOO_MANY_TO_BACKTRACK: f64 = 1e11;

/// The position of a problem that the join takes.
pub(crate) fn admit(problem: &Problem) -> Result<Option<Position>> {
    if problem.size() > kernel::COLUMNS {
        let cause = format!("the join takes boards of up to {} rows", kernel::COLUMNS);
        let has_many =
            |position: Position| mean_field::solutions(&position.open) > TOO_MANY_TO_BACKTRACK;
        let is_hopeless = Position::countable(problem)?.is_some_and(has_many);
        let remedy = if is_hopeless { Remedy::SomeSolutions } else { Remedy::DefaultCounter };
        return Err(Error::Limit(remedy.after(cause)));
    }
    Position::new(problem)
}

/// Whether `position` has enough boards to repay the row sets. If not, it is counted line by line.
pub(crate) fn suits(position: &Position) -> bool {
    let rows = position.rows_left();
    let repays = rows <= ALWAYS_JOINED_ROWS
        || mean_field::work(&position.open) > (8_u64 << rows.min(32)) as f64;
    (2..=kernel::COLUMNS).contains(&position.size) && repays
}

enum Unit {
    /// With classes: what the symmetric boards add to the others' rounded-down counts.
    Symmetric,
    Subsets(u64),
}

/// Counts units of the division `colours-1`.
pub(crate) fn count_units(
    position: &Position,
    unique: bool,
    assignment: Assignment,
    context: &Context,
    kernel: impl Fn() -> Kernel + Sync,
) -> Result<Prefix> {
    if !suits(position) {
        return counter::count_units(position, unique, assignment, context, kernel);
    }
    let lines = &Lines::new(position);
    let bits = position.rows_left() as u32;
    let unit_bits = bits.saturating_sub(UNITS_BITS).min(MAX_UNIT_BITS);
    let units = 1_u64 << (bits - unit_bits);
    let shard = assignment.shard;
    let fraction = f64::from(shard.shards) / units as f64;
    let own = (u64::from(shard.index)..units)
        .step_by(shard.shards as usize)
        .map(|unit| Ok((Unit::Subsets(unit), fraction)));
    let first = (unique && shard.index == 0).then_some(Ok((Unit::Symmetric, 0.0)));
    assignment.sum(first.into_iter().chain(own), context, || {
        let mut table = Table::new(lines, kernel());
        move |unit: Unit, stop: &Stop| {
            let Unit::Subsets(unit) = unit else { return symmetric_classes(position, lines, stop) };
            let mut count = 0;
            for index in unit << unit_bits..(unit + 1) << unit_bits {
                let light_rows = lines.row_set(scatter(index as u32, bits));
                let Some(images) = lines.images_if_least(light_rows) else { continue };
                let boards =
                    images * table.join(light_rows, unique, &context.without_progress(stop))?;
                count += if unique { boards / lines.motions() } else { boards };
            }
            Ok(count)
        }
    })
}

/// Probes a count of the whole, by a random set of rows.
pub(super) fn prober<'a>(position: &Position, kernel: &'a Kernel) -> Box<Prober<'a>> {
    let lines = Lines::new(position);
    let rows = position.rows_left();
    Box::new(move |rng, spent| {
        *spent += ROW_SET_WORK;
        let light_rows = rng.u32(..) & lines.free_rows;
        let mut work = ROW_SET_WORK;
        if lines.images_if_least(light_rows).is_some() {
            *spent += PROBE_WORK_PER_ROW * rows as f64;
            work += table::probe(&lines, light_rows, kernel, rng);
        }
        Ok(Probe { work: work * f64::from(rows as u32).exp2(), boards: 0.0 })
    })
}

/// A permutation of the numbers of this many `bits`. The low bits of a product depend on the low bits
/// alone, and those choose the shard, so the high ones are mixed down after each multiplication.
fn scatter(index: u32, bits: u32) -> u32 {
    (0..3).fold(index, |subset, _| {
        let product = subset.wrapping_mul(SCATTER) & (((1_u64 << bits) - 1) as u32);
        product ^ (product >> (bits / 2).max(1))
    })
}

/// Each class belongs to the least of its boards' row sets. By Burnside's lemma a row set has
/// (boards + boards that a motion keeps) / motions classes. That is a whole number, so rounding the
/// first term down and the second up loses nothing.
fn symmetric_classes(position: &Position, lines: &Lines, stop: &Stop) -> Result<u128> {
    let mut kept: FxHashMap<u32, u128> = FxHashMap::default();
    for &motion in &lines.group[1..] {
        each_kept_by(motion, position, stop, &mut |queens| {
            *kept.entry(lines.least_row_set(queens)).or_default() += 1
        })?;
    }
    Ok(kept.values().map(|boards| boards.div_ceil(lines.motions())).sum())
}
