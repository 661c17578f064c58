//! The L-BFGS state that a node keeps for its children.

use super::layout::LANES;

/// A correction pair (s, y). `V` is a vector of [`LANES`] numbers.
pub(super) struct Correction<V> {
    pub(super) dual_change: Vec<V>,
    pub(super) gradient_change: Vec<V>,
    /// 1 over the curvature sᵀy.
    pub(super) rho: f32,
}

/// They are plain arrays, since a node belongs to no instruction set.
pub(super) struct WarmStart {
    /// Oldest first.
    pub(super) steps: Vec<Correction<[f32; LANES]>>,
    /// The factor on the preconditioner, from the last step's curvature.
    pub(super) scaling: f32,
}
