//! Checks a VeriPB certificate from end to end. It takes the claim and the boards from the folder,
//! and works out all else for itself.

use super::checker::{Checked, Checker, Format, in_words};
use super::claim::{self, Claim, Part, Record};
use super::draft::columns_of;
use super::folder::{BOARDS, Folder, RECORD, UNFINISHED};
use crate::encode::opb::Opb;
use crate::read::{answer::Form, opb::is_constraint, text};
use crate::run::{Control, Flow, IoContext, counted, pool};
use crate::search::least::Row;
use crate::verify::fault::Fault;
use crate::verify::judge::Judge;
use crate::verify::verdict::{Outcome, Verdict};
use crate::{Error, Problem, Result, Solution, Stop};
use itertools::Itertools;
use std::fs::File;
use std::io::{self, BufRead};
use std::sync::OnceLock;
use tempfile::{NamedTempFile, TempPath};

const CANNOT_REBUILD: &str = "cannot write a temporary file";

/// A part whose formula is the right one.
struct Rebuilt {
    part: Part,
    /// The checker gets this copy, so it cannot read the stored file in another way than we did.
    formula: TempPath,
    proof_bytes: u64,
}

pub(super) fn check(folder: &Folder, named: Option<&str>, control: &Control) -> Result<Verdict> {
    let record = Record::read(folder)?;
    let problem = &record.problem;
    if folder.has(UNFINISHED) && !folder.has(BOARDS) {
        let cause = "the certificate is unfinished, so it proves nothing yet";
        return Err(Error::Input(format!("{cause}; the command that began it goes on with it")));
    }
    let list = text::read_all(text::stream(folder.open(BOARDS)?))
        .map_err(|error| Error::Input(format!("{BOARDS}: {error}")))?;
    // The board of no rows is an empty line.
    let lines = list.lines().filter(|line| !line.trim().is_empty() || problem.size() == 0);
    let mut verdict = Verdict::new(Outcome::Right, String::new());
    if lines.clone().next().is_some() {
        let judge = Judge::new(problem.clone()).form(Form::Columns).partial(true);
        verdict = judge.stop(control.stop.clone()).check(list.as_bytes())?;
        if verdict.outcome != Outcome::Right {
            verdict.summary = format!("{} (in {BOARDS})", verdict.summary);
            return Ok(verdict);
        }
    }
    let solution = |line| Solution::new(problem, columns_of(line)?);
    let boards: Vec<Solution> = lines.map(solution).try_collect()?;

    let rebuilt = match rebuild_parts(&record, &boards, folder, &control.stop) {
        Err(Error::Wrong(cause)) => {
            verdict.outcome = Outcome::Wrong;
            verdict.summary = format!("wrong: {cause}");
            verdict.faults.push(Fault::Contradiction { cause });
            return Ok(verdict);
        }
        rebuilt => rebuilt?,
    };
    if problem.is_constrained() {
        verdict.note("note", format!("the problem is the one in {}", folder.describe(RECORD)));
    }
    let bytes: u64 = rebuilt.iter().map(|part| part.proof_bytes).sum();
    verdict
        .note("read", format!("{}, with {bytes} bytes of proof", counted(rebuilt.len(), "part")));

    let checker = Checker { format: Format::Veripb, named };
    let (checked, proof) = match first_not_accepted(rebuilt, checker, folder, control)? {
        Some((part, checked)) => (checked, format!("{}, a part of the proof", part.proof())),
        None => (Checked::Accepted, String::new()),
    };
    checker.conclude(&mut verdict, checked, &proof, &claim_in_words(&record, &boards));
    Ok(verdict)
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
) -> Result<Vec<Rebuilt>> {
    if record.claim == Claim::Least && boards.len() > 1 {
        let has = boards.len();
        return Err(Error::Wrong(format!("{BOARDS} has {has} boards, and only one can be least")));
    }
    let first = boards.first().map(Solution::columns);
    let rebuild_part = |part| match (part, first) {
        (Part::Row(row), Some(board)) => {
            let lesser = Row::new(&record.problem, board, row)?.lesser_than(board)?;
            rebuild(
                part,
                &lesser.expect("a row has a part for its lesser squares"),
                &[],
                folder,
                stop,
            )
        }
        _ => rebuild(part, &record.problem, boards, folder, stop),
    };
    record.parts(first)?.into_iter().map(rebuild_part).collect()
}

