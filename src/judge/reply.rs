//! Judges a solver's reply: each model by the rules, and its closing claim by the oracle.

use super::Judge;
use super::fault::{Fault, Place};
use super::mistakes;
use super::tally::Tally;
use super::verdict::Verdict;
use crate::encode::numbering::{Numbering, Variables};
use crate::formats::answer::{Entry, Shape};
use crate::formats::reply::{self, Count, CountKind, Ending, Model};
use crate::runtime::Message;
use crate::runtime::counted;
use crate::search::claim::{Known, Ruling};
use crate::{Breach, Error, Export, Formula, Remedy, Result, Solution, decode};
use itertools::Itertools;
use std::io::Read;

/// No known mistake is looked for in a reply with more queens, so that they need not be kept.
const HINTED_QUEENS: usize = 1_000_000;

/// The models of a reply, as they come.
struct Models<'a> {
    judge: &'a Judge,
    variables: Variables,
    /// The formula that they are of, if the problem is one of our CNFs.
    formula: Option<Formula>,
    tally: Tally<'a>,
    /// How many have a valid board, and are no model of the formula.
    false_models: usize,
    count: usize,
    /// The highest variable in any of them.
    highest: u64,
    /// How many repeat a board, and may differ from it in auxiliary variables.
    auxiliary_repeats: usize,
    /// The first of them, in which to look for known mistakes.
    entries: Vec<Entry>,
}

impl Models<'_> {
    /// Whether the formula allows only the least board of each class.
    fn breaks_symmetry(&self) -> bool {
        self.judge.file.recorded.as_ref().is_some_and(|recorded| recorded.unique)
    }

    fn may_repeat_a_board(&self, model: &Model) -> bool {
        match &self.judge.file.recorded {
            Some(recorded) => recorded.lean,
            None => model.highest > self.variables.squares.len() as u64,
        }
    }

    /// Charges a model that is none of the formula, if we have that.
    fn confirm(&mut self, model: &Model) -> Result<()> {
        let mapped = self.judge.map.as_ref().and_then(|map| map.formula.as_deref());
        let confirmed = match (&self.formula, mapped) {
            (Some(formula), _) => formula.confirm(model),
            (None, Some((variables, clauses))) => model.confirm_within(*variables).and_then(|()| {
                (1..)
                    .zip(clauses.iter())
                    .try_for_each(|(number, clause)| model.confirm_clause(number, clause))
            }),
            // Our OPB has no auxiliary variables.
            (None, None) if self.judge.file.is_opb => {
                model.confirm_within(self.variables.highest().max(1) as u64)
            }
            (None, None) => Ok(()),
        };
        let Err(Error::Wrong(cause)) = confirmed else { return confirmed };
        self.false_models += 1;
        if self.false_models == 1 {
            self.tally.charge(Fault::Contradiction { cause });
        }
        Ok(())
    }

    /// Judges one model, and passes its board on if that is valid and new.
    fn add(&mut self, model: &Model, on_board: &mut dyn FnMut(Solution)) -> Result<()> {
        self.count += 1;
        self.highest = self.highest.max(model.highest);
        let place = Place { noun: "model", number: self.count, line: model.line };
        let square = |literal| self.variables.square(literal);
        let queens = decode::queens(&self.variables.placed, &model.true_squares, square);
        let queens = queens.sorted().collect_vec();
        match self.tally.judge(place, &queens)? {
            Some(columns) if self.breaks_symmetry() && self.tally.least(&columns) != columns => {
                self.tally.reject(place, Breach::NotLeast, &queens)
            }
            Some(columns) => {
                match self.confirm(model).and_then(|()| self.tally.admit(place, &columns))? {
                    None => on_board(Solution::new(self.judge.problem(), columns)?),
                    Some(_) if self.may_repeat_a_board(model) => self.auxiliary_repeats += 1,
                    Some(first) => self.tally.repeat(place, columns, first),
                }
            }
            None => {}
        }
        let size = self.judge.problem().size() as usize;
        if self.count * size <= HINTED_QUEENS {
            self.entries.push(Entry::new(model.line, Shape::Grid, size, queens, size));
        }
        Ok(())
    }

    fn note_auxiliary_repeats(&mut self) {
        if self.auxiliary_repeats == 0 {
            return;
        }
        let mut cause = String::from("auxiliary variables");
        if self.judge.unique && !self.breaks_symmetry() {
            cause += " or by a symmetry";
        }
        let models = counted(self.tally.distinct() + self.auxiliary_repeats, "model");
        let boards = counted(self.tally.distinct(), "board");
        let note = format!(
            "{models} give {boards}, because models that differ only in {cause} are the same board"
        );
        self.tally.findings.note("note", note);
    }

    /// `total` is the true count, if it is known.
    fn hint_at_mistakes(&mut self, total: Option<u128>) -> Result<()> {
        if !self.tally.findings.is_wrong() || self.entries.len() < self.count {
            return Ok(());
        }
        // A reply cannot ask to be judged as a partial one.
        let total = total.filter(|_| self.count > 1);
        if let Some(hint) = mistakes::in_list(self.judge, &self.entries, total)? {
            self.tally.findings.note("hint", hint);
        }
        Ok(())
    }

    /// For a reply whose numbering was only assumed.
    fn hint_at_numbering(&mut self) {
        let squares = self.variables.squares.len() as u64;
        let all_are_invalid = self.tally.invalid.count > 0 && self.tally.distinct() == 0;
        if all_are_invalid && self.highest != squares {
            let opening = format!(
                "the reply has {} and this problem {}, numbered row by row from 1; unless it is the reply to another problem, ",
                counted(self.highest, "variable"),
                counted(squares, "open square"),
            );
            let hint = Message::advising(opening, vec![Remedy::StateNumbering.into()]);
            self.tally.findings.note("hint", hint);
        }
    }
}

