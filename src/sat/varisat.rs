//! The only file that names varisat. It keeps varisat 0.2.2's traps from the rest.
//!
//! - varisat has no interrupt, budget or statistics API, so all three ride on its native proof
//!   stream, which costs about 10%. Small cubes go without.
//! - Its DRAT writer panics on a clause added after a solve, so lemmas are read from the native
//!   stream too.
//! - Failed cores are not offered: a core can be satisfiable, and is often not minimal.
//! - A variable that is first named after a solve can make `model()` panic, and assumptions
//!   outlive their solve. So [`Varisat::solve`] always sets them, on variables that exist.
//! - A `Solver` is not `Send`: build it in the worker.

use crate::encode::{Encoding, clauses::Clauses, cube::Cube};
use crate::problem::Lit;
use crate::runtime::{Context, Stats, limits};
use crate::{Error, Result, Stop};
use std::{cell::RefCell, io, rc::Rc};
use varisat::{ExtendFormula, ProofFormat};
use varisat_internal_proof::{ProofStep, binary_format::Parser};

/// Cubes with no more open squares are over too soon to be worth watching for a stop.
const UNWATCHED_SQUARES: usize = 100;

/// How a solver is run, and what its proof stream is watched for.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    pub(crate) stop: &'a Stop,
    /// Give up after this many bytes of proof: the same budget on every machine.
    pub(crate) budget: Option<u64>,
    pub(crate) conflicts: bool,
    /// Keep the learnt clauses for [`Varisat::lemmas`].
    pub(crate) lemmas: bool,
    /// varisat first tries each variable false, and so empties squares one by one. With every
    /// literal negated it places queens instead, which settles a small cube in fewer steps.
    pub(crate) places_queens: bool,
}

impl<'a> Watch<'a> {
    pub(crate) fn of(context: &'a Context) -> Watch<'a> {
        let conflicts = context.monitor.wants_conflicts;
        Watch { stop: &context.stop, budget: None, conflicts, lemmas: false, places_queens: false }
    }

    pub(crate) fn within(self, budget: u64) -> Watch<'a> {
        Watch { budget: Some(budget), ..self }
    }
}

pub(crate) enum SolveResult<'a> {
    /// The true variables among those asked for, ascending.
    Model(&'a [Lit]),
    Unsatisfiable,
    OutOfBudget,
}

/// What has been read from the proof stream.
#[derive(Default)]
struct Learnt {
    conflicts: u64,
    lemmas: Vec<Vec<Lit>>,
}

/// Takes the proof stream. It ends a solve by failing to write.
struct Tap {
    stop: Stop,
    budget: u64,
    learnt: Option<Rc<RefCell<Learnt>>>,
    keeps_lemmas: bool,
    /// The start of a step whose end has not been written yet.
    unread: Vec<u8>,
}

impl io::Write for Tap {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget = self.budget.saturating_sub(bytes.len() as u64);
        if self.budget == 0 || self.stop.check().is_err() {
            // Not `ErrorKind::Interrupted`, which varisat's `BufWriter` would retry for ever.
            return Err(io::Error::other("stopped"));
        }
        let Some(learnt) = &self.learnt else { return Ok(bytes.len()) };
        self.unread.extend_from_slice(bytes);
        let mut learnt = learnt.borrow_mut();
        let mut parser = Parser::default();
        let mut rest = &self.unread[..];
        // The bytes after the last whole step.
        let mut left = rest.len();
        while left > 0
            && let Ok(step) = parser.parse_step(&mut rest)
        {
            left = rest.len();
            // A step with one hash only shortens a clause; a conflict has more.
            if let ProofStep::AtClause { clause, propagation_hashes: [_, _, ..], .. } = step {
                learnt.conflicts += 1;
                if self.keeps_lemmas && !clause.is_empty() {
                    learnt.lemmas.push(clause.iter().map(|lit| lit.to_dimacs() as Lit).collect());
                }
            }
        }
        self.unread.drain(..self.unread.len() - left);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Varisat<'a> {
    inner: varisat::Solver<'static>,
    watch: Watch<'a>,
    learnt: Option<Rc<RefCell<Learnt>>>,
    /// Models are reported on this many variables.
    reported: usize,
    stats: Stats,
    assuming: bool,
    /// -1 if varisat is given every literal negated, and otherwise 1.
    sign: Lit,
    literals: Vec<varisat::Lit>,
    model: Vec<Lit>,
}

