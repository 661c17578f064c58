//! Finds the engine that will end a count first.
//!
//! Random probes predict the native counters' work well. Nothing predicts that of the `sat` engine,
//! which may refute in a moment what would take them years. So unless the solutions alone are too
//! many for it, it gets a trial, and goes on for as long as it seems to be the nearer to its end.
//! All this is measured in work, so one machine always makes the same choice.

use super::Search;
use crate::encode::board::Board;
use crate::oracle::{forecast, position::Position};
use crate::problem::division::{Assignment, Prefix};
use crate::problem::shard::Shard;
use crate::runtime::Context;
use crate::runtime::schedule::{MILLISECOND, Schedule, Turn};
use crate::sat::portfolio::difficulty::Difficulty;
use crate::sat::tree::scope::Scope;
use crate::{Engine, Error, Problem, Result};

/// A count that ends within this is not worth a forecast.
const FIRST_TRY: u64 = 4 * MILLISECOND;
/// The work of a rough forecast. A long count gets a better one, for a part of its own work.
const ROUGH_FORECAST: f64 = 4.0 * MILLISECOND as f64;
const FORECAST_PART: f64 = 0.01;
const MAX_FORECAST_WORK: f64 = 300.0 * MILLISECOND as f64;
/// The `sat` engine needs at least this for each model.
const WORK_PER_MODEL: f64 = 8_000.0;
/// Its trial is this part of the native counter's work, and has this many turns.
const TRIAL_PART: f64 = 0.2;
const TRIAL_TURNS: f64 = 4.0;
/// A trial whose work will be thrown away is no longer than this.
const MAX_DRY_RUN_WORK: f64 = 1_000.0 * MILLISECOND as f64;
/// An engine that has taken this many times the native counter's predicted work was misjudged.
const OVERRUN: f64 = 3.0;

impl Search {
    /// The count, by whichever engine ends first.
    pub(super) fn count_by_quickest(&self, problem: &Problem) -> Result<u128> {
        let Some(position) = Position::countable(problem)? else {
            return self.clone().engine(Engine::Backtrack).count(problem);
        };
        let first_try = &mut Prefix::default();
        if let Some(count) =
            self.count_natively(Engine::Backtrack, problem, FIRST_TRY, first_try)?
        {
            return Ok(count);
        }
        let sat = self.sat_engine(problem);
        let mut trial =
            Trial::new(self, sat.counting(&Board::new(problem).countable()?, Scope::default())?);
        let mut native = match trial.against_the_natives(&position, true, f64::INFINITY)? {
            Winner::Sat(count) => return Ok(count),
            Winner::Native(native) => native,
        };
        let mut done = Prefix::default();
        loop {
            let allowed = (OVERRUN * native.work) as u64;
            if let Some(count) =
                self.count_natively(native.engine.clone(), problem, allowed, &mut done)?
            {
                return Ok(count);
            }
            native.work *= OVERRUN;
            if let Some(count) = trial.race(&native, f64::INFINITY)? {
                return Ok(count);
            }
        }
    }

    /// The engine that seems quickest, for a job that cannot change engines on its way.
    pub(crate) fn quickest_engine(&self, problem: &Problem, may_join: bool) -> Result<Engine> {
        let Ok(Some(position)) = Position::countable(problem) else { return Ok(Engine::Sat) };
        // Its progress is read from a monitor of its own.
        let unseen = Search::under(&Context::new(
            Some(self.context.threads),
            self.context.stop.clone(),
            Default::default(),
        ));
        let sat = unseen.sat_engine(problem);
        let mut trial =
            Trial::new(&unseen, sat.counting(&Board::new(problem).countable()?, Scope::default())?);
        let Winner::Native(native) =
            trial.against_the_natives(&position, may_join, MAX_DRY_RUN_WORK)?
        else {
            return Ok(Engine::Sat);
        };
        let was_cut_short = trial.spent >= MAX_DRY_RUN_WORK;
        let may_win = was_cut_short
            && (trial.work_left() < native.work
                || Difficulty::is_tight(problem, &self.context.stop)?);
        Ok(if may_win { Engine::Sat } else { native.engine })
    }

