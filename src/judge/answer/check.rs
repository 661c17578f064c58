//! Judges a list of boards, or a count, from a person or a program.

use super::patterns::{Meaning, Sifted, uncoloured};
use super::report::Report;
use super::{advice, edits, stream};
use crate::formats::answer::{Candidate, LineFault, Listing, Refusal, Shape};
use crate::formats::text;
use crate::judge::Judge;
use crate::judge::boards::Boards;
use crate::judge::fault::Fault;
use crate::judge::mistakes;
use crate::judge::tally::{Tallied, Tally};
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::{Message, counted, quoted};
use crate::{Error, Notation, Remedy, Result};
use itertools::Itertools;
use std::io::Read;

/// What to write instead of something that cannot be read.
const FORMS: &str = "write grids of Q and dots, each row's column on a line, (row, column) pairs, JSON, or a count such as `92` or `Total: 92`";

impl Judge {
    /// Judges a list of boards or a count, in any form that the manual's page on judging gives.
    pub fn check(&self, answer: impl Read) -> Result<Verdict> {
        let verdict = stream::read(self, text::stream(answer)).and_then(|read| match read {
            Ok(boards) => {
                let listing = Listing { is_list: true, ..Listing::default() };
                self.check_answer(listing, &boards, None)
            }
            Err(text) => self.check_text(&text::read_as_written(text)?),
        });
        verdict.or_else(Verdict::try_from)
    }