impl Judge {
    /// Reads a SAT solver's or a model counter's reply as a stream, and passes on each distinct
    /// valid board as it comes.
    pub fn decode(&self, reply: impl Read, mut on_board: impl FnMut(Solution)) -> Result<Verdict> {
        self.decode_stream(reply, &mut on_board).or_else(Verdict::try_from)
    }

    fn decode_stream(
        &self,
        input: impl Read,
        on_board: &mut dyn FnMut(Solution),
    ) -> Result<Verdict> {
        let recorded = self.file.recorded.as_ref();
        self.file.refuse_certificate()?;
        let stated = self.stated_variables()?;
        let is_numbering_assumed = stated.is_none() && recorded.is_none();
        // A stated numbering says that the reply is to another formula.
        let export = recorded.filter(|_| stated.is_none()).map(Export::as_recorded).transpose()?;
        let formula = export
            .map(|it| it.stop(self.context.stop.clone()).formula(self.problem()))
            .transpose()?;
        let variables = match stated {
            Some(stated) => stated,
            None => Variables::new(Numbering::OpenByRow, self.problem())?,
        };
        let last_square = variables.highest();
        let mut models = Models {
            judge: self,
            variables,
            formula,
            false_models: 0,
            tally: Tally::new(self, self.file.notation)?,
            count: 0,
            highest: 0,
            auxiliary_repeats: 0,
            entries: vec![],
        };
        let read = reply::read(input, last_square, |model| models.add(model, on_board));
        let tally = &mut models.tally;
        tally.end_boards();
        if models.false_models > 1 {
            tally
                .findings
                .note("note", format!("{} are no models of the formula", models.false_models));
        }
        let mut total = None;
        match read {
            Ok(Ending { cut_off: Some(reason), .. })
            | Err(Error::Incomplete(Message { text: reason, .. })) => {
                let after = match tally.distinct() {
                    0 => String::new(),
                    boards => format!(", after {}", counted(boards, "valid board")),
                };
                tally.findings.doubt(format!("no verdict{after}: {reason}"));
            }
            // What could not be read may be the very boards that seem to be missing.
            Ok(Ending { unread: Some(unread), .. }) if !tally.findings.is_wrong() => {
                return Err(unread);
            }
            Ok(Ending { unread: Some(unread), .. }) => {
                tally.findings.note("note", unread.to_string())
            }
            Ok(ref ending) => total = self.judge_claim(ending, models.highest, tally)?,
            Err(Error::Wrong(cause)) => tally.charge(Fault::Contradiction { cause }),
            Err(error) => return Err(error),
        }
        models.note_auxiliary_repeats();
        models.hint_at_mistakes(total)?;
        if is_numbering_assumed {
            models.hint_at_numbering();
        }
        Ok(models.tally.verdict())
    }

