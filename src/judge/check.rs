//! Judges a list of boards, or a count, from a person or a program.

use super::listing::Listing;
use super::tally::{Place, Tally};
use super::{Judge, Verdict, mistakes};
use crate::error::counted;
use crate::{Result, certificate, text};
use std::io::Read;

impl Judge<'_> {
    /// Reads an answer in any common form. With `partial`, boards may be missing.
    pub fn check(&self, input: impl Read, partial: bool) -> Result<Verdict> {
        let listing = Listing::read(&text::read_all(input)?, self.problem)?;
        let mut tally = Tally::new(self);
        tally.remarks.extend(listing.reading.map(|reading| format!("note: {reading}")));
        for (number, entry) in (1..).zip(&listing.boards) {
            let place = Place { noun: "board", number, line: entry.line };
            if let Some(flaw) = &entry.flaw {
                tally.reject(place, flaw, &entry.queens, vec![]);
            } else if let Some(columns) = tally.judge(place, &entry.queens)?
                && let Some(first) = tally.admit(place, &columns)?
            {
                tally.repeat(place, &columns, first);
            }
        }
        let (listed, have) = (listing.boards.len() as u128, tally.distinct() as u128);
        if let (0, Some(claim)) = (listed, listing.count) {
            tally.expect_count(claim, false)?;
            tally.praise = format!("the problem has {}", self.solutions(claim));
            return Ok(tally.verdict());
        }
        let mut total = None;
        if partial {
            tally.praise =
                format!("{}; completeness was not checked", counted(have, "valid board"));
        } else {
            total = tally.expect_complete()?;
            tally.praise = self.complete(have);
        }
        // The proof bounds the solutions by the blocking clauses, so the list needs as many boards.
        if let Some(recorded) =
            self.recorded.filter(|recorded| recorded.certificate && !self.unique)
        {
            let blocked = certificate::blocked_boards(self.problem, recorded)?;
            if blocked != have {
                tally.charge(format!(
                    "the certificate's formula blocks {}, but the list has {have}",
                    counted(blocked, "board")
                ));
            }
        }
        if let Some(claim) = listing.count.filter(|&claim| Some(claim) != total) {
            tally.expect_count(claim, false)?;
        }
        if tally.is_wrong() {
            tally.remarks.extend(mistakes::in_list(self, &listing.boards, total)?);
        }
        Ok(tally.verdict())
    }
}
