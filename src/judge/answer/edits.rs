//! Rebuilds a certificate's formula from its problem and its boards, to find out whether it was edited.

use crate::encode::{Export, Formula, import::is_same_clause};
use crate::formats::dimacs::ClauseList;
use crate::judge::Judge;
use crate::judge::fault::Fault;
use crate::problem::Lit;
use crate::runtime::counted;
use crate::{Amo, Error, Remedy, Result};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// If the judge's CNF is a certificate's: its first difference from the formula that its comments
/// describe, which ends with a blocking clause for each of `boards`.
pub(crate) fn find(
    judge: &Judge,
    boards: impl Iterator<Item = Vec<u32>>,
    is_count: bool,
) -> Result<Option<Fault>> {
    let Some(recorded) = judge.file.recorded.as_ref().filter(|it| it.certificate) else {
        return Ok(None);
    };
    let clauses = &judge.file.clauses;
    let contradiction = |cause: &str| Ok(Some(Fault::Contradiction { cause: cause.into() }));
    if judge.file.encoding() != Some(Amo::Pairwise)
        || !recorded.implied
        || recorded.lean
        || recorded.unique
    {
        return contradiction(
            "the formula's comments are not a certificate's, which is `pairwise implied certificate`",
        );
    } else if judge.unique {
        return Err(Error::Input(Remedy::ByBoard.after("a certificate lists every board")));
    } else if is_count {
        return contradiction("a certificate needs its list of boards, and this is only a count");
    }
    let formula =
        Export::as_recorded(recorded)?.stop(judge.context.stop.clone()).formula(judge.problem())?;
    if let Some(altered) = first_altered(&formula, clauses)? {
        return Ok(Some(altered));
    }

    let mut blocking: FxHashSet<Vec<Lit>> =
        boards.map(|board| sorted(&formula.blocking_clause(&board))).collect();
    let listed = blocking.len() as u128;
    let extra = recorded.clauses.saturating_sub(formula.size.clauses);
    if extra != listed {
        let blocked = counted(extra, "board");
        return contradiction(&format!(
            "the certificate's formula blocks {blocked}, but the list has {listed}"
        ));
    }
    if recorded.variables != formula.size.variables
        || recorded.clauses != formula.size.clauses + listed
    {
        return contradiction("the formula is not the size that its problem and its encoding give");
    }
    let mut beyond_the_rules = formula.size.clauses as usize..clauses.len();
    let foreign = beyond_the_rules.find(|&index| !blocking.remove(&sorted(clauses.clause(index))));
    Ok(foreign.map(|index| Fault::AlteredClause { line: Some(clauses.line(index)) }))
}

/// The first clause of `formula` that is not in its place among the `found` ones.
fn first_altered(formula: &Formula, found: &ClauseList) -> Result<Option<Fault>> {
    let mut index = 0;
    let mut altered = None;
    formula.clauses(|clause| {
        if altered.is_some() {
            return;
        }
        if index == found.len() {
            altered = Some(Fault::AlteredClause { line: None });
        } else if !is_same_clause(found.clause(index), clause) {
            altered = Some(Fault::AlteredClause { line: Some(found.line(index)) });
        }
        index += 1;
    })?;
    Ok(altered)
}

fn sorted(clause: &[Lit]) -> Vec<Lit> {
    clause.iter().copied().sorted().collect_vec()
}
