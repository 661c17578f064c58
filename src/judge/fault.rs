//! The things that can be wrong with an answer, a formula or a certificate.

use super::direction::Direction;
use crate::formats::answer::Entry;
use crate::runtime::counted;
use crate::{Breach, Notation, Square};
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
    pub(crate) noun: &'static str,
    /// Which board or model it is, from 1.
    pub number: usize,
    /// The line where it starts, or 0 if the answer is not a text.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Entry::NO_LINE => write!(f, "{} {}", self.noun, self.number),
            line => write!(f, "{} {} (line {line})", self.noun, self.number),
        }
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
    /// A formula's `p cnf` line does not match its clauses.
    #[non_exhaustive]
    Header {
        /// Where it is.
        line: usize,
        /// The variables and clauses that it declares.
        declared: [u128; 2],
        /// What it should declare.
        right: [u128; 2],
    },
    /// No `p cnf` line stands above a formula's clauses.
    #[non_exhaustive]
    NoHeader {
        /// The variables and clauses that it should declare.
        right: [u128; 2],
    },
    /// A formula has one clause per line, and some lines have no closing 0.
    #[non_exhaustive]
    UnclosedLines {
        /// The first such line.
        line: usize,
        /// How many there are.
        count: usize,
    },
    /// A formula uses 0 as a variable.
    #[non_exhaustive]
    VariableZero {
        /// Where it first does.
        line: usize,
    },
    /// A formula's clause forbids a square together with itself, and so forbids it altogether.
    #[non_exhaustive]
    SelfPair {
        /// The clause's line.
        line: usize,
        /// The square.
        square: Square,
    },
    /// A formula's last clause has no closing 0.
    #[non_exhaustive]
    Unclosed {
        /// Where it starts.
        line: usize,
    },
    /// A formula has a model that breaks a rule.
    #[non_exhaustive]
    TooLoose {
        /// What it fails to forbid.
        gap: Gap,
        /// The model's queens.
        queens: Vec<Square>,
    },
    /// A formula rejects a solution.
    #[non_exhaustive]
    TooStrict {
        /// Each row's column.
        columns: Vec<u32>,
        /// Clauses that reject it, none of them needless.
        clauses: Vec<Clause>,
    },
    /// A formula that should break symmetry has two boards of one class.
    #[non_exhaustive]
    SameClass {
        /// Each row's column, in both.
        boards: [Vec<u32>; 2],
    },
    /// What several of a formula's faults have in common.
    #[non_exhaustive]
    Pattern {
        /// `whole_direction`, `only_neighbours`, `short_diagonals`, `whole_lines`, `some_pairs`,
        /// `no_clause` or `wrapping_diagonal`.
        name: &'static str,
        /// The kind of line.
        direction: Direction,
        /// The pattern in words.
        description: String,
    },
}

/// A clause of an audited formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Clause {
    /// Where it starts.
    pub line: usize,
    /// Its literals.
    pub literals: Vec<i32>,
}

/// Something that a formula fails to forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Gap {
    /// Two queens on a line.
    #[non_exhaustive]
    Pair {
        /// The kind of line.
        direction: Direction,
        /// Its row, its column, or their sum or difference.
        line: i64,
        /// Where the queens are.
        squares: [Square; 2],
        /// Their variables.
        variables: [i32; 2],
    },
    /// A row or a column with no queen.
    #[non_exhaustive]
    EmptyLine {
        /// The kind of line.
        direction: Direction,
        /// Its number.
        line: i64,
    },
    /// A queen on a closed square, or none on a given queen's.
    #[non_exhaustive]
    Square {
        /// The rule.
        breach: Breach,
        /// The square's variable.
        variable: i32,
    },
    /// Any model at all, where the given queens already break a rule.
    #[non_exhaustive]
    Clash {
        /// The rule.
        breach: Breach,
    },
}

impl Gap {
    pub(crate) fn line(&self) -> Option<(Direction, i64)> {
        match *self {
            Gap::Pair { direction, line, .. } | Gap::EmptyLine { direction, line } => {
                Some((direction, line))
            }
            Gap::Square { .. } | Gap::Clash { .. } => None,
        }
    }

    pub(crate) fn squares(&self) -> Vec<Square> {
        match *self {
            Gap::Pair { squares, .. } => squares.to_vec(),
            Gap::EmptyLine { .. } => vec![],
            Gap::Square { breach, .. } | Gap::Clash { breach } => breach.squares(),
        }
    }

    pub(crate) fn describe(&self, notation: Notation) -> String {
        match *self {
            Gap::Pair { direction, line, squares, variables: [first, second] } => {
                let [a, b] = squares.map(|square| notation.name(square));
                format!(
                    "{}: nothing forbids queens on both {a} and {b}: variables {first} and {second}",
                    direction.name(line)
                )
            }
            Gap::EmptyLine { direction, line } => {
                format!("{}: nothing asks for a queen in it", direction.name(line))
            }
            Gap::Square { breach, variable } => format!(
                "it allows a board on which {}: variable {variable}",
                breach.describe(notation)
            ),
            Gap::Clash { breach } => format!(
                "it has a model, though among the given queens {}",
                breach.describe(notation)
            ),
        }
    }
}

impl Fault {
    /// Whether it is one of many like it, which a summary counts.
    pub(crate) fn is_example(&self) -> bool {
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
            Fault::Header { line, declared, right } => {
                let [declared, right] = [declared, right].map(|numbers| numbers.iter().join(" "));
                format!(
                    "header: line {line} says `p cnf {declared}`, and should say `p cnf {right}`"
                )
            }
            Fault::NoHeader { right: [variables, clauses] } => {
                format!("header: `p cnf {variables} {clauses}` is missing above the clauses")
            }
            Fault::UnclosedLines { line, count } => format!(
                "unclosed: the closing 0 is missing from {}, first at line {line}; each line was judged as a clause",
                counted(count, "clause")
            ),
            Fault::VariableZero { line } => format!(
                "variable 0: line {line} uses 0 as a variable, but in DIMACS 0 closes a clause: number the variables from 1"
            ),
            Fault::SelfPair { line, square } => format!(
                "pattern: a square is paired with itself, so line {line} forbids any queen on {}: pair each square with the others only",
                notation.name(*square)
            ),
            Fault::Unclosed { line } => {
                format!("unclosed: the last clause, at line {line}, lacks its final 0")
            }
            Fault::TooLoose { gap, .. } => format!("too loose: {}", gap.describe(notation)),
            Fault::TooStrict { columns, clauses } => {
                let spelled = |clause: &Clause| {
                    let cut = if clause.literals.len() > SPELLED { " ..." } else { "" };
                    format!(
                        "line {} (`{}{cut}`)",
                        clause.line,
                        clause.literals.iter().take(SPELLED).chain(&[0]).format(" ")
                    )
                };
                format!(
                    "too strict: the solution {} is rejected by {}",
                    spell(columns),
                    clauses.iter().map(spelled).format(", ")
                )
            }
            Fault::SameClass { boards: [a, b] } => format!(
                "too loose: {} and {} are both models, and in one class",
                spell(a),
                spell(b)
            ),
            Fault::Pattern { description, .. } => format!("pattern: {description}"),
        }
    }
}

pub(crate) fn spell(columns: &[u32]) -> String {
    match columns.len() {
        0 => "the empty board".into(),
        1..=SPELLED => columns.iter().join(" "),
        _ => format!("{} ...", columns[..SPELLED].iter().join(" ")),
    }
}