    /// Gives the true count if it was needed and is known.
    fn judge_claim(
        &self,
        ending: &Ending,
        highest: u64,
        tally: &mut Tally,
    ) -> Result<Option<u128>> {
        if let Some(count) = ending.count {
            let stands_for_models = count.value > 0 && (ending.models == 0 || ending.last_only);
            if count.kind != CountKind::Listed || stands_for_models {
                return self.judge_count(count, ending, tally);
            }
        }
        if !ending.exhausted {
            let boards = counted(tally.distinct(), "valid board");
            tally.summary = format!("{boards}; completeness was not claimed");
            return Ok(None);
        }
        if let Some(count) = ending.count
            && count.value != u128::from(ending.models)
        {
            self.compare_with_models(count.value, ending, highest, tally);
        }
        let total = tally.expect_complete()?;
        if ending.models == 0 && tally.findings.is_wrong() {
            tally.findings.note("note", "the reply claims that the formula is unsatisfiable");
        }
        Ok(total)
    }

    /// Whether `count` is too rough to be right or wrong. If so, the verdict says that.
    fn is_approximate(&self, Count { value, kind }: Count, tally: &mut Tally) -> Result<bool> {
        if matches!(kind, CountKind::Listed | CountKind::Counted) {
            return Ok(false);
        }
        let total = tally.total(self.unique)?;
        let known = Known { at_least: 0, count: total, is_lean: false };
        if known.rule_on_count(Count { value, kind }) != Ruling::Approximate {
            return Ok(false);
        }
        let distance = total
            .map_or("the true count is out of reach".into(), |total| self.distance(value, total));
        tally.findings.doubt(format!(
            "unverified: {value} is an approximate count, neither right nor wrong; {distance}"
        ));
        Ok(true)
    }

    /// Judges a count that is more than the length of the reply's list.
    fn judge_count(
        &self,
        count: Count,
        ending: &Ending,
        tally: &mut Tally,
    ) -> Result<Option<u128>> {
        if self.is_approximate(count, tally)? {
            return Ok(None);
        }
        let recorded = self.file.recorded.as_ref();
        let claim = count.value;
        tally.summary = format!("the problem has {}", self.solutions(claim));
        let total = tally.expect_count(claim, recorded.is_some_and(|recorded| recorded.lean))?;
        if recorded.is_none() && total.is_some_and(|total| (1..claim).contains(&total)) {
            let cause = "if the formula has auxiliary variables, a board may have many models";
            tally.findings.note("hint", format!("{cause}; count with a projection on the squares"));
        }
        // An "unsatisfiable" after the models claims that they are all, whatever the count says.
        if ending.exhausted && ending.models > 0 && count.kind != CountKind::Listed {
            return tally.expect_complete();
        }
        Ok(total.filter(|_| ending.models == 0))
    }

    /// Holds an enumerator's count to the models that it printed, whose variables reach `highest`.
    fn compare_with_models(&self, claim: u128, ending: &Ending, highest: u64, tally: &mut Tally) {
        let printed = u128::from(ending.models);
        let declared = self.file.recorded.as_ref().map(|recorded| recorded.variables);
        let completions = ending.completions(declared.unwrap_or(highest.into()));
        let cause = format!("the reply counts {} but has {printed}", counted(claim, "model"));
        // The formula may have variables that no model mentions, each of which doubles the count.
        let may_be_doubled =
            |it: u128| it > 0 && claim.is_multiple_of(it) && (claim / it).is_power_of_two();
        if ending.counts_completions && completions == Some(claim) {
            tally
                .findings
                .note("note", format!("{cause}, which are partial and stand for so many"));
        } else if ending.counts_completions
            && declared.is_none()
            && completions.is_none_or(may_be_doubled)
        {
            tally.findings.doubt(format!("unverified: {cause}, which may be partial"));
        } else {
            tally.charge(Fault::Contradiction { cause });
        }
    }

    fn distance(&self, estimate: u128, total: u128) -> String {
        let has = self.solutions(total);
        let side = if estimate < total { "below" } else { "above" };
        match estimate.abs_diff(total) {
            0 => format!("the problem has exactly {has}"),
            _ if total == 0 => format!("the problem has {has}"),
            gap => format!(
                "the problem has {has}, so it is {gap} {side} that, or {:.1}%",
                100.0 * gap as f64 / total as f64
            ),
        }
    }
}
