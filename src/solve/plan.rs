//! Which methods a board gets, and in what proportion. `docs/architecture.md` has the same table.

use super::job::Job;
use super::leaves::Goal;
use super::lookahead::packed::Packing;
use super::race::Entry;
use super::tree::Tree;
use crate::encode::{cube::Cube, symmetry};
use crate::problem::difficulty;
use crate::run::limits;

/// With fewer open rows, a complete search comes to its first board as soon as a dive would.
pub(super) const DIVED_ROWS: usize = 28;
/// With this many solutions expected, a dive is likely to hit one.
const MANY_SOLUTIONS: f64 = 1e8;

/// The weight of each method in the schedule.
#[derive(Default)]
pub(super) struct Plan {
    lookahead: u64,
    pub(super) dives: u64,
    pub(super) one_solver: u64,
    pub(super) placement: u64,
}

impl Plan {
    pub(super) fn new(cube: &Cube) -> Plan {
        let none = Plan::default();
        if cube.rows < DIVED_ROWS {
            Plan { lookahead: 1, ..none }
        } else if cube.open.len() > limits::SEARCH_SQUARES {
            Plan { dives: 8, placement: 1, ..none }
        } else if !Packing::takes(cube) {
            Plan { dives: 8, one_solver: 1, ..none }
        } else if difficulty::solutions(&cube.open) > MANY_SOLUTIONS {
            Plan { lookahead: 1, dives: 8, ..none }
        } else {
            Plan { lookahead: 24, dives: 1, ..none }
        }
    }

    /// The complete searches, for a schedule that has no other methods.
    pub(super) fn complete_searches<'a>(job: Job<'a>, goal: Goal, cube: &Cube) -> Vec<Entry<'a>> {
        Plan { lookahead: 1, ..Plan::default() }.searches(job, goal, cube)
    }

    /// The complete searches.
    pub(super) fn searches<'a>(&self, job: Job<'a>, goal: Goal, cube: &Cube) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        if self.lookahead > 0 {
            let cubes = symmetry::least_cubes(cube.clone(), job.symmetries);
            entries.push((Tree::by_lookahead(job, goal, cubes), self.lookahead));
        }
        entries
    }
}
