//! Judges other people's answers, solvers' replies and formulas, and crosschecks our own engines.
//! Each board is held to the rules, and each claim to the oracle.

mod answer;
mod audit;
mod boards;
pub(crate) mod crosscheck;
pub(crate) mod direction;
pub(crate) mod explain;
pub(crate) mod fault;
mod findings;
mod mistakes;
mod reply;
mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod truths;
pub(crate) mod verdict;

use crate::encode::numbering::{Numbering, Variables};
use crate::formats::answer::Form;
use crate::formats::square_map::SquareMap;
use crate::runtime::{Context, counted};
use crate::{Problem, ProblemFile, Result, Stop};
use answer::patterns::{Meaning, Patterns};
use std::sync::Arc;
use truths::Truths;

/// Judges answers to one problem: lists and counts, solvers' replies, and formulas.
///
/// Each judgement is a [`Verdict`](crate::judge::verdict::Verdict), even on input that cannot be read. It is an
/// error only if the judge is interrupted. A judge and its clones work out the truth only once.
#[derive(Clone, Debug)]
#[must_use]
pub struct Judge {
    pub(crate) file: ProblemFile,
    pub(crate) unique: bool,
    partial: bool,
    one: bool,
    patterns: Patterns,
    pub(crate) form: Option<Form>,
    origin: u8,
    pub(crate) numbering: Option<Numbering>,
    map: Option<SquareMap>,
    pub(crate) examples: usize,
    pub(crate) context: Context,
    truths: Arc<Truths>,
}

impl Judge {
    /// A judge of a [`Problem`] or a [`ProblemFile`]. If that is one of our CNFs, its options
    /// apply.
    pub fn new(file: impl Into<ProblemFile>) -> Judge {
        Judge {
            file: file.into(),
            unique: false,
            partial: false,
            one: false,
            patterns: Patterns::default(),
            form: None,
            origin: 0,
            numbering: None,
            map: None,
            examples: 5,
            context: Context::default(),
            truths: Arc::default(),
        }
        .unique(false)
    }

    /// Expects one board, any one, from each symmetry class.
    pub fn unique(self, unique: bool) -> Judge {
        let recorded = self.file.recorded.as_ref().is_some_and(|recorded| recorded.unique);
        Judge { unique: unique || recorded, ..self }
    }

    /// Lets a list lack boards.
    pub fn partial(self, partial: bool) -> Judge {
        Judge { partial, ..self }
    }

    /// Asks for one solution: a valid board, or a true claim that there is none.
    pub fn one(self, one: bool) -> Judge {
        Judge { one, ..self }
    }

    /// Deletes what this regular expression matches from each line of a list or a count, before
    /// anything else: a prompt, or an index column.
    ///
    /// Here and in the other patterns, a line is seen as it was written, and `\w`, `\d` and `\s`
    /// match only ASCII.
    pub fn strip(self, pattern: &str) -> Result<Judge> {
        self.with_pattern(Meaning::Strip, pattern)
    }

    /// Takes a line in which this regular expression matches to claim that its first group is the
    /// number of solutions. An answer that has no such claim is never right.
    ///
    /// ```
    /// use nqueens_sat::Problem;
    /// use nqueens_sat::verify::{Judge, Outcome};
    /// let judge = Judge::new(Problem::new(8)?).total(r"Lösungen: (\d+)")?;
    /// assert_eq!(judge.check("Lösungen: 92".as_bytes())?.outcome, Outcome::Right);
    /// assert_eq!(judge.check("Lösungen: 91".as_bytes())?.outcome, Outcome::Wrong);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn total(self, pattern: &str) -> Result<Judge> {
        self.with_pattern(Meaning::Total, pattern)
    }

    /// Takes a line in which this regular expression matches to claim that there is no solution.
    pub fn none(self, pattern: &str) -> Result<Judge> {
        self.with_pattern(Meaning::NoSolution, pattern)
    }

    /// Passes over the other lines in which this regular expression matches.
    pub fn ignore(self, pattern: &str) -> Result<Judge> {
        self.with_pattern(Meaning::Ignore, pattern)
    }

    fn with_pattern(mut self, meaning: Meaning, pattern: &str) -> Result<Judge> {
        self.patterns.add(meaning, pattern)?;
        Ok(self)
    }

    /// Reads lists and counts in exactly this form.
    pub fn form(self, form: Form) -> Judge {
        Judge { form: Some(form), ..self }
    }

    /// Takes the rows and columns in a list to count from 1, and not from 0.
    pub fn from_one(self, from_one: bool) -> Judge {
        Judge { origin: from_one.into(), ..self }
    }

    /// States which variable is which square, in replies and formulas.
    pub fn numbering(self, numbering: Numbering) -> Judge {
        Judge { numbering: Some(numbering), map: None, ..self }
    }

    /// States which variable is which square, one by one, in place of a
    /// [numbering](Judge::numbering).
    pub fn map(self, map: SquareMap) -> Judge {
        Judge { map: Some(map), numbering: None, ..self }
    }

    /// Gives at most this many examples of each kind of fault, and counts the rest. The default is
    /// 5.
    pub fn examples(self, examples: usize) -> Judge {
        Judge { examples, ..self }
    }

    /// Sets the number of threads that work out the truth, from 1 to 1024. The default is all
    /// cores.
    pub fn threads(mut self, threads: usize) -> Judge {
        self.context.threads = threads;
        self
    }

    /// Lets `stop` end the judging.
    pub fn stop(mut self, stop: Stop) -> Judge {
        self.context.stop = stop;
        self
    }

    /// The problem that answers are held to.
    pub fn problem(&self) -> &Problem {
        &self.file.problem
    }

    /// The squares' variables, if the caller has stated them.
    pub(crate) fn stated_variables(&self) -> Result<Option<Variables>> {
        match (&self.map, self.numbering) {
            (Some(map), _) => Variables::mapped(map, self.problem()).map(Some),
            (None, Some(numbering)) => Variables::new(numbering, self.problem()).map(Some),
            (None, None) => Ok(None),
        }
    }

    /// A number of the things that an answer counts.
    pub(crate) fn solutions(&self, number: u128) -> String {
        match (self.unique, number) {
            (false, _) => counted(number, "solution"),
            (true, 1) => "1 solution class".into(),
            (true, _) => format!("{number} solution classes"),
        }
    }
}
