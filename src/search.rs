//! Solving and counting with any engine.

use crate::control::{Control, Monitor};
use crate::oracle::{self, position::Position};
use crate::sat::{self, board::Board, encode::Encoding, engine::Tuned};
use crate::solution::Sink;
use crate::{Amo, Error, Problem, Result, Solution, Stop, limits, rules, sorted};
use std::{ops::ControlFlow, sync::Arc};

/// What finds the solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// varisat, on cubes, with symmetry and all threads.
    #[default]
    Sat,
    /// varisat in the textbook loop: the classic formula, one solver, no cubes and no symmetry.
    Plain,
    /// Native backtracking; counts use the vector kernel and all threads.
    Backtrack,
    /// Every permutation, filtered. Refused past 11 open rows.
    Permutation,
    /// An external solver's command line, run with no shell. `{cnf}` and `{out}` stand for the
    /// formula's file and a result file.
    External(String),
}

/// How to search. The options apply to any number of problems.
///
/// ```
/// use nqueens_sat::{Problem, Search};
/// let eight = Problem::new(8)?;
/// assert_eq!(Search::new().unique(true).count(&eight)?, 12);
/// let first = Search::new().sort(true).limit(1).solutions(&eight)?;
/// assert_eq!(first[0].columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    pub(crate) engine: Engine,
    pub(crate) amo: Amo,
    pub(crate) unique: bool,
    pub(crate) sort: bool,
    pub(crate) limit: Option<u64>,
    pub(crate) control: Control,
}

/// Tells whether a board is the one that stands for its class.
pub(crate) type IsLeast = Box<dyn Fn(&[u32]) -> bool>;

impl Search {
    /// Every solution, from [`Engine::Sat`] on all cores.
    pub fn new() -> Search {
        Search::default()
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Search {
        Search { engine, ..self }
    }

    /// Chooses the at-most-one encoding of the SAT engines.
    pub fn amo(self, amo: Amo) -> Search {
        Search { amo, ..self }
    }

    /// Keeps only the lexicographically least board of each class, under the symmetries that map
    /// the given queens and the open squares onto themselves.
    pub fn unique(self, unique: bool) -> Search {
        Search { unique, ..self }
    }

    /// Lists in lexicographic order. Otherwise the order is the engine's own, which is the same on
    /// every run and for every number of threads.
    pub fn sort(self, sort: bool) -> Search {
        Search { sort, ..self }
    }

    /// Lists only the first `limit` solutions of that order. Counts ignore it.
    pub fn limit(self, limit: u64) -> Search {
        Search { limit: Some(limit), ..self }
    }

    /// Sets the number of worker threads, from 1 to 1024.
    pub fn threads(mut self, threads: usize) -> Search {
        self.control.threads = threads;
        self
    }

    /// Lets `stop` end the search.
    pub fn stop(mut self, stop: Stop) -> Search {
        self.control.stop = stop;
        self
    }

    #[doc(hidden)]
    pub fn monitor(mut self, monitor: Arc<Monitor>) -> Search {
        self.control.monitor = monitor;
        self
    }

    pub(crate) fn under(control: &Control) -> Search {
        Search { control: control.clone(), ..Search::default() }
    }

    /// Counts the solutions.
    pub fn count(&self, problem: &Problem) -> Result<u128> {
        self.check_threads()?;
        match self.engine {
            Engine::Sat => {
                let tuned = Tuned::new(problem, self.unique, self.amo, &self.control);
                tuned.count(tuned.roots()?)
            }
            Engine::Backtrack => oracle::counter::count(problem, self.unique, &self.control),
            _ => {
                sat::engine::countable(&Board::new(problem))?;
                let mut total: u128 = 0;
                let _never_breaks = self.list(problem, &mut |columns| {
                    total += 1;
                    rules::confirm(problem, columns).map(ControlFlow::Continue)
                })?;
                Ok(total)
            }
        }
    }

    /// Passes each solution to `visit` as it is found, until `visit` breaks.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search};
    /// use std::ops::ControlFlow;
    /// let mut rows = 0;
    /// Search::new().for_each(&Problem::new(1000)?, |solution| {
    ///     rows = solution.columns().len();
    ///     ControlFlow::Break(())
    /// })?;
    /// assert_eq!(rows, 1000);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn for_each(
        &self,
        problem: &Problem,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_threads()?;
        let mut wanted = self.limit.unwrap_or(u64::MAX);
        if wanted == 0 {
            return Ok(());
        }
        let mut judge = |columns: &[u32]| {
            let flow = visit(Solution::from_engine(problem, columns.to_vec())?);
            wanted -= 1;
            Ok(if wanted == 0 { ControlFlow::Break(()) } else { flow })
        };
        if self.sort {
            sorted::list(self, problem, &mut judge)
        } else {
            self.list(problem, &mut judge)
        }
        .map(drop)
    }

    /// Collects the solutions.
    pub fn solutions(&self, problem: &Problem) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        self.for_each(problem, |solution| {
            solutions.push(solution);
            ControlFlow::Continue(())
        })?;
        Ok(solutions)
    }

    /// The engine's boards in its own order, not yet judged, with no limit.
    pub(crate) fn list(&self, problem: &Problem, sink: &mut Sink) -> Result<ControlFlow<()>> {
        let (control, encoding) =
            (&self.control, Encoding { amo: self.amo, ..Encoding::default() });
        if self.engine == Engine::Sat {
            return Tuned::new(problem, self.unique, self.amo, control).list(sink);
        }
        let is_least = self.is_least(problem)?;
        let sink = &mut |columns: &[u32]| {
            if is_least(columns) { sink(columns) } else { Ok(ControlFlow::Continue(())) }
        };
        match &self.engine {
            Engine::Sat | Engine::Plain => {
                sat::engine::list_plain(problem, encoding, control, sink)
            }
            Engine::External(command) => {
                crate::external::list(problem, command, self.amo, control, sink)
            }
            Engine::Backtrack | Engine::Permutation => {
                let list = if self.engine == Engine::Backtrack {
                    oracle::backtrack::list
                } else {
                    oracle::permutation::list
                };
                Position::new(problem)?.map_or(Ok(ControlFlow::Continue(())), |position| {
                    list(&position, &control.stop, sink)
                })
            }
        }
    }

    /// Each side filters with its own symmetry code, so that one bug cannot fool both.
    pub(crate) fn is_least(&self, problem: &Problem) -> Result<IsLeast> {
        Ok(match self.engine {
            _ if !self.unique => Box::new(|_| true),
            Engine::Backtrack | Engine::Permutation => {
                let group = Position::new(problem)?
                    .map(|position| oracle::symmetry::group(&position))
                    .unwrap_or_default();
                Box::new(move |columns| oracle::symmetry::is_least(&group, columns))
            }
            _ => {
                let symmetries = sat::symmetry::symmetries(&Board::new(problem));
                Box::new(move |columns| sat::engine::is_least(&symmetries, columns))
            }
        })
    }

    fn check_threads(&self) -> Result<()> {
        match self.control.threads {
            1..=limits::THREADS => Ok(()),
            threads => Err(Error::Limit(format!(
                "cannot use {threads} threads: choose from 1 to {}",
                limits::THREADS
            ))),
        }
    }
}
