//! A list of boards and a proof, which stream to hidden files as a search goes on.

use super::{claim::columns_of, folder::Folder, workshop::Workshop};
use crate::encode::board::Board;
use crate::problem::rules;
use crate::runtime::{Context, IoContext, limits};
use crate::sat::proof::{self, Aim, Draft, Ending};
use crate::search::forecast;
use crate::{Error, Problem, Remedy, Result, StagedFile};
use itertools::Itertools;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

pub(super) struct Files<'a> {
    problem: &'a Problem,
    folder: &'a Folder,
    pub(super) list: StagedFile,
    list_writer: BufWriter<File>,
    pub(super) boards: u128,
    /// Past this many boards, the search is given up.
    most_boards: u128,
    pub(super) proof: StagedFile,
}

impl<'a> Files<'a> {
    pub(super) fn new(problem: &'a Problem, workshop: &'a Workshop) -> Result<Files<'a>> {
        let folder = &workshop.folder;
        let list = workshop.draft()?;
        let list_writer = BufWriter::new(list.file().try_clone().context(&folder.cannot_write)?);
        let proof = workshop.draft()?;
        let most_boards = u128::MAX;
        Ok(Files { problem, folder, list, list_writer, boards: 0, most_boards, proof })
    }

    /// Reads the boards back from their file, so that memory does not grow with their number.
    pub(super) fn read_back(&mut self) -> io::Result<impl Iterator<Item = io::Result<Vec<u32>>>> {
        self.list_writer.flush()?;
        self.list.file().rewind()?;
        let lines = BufReader::new(self.list.file()).lines();
        Ok(lines.map(|line| columns_of(&line?).map_err(io::Error::other)))
    }
}

impl Draft for Files<'_> {
    fn add_proof(&mut self, text: &[u8]) -> Result<()> {
        self.proof.file().write_all(text).context(&self.folder.cannot_write)
    }

    fn add_board(&mut self, columns: &[u32]) -> Result<()> {
        self.boards += 1;
        if self.boards > self.most_boards {
            return Err(too_many_boards());
        }
        rules::ensure_valid(self.problem, columns)?;
        writeln!(self.list_writer, "{}", columns.iter().format(" "))
            .context(&self.folder.cannot_write)
    }
}

fn too_many_boards() -> Error {
    let most = limits::CERTIFIED_BOARDS;
    let cause =
        format!("the proof would be absurdly large: a certificate lists up to about {most} boards");
    Error::Limit(Remedy::GiveQueens.after(cause))
}

/// Lists every solution, with a proof. A problem with too
/// many is refused, at once if that shows.
pub(super) fn prove_all<'a>(
    problem: &'a Problem,
    aim: Aim,
    workshop: &'a Workshop,
    context: &Context,
) -> Result<Files<'a>> {
    let board = Board::new(problem);
    let whole = board.cube(limits::COUNT_SQUARES, "a certificate", Remedy::GiveQueens)?;
    let most = limits::CERTIFIED_BOARDS;
    if forecast::has_more_than(most, problem, false, context)? {
        return Err(too_many_boards());
    }
    // Where the forecast could not confirm its guess, the boards themselves may.
    let most_boards = if forecast::guess(problem, false) > most { most as u128 } else { u128::MAX };
    let new_draft = || Ok(Files { most_boards, ..Files::new(problem, workshop)? });
    match proof::prove(&board, &whole, aim, context, &new_draft)? {
        Ending::Proved(files) => Ok(files),
        Ending::Board(_) => Err(Error::Internal("a board ended the search for all".into())),
    }
}
