//! An external solver as an engine. Nothing that it claims is trusted.

use super::claim::{Known, Ruling};
use super::reference;
use crate::encode::Encoding;
use crate::problem::Sink;
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver, Purpose};
use crate::{Error, Export, Problem, Result, Search};

/// The solver's boards. Its final "unsatisfiable" is put to the oracle.
pub(super) fn list(
    command: &str,
    search: &Search,
    problem: &Problem,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    let export = &Export::with(Encoding::implied(search.tuning.amo));
    let mut found = 0;
    let mut counting = |board: &[u32]| {
        found += 1;
        sink.board(board)
    };
    let claim = ExternalSolver::new(command, Purpose::Boards)?.list(
        problem,
        export,
        &search.context,
        &mut counting,
    )?;
    let silence = match claim {
        Claim::Nothing | Claim::Count(_) => return Ok(Flow::Break(())),
        Claim::Exhausted => None,
        Claim::Silence(failure) => Some(failure),
    };
    let count = reference::count(problem, false, &search.context)?;
    match ((Known { at_least: found, count, is_lean: false }).rule_on_end(found), silence) {
        ((Ruling::Right, _), _) => Ok(Flow::Continue(())),
        (_, Some(failure)) => Err(failure),
        ((Ruling::Wrong, why), None) => Err(Error::Wrong(format!("the solver is wrong: {why}"))),
        ((_, why), None) => Err(Error::incomplete(format!("the solver may be right: {why}"))),
    }
}