    /// Goes on from the units that are `done`, and gives up after the `allowed` work.
    fn count_natively(
        &self,
        engine: Engine,
        problem: &Problem,
        allowed: u64,
        done: &mut Prefix,
    ) -> Result<Option<u128>> {
        self.context.start_engine(engine.name());
        let search = self.clone().stop(self.context.stop.allowing(allowed));
        let start = *done;
        let report = &mut |prefix| {
            *done = prefix;
            Ok(())
        };
        let assignment = Assignment { shard: Shard::WHOLE, start, report: Some(report) };
        let counted = engine.method().count_units(&search, problem, assignment);
        self.context.stop.unless_timed_out(counted.map(|whole| whole.count))
    }
}

/// The quicker native counter, as it is predicted.
struct Native {
    engine: Engine,
    work: f64,
    classes: f64,
}

impl Native {
    fn predict(
        position: &Position,
        may_join: bool,
        effort: f64,
        context: &Context,
    ) -> Result<Native> {
        let counter = forecast::of_counter(position, effort, context)?;
        let join = if may_join { forecast::of_join(position, effort, context)? } else { None };
        let join = join.filter(|&work| work < counter.work);
        Ok(Native {
            engine: if join.is_some() { Engine::Join } else { Engine::Backtrack },
            work: join.unwrap_or(counter.work).max(FIRST_TRY as f64),
            classes: counter.boards,
        })
    }
}

enum Winner {
    /// With its count.
    Sat(u128),
    Native(Native),
}

/// The `sat` engine's count, as far as it has come.
struct Trial<'a> {
    search: &'a Search,
    counting: Schedule<'a, u128>,
    spent: f64,
    /// The fraction of its tree.
    done: f64,
}

impl<'a> Trial<'a> {
    fn new(search: &'a Search, counting: Schedule<'a, u128>) -> Trial<'a> {
        Trial { search, counting, spent: 0.0, done: 0.0 }
    }

    fn work_left(&self) -> f64 {
        self.spent * (1.0 - self.done) / self.done
    }

    fn advance(&mut self, work: u64) -> Result<Option<u128>> {
        let context = &self.search.context;
        context.start_engine(Engine::Sat.name());
        context.advance(self.done);
        let before = context.monitor.done();
        match self.counting.advance(work)? {
            Turn::Worked(work) | Turn::Promising(work) => self.spent += work as f64,
            Turn::Settled(count) => return Ok(Some(count)),
            Turn::Retired => return Err(Error::Internal("every search of a count gave up".into())),
        }
        self.done += context.monitor.done() - before;
        Ok(None)
    }

    /// Runs the trial, for no more than `most` work.
    fn against_the_natives(
        &mut self,
        position: &Position,
        may_join: bool,
        most: f64,
    ) -> Result<Winner> {
        if let Some(count) = self.advance(FIRST_TRY)? {
            return Ok(Winner::Sat(count));
        }
        let mut effort = ROUGH_FORECAST;
        loop {
            let native = Native::predict(position, may_join, effort, &self.search.context)?;
            if let Some(count) = self.race(&native, most)? {
                return Ok(Winner::Sat(count));
            }
            let worthwhile = (FORECAST_PART * native.work).min(MAX_FORECAST_WORK);
            if worthwhile < 2.0 * effort {
                return Ok(Winner::Native(native));
            }
            effort = worthwhile;
        }
    }

    /// Goes on while it may beat `native`, for no more than `most` work in all.
    fn race(&mut self, native: &Native, most: f64) -> Result<Option<u128>> {
        let trial = TRIAL_PART * native.work;
        while native.classes * WORK_PER_MODEL < native.work
            && self.spent < most.min(OVERRUN * native.work)
            && (self.spent < trial || self.work_left() < native.work)
        {
            let turn = (trial / TRIAL_TURNS).min(most - self.spent).max(MILLISECOND as f64);
            if let Some(count) = self.advance(turn as u64)? {
                return Ok(Some(count));
            }
        }
        Ok(None)
    }
}
