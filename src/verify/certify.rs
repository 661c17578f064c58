//! Writes a certificate's three files, which appear only when all are whole.

use crate::encode::{Formula, board::Board, clauses::Clauses};
use crate::run::{IoContext, limits, printable};
use crate::search::forecast;
use crate::solve::lookahead::proof;
use crate::{Amo, Error, Export, Problem, Remedy, Result, Search, StagedFile};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

pub(super) const BOARDS: &str = "boards.txt";
pub(super) const FORMULA: &str = "formula.cnf";
pub(super) const PROOF: &str = "proof.drat";
/// A finished certificate.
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

/// Certifies `problem` into `folder` on the threads of `search`, replacing files there only if
/// `overwrite`.
pub fn certify(
    search: &Search,
    problem: &Problem,
    folder: &Path,
    overwrite: bool,
) -> Result<Certificate> {
    let board = Board::new(problem);
    let control = &search.control;
    let whole = board.cube(limits::COUNT_SQUARES, "a certificate", Remedy::GiveQueens)?;
    if forecast::at_least_about(problem, false) > limits::CERTIFIED_BOARDS {
        return Err(Error::Limit(format!(
            "the proof would be absurdly large: a certificate lists up to about {} boards; {}",
            limits::CERTIFIED_BOARDS,
            Remedy::GiveQueens
        )));
    }
    // The proof gets its name last, so a folder that has one has the other two.
    let paths = [BOARDS, FORMULA, PROOF].map(|name| folder.join(name));
    if let Some(path) = paths.iter().find(|path| !overwrite && path.symlink_metadata().is_ok()) {
        return Err(Error::Input(format!(
            "{} exists; {}",
            printable(&path.to_string_lossy()),
            Remedy::Overwrite
        )));
    }
    let cannot_write =
        format!("cannot write the certificate in {}", printable(&folder.to_string_lossy()));
    let stage = |path: &Path| {
        fs::create_dir_all(folder).and_then(|()| StagedFile::new(path)).context(&cannot_write)
    };
    let staged = [stage(&paths[0])?, stage(&paths[1])?, stage(&paths[2])?];
    let [boards_file, formula_file, mut proof_file] = staged.each_ref().map(StagedFile::file);

    let mut boards = 0;
    let mut proof_bytes = 0;
    let mut list = BufWriter::new(boards_file);
    proof::prove(&board, &whole, control, |stretch| {
        boards += stretch.boards.len() as u128;
        proof_bytes += stretch.proof.len() as u64;
        for solution in &stretch.boards {
            writeln!(list, "{solution}").context(&cannot_write)?;
        }
        proof_file.write_all(&stretch.proof).context(&cannot_write)
    })?;
    list.flush().context(&cannot_write)?;
    drop(list);

    let export = Export::new().amo(Amo::Pairwise).implied(true).stop(control.stop.clone());
    let formula = export.formula(problem)?;
    let mut writer = export.write_blocked(&formula, Some(boards), formula_file)?;
    add_blocking_clauses(boards_file, &formula, &mut writer).context(&cannot_write)?;
    writer.finish()?;

    staged.iter().try_for_each(|file| file.file().sync_data()).context(&cannot_write)?;
    control.stop.check()?;
    // An old proof must not stand beside the new list, even for a moment.
    if paths[2].is_file() {
        File::create(&paths[2]).context(&cannot_write)?;
    }
    staged.into_iter().try_for_each(StagedFile::commit).context(&cannot_write)?;
    Ok(Certificate { boards, proof_bytes, paths })
}

/// Reads the boards back from their file, so that memory does not grow with their number.
fn add_blocking_clauses(
    mut boards: &File,
    formula: &Formula,
    out: &mut impl Clauses,
) -> io::Result<()> {
    boards.rewind()?;
    for line in BufReader::new(boards).lines() {
        let columns: Result<Vec<u32>, _> = line?.split_whitespace().map(str::parse).collect();
        out.add(&formula.blocking_clause(&columns.map_err(io::Error::other)?));
    }
    Ok(())
}
