//! Judges a formula whose numbering nobody has stated.
//!
//! Any [`reading`] may acquit: if the formula's models under it are exactly the solutions, that is
//! a proof. But a right formula has faults under every wrong reading, so a reading convicts only if
//! the formula's [`links`] prove it. Otherwise the numbering is unknown, and the caller is asked.

mod links;
mod reading;
mod recovery;
#[cfg(test)]
mod tests;

use super::Audit;
use super::cnf::Cnf;
use super::solver::{Found, Solver};
use crate::encode::numbering::{Numbering, Variables};
use crate::judge::Judge;
use crate::judge::findings::Findings;
use crate::judge::verdict::Verdict;
use crate::problem::{Lit, rules};
use crate::runtime::Message;
use crate::runtime::{Flow, counted};
use crate::{Advice, Remedy, Result, decode};
use itertools::Itertools;
use links::{Fit, Links};
use reading::{Origin, Reading};
use std::cmp::Reverse;

/// A formula's models are counted if the problem has at most this many solutions.
const COUNTED_SOLUTIONS: u128 = 1_000;

/// A reading under which the clauses are at fault.
struct Failure {
    reading: Reading,
    fit: Fit,
    verdict: Verdict,
}

struct Inquiry<'a> {
    judge: &'a Judge,
    cnf: &'a Cnf,
    choices: Vec<Vec<Lit>>,
    tried: Vec<Variables>,
    /// The readings that the links do not support.
    unsupported: Vec<Reading>,
    /// The failure under the likeliest reading so far.
    failure: Option<Failure>,
}

pub(super) fn find_and_judge(judge: &Judge, cnf: &Cnf) -> Result<Verdict> {
    let problem = judge.problem();
    let choices = links::choices(cnf);
    let mut inquiry =
        Inquiry { judge, cnf, choices, tried: vec![], unsupported: vec![], failure: None };
    if let Some(acquittal) = inquiry.try_readings(Reading::named(cnf, problem))? {
        return Ok(acquittal);
    }
    // The author's own names outrank any other reading.
    if let Some(conviction) = inquiry.conviction()? {
        return Ok(conviction);
    }
    if let Some(acquittal) =
        inquiry.try_readings(Reading::usual(cnf, problem, &judge.context.stop)?)?
    {
        return Ok(acquittal);
    }
    judge.context.stop.check()?;
    let recovered = recovery::numberings(cnf, &inquiry.choices, problem)?;
    let recovered = recovered.into_iter().map(|it| Reading::new(Origin::Clauses, it));
    if let Some(acquittal) = inquiry.try_readings(recovered.collect())? {
        return Ok(acquittal);
    }
    match inquiry.conviction()? {
        Some(conviction) => Ok(conviction),
        None => inquiry.judge_by_one_model(),
    }
}

