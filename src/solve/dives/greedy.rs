//! Settles a large board quickly where it can: by a refutation, or by greedy dives to one solution.
//!
//! Either may fail, so they take turns with the complete search, in rounds whose budgets grow.
//! Budgets count work and seeds are fixed, so the result depends on the problem alone. A dive
//! ends in a cube for the splitter and varisat.

use super::{Style, VISITS_A_PROBE};
use crate::encode::cube::Cube;
use crate::run::{Flow, pool};
use crate::solve::fractional::Fractional;
use crate::solve::fractional::refutation::{self, Relaxation};
use crate::solve::tree::Enumeration;
use crate::{Result, Stop};
use fastrand::Rng;

/// No one style wins, so they take turns. Roomy boards need only the hasty one, sparse boards a
/// large last cube, and boards whose relaxation is nearly tight need well-settled shares.
const STYLES: [Style; 4] = [
    Style { cube_squares: 300, greed: 3, sweeps: 1, haste: 8.0 },
    Style { cube_squares: 400, greed: 6, sweeps: 3, haste: 0.5 },
    Style { cube_squares: 300, greed: 7, sweeps: 8, haste: 0.0 },
    Style { cube_squares: 400, greed: 4, sweeps: 2, haste: 1.0 },
];
/// The work, in the splitter's units, that a dive's last cube may take.
const CUBE_WORK: u64 = 100_000;

/// What a round found out.
pub(crate) enum Scouted {
    Found(Vec<u32>),
    Impossible,
    Nothing,
}

pub(crate) struct Scout<'a> {
    job: Enumeration<'a>,
    cube: &'a Cube,
    /// Made when the first dive needs it.
    top: Option<Fractional>,
    may_refute: bool,
    attempts: u64,
}

impl<'a> Scout<'a> {
    pub(crate) fn new(job: Enumeration<'a>, cube: &'a Cube) -> Scout<'a> {
        Scout {
            job: Enumeration { symmetries: &[], unique: false, ..job },
            cube,
            top: None,
            may_refute: true,
            attempts: 0,
        }
    }

    /// Whether fractional queens refute the board within about `budget`, in the splitter's units.
    pub(crate) fn refutes(&mut self, budget: u64) -> Result<bool> {
        if !self.may_refute {
            return Ok(false);
        }
        let visits = (budget * VISITS_A_PROBE) as usize;
        let relaxation =
            refutation::attempt(self.job.board, self.cube, visits, &self.job.control.stop)?;
        self.may_refute = matches!(relaxation, Relaxation::Undecided);
        let refuted = matches!(relaxation, Relaxation::Refuted(_));
        self.job.control.record(crate::Stats { refuted: refuted.into(), ..Default::default() });
        Ok(refuted)
    }

    /// Spends about `budget`, in the splitter's units.
    pub(crate) fn round(&mut self, budget: u64) -> Result<Scouted> {
        if self.refutes(budget / 8)? {
            return Ok(Scouted::Impossible);
        }
        let (job, control) = (self.job, self.job.control);
        let top = &*match &mut self.top {
            Some(top) => top,
            none => none.insert(super::prepare(self.cube, &control.stop)?),
        };
        let attempt = |number: u64, stop: &Stop| {
            let style = STYLES[number as usize % STYLES.len()];
            let dive = super::dive(top, style, &mut Rng::with_seed(number), stop)?;
            let (mut work, mut found) = (0, None);
            let pace = &mut |done: u64| {
                work = done;
                Ok(if done > CUBE_WORK { Flow::Break(()) } else { Flow::Continue(()) })
            };
            let job = Enumeration { control: &control.aside(stop), ..job };
            let _either_way = job.list(dive.cube.into_iter().collect(), pace, &mut |columns| {
                found = Some(columns.to_vec());
                Ok(Flow::Break(()))
            })?;
            Ok((found, dive.work + work))
        };
        let (mut spent, mut found) = (0, None);
        let _always_breaks = pool::map(
            control,
            (self.attempts..).map(Ok),
            || attempt,
            |(board, work)| {
                (self.attempts, spent, found) = (self.attempts + 1, spent + work + 1, board);
                Ok(if found.is_some() || spent >= budget {
                    Flow::Break(())
                } else {
                    Flow::Continue(())
                })
            },
        )?;
        Ok(found.map_or(Scouted::Nothing, Scouted::Found))
    }
}
