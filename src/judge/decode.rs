//! Judges a solver's reply: each model by the rules, and its closing claim by the oracle.

use super::tally::{Place, Tally};
use super::{Judge, Verdict};
use crate::error::counted;
use crate::sat::board::Board;
use crate::sat::reply::{self, Ending};
use crate::{Error, Result, limits};
use std::io::Read;

impl Judge<'_> {
    /// Reads a reply as a stream, and passes each distinct valid board to `on_board`.
    pub fn decode(
        &self,
        input: impl Read,
        mut on_board: impl FnMut(&[u32]) -> Result<()>,
    ) -> Result<Verdict> {
        if self.recorded.is_some_and(|recorded| recorded.certificate) {
            return Err(Error::Input("the problem is a certificate's formula, which rules out every board on purpose: give the problem itself, or a formula from `nqueens encode`".into()));
        }
        let cube = Board::new(self.problem).cube(
            limits::LISTED_SQUARES,
            "a formula",
            "use `check` for a list of boards",
        )?;
        let squares = cube.open.len() as u64;
        let only_least = self.recorded.is_some_and(|recorded| recorded.unique);
        let mut tally = Tally::new(self);
        let (mut queens, mut models, mut highest, mut auxiliary_repeats) = (Vec::new(), 0, 0, 0);
        let read = reply::read(input, cube.open.len(), |model| {
            models += 1;
            highest = highest.max(model.highest);
            let place = Place { noun: "model", number: models, line: model.line };
            queens.clear();
            queens.extend(self.problem.queens());
            queens.extend(model.true_squares.iter().map(|&variable| cube.square(variable)));
            queens.sort();
            let Some(columns) = tally.judge(place, &queens)? else { return Ok(()) };
            if only_least && tally.least(&columns) != columns {
                tally.reject(
                    place,
                    "the formula allows only the least board of each class",
                    &queens,
                    vec![],
                );
                return Ok(());
            }
            match tally.admit(place, &columns)? {
                None => on_board(&columns)?,
                Some(_)
                    if self.recorded.map_or(model.highest > squares, |recorded| recorded.lean) =>
                {
                    auxiliary_repeats += 1
                }
                Some(first) => tally.repeat(place, &columns, first),
            }
            Ok(())
        });
        match read {
            Ok(Ending { cut_off: Some(reason), .. }) | Err(Error::Incomplete(reason)) => {
                let before = if tally.distinct() > 0 {
                    format!(", after {}", counted(tally.distinct(), "valid board"))
                } else {
                    String::new()
                };
                tally.doubt = Some(format!("no verdict{before}: {reason}"));
            }
            Err(Error::Wrong(contradiction)) => tally.charge(contradiction),
            Err(error) => return Err(error),
            Ok(ref ending) => self.judge_claim(ending, &mut tally)?,
        }
        if auxiliary_repeats > 0 {
            let cause = if self.unique && !only_least {
                "auxiliary variables or by a symmetry"
            } else {
                "auxiliary variables"
            };
            tally.remarks.push(format!("note: {} give {}, because models that differ only in {cause} are the same board; `nqueens encode` without --lean writes one model a board", counted(tally.distinct() + auxiliary_repeats, "model"), counted(tally.distinct(), "board")));
        }
        if tally.invalid > 0
            && tally.distinct() == 0
            && highest != squares
            && self.recorded.is_none()
        {
            tally.remarks.push(format!("hint: the reply has {} and this problem {}, numbered row by row from 1; is it the reply to another problem?", counted(highest, "variable"), counted(squares, "open square")));
        }
        Ok(tally.verdict())
    }

    fn judge_claim(&self, ending: &Ending, tally: &mut Tally) -> Result<()> {
        let have = tally.distinct() as u128;
        match ending.count {
            Some(claim) if claim > 0 && (ending.models == 0 || ending.last_only) => {
                let lean = self.recorded.is_some_and(|recorded| recorded.lean);
                let total = tally.expect_count(claim, lean)?;
                if self.recorded.is_none() && total.is_some_and(|total| (1..claim).contains(&total))
                {
                    tally.remarks.push("hint: if the formula has auxiliary variables, a board may have many models; count with a projection on the squares".into());
                }
                tally.praise = format!("the problem has {}", self.solutions(claim));
            }
            _ if !ending.exhausted => {
                tally.praise =
                    format!("{}; completeness was not claimed", counted(have, "valid board"));
            }
            count => {
                if let Some(claim) = count.filter(|&claim| claim != u128::from(ending.models)) {
                    tally.charge(format!(
                        "the reply counts {} but has {}",
                        counted(claim, "model"),
                        ending.models
                    ));
                }
                tally.expect_complete()?;
                if ending.models == 0 && tally.is_wrong() {
                    tally
                        .remarks
                        .push("note: the reply claims that the formula is unsatisfiable".into());
                }
                tally.praise = self.complete(have);
            }
        }
        Ok(())
    }
}
