//! Checks a certificate of either format from end to end: its boards, its formulas and its proofs.

use super::folder::{BOARDS, Folder, RECORD, UNFINISHED};
use super::rebuilt::{Rebuilt, RebuiltPart};
use super::{rebuild_drat, rebuild_veripb, screen};
use crate::judge::fault::Fault;
use crate::judge::verdict::{Outcome, Verdict};
use crate::runtime::{Context, Flow, IoContext, counted, pool};
use crate::sat::external::checker::{Checked, Checker, Format};
use crate::{Error, Remedy, Result, Stop};
use itertools::Itertools;
use std::sync::OnceLock;

pub(super) fn check(folder: &Folder, named: Option<&str>, context: &Context) -> Result<Verdict> {
    if folder.has(UNFINISHED) && !folder.has(BOARDS) {
        let cause = "the certificate is unfinished, so it proves nothing yet";
        return Err(Error::input(format!("{cause}; the command that began it goes on with it")));
    }
    let format = if folder.has(RECORD) { Format::Veripb } else { Format::Drat };
    match check_in(Checker { format, named }, folder, context) {
        Err(Error::Wrong(cause)) => {
            let mut verdict = Verdict::new(Outcome::Wrong, format!("wrong: {cause}"));
            verdict.faults.push(Fault::Contradiction { cause });
            Ok(verdict)
        }
        verdict => verdict,
    }
}

fn check_in(checker: Checker, folder: &Folder, context: &Context) -> Result<Verdict> {
    let rebuilt = match checker.format {
        Format::Drat => rebuild_drat::rebuild(folder, &context.stop)?,
        Format::Veripb => rebuild_veripb::rebuild(folder, &context.stop)?,
    };
    let Rebuilt { mut verdict, claim, parts } = match rebuilt {
        Ok(rebuilt) => rebuilt,
        Err(verdict) => return Ok(verdict),
    };
    let with_length = |part: RebuiltPart| {
        let proof = folder.path(&part.proof).metadata().context(folder.cannot_read(&part.proof))?;
        Ok((part, proof.len()))
    };
    let parts: Vec<_> = parts.into_iter().map(with_length).collect::<Result<_>>()?;
    let bytes: u64 = parts.iter().map(|(_, bytes)| bytes).sum();
    verdict.note("read", format!("{}, with {bytes} bytes of proof", counted(parts.len(), "part")));

    let (checked, proof) = match first_not_accepted(&parts, checker, folder, context)? {
        Some((_, checked)) if parts.len() == 1 => (checked, "the proof".into()),
        Some((proof, checked)) => (checked, format!("{proof}, a part of the proof")),
        None => (Checked::Accepted, String::new()),
    };
    conclude(checker.format, &mut verdict, checked, &proof, &claim);
    Ok(verdict)
}

/// Checks the parts side by side, the largest first, until the checker fails to accept one.
fn first_not_accepted<'a>(
    parts: &'a [(RebuiltPart, u64)],
    checker: Checker,
    folder: &Folder,
    context: &Context,
) -> Result<Option<(&'a str, Checked)>> {
    let all_bytes: u64 = parts.iter().map(|(_, bytes)| bytes).sum();
    let context = &context.under(context.stop.child());
    let failure = OnceLock::new();
    let check = |(part, bytes): &'a (RebuiltPart, u64), stop: &Stop| {
        let checked = match checker.format {
            Format::Drat => checker.run(&part.formula, &folder.path(&part.proof), stop)?,
            Format::Veripb => {
                checker.run(&part.formula, &screen::copy(folder, &part.proof, stop)?, stop)?
            }
        };
        match checked {
            Checked::Accepted => context.advance(*bytes as f64 / all_bytes as f64),
            // The pool reports in order, and a larger part may still take hours.
            other => {
                let _first_counts = failure.set((part.proof.as_str(), other));
                context.stop.interrupt();
            }
        }
        Ok(())
    };
    let largest_first = parts.iter().sorted_by_key(|(_, bytes)| std::cmp::Reverse(bytes));
    let ended = pool::map(context, largest_first.map(Ok), || check, |()| Ok(Flow::Continue(())));
    match failure.into_inner() {
        Some(failure) => Ok(Some(failure)),
        None => ended.map(|_never_breaks| None),
    }
}

/// Ends a `verdict` that has found the boards and the formulas right. `proof` names what was
/// checked last, and `claim` completes "the proof that".
fn conclude(format: Format, verdict: &mut Verdict, checked: Checked, proof: &str, claim: &str) {
    let (outcome, summary) = match checked {
        Checked::Accepted => (Outcome::Right, format!("verified: {claim}").into()),
        Checked::Refused(cause) => {
            if let Some(cause) = cause {
                verdict.note("note", cause);
            }
            verdict.faults.push(Fault::ProofRefused);
            (Outcome::Wrong, format!("wrong: the checker refuses {proof} that {claim}").into())
        }
        Checked::NoChecker => {
            let (right, name, remedy) = match format {
                Format::Drat => ("formula", "DRAT", Remedy::NameChecker),
                Format::Veripb => ("formulas", "VeriPB", Remedy::InstallVeripb),
            };
            let summary = format!(
                "unverified: the boards and the {right} are right, but no {name} checker was found for the proof that {claim}"
            );
            (Outcome::Unverified, remedy.after(summary))
        }
    };
    verdict.sum_up(outcome, summary);
}
