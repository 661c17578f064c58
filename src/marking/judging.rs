//! Gives one run of a student's program its mark.

use super::entrant::{Entrant, KEPT_LINES, Run, Setting, remedy_of};
use super::mark::Mark;
use super::room::without_rooms;
use super::{entry, failure, leetcode, obstacles};
use crate::formats::answer::Form;
use crate::judge::Judge;
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::program::End;
use crate::runtime::{IoContext, limits};
use crate::{Error, Problem, Result, Stop};
use itertools::Itertools;
use std::fs::{self, File};
use std::path::Path;

/// The exit statuses of a program that did not crash. SAT solvers answer with the last three.
const NORMAL_STATUSES: [i32; 4] = [0, 10, 20, 30];
/// An answer may have this many bytes for titles and logs, and more for each square of each solution:
/// enough for boxes, colours and labels.
const SPARE_BYTES: u128 = 2 << 20;
const BYTES_PER_SQUARE: u128 = 16;
/// What a harness writes for a method that returned nothing.
const NOTHING: &[u8] = b"null";

/// [`check_unless_bloated`] or [`Judge::audit`].
pub(super) type Judging = fn(&Judge, File) -> Result<Verdict>;

pub(super) fn mark(
    entrant: &Entrant,
    setting: &Setting,
    judge: &Judge,
    judging: Judging,
    stop: &Stop,
) -> Result<Mark> {
    let judge = judge.clone().stop(stop.clone());
    let mark = match failure::or_mark(entrant.run(judge.problem(), setting, stop))? {
        Ok(run) => {
            mark_of(&run, entrant, setting, |answer| verdict_on(answer, entrant, &judge, judging))?
        }
        Err(mark) => mark,
    };
    excused(mark, entrant, wants_count(&judge))
}

fn mark_of(
    run: &Run,
    entrant: &Entrant,
    setting: &Setting,
    verdict: impl Fn(Option<&Path>) -> Result<Verdict>,
) -> Result<Mark> {
    let last_lines = || {
        run.process.last_errors().iter().tail(KEPT_LINES).map(|it| without_rooms(it)).collect_vec()
    };
    let status = match run.end {
        End::Exited(status) => status,
        End::TimedOut => return Ok(Mark::TimedOut),
        End::Flooded => {
            let cause = format!(
                "it was stopped for writing more than {} MiB",
                limits::SUBMISSION_BYTES >> 20
            );
            return Ok(Mark::Judged(Error::limit(cause).try_into()?));
        }
        End::Exceeded(excess) => {
            let cause = format!("it was stopped for {excess}");
            return Ok(Mark::Crashed {
                cause,
                last_lines: last_lines(),
                output: None,
                remedy: remedy_of(excess),
            });
        }
    };
    let answer = run.process.answer();
    let output = match status.code() {
        Some(code) if NORMAL_STATUSES.contains(&code) => return Ok(Mark::Judged(verdict(answer)?)),
        Some(_) if answer.is_some() && setting.options.any_status => {
            return Ok(Mark::Judged(verdict(answer)?));
        }
        Some(_) if answer.is_some() => Some(verdict(answer)?),
        _ => None,
    };
    let mut cause = format!("it ended with {status}");
    if let Some(warning) = &entrant.warning {
        cause += &format!(", after the compiler's warning `{warning}`");
    }
    let last_lines = last_lines();
    Ok(Mark::Crashed {
        cause,
        remedy: entrant.remedy_for(&last_lines, setting),
        last_lines,
        output,
    })
}

fn verdict_on(
    answer: Option<&Path>,
    entrant: &Entrant,
    judge: &Judge,
    judging: Judging,
) -> Result<Verdict> {
    let method = entrant.recipe.leetcode.as_ref().map(|_| leetcode::method(wants_count(judge)));
    let refusal = |cause: String| Verdict::try_from(Error::input(cause));
    let Some(answer) = answer else {
        return refusal(method.map_or("it wrote no file where `{out}` says".into(), |method| {
            format!("it ended before `{method}` returned")
        }));
    };
    let is_nothing = || {
        answer.metadata().is_ok_and(|it| it.len() == NOTHING.len() as u64)
            && fs::read(answer).is_ok_and(|it| it == NOTHING)
    };
    if let Some(method) = method
        && is_nothing()
    {
        return refusal(format!("`{method}` returned nothing"));
    }
    let opened = File::open(answer).context("cannot read what it wrote");
    let verdict = opened.and_then(|answer| judging(judge, answer)).or_else(Verdict::try_from)?;
    // The caller's deadline is no verdict on a submission.
    judge.context.stop.check()?;
    match method.filter(|_| verdict.outcome == Outcome::Unreadable) {
        Some(method) => {
            refusal(format!("what `{method}` returned is no answer, as JSON: {}", verdict.summary))
        }
        None => Ok(verdict),
    }
}

/// The `mark`, unless its cause is something other than the student's solution. Then it is unreadable.
pub(super) fn excused(mark: Mark, entrant: &Entrant, counts: bool) -> Result<Mark> {
    let recipe = &entrant.recipe;
    // An archive is tried all the same, since a command may unpack it.
    let is_packed = mark.errors().is_some() && entry::is_archive(&recipe.file);
    let obstacle = is_packed.then(|| entry::archive_refusal(&recipe.file)).or_else(|| {
        let language = recipe.language?;
        obstacles::of_machine(language, &mark)
            .or_else(|| obstacles::of_leetcode(language, recipe.leetcode.as_ref()?, counts, &mark))
    });
    let Some(obstacle) = obstacle else { return Ok(mark) };
    let mut verdict = Verdict::try_from(obstacle)?;
    for line in mark.errors().into_iter().flat_map(|(_, lines)| lines) {
        verdict.note("stderr", line);
    }
    Ok(Mark::Judged(verdict))
}

pub(super) fn wants_count(judge: &Judge) -> bool {
    judge.form == Some(Form::Count)
}

/// Holds the judges to what LeetCode's methods return, which know of nothing but n.
pub(super) fn in_leetcodes_form(judges: Vec<Judge>) -> Result<Vec<Judge>> {
    let form = if judges.iter().all(wants_count) { Form::Count } else { Form::Leetcode };
    let refuse = |cause: &str| Err(Error::input(format!("LeetCode's methods {cause}")));
    let in_form = |judge: Judge| match judge.form {
        Some(other) if other != form => refuse("give only the forms `leetcode` and `count`"),
        _ if *judge.problem() != Problem::new(judge.problem().size())? => {
            refuse("take only a size, and no given queens or blocked squares")
        }
        _ => Ok(judge.form(form)),
    };
    judges.into_iter().map(in_form).collect()
}

/// A program that prints without end is not worth the seconds that reading all of it would take.
pub(super) fn check_unless_bloated(judge: &Judge, answer: File) -> Result<Verdict> {
    let bytes = u128::from(answer.metadata().context("cannot read what it wrote")?.len());
    let squares = u128::from(judge.problem().size()).pow(2);
    if bytes > SPARE_BYTES
        && let Some(boards) = judge.count(false)?
        && bytes > SPARE_BYTES + boards * squares * BYTES_PER_SQUARE
    {
        let cause =
            format!("it wrote {} MiB, far more than an answer to this problem needs", bytes >> 20);
        return Err(Error::limit(cause));
    }
    judge.check(answer)
}
