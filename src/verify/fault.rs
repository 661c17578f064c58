//! The things that can be wrong with an answer, a formula or a certificate.

use crate::run::counted;
use crate::{Breach, Notation};
use itertools::Itertools;
use serde::Serialize;
use std::fmt;

/// Columns of a board that a message spells out.
const SPELLED: usize = 40;

/// Where an answer has a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    #[serde(skip)]
    pub(super) noun: &'static str,
    /// Which board or model it is, from 1.
    pub number: usize,
    /// The line where it starts.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} (line {})", self.noun, self.number, self.line)
    }
}

/// One fault. It serialises as an object whose `kind` is the variant's name in snake case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// A board breaks a rule.
    #[non_exhaustive]
    Invalid {
        /// Where it is.
        #[serde(flatten)]
        place: Place,
        /// Each row's column, if each has one queen.
        columns: Option<Vec<u32>>,
        /// The rule.
        breach: Breach,
    },
    /// A board, or its class, was given before.
    #[non_exhaustive]
    Repeated {
        /// Where it is.
        #[serde(flatten)]
        place: Place,
        /// Each row's column.
        columns: Vec<u32>,
        /// The number of the earlier board.
        first: usize,
        /// Whether only the class is the same.
        by_class: bool,
    },
    /// A solution is not in the answer.
    #[non_exhaustive]
    Missing {
        /// Each row's column.
        columns: Vec<u32>,
    },
    /// There are more faults of one kind than are given as examples.
    #[non_exhaustive]
    More {
        /// Their kind.
        of: &'static str,
        /// How many more.
        count: u128,
    },
    /// A stated count is not the true one.
    #[non_exhaustive]
    Count {
        /// What was stated.
        claimed: u128,
        /// The true count or, if it is not `exact`, a number that it reaches.
        actual: u128,
        /// Whether `actual` is the whole count.
        exact: bool,
    },
    /// A reply disagrees with itself, or a certificate's parts with each other.
    #[non_exhaustive]
    Contradiction {
        /// How.
        cause: String,
    },
    /// A formula's clause is not the one that its problem and its boards give.
    #[non_exhaustive]
    AlteredClause {
        /// Its line, if the formula has a clause there.
        line: Option<usize>,
    },
    /// The checker refused a certificate's proof.
    ProofRefused,
}

impl Fault {
    /// Whether it is one of many like it, which a summary counts.
    pub(super) fn is_example(&self) -> bool {
        !matches!(
            self,
            Fault::Count { .. }
                | Fault::Contradiction { .. }
                | Fault::AlteredClause { .. }
                | Fault::ProofRefused
        )
    }

    /// Says what is wrong, naming squares in `notation`.
    pub fn describe(&self, notation: Notation) -> String {
        match self {
            Fault::Invalid { place, columns, breach } => {
                let board = columns.as_ref().map(|columns| format!(", {}", spell(columns)));
                format!(
                    "invalid: {place}{}: {}",
                    board.unwrap_or_default(),
                    breach.describe(notation)
                )
            }
            Fault::Repeated { place, columns, first, by_class } => {
                let relation = if *by_class { "in the class of" } else { "the same board as" };
                format!("repeated: {place}, {}: {relation} {} {first}", spell(columns), place.noun)
            }
            Fault::Missing { columns } => format!("missing: {}", spell(columns)),
            Fault::More { of, count } => {
                format!("{}: {count} not named here", of.replace('_', " "))
            }
            Fault::Count { claimed, actual, exact } => {
                format!(
                    "the count is {claimed}, but the problem has {}{}",
                    if *exact { "" } else { "at least " },
                    counted(actual, "solution")
                )
            }
            Fault::Contradiction { cause } => cause.clone(),
            Fault::AlteredClause { line: Some(line) } => format!(
                "the formula's clause at line {line} is not the one that its problem and the list give"
            ),
            Fault::AlteredClause { line: None } => {
                "the formula lacks clauses that its problem gives".into()
            }
            Fault::ProofRefused => "the checker refuses the proof".into(),
        }
    }
}

pub(super) fn spell(columns: &[u32]) -> String {
    match columns.len() {
        0 => "the empty board".into(),
        1..=SPELLED => columns.iter().join(" "),
        _ => format!("{} ...", columns[..SPELLED].iter().join(" ")),
    }
}
