//! An external solver's part in a cross-check: its boards, or its count if it is a model counter.

use super::{Check, differences, too_many};
use crate::encode::Encoding;
use crate::formats::reply::Count;
use crate::problem::board_list::BoardList;
use crate::runtime::Flow;
use crate::sat::external::{Claim, ExternalSolver, Purpose};
use crate::search::claim::{Known, Ruling};
use crate::{Error, Export, Result, Search, Stop};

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
                let mut faults = differences(self.problem, &boards, &self.oracle);
                let known = self.known();
                let is_false = |count: &&Count| known.rule_on_count(**count) == Ruling::Wrong;
                let false_count = solver.counts.iter().find(is_false);
                faults.extend(false_count.map(|&count| known.explain(count, Ruling::Wrong)));
                if faults.is_empty() {
                    faults.extend(fault_of_proof(solver, &search.context.stop)?);
                }
                Ok((boards.len() as u128, faults))
            }
        }
    }

    fn known(&self) -> Known {
        let boards = self.oracle.len() as u128;
        Known { at_least: boards, count: Some(boards), is_lean: false }
    }

    fn judge_count(&self, count: Count) -> Result<Findings> {
        let known = self.known();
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

/// Why the proof of the solver's last run is refused, if it is.
fn fault_of_proof(solver: &mut ExternalSolver, stop: &Stop) -> Result<Option<String>> {
    match solver.last_run.as_ref().map(|run| run.check_proof(None, stop)) {
        None | Some(Ok(_)) => Ok(None),
        Some(Err(Error::Wrong(cause))) => Ok(Some(cause)),
        Some(Err(error)) => {
            // The checker has failed, so the solver's run is not one to keep.
            solver.last_run = None;
            Err(error)
        }
    }
}
