//! Decides whether a formula's models, seen on the squares, are exactly a problem's solutions.
//!
//! [`numbering`] finds the squares, [`loose`] looks for a model that is no solution, and [`strict`]
//! for a solution that is no model. Neither enumerates where reasoning will do.

mod cnf;
mod loose;
mod numbering;
mod patterns;
mod propagation;
mod solver;
mod strict;
#[cfg(test)]
mod tests;

use super::Judge;
use super::fault::Fault;
use super::findings::Findings;
use super::verdict::Verdict;
use crate::encode::{board::Board, numbering::Variables};
use crate::problem::Lit;
use crate::runtime::{counted, limits};
use crate::{Remedy, Result};
use cnf::Cnf;
use solver::Solver;
use std::io::Read;

/// Auxiliary variables that are tried both ways, in search of one that the squares leave free.
const PROBES: usize = 2_000;

impl Judge {
    /// Judges a DIMACS formula in any encoding: its models, seen on the squares, must be exactly
    /// the problem's solutions.
    pub fn audit(&self, cnf: impl Read) -> Result<Verdict> {
        Cnf::read(cnf).and_then(|cnf| self.audit_cnf(&cnf)).or_else(Verdict::try_from)
    }

    /// Audits clauses that a program holds as values. Where a fault names a clause's line,
    /// that is its position, from 1.
    ///
    /// ```
    /// use nqueens_sat::Problem;
    /// use nqueens_sat::verify::{Judge, Outcome};
    /// let only_rows = [[1, 2], [3, 4]];
    /// assert_eq!(Judge::new(Problem::new(2)?).audit_clauses(only_rows)?.outcome, Outcome::Wrong);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn audit_clauses(
        &self,
        clauses: impl IntoIterator<Item = impl AsRef<[i32]>>,
    ) -> Result<Verdict> {
        Cnf::of_clauses(clauses).and_then(|cnf| self.audit_cnf(&cnf)).or_else(Verdict::try_from)
    }

    fn audit_cnf(&self, cnf: &Cnf) -> Result<Verdict> {
        if let [Fault::VariableZero { .. }] = cnf.faults[..] {
            let mut findings = findings_on_the_file(self, cnf);
            findings.charge("its variables count from 0, so its clauses cannot be judged");
            return Ok(findings.conclude(""));
        }
        // Every open square needs a variable, whatever the formula has.
        Board::new(self.problem()).cube(
            limits::AUDITED_VARIABLES,
            "an audit",
            Remedy::SmallerBoard,
        )?;
        let Some(variables) = self.stated_variables()? else {
            return numbering::find_and_judge(self, cnf);
        };
        let numbering = self.numbering.map_or("from the map".into(), |it| it.to_string());
        Audit::new(self, cnf, &variables)?.run(&numbering)
    }
}

/// The faults that a formula has whatever its variables mean.
fn findings_on_the_file(judge: &Judge, cnf: &Cnf) -> Findings {
    let mut findings = Findings::new(judge.file.notation, judge.examples);
    for fault in &cnf.faults {
        findings.charge("the file is malformed");
        findings.fault(fault.clone());
    }
    findings
}

/// One formula under one numbering.
struct Audit<'a> {
    judge: &'a Judge,
    cnf: &'a Cnf,
    variables: &'a Variables,
    /// The last variable of the formula or of the board.
    highest: usize,
    solver: Solver<'a>,
    probes_left: usize,
    too_loose: bool,
    too_strict: bool,
    findings: Findings,
}

impl<'a> Audit<'a> {
    fn new(judge: &'a Judge, cnf: &'a Cnf, variables: &'a Variables) -> Result<Audit<'a>> {
        let highest = cnf.highest().max(variables.highest());
        cnf::admit_variable(highest)?;
        Ok(Audit {
            judge,
            cnf,
            variables,
            highest,
            solver: Solver::new(cnf, highest, &judge.context),
            probes_left: PROBES,
            too_loose: false,
            too_strict: false,
            findings: findings_on_the_file(judge, cnf),
        })
    }

    fn run(mut self, numbering: &str) -> Result<Verdict> {
        let clauses = counted(self.cnf.clauses.len(), "clause");
        self.findings.note("read", format!("{clauses}, numbering {numbering}"));
        self.find_clash()?;
        if !self.too_loose {
            self.find_gaps()?;
        }
        self.find_rejections()?;
        self.warn_of_free_variables();
        if self.too_strict && self.cnf.says_unique && !self.judge.unique {
            let hint = Remedy::ByClass.after("the formula says that it breaks symmetry");
            self.findings.note("hint", hint);
        }
        Ok(self.conclude())
    }

    fn conclude(mut self) -> Verdict {
        for (holds, flaw) in [(self.too_loose, "loose"), (self.too_strict, "strict")] {
            let and = if self.findings.is_wrong() { "and " } else { "" };
            if holds {
                self.findings.charge(format!("{and}the formula is too {flaw}"));
            }
        }
        let clauses_hold = !self.too_loose && !self.too_strict && !self.findings.is_in_doubt();
        if clauses_hold && self.findings.is_wrong() {
            self.findings.charge("though its clauses are right");
        }
        let models = if self.judge.unique {
            "one board of each symmetry class"
        } else {
            "the problem's solutions"
        };
        self.findings
            .conclude(&format!("on the squares, the formula's models are exactly {models}"))
    }

    /// A variable that no clause has doubles a model count, unless a projection leaves it out.
    fn warn_of_free_variables(&mut self) {
        let cnf = self.cnf;
        let is_free = |&variable: &usize| {
            !cnf.used.contains(variable) && self.variables.square(variable as Lit).is_none()
        };
        let free = match &cnf.projection {
            Some(projection) => projection.ones().filter(is_free).count() as u128,
            None => {
                let past_the_last = cnf.declared.saturating_sub(self.highest as u128);
                let last = cnf.declared.clamp(cnf.highest() as u128, self.highest as u128);
                (1..=last as usize).filter(is_free).count() as u128 + past_the_last
            }
        };
        if free > 0 {
            let alone = if cnf.projection.is_some() { " alone" } else { "" };
            let verb = if free == 1 { "is" } else { "are" };
            self.findings.note("warning", format!(
                "{} {verb} in no clause, so a model count is 2^{free} times too high unless it is projected on the squares{alone}",
                counted(free, "variable")
            ));
        }
    }

    fn doubt(&mut self, doubt: String) {
        self.findings.doubt(format!("unverified: {doubt}"));
    }

    /// Adds some `faults` of one kind as examples, and counts the rest.
    fn report(&mut self, faults: Vec<Fault>, of: &'static str) {
        let total = faults.len() as u128;
        self.findings.examples(of, faults, total);
    }
}
