//! Writes a certificate's three files, which appear only when all are whole.

use crate::control::Control;
use crate::error::{IoContext, printable};
use crate::problem::header::Recorded;
use crate::sat::board::{Board, Cube};
use crate::sat::{cnf::Clauses, encode::Encoding, proof};
use crate::staging::staging_file;
use crate::{Amo, Error, Export, Problem, Result, Square, forecast, limits};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

/// The proof is named last, so a folder that has one has the other two.
const NAMES: [&str; 3] = ["boards.txt", "formula.cnf", "proof.drat"];
const ADVICE: &str = "certify a smaller board, or a part of this one with --queen";

/// A finished certificate.
#[derive(Debug)]
pub struct Certificate {
    /// How many solutions it lists.
    pub boards: u128,
    /// The proof's size.
    pub proof_bytes: u64,
    /// The boards, the formula and the proof.
    pub paths: [PathBuf; 3],
}

/// Certifies `problem` into `folder`, replacing files there only if `overwrite`.
pub fn certify(
    problem: &Problem,
    folder: &Path,
    overwrite: bool,
    control: &Control,
) -> Result<Certificate> {
    let board = Board::new(problem);
    let whole = certifiable(&board)?;
    if forecast::at_least_about(problem, false) > limits::CERTIFIED_BOARDS {
        return Err(Error::Limit(format!(
            "the proof would be absurdly large: a certificate lists up to about {} boards; {ADVICE}",
            limits::CERTIFIED_BOARDS
        )));
    }
    let paths = NAMES.map(|name| folder.join(name));
    if let Some(path) = paths.iter().find(|path| !overwrite && path.symlink_metadata().is_ok()) {
        return Err(Error::Input(format!(
            "{} exists; add --force to replace it",
            printable(&path.to_string_lossy())
        )));
    }
    let cannot_write =
        format!("cannot write the certificate in {}", printable(&folder.to_string_lossy()));
    let stage =
        || fs::create_dir_all(folder).and_then(|()| staging_file(folder)).context(&cannot_write);
    let staged = [stage()?, stage()?, stage()?];
    let [boards_file, formula_file, mut proof_file] = staged.each_ref().map(|file| file.as_file());

    let (mut boards, mut proof_bytes) = (0, 0);
    let mut list = BufWriter::new(boards_file);
    proof::prove(&board, &whole, control, |part| {
        boards += part.boards.len() as u128;
        proof_bytes += part.proof.len() as u64;
        part.boards
            .iter()
            .try_for_each(|solution| writeln!(list, "{solution}"))
            .and_then(|()| proof_file.write_all(&part.proof))
            .context(&cannot_write)
    })?;
    list.flush().context(&cannot_write)?;
    drop(list);

    let export = Export::new().amo(Amo::Pairwise).implied(true).stop(control.stop.clone());
    let mut formula = export.write_blocked(problem, Some(boards), formula_file)?;
    add_blocking_clauses(boards_file, &whole, &mut formula).context(&cannot_write)?;
    formula.finish()?;

    staged.iter().try_for_each(|file| file.as_file().sync_data()).context(&cannot_write)?;
    control.stop.check()?;
    if overwrite && paths[2].symlink_metadata().is_ok() {
        fs::remove_file(&paths[2]).context(&cannot_write)?;
    }
    for (file, path) in staged.into_iter().zip(&paths) {
        if overwrite { file.persist(path) } else { file.persist_noclobber(path) }
            .map_err(io::Error::from)
            .context(&cannot_write)?;
    }
    Ok(Certificate { boards, proof_bytes, paths })
}

fn certifiable(board: &Board) -> Result<Cube> {
    board.cube(limits::COUNT_SQUARES, "a certificate", ADVICE)
}

/// How many boards a certificate's formula blocks.
pub(crate) fn blocked_boards(problem: &Problem, recorded: &Recorded) -> Result<u128> {
    let own = Encoding::IMPLIED_PAIRWISE.size(&certifiable(&Board::new(problem))?, &[]);
    Ok(recorded.clauses.saturating_sub(own.clauses))
}

/// Reads the boards back from their file, so that memory does not grow with their number.
fn add_blocking_clauses(
    mut boards: &File,
    whole: &Cube,
    formula: &mut impl Clauses,
) -> io::Result<()> {
    boards.rewind()?;
    for line in BufReader::new(boards).lines() {
        let mut clause = Vec::new();
        for (row, column) in (0..).zip(line?.split_whitespace()) {
            // A given queen has no variable.
            let variable =
                whole.variable(Square::new(row, column.parse().map_err(io::Error::other)?));
            clause.extend(variable.map(|variable| -variable));
        }
        formula.add(&clause);
    }
    Ok(())
}