    /// Judges boards that a program holds as values.
    ///
    /// ```
    /// use nqueens_sat::Problem;
    /// use nqueens_sat::verify::{Candidate, Judge, Outcome};
    /// let boards = [Candidate::Columns(vec![1, 3, 0, 2]), Candidate::Columns(vec![2, 0, 3, 1])];
    /// assert_eq!(Judge::new(Problem::new(4)?).check_boards(boards)?.outcome, Outcome::Right);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn check_boards(&self, boards: impl IntoIterator<Item = Candidate>) -> Result<Verdict> {
        let size = self.problem().size() as usize;
        let entries =
            (1..).zip(boards).map(|(number, board)| board.entry(number, self.origin, size));
        match entries.try_collect() {
            Ok(boards) => {
                self.check_listing(Listing { boards, is_list: true, ..Listing::default() })
            }
            Err(error) => Verdict::try_from(error),
        }
    }

    /// Judges the claim that there are `count` solutions.
    pub fn check_count(&self, count: u128) -> Result<Verdict> {
        self.check_listing(Listing { count: Some(count), has_total: true, ..Listing::default() })
    }

    fn check_listing(&self, answer: Listing) -> Result<Verdict> {
        self.check_report(Report { answer, conflict: None }).or_else(Verdict::try_from)
    }

    pub(crate) fn check_text(&self, written: &str) -> Result<Verdict> {
        let sifted = self.patterns.sift(written)?;
        let mut verdict = match self.check_sifted(&sifted) {
            Ok(verdict) => verdict,
            Err(Refusal::Other(error)) => Verdict::try_from(error)?,
            Err(Refusal::Line(line, fault)) => self.refuse(written, line, fault)?,
        };
        if verdict.outcome != Outcome::Right && self.problem().size() == 1 && self.form.is_none() {
            verdict = self.with_a_digit_as_the_board(&sifted, verdict)?;
        }
        if self.patterns.has(Meaning::Ignore) {
            verdict.note("note", format!("ignored {}", counted(sifted.ignored, "line")));
        }
        Ok(verdict)
    }

    fn check_sifted(&self, sifted: &Sifted) -> Result<Verdict, Refusal> {
        let mut report = Report::read(self, sifted)?;
        if self.patterns.has(Meaning::Total) && sifted.totals.is_empty() {
            let cause = "no line matches the pattern for the total";
            report.conflict.get_or_insert(Error::input(cause));
        }
        Ok(self.check_report(report)?)
    }

    /// For n = 1, a digit on its own line may be the board and not a count: `1` as a grid, or `0` as a
    /// column. `as_count` is the verdict under the other reading, which is not right.
    fn with_a_digit_as_the_board(&self, sifted: &Sifted, as_count: Verdict) -> Result<Verdict> {
        for (digit, board) in [("0", "[0]"), ("1", "Q")] {
            let reread = sifted.with_board_for(digit, board).map(|it| self.check_sifted(&it));
            let Some(Ok(mut verdict @ Verdict { outcome: Outcome::Right, .. })) = reread else {
                continue;
            };
            // As a count 1 is true too, but 0 would be a false claim.
            if digit == "0" && as_count.outcome == Outcome::Wrong {
                let cause = "a lone 0 may be the board's column or a false count: write [0] or []";
                return Verdict::try_from(Error::input(cause));
            }
            verdict.note("note", format!("{digit} is read as the board, not as a count"));
            return Ok(verdict);
        }
        Ok(as_count)
    }

    /// The verdict on an answer with a line that cannot be read, with what would settle it.
    fn refuse(&self, written: &str, line: usize, fault: LineFault) -> Result<Verdict> {
        let text = uncoloured(written.lines().nth(line - 1).unwrap_or_default());
        let whole = quoted(text.trim());
        let cause = match &fault {
            LineFault::Whole(cause) => cause.clone(),
            LineFault::Drawing(cause) => cause.to_string(),
            LineFault::Part(part, cause) if text.contains(part) => {
                format!("{} {cause}", quoted(part))
            }
            LineFault::Part(_, cause) => format!("{whole}, or a part of it, {cause}"),
            LineFault::Number(number) => format!(
                "in {whole}, {number} is a second count, or a number that no form accounts for"
            ),
            LineFault::Size(size) => {
                format!("this answer is for n = {size}, not {}", self.problem().size())
            }
            LineFault::Prompt(_) => {
                format!("{whole} may end in the first row of the grid below it")
            }
            LineFault::OnlyWords => {
                format!("there is no board and no count in {whole}, or before it")
            }
        };
        let lacks_a_form = self.form.is_none() && !matches!(fault, LineFault::Size(_));
        let advice = advice::propose(self, written, line, fault);
        let cause = Error::at_line(line, cause);
        let summary = match &advice[..] {
            [] if lacks_a_form => format!("{cause}; {FORMS}").into(),
            [] => cause.to_string().into(),
            _ => Message::advising(format_args!("{cause}; "), advice),
        };
        let mut verdict = Verdict::new(Outcome::Unreadable, String::new());
        verdict.sum_up(Outcome::Unreadable, summary);
        Ok(verdict)
    }

    fn check_report(&self, Report { mut answer, conflict }: Report) -> Result<Verdict> {
        let boards = std::mem::take(&mut answer.boards);
        self.check_answer(answer, &boards, conflict)
    }

    /// `listing` has all that the answer says beside its `boards`.
    fn check_answer(
        &self,
        listing: Listing,
        boards: &(impl Boards + Tallied),
        conflict: Option<Error>,
    ) -> Result<Verdict> {
        let has_no_board = boards.entries().len() == 0;
        let in_chess = boards.shapes().contains(&Shape::Chess);
        let notation =
            if in_chess { Notation::Chess(self.problem().size()) } else { self.file.notation };
        let mut tally = Tally::new(self, notation)?;
        tally.findings.note("read", description(boards, listing.has_total));
        if let Some(reading) = listing.reading {
            tally.findings.note("note", reading);
        }
        boards.admit_to(&mut tally)?;
        tally.end_boards();
        let is_count = !listing.is_list && has_no_board && listing.has_total;
        let claim = self.claim(&listing, &mut tally)?;
        let claims = claim.iter().chain(&listing.stated_totals).copied().unique().collect_vec();
        let mut total = None;
        if self.one && has_no_board {
            tally.expect_none()?;
        } else if is_count {
            let solutions = self.solutions(claims.first().copied().unwrap_or_default());
            tally.summary = format!("the problem has {solutions}");
        } else if self.partial || self.one || (listing.shows_last_only && claim.is_some()) {
            accept_as_partial(has_no_board, &mut tally)?;
        } else {
            total = tally.expect_complete()?;
        }
        for &claim in claims.iter().filter(|&&claim| Some(claim) != total) {
            tally.expect_count(claim, false)?;
        }
        if let Some(fault) = edits::find(self, tally.valid_boards(), is_count)? {
            tally.charge(fault);
        }
        if !tally.findings.is_wrong() {
            return match conflict {
                Some(conflict) => Err(conflict),
                None => {
                    let accepted = boards.entries().exactly_one().ok();
                    Ok(Verdict {
                        accepted: accepted.map(|it| it.queens.squares()),
                        ..tally.verdict()
                    })
                }
            };
        }
        // Missing boards alone do not convict an answer that has more under another reading.
        let has_bad_boards = tally.invalid.count + tally.repeated.count > 0;
        if !has_bad_boards && let Some(ambiguity) = listing.ambiguity {
            return Err(ambiguity);
        }
        if let Some(hint) = mistakes::in_list(self, boards, total)? {
            tally.findings.note("hint", hint);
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
        let Some(other) = other.filter(|&other| Some(other) != claim) else { return Ok(claim) };
        let actual = tally.total(!self.unique)?;
        if actual == Some(other) {
            if claim.is_some() || listing.is_list {
                return Ok(claim);
            }
            // It is all that the answer says, so it has to answer our question too.
            if tally.total(false)? != actual {
                return Err(Error::Input(Remedy::ByClass.after(format_args!(
                    "{other} counts the symmetry classes, and there is no count of the boards"
                ))));
            }
            return Ok(Some(other));
        }
        if claim.is_none() && !listing.means_classes {
            return Ok(Some(other));
        }
        match actual {
            Some(actual) => {
                let things = if self.unique { "boards" } else { "symmetry classes" };
                let cause = format!("it counts {other} {things}, but the problem has {actual}");
                tally.charge(Fault::Contradiction { cause });
            }
            None => tally.doubt_claim(&format!("the count {other}")),
        }
        Ok(claim)
    }
}

fn accept_as_partial(has_no_board: bool, tally: &mut Tally) -> Result<()> {
    let boards = counted(tally.distinct(), "valid board");
    tally.summary = format!("{boards}; completeness was not checked");
    if has_no_board && tally.lacks_a_solution()? {
        let cause = "there is no board here, although the problem has a solution";
        tally.findings.note("warning", Remedy::AcceptOne.after(cause));
    }
    Ok(())
}

/// What was read, as in "92 boards as grids, and a total".
fn description(boards: &impl Boards, has_total: bool) -> String {
    let shapes = boards.shapes().into_iter().map(|shape| match shape {
        Shape::Grid => "grids",
        Shape::Columns => "columns",
        Shape::Places => "rows and columns",
        Shape::Chess => "chess squares",
        Shape::Picture => "pictures",
    });
    match (boards.entries().len(), has_total) {
        (0, true) => "a count".into(),
        (0, false) => "no boards".into(),
        (boards, has_total) => {
            let total = if has_total { ", and a total" } else { "" };
            format!("{} as {}{total}", counted(boards, "board"), shapes.format(" and "))
        }
    }
}
