//! Writes a certificate, in either format.

use super::claim::{self, Claim, Part, Record};
use super::folder::{BOARDS, DRAT_FORMULA, DRAT_PROOF, Folder, RECORD};
use super::{draft, least, workshop::Workshop};
use crate::encode::clauses::Clauses;
use crate::runtime::{Context, IoContext};
use crate::sat::proof::Aim;
use crate::{Amo, Engine, Error, Export, Problem, Result, Search, Solution};
use std::path::{Path, PathBuf};

/// A finished DRAT certificate.
#[derive(Debug)]
#[non_exhaustive]
pub struct Certificate {
    /// How many solutions it lists.
    pub boards: u128,
    /// The proof's size.
    pub proof_bytes: u64,
    /// The boards, the formula and the proof.
    pub paths: [PathBuf; 3],
}

/// A finished VeriPB certificate.
#[derive(Debug)]
#[non_exhaustive]
pub struct VeripbCertificate {
    /// How many solutions it lists.
    pub boards: u128,
    /// The least solution, if that is its claim and there is one.
    pub least: Option<Solution>,
    /// The size of all its proofs.
    pub proof_bytes: u64,
    /// Each part's formula and proof.
    pub parts: Vec<[PathBuf; 2]>,
}

/// Certifies every solution of `problem` in DRAT, into `folder` on the threads of `search`. Only
/// with `overwrite` is a certificate there replaced, and only by a whole one. A search for classes,
/// or on another engine than the default one, is refused.
pub fn certify(
    search: &Search,
    problem: &Problem,
    folder: &Path,
    overwrite: bool,
) -> Result<Certificate> {
    let VeripbCertificate { boards, proof_bytes, .. } =
        write(search, problem, None, folder, overwrite)?;
    let paths = [BOARDS, DRAT_FORMULA, DRAT_PROOF].map(|name| folder.join(name));
    Ok(Certificate { boards, proof_bytes, paths })
}

/// As [`certify`], but proves `claim` for VeriPB, which can follow the LP bound.
///
/// A search for the least board that is stopped keeps its finished parts, and the same call goes
/// on from them.
///
/// ```
/// use nqueens_sat::verify::{Claim, certify_veripb};
/// use nqueens_sat::{Problem, Search};
/// let folder = tempfile::tempdir()?;
/// let made = certify_veripb(&Search::new(), &Problem::new(8)?, Claim::Least, folder.path(), false)?;
/// assert_eq!(made.least.unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn certify_veripb(
    search: &Search,
    problem: &Problem,
    claim: Claim,
    folder: &Path,
    overwrite: bool,
) -> Result<VeripbCertificate> {
    write(search, problem, Some(claim), folder, overwrite)
}

/// With no `claim`, it is in DRAT.
fn write(
    search: &Search,
    problem: &Problem,
    claim: Option<Claim>,
    folder: &Path,
    overwrite: bool,
) -> Result<VeripbCertificate> {
    let context = control_of(search)?;
    let home = &Folder::new(folder);
    let record = claim.map(|claim| Record { claim, problem: problem.clone() });
    let workshop = &Workshop::open(home, record.as_ref(), overwrite)?;
    let (boards, least) = match &record {
        Some(record) if record.claim == Claim::Least => {
            let least = least::prove(record, home, workshop, context)?;
            (least.is_some().into(), least)
        }
        _ => (prove_all(problem, record.as_ref(), workshop, context)?, None),
    };
    let parts = match &record {
        Some(record) => record
            .parts(least.as_ref().map(Solution::columns))?
            .into_iter()
            .map(Part::files)
            .collect(),
        None => vec![[DRAT_FORMULA.into(), DRAT_PROOF.into()]],
    };
    let files: Vec<String> = record.iter().map(|_| RECORD.into()).chain(parts.concat()).collect();
    workshop.publish(&files, &context.stop)?;

    let mut proof_bytes = 0;
    for [_, proof] in &parts {
        proof_bytes += home.path(proof).metadata().context(home.cannot_read(proof))?.len();
    }
    let parts = parts.into_iter().map(|files| files.map(|name| home.path(&name))).collect();
    Ok(VeripbCertificate { boards, least, proof_bytes, parts })
}

/// What a certificate takes from `search`. It refuses the options that no proof could honour.
fn control_of(search: &Search) -> Result<&Context> {
    if search.engine != Engine::Sat {
        return Err(Error::input("only the sat engine writes proofs"));
    } else if search.unique {
        return Err(Error::input("a certificate is of boards, and not of their classes"));
    }
    search.context.check_threads()?;
    Ok(&search.context)
}

/// Lists every board, and gives their number. The proof is for VeriPB if there is a `record`.
fn prove_all(
    problem: &Problem,
    record: Option<&Record>,
    workshop: &Workshop,
    context: &Context,
) -> Result<u128> {
    let cannot_write = &workshop.folder.cannot_write;
    let aim = if record.is_some() { Aim::AllInVeripb } else { Aim::AllInDrat };
    let mut files = draft::prove_all(problem, aim, workshop, context)?;
    let count = files.boards;
    let boards = files.read_back().context(cannot_write)?;
    let formula_file = workshop.draft()?;
    let [formula_name, proof_name] = if record.is_some() {
        claim::write_formula(problem, count, boards, formula_file.file(), &context.stop)
            .context(cannot_write)?;
        Part::All.files()
    } else {
        let export = Export::new().amo(Amo::Pairwise).implied(true).stop(context.stop.clone());
        let formula = export.formula(problem)?;
        let mut writer = export.write_blocked(&formula, Some(count), formula_file.file())?;
        for columns in boards {
            writer.add(&formula.blocking_clause(&columns.context(cannot_write)?));
        }
        writer.finish()?;
        [DRAT_FORMULA.into(), DRAT_PROOF.into()]
    };
    workshop.keep(BOARDS, files.list)?;
    workshop.keep(&formula_name, formula_file)?;
    workshop.keep(&proof_name, files.proof)?;
    record.map_or(Ok(()), |record| workshop.keep_text(RECORD, record.text().as_bytes()))?;
    Ok(count)
}
