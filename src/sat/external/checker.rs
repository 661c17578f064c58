//! Runs an outside proof checker, and reads its verdict.

use crate::formats::text;
use crate::runtime::IoContext;
use crate::runtime::program::{Call, End, Process, Program};
use crate::{Error, Result, Stop};
use std::{io, path::Path};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Drat,
    Veripb,
}

pub(crate) enum Checked {
    Accepted,
    /// With what is wrong with the proof, if that is known.
    Refused(Option<String>),
    /// None was named, and none is installed.
    NoChecker,
}

#[derive(Clone, Copy)]
pub(crate) struct Checker<'a> {
    pub(crate) format: Format,
    /// The user's command, in place of the usual ones.
    pub(crate) named: Option<&'a str>,
}

impl Checker<'_> {
    pub(crate) fn run(self, formula: &Path, proof: &Path, stop: &Stop) -> Result<Checked> {
        let proof = std::path::absolute(proof).context("cannot find the current folder")?;
        let formula = formula.as_os_str();
        let values = &[("{cnf}", formula), ("{opb}", formula), ("{proof}", proof.as_os_str())];
        // A large proof rightly takes hours, so a checker has no time limit but the caller's.
        let call = Call::new(values);
        let commands = match (self.named, self.format) {
            (Some(named), _) => vec![named],
            (None, Format::Drat) => vec!["rate", "drat-trim"],
            (None, Format::Veripb) => vec!["veripb"],
        };
        for command in commands {
            let mut program = Program::new("checker", command)?;
            if !program.has("{opb}") {
                program.ensure("{cnf}");
            }
            program.ensure("{proof}");
            let mut process = match program.start(call, stop) {
                Err(Error::Io { source, .. })
                    if self.named.is_none() && source.kind() == io::ErrorKind::NotFound =>
                {
                    continue;
                }
                started => started?,
            };
            let said = text::read_all(text::stream(&mut process));
            process.check()?;
            let said = said?;
            let said: Vec<&str> = said.lines().map(str::trim).collect();
            if said.iter().any(|line| line.starts_with("s NOT VERIFIED")) {
                return Ok(refused_saying(process.complaint()));
            }
            return match self.format {
                Format::Drat => drat_verdict(&said, &process),
                Format::Veripb => veripb_verdict(&said, &process),
            };
        }
        Ok(Checked::NoChecker)
    }
}

fn refused_saying(complaint: Option<String>) -> Checked {
    Checked::Refused(complaint.map(|complaint| format!("the checker said {complaint}")))
}

/// Its words decide and not its status: drat-trim exits with 1 after verifying a trivial formula.
fn drat_verdict(said: &[&str], process: &Process) -> Result<Checked> {
    if said.contains(&"s VERIFIED") || said.contains(&"s VERIFIED UNSAT") {
        return Ok(Checked::Accepted);
    }
    Err(process.no_verdict("it printed neither `s VERIFIED` nor `s NOT VERIFIED`"))
}

/// Neither its words nor its status would do alone. VeriPB exits with 0 after a proof of nothing.
/// It says `s VERIFIED UNSATISFIABLE` before it finds that a proof is cut off.
fn veripb_verdict(said: &[&str], process: &Process) -> Result<Checked> {
    let refused = |cause: &str| Ok(Checked::Refused(Some(cause.into())));
    let errors = process.first_errors();
    if !matches!(process.end(), Some(End::Exited(status)) if status.success()) {
        let Some(error) = errors.iter().position(|line| line.starts_with("Error: ")) else {
            return Err(process.no_verdict("it failed without naming an error in the proof"));
        };
        let cause = errors.iter().skip_while(|line| *line != "Caused by:").nth(1);
        let cause = cause.map_or(String::new(), |cause| format!(": {}", cause.trim()));
        return Ok(refused_saying(Some(format!("`{}{cause}`", errors[error]))));
    }
    if said.contains(&"s VERIFIED UNSATISFIABLE") {
        Ok(Checked::Accepted)
    } else if said.iter().any(|line| line.starts_with("s VERIFIED ")) {
        refused("the proof does not conclude that its formula is unsatisfiable")
    } else {
        Err(process.no_verdict("it did not print `s VERIFIED UNSATISFIABLE`"))
    }
}
