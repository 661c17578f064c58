//! What a judge has found out about its problem, so that a class of answers costs one count.

use super::Judge;
use crate::problem::published;
use crate::runtime::Flow;
use crate::search::reference::{self, Source, Truth};
use crate::{Result, Solution};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A formula is tried on every solution while there are at most this many, and otherwise on a sample.
const TRIED_SOLUTIONS: u128 = 100_000;
pub(crate) const SAMPLED_SOLUTIONS: u64 = 200;

/// Shared by a judge's clones. The arrays are for boards and for classes.
#[derive(Debug, Default)]
pub(crate) struct Truths {
    counts: [Memo<Option<u128>>; 2],
    solutions: [Memo<Arc<Truth<Vec<Solution>>>>; 2],
    /// Who has found that there is no solution.
    unsolvable: OnceLock<Source>,
}

/// A value that is computed once. Threads that ask meanwhile wait, and an error is not kept.
#[derive(Debug)]
struct Memo<T>(Mutex<Option<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(Mutex::new(None))
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some(value) => Ok(value.clone()),
            None => Ok(kept.insert(compute()?).clone()),
        }
    }
}

impl Judge {
    /// The oracle's count of the classes or the boards. `None` if that would take too much work.
    pub(crate) fn count(&self, unique: bool) -> Result<Option<u128>> {
        let memo = &self.truths.counts[usize::from(unique)];
        memo.get(|| reference::count(self.problem(), unique, &self.context))
    }

    /// The oracle's count, or else the published one.
    pub(crate) fn known_count(&self, unique: bool) -> Result<Option<Truth<u128>>> {
        if let Some(value) = self.count(unique)? {
            return Ok(Some(Truth { value, source: Source::Oracle }));
        }
        let source = Source::Published(published::source(self.problem(), unique));
        Ok(published::count(self.problem(), unique).map(|value| Truth { value, source }))
    }

    /// The solutions that a formula is tried on.
    pub(crate) fn tried_solutions(&self) -> Result<Arc<Truth<Vec<Solution>>>> {
        let Judge { unique, context, truths, .. } = self;
        truths.solutions[usize::from(*unique)].get(|| {
            reference::solutions(
                self.problem(),
                *unique,
                TRIED_SOLUTIONS,
                SAMPLED_SOLUTIONS,
                context,
            )
            .map(Arc::new)
        })
    }

    /// As [`reference::search`], on the judge's problem.
    pub(crate) fn search(
        &self,
        known: usize,
        mut visit: impl FnMut(&[u32]) -> Flow,
    ) -> Result<Option<Source>> {
        if let Some(&source) = self.truths.unsolvable.get() {
            return Ok(Some(source));
        }
        let mut is_solvable = false;
        let saw_all = reference::search(self.problem(), known, &self.context, |columns| {
            is_solvable = true;
            visit(columns)
        })?;
        if let Some(source) = saw_all.filter(|_| !is_solvable) {
            self.truths.unsolvable.get_or_init(|| source);
        }
        Ok(saw_all)
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::{Judge, verdict::Outcome};
    use crate::{Problem, Stop};

    #[test]
    fn a_count_is_made_once_for_a_judge_and_its_clones() {
        let judge = Judge::new(Problem::new(12).unwrap());
        let idle = judge.clone().stop(Stop::new().allowing(0));
        assert_eq!(idle.check("14200".as_bytes()).unwrap().outcome, Outcome::Unverified);
        assert_eq!(judge.check("14200".as_bytes()).unwrap().outcome, Outcome::Right);
        let idle = judge.stop(Stop::new().allowing(0));
        assert_eq!(idle.check("14200".as_bytes()).unwrap().outcome, Outcome::Right);
    }
}
