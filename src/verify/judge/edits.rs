//! Rebuilds one of our CNFs from what it records, to find out whether it was edited.

use super::Judge;
use crate::encode::{Encoding, Export};
use crate::problem::Lit;
use crate::run::counted;
use crate::verify::fault::Fault;
use crate::{Amo, Error, Remedy, Result};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The first difference between the judge's CNF and the formula that its comments describe, which
/// in a certificate ends with a blocking clause for each of `boards`.
pub(super) fn find<'a>(
    judge: &Judge,
    boards: impl Iterator<Item = &'a Vec<u32>>,
    is_count: bool,
) -> Result<Option<Fault>> {
    let (Some(recorded), clauses) = (&judge.file.recorded, &judge.file.clauses) else {
        return Ok(None);
    };
    let contradiction = |cause: String| Ok(Some(Fault::Contradiction { cause }));
    let amo = judge.file.encoding();
    if recorded.certificate
        && (amo, recorded.implied, recorded.lean, recorded.unique)
            != (Some(Amo::Pairwise), true, false, false)
    {
        return contradiction("the formula's comments are not a certificate's, which is `pairwise implied certificate`".into());
    } else if recorded.certificate && judge.unique {
        return Err(Error::Input(format!("a certificate lists every board; {}", Remedy::ByBoard)));
    } else if recorded.certificate && is_count {
        return contradiction(
            "a certificate needs its list of boards, and this is only a count".into(),
        );
    }
    let Some(amo) = amo else {
        return contradiction("the formula's comments name no known encoding".into());
    };
    let export = Export::with(Encoding { amo, implied: recorded.implied, lean: recorded.lean });
    let formula =
        export.unique(recorded.unique).stop(judge.control.stop.clone()).formula(judge.problem())?;
    let sorted = |clause: &[Lit]| clause.iter().copied().sorted().collect_vec();
    let (mut compared, mut altered) = (0, None);
    if clauses.len() as u128 == recorded.clauses {
        formula.clauses(|clause| {
            let found = (compared < clauses.len()).then(|| clauses.clause(compared));
            if altered.is_none()
                && found.is_none_or(|found| found != clause && sorted(found) != sorted(clause))
            {
                altered =
                    Some(Fault::AlteredClause { line: found.map(|_| clauses.line(compared)) });
            }
            compared += 1;
        })?;
    }
    let mut blocking: FxHashSet<Vec<Lit>> = boards
        .filter(|_| recorded.certificate)
        .map(|board| sorted(&formula.blocking_clause(board)))
        .collect();
    let (extra, listed) = (recorded.clauses.saturating_sub(formula.size.clauses), blocking.len());
    if altered.is_some() {
        Ok(altered)
    } else if recorded.certificate && extra != listed as u128 {
        contradiction(format!(
            "the certificate's formula blocks {}, but the list has {listed}",
            counted(extra, "board")
        ))
    } else if (recorded.variables, recorded.clauses)
        != (formula.size.variables, formula.size.clauses + listed as u128)
    {
        contradiction("the formula is not the size that its problem and its encoding give".into())
    } else {
        let foreign = (compared..clauses.len())
            .find(|&index| !blocking.remove(&sorted(clauses.clause(index))));
        Ok(foreign.map(|index| Fault::AlteredClause { line: Some(clauses.line(index)) }))
    }
}
