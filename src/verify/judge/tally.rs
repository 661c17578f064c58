//! Keeps the score of an answer: its valid, invalid, repeated and missing boards, and its count.

use super::{Judge, mistakes};
use crate::oracle::symmetry::{self, Motion};
use crate::problem::rules;
use crate::run::{Flow, counted, limits};
use crate::search::reference::{self, Source};
use crate::verify::fault::{Fault, Place};
use crate::verify::verdict::{Exhibit, Outcome, Verdict};
use crate::{Breach, Error, Result, Square};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Queens that are placed, at most, in search of more solutions than a count claims.
const REFUTING_QUEENS: u128 = 1_000_000;
/// What the map spends on a board, beside its columns.
const BYTES_A_BOARD: usize = 64;

pub(super) struct Tally<'a> {
    judge: &'a Judge,
    /// Empty unless boards count by class.
    group: Vec<Motion>,
    /// The least image of each valid board, and the number that it first had.
    seen: FxHashMap<Vec<u32>, usize>,
    pub(super) invalid: usize,
    pub(super) repeated: usize,
    /// Its summary is what to say if nothing is wrong or in doubt.
    pub(super) verdict: Verdict,
    /// The summary's other charges.
    charges: Vec<String>,
    /// A claim that could be neither confirmed nor refuted.
    pub(super) doubt: Option<String>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(judge: &'a Judge) -> Result<Tally<'a>> {
        let group = if judge.unique { symmetry::of_problem(judge.problem())? } else { vec![] };
        let verdict = Verdict {
            notation: judge.file.notation,
            ..Verdict::new(Outcome::Right, String::new())
        };
        Ok(Tally {
            judge,
            group,
            seen: FxHashMap::default(),
            invalid: 0,
            repeated: 0,
            verdict,
            charges: vec![],
            doubt: None,
        })
    }

    /// The number of different valid boards, or classes.
    pub(super) fn distinct(&self) -> usize {
        self.seen.len()
    }

    pub(super) fn valid_boards(&self) -> impl Iterator<Item = &Vec<u32>> {
        self.seen.keys()
    }

    pub(super) fn is_wrong(&self) -> bool {
        self.invalid + self.repeated + self.charges.len() > 0
    }

    pub(super) fn charge(&mut self, fault: Fault) {
        self.charges.push(match fault {
            Fault::Count { claimed, actual, exact: true } => format!(
                "the count is {claimed}, but the problem has {}",
                self.judge.solutions(actual)
            ),
            _ => fault.describe(self.verdict.notation),
        });
        self.verdict.faults.push(fault);
    }

    pub(super) fn least(&self, columns: &[u32]) -> Vec<u32> {
        symmetry::least(&self.group, columns)
    }

    /// Gives a board's columns if it keeps the rules, and records its fault if not.
    pub(super) fn judge(&mut self, place: Place, queens: &[Square]) -> Result<Option<Vec<u32>>> {
        self.judge.control.stop.check()?;
        let judged = rules::judge_queens(self.judge.problem(), queens);
        Ok(judged.inspect_err(|&breach| self.reject(place, breach, queens)).ok())
    }

    pub(super) fn reject(&mut self, place: Place, breach: Breach, queens: &[Square]) {
        self.invalid += 1;
        if self.invalid <= self.judge.examples {
            let by_row =
                !queens.is_empty() && (0..).zip(queens).all(|(row, queen)| queen.row() == row);
            let columns = by_row.then(|| queens.iter().map(|queen| queen.column()).collect());
            self.verdict.faults.push(Fault::Invalid { place, columns, breach });
        }
        let (shown, marked) = (&mut self.verdict.exhibit, breach.squares());
        if shown.as_ref().is_none_or(|shown| shown.marked.is_empty() && !marked.is_empty())
            && !queens.is_empty()
        {
            *shown =
                Some(Exhibit { caption: format!("{place}:"), queens: queens.to_vec(), marked });
        }
    }

    /// Records a valid board. If it is not new, gives the number that it had first.
    pub(super) fn admit(&mut self, place: Place, columns: &[u32]) -> Result<Option<usize>> {
        let held = self.seen.len();
        if held * (size_of_val(columns) + BYTES_A_BOARD) > limits::SORT_BYTES {
            return Err(Error::Limit(format!(
                "at most {held} boards of this size can be held to look for repeats: have the count judged instead"
            )));
        }
        let first = *self.seen.entry(self.least(columns)).or_insert(place.number);
        Ok((first != place.number).then_some(first))
    }

    pub(super) fn repeat(&mut self, place: Place, columns: Vec<u32>, first: usize) {
        self.repeated += 1;
        if self.repeated <= self.judge.examples {
            self.verdict.faults.push(Fault::Repeated {
                place,
                columns,
                first,
                by_class: self.judge.unique,
            });
        }
    }

    /// The true count of classes or of boards, with a note if it is quoted and not computed.
    pub(super) fn total(&mut self, unique: bool) -> Result<Option<u128>> {
        let truth = reference::known_count(self.judge.problem(), unique, &self.judge.control)?;
        if let Some(Source::Published(sequence)) = truth.as_ref().map(|truth| truth.source) {
            let note = format!(
                "counting would take too long, so the published count is used (OEIS {sequence})"
            );
            self.verdict.note("note", note);
        }
        Ok(truth.map(|truth| truth.value))
    }

    /// Judges the claim that the boards so far are all there are, and gives the true count if known.
    pub(super) fn expect_complete(&mut self) -> Result<Option<u128>> {
        let (have, examples) = (self.distinct() as u128, self.judge.examples);
        self.verdict.summary = match have {
            0 => "no solutions".into(),
            _ => format!("{}, and none is missing", counted(have, "valid board")),
        };
        let total = self.total(self.judge.unique)?;
        let lacking = match total.map(|total| total.checked_sub(have)) {
            Some(Some(0)) => return Ok(total),
            Some(None) => {
                return Err(Error::Internal(format!(
                    "{have} valid boards are more than the oracle counts"
                )));
            }
            lacking => lacking.flatten(),
        };
        // Where the count is out of reach, one board settles the claim.
        let (mut missing, exhaustive) =
            self.find_unseen(lacking.map_or(1, |lacking| lacking.min(examples.max(1) as u128)))?;
        if lacking.is_none() && missing.is_empty() {
            let claim = if have == 0 { "no solution" } else { "no other solution" };
            self.doubt = (!exhaustive).then(|| {
                format!(
                    "the claim that there is {claim} is unverified: checking it would take too long"
                )
            });
            return Ok(exhaustive.then_some(have));
        }
        if let (None, Some(board)) = (&self.verdict.exhibit, missing.first()) {
            let queens = rules::squares(board).collect();
            self.verdict.exhibit =
                Some(Exhibit { caption: "a missing board:".into(), queens, marked: vec![] });
        }
        missing.truncate(examples);
        let count = lacking.unwrap_or(1) - missing.len() as u128;
        self.verdict.faults.extend(missing.into_iter().map(|columns| Fault::Missing { columns }));
        self.verdict.faults.extend((count > 0).then_some(Fault::More { of: "missing", count }));
        self.charges.push(match total {
            Some(total) => format!("{} missing of {}", total - have, self.judge.solutions(total)),
            None => "at least 1 solution missing".into(),
        });
        Ok(total)
    }

    /// Up to `wanted` solutions that the answer lacks, sorted, and whether there are no others.
    fn find_unseen(&mut self, wanted: u128) -> Result<(Vec<Vec<u32>>, bool)> {
        let (mut unseen, known) = (BTreeSet::new(), self.distinct() * self.group.len().max(1));
        let searched =
            reference::search(self.judge.problem(), known, &self.judge.control, |columns| {
                let least = self.least(columns);
                if !self.seen.contains_key(&least) {
                    unseen.insert(least);
                }
                if unseen.len() as u128 >= wanted { Flow::Break(()) } else { Flow::Continue(()) }
            })?;
        if searched == Some(Source::SatEngine) {
            self.verdict.note(
                "note",
                "the oracle would take too long, so the sat engine searched for other solutions",
            );
        }
        Ok((unseen.into_iter().collect(), searched.is_some()))
    }

    /// Judges a claimed count, and gives the true one if known. With `may_exceed`, a count that is
    /// too high proves nothing.
    pub(super) fn expect_count(&mut self, claimed: u128, may_exceed: bool) -> Result<Option<u128>> {
        if claimed == 0 && self.distinct() == 0 {
            return self.expect_complete();
        }
        let mut total = self.total(self.judge.unique)?;
        if total.is_none()
            && claimed.saturating_mul(self.judge.problem().size().into()) <= REFUTING_QUEENS
        {
            let (unseen, exhaustive) = self.find_unseen(claimed + 1)?;
            let found = (unseen.len() + self.distinct()) as u128;
            if !exhaustive && found > claimed {
                self.charge(Fault::Count { claimed, actual: found, exact: false });
                return Ok(None);
            }
            total = exhaustive.then_some(found);
        }
        match total {
            None => {
                self.doubt = Some(format!(
                    "the count {claimed} is unverified: checking it would take too long"
                ))
            }
            Some(total) if total == claimed => {}
            Some(total) if may_exceed && (1..claimed).contains(&total) => {
                let has = self.judge.solutions(total);
                self.doubt = Some(format!(
                    "the count {claimed} is unverified: the problem has {has}, but a lean formula has several models for each"
                ));
            }
            Some(actual) => {
                if let Some(hint) = mistakes::in_count(self.judge, claimed, actual)? {
                    self.verdict.note("hint", hint);
                }
                self.charge(Fault::Count { claimed, actual, exact: true });
            }
        }
        Ok(total)
    }

    pub(super) fn verdict(self) -> Verdict {
        let Tally { mut verdict, judge, .. } = self;
        let mut charges = Vec::new();
        for (number, of) in [(self.invalid, "invalid"), (self.repeated, "repeated")] {
            let count = number.saturating_sub(judge.examples) as u128;
            verdict.faults.extend((count > 0).then_some(Fault::More { of, count }));
            charges.extend((number > 0).then(|| counted(number, &format!("{of} board"))));
        }
        charges.extend(self.charges);
        verdict.faults.sort_by_key(|fault| match fault {
            Fault::Invalid { .. } | Fault::More { of: "invalid", .. } => 0,
            Fault::Repeated { .. } | Fault::More { of: "repeated", .. } => 1,
            _ => 2,
        });
        (verdict.outcome, verdict.summary) = match (charges.is_empty(), self.doubt) {
            (true, None) => (Outcome::Right, format!("right: {}", verdict.summary)),
            (true, Some(doubt)) => (Outcome::Unverified, doubt),
            (false, doubt) => {
                doubt.into_iter().for_each(|doubt| verdict.note("note", doubt));
                (Outcome::Wrong, format!("wrong: {}", charges.join(", ")))
            }
        };
        verdict
    }
}
