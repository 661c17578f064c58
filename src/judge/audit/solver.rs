//! Asks varisat about somebody's formula, within a budget.

use super::cnf::Cnf;
use crate::Result;
use crate::encode::clauses::Clauses;
use crate::problem::Lit;
use crate::runtime::Context;
use crate::sat::varisat::{SolveResult, Varisat, Watch};
use itertools::Itertools;

/// The proof that one solver may write beyond its formula, in bytes: some seconds of search.
const BUDGET: u64 = 60_000_000;
/// After this many questions have each used up a whole budget, no more are asked.
const HARD_QUESTIONS: usize = 2;

pub(super) enum Found {
    /// The true variables, ascending.
    Model(Vec<Lit>),
    NoModel,
    TooHard,
}

pub(super) struct Solver<'a> {
    cnf: &'a Cnf,
    /// The last variable that a question may have.
    highest: usize,
    context: &'a Context,
    /// Loaded when it is first needed.
    loaded: Option<Varisat<'a>>,
    /// Clauses beyond the formula's, kept for the next varisat.
    added: Vec<Vec<Lit>>,
    hard_questions: usize,
}

impl<'a> Solver<'a> {
    pub(super) fn new(cnf: &'a Cnf, highest: usize, context: &'a Context) -> Solver<'a> {
        Solver { cnf, highest, context, loaded: None, added: vec![], hard_questions: 0 }
    }

    /// Looks for a model that has `literals`.
    pub(super) fn ask(&mut self, literals: &[Lit]) -> Result<Found> {
        while self.hard_questions < HARD_QUESTIONS {
            let is_fresh = self.loaded.is_none();
            match self.varisat().solve(literals)? {
                SolveResult::Model(model) => return Ok(Found::Model(model.to_vec())),
                SolveResult::Unsatisfiable => return Ok(Found::NoModel),
                SolveResult::OutOfBudget => self.loaded = None,
            }
            // Otherwise earlier questions used up the budget, and this one deserves another.
            if is_fresh {
                self.hard_questions += 1;
                break;
            }
        }
        Ok(Found::TooHard)
    }

    /// In how many ways models set `variables`, up to `most`. `None` if that is too hard.
    pub(super) fn count(mut self, variables: &[Lit], most: u128) -> Result<Option<u128>> {
        for found in 0..most {
            let model = match self.ask(&[])? {
                Found::Model(model) => model,
                Found::NoModel => return Ok(Some(found)),
                Found::TooHard => return Ok(None),
            };
            let opposite = |&it: &Lit| if model.binary_search(&it).is_ok() { -it } else { it };
            let blocking = variables.iter().map(opposite).collect_vec();
            self.varisat().add(&blocking);
            self.added.push(blocking);
        }
        Ok(Some(most))
    }

    fn varisat(&mut self) -> &mut Varisat<'a> {
        self.loaded.get_or_insert_with(|| {
            // Each model is written to the proof too, and many may be asked for.
            let budget = BUDGET + 20_000 * self.highest as u64 + 50 * self.cnf.clauses.len() as u64;
            let mut varisat = Varisat::new(self.highest, Watch::of(self.context).within(budget));
            self.cnf.clauses.iter().for_each(|clause| varisat.add(clause));
            self.added.iter().for_each(|clause| varisat.add(clause));
            varisat.declare(self.highest);
            varisat
        })
    }
}
