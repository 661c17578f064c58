//! Checks a DRAT certificate from end to end: its formula, its boards and its proof.

use super::checker::{Checker, Format, in_words};
use super::folder::{BOARDS, Folder};
use super::write_drat::{FORMULA, PROOF};
use crate::encode::{clauses::Clauses, writer::Writer};
use crate::read::answer::Form;
use crate::run::{IoContext, counted};
use crate::verify::judge::Judge;
use crate::verify::verdict::{Outcome, Verdict};
use crate::{Amo, Error, Export, ProblemFile, Result, Stop};

pub(super) fn check(folder: &Folder, named: Option<&str>, stop: &Stop) -> Result<Verdict> {
    let boards = folder.open(BOARDS)?;
    let formula = folder.open(FORMULA)?;
    folder.open(PROOF)?;
    let file = ProblemFile::read(formula, None)
        .map_err(|error| Error::Input(format!("{FORMULA}: {error}")))?;
    let variables = match &file.recorded {
        Some(recorded) if recorded.certificate => recorded.variables,
        _ => {
            let cause = "its comments do not say `certificate`";
            return Err(Error::Input(format!("{FORMULA} is not a certificate's formula: {cause}")));
        }
    };
    let judge = Judge::new(file).form(Form::Columns).partial(true).stop(stop.clone());
    let mut verdict = judge.check(boards)?;
    if verdict.outcome == Outcome::Unreadable {
        verdict.summary = format!("{BOARDS}: {}", verdict.summary);
    }
    if verdict.outcome != Outcome::Right {
        return Ok(verdict);
    }
    // The checker gets the clauses that were compared, so it cannot read the file in another way.
    let clauses = &judge.file.clauses;
    let problem = judge.problem();
    let compared =
        tempfile::NamedTempFile::with_suffix(".cnf").context("cannot write a temporary file")?;
    let mut writer = Writer::new(compared.as_file());
    writer.prefix(&format!("p cnf {variables} {}\n", clauses.len()));
    clauses.iter().for_each(|clause| writer.add(clause));
    writer.finish()?;
    let rules = Export::new().amo(Amo::Pairwise).implied(true).formula(problem)?.size.clauses;
    let solutions = counted(clauses.len() as u128 - rules, "solution");
    let claim = format!("{} has exactly {solutions}", in_words(problem));
    let checker = Checker { format: Format::Drat, named };
    let checked = checker.run(compared.path(), &folder.path(PROOF), stop)?;
    checker.conclude(&mut verdict, checked, "the proof", &claim);
    Ok(verdict)
}
