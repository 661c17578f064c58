//! Keeps the score of an answer: its valid, invalid, repeated and missing boards, and its count.

use super::Judge;
use super::fault::{Fault, Place};
use super::findings::Findings;
use super::mistakes;
use super::verdict::Verdict;
use crate::formats::answer::Entry;
use crate::oracle::symmetry::{self, Images, Motion};
use crate::problem::{board_list::BoardList, board_set::BoardSet, rules};
use crate::runtime::{Flow, counted};
use crate::{Breach, Error, Notation, Result, Square};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Queens that are placed, at most, in search of more solutions than a count claims.
const REFUTING_QUEENS: u128 = 1_000_000;

pub(super) struct Tally<'a> {
    judge: &'a Judge,
    /// Empty unless boards count by class.
    group: Vec<Motion>,
    images: Images,
    /// The least image of each valid board.
    seen: BoardSet,
    /// The numbers that those boards first had, in runs: each is an index in `seen` and its number.
    numbers: Vec<(usize, usize)>,
    pub(super) invalid: BadBoards,
    pub(super) repeated: BadBoards,
    pub(super) findings: Findings,
    /// What to say if nothing is wrong or in doubt.
    pub(super) summary: String,
}

/// The boards that have one kind of fault.
#[derive(Default)]
pub(super) struct BadBoards {
    pub(super) count: usize,
    examples: Vec<Fault>,
}

