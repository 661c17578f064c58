//! Writes a VeriPB certificate.

use super::claim::{self, Claim, Part, Record};
use super::folder::{Folder, UNFINISHED};
use super::{draft, write_least};
use crate::run::{Control, IoContext};
use crate::solve::proof::Aim;
use crate::{Problem, Result, Search, Solution, StagedFile};
use std::path::{Path, PathBuf};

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

/// Proves `claim` of `problem` for VeriPB, which can follow the linear bound. The certificate goes
/// into `folder`, is made on the threads of `search`, and replaces files only if `overwrite`.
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
    let control = draft::control_of(search)?;
    let folder = Folder::new(folder);
    let record = Record { claim, problem: problem.clone() };
    let (boards, least) = match claim {
        Claim::All => (write_all(&record, &folder, overwrite, control)?, None),
        Claim::Least => {
            let least = write_least::write(&record, &folder, overwrite, control)?;
            (least.is_some().into(), least)
        }
    };
    let mut proof_bytes = 0;
    let mut parts = Vec::new();
    for part in record.parts(least.as_ref().map(Solution::columns))? {
        let proof = folder.path(&part.proof());
        proof_bytes += proof.metadata().context(folder.cannot_read(&part.proof()))?.len();
        parts.push([folder.path(&part.formula()), proof]);
    }
    Ok(VeripbCertificate { boards, least, proof_bytes, parts })
}

/// Gives the number of boards. The files appear only when all are whole, and the record last.
fn write_all(record: &Record, folder: &Folder, overwrite: bool, control: &Control) -> Result<u128> {
    let cannot_write = &folder.cannot_write;
    if !overwrite {
        folder.ensure_lacks(&claim::files_in(folder))?;
    }
    let problem = &record.problem;
    let mut files =
        draft::prove_all(problem, Aim::AllInVeripb, folder, &Part::All.proof(), control)?;
    let count = files.boards;
    let formula = folder.stage(&Part::All.formula())?;
    let boards = files.read_back().context(cannot_write)?;
    claim::write_formula(problem, count, boards, formula.file(), &control.stop)
        .context(cannot_write)?;

    let staged = [files.list, formula, files.proof];
    staged.iter().try_for_each(|file| file.file().sync_data()).context(cannot_write)?;
    control.stop.check()?;
    claim::files_in(folder).iter().try_for_each(|name| folder.remove(name))?;
    folder.remove(UNFINISHED)?;
    staged.into_iter().try_for_each(StagedFile::commit).context(cannot_write)?;
    record.write(folder).map(|()| count)
}
