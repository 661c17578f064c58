//! One entrant's attempt at one problem, and the ruling on what it says.

use super::Finish;
use crate::encode::Encoding;
use crate::experiment::encodings::Comparison;
use crate::read::reply::{Count, CountKind};
use crate::run::{Flow, counted};
use crate::search::reference;
use crate::solve::external::{Claim, ExternalSolver};
use crate::{Amo, Error, Problem, Result, Search};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub(super) struct Entrant {
    /// `None` for varisat.
    pub(super) command: Option<String>,
    pub(super) amo: Amo,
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
        search: &Search,
        problem: &Problem,
    ) -> Attempt {
        let stop = &search.control.stop;
        let mut boards = 0;
        let Some(command) = &self.command else {
            let started = Instant::now();
            let search = Search::under(&search.control.without_progress(&stop.within(limit)));
            let claim = comparison.measure(&search, problem, self.amo).map(|measured| {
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
        solver.may_count = true;
        let encoding = Encoding { amo: self.amo, implied: true, lean: comparison.lean };
        let claim = solver.list(
            problem,
            encoding,
            &search.control.without_progress(stop),
            &mut |_: &[u32]| {
                boards += 1;
                Ok(if comparison.all { Flow::Continue(()) } else { Flow::Break(()) })
            },
        );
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

/// What is known of a problem's solutions, as far as the attempts call for it.
pub(super) struct Umpire {
    /// There are this many or more.
    at_least: u128,
    count: Option<u128>,
    /// The formula may have several models for each.
    is_lean: bool,
}

impl Umpire {
    pub(super) fn new(
        comparison: Comparison,
        search: &Search,
        problem: &Problem,
        attempts: &[Attempt],
    ) -> Result<Umpire> {
        let at_least = attempts.iter().map(|attempt| attempt.boards).max().unwrap_or(0);
        let mut umpire = Umpire { at_least, count: None, is_lean: comparison.lean };
        let mut claims =
            attempts.iter().filter_map(|attempt| attempt.claim.as_ref().ok()).peekable();
        if claims.peek().is_none() {
            return Ok(umpire);
        }
        if comparison.all || claims.any(|claim| matches!(claim, Claim::Count(_))) {
            umpire.count = reference::count(problem, false, &search.control)?;
        }
        if umpire.count.is_none() && at_least == 0 {
            let saw_all = reference::search(problem, 0, &search.control, |_| {
                umpire.at_least = 1;
                Flow::Break(())
            })?;
            umpire.count = saw_all.map(|_| 0);
        }
        Ok(umpire)
    }

    pub(super) fn rule(&self, Attempt { boards, claim, .. }: Attempt) -> Result<Ruling> {
        Ok(match claim {
            Ok(Claim::Nothing) => solved(boards),
            Ok(Claim::Exhausted | Claim::Silence(_)) if self.count == Some(boards) => {
                solved(boards)
            }
            Ok(Claim::Exhausted) if boards < self.count.unwrap_or(self.at_least) => {
                let boards = counted(boards, "board");
                Finish::Wrong
                    .because(format!("it says unsatisfiable after {boards}, and there are more"))
            }
            Ok(Claim::Exhausted) => {
                Finish::Unverified.because("checking its \"unsatisfiable\" would take too long")
            }
            Ok(Claim::Count(count)) => self.rule_on_count(count),
            Ok(Claim::Silence(error)) | Err(error) => match error {
                Error::Interrupted | Error::Internal(_) => return Err(error),
                Error::TimedOut => Finish::TimedOut.because(""),
                Error::Wrong(cause) => Finish::Wrong.because(cause),
                Error::Incomplete(cause) => Finish::Crashed.because(cause),
                _ => Finish::Error.because(error.to_string()),
            },
        })
    }

    fn rule_on_count(&self, Count { value, kind }: Count) -> Ruling {
        let unverified =
            |why: &str| Finish::Unverified.because(format!("it counts {value}, {why}"));
        let wrong =
            |has: String| Finish::Wrong.because(format!("it counts {value}, but there are {has}"));
        let leeway = match kind {
            CountKind::Estimated => return unverified("which is only an estimate"),
            CountKind::Rounded(leeway) => leeway,
            CountKind::Listed | CountKind::Counted => 0,
        };
        match self.count {
            Some(count) if count == value => solved(count),
            Some(count) if count.abs_diff(value) <= leeway => {
                unverified("with too few digits to tell")
            }
            Some(count) if self.is_lean && (1..value).contains(&count) => {
                unverified("and a lean formula has several models for each board")
            }
            Some(count) => wrong(count.to_string()),
            None if value.saturating_add(leeway) < self.at_least => {
                wrong(format!("at least {}", self.at_least))
            }
            None => unverified("and checking that would take too long"),
        }
    }
}

fn solved(boards: u128) -> Ruling {
    let finish = if boards > 0 { Finish::Satisfiable } else { Finish::Unsatisfiable };
    Ruling { finish, cause: String::new() }
}
