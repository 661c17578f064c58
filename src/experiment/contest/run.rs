//! One row of a contest: what an entrant did on a problem.

use crate::{Amo, Export, Problem};
use std::time::Duration;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// It gave a valid board, all of them, or their true count.
    Satisfiable,
    /// It said that there is none, which is so.
    Unsatisfiable,
    /// What it claims would take too long to check, or is only an approximate count, or its proof
    /// could not be checked.
    Unverified,
    /// It gave an invalid board, a false "unsatisfiable", a false count or a false proof.
    Wrong,
    /// It ran out of time.
    TimedOut,
    /// It crashed, or gave no verdict.
    Crashed,
    /// Its problem could not be read, or it could not be started.
    Error,
    /// It was not run, since it had run out of time on two smaller sizes in a row.
    Skipped,
}

impl Finish {
    pub(super) fn name(self) -> &'static str {
        match self {
            Finish::Satisfiable => "sat",
            Finish::Unsatisfiable => "unsat",
            Finish::Unverified => "unverified",
            Finish::Wrong => "WRONG",
            Finish::TimedOut => "timeout",
            Finish::Crashed => "crash",
            Finish::Error => "error",
            Finish::Skipped => "skipped",
        }
    }

    /// Of repeated runs, the most severe end stands for all.
    pub(super) fn severity(self) -> u8 {
        match self {
            Finish::Satisfiable | Finish::Unsatisfiable | Finish::Skipped => 0,
            Finish::Unverified => 1,
            Finish::TimedOut => 2,
            Finish::Error => 3,
            Finish::Crashed => 4,
            Finish::Wrong => 5,
        }
    }
}

/// The size of the formula that a solver gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormulaSize {
    /// Its variables, auxiliary ones included.
    pub variables: u64,
    /// Its clauses.
    pub clauses: u64,
    /// The clauses that it has if it is [`Export::lean`], as the textbooks' encodings are.
    pub lean_clauses: u64,
}

impl FormulaSize {
    /// `None` if the formula is past a limit.
    pub(super) fn of(problem: &Problem, export: &Export) -> Option<FormulaSize> {
        let formula = export.formula(problem).ok()?;
        let lean = export.clone().amo(formula.encoding.amo).lean(true).formula(problem).ok()?;
        Some(FormulaSize {
            variables: formula.variables(),
            clauses: formula.clause_count(),
            lean_clauses: lean.clause_count(),
        })
    }
}

/// One entrant on one problem. Where it was run several times, each figure is the median of the
/// repetitions that ended as `finish` says. A figure
/// that it does not have is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The problem's name.
    pub problem: String,
    /// The size of its board, unless it could not be read.
    pub size: Option<u32>,
    /// The solver's command, `varisat`, or an engine's name.
    pub solver: String,
    /// The encoding.
    pub amo: Option<Amo>,
    /// How it ended.
    pub finish: Finish,
    /// What went wrong, if anything did.
    pub cause: String,
    /// How long solving took, without encoding. It is zero if [`Run::times`] is empty.
    pub time: Duration,
    /// That time for each repetition, in order.
    pub times: Vec<Duration>,
    /// How long it took to make the formula, and to write or load it.
    pub encode_time: Option<Duration>,
    /// The formula's size.
    pub formula: Option<FormulaSize>,
    /// A solver's conflicts.
    pub conflicts: Option<u64>,
    /// An engine's search nodes.
    pub nodes: Option<u64>,
    pub(super) entrant: usize,
}

impl Run {
    pub(super) fn is_solved(&self) -> bool {
        matches!(self.finish, Finish::Satisfiable | Finish::Unsatisfiable)
    }

    /// Whether its problem is named by its size, as one of a series of growing boards.
    pub(super) fn is_of_a_size(&self) -> bool {
        self.size.is_some() && self.problem.parse().ok() == self.size
    }

    pub(super) fn seconds(&self) -> Option<f64> {
        (!self.times.is_empty()).then_some(self.time.as_secs_f64())
    }
}
