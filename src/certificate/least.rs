//! Finds a least board and proves it row by row, so that a stopped run can go on from its parts.

use super::claim::{self, Part, Record};
use super::draft::Files;
use super::folder::{BOARDS, Folder, RECORD};
use super::workshop::{BEST, Workshop};
use crate::encode::board::Board;
use crate::runtime::{Context, IoContext};
use crate::sat::proof::{self, Aim, Ending};
use crate::search::least::{self, Row};
use crate::{Problem, Result, Solution, StagedFile};
use itertools::Itertools;
use std::fs;

/// Fills `workshop` with the certificate's files, and gives the least board if there is any solution.
pub(super) fn prove(
    record: &Record,
    home: &Folder,
    workshop: &Workshop,
    context: &Context,
) -> Result<Option<Solution>> {
    let problem = &record.problem;
    least::open_squares(&Board::new(problem))?;
    // Any solution will do as a start, and a good one spares the search for it.
    let known = [record.board_in(home, BOARDS), record.board_in(&workshop.folder, BEST)];
    let known = known.into_iter().flatten().min().map(|board| board.columns().to_vec());
    workshop.keep_text(RECORD, record.text().as_bytes())?;

    let run = Run { problem, workshop, context: &context.without_progress(&context.stop) };
    let least = run.find_least(known)?.map(|columns| Solution::from_engine(problem, columns));
    let least = least.transpose()?;
    let lines = least.iter().map(|board| format!("{board}\n")).join("");
    workshop.keep_text(BOARDS, lines.as_bytes()).map(|()| least)
}

struct Run<'a> {
    problem: &'a Problem,
    workshop: &'a Workshop<'a>,
    context: &'a Context,
}

impl Run<'_> {
    fn find_least(&self, known: Option<Vec<u32>>) -> Result<Option<Vec<u32>>> {
        let mut best = match known {
            Some(board) => board,
            None if self.has_part(Part::All, self.problem)? => return Ok(None),
            None => match self.ask(self.problem)? {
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
            let proof = self.settle(&row, &mut best)?;
            // The board goes first, since it is what tells a later run which formula to look for.
            if best != saved {
                self.workshop
                    .keep_text(BEST, format!("{}\n", best.iter().format(" ")).as_bytes())?;
                saved.clone_from(&best);
            }
            if let Some((lesser, proof)) = row.lesser_than(&best)?.zip(proof) {
                self.add_part(part, &lesser, proof)?;
            }
        }
        Ok(Some(best))
    }

    /// Gives the proof of the last question that had no solution.
    fn settle(&self, row: &Row, best: &mut Vec<u32>) -> Result<Option<StagedFile>> {
        let mut last_proof = None;
        let effort = least::Effort { context: self.context, is_by_sat: true };
        row.settle(best, 0, effort, &mut |question| match self.ask(&question.problem)? {
            Ending::Board(board) => Ok(Some(board)),
            Ending::Proved(proof) => {
                last_proof = Some(proof);
                Ok(None)
            }
        })?;
        Ok(last_proof)
    }

    /// Finds a solution of `question`, or a proof that it has none.
    fn ask(&self, question: &Problem) -> Result<Ending<StagedFile>> {
        let board = Board::new(question);
        let whole = least::open_squares(&board)?;
        let new_draft = || Files::new(question, self.workshop);
        Ok(match proof::prove(&board, &whole, Aim::NoneInVeripb, self.context, &new_draft)? {
            Ending::Proved(files) => Ending::Proved(files.proof),
            Ending::Board(columns) => {
                Ending::Board(Solution::from_engine(question, columns)?.columns().to_vec())
            }
        })
    }

    fn formula(&self, refuted: &Problem) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        claim::write_formula(refuted, 0, std::iter::empty(), &mut text, &self.context.stop)
            .context(&self.workshop.folder.cannot_write)?;
        Ok(text)
    }

    /// Whether an earlier run has finished this part.
    fn has_part(&self, part: Part, refuted: &Problem) -> Result<bool> {
        let Ok(stored) = fs::read(self.workshop.folder.path(&part.formula())) else {
            return Ok(false);
        };
        Ok(stored == self.formula(refuted)? && self.workshop.has_intact(&part.proof()))
    }

    /// The proof comes last, so that it never stands beside another formula than its own.
    fn add_part(&self, part: Part, refuted: &Problem, proof: StagedFile) -> Result<()> {
        self.workshop.folder.remove(&part.proof())?;
        self.workshop.keep_text(&part.formula(), &self.formula(refuted)?)?;
        self.workshop.keep(&part.proof(), proof)
    }
}