impl<'a> Varisat<'a> {
    /// An empty solver whose models are reported on the first `reported` variables.
    pub(crate) fn new(reported: usize, watch: Watch<'a>) -> Varisat<'a> {
        Varisat::with_tap(reported, watch, true)
    }

    fn with_tap(reported: usize, watch: Watch<'a>, stoppable: bool) -> Varisat<'a> {
        let mut inner = varisat::Solver::new();
        let learnt = (watch.conflicts || watch.lemmas).then(Rc::default);
        if stoppable || learnt.is_some() || watch.budget.is_some() {
            let tap = Tap {
                stop: watch.stop.clone(),
                budget: watch.budget.unwrap_or(u64::MAX),
                learnt: learnt.clone(),
                keeps_lemmas: watch.lemmas,
                unread: Vec::new(),
            };
            inner.write_proof(tap, ProofFormat::Varisat);
        }
        Varisat {
            inner,
            watch,
            learnt,
            reported,
            stats: Stats::default(),
            assuming: false,
            sign: 1,
            literals: Vec::with_capacity(16),
            model: Vec::with_capacity(16),
        }
    }

    /// A fresh solver with the formula of `cube`.
    pub(crate) fn load(cube: &Cube, encoding: Encoding, watch: Watch<'a>) -> Result<Varisat<'a>> {
        let squares = cube.open.len();
        if squares > limits::COUNT_SQUARES {
            encoding.admit(encoding.size(cube, &[]).clauses)?;
        }
        let mut solver = Varisat::with_tap(squares, watch, squares > UNWATCHED_SQUARES);
        if watch.places_queens && !watch.lemmas && squares <= UNWATCHED_SQUARES {
            solver.sign = -1;
        }
        let size = encoding.write(cube, &[], &mut solver, watch.stop)?;
        let variables = size.variables as u64;
        let clauses = size.clauses as u64;
        solver.stats = Stats { cubes: 1, variables, clauses, ..Stats::default() };
        Ok(solver)
    }

    /// Makes variables 1 to `variables` exist, so that they can be assumed. Call it before solving.
    pub(crate) fn declare(&mut self, variables: usize) {
        debug_assert_eq!(self.stats.solver_calls, 0);
        (1..=variables as Lit).for_each(|variable| self.add(&[variable, -variable]));
    }

    /// After an error or [`SolveResult::OutOfBudget`] the solver must be dropped.
    pub(crate) fn solve(&mut self, assumptions: &[Lit]) -> Result<SolveResult<'_>> {
        let was_assuming = std::mem::replace(&mut self.assuming, !assumptions.is_empty());
        if was_assuming || self.assuming {
            self.convert(assumptions);
            self.inner.assume(&self.literals);
        }
        self.stats.solver_calls += 1;
        match self.inner.solve() {
            Ok(false) => Ok(SolveResult::Unsatisfiable),
            Ok(true) => {
                // The model is gone once a clause is added, so it is read here.
                let Some(model) = self.inner.model() else {
                    return Err(Error::Internal("varisat gave no model".into()));
                };
                let chosen = model.iter().filter(|lit| {
                    lit.is_positive() == (self.sign > 0) && lit.index() < self.reported
                });
                self.model.clear();
                self.model.extend(chosen.map(|lit| lit.index() as Lit + 1));
                self.stats.models += 1;
                Ok(SolveResult::Model(&self.model))
            }
            Err(error) => {
                self.watch.stop.check()?;
                match self.watch.budget {
                    Some(_) => Ok(SolveResult::OutOfBudget),
                    None => Err(Error::Internal(format!("varisat failed: {error}"))),
                }
            }
        }
    }

    pub(crate) fn stats(&self) -> Stats {
        let conflicts = self.learnt.as_ref().map_or(0, |learnt| learnt.borrow().conflicts);
        Stats { conflicts, ..self.stats }
    }

    /// The clauses that conflicts have taught. Each follows by unit propagation from the formula
    /// and those before it. The empty clause is not among them, so the caller ends a proof itself.
    /// varisat flushes its stream at the end of each solve, so none is missing.
    pub(crate) fn lemmas(self) -> Vec<Vec<Lit>> {
        self.learnt.map(|learnt| learnt.take().lemmas).unwrap_or_default()
    }

    #[inline]
    fn convert(&mut self, literals: &[Lit]) {
        debug_assert!(!literals.contains(&0), "varisat turns literal 0 into garbage");
        self.literals.clear();
        self.literals.extend(
            literals.iter().map(|&lit| varisat::Lit::from_dimacs((lit * self.sign) as isize)),
        );
    }
}

impl Clauses for Varisat<'_> {
    #[inline]
    fn add(&mut self, clause: &[Lit]) {
        self.convert(clause);
        self.inner.add_clause(&self.literals);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use std::time::Duration;

    fn pigeonhole(holes: Lit, watch: Watch) -> Varisat {
        let mut solver = Varisat::new(0, watch);
        for pigeon in 0..=holes {
            solver.add(&(1..=holes).map(|hole| pigeon * holes + hole).collect_vec());
            for (other, hole) in (0..pigeon).cartesian_product(1..=holes) {
                solver.add(&[-(pigeon * holes + hole), -(other * holes + hole)]);
            }
        }
        solver
    }

    #[test]
    fn a_long_solve_ends_at_a_deadline_or_a_budget() {
        let context = Context::default();
        let stop = &Stop::after(Duration::from_millis(30));
        let watch = Watch::of(&context);
        assert!(matches!(pigeonhole(16, Watch { stop, ..watch }).solve(&[]), Err(Error::TimedOut)));
        assert!(matches!(
            pigeonhole(16, watch.within(100_000)).solve(&[]),
            Ok(SolveResult::OutOfBudget)
        ));
    }

    #[test]
    fn a_refutation_longer_than_the_streams_buffer_has_a_lemma_for_each_conflict() {
        let context = Context::default();
        let mut solver = pigeonhole(6, Watch { lemmas: true, ..Watch::of(&context) });
        assert!(matches!(solver.solve(&[]), Ok(SolveResult::Unsatisfiable)));
        let conflicts = solver.stats().conflicts;
        assert!(conflicts > 300 && solver.lemmas().len() as u64 >= conflicts - 1);
    }

    #[test]
    fn assumptions_last_for_one_solve_and_may_name_unused_variables() {
        let context = Context::default();
        let mut solver = Varisat::new(3, Watch::of(&context));
        solver.declare(3);
        solver.add(&[1]);
        assert!(matches!(solver.solve(&[-1]), Ok(SolveResult::Unsatisfiable)));
        assert!(matches!(solver.solve(&[]), Ok(SolveResult::Model([1, ..]))));
        assert!(matches!(solver.solve(&[-2, 3]), Ok(SolveResult::Model([1, 3]))));
    }
}
