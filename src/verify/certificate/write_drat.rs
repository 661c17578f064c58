//! Writes a DRAT certificate's three files, which appear only when all are whole.

use super::folder::{BOARDS, Folder, RECORD, UNFINISHED};
use super::{claim, draft};
use crate::encode::clauses::Clauses;
use crate::run::IoContext;
use crate::solve::proof::Aim;
use crate::{Amo, Export, Problem, Result, Search, StagedFile};
use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) const FORMULA: &str = "formula.cnf";
pub(super) const PROOF: &str = "proof.drat";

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

/// Certifies every solution of `problem` in DRAT, into `folder` on the threads of `search`,
/// replacing files there only if `overwrite`. A search for classes, or on another engine than the
/// default one, is refused.
pub fn certify(
    search: &Search,
    problem: &Problem,
    folder: &Path,
    overwrite: bool,
) -> Result<Certificate> {
    let control = draft::control_of(search)?;
    let folder = Folder::new(folder);
    let cannot_write = &folder.cannot_write;
    if !overwrite {
        folder.ensure_lacks(&[BOARDS, FORMULA, PROOF, RECORD])?;
    }
    let mut files = draft::prove_all(problem, Aim::AllInDrat, &folder, PROOF, control)?;
    let boards = files.boards;

    let formula_file = folder.stage(FORMULA)?;
    let export = Export::new().amo(Amo::Pairwise).implied(true).stop(control.stop.clone());
    let formula = export.formula(problem)?;
    let mut writer = export.write_blocked(&formula, Some(boards), formula_file.file())?;
    for columns in files.read_back().context(cannot_write)? {
        writer.add(&formula.blocking_clause(&columns.context(cannot_write)?));
    }
    writer.finish()?;

    // The proof gets its name last, so a folder that has one has the other two.
    let staged = [files.list, formula_file, files.proof];
    staged.iter().try_for_each(|file| file.file().sync_data()).context(cannot_write)?;
    control.stop.check()?;
    // An old proof must not stand beside the new list, even for a moment.
    if folder.has(RECORD) {
        claim::files_in(&folder).iter().try_for_each(|name| folder.remove(name))?;
        folder.remove(UNFINISHED)?;
    }
    if folder.path(PROOF).is_file() {
        File::create(folder.path(PROOF)).context(cannot_write)?;
    }
    staged.into_iter().try_for_each(StagedFile::commit).context(cannot_write)?;
    let paths = [BOARDS, FORMULA, PROOF].map(|name| folder.path(name));
    Ok(Certificate { boards, proof_bytes: files.proof_bytes, paths })
}
