//! Checks a certificate from end to end: its formula, its boards and its proof.

use super::certify::{BOARDS, FORMULA, PROOF};
use super::fault::Fault;
use super::judge::Judge;
use super::verdict::{Outcome, Verdict};
use crate::encode::{clauses::Clauses, writer::Writer};
use crate::read::{answer::Form, text};
use crate::run::program::{Call, Program};
use crate::run::{IoContext, counted, limits, printable};
use crate::{Amo, Error, Export, Problem, ProblemFile, Remedy, Result, Stop};
use std::{fs::File, io, path::Path, time::Duration};

/// The checkers that are looked for on the path, in this order.
const CHECKERS: [&str; 2] = ["rate", "drat-trim"];

/// Verifies the certificate in `folder`. The DRAT `checker` is a command that gets the formula's
/// and the proof's files as `{cnf}` and `{proof}`, or else at its end; by default it is `rate` or
/// `drat-trim`. With no checker at hand the verdict is unverified.
pub fn verify(folder: &Path, checker: Option<&str>, stop: &Stop) -> Result<Verdict> {
    verify_files(folder, checker, stop).or_else(Verdict::try_from)
}

fn verify_files(folder: &Path, checker: Option<&str>, stop: &Stop) -> Result<Verdict> {
    let open = |name: &str| {
        let path = folder.join(name);
        File::open(&path)
            .context(format_args!("cannot read {}", printable(&path.to_string_lossy())))
    };
    let boards = open(BOARDS)?;
    let formula = open(FORMULA)?;
    open(PROOF)?;
    let file = ProblemFile::read(formula, None)
        .map_err(|error| Error::Input(format!("{FORMULA}: {error}")))?;
    let variables = match &file.recorded {
        Some(recorded) if recorded.certificate => recorded.variables,
        _ => {
            let cause = "its comments do not say `certificate`";
            return Err(Error::Input(format!("{FORMULA} is not a certificate's formula: {cause}")));
        }
    };
    let judge = Judge::new(file).form(Form::Columns).partial(true).stop(stop.clone());
    let mut verdict = judge.check(boards)?;
    if verdict.outcome == Outcome::Unreadable {
        verdict.summary = format!("{BOARDS}: {}", verdict.summary);
    }
    if verdict.outcome != Outcome::Right {
        return Ok(verdict);
    }
    // The checker gets the clauses that were compared, so it cannot read the file in another way.
    let clauses = &judge.file.clauses;
    let problem = judge.problem();
    let compared =
        tempfile::NamedTempFile::with_suffix(".cnf").context("cannot write a temporary file")?;
    let mut writer = Writer::new(compared.as_file());
    writer.prefix(&format!("p cnf {variables} {}\n", clauses.len()));
    clauses.iter().for_each(|clause| writer.add(clause));
    writer.finish()?;
    let rules = Export::new().amo(Amo::Pairwise).implied(true).formula(problem)?.size.clauses;
    let solutions = counted(clauses.len() as u128 - rules, "solution");
    let claim = format!("{} has exactly {solutions}", in_words(problem));
    if problem.is_constrained() {
        verdict.note("note", format!("the problem is {}", problem.to_json()));
    }
    let checked = run_checker(checker, compared.path(), &folder.join(PROOF), stop)?;
    (verdict.outcome, verdict.summary) = match checked {
        Checked::Accepted => (Outcome::Right, format!("verified: {claim}")),
        Checked::Refused(complaint) => {
            if let Some(complaint) = complaint {
                verdict.note("note", format!("the checker said {complaint}"));
            }
            verdict.faults.push(Fault::ProofRefused);
            (Outcome::Wrong, format!("wrong: the checker refuses the proof that {claim}"))
        }
        Checked::NoChecker => (
            Outcome::Unverified,
            format!(
                "unverified: the boards and the formula are right, but no DRAT checker was found for the proof that {claim}; {}",
                Remedy::NameChecker
            ),
        ),
    };
    Ok(verdict)
}

fn in_words(problem: &Problem) -> String {
    let mut constraints = Vec::new();
    for (number, noun) in [
        (problem.queens().len(), "given queen"),
        (problem.blocks().len(), "blocked square"),
        (problem.diagonals().len(), "excluded diagonal"),
    ] {
        if number > 0 {
            constraints.push(counted(number, noun));
        }
    }
    let size = problem.size();
    if constraints.is_empty() {
        return format!("the empty board of n = {size}");
    }
    format!("the board of n = {size} with {}", constraints.join(", "))
}

enum Checked {
    Accepted,
    /// With the checker's complaint, if it made one.
    Refused(Option<String>),
    /// None was named, and none is installed.
    NoChecker,
}

fn run_checker(named: Option<&str>, formula: &Path, proof: &Path, stop: &Stop) -> Result<Checked> {
    let proof = std::path::absolute(proof).context("cannot find the current folder")?;
    let values = &[("{cnf}", formula.as_os_str()), ("{proof}", proof.as_os_str())];
    // A large proof rightly takes hours, so a checker has no time limit but the caller's.
    let call =
        Call { values, input: "", time_limit: Duration::MAX, most_bytes: limits::INPUT_BYTES };
    for command in named.map_or(CHECKERS.to_vec(), |named| vec![named]) {
        let mut program = Program::new("checker", command)?;
        values.iter().for_each(|(placeholder, _)| program.ensure(placeholder));
        let mut process = match program.start(call, stop) {
            Err(Error::Io { source, .. })
                if named.is_none() && source.kind() == io::ErrorKind::NotFound =>
            {
                continue;
            }
            started => started?,
        };
        let said = text::read_all(text::stream(&mut process));
        process.check()?;
        // Its words decide and not its status: drat-trim exits with 1 after verifying a trivial
        // formula.
        let said = said?;
        let says = |verdict: &str| said.lines().any(|line| line.trim() == verdict);
        return if said.lines().any(|line| line.trim().starts_with("s NOT VERIFIED")) {
            Ok(Checked::Refused(process.complaint()))
        } else if says("s VERIFIED") || says("s VERIFIED UNSAT") {
            Ok(Checked::Accepted)
        } else {
            Err(process.no_verdict("it printed neither `s VERIFIED` nor `s NOT VERIFIED`"))
        };
    }
    Ok(Checked::NoChecker)
}
