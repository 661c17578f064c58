//! Shrinks a problem to a minimal set of its constraints, to say why it has no solution.

pub(crate) mod crowding;

use crate::problem::constraint::{Constraint, assemble, constraints, shrink};
use crate::render::Figure;
use crate::runtime::counted;
use crate::{Breach, Error, Notation, Problem, Result, Search, Square};
use crowding::Crowding;
use serde_json::json;
use std::time::{Duration, Instant};

/// Crowded lines are explanation enough past this many open rows and this many constraints. Such a
/// board is close to having a solution without any one of them, and each search would stall.
const SHRUNK_ROWS: usize = 20;
const SHRUNK_CONSTRAINTS: usize = 64;

/// Why a problem has no solution.
#[derive(Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// A part of the problem that already has none.
    pub core: Problem,
    /// Squares in direct conflict.
    pub marked: Vec<Square>,
    /// What stopped the shrinking, in which case the core may not be minimal.
    pub stopped: Option<Error>,
    /// The attack, if two given queens are the whole reason.
    pub clash: Option<Breach>,
    /// Lines that are too crowded even for fractions of queens, if there are any.
    pub crowding: Option<Crowding>,
    /// Whether there is a solution without any one constraint of the core.
    pub is_minimal: bool,
}

impl Explanation {
    /// A sentence that introduces the core's constraints, with squares in `notation`.
    pub fn heading(&self, notation: Notation) -> String {
        let count = constraints(&self.core).len();
        let set = format!("set of {}", counted(count, "constraint"));
        let size = self.core.size();
        if let Some(clash) = self.clash {
            format!("among the given queens, {}:", clash.describe(notation))
        } else if self.stopped.is_some() {
            format!(
                "this {set} already has none, but the run ended before it was shown to be minimal:"
            )
        } else if !self.is_minimal {
            format!("that rests on this {set}, which may not be minimal:")
        } else if count == 0 {
            format!("the empty {size}x{size} board already has none")
        } else {
            format!(
                "this minimal {set} already has none; without any one of them there is a solution:"
            )
        }
    }

    /// The core, with the squares in conflict marked.
    pub fn figure(&self) -> Figure<'_> {
        Figure::new(&self.core).marked(&self.marked)
    }

    /// One JSON object, with `core` as a problem file, `minimal`, `clash` and `crowding`.
    pub fn to_json(&self) -> String {
        let core: serde_json::Value =
            serde_json::from_str(&self.core.to_json()).expect("a problem file is JSON");
        let Explanation { is_minimal, clash, crowding, .. } = self;
        json!({ "core": core, "minimal": is_minimal, "clash": clash, "crowding": crowding })
            .to_string()
    }
}

/// Explains `problem`, which must have no solution. Parts of it are tried on the engine of `search`.
/// Whether that lists boards or classes makes no difference, since either exists if the other does.
pub fn explain(search: &Search, problem: &Problem) -> Result<Explanation> {
    let size = problem.size();
    if let Some(fault @ Breach::Attack(..)) = problem.clash() {
        return Ok(Explanation {
            core: Problem::builder(size).queens(fault.squares()).build()?,
            marked: fault.squares(),
            stopped: None,
            clash: Some(fault),
            crowding: None,
            is_minimal: true,
        });
    }
    let mut kept = constraints(problem);
    let mut crowding = None;
    let mut is_worth_shrinking = true;
    if let Some((lines, needed)) = crowding::find(problem, &search.context)? {
        crowding = Some(lines);
        if (size as usize).saturating_sub(problem.queens().len()) > SHRUNK_ROWS {
            kept = needed;
            is_worth_shrinking = kept.len() <= SHRUNK_CONSTRAINTS;
        }
    }
    let mut stopped = None;
    if is_worth_shrinking {
        match minimise(size, &mut kept, search) {
            Err(error @ (Error::TimedOut | Error::Interrupted)) => stopped = Some(error),
            other => other?,
        }
    }
    let core = assemble(size, &kept)?;
    let is_minimal = is_worth_shrinking && stopped.is_none();
    Ok(Explanation {
        marked: core.queens().to_vec(),
        core,
        is_minimal,
        stopped,
        clash: None,
        crowding,
    })
}

/// Drops the constraints without which there is still no solution.
fn minimise(size: u32, constraints: &mut Vec<Constraint>, search: &Search) -> Result<()> {
    let context = &search.context;
    // How long the search without one constraint takes, as a moving average.
    let mut usual = Duration::from_millis(5);
    shrink(constraints, |kept, dropped| {
        let unsolvable = |broken: Option<Constraint>, limit: Duration| {
            let mut first = search.clone().unique(false).sort(false).limit(1);
            first.context = context.with_own_monitor(&context.stop.within(limit));
            Ok(first.solutions(&assemble(size, kept.iter().chain(&broken))?)?.is_empty())
        };
        let [alone] = *dropped else {
            // A run is only a shortcut to what its members give one by one, so giving up on a
            // slow one cannot change the result.
            return match unsolvable(None, usual.saturating_mul(dropped.len() as u32)) {
                Err(Error::TimedOut) => context.stop.check().map(|()| false),
                answer => answer,
            };
        };
        let started = Instant::now();
        let answer = unsolvable(alone.opposite(), Duration::MAX);
        usual = (3 * usual + started.elapsed()) / 4;
        answer
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Diagonal, Engine, Stop};
    use itertools::Itertools;

    fn solvable(size: u32, constraints: &[Constraint]) -> bool {
        let problem = assemble(size, constraints).unwrap();
        Search::new().engine(Engine::Backtrack).count(&problem).unwrap() > 0
    }

    #[test]
    fn the_oracle_agrees_that_random_cores_are_minimal() {
        let n = 7;
        let mut rng = fastrand::Rng::with_seed(4);
        let mut explained = 0;
        while explained < 25 {
            let mut square = || Square::new(rng.u32(..n), rng.u32(..n));
            let mut given = (0..9).map(|_| Constraint::Block(square())).collect_vec();
            given.push(Constraint::Queen(square()));
            given.push(Constraint::Diagonal(Diagonal::Sum(rng.u32(..2 * n - 1))));
            if solvable(n, &given) {
                continue;
            }
            let explanation = explain(&Search::new(), &assemble(n, &given).unwrap()).unwrap();
            let core = constraints(&explanation.core);
            assert!(core.iter().all(|member| given.contains(member)) && !solvable(n, &core));
            for rest in core.iter().copied().combinations(core.len() - 1) {
                assert!(solvable(n, &rest), "{explanation:?}");
            }
            explained += 1;
        }
    }

    #[test]
    fn the_searches_run_on_the_engine_that_was_chosen() {
        let problem = Problem::builder(6).queen(Square::new(0, 0)).build().unwrap();
        let outside = Search::new().engine(Engine::External("no-such-solver".into()));
        assert!(explain(&outside, &problem).unwrap_err().to_string().contains("no-such-solver"));
    }

    #[test]
    fn a_stopped_explanation_is_not_called_minimal() {
        let problem = Problem::builder(8).blocks((0..9).map(|at| Square::new(at / 8, at % 8)));
        let problem = problem.build().unwrap();
        let search = Search::new().stop(Stop::after(Duration::ZERO));
        let explanation = explain(&search, &problem).unwrap();
        assert!(matches!(explanation.stopped, Some(Error::TimedOut)));
        assert_eq!(explanation.core, problem);
    }
}
