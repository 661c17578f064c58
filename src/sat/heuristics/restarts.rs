//! Randomised restarts, for one board of a tight problem.
//!
//! The time that a depth-first search needs to find a set of diagonals that can hold the queens is
//! heavy-tailed: one bad early decision costs the whole tree below it. So each attempt takes the
//! children in a random order, and gives up after a few dead ends (Gomes, Selman and Kautz,
//! "Boosting combinatorial search through randomization", AAAI, 1998). A [`beam`] then places the
//! queens on the set that it found.

use super::attempts::{Attempt, Finding, draw_by_weight};
use super::beam;
use crate::Result;
use crate::encode::cube::Cube;
use crate::sat::job::Job;
use crate::sat::lp::search::{CUBE_SQUARES, Order, Outcome, Task, Width};
use crate::sat::path::Branch;
use crate::sat::recorder::ProofBuffer;
use std::ops::Range;

/// An attempt gives up at this many refuted nodes.
const DEAD_ENDS: u32 = 40;
/// A child with less of its parent's chance is passed over, as it is nearly always refuted.
const MIN_CHANCE: f64 = 0.15;
/// The same for a queen, which has more siblings.
const MIN_QUEEN_CHANCE: f64 = 0.05;
/// A mixed order draws its width from these.
const WIDTH_TENTHS: Range<u8> = 20..70;
/// The beam is wider by one with each attempt, since a set that took longer to find deserves more.
const MIN_WIDTH: usize = 8;
const MAX_WIDTH: usize = 48;
/// Once every diagonal is decided, lookahead prunes well enough to take over early.
const DECIDED_CUBE_SQUARES: usize = 320;

/// `whole` has the open squares of the job's board.
pub(crate) fn by_counts(job: Job, whole: &Cube, attempt: Attempt) -> Result<Finding> {
    search(job, whole, Order::CountsFirst, attempt)
}

/// [`by_counts`], in a mixed order of a random width.
pub(crate) fn mixed(job: Job, whole: &Cube, mut attempt: Attempt) -> Result<Finding> {
    let width = Width { tenths: attempt.rng.u8(WIDTH_TENTHS) };
    search(job, whole, Order::Mixed(width), attempt)
}

fn search(job: Job, whole: &Cube, order: Order, mut attempt: Attempt) -> Result<Finding> {
    let mut stack = Task::for_each(whole, vec![Branch::root()], order, CUBE_SQUARES);
    let (mut work, mut dead_ends) = (0, 0);
    while dead_ends < DEAD_ENDS
        && let Some(task) = stack.pop()
    {
        attempt.stop.check()?;
        let (outcome, node_work) = task.expand(&mut ProofBuffer::new(None), attempt.stop)?;
        work += node_work;
        match outcome {
            Outcome::Refuted => dead_ends += 1,
            Outcome::Children(mut children) if !children.iter().any(Task::has_its_diagonals) => {
                let least =
                    |child: &Task| if child.places_queen() { MIN_QUEEN_CHANCE } else { MIN_CHANCE };
                children.retain(|child| child.fraction >= least(child) * task.fraction);
                if !children.is_empty() {
                    // One that is drawn by the square of its chance goes first.
                    let weights = children.iter().map(|child| child.fraction * child.fraction);
                    let drawn = draw_by_weight(weights, &mut attempt.rng);
                    children[..=drawn].rotate_right(1);
                }
                stack.extend(children.into_iter().rev());
            }
            _ => {
                let start = vec![task.reordered(Order::LikeliestFirst, DECIDED_CUBE_SQUARES)];
                let width = (MIN_WIDTH + attempt.index as usize).min(MAX_WIDTH);
                let finding = beam::search(job, start, width, &mut attempt)?;
                return Ok(Finding { work: work + finding.work, ..finding });
            }
        }
    }
    Ok(Finding { board: None, work })
}
