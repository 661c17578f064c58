//! Keeps the score of an answer: its valid, invalid, repeated and missing boards, and its count.

use super::{Exhibit, Judge, Verdict, mistakes, truth};
use crate::error::counted;
use crate::sat::board::Board;
use crate::sat::symmetry::{self, Symmetry};
use crate::{Error, Result, Square, limits, rules};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::{fmt, ops::ControlFlow};

/// Columns of a board that a message spells out.
const SPELLED: usize = 40;
/// Queens that are placed, at most, in search of more solutions than a count claims.
const REFUTING_QUEENS: u128 = 1_000_000;
/// What the map spends on a board, beside its columns.
const BYTES_A_BOARD: usize = 64;

/// Where an answer has a board.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) noun: &'static str,
    pub(super) number: usize,
    pub(super) line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} (line {})", self.noun, self.number, self.line)
    }
}

pub(super) struct Tally<'a> {
    judge: &'a Judge<'a>,
    /// Empty unless boards count by class.
    symmetries: Vec<Symmetry>,
    /// The least image of each valid board, and the number that it first had.
    seen: FxHashMap<Vec<u32>, usize>,
    pub(super) invalid: usize,
    pub(super) repeated: usize,
    pub(super) remarks: Vec<String>,
    /// The summary's other charges.
    charges: Vec<String>,
    /// A claim that could be neither confirmed nor refuted.
    pub(super) doubt: Option<String>,
    /// The summary if nothing is wrong or in doubt.
    pub(super) praise: String,
    exhibit: Option<Exhibit>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(judge: &'a Judge<'a>) -> Tally<'a> {
        let symmetries =
            if judge.unique { symmetry::symmetries(&Board::new(judge.problem)) } else { vec![] };
        Tally {
            judge,
            symmetries,
            seen: FxHashMap::default(),
            invalid: 0,
            repeated: 0,
            remarks: vec![],
            charges: vec![],
            doubt: None,
            praise: String::new(),
            exhibit: None,
        }
    }

    /// The number of different valid boards, or classes.
    pub(super) fn distinct(&self) -> usize {
        self.seen.len()
    }

    pub(super) fn is_wrong(&self) -> bool {
        self.invalid + self.repeated + self.charges.len() > 0
    }

    pub(super) fn charge(&mut self, charge: String) {
        self.charges.push(charge);
    }

    pub(super) fn least(&self, columns: &[u32]) -> Vec<u32> {
        symmetry::least_image(&self.symmetries, columns)
    }

    /// Gives a board's columns if it keeps the rules, and records its fault if not.
    pub(super) fn judge(&mut self, place: Place, queens: &[Square]) -> Result<Option<Vec<u32>>> {
        self.judge.control.stop.check()?;
        let judged = rules::judge_queens(self.judge.problem, queens);
        Ok(judged.inspect_err(|fault| self.reject(place, fault, queens, fault.squares())).ok())
    }

    pub(super) fn reject(
        &mut self,
        place: Place,
        fault: impl fmt::Display,
        queens: &[Square],
        marked: Vec<Square>,
    ) {
        self.invalid += 1;
        if self.invalid <= self.judge.most_named {
            let by_row =
                !queens.is_empty() && (0..).zip(queens).all(|(row, queen)| queen.row() == row);
            let columns = queens.iter().map(|queen| queen.column()).collect_vec();
            let board = if by_row { format!(", {}", spell(&columns)) } else { String::new() };
            self.remarks.push(format!("invalid: {place}{board}: {fault}"));
        }
        if self.exhibit.as_ref().is_none_or(|shown| shown.marked.is_empty() && !marked.is_empty())
            && !queens.is_empty()
        {
            self.exhibit =
                Some(Exhibit { caption: format!("{place}:"), queens: queens.to_vec(), marked });
        }
    }

    /// Records a valid board. If it is not new, gives the number that it had first.
    pub(super) fn admit(&mut self, place: Place, columns: &[u32]) -> Result<Option<usize>> {
        if self.seen.len() * (size_of_val(columns) + BYTES_A_BOARD) > limits::SORT_BYTES {
            return Err(Error::Limit(format!(
                "at most {} boards of this size can be held to look for repeats: have the count judged instead",
                self.seen.len()
            )));
        }
        let first = *self.seen.entry(self.least(columns)).or_insert(place.number);
        Ok((first != place.number).then_some(first))
    }

    pub(super) fn repeat(&mut self, place: Place, columns: &[u32], first: usize) {
        self.repeated += 1;
        if self.repeated <= self.judge.most_named {
            let relation = if self.judge.unique { "in the class of" } else { "the same board as" };
            self.remarks.push(format!(
                "repeated: {place}, {}: {relation} {} {first}",
                spell(columns),
                place.noun
            ));
        }
    }

    /// Judges the claim that the boards so far are all there are, and gives the true count if known.
    pub(super) fn expect_complete(&mut self) -> Result<Option<u128>> {
        let Judge { problem, unique, control, most_named, .. } = *self.judge;
        let have = self.distinct() as u128;
        let total = truth::total(problem, unique, control, &mut self.remarks)?;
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
        let wanted = lacking.map_or(1, |lacking| lacking.min(most_named.max(1) as u128));
        let (missing, exhaustive) = self.find_unseen(wanted)?;
        if lacking.is_none() && missing.is_empty() {
            if !exhaustive {
                let claim = if have == 0 { "no solution" } else { "no other solution" };
                self.doubt = Some(format!(
                    "the claim that there is {claim} is unverified: checking it would take too long"
                ));
            }
            return Ok(exhaustive.then_some(have));
        }
        let named = missing.len().min(most_named);
        self.remarks
            .extend(missing[..named].iter().map(|board| format!("missing: {}", spell(board))));
        if let Some(more) = lacking.map(|lacking| lacking - named as u128).filter(|&more| more > 0)
        {
            self.remarks.push(format!("missing: {more} not named here"));
        }
        if let (None, Some(board)) = (&self.exhibit, missing.first()) {
            let queens = rules::squares(board).collect();
            self.exhibit =
                Some(Exhibit { caption: "a missing board:".into(), queens, marked: vec![] });
        }
        self.charge(match total {
            Some(total) => format!("{} missing of {}", total - have, self.judge.solutions(total)),
            None => "at least 1 solution missing".into(),
        });
        Ok(total)
    }

    /// Up to `wanted` solutions that the answer lacks, sorted, and whether there are no others.
    fn find_unseen(&self, wanted: u128) -> Result<(Vec<Vec<u32>>, bool)> {
        let mut unseen = std::collections::BTreeSet::new();
        let known = self.distinct() * self.symmetries.len().max(1);
        let exhaustive = truth::search(self.judge.problem, known, self.judge.control, |columns| {
            let least = self.least(columns);
            if !self.seen.contains_key(&least) {
                unseen.insert(least);
            }
            if unseen.len() as u128 >= wanted {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok((unseen.into_iter().collect(), exhaustive))
    }

    /// Judges a claimed count, and gives the true one if known. With `may_exceed`, a count that is
    /// too high proves nothing.
    pub(super) fn expect_count(&mut self, claim: u128, may_exceed: bool) -> Result<Option<u128>> {
        let Judge { problem, unique, control, .. } = *self.judge;
        if claim == 0 && self.distinct() == 0 {
            return self.expect_complete();
        }
        let mut total = truth::total(problem, unique, control, &mut self.remarks)?;
        if total.is_none() && claim.saturating_mul(problem.size().into()) <= REFUTING_QUEENS {
            let (unseen, exhaustive) = self.find_unseen(claim + 1)?;
            let found = (unseen.len() + self.distinct()) as u128;
            if !exhaustive && found > claim {
                self.charge(format!(
                    "the count is {claim}, but the problem has at least {}",
                    self.judge.solutions(found)
                ));
                return Ok(None);
            }
            total = exhaustive.then_some(found);
        }
        match total {
            None => {
                self.doubt = Some(format!(
                    "the count {claim} is unverified: checking it would take too long"
                ))
            }
            Some(total) if total == claim => {}
            Some(total) if may_exceed && (1..claim).contains(&total) => {
                self.doubt = Some(format!(
                    "the count {claim} is unverified: the problem has {}, but a --lean formula has several models for each",
                    self.judge.solutions(total)
                ));
            }
            Some(total) => {
                self.remarks.extend(mistakes::in_count(self.judge, claim, total)?);
                self.charge(format!(
                    "the count is {claim}, but the problem has {}",
                    self.judge.solutions(total)
                ));
            }
        }
        Ok(total)
    }

    pub(super) fn verdict(mut self) -> Verdict {
        let mut charges = Vec::new();
        for (number, kind) in [(self.invalid, "invalid"), (self.repeated, "repeated")] {
            if number > self.judge.most_named {
                self.remarks
                    .push(format!("{kind}: {} not named here", number - self.judge.most_named));
            }
            if number > 0 {
                charges.push(counted(number, &format!("{kind} board")));
            }
        }
        charges.append(&mut self.charges);
        let outcome = if charges.is_empty() {
            self.doubt.map_or(Ok(format!("right: {}", self.praise)), |doubt| {
                Err(Error::Incomplete(doubt))
            })
        } else {
            self.remarks.extend(self.doubt.map(|doubt| format!("note: {doubt}")));
            Err(Error::Wrong(format!("wrong: {}", charges.join(", "))))
        };
        // Explanations go last, where a reader of a long report sees them.
        self.remarks.sort_by_key(|remark| {
            ["invalid", "repeated", "missing"]
                .iter()
                .position(|kind| remark.starts_with(kind))
                .unwrap_or(usize::MAX)
        });
        Verdict { remarks: self.remarks, exhibit: self.exhibit, outcome }
    }
}

fn spell(columns: &[u32]) -> String {
    match columns.len() {
        0 => "the empty board".into(),
        1..=SPELLED => columns.iter().join(" "),
        _ => format!("{} ...", columns[..SPELLED].iter().join(" ")),
    }
}
