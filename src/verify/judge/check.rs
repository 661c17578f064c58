//! Judges a list of boards, or a count, from a person or a program.

use super::tally::Tally;
use super::{Judge, edits, mistakes};
use crate::read::answer::{Listing, Shape};
use crate::read::text;
use crate::run::counted;
use crate::verify::fault::{Fault, Place};
use crate::verify::verdict::Verdict;
use crate::{Error, Notation, Remedy, Result};
use std::io::Read;

impl Judge {
    /// Judges a list of boards or a count, in any form that the manual's page on judging gives.
    pub fn check(&self, answer: impl Read) -> Result<Verdict> {
        text::read_all(text::stream(answer))
            .and_then(|text| self.check_text(&text))
            .or_else(Verdict::try_from)
    }

    fn check_text(&self, text: &str) -> Result<Verdict> {
        let listing = Listing::read(text, self.problem(), self.form, self.origin)?;
        let in_chess = listing.boards.iter().any(|board| board.shape == Shape::Chess);
        let notation =
            if in_chess { Notation::Chess(self.problem().size()) } else { self.file.notation };
        let mut tally = Tally::new(self, notation)?;
        tally.findings.note("read", listing.description());
        listing.reading.into_iter().for_each(|reading| tally.findings.note("note", reading));
        for (number, entry) in (1..).zip(&listing.boards) {
            let place = Place { noun: "board", number, line: entry.line };
            if let Some(flaw) = entry.flaw {
                tally.reject(place, flaw, &entry.queens);
            } else if let Some(columns) = tally.judge(place, &entry.queens)?
                && let Some(first) = tally.admit(place, &columns)?
            {
                tally.repeat(place, columns, first);
            }
        }
        tally.end_boards();
        let is_count = !listing.is_list
            && listing.boards.is_empty()
            && listing.count.or(listing.classes).is_some();
        let (claim, mut total) = (self.claim(&listing, &mut tally)?, None);
        if is_count {
            tally.summary =
                format!("the problem has {}", self.solutions(claim.unwrap_or_default()));
        } else if self.partial {
            tally.summary = format!(
                "{}; completeness was not checked",
                counted(tally.distinct(), "valid board")
            );
        } else {
            total = tally.expect_complete()?;
        }
        if let Some(claim) = claim.filter(|&claim| Some(claim) != total) {
            tally.expect_count(claim, false)?;
        }
        if let Some(fault) = edits::find(self, tally.valid_boards(), is_count)? {
            tally.charge(fault);
        }
        match (tally.findings.is_wrong(), listing.ambiguity, listing.conflict) {
            (true, Some(ambiguity), _) if tally.invalid.count + tally.repeated.count == 0 => {
                return Err(ambiguity);
            }
            (true, ..) => mistakes::in_list(self, &listing.boards, total)?
                .into_iter()
                .for_each(|hint| tally.findings.note("hint", hint)),
            (false, _, Some(conflict)) => return Err(conflict),
            (false, ..) => {}
        }
        Ok(tally.verdict())
    }

    /// The count that answers our question. "Unique solutions" may mean classes or merely different
    /// boards, so where an answer has both counts, the other is held to either meaning.
    fn claim(&self, listing: &Listing, tally: &mut Tally) -> Result<Option<u128>> {
        let Some(classes) = listing.classes else { return Ok(listing.count) };
        let (claim, other) = if self.unique {
            (Some(classes), listing.count)
        } else {
            (listing.count, Some(classes))
        };
        let Some(claimed) = other.filter(|&other| Some(other) != claim) else { return Ok(claim) };
        match tally.total(!self.unique)? {
            Some(actual)
                if actual == claimed
                    && claim.is_none()
                    && !listing.is_list
                    && tally.total(false)? != Some(actual) =>
            {
                Err(Error::Input(format!(
                    "{claimed} counts the symmetry classes, and there is no count of the boards; {}",
                    Remedy::ByClass
                )))
            }
            Some(actual) if actual == claimed => {
                Ok(claim.or(Some(claimed).filter(|_| !listing.is_list)))
            }
            _ if claim.is_none() => Ok(Some(claimed)),
            Some(actual) => {
                let things = if self.unique { "boards" } else { "symmetry classes" };
                tally.charge(Fault::Contradiction {
                    cause: format!("it counts {claimed} {things}, but the problem has {actual}"),
                });
                Ok(claim)
            }
            None => {
                tally.findings.doubt(format!(
                    "the count {claimed} is unverified: checking it would take too long"
                ));
                Ok(claim)
            }
        }
    }
}