/// Solutions that an answer lacks.
struct Unseen {
    boards: Vec<Vec<u32>>,
    /// There are no others.
    are_all: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(judge: &'a Judge, notation: Notation) -> Result<Tally<'a>> {
        Ok(Tally {
            judge,
            group: if judge.unique { symmetry::of_problem(judge.problem())? } else { vec![] },
            images: Images::default(),
            seen: BoardSet::new(judge.problem().size()),
            numbers: vec![],
            invalid: BadBoards::default(),
            repeated: BadBoards::default(),
            findings: Findings::new(notation, judge.examples),
            summary: String::new(),
        })
    }

    /// The number of different valid boards, or classes.
    pub(super) fn distinct(&self) -> usize {
        self.seen.boards().len()
    }

    pub(super) fn valid_boards(&self) -> impl Iterator<Item = Vec<u32>> {
        self.seen.boards().iter()
    }

    /// Makes the answer wrong, with the fault itself as the reason.
    pub(super) fn charge(&mut self, fault: Fault) {
        self.findings.charge(match fault {
            Fault::Count { claimed, actual, exact: true } => format!(
                "the count is {claimed}, but the problem has {}",
                self.judge.solutions(actual)
            ),
            _ => fault.describe(self.findings.notation()),
        });
        self.findings.fault(fault);
    }

    pub(super) fn least(&self, columns: &[u32]) -> Vec<u32> {
        symmetry::least(&self.group, columns)
    }

    /// Gives a board's columns if it keeps the rules, and records its fault if not.
    pub(super) fn judge(&mut self, place: Place, queens: &[Square]) -> Result<Option<Vec<u32>>> {
        self.judge.context.stop.check()?;
        let judged = rules::judge_queens(self.judge.problem(), queens);
        Ok(judged.inspect_err(|&breach| self.reject(place, breach, queens)).ok())
    }

    /// Judges and records a board of a list.
    pub(super) fn offer(&mut self, place: Place, queens: &[Square]) -> Result<()> {
        if let Some(columns) = self.judge(place, queens)?
            && let Some(first) = self.admit(place, &columns)?
        {
            self.repeat(place, columns, first);
        }
        Ok(())
    }

    pub(super) fn reject(&mut self, place: Place, breach: Breach, queens: &[Square]) {
        self.invalid.count += 1;
        if self.invalid.count <= self.judge.examples {
            let by_row =
                !queens.is_empty() && (0..).zip(queens).all(|(row, queen)| queen.row() == row);
            let columns = by_row.then(|| queens.iter().map(|queen| queen.column()).collect());
            self.invalid.examples.push(Fault::Invalid { place, columns, breach });
        }
        if !queens.is_empty() {
            self.findings.exhibit(format_args!("{place}:"), queens, breach.squares());
        }
    }

    /// Records a valid board. If it is not new, gives the number that it had first.
    pub(super) fn admit(&mut self, place: Place, columns: &[u32]) -> Result<Option<usize>> {
        let index = self.distinct();
        has_room(self.seen.boards())?;
        let number_of = |index: usize| {
            let run = self.numbers.partition_point(|&(start, _)| start <= index).checked_sub(1)?;
            let (start, number) = self.numbers[run];
            Some(number + index - start)
        };
        if let Some(earlier) = self.seen.insert(self.images.least(&self.group, columns)) {
            return Ok(number_of(earlier));
        }
        if number_of(index) != Some(place.number) {
            self.numbers.push((index, place.number));
        }
        Ok(None)
    }

    /// Records a whole list of valid `boards` and says so, if no two can count as one.
    pub(super) fn admit_all(&mut self, boards: &BoardList) -> bool {
        let Some(set) = self.group.is_empty().then(|| BoardSet::of_distinct(boards)).flatten()
        else {
            return false;
        };
        self.seen = set;
        self.numbers = vec![(0, 1)];
        true
    }

    /// Makes room for this many boards.
    pub(super) fn reserve(&mut self, boards: usize) {
        self.seen.reserve(boards);
    }

    pub(super) fn repeat(&mut self, place: Place, columns: Vec<u32>, first: usize) {
        self.repeated.count += 1;
        if self.repeated.count <= self.judge.examples {
            let by_class = self.judge.unique;
            self.repeated.examples.push(Fault::Repeated { place, columns, first, by_class });
        }
    }

    /// Charges the answer with its bad boards, once all have been seen.
    pub(super) fn end_boards(&mut self) {
        for (kind, boards) in [("invalid", &mut self.invalid), ("repeated", &mut self.repeated)] {
            if boards.count > 0 {
                self.findings.charge(counted(boards.count, &format!("{kind} board")));
                let examples = std::mem::take(&mut boards.examples);
                self.findings.examples(kind, examples, boards.count as u128);
            }
        }
    }

    /// The true count of classes or of boards, if it is known.
    pub(super) fn total(&mut self, unique: bool) -> Result<Option<u128>> {
        let truth = self.judge.known_count(unique)?;
        let Some(truth) = truth else { return Ok(None) };
        self.findings.rest_on(truth.source);
        Ok(Some(truth.value))
    }

    /// Judges the claim that the boards so far are all there are, and gives the true count if
    /// known.
    pub(super) fn expect_complete(&mut self) -> Result<Option<u128>> {
        let have = self.distinct() as u128;
        self.summary = match have {
            0 => "no solutions".into(),
            _ => format!("{}, and none is missing", counted(have, "valid board")),
        };
        let Some(total) = self.total(self.judge.unique)? else { return self.expect_no_other() };
        let Some(lacking) = total.checked_sub(have) else {
            let cause = format!("{have} valid boards are more than the oracle counts");
            return Err(Error::Internal(cause));
        };
        if lacking > 0 {
            let unseen = self.find_unseen(lacking.min(self.judge.examples.max(1) as u128))?;
            self.findings.charge(format!("{lacking} missing of {}", self.judge.solutions(total)));
            self.show_missing(unseen.boards, lacking);
        }
        Ok(Some(total))
    }

    /// Checks by a search that no board is missing, where the count is out of reach.
    fn expect_no_other(&mut self) -> Result<Option<u128>> {
        let unseen = self.find_unseen(1)?;
        if unseen.are_all {
            return Ok(Some(self.distinct() as u128));
        }
        if unseen.boards.is_empty() {
            let claim = if self.distinct() == 0 { "no solution" } else { "no other solution" };
            self.doubt_claim(&format!("the claim that there is {claim}"));
        } else {
            self.findings.charge("at least 1 solution missing");
            self.show_missing(unseen.boards, 1);
        }
        Ok(None)
    }

    /// Judges an answer that had to give one solution, and gives none.
    pub(super) fn expect_none(&mut self) -> Result<()> {
        self.summary = "no solutions".into();
        if self.total(false)? == Some(0) {
            return Ok(());
        }
        let unseen = self.find_unseen(1)?;
        if !unseen.boards.is_empty() {
            self.findings.charge("no board is given, but the problem has a solution");
            self.show_missing(unseen.boards, 1);
        } else if !unseen.are_all {
            self.doubt_claim("the claim that there is no solution");
        }
        Ok(())
    }

    /// Whether a solution is found that the answer does not have.
    pub(super) fn lacks_a_solution(&mut self) -> Result<bool> {
        Ok(!self.find_unseen(1)?.boards.is_empty())
    }

    fn show_missing(&mut self, boards: Vec<Vec<u32>>, total: u128) {
        if let Some(first) = boards.first() {
            self.findings.exhibit("a missing board:", &rules::squares(first).collect_vec(), vec![]);
        }
        let examples = boards.into_iter().map(|columns| Fault::Missing { columns }).collect();
        self.findings.examples("missing", examples, total);
    }

    /// Up to `wanted` solutions that the answer lacks, sorted.
    fn find_unseen(&mut self, wanted: u128) -> Result<Unseen> {
        let mut unseen = BTreeSet::new();
        let known = self.distinct() * self.group.len().max(1);
        let saw_all = self.judge.search(known, |columns| {
            let least = self.images.least(&self.group, columns);
            if !self.seen.contains(least) {
                unseen.insert(least.to_vec());
            }
            if unseen.len() as u128 >= wanted { Flow::Break(()) } else { Flow::Continue(()) }
        })?;
        if let Some(source) = saw_all {
            self.findings.rest_on(source);
        }
        Ok(Unseen { boards: unseen.into_iter().collect(), are_all: saw_all.is_some() })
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
            let unseen = self.find_unseen(claimed + 1)?;
            let found = (unseen.boards.len() + self.distinct()) as u128;
            if unseen.are_all {
                total = Some(found);
            } else if found > claimed {
                self.charge(Fault::Count { claimed, actual: found, exact: false });
                return Ok(None);
            }
        }
        match total {
            None => self.doubt_claim(&format!("the count {claimed}")),
            Some(total) if total == claimed => {}
            Some(total) if may_exceed && (1..claimed).contains(&total) => {
                let has = self.judge.solutions(total);
                self.findings.doubt(format!(
                    "the count {claimed} is unverified: the problem has {has}, but a lean formula has several models for each"
                ));
            }
            Some(actual) => {
                if let Some(hint) = mistakes::in_count(self.judge, claimed, actual)? {
                    self.findings.note("hint", hint);
                }
                self.charge(Fault::Count { claimed, actual, exact: true });
            }
        }
        Ok(total)
    }

    pub(super) fn doubt_claim(&mut self, claim: &str) {
        self.findings.doubt(format!("{claim} is unverified: checking it would take too long"));
    }

    pub(super) fn verdict(self) -> Verdict {
        self.findings.conclude(&self.summary)
    }
}

/// Refuses one more board if `held` is full.
pub(super) fn has_room(held: &BoardList) -> Result<()> {
    if held.len() >= held.room() {
        let most = held.room();
        return Err(Error::limit(format!(
            "at most {most} boards of this size can be held to look for repeats: have the count judged instead"
        )));
    }
    Ok(())
}

/// A list of boards that a [`Tally`] can take in.
pub(super) trait Tallied {
    fn admit_to(&self, tally: &mut Tally) -> Result<()>;
}

impl Tallied for Vec<Entry> {
    fn admit_to(&self, tally: &mut Tally) -> Result<()> {
        for (number, entry) in (1..).zip(self) {
            let place = Place { noun: "board", number, line: entry.line };
            let queens = entry.queens.squares();
            match entry.flaw {
                Some(flaw) => tally.reject(place, flaw, &queens),
                None => tally.offer(place, &queens)?,
            }
        }
        Ok(())
    }
}
