//! Certificates: a problem's boards, with proofs that an outside checker can follow.
//!
//! A DRAT certificate has one formula and one proof. A VeriPB certificate has a [`claim`], and a
//! formula with a proof for each part that the claim needs. `docs/certificates.md` has both formats.

mod check;
mod claim;
mod draft;
mod folder;
mod least;
mod rebuild_drat;
mod rebuild_veripb;
mod rebuilt;
mod screen;
mod workshop;
mod write;

use crate::judge::verdict::Verdict;
use crate::{Context, Result, Stop};
pub use claim::Claim;
use folder::Folder;
use std::path::Path;
pub use workshop::is_certificate_file;
pub use write::{Certificate, VeripbCertificate, certify, certify_veripb};

/// Verifies the certificate in `folder`, of either kind, on all cores.
///
/// The `checker` is a command that gets a formula's and a proof's files as `{cnf}` or `{opb}` and
/// `{proof}`, or else at its end. By default it is `rate` or `drat-trim` for DRAT, and `veripb`.
/// With no checker at hand the verdict is unverified.
pub fn verify(folder: &Path, checker: Option<&str>, stop: &Stop) -> Result<Verdict> {
    verify_on(&Context::default().under(stop.clone()), folder, checker)
}

/// [`verify`] in a [`Context`].
pub fn verify_on(
    context: &impl AsRef<Context>,
    folder: &Path,
    checker: Option<&str>,
) -> Result<Verdict> {
    let context = context.as_ref();
    context.check_threads()?;
    check::check(&Folder::new(folder), checker, context).or_else(Verdict::try_from)
}
