//! An external solver's part in a cross-check: its boards, or its count if it is a model counter.

use super::{Check, differences, too_many};
use crate::encode::Encoding;
use crate::formats::reply::Count;
use crate::problem::board_list::BoardList;
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver, Purpose};
use crate::search::claim::{Known, Ruling};
use crate::{Error, Export, Result, Search};

/// How many boards a solver has found, and where it differs from the oracle.
type Findings = (u128, Vec<String>);

impl Check<'_> {
    pub(super) fn compare_solver(&mut self, command: &str, search: &Search) -> Result<()> {
        let mut solver = ExternalSolver::new(command, Purpose::Crosscheck)?;
        let export = Export::with(Encoding::implied(search.tuning.amo));
        let findings = self.run(&mut solver, &export, search);
        let cause = match &findings {
            Ok((_, faults)) => faults.first().cloned(),
            Err(error @ (Error::Wrong(_) | Error::Incomplete(_))) => Some(error.to_string()),
            Err(_) => None,
        };
        if let (Some(cause), Some(log), Some(run)) = (cause, &search.failures, &solver.last_run) {
            log.record(self.problem, &export, run, &cause)?;
        }
        self.record("solver", findings)
    }

    fn run(
        &self,
        solver: &mut ExternalSolver,
        export: &Export,
        search: &Search,
    ) -> Result<Findings> {
        let mut boards = BoardList::new(self.problem.size());
        let claim =
            solver.list(self.problem, export, &search.context, &mut |board: &[u32]| {
                boards.push(board);
                Ok(if boards.len() > boards.room() { Flow::Break(()) } else { Flow::Continue(()) })
            })?;
        match claim {
            Claim::Nothing => Err(too_many()),
            Claim::Count(count) => self.judge_count(count),
            Claim::Silence(failure) if boards.len() != self.oracle.len() => Err(failure),
            Claim::Silence(_) | Claim::Exhausted => {
                boards.sort();
                let faults = differences(self.problem, &boards, &self.oracle);
                if let Some(run) = solver.last_run.as_ref().filter(|_| faults.is_empty()) {
                    run.check_proof(None, &search.context.stop)?;
                }
                Ok((boards.len() as u128, faults))
            }
        }
    }

    fn judge_count(&self, count: Count) -> Result<Findings> {
        let boards = self.oracle.len() as u128;
        let known = Known { at_least: boards, count: Some(boards), is_lean: false };
        match known.rule_on_count(count) {
            Ruling::Right => Ok((count.value, vec![])),
            Ruling::Wrong => Ok((count.value, vec![known.explain(count, Ruling::Wrong)])),
            doubt => Err(Error::incomplete(format!(
                "the solver may be right: {}",
                known.explain(count, doubt)
            ))),
        }
    }
}
