//! Judges a solver's reply: each model by the rules, and its closing claim by the oracle.

use super::tally::Tally;
use super::{Judge, mistakes};
use crate::encode::numbering::{Numbering, Variables};
use crate::read::answer::{Entry, Shape};
use crate::read::reply::{self, Count, CountKind, Ending};
use crate::run::counted;
use crate::verify::fault::{Fault, Place};
use crate::verify::verdict::Verdict;
use crate::{Breach, Error, Remedy, Result, Solution, decode};
use itertools::Itertools;
use std::io::Read;

/// No known mistake is looked for in a reply with more queens, so that they need not be kept.
const HINTED_QUEENS: usize = 1_000_000;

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
        let (problem, recorded) = (self.problem(), self.file.recorded.as_ref());
        if recorded.is_some_and(|recorded| recorded.certificate) {
            return Err(Error::Input("the problem is a certificate's formula, which rules out every board on purpose: give the problem itself, or a formula from `encode`".into()));
        }
        let stated = self.stated_variables()?;
        let is_stated = stated.is_some();
        let variables = stated.map_or_else(|| Variables::new(Numbering::OpenByRow, problem), Ok)?;
        let (squares, size) = (variables.squares.len() as u64, problem.size() as usize);
        let only_least = recorded.is_some_and(|recorded| recorded.unique);
        let (mut tally, mut entries) = (Tally::new(self, self.file.notation)?, Vec::new());
        let (mut models, mut highest, mut auxiliary_repeats) = (0, 0, 0);
        let read = reply::read(input, variables.highest(), |model| {
            (models, highest) = (models + 1, highest.max(model.highest));
            let place = Place { noun: "model", number: models, line: model.line };
            let queens = decode::queens(&variables.placed, &model.true_squares, |literal| {
                variables.square(literal)
            });
            let queens = queens.sorted().collect_vec();
            match tally.judge(place, &queens)? {
                Some(columns) if only_least && tally.least(&columns) != columns => {
                    tally.reject(place, Breach::NotLeast, &queens)
                }
                Some(columns) => match tally.admit(place, &columns)? {
                    None => on_board(Solution::new(problem, columns)?),
                    Some(_)
                        if recorded.map_or(model.highest > squares, |recorded| recorded.lean) =>
                    {
                        auxiliary_repeats += 1
                    }
                    Some(first) => tally.repeat(place, columns, first),
                },
                None => {}
            }
            if models * size <= HINTED_QUEENS {
                entries.push(Entry::new(model.line, Shape::Grid, size, queens, size));
            }
            Ok(())
        });
        tally.end_boards();
        let mut total = None;
        match read {
            Ok(Ending { cut_off: Some(reason), .. }) | Err(Error::Incomplete(reason)) => {
                let before = format!(", after {}", counted(tally.distinct(), "valid board"));
                tally.findings.doubt(format!(
                    "no verdict{}: {reason}",
                    if tally.distinct() > 0 { &before } else { "" }
                ));
            }
            // What could not be read may be the very boards that seem to be missing.
            Ok(Ending { unread: Some(unread), .. }) if !tally.findings.is_wrong() => {
                return Err(unread);
            }
            Ok(Ending { unread: Some(unread), .. }) => tally.findings.note("note", unread),
            Ok(ref ending) => total = self.judge_claim(ending, highest, &mut tally)?,
            Err(Error::Wrong(cause)) => tally.charge(Fault::Contradiction { cause }),
            Err(error) => return Err(error),
        }
        if auxiliary_repeats > 0 {
            let cause = if self.unique && !only_least {
                "auxiliary variables or by a symmetry"
            } else {
                "auxiliary variables"
            };
            let (models, boards) = (
                counted(tally.distinct() + auxiliary_repeats, "model"),
                counted(tally.distinct(), "board"),
            );
            tally.findings.note("note", format!("{models} give {boards}, because models that differ only in {cause} are the same board"));
        }
        if tally.findings.is_wrong() && entries.len() == models {
            // A reply cannot ask to be judged as a partial one.
            let hint = mistakes::in_list(self, &entries, total.filter(|_| models > 1))?;
            hint.into_iter().for_each(|hint| tally.findings.note("hint", hint));
        }
        if tally.invalid.count > 0
            && tally.distinct() == 0
            && highest != squares
            && recorded.is_none()
            && !is_stated
        {
            let (has, needs) = (counted(highest, "variable"), counted(squares, "open square"));
            tally.findings.note("hint", format!("the reply has {has} and this problem {needs}, numbered row by row from 1; unless it is the reply to another problem, {}", Remedy::StateNumbering));
        }
        Ok(tally.verdict())
    }

    /// Gives the true count if it was needed and is known.
    fn judge_claim(
        &self,
        ending: &Ending,
        highest: u64,
        tally: &mut Tally,
    ) -> Result<Option<u128>> {
        let recorded = self.file.recorded.as_ref();
        match ending.count {
            Some(Count { value, kind: kind @ (CountKind::Estimated | CountKind::Rounded(_)) }) => {
                let total = tally.total(self.unique)?;
                let is_settled = |total: u128| matches!(kind, CountKind::Rounded(within) if total == value || total.abs_diff(value) > within);
                if !total.is_some_and(is_settled) {
                    let distance = total.map_or("the true count is out of reach".into(), |total| {
                        self.distance(value, total)
                    });
                    tally.findings.doubt(format!(
                        "unverified: {value} is an approximate count, neither right nor wrong; {distance}"
                    ));
                    return Ok(None);
                }
            }
            Some(Count { kind: CountKind::Counted, .. }) => {}
            Some(Count { value: 1.., .. }) if ending.models == 0 || ending.last_only => {}
            _ if !ending.exhausted => {
                tally.summary = format!(
                    "{}; completeness was not claimed",
                    counted(tally.distinct(), "valid board")
                );
                return Ok(None);
            }
            count => {
                if let Some(claim) = count.filter(|it| it.value != u128::from(ending.models)) {
                    self.compare_with_models(claim.value, ending, highest, tally);
                }
                let total = tally.expect_complete()?;
                if ending.models == 0 && tally.findings.is_wrong() {
                    tally
                        .findings
                        .note("note", "the reply claims that the formula is unsatisfiable");
                }
                return Ok(total);
            }
        }
        let claim = ending.count.map_or(0, |count| count.value);
        tally.summary = format!("the problem has {}", self.solutions(claim));
        let total = tally.expect_count(claim, recorded.is_some_and(|recorded| recorded.lean))?;
        if recorded.is_none() && total.is_some_and(|total| (1..claim).contains(&total)) {
            tally.findings.note("hint", "if the formula has auxiliary variables, a board may have many models; count with a projection on the squares");
        }
        // An "unsatisfiable" after the models claims that they are all, whatever the count says.
        if ending.exhausted
            && ending.models > 0
            && ending.count.is_some_and(|count| count.kind != CountKind::Listed)
        {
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
        let (has, side) = (self.solutions(total), if estimate < total { "below" } else { "above" });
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
