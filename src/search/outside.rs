//! An external solver as an engine. Nothing that it claims is trusted.

use super::claim::{Known, Ruling};
use super::reference;
use crate::encode::Encoding;
use crate::problem::Sink;
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver};
use crate::{Error, Export, Problem, Result, Search};

/// The solver's boards, and how many they were if it says that there are no more.
pub(crate) fn list_unchecked(
    command: &str,
    search: &Search,
    problem: &Problem,
    sink: &mut dyn Sink,
) -> Result<Option<u128>> {
    let export = &Export::with(Encoding::implied(search.tuning.amo));
    let mut found = 0;
    let claim = ExternalSolver::new(command)?.list(
        problem,
        export,
        &search.context,
        &mut |it: &[u32]| {
            found += 1;
            sink.board(it)
        },
    )?;
    match claim {
        Claim::Nothing | Claim::Count(_) => Ok(None),
        Claim::Exhausted => Ok(Some(found)),
        Claim::Silence(failure) => {
            let is_true = reference::count(problem, false, &search.context)? == Some(found);
            if is_true { Ok(Some(found)) } else { Err(failure) }
        }
    }
}

/// The solver's boards. Its final "unsatisfiable" is put to the oracle.
pub(super) fn list(
    command: &str,
    search: &Search,
    problem: &Problem,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    let Some(found) = list_unchecked(command, search, problem, sink)? else {
        return Ok(Flow::Break(()));
    };
    let count = reference::count(problem, false, &search.context)?;
    match (Known { at_least: found, count, is_lean: false }).rule_on_end(found) {
        (Ruling::Right, _) => Ok(Flow::Continue(())),
        (Ruling::Wrong, why) => Err(Error::Wrong(format!("the solver is wrong: {why}"))),
        (_, why) => Err(Error::incomplete(format!("the solver may be right: {why}"))),
    }
}
