//! The LP dual with entropic smoothing, and its gradient.
//!
//! Each row spreads one queen over its squares by a softmin of their costs, in base 2. A line's *load*
//! is the sum of the fractions on it. A needed line wants a load of 1, and an undecided diagonal the
//! logistic function of its dual less its group's threshold. What a line wants less its load is the
//! gradient of a convex function of the duals, which lies a little above the slack. If the LP is
//! feasible, the minimum gives its solution of greatest entropy. If not, the function is unbounded
//! below, and takes the slack below 0.

use super::lanes::{Lanes, exp2, load, store};
use super::layout::{LANES, Spot, Tile};
use super::node::{Node, Status};
use crate::encode::cube::Line;
use fearless_simd::{mask32x16, prelude::*};
use std::ops::Range;

/// The cost of a square that is not open.
const CLOSED_COST: f32 = 1e30;
/// Added to each line's curvature, so that a line with next to no load takes no wild steps.
const DAMPING: f32 = 0.03;
/// The work of a sweep: for each tile, and for each vector of duals with the descent's step.
const WORK_PER_TILE: u64 = 8;
const WORK_PER_VECTOR: u64 = 50;

/// The fractions of queens that some duals give.
pub(super) struct Fractions {
    /// For each column and diagonal.
    pub(super) loads: Vec<f32>,
    /// For each square of each tile.
    pub(super) by_tile: Vec<[f32; LANES]>,
}

impl Fractions {
    pub(super) fn of(&self, square: Spot) -> f32 {
        self.by_tile[square.tile][square.lane]
    }

    /// Of whether a diagonal gets a queen, as a Bernoulli variable whose mean is the load. It is never
    /// quite 0.
    pub(super) fn variance(&self, diagonal: usize) -> f32 {
        let load = self.loads[diagonal].clamp(1e-4, 1.0 - 1e-4);
        load * (1.0 - load)
    }
}

/// The function at one point.
pub(super) struct Evaluation<S: Simd> {
    pub(super) slack: f32,
    pub(super) gradient: Vec<Lanes<S>>,
    /// About 1 over the diagonal of the Hessian (Jacobi).
    pub(super) preconditioner: Vec<Lanes<S>>,
}

/// A tile that has an open square.
struct OpenTile<S: Simd> {
    index: usize,
    lines: Tile,
    /// 0 for each open square, and [`CLOSED_COST`] for the others.
    penalty: Lanes<S>,
    /// Its squares' fractions of their rows' queens. During a sweep it first holds their costs.
    fractions: Lanes<S>,
}

/// The tiles of sixteen rows.
struct Band<S: Simd> {
    tiles: Range<usize>,
    /// 1 for each row that needs a queen, and otherwise 0.
    needed: Lanes<S>,
}

/// Sixteen columns and diagonals, as 1 for each that has the property and 0 for the others.
struct Lines<S: Simd> {
    needed: Lanes<S>,
    undecided: Lanes<S>,
    /// Where its [`Members`] are.
    members: Range<usize>,
}

/// Among sixteen lines, 1 for each undecided diagonal of one group.
struct Members<S: Simd> {
    group: usize,
    lanes: Lanes<S>,
}

pub(super) struct Relaxation<S: Simd> {
    simd: S,
    tiles: Vec<OpenTile<S>>,
    all_tiles: usize,
    bands: Vec<Band<S>>,
    lines: Vec<Lines<S>>,
    members: Vec<Members<S>>,
    quotas: Vec<i32>,
    /// The duals as one slice, since a tile's diagonals start anywhere within a vector.
    duals: Vec<f32>,
    loads: Vec<f32>,
    /// Each column's load, not yet summed over the lanes.
    column_loads: Vec<Lanes<S>>,
    /// The diagonals' loads in sixteen layers, not yet summed. A tile adds to the layer of its first
    /// diagonal's lane. Neighbouring tiles overlap in all diagonals but one, and a processor stalls
    /// when it reads what it has only in part just written.
    layers: Vec<f32>,
}

impl<S: Simd> Relaxation<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, node: &Node) -> Relaxation<S> {
        let layout = &*node.layout;
        let zero = Lanes::splat(simd, 0.0);
        let with_status = |first: usize, wanted: Status| -> [f32; LANES] {
            std::array::from_fn(|lane| f32::from(node.status[first + lane] == wanted))
        };

