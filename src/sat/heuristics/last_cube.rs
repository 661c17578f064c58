//! The last step of a dive or a beam: lookahead and varisat search the small cube that is left.

use crate::encode::cube::Cube;
use crate::runtime::Flow;
use crate::runtime::schedule::Turn;
use crate::sat::job::Job;
use crate::sat::tree::Tree;
use crate::sat::tree::leaves::{Batch, Goal};
use crate::{Result, Stop};

pub(super) struct Searched {
    pub(super) work: u64,
    /// Whether the allowed work ran out first.
    pub(super) is_cut_short: bool,
}

/// Shows `visit` the boards of `cube`, until it breaks or the `allowed` work is done.
pub(super) fn search(
    job: Job,
    cube: Cube,
    allowed: u64,
    stop: &Stop,
    mut visit: impl FnMut(&[u32]) -> Result<Flow>,
) -> Result<Searched> {
    let job = Job { context: &job.context.without_progress(stop), ..job.without_symmetry() };
    let mut tree = Tree::by_lookahead(job, Goal::List, vec![cube]);
    let turn = tree.advance(allowed, &mut |batch: &Batch, _| {
        for columns in batch.block.iter() {
            if visit(columns)?.is_break() {
                return Ok(Flow::Break(()));
            }
        }
        Ok(Flow::Continue(()))
    })?;
    Ok(Searched { work: tree.progress().work, is_cut_short: matches!(turn, Turn::Worked(_)) })
}
