//! Judges what an entrant claims, by the oracle and by the entrant's own proof.

use super::Finish;
use super::entrant::{Attempt, Task};
use crate::formats::reply::Count;
use crate::problem::published;
use crate::runtime::Flow;
use crate::sat::external::{Claim, Transcript};
use crate::search::claim::{self, Known};
use crate::search::reference;
use crate::{Context, Error, Result, Stop};
use std::time::Duration;

/// A proof's check may take this many times as long as a run, and never less than the least.
const CHECK_TIME_FACTOR: u32 = 10;
const MIN_CHECK_TIME: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Ruling {
    pub(super) finish: Finish,
    /// What went wrong, if anything did.
    pub(super) cause: String,
}

impl Finish {
    pub(super) fn because(self, cause: impl Into<String>) -> Ruling {
        Ruling { finish: self, cause: cause.into() }
    }
}

/// Rules on the attempts at one problem.
pub(super) struct Referee<'a> {
    known: Known,
    /// The command that checks proofs, if not the usual one.
    checker: Option<&'a str>,
    check_limit: Duration,
    stop: &'a Stop,
}

impl<'a> Referee<'a> {
    /// Finds out as much about the problem's solutions as these `attempts` call for.
    pub(super) fn new(
        task: Task,
        attempts: &[&Attempt],
        checker: Option<&'a str>,
        context: &'a Context,
    ) -> Result<Referee<'a>> {
        let at_least = attempts.iter().map(|attempt| attempt.boards).max().unwrap_or(0);
        let (problem, unique) = (&task.file.problem, task.file.is_unique());
        let mut known = Known { at_least, count: None, is_lean: false };
        let claims = || attempts.iter().filter_map(|attempt| attempt.claim.as_ref().ok());
        if claims().any(|claim| task.comparison.all || matches!(claim, Claim::Count(_))) {
            let counted = reference::count(problem, unique, context)?;
            known.count = counted.or_else(|| published::count(problem, unique));
        }
        if known.count.is_none() && at_least == 0 && claims().next().is_some() {
            let saw_all = reference::search(problem, 0, context, |_| {
                known.at_least = 1;
                Flow::Break(())
            })?;
            known.count = saw_all.map(|_| 0);
        }
        let check_limit = task.limit.saturating_mul(CHECK_TIME_FACTOR).max(MIN_CHECK_TIME);
        Ok(Referee { known, checker, check_limit, stop: &context.stop })
    }

    pub(super) fn rule(
        &self,
        claim: Result<Claim>,
        boards: u128,
        transcript: Option<&Transcript>,
    ) -> Result<Ruling> {
        Ok(match claim {
            Ok(Claim::Nothing) => solved(boards),
            Ok(Claim::Silence(_)) if self.known.count == Some(boards) => solved(boards),
            Ok(Claim::Exhausted) => self.rule_on_end(boards, transcript)?,
            Ok(Claim::Count(count)) => {
                self.rule_on_count(count, transcript.is_some_and(|run| run.has_free_auxiliaries))
            }
            Ok(Claim::Silence(error)) | Err(error) => match error {
                Error::Interrupted | Error::Internal(_) => return Err(error),
                Error::TimedOut => Finish::TimedOut.because(""),
                Error::Wrong(cause) => Finish::Wrong.because(cause),
                Error::Incomplete(cause) => Finish::Crashed.because(cause.text),
                _ => Finish::Error.because(error.to_string()),
            },
        })
    }

    /// Rules on the claim that there are no boards beyond these.
    fn rule_on_end(&self, boards: u128, transcript: Option<&Transcript>) -> Result<Ruling> {
        let by_oracle = match self.known.rule_on_end(boards) {
            (claim::Ruling::Wrong, why) => return Ok(Finish::Wrong.because(why)),
            (claim::Ruling::Right, _) => solved(boards),
            (_, why) => Finish::Unverified.because(why),
        };
        let Some(transcript) = transcript else { return Ok(by_oracle) };
        Ok(match transcript.check_proof(self.checker, &self.stop.within(self.check_limit)) {
            Ok(true) => solved(boards),
            Ok(false) => by_oracle,
            Err(Error::TimedOut) => Finish::Unverified.because("the checker ran out of time"),
            Err(Error::Incomplete(cause)) => Finish::Unverified.because(cause.text),
            Err(error) => self.rule(Err(error), boards, None)?,
        })
    }

    fn rule_on_count(&self, count: Count, is_lean: bool) -> Ruling {
        let known = Known { is_lean, ..self.known };
        match known.rule_on_count(count) {
            claim::Ruling::Right => solved(count.value),
            ruling @ claim::Ruling::Wrong => Finish::Wrong.because(known.explain(count, ruling)),
            ruling => Finish::Unverified.because(known.explain(count, ruling)),
        }
    }
}

fn solved(boards: u128) -> Ruling {
    (if boards > 0 { Finish::Satisfiable } else { Finish::Unsatisfiable }).because("")
}
