//! The last steps of a node's descent, as it keeps them for its children.

use super::layout::LANES;

/// What one step showed of the function's curvature. `V` is a vector of [`LANES`] numbers.
pub(super) struct Step<V> {
    pub(super) price_change: Vec<V>,
    pub(super) gradient_change: Vec<V>,
    /// 1 over the product of the two, which is the step's *bend*. L-BFGS calls that the curvature
    /// sᵀy, and this ρ.
    pub(super) flatness: f32,
}

/// They are plain arrays, since a node belongs to no instruction set.
pub(super) struct LastSteps {
    /// Oldest first.
    pub(super) steps: Vec<Step<[f32; LANES]>>,
    /// The factor on the lines' reach that would have suited the last step.
    pub(super) stretch: f32,
}
