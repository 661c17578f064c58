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

mod audit;
mod certificate;
mod crosscheck;
mod crowding;
mod direction;
mod explain;
mod fault;
mod findings;
mod judge;
mod marking;
mod verdict;

pub use crate::encode::numbering::Numbering;
pub use crate::formats::answer::{Candidate, Form};
pub use crate::formats::square_map::SquareMap;
pub use certificate::{Certificate, Claim, VeripbCertificate};
pub use certificate::{certify, certify_veripb, is_certificate_file, verify, verify_on};
pub use crosscheck::{Comparison, RandomCheck, crosscheck, crosscheck_random};
pub use crowding::Crowding;
pub use direction::Direction;
pub use explain::{Explanation, explain};
pub use fault::{Clause, Fault, Gap, Place};
pub use judge::Judge;
pub use marking::{
    Download, Feedback, Mark, MarkSheet, Marking, RunAs, Student, Submission, only_file_of,
    submissions_in,
};
pub use verdict::{Exhibit, Note, Outcome, Verdict};
