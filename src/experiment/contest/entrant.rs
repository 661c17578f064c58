//! One entrant's attempt at one problem, and the ruling on what it says.

use super::Finish;
use crate::encode::Encoding;
use crate::experiment::encodings::Comparison;
use crate::formats::{header::Recorded, reply::Count};
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver};
use crate::search::claim::{self, Known};
use crate::search::reference;
use crate::{Amo, Context, Error, Export, ProblemFile, Result};
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub(super) struct Entrant {
    /// `None` for varisat.
    pub(super) command: Option<String>,
    pub(super) amo: Amo,
}

/// A problem as the entrants get it.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) file: &'a ProblemFile,
    pub(super) path: Option<&'a Path>,
    /// Whether other solvers get one of our CNFs as it is, and not its problem in another encoding.
    pub(super) keeps_formula: bool,
}

impl<'a> Instance<'a> {
    /// How the formula that other solvers get was written, if it is the file's own.
    pub(super) fn recorded(self) -> Option<&'a Recorded> {
        self.file.recorded.as_ref().filter(|_| self.keeps_formula)
    }
}

pub(super) struct Attempt {
    /// The valid boards that it gave.
    boards: u128,
    claim: Result<Claim>,
    pub(super) time: Duration,
}

impl Entrant {
    pub(super) fn attempt(
        &self,
        comparison: Comparison,
        limit: Duration,
        context: &Context,
        instance: Instance,
    ) -> Attempt {
        let problem = &instance.file.problem;
        let stop = &context.stop;
        let mut boards = 0;
        let Some(command) = &self.command else {
            let started = Instant::now();
            let context = context.without_progress(&stop.within(limit));
            let measure = |()| comparison.measure(&context, problem, self.amo);
            let claim =
                instance.file.refuse_unless_all_boards().and_then(measure).map(|measured| {
                    boards = measured.stats.models.into();
                    if comparison.all || boards == 0 { Claim::Exhausted } else { Claim::Nothing }
                });
            return Attempt { boards, claim, time: started.elapsed() };
        };
        let mut solver = match ExternalSolver::new(command) {
            Ok(solver) => solver,
            Err(error) => return Attempt { boards, claim: Err(error), time: Duration::ZERO },
        };
        solver.time_limit = Some(limit);
        solver.is_under_test = true;
        solver.file = instance.path.filter(|_| instance.recorded().is_some()).map(Path::to_owned);
        let encoding = Encoding { amo: self.amo, implied: true, lean: comparison.lean };
        let export = instance.recorded().and_then(|it| Export::as_recorded(it).ok());
        let export = export.unwrap_or(Export::with(encoding).unique(instance.file.is_unique()));
        let claim =
            solver.list(problem, &export, &context.without_progress(stop), &mut |_: &[u32]| {
                boards += 1;
                Ok(if comparison.all { Flow::Continue(()) } else { Flow::Break(()) })
            });
        Attempt { boards, claim, time: solver.time }
    }
}

#[derive(Clone)]
pub(super) struct Ruling {
    pub(super) finish: Finish,
    /// What went wrong, if anything did.
    pub(super) cause: String,
}

impl Finish {
    fn because(self, cause: impl Into<String>) -> Ruling {
        Ruling { finish: self, cause: cause.into() }
    }
}

impl Known {
    /// What is known of a problem's solutions, as far as the attempts call for it.
    pub(super) fn for_attempts(
        comparison: Comparison,
        context: &Context,
        instance: Instance,
        attempts: &[Attempt],
    ) -> Result<Known> {
        let at_least = attempts.iter().map(|attempt| attempt.boards).max().unwrap_or(0);
        let problem = &instance.file.problem;
        let recorded = instance.recorded();
        let is_lean = recorded.map_or(comparison.lean, |recorded| recorded.lean);
        let mut known = Known { at_least, count: None, is_lean };
        let mut claims =
            attempts.iter().filter_map(|attempt| attempt.claim.as_ref().ok()).peekable();
        if claims.peek().is_none() {
            return Ok(known);
        }
        if comparison.all || claims.any(|claim| matches!(claim, Claim::Count(_))) {
            known.count = reference::count(problem, instance.file.is_unique(), context)?;
        }
        if known.count.is_none() && at_least == 0 {
            let saw_all = reference::search(problem, 0, context, |_| {
                known.at_least = 1;
                Flow::Break(())
            })?;
            known.count = saw_all.map(|_| 0);
        }
        Ok(known)
    }

    pub(super) fn rule(&self, Attempt { boards, claim, .. }: Attempt) -> Result<Ruling> {
        Ok(match claim {
            Ok(Claim::Nothing) => solved(boards),
            Ok(Claim::Silence(_)) if self.count == Some(boards) => solved(boards),
            Ok(Claim::Exhausted) => match self.rule_on_end(boards) {
                (claim::Ruling::Right, _) => solved(boards),
                (claim::Ruling::Wrong, why) => Finish::Wrong.because(why),
                (_, why) => Finish::Unverified.because(why),
            },
            Ok(Claim::Count(count)) => self.finish_of_count(count),
            Ok(Claim::Silence(error)) | Err(error) => match error {
                Error::Interrupted | Error::Internal(_) => return Err(error),
                Error::TimedOut => Finish::TimedOut.because(""),
                Error::Wrong(cause) => Finish::Wrong.because(cause),
                Error::Incomplete(cause) => Finish::Crashed.because(cause.text),
                _ => Finish::Error.because(error.to_string()),
            },
        })
    }

    fn finish_of_count(&self, count: Count) -> Ruling {
        let Known { at_least, count: known, .. } = *self;
        let there_are = known.map_or(format!("but there are at least {at_least}"), |known| {
            format!("but there are {known}")
        });
        let (finish, why) = match self.rule_on_count(count) {
            claim::Ruling::Right => return solved(count.value),
            claim::Ruling::Wrong => (Finish::Wrong, there_are.as_str()),
            claim::Ruling::Approximate => {
                (Finish::Unverified, "which is only an estimate, or has too few digits to tell")
            }
            claim::Ruling::MayCountAuxiliaries => {
                (Finish::Unverified, "and a lean formula has several models for each board")
            }
            claim::Ruling::OutOfReach => {
                (Finish::Unverified, "and checking that would take too long")
            }
        };
        finish.because(format!("it counts {}, {why}", count.value))
    }
}

fn solved(boards: u128) -> Ruling {
    let finish = if boards > 0 { Finish::Satisfiable } else { Finish::Unsatisfiable };
    Ruling { finish, cause: String::new() }
}
