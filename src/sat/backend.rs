//! The only file that names varisat. It keeps varisat 0.2.2's traps from the rest.
//!
//! - varisat has no interrupt, budget or statistics API, so all three ride on its native proof
//!   stream, which costs about 10%. Small cubes go without.
//! - Its DRAT writer panics on a clause added after a solve, so lemmas are read from the native
//!   stream too.
//! - Assumptions and failed cores are not offered: a core can be satisfiable.
//! - A `Solver` is not `Send`: build it in the worker.

use super::cnf::{Clauses, Lit};
use crate::{Error, Result, Stop};
use std::{cell::RefCell, io, rc::Rc};
use varisat::{ExtendFormula, ProofFormat};
use varisat_internal_proof::{ProofStep, binary_format::Parser};

/// What to do with the proof stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Watch {
    /// Nothing: a solve cannot be stopped.
    Nothing,
    /// Poll the stop switch.
    Stop,
    /// Poll it, and give up after this many bytes of proof: the same budget on every machine.
    Budget(u64),
    /// Poll it, and keep the stream for [`Solver::lemmas`].
    Lemmas,
}

pub(crate) enum Answer {
    /// The true variables among those asked for, ascending.
    Model(Vec<Lit>),
    Unsatisfiable,
    OutOfBudget,
}

struct Tap {
    stop: Stop,
    budget: u64,
    kept: Option<Rc<RefCell<Vec<u8>>>>,
}

impl io::Write for Tap {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget = self.budget.saturating_sub(bytes.len() as u64);
        if self.budget == 0 || self.stop.check().is_err() {
            // Not `ErrorKind::Interrupted`, which varisat's `BufWriter` would retry for ever.
            return Err(io::Error::other("stopped"));
        }
        if let Some(kept) = &self.kept {
            kept.borrow_mut().extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) struct Solver {
    inner: varisat::Solver<'static>,
    watch: Watch,
    stop: Stop,
    kept: Option<Rc<RefCell<Vec<u8>>>>,
    clause: Vec<varisat::Lit>,
}

impl Solver {
    pub(crate) fn new(watch: Watch, stop: &Stop) -> Solver {
        let mut inner = varisat::Solver::new();
        let kept = (watch == Watch::Lemmas).then(Rc::default);
        if watch != Watch::Nothing {
            let budget = if let Watch::Budget(bytes) = watch { bytes } else { u64::MAX };
            inner.write_proof(
                Tap { stop: stop.clone(), budget, kept: kept.clone() },
                ProofFormat::Varisat,
            );
        }
        Solver { inner, watch, stop: stop.clone(), kept, clause: Vec::new() }
    }

    /// Solves, and reports on the first `variables`. After an error or
    /// [`Answer::OutOfBudget`] the solver must be dropped.
    pub(crate) fn solve(&mut self, variables: usize) -> Result<Answer> {
        match self.inner.solve() {
            Ok(false) => Ok(Answer::Unsatisfiable),
            Ok(true) => {
                // The model is gone once a clause is added, so it is read here.
                let model = self
                    .inner
                    .model()
                    .ok_or_else(|| Error::Internal("varisat gave no model".into()))?;
                let chosen =
                    model.iter().filter(|lit| lit.is_positive() && lit.index() < variables);
                Ok(Answer::Model(chosen.map(|lit| lit.to_dimacs() as Lit).collect()))
            }
            Err(error) => {
                self.stop.check()?;
                match self.watch {
                    Watch::Budget(_) => Ok(Answer::OutOfBudget),
                    _ => Err(Error::Internal(format!("varisat failed: {error}"))),
                }
            }
        }
    }

    /// Visits the clauses derived since the last call, each with whether a conflict taught it.
    /// Each follows by unit propagation from the formula and those before it. A refutation found
    /// while loading leaves no lemma, so the caller ends a proof itself.
    pub(crate) fn lemmas(&mut self, mut visit: impl FnMut(&[Lit], bool)) -> Result<()> {
        // varisat flushes at the end of each solve, so the stream ends on a whole step.
        let bytes: Vec<u8> = self.kept.as_ref().map(|kept| kept.take()).unwrap_or_default();
        let (mut rest, mut parser, mut lemma) = (&bytes[..], Parser::default(), Vec::new());
        while !rest.is_empty() {
            match parser.parse_step(&mut rest).map_err(|error| {
                Error::Internal(format!("varisat's proof is unreadable: {error}"))
            })? {
                ProofStep::AtClause { clause, propagation_hashes, .. } => {
                    lemma.clear();
                    lemma.extend(clause.iter().map(|lit| lit.to_dimacs() as Lit));
                    // A step with one hash only shortens a clause.
                    visit(&lemma, propagation_hashes.len() > 1);
                }
                // Units on the top level follow by propagation, so a checker finds them itself.
                _ => continue,
            }
        }
        Ok(())
    }
}

impl Clauses for Solver {
    fn add(&mut self, clause: &[Lit]) {
        debug_assert!(!clause.contains(&0), "varisat turns literal 0 into garbage");
        self.clause.clear();
        self.clause.extend(clause.iter().map(|&lit| varisat::Lit::from_dimacs(lit as isize)));
        self.inner.add_clause(&self.clause);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;
    use std::time::Duration;

    fn pigeonhole(holes: Lit, watch: Watch, stop: &Stop) -> Solver {
        let mut solver = Solver::new(watch, stop);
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
        let stop = Stop::after(Duration::from_millis(30));
        assert!(matches!(pigeonhole(16, Watch::Stop, &stop).solve(0), Err(Error::TimedOut)));
        assert!(matches!(
            pigeonhole(16, Watch::Budget(100_000), &Stop::new()).solve(0),
            Ok(Answer::OutOfBudget)
        ));
    }

    #[test]
    fn a_refutation_has_conflicts_and_ends_in_the_empty_clause() {
        let mut solver = pigeonhole(4, Watch::Lemmas, &Stop::new());
        assert!(matches!(solver.solve(0), Ok(Answer::Unsatisfiable)));
        let mut lemmas = vec![];
        solver.lemmas(|lemma, conflict| lemmas.push((lemma.len(), conflict))).unwrap();
        assert!(lemmas.iter().filter(|lemma| lemma.1).count() > 4);
        assert_eq!(lemmas.last().unwrap().0, 0);
    }
}
