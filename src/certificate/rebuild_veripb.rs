//! Judges a VeriPB certificate's boards, and works out for itself which formulas its claim needs.

use super::claim::{self, Claim, Part, Record, columns_of};
use super::folder::{BOARDS, Folder, RECORD};
use super::rebuilt::{CANNOT_REBUILD, Rebuilt, RebuiltPart, in_words};
use crate::encode::opb::Opb;
use crate::formats::{answer::Form, opb, text};
use crate::judge::Judge;
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::{IoContext, counted};
use crate::search::least::Row;
use crate::{Error, Problem, Result, Solution, Stop};
use itertools::Itertools;
use std::fs::File;
use tempfile::NamedTempFile;

/// The inner error is the verdict on boards that are not right. The outer one is [`Error::Wrong`]
/// if a formula is not.
pub(super) fn rebuild(folder: &Folder, stop: &Stop) -> Result<Result<Rebuilt, Verdict>> {
    let record = Record::read(folder)?;
    let problem = &record.problem;
    let list = text::read_all(text::stream(folder.open(BOARDS)?))
        .map_err(|error| Error::Input(error.message().about(BOARDS)))?;
    // The board of no rows is an empty line.
    let lines = list.lines().filter(|line| !line.trim().is_empty() || problem.size() == 0);
    let mut verdict = Verdict::new(Outcome::Right, String::new());
    if lines.clone().next().is_some() {
        let judge = Judge::new(problem.clone()).form(Form::Columns).partial(true);
        verdict = judge.stop(stop.clone()).check(list.as_bytes())?;
        if verdict.outcome != Outcome::Right {
            verdict.summary = format!("{} (in {BOARDS})", verdict.summary);
            return Ok(Err(verdict));
        }
    }
    let solution = |line| Solution::new(problem, columns_of(line)?);
    let boards: Vec<Solution> = lines.map(solution).try_collect()?;

    let parts = rebuild_parts(&record, &boards, folder, stop)?;
    if problem.is_constrained() {
        verdict.note("note", format!("the problem is the one in {}", folder.describe(RECORD)));
    }
    Ok(Ok(Rebuilt { verdict, claim: claim_in_words(&record, &boards), parts }))
}

fn claim_in_words(record: &Record, boards: &[Solution]) -> String {
    let problem = in_words(&record.problem);
    match (record.claim, boards) {
        (Claim::Least, [least]) if least.columns().is_empty() => {
            format!("the least solution of {problem} has no queens")
        }
        (Claim::Least, [least]) => format!("the least solution of {problem} is {least}"),
        _ => format!("{problem} has exactly {}", counted(boards.len(), "solution")),
    }
}

/// The parts that the claim needs. The error is [`Error::Wrong`] if one in the folder differs.
fn rebuild_parts(
    record: &Record,
    boards: &[Solution],
    folder: &Folder,
    stop: &Stop,
) -> Result<Vec<RebuiltPart>> {
    if record.claim == Claim::Least && boards.len() > 1 {
        let has = boards.len();
        return Err(Error::Wrong(format!("{BOARDS} has {has} boards, and only one can be least")));
    }
    let first = boards.first().map(Solution::columns);
    let rebuild = |part| match (part, first) {
        (Part::Row(row), Some(board)) => {
            let lesser = Row::new(&record.problem, board, row)?.lesser_than(board)?;
            rebuild_part(
                part,
                &lesser.expect("a row has a part for its lesser squares"),
                &[],
                folder,
                stop,
            )
        }
        _ => rebuild_part(part, &record.problem, boards, folder, stop),
    };
    record.parts(first)?.into_iter().map(rebuild).collect()
}

/// Holds a part to the formula that `problem` has no solution but `boards`.
fn rebuild_part(
    part: Part,
    problem: &Problem,
    boards: &[Solution],
    folder: &Folder,
    stop: &Stop,
) -> Result<RebuiltPart> {
    let name = part.formula();
    let stored = folder.open(&name).map_err(|error| {
        Error::input(format!("the claim about {BOARDS} needs a part that is not here: {error}"))
    })?;
    let formula = NamedTempFile::with_suffix(".opb").context(CANNOT_REBUILD)?;
    let ruled_out = boards.iter().map(|board| Ok(board.columns().to_vec()));
    claim::write_formula(problem, boards.len() as u128, ruled_out, formula.as_file(), stop)
        .context(CANNOT_REBUILD)?;
    let rules = Opb::new(problem)?.rule_count();
    let expected = constraints(formula.reopen().context(CANNOT_REBUILD)?, rules);
    if constraints(stored, rules)? != expected? {
        let cause = format!("{name} is not the formula that the claim and {BOARDS} give");
        return Err(Error::Wrong(cause));
    }

    Ok(RebuiltPart { formula: formula.into_temp_path(), proof: part.proof() })
}

/// A formula's constraints, evenly spaced. Proofs name the first `rules` by their places.
/// The others rule out boards, in any order, so they are sorted.
fn constraints(formula: File, rules: usize) -> Result<Vec<String>> {
    let lines = opb::lines(text::stream(formula)).filter_ok(|(_, line)| opb::is_constraint(line));
    let mut constraints: Vec<String> =
        lines.map_ok(|(_, line)| opb::evenly_spaced(&line)).try_collect()?;
    if let Some(boards) = constraints.get_mut(rules..) {
        boards.sort_unstable();
    }
    Ok(constraints)
}
