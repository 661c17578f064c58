//! Beam search for one board of a tight problem.
//!
//! A depth-first search spends its time under its first few queens, however badly they were chosen.
//! This one goes down a level at a time, and keeps only the nodes whose LP relaxation promises the
//! most solutions. It drops the others unrefuted, so it can find a board but never rule one out.

use super::attempts::{Attempt, Finding};
use super::last_cube;
use crate::Result;
use crate::encode::cube::Cube;
use crate::runtime::Flow;
use crate::runtime::schedule::MILLISECOND;
use crate::sat::job::Job;
use crate::sat::lp::search::{CUBE_SQUARES, Order, Outcome, Task};
use crate::sat::path::Branch;
use crate::sat::recorder::ProofBuffer;

/// The width doubles with every second attempt, from the least to the greatest.
const MIN_WIDTH: usize = 4;
const MAX_WIDTH: usize = 256;
/// A level is left narrow once it has had this many times its width in nodes, refuted ones included.
const NODES_PER_PLACE: usize = 2;
/// Up to this much is added to each estimate at random, so that attempts differ.
const NOISE: f32 = 0.1;
/// The search of a cube is broken off after this much work.
const CUBE_WORK: u64 = 20 * MILLISECOND;

/// Searches from the root. `whole` has the open squares of the job's board.
pub(crate) fn from_root(job: Job, whole: &Cube, mut attempt: Attempt) -> Result<Finding> {
    let doublings = (attempt.index / 2).min((MAX_WIDTH / MIN_WIDTH).ilog2());
    let root = Task::for_each(whole, vec![Branch::root()], Order::LikeliestFirst, CUBE_SQUARES);
    search(job, root, MIN_WIDTH << doublings, &mut attempt)
}

/// Searches below a `level` of tasks in the order [`Order::LikeliestFirst`].
pub(crate) fn search(
    job: Job,
    mut level: Vec<Task>,
    width: usize,
    attempt: &mut Attempt,
) -> Result<Finding> {
    let mut work = 0;
    while !level.is_empty() {
        level.iter_mut().for_each(|task| task.ln_solutions += NOISE * attempt.rng.f32());
        level.sort_by(|a, b| b.ln_solutions.total_cmp(&a.ln_solutions));
        let mut kept = 0;
        for task in std::mem::take(&mut level).into_iter().take(NODES_PER_PLACE * width) {
            attempt.stop.check()?;
            let (outcome, node_work) = task.expand(&mut ProofBuffer::new(None), attempt.stop)?;
            work += node_work;
            match outcome {
                Outcome::Refuted => continue,
                Outcome::Children(children) => level.extend(children),
                Outcome::Cube(cube) => {
                    let mut board = None;
                    let searched =
                        last_cube::search(job, cube, CUBE_WORK, attempt.stop, |columns| {
                            board = Some(columns.to_vec());
                            Ok(Flow::Break(()))
                        })?;
                    work += searched.work;
                    if board.is_some() {
                        return Ok(Finding { board, work });
                    }
                }
            }
            kept += 1;
            if kept == width {
                break;
            }
        }
    }
    Ok(Finding { board: None, work })
}
