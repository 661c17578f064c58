//! Has dives and an exact count take turns. Dives are weak where solutions are few, and there the
//! count is quick.

use super::Estimate;
use super::sums::{MIN_DIVES, Sums};
use crate::encode::cube::Cube;
use crate::problem::{mean_field, rules::Rules};
use crate::runtime::schedule::{MILLISECOND, Schedule, Turn, Weight};
use crate::runtime::{Flow, limits};
use crate::sat::heuristics::dives::weighted::{Effort, WeightedDives};
use crate::sat::job::Job;
use crate::sat::tree::scope::Scope;
use crate::search::heat::Counts;
use crate::{Error, Problem, Result, Search};
use std::cell::{Cell, RefCell};

/// The count has the first turn, and one that ends within it is a better answer than an estimate.
const MIN_TURN: u64 = 120 * MILLISECOND;
/// Dives that are worth fewer effective ones after a fair try are given up.
const HOPELESS_DIVES: f64 = 30.0;
/// The count then goes on alone, until it has had this much work.
const MAX_COUNTING: u64 = 15_000 * MILLISECOND;
/// With more solutions expected, the count uses its turns only where dives are weak.
const COUNTABLE_SOLUTIONS: f64 = 1e8;
/// The least work that a count takes for each solution.
const WORK_PER_SOLUTION: f64 = 30.0;

/// How the dives are doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outlook {
    Promising,
    Weak,
    Hopeless,
}

impl Search {
    /// Estimates to within the fraction `error`. `cube` has the open squares of `problem`. The count
    /// adds each board to `by_square`, if that is wanted.
    pub(super) fn dive_or_count(
        &self,
        problem: &Problem,
        cube: &Cube,
        error: f64,
        sums: &mut Sums,
        by_square: Option<&RefCell<Counts>>,
    ) -> Result<Estimate> {
        let quiet = self.without_progress();
        let engine = quiet.sat_engine(problem);
        if engine.is_refuted(cube)? || (cube.rows > 0 && cube.open.is_empty()) {
            return Ok(Estimate::exactly(0));
        }
        let outlook = &Cell::new(Outlook::Promising);
        let rules = &Rules::new(problem);
        let mut tally = by_square
            .map(|counts| (counts, move |columns: &[u32]| counts.borrow_mut().add(rules, columns)));
        let mut schedule = Schedule::new(MIN_TURN);
        if !self.always_dive && cube.open.len() <= limits::COUNT_SQUARES {
            let expected = mean_field::solutions(&cube.open);
            let count = match &mut tally {
                None => engine.counting(cube, Scope::default())?,
                Some((counts, add)) => {
                    let mut listing = engine.listing(cube, add)?;
                    let total = |_| counts.borrow().solutions.into();
                    Schedule::of_one(move |work| Ok(listing.advance(work)?.map(total)))
                }
            };
            let mut counting = Counting { count, expected, offered: 0 };
            schedule.add(Weight::of(1), move |work| counting.advance(work, outlook.get()));
        }
        let mut diving = Diving {
            search: self,
            job: engine.job(),
            cube,
            error,
            sums,
            dives: None,
            effort: Effort::default(),
            progress: 0.0,
        };
        schedule.add(Weight::of(1), move |work| diving.advance(work, outlook));

        match schedule.finish(&self.context.stop) {
            Ok(Some(estimate)) => Ok(estimate),
            Ok(None) => sums.estimate(None),
            Err(stopped @ (Error::TimedOut | Error::Interrupted)) => sums.estimate(Some(stopped)),
            Err(error) => Err(error),
        }
    }
}

struct Counting<'a> {
    count: Schedule<'a, u128>,
    /// About how many solutions there are.
    expected: f64,
    /// The work of its turns so far, whether it used them or not.
    offered: u64,
}

impl Counting<'_> {
    fn advance(&mut self, mut work: u64, dives: Outlook) -> Result<Turn<Estimate>> {
        if dives == Outlook::Hopeless {
            work = work.min(MAX_COUNTING.saturating_sub(self.offered));
            if work == 0 {
                return Ok(Turn::Retired);
            }
        }
        self.offered = self.offered.saturating_add(work);
        let within_reach = COUNTABLE_SOLUTIONS.min(self.offered as f64 / WORK_PER_SOLUTION);
        if dives == Outlook::Promising && self.expected >= within_reach {
            return Ok(Turn::Worked(work));
        }
        Ok(self.count.advance(work)?.map(Estimate::exactly))
    }
}

struct Diving<'a> {
    search: &'a Search,
    job: Job<'a>,
    cube: &'a Cube,
    error: f64,
    sums: &'a mut Sums,
    /// Made at the first turn, which may never come.
    dives: Option<WeightedDives<'a>>,
    effort: Effort,
    /// The fraction of the needed dives that is done.
    progress: f64,
}

impl Diving<'_> {
    fn advance(&mut self, allowed: u64, outlook: &Cell<Outlook>) -> Result<Turn<Estimate>> {
        let dives = match &mut self.dives {
            Some(dives) => dives,
            none => none.insert(WeightedDives::new(self.job, self.cube, self.search.seed)?),
        };
        let mut done = 0;
        dives.run(|draw| {
            done += draw.work;
            self.sums.add(&draw);
            self.effort.add(&draw);
            let progress = self.sums.progress(self.error);
            self.search.context.advance(progress - self.progress);
            self.progress = progress;
            outlook.set(match self.sums.effective_dives() {
                ..HOPELESS_DIVES if self.effort.is_fair_try() => Outlook::Hopeless,
                ..MIN_DIVES => Outlook::Weak,
                _ => Outlook::Promising,
            });
            let is_over = progress >= 1.0 || done >= allowed || outlook.get() == Outlook::Hopeless;
            Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
        })?;
        Ok(match outlook.get() {
            _ if self.progress >= 1.0 => Turn::Settled(self.sums.estimate(None)?),
            Outlook::Hopeless => Turn::Retired,
            Outlook::Promising | Outlook::Weak => Turn::Worked(done),
        })
    }
}