        let mut tiles: Vec<OpenTile<S>> = Vec::with_capacity(node.open.len());
        for (index, (&lines, &lanes)) in layout.tiles.iter().zip(&node.open).enumerate() {
            if lanes != 0 {
                let is_open = mask32x16::from_bitmask(simd, lanes.into());
                let penalty = is_open.select(zero, zero + CLOSED_COST);
                tiles.push(OpenTile { index, lines, penalty, fractions: zero });
            }
        }
        let mut bands: Vec<Band<S>> = Vec::new();
        for band in tiles.chunk_by(|a, b| a.lines.row == b.lines.row) {
            let start = bands.last().map_or(0, |above| above.tiles.end);
            let needed = with_status(band[0].lines.row, Status::Needed).simd_into(simd);
            bands.push(Band { tiles: start..start + band.len(), needed });
        }
        let mut lines = Vec::with_capacity(layout.dual_count() / LANES);
        let mut members: Vec<Members<S>> = Vec::new();
        for first in (0..layout.dual_count()).step_by(LANES) {
            let start = members.len();
            for lane in (0..LANES).filter(|lane| node.status[first + lane] == Status::Undecided) {
                let Some(group) = node.groups.as_ref().map(|it| it.of(first + lane)) else { break };
                let place = (start..members.len()).find(|&place| members[place].group == group);
                let place = place.unwrap_or(members.len());
                if place == members.len() {
                    members.push(Members { group, lanes: zero });
                }
                members[place].lanes[lane] = 1.0;
            }
            lines.push(Lines {
                needed: with_status(first, Status::Needed).simd_into(simd),
                undecided: with_status(first, Status::Undecided).simd_into(simd),
                members: start..members.len(),
            });
        }
        Relaxation {
            simd,
            tiles,
            all_tiles: node.open.len(),
            bands,
            lines,
            members,
            quotas: node.quotas(),
            duals: node.duals.clone(),
            loads: vec![0.0; layout.dual_count()],
            column_loads: vec![zero; layout.lines(Line::Column).len()],
            layers: vec![0.0; LANES * layout.dual_count()],
        }
    }

    pub(super) fn work_per_sweep(&self) -> u64 {
        WORK_PER_TILE * self.tiles.len() as u64 + WORK_PER_VECTOR * self.lines.len() as u64
    }

    /// The fractions of the last sweep.
    pub(super) fn into_fractions(self) -> Fractions {
        let mut fractions = vec![[0.0; LANES]; self.all_tiles];
        for tile in self.tiles {
            fractions[tile.index] = tile.fractions.into();
        }
        Fractions { loads: self.loads, by_tile: fractions }
    }

    /// Evaluates the function at `duals`, in one pass over the open squares.
    #[inline(always)]
    pub(super) fn sweep(&mut self, duals: &[Lanes<S>], evaluation: &mut Evaluation<S>) {
        for (vector, &duals) in duals.iter().enumerate() {
            store(duals, &mut self.duals, vector * LANES);
        }
        let least_costs = self.spread_queens();
        evaluation.slack = self.compare_loads(duals, evaluation) - least_costs;
    }

    /// Sets the fractions and the loads. Gives the sum of the rows' least costs.
    #[inline(always)]
    fn spread_queens(&mut self) -> f32 {
        let Relaxation { simd, tiles, bands, duals, loads, column_loads, layers, .. } = self;
        let simd = *simd;
        let zero = Lanes::splat(simd, 0.0);
        let duals = &duals[..];
        let layers = &mut layers[..];
        let layer_length = loads.len();
        let mut least_costs = zero;
        for band in bands {
            let tiles = &mut tiles[band.tiles.clone()];
            let mut least = zero + CLOSED_COST;
            for OpenTile { lines, penalty, fractions: costs, .. } in &mut *tiles {
                let diagonals = load(simd, duals, lines.sum) + load(simd, duals, lines.difference);
                *costs = *penalty + duals[lines.column] + diagonals;
                least = least.min(*costs);
            }
            least_costs += least * band.needed;

            let mut total = zero;
            for tile in &mut *tiles {
                tile.fractions = exp2(least - tile.fractions);
                total += tile.fractions;
            }
            let scale = band.needed / total;
            for OpenTile { lines, fractions, .. } in tiles {
                *fractions *= scale;
                column_loads[lines.column] += *fractions;
                for first in [lines.sum, lines.difference] {
                    let at = first % LANES * layer_length + first;
                    store(load(simd, layers, at) + *fractions, layers, at);
                }
            }
        }
        // Summing also clears the partial sums for the next sweep.
        for (load, lanes) in loads.iter_mut().zip(&mut *column_loads) {
            *load = std::mem::replace(lanes, zero).reduce_sum();
        }
        for first in (column_loads.len()..layer_length).step_by(LANES) {
            let mut sum = zero;
            for layer in layers.chunks_exact_mut(layer_length) {
                sum += load(simd, layer, first);
                store(zero, layer, first);
            }
            store(sum, loads, first);
        }
        least_costs.reduce_sum()
    }

    /// Sets the gradient and the preconditioner. Gives the lines' part of the dual objective.
    #[inline(always)]
    fn compare_loads(&self, duals: &[Lanes<S>], evaluation: &mut Evaluation<S>) -> f32 {
        let zero = Lanes::splat(self.simd, 0.0);
        let last = self.lines.len();
        let thresholds: [f32; LANES] = duals[last].into();
        let mut objective = zero;
        let mut wanted_by_group = [zero; LANES];
        let mut curvature_by_group = [zero; LANES];
        for (vector, lines) in self.lines.iter().enumerate() {
            let members = &self.members[lines.members.clone()];
            let mut threshold = zero;
            for &Members { group, lanes } in members {
                threshold += lanes * thresholds[group];
            }
            let excess = duals[vector] - threshold;
            objective += lines.needed * duals[vector] + lines.undecided * excess.max(0.0);

            let chance = lines.undecided / (exp2(-excess) + 1.0);
            let curvature = chance * (1.0 - chance);
            for &Members { group, lanes } in members {
                wanted_by_group[group] += chance * lanes;
                curvature_by_group[group] += curvature * lanes;
            }
            let is_live = lines.needed + lines.undecided;
            let wanted = lines.needed + chance;
            let loads = load(self.simd, &self.loads, vector * LANES);
            evaluation.gradient[vector] = is_live * (wanted - loads);
            evaluation.preconditioner[vector] =
                is_live / (wanted + loads + curvature * 2.0 + DAMPING);
        }

        let mut objective = objective.reduce_sum();
        for (group, &quota) in self.quotas.iter().enumerate() {
            objective += thresholds[group] * quota as f32;
            evaluation.gradient[last][group] = quota as f32 - wanted_by_group[group].reduce_sum();
            evaluation.preconditioner[last][group] =
                1.0 / (curvature_by_group[group].reduce_sum() * 2.0 + 1.0);
        }
        objective
    }
}
