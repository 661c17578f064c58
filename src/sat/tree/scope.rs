//! Which part of a board's tree a run searches, and whom it tells how far it has come.
//!
//! A shard of the work and the rest of a stopped search are the same thing: a list of [`Branch`]es.

use crate::Result;
use crate::sat::lp::search::Order;
use crate::sat::path::{Branch, Decision};

/// One of the complete searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// It keeps only the least board of each symmetry class, and then reports the whole class.
    Lookahead,
    Lp(Order),
}

/// Where one complete search stands between two turns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checkpoint {
    pub(crate) strategy: Strategy,
    /// Those that it has counted in all but the branches that are `left`.
    pub(crate) boards: u128,
    pub(crate) left: Vec<Branch>,
}

/// One machine's part of a tree that was cut into branches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ShardBranches {
    /// Whether the cut was made for lookahead, which reports classes, or for the bound. All shards
    /// of a cut must report boards in the same way.
    pub(crate) is_for_lookahead: bool,
    pub(crate) branches: Vec<Branch>,
    /// The sum of the [checksums](Branch::checksum) of every shard's branches.
    pub(crate) whole_checksum: u64,
}

impl ShardBranches {
    /// The search whose tree was cut.
    pub(crate) fn partitioned_along(&self) -> Strategy {
        let mut decisions = self.branches.iter().flat_map(|branch| &branch.path);
        if self.is_for_lookahead {
            Strategy::Lookahead
        } else if decisions.all(|decision| matches!(decision, Decision::Queen(_))) {
            Strategy::Lp(Order::SquaresFirst)
        } else {
            Strategy::Lp(Order::DiagonalsFirst)
        }
    }
}

/// Hears of each checkpoint.
pub(crate) type Save<'a> = dyn Fn(Checkpoint) -> Result<()> + 'a;

/// By default, the whole tree from its start, and with no checkpoints.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    pub(crate) shard_branches: Option<&'a ShardBranches>,
    /// Where an earlier run's searches stopped.
    pub(crate) earlier: &'a [Checkpoint],
    /// How many runs came before, so that this one does not repeat their dives.
    pub(crate) earlier_runs: u32,
    pub(crate) save: Option<&'a Save<'a>>,
}
