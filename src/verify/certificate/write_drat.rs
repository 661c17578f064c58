//! Writes a certificate's three files, which appear only when all are whole.

use crate::encode::{Formula, board::Board, clauses::Clauses};
use crate::run::{Flow, IoContext, limits, printable};
use crate::search::forecast;
use crate::solve::proof::{Draft, Prover};
use crate::{Amo, Error, Export, Problem, Remedy, Result, Search, Solution, StagedFile};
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
    let formula_file = stage(&paths[1])?;
    let new_draft = || {
        let list = stage(&paths[0])?;
        let writer = BufWriter::new(list.file().try_clone().context(&cannot_write)?);
        let proof = stage(&paths[2])?;
        Ok(Files {
            problem,
            list,
            writer,
            proof,
            boards: 0,
            proof_bytes: 0,
            cannot_write: &cannot_write,
        })
    };
    let Files { list, mut writer, proof, boards, proof_bytes, .. } =
        Prover { board: &board, whole: &whole, control, new_draft: &new_draft }.in_drat()?;
    writer.flush().context(&cannot_write)?;
    let staged = [list, formula_file, proof];
    let [boards_file, formula_file, _] = staged.each_ref().map(StagedFile::file);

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

struct Files<'a> {
    problem: &'a Problem,
    list: StagedFile,
    writer: BufWriter<File>,
    proof: StagedFile,
    boards: u128,
    proof_bytes: u64,
    cannot_write: &'a str,
}

impl Draft for Files<'_> {
    fn add_proof(&mut self, text: &[u8]) -> Result<()> {
        self.proof_bytes += text.len() as u64;
        self.proof.file().write_all(text).context(self.cannot_write)
    }

    fn add_board(&mut self, columns: &[u32]) -> Result<Flow> {
        self.boards += 1;
        let solution = Solution::from_engine(self.problem, columns.to_vec())?;
        writeln!(self.writer, "{solution}").context(self.cannot_write).map(Flow::Continue)
    }
}