/// Holds a part to the formula that `problem` has no solution but `boards`.
fn rebuild(
    part: Part,
    problem: &Problem,
    boards: &[Solution],
    folder: &Folder,
    stop: &Stop,
) -> Result<Rebuilt> {
    let name = part.formula();
    let stored = folder.open(&name).map_err(|error| {
        Error::Input(format!("the claim about {BOARDS} needs a part that is not here: {error}"))
    })?;
    let formula = NamedTempFile::with_suffix(".opb").context(CANNOT_REBUILD)?;
    let ruled_out = boards.iter().map(|board| Ok(board.columns().to_vec()));
    claim::write_formula(problem, boards.len() as u128, ruled_out, formula.as_file(), stop)
        .context(CANNOT_REBUILD)?;
    let rules = Opb::new(problem)?.rule_count();
    let expected = constraints(formula.reopen().context(CANNOT_REBUILD)?, rules);
    let stored = constraints(stored, rules).context(folder.cannot_read(&name))?;
    if stored != expected.context(CANNOT_REBUILD)? {
        let cause = format!("{name} is not the formula that the claim and {BOARDS} give");
        return Err(Error::Wrong(cause));
    }

    let name = part.proof();
    if !part.has_whole_proof(folder)? {
        return Err(Error::Wrong(format!("{name} is cut off: it lacks a proof's last line")));
    }
    let proof_bytes = folder.path(&name).metadata().context(folder.cannot_read(&name))?.len();
    Ok(Rebuilt { part, formula: formula.into_temp_path(), proof_bytes })
}

/// A formula's constraints, evenly spaced. Proofs name the first so many `rules` by their places.
/// The others rule out boards, in any order, so they are sorted.
fn constraints(formula: File, rules: usize) -> io::Result<Vec<String>> {
    let mut constraints = Vec::new();
    for line in text::stream(formula).split(b'\n') {
        let line = text::plain(&line?);
        let parts = line.lines().filter(|line| is_constraint(line));
        constraints.extend(parts.map(|line| line.split_whitespace().join(" ")));
    }
    if let Some(boards) = constraints.get_mut(rules..) {
        boards.sort_unstable();
    }
    Ok(constraints)
}

/// Checks the parts side by side, the largest first, until the checker fails to accept one.
fn first_not_accepted(
    mut parts: Vec<Rebuilt>,
    checker: Checker,
    folder: &Folder,
    control: &Control,
) -> Result<Option<(Part, Checked)>> {
    parts.sort_by_key(|part| std::cmp::Reverse(part.proof_bytes));
    let all_bytes: u64 = parts.iter().map(|part| part.proof_bytes).sum();
    let control = &control.under(control.stop.child());
    let failure = OnceLock::new();
    let check = |rebuilt: &Rebuilt, stop: &Stop| {
        match checker.run(&rebuilt.formula, &folder.path(&rebuilt.part.proof()), stop)? {
            Checked::Accepted => control.advance(rebuilt.proof_bytes as f64 / all_bytes as f64),
            // The pool reports in order, and a larger part may still take hours.
            other => {
                let _first_counts = failure.set((rebuilt.part, other));
                control.stop.interrupt();
            }
        }
        Ok(())
    };
    let ended = pool::map(control, parts.iter().map(Ok), || check, |()| Ok(Flow::Continue(())));
    match failure.into_inner() {
        Some(failure) => Ok(Some(failure)),
        None => ended.map(|_never_breaks| None),
    }
}
