//! Judges a DRAT certificate's boards, and holds its formula to them.

use super::folder::{BOARDS, DRAT_FORMULA, DRAT_PROOF, Folder};
use super::rebuilt::{CANNOT_REBUILD, Rebuilt, RebuiltPart, in_words};
use crate::encode::{clauses::Clauses, writer::Writer};
use crate::formats::answer::Form;
use crate::judge::Judge;
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::{IoContext, counted};
use crate::{Amo, Error, Export, ProblemFile, Result, Stop};

/// The inner error is the verdict on boards or a formula that are not right.
pub(super) fn rebuild(folder: &Folder, stop: &Stop) -> Result<Result<Rebuilt, Verdict>> {
    let boards = folder.open(BOARDS)?;
    let file = ProblemFile::read(folder.open(DRAT_FORMULA)?, None)
        .map_err(|error| Error::Input(error.message().about(DRAT_FORMULA)))?;
    let variables = match &file.recorded {
        Some(recorded) if recorded.certificate => recorded.variables,
        _ => {
            let cause = "its comments do not say `certificate`";
            return Err(Error::input(format!(
                "{DRAT_FORMULA} is not a certificate's formula: {cause}"
            )));
        }
    };
    let judge = Judge::new(file).form(Form::Columns).partial(true).stop(stop.clone());
    let mut verdict = judge.check(boards)?;
    if verdict.outcome == Outcome::Unreadable {
        verdict.summary = format!("{BOARDS}: {}", verdict.summary);
    }
    if verdict.outcome != Outcome::Right {
        return Ok(Err(verdict));
    }
    let clauses = &judge.file.clauses;
    let problem = judge.problem();
    let compared = tempfile::NamedTempFile::with_suffix(".cnf").context(CANNOT_REBUILD)?;
    let mut writer = Writer::new(compared.as_file());
    writer.prefix(&format!("p cnf {variables} {}\n", clauses.len()));
    clauses.iter().for_each(|clause| writer.add(clause));
    writer.finish()?;
    let rules = Export::new().amo(Amo::Pairwise).implied(true).formula(problem)?.size.clauses;
    let solutions = counted(clauses.len() as u128 - rules, "solution");
    let claim = format!("{} has exactly {solutions}", in_words(problem));
    let parts = vec![RebuiltPart { formula: compared.into_temp_path(), proof: DRAT_PROOF.into() }];
    Ok(Ok(Rebuilt { verdict, claim, parts }))
}
