//! Times solvers and encodings on many problems, and judges what each run says.

mod entrant;
mod report;

use super::encodings::Comparison;
use crate::search::claim::Known;
use crate::{Amo, Context, Problem, ProblemFile, Result};
use entrant::{Entrant, Instance, Ruling};
use itertools::iproduct;
use std::{path::Path, time::Duration};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// It gave a valid board, all of them, or their true count.
    Satisfiable,
    /// It said that there is none, which is so.
    Unsatisfiable,
    /// What it claims would take too long to check, or is only an approximate count.
    Unverified,
    /// It gave an invalid board, a false "unsatisfiable" or a false count.
    Wrong,
    /// It ran out of time.
    TimedOut,
    /// It crashed, or gave no verdict.
    Crashed,
    /// Its problem could not be read, or it could not be started.
    Error,
}

/// One solver in one encoding on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The problem's name.
    pub problem: String,
    /// The solver's command, or `varisat`.
    pub solver: String,
    /// The encoding.
    pub amo: Amo,
    /// How it ended.
    pub finish: Finish,
    /// How long it took.
    pub time: Duration,
    /// What went wrong, if anything did.
    pub cause: String,
    entrant: usize,
}

impl Run {
    fn solved(&self) -> bool {
        matches!(self.finish, Finish::Satisfiable | Finish::Unsatisfiable)
    }
}

/// Each solver in each encoding, on problem after problem. Runs take turns, so none slows another.
#[derive(Clone, Debug)]
pub struct Contest {
    comparison: Comparison,
    entrants: Vec<Entrant>,
    /// No encoding was asked for, so other solvers get a CNF as it is.
    keeps_formulas: bool,
    limit: Duration,
    runs: Vec<Run>,
}

impl Contest {
    /// A contest in which a run may take `limit`. With no `solvers`, one plain varisat solver runs.
    /// With no `encodings`, varisat gets all of them and other solvers get the default.
    pub fn new(
        comparison: Comparison,
        solvers: &[String],
        encodings: &[Amo],
        limit: Duration,
    ) -> Contest {
        let keeps_formulas = !solvers.is_empty() && encodings.is_empty() && !comparison.lean;
        let encodings = match (solvers, encodings) {
            ([], []) => &Amo::CONCRETE[..],
            (_, []) => &[Amo::Auto],
            _ => encodings,
        };
        let commands = match solvers {
            [] => vec![None],
            _ => solvers.iter().cloned().map(Some).collect(),
        };
        let entrants =
            iproduct!(commands, encodings).map(|(command, &amo)| Entrant { command, amo });
        Contest { comparison, entrants: entrants.collect(), keeps_formulas, limit, runs: vec![] }
    }

    /// The runs so far.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Runs every entrant on the problem called `name`, or records why it could not be read.
    pub fn add(
        &mut self,
        context: &impl AsRef<Context>,
        name: &str,
        problem: Result<&Problem, &str>,
    ) -> Result<()> {
        let file = problem.map(|problem| ProblemFile::from(problem.clone()));
        self.add_file(context, name, file.as_ref().map_err(|cause| *cause), None)
    }

    /// The same for a problem's file. If that is one of our CNFs and no encoding was asked for, other
    /// solvers get that very formula, from its `path` if it has one.
    pub fn add_file(
        &mut self,
        context: &impl AsRef<Context>,
        name: &str,
        file: Result<&ProblemFile, &str>,
        path: Option<&Path>,
    ) -> Result<()> {
        let keeps_formula = self.keeps_formulas;
        let own_encoding = file.ok().and_then(ProblemFile::encoding).filter(|_| keeps_formula);
        let rulings = match file {
            Ok(file) => self.run_all(context.as_ref(), Instance { file, path, keeps_formula })?,
            Err(cause) => {
                let unread = Ruling { finish: Finish::Error, cause: cause.into() };
                vec![(unread, Duration::ZERO); self.entrants.len()]
            }
        };
        for (entrant, (Ruling { finish, cause }, time)) in rulings.into_iter().enumerate() {
            let Entrant { command, amo } = self.entrants[entrant].clone();
            let amo = own_encoding.unwrap_or(amo);
            let solver = command.unwrap_or("varisat".into());
            self.runs.push(Run { problem: name.into(), solver, amo, finish, time, cause, entrant });
        }
        Ok(())
    }

    /// The ruling on each entrant, and its time.
    fn run_all(&self, context: &Context, instance: Instance) -> Result<Vec<(Ruling, Duration)>> {
        let mut attempts = Vec::new();
        for entrant in &self.entrants {
            attempts.push(entrant.attempt(self.comparison, self.limit, context, instance));
            context.stop.check()?;
        }
        let known = Known::for_attempts(self.comparison, context, instance, &attempts)?;
        let mut rulings = Vec::new();
        for attempt in attempts {
            let time = attempt.time;
            rulings.push((known.rule(attempt)?, time));
        }
        Ok(rulings)
    }
}
