//! One model of a reply, and whether it satisfies a formula.

use crate::problem::Lit;
use crate::runtime::quoted;
use crate::{Error, Result};
use itertools::Itertools;

/// One model, which may leave variables out.
#[derive(Debug, Default)]
pub(crate) struct Model {
    /// The true square variables, ascending.
    pub(crate) true_squares: Vec<Lit>,
    /// All its literals, in the order of their variables.
    pub(crate) literals: Vec<i64>,
    /// The highest variable that it gives a value.
    pub(crate) highest: u64,
    /// The line where it starts.
    pub(crate) line: usize,
}

impl Model {
    /// Refuses it if it has a variable past a formula's number of `variables`.
    pub(crate) fn confirm_within(&self, variables: u64) -> Result<()> {
        if self.highest <= variables {
            return Ok(());
        }
        Err(self
            .wrong(format_args!("has variable {}, and the formula only {variables}", self.highest)))
    }

    /// Refuses it if it makes every literal false in a formula's clause of this `number`.
    pub(crate) fn confirm_clause(&self, number: usize, clause: &[Lit]) -> Result<()> {
        if !clause.iter().all(|&literal| self.falsifies(literal)) {
            return Ok(());
        }
        let clause = quoted(&clause.iter().chain(&[0]).join(" "));
        Err(self.wrong(format_args!("falsifies clause {number} of the formula, {clause}")))
    }

    pub(super) fn wrong(&self, cause: impl std::fmt::Display) -> Error {
        Error::Wrong(format!("the model at line {} {cause}", self.line))
    }

    /// Whether it has the opposite of `literal`.
    fn falsifies(&self, literal: Lit) -> bool {
        let variable = u64::from(literal.unsigned_abs());
        // Nearly every model has every variable, each in its own place.
        let in_place =
            self.literals.get(variable as usize - 1).filter(|it| it.unsigned_abs() == variable);
        let search =
            || self.literals.get(self.literals.partition_point(|it| it.unsigned_abs() < variable));
        in_place.or_else(search) == Some(&-i64::from(literal))
    }
}
