//! Finds a least board and proves it row by row, in a folder from which a stopped run goes on.
//!
//! A finished part gets its name at once. The best board so far and the unfinished proofs stay in a
//! folder of their own, and `boards.txt` is written last. Until then there is no certificate.

use super::claim::{self, Part, Record};
use super::draft::{Files, columns_of};
use super::folder::{BOARDS, Folder, UNFINISHED};
use crate::encode::board::Board;
use crate::read::text;
use crate::run::{Control, IoContext};
use crate::search::least::{self, Row};
use crate::solve::proof::{self, Aim, Ending};
use crate::{Error, Problem, Remedy, Result, Solution, StagedFile};
use itertools::Itertools;
use std::fs::{self, File, TryLockError};
use std::io::Write;

/// The files in the folder [`UNFINISHED`], besides the hidden drafts.
const BEST: &str = "best-so-far.txt";
const LOCK: &str = "lock";

/// The least board, if there is any solution.
pub(super) fn write(
    record: &Record,
    folder: &Folder,
    overwrite: bool,
    control: &Control,
) -> Result<Option<Solution>> {
    let problem = &record.problem;
    least::open_squares(&Board::new(problem))?;
    // A command that was to replace a certificate is also the one that goes on after a stop.
    let replaces_a_whole_one = overwrite && folder.has(BOARDS);
    let goes_on = !replaces_a_whole_one && Record::read(folder).is_ok_and(|old| old == *record);
    if !goes_on && !overwrite {
        folder.ensure_lacks(&claim::files_in(folder))?;
    }
    let finished = if goes_on { finished_board(problem, folder)? } else { None };

    let workshop = Folder::new(&folder.path(UNFINISHED));
    let lock = lock(&workshop)?;
    // A killed run leaves its drafts behind, which may be huge.
    let is_kept = |name: &str| name == LOCK || (name == BEST && goes_on);
    for name in workshop.names().iter().filter(|name| !is_kept(name)) {
        workshop.remove(name)?;
    }
    if !goes_on {
        claim::files_in(folder).iter().try_for_each(|name| folder.remove(name))?;
        record.write(folder)?;
    }

    let control = &control.without_progress(&control.stop);
    let run = Run { problem, folder, workshop: &workshop, control };
    let known = finished.or_else(|| read_board(problem, &workshop, BEST).ok().flatten());
    let least = run.find_least(known)?.map(|columns| Solution::from_engine(problem, columns));
    let least = least.transpose()?;
    folder.write(BOARDS, &least.iter().map(|board| format!("{board}\n")).join(""))?;
    drop(lock);
    folder.remove(UNFINISHED).map(|()| least)
}

/// Keeps a second run out of the folder for as long as the file is open.
fn lock(workshop: &Folder) -> Result<File> {
    workshop.create()?;
    let file = File::create(workshop.path(LOCK)).context(&workshop.cannot_write)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(Error::Input(format!("{}: another process is at it", workshop.cannot_write)))
        }
        Err(TryLockError::Error(error)) => Err(error).context(&workshop.cannot_write),
    }
}

/// The board of a certificate that was finished before, and may have lost a part since.
fn finished_board(problem: &Problem, folder: &Folder) -> Result<Option<Vec<u32>>> {
    if !folder.has(BOARDS) {
        return Ok(None);
    }
    read_board(problem, folder, BOARDS).map_err(|_| {
        let file = folder.describe(BOARDS);
        Error::Input(format!("{file} is not one solution of this problem; {}", Remedy::Overwrite))
    })
}

/// The solution in a file, unless that is empty.
fn read_board(problem: &Problem, folder: &Folder, name: &str) -> Result<Option<Vec<u32>>> {
    let text = text::read_all(text::stream(folder.open(name)?))?;
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Solution::new(problem, columns_of(&text)?)?.columns().to_vec()))
}

struct Run<'a> {
    problem: &'a Problem,
    folder: &'a Folder,
    workshop: &'a Folder,
    control: &'a Control,
}

impl Run<'_> {
    fn find_least(&self, known: Option<Vec<u32>>) -> Result<Option<Vec<u32>>> {
        let mut best = match known {
            Some(board) => board,
            None if self.has_part(Part::All, self.problem)? => return Ok(None),
            None => match self.ask(self.problem, Part::All)? {
                Ending::Board(board) => board,
                Ending::Proved(proof) => {
                    return self.add_part(Part::All, self.problem, proof).map(|()| None);
                }
            },
        };
        let mut saved = Vec::new();
        for row in least::free_rows(self.problem) {
            let part = Part::Row(row);
            let row = Row::new(self.problem, &best, row)?;
            let Some(lesser) = row.lesser_than(&best)? else { continue };
            if self.has_part(part, &lesser)? {
                continue;
            }
            let proof = self.settle(&row, part, &mut best)?;
            // The board goes first, since it is what tells a later run which formula to look for.
            if best != saved {
                self.workshop.write(BEST, &format!("{}\n", best.iter().format(" ")))?;
                saved.clone_from(&best);
            }
            if let Some((lesser, proof)) = row.lesser_than(&best)?.zip(proof) {
                self.add_part(part, &lesser, proof)?;
            }
        }
        Ok(Some(best))
    }

    /// Gives the proof of the last question that had no solution.
    fn settle(&self, row: &Row, part: Part, best: &mut Vec<u32>) -> Result<Option<StagedFile>> {
        let mut last_proof = None;
        row.settle(best, 0, &self.control.monitor, &mut |question| match self
            .ask(&question.problem, part)?
        {
            Ending::Board(board) => Ok(Some(board)),
            Ending::Proved(proof) => {
                last_proof = Some(proof);
                Ok(None)
            }
        })?;
        Ok(last_proof)
    }

    /// Finds a solution of `question`, or a proof that it has none.
    fn ask(&self, question: &Problem, part: Part) -> Result<Ending<StagedFile>> {
        let board = Board::new(question);
        let whole = least::open_squares(&board)?;
        let new_draft = || Files::new(question, self.workshop, &part.proof());
        Ok(match proof::prove(&board, &whole, Aim::NoneInVeripb, self.control, &new_draft)? {
            Ending::Proved(files) => Ending::Proved(files.proof),
            Ending::Board(columns) => {
                Ending::Board(Solution::from_engine(question, columns)?.columns().to_vec())
            }
        })
    }

    fn formula(&self, refuted: &Problem) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        claim::write_formula(refuted, 0, std::iter::empty(), &mut text, &self.control.stop)
            .context(&self.folder.cannot_write)?;
        Ok(text)
    }

    /// Whether an earlier run has finished this part.
    fn has_part(&self, part: Part, refuted: &Problem) -> Result<bool> {
        let Ok(stored) = fs::read(self.folder.path(&part.formula())) else { return Ok(false) };
        Ok(stored == self.formula(refuted)? && part.has_whole_proof(self.folder).unwrap_or(false))
    }

    /// The proof comes last, so that it never stands beside another formula than its own.
    fn add_part(&self, part: Part, refuted: &Problem, proof: StagedFile) -> Result<()> {
        let cannot_write = &self.folder.cannot_write;
        self.folder.remove(&part.proof())?;
        let formula = self.workshop.stage(&part.formula())?;
        formula.file().write_all(&self.formula(refuted)?).context(cannot_write)?;
        formula.commit_as(&self.folder.path(&part.formula())).context(cannot_write)?;
        proof.commit_as(&self.folder.path(&part.proof())).context(cannot_write)
    }
}
