//! Judges other programs' answers and formulas, and checks and certifies our own.
//!
//! ```
//! use nqueens_sat::Problem;
//! use nqueens_sat::verify::{Fault, Judge, Outcome};
//! let verdict = Judge::new(Problem::new(4)?).check("[[1, 3, 0, 2]]".as_bytes())?;
//! assert_eq!(verdict.outcome, Outcome::Wrong);
//! assert!(matches!(&verdict.faults[0], Fault::Missing { columns, .. } if *columns == [2, 0, 3, 1]));
//! # Ok::<(), nqueens_sat::Error>(())
//! ```

pub use crate::certificate::{Certificate, Claim, VeripbCertificate};
pub use crate::certificate::{certify, certify_veripb, is_certificate_file, verify, verify_on};
pub use crate::encode::numbering::Numbering;
pub use crate::formats::answer::{Candidate, Form};
pub use crate::formats::square_map::SquareMap;
pub use crate::judge::Judge;
pub use crate::judge::crosscheck::{Comparison, RandomCheck, crosscheck, crosscheck_random};
pub use crate::judge::direction::Direction;
pub use crate::judge::explain::crowding::Crowding;
pub use crate::judge::explain::{Explanation, explain};
pub use crate::judge::fault::{Clause, Fault, Gap, Place};
pub use crate::judge::verdict::{Exhibit, Note, Outcome, Verdict};
pub use crate::marking::{
    Download, Feedback, Mark, MarkSheet, Marking, RunAs, Student, Submission, only_file_of,
    submissions_in,
};