impl Inquiry<'_> {
    /// Audits under each reading that the links support, until the clauses hold under one.
    fn try_readings(&mut self, readings: Vec<Reading>) -> Result<Option<Verdict>> {
        let problem = self.judge.problem();
        for reading in readings {
            self.judge.context.stop.check()?;
            let mut orientations = reading.orientations(problem);
            orientations[1..].sort_by_cached_key(|it| it.misplaced_units(self.cnf, problem));
            let upright = &orientations[0];
            if self.tried.contains(&upright.variables) {
                continue;
            }
            self.tried.push(upright.variables.clone());
            self.judge.context.stop.check()?;
            let mut links =
                Links::among(&upright.members(), self.cnf, &self.choices, problem.size());
            let fit = Fit::new(&upright.variables, &mut links, &self.judge.context.stop)?;
            if !self.is_supported(upright, fit) {
                self.unsupported.extend(orientations);
                continue;
            }
            for reading in orientations {
                let verdict = self.audit(&reading)?;
                if verdict.faults == self.cnf.faults {
                    return Ok(Some(verdict));
                }
                self.keep_if_likelier(Failure { reading, fit, verdict });
            }
        }
        Ok(None)
    }

    fn is_supported(&self, reading: &Reading, fit: Fit) -> bool {
        if self.cnf.used.is_clear() {
            // No clause at all is a right formula for one square, in an encoding that needs no bit.
            return self.cnf.declared > 0 || self.judge.problem().size() != 1;
        }
        let is_square = |variable: usize| reading.variables.square(variable as Lit).is_some();
        fit.follows_lines()
            && (fit.is_telling()
                || self.cnf.used.ones().all(is_square)
                || self.spells_rows(reading))
    }

    /// Whether each row's variables are one of the formula's clauses.
    fn spells_rows(&self, reading: &Reading) -> bool {
        let rows = reading.variables.squares.iter().map(|&(it, square)| (square.row(), it));
        let rows = rows.into_group_map();
        !rows.is_empty() && rows.values().all(|row| self.choices.contains(row))
    }

    fn audit(&self, reading: &Reading) -> Result<Verdict> {
        let numbering = reading.describe(self.judge.problem());
        let mut verdict = Audit::new(self.judge, self.cnf, &reading.variables)?.run(&numbering)?;
        if reading.is_turned {
            verdict.note("warning", "the given queens and closed squares fit only after the board is turned or transposed: check which number is the row, and where the rows start");
        }
        Ok(verdict)
    }

    fn keep_if_likelier(&mut self, failure: Failure) {
        let likelihood = |Failure { reading, fit, .. }: &Failure| {
            (fit.score(), Reverse(reading.misplaced_units(self.cnf, self.judge.problem())))
        };
        if self.failure.as_ref().is_none_or(|kept| likelihood(&failure) > likelihood(kept)) {
            self.failure = Some(failure);
        }
    }

    /// The likeliest failure, if the formula proves that its reading is the one meant.
    fn conviction(&self) -> Result<Option<Verdict>> {
        let Some(Failure { reading, fit, verdict }) = &self.failure else { return Ok(None) };
        let is_proven = fit.pins_the_squares(self.judge.problem().size())
            || match reading.origin {
                Origin::Names => !self.has_another_board(reading),
                Origin::Usual(_) => {
                    (fit.is_telling() || self.uses_every_square(reading))
                        && !self.mixes_signs(reading)
                        && !self.has_another_board(reading)
                        && !self.may_be_right_if_renamed(reading)?
                }
                // It was made to fit the links, so a loose fit proves nothing.
                Origin::Clauses => false,
            };
        Ok(is_proven.then(|| verdict.clone()))
    }

    /// With fewer variables than squares, a formula may well be in another encoding.
    fn uses_every_square(&self, reading: &Reading) -> bool {
        let used = &self.cnf.used;
        used.is_clear() || reading.members().iter().all(|&it| used.contains(it as usize))
    }

    /// Whether most clauses over these variables have both signs, as in an order or a log encoding.
    /// A clause over squares either asks for a queen or keeps queens apart.
    fn mixes_signs(&self, reading: &Reading) -> bool {
        let is_square = |literal: &Lit| reading.variables.square(literal.abs()).is_some();
        let clauses = self.cnf.clauses.iter().filter(|clause| clause.iter().all(is_square));
        let mixed = clauses.counts_by(|clause| !clause.iter().map(|it| it.signum()).all_equal());
        mixed.get(&true) > mixed.get(&false)
    }

    /// Whether the formula makes a row's worth of choice among other variables. Then these may be
    /// only half of a board: "queen 3 is in row 5" has the same links as a formula with no
    /// diagonals.
    fn has_another_board(&self, reading: &Reading) -> bool {
        let size = self.judge.problem().size() as usize;
        let is_other = |&variable: &Lit| reading.variables.square(variable).is_none();
        self.choices.iter().any(|choice| choice.len() >= size && choice.iter().all(is_other))
    }

    /// Whether these variables have as many models as the problem has solutions. If not, no order
    /// of them is right. Where the solutions are too many to count so, the links have to suffice.
    fn may_be_right_if_renamed(&self, reading: &Reading) -> Result<bool> {
        let Judge { unique, context, .. } = self.judge;
        let solutions = self.judge.count(*unique)?;
        let Some(solutions) = solutions.filter(|&count| count <= COUNTED_SOLUTIONS) else {
            return Ok(false);
        };
        let highest = self.cnf.highest().max(reading.variables.highest());
        let models =
            Solver::new(self.cnf, highest, context).count(&reading.members(), solutions + 1)?;
        Ok(models.is_none_or(|models| models == solutions))
    }

    /// What can be said when the links prove nothing, as when gates hide them.
    fn judge_by_one_model(self) -> Result<Verdict> {
        let problem = self.judge.problem();
        let found = Solver::new(self.cnf, self.cnf.highest(), &self.judge.context).ask(&[])?;
        if let Found::Model(model) = &found {
            let shows_a_solution = |reading: &&Reading| {
                let queens = decode::queens(&[], model, |it| reading.variables.square(it));
                reading.covers_the_board(problem)
                    && rules::judge_queens(problem, &queens.sorted().collect_vec()).is_ok()
            };
            for reading in self.unsupported.iter().filter(shows_a_solution) {
                let verdict = self.audit(reading)?;
                if verdict.faults == self.cnf.faults {
                    return Ok(verdict);
                }
            }
        }
        let mut findings = super::findings_on_the_file(self.judge, self.cnf);
        findings.note("read", counted(self.cnf.clauses.len(), "clause"));
        let mismatch = match (found, self.is_solvable(&mut findings)?) {
            (Found::NoModel, Some(false)) => {
                return Ok(
                    findings.conclude("the formula has no model, and the problem no solution")
                );
            }
            (Found::NoModel, Some(true)) => {
                "is too strict: it has no model, but the problem has a solution"
            }
            (Found::Model(_), Some(false)) => {
                "is too loose: it has a model, but the problem has no solution"
            }
            _ => return Ok(self.unknown(findings)),
        };
        findings.charge(format!("the formula {mismatch}"));
        Ok(self.failure.map_or_else(|| findings.conclude(""), |failure| failure.verdict))
    }

    /// `None` if that would take too long to find out.
    fn is_solvable(&self, findings: &mut Findings) -> Result<Option<bool>> {
        let mut has_solution = false;
        let saw_all = self.judge.search(0, |_| {
            has_solution = true;
            Flow::Break(())
        })?;
        if let Some(source) = saw_all {
            findings.rest_on(source);
        }
        Ok((has_solution || saw_all.is_some()).then_some(has_solution))
    }

    fn unknown(&self, mut findings: Findings) -> Verdict {
        let problem = self.judge.problem();
        let size = problem.size() as i32;
        let guess = self.failure.as_ref().and_then(|failure| failure.reading.numbering(problem));
        let cause = match guess {
            Some(guess) => format!(
                "the formula is wrong if it numbers {guess}, but its clauses do not prove that it does"
            ),
            None => format!(
                "neither names nor clauses show which variables are the squares of a board of {size}"
            ),
        };
        let guess = guess.unwrap_or(Numbering::Linear { first: 1, row: size, column: 1 });
        let advice = Advice { remedy: Remedy::StateNumbering, value: Some(guess.spelling()) };
        let opening =
            format!("the numbering is unknown: {cause}; unless it is for another problem, ");
        findings.ask(Message::advising(opening, vec![advice]));
        findings.conclude("")
    }
}
