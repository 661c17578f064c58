//! Shows why a formula is unsatisfiable, in steps that a reader can follow on the board.
//!
//! It supposes a queen on each square that a row has left, and follows unit propagation from there:
//! a clause with one literal left makes that literal true, and one with none left is a dead end.
//! varisat reasons in the same way, but its own order of steps is no story.

use super::clauses::AnnotatedClauses;
use crate::Formula;
use crate::encode::notes::Group;
use crate::problem::Lit;

/// Nobody would read more.
const MAX_CASES: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Refutation {
    /// Depth first. The first supposes nothing.
    pub(crate) cases: Vec<Case>,
    /// Further cases were left out.
    pub(crate) is_cut_short: bool,
}

#[derive(Debug)]
pub(crate) struct Case {
    /// How many suppositions it rests on.
    pub(crate) depth: usize,
    pub(crate) queens: Vec<Queen>,
    pub(crate) outcome: Outcome,
}

#[derive(Debug)]
pub(crate) struct Queen {
    pub(crate) variable: Lit,
    /// The index of the clause that left no choice. `None` if the queen is only supposed.
    pub(crate) forced_by: Option<usize>,
    /// The squares' variables that it makes false.
    pub(crate) closes: Vec<Lit>,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    /// The clause with this index has no literal left.
    DeadEnd(usize),
    /// That clause has these literals left, and each is a further case.
    Choice(usize, Vec<Lit>),
}

/// `formula`, whose clauses `book` has, must be unsatisfiable.
pub(super) fn find(formula: &Formula, book: &AnnotatedClauses) -> Refutation {
    let values = vec![None; formula.variables() as usize + 1];
    let start = Assignment { book, squares: formula.cube.open.len() as Lit, values };
    let mut refutation = Refutation::default();
    refutation.add_cases(start, None, 0);
    refutation
}

impl Refutation {
    fn add_cases(&mut self, mut assignment: Assignment, supposed: Option<Lit>, depth: usize) {
        if self.cases.len() == MAX_CASES {
            self.is_cut_short = true;
            return;
        }
        let mut queens: Vec<Queen> =
            supposed.map(|it| assignment.place(it, None)).into_iter().collect();
        let outcome = loop {
            let Some((clause, left)) = assignment.tightest_clause() else { return };
            match left[..] {
                [] => break Outcome::DeadEnd(clause),
                [forced] => queens.push(assignment.place(forced, Some(clause))),
                _ => break Outcome::Choice(clause, left),
            }
        };
        let choices = match &outcome {
            Outcome::DeadEnd(_) => vec![],
            Outcome::Choice(_, choices) => choices.clone(),
        };
        self.cases.push(Case { depth, queens, outcome });
        for queen in choices {
            self.add_cases(assignment.clone(), Some(queen), depth + 1);
        }
    }
}

#[derive(Clone)]
struct Assignment<'a> {
    book: &'a AnnotatedClauses,
    /// The last variable that is a square.
    squares: Lit,
    /// By variable.
    values: Vec<Option<bool>>,
}

impl Assignment<'_> {
    fn value(&self, literal: Lit) -> Option<bool> {
        self.values[literal.unsigned_abs() as usize].map(|value| value == (literal > 0))
    }

    /// The literals that could still make `clause` true. `None` if one has.
    fn left(&self, clause: &[Lit]) -> Option<Vec<Lit>> {
        let is_true = clause.iter().any(|&literal| self.value(literal) == Some(true));
        let open = clause.iter().copied().filter(|&literal| self.value(literal).is_none());
        (!is_true).then(|| open.collect())
    }

    /// Makes `variable` true, and follows the at-most-one clauses as far as they go.
    fn place(&mut self, variable: Lit, forced_by: Option<usize>) -> Queen {
        self.values[variable as usize] = Some(true);
        let mut closes = Vec::new();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (group, clause) in &self.book.clauses {
                if let Group::AtMostOne(..) = group
                    && let Some(&[literal]) = self.left(clause).as_deref()
                {
                    self.values[literal.unsigned_abs() as usize] = Some(literal > 0);
                    closes.extend((1..=self.squares).contains(&-literal).then_some(-literal));
                    has_changed = true;
                }
            }
        }
        closes.sort_unstable();
        Queen { variable, forced_by, closes }
    }

    /// A clause with no literal left, or else the row's clause with fewest. `None` if all rows have
    /// a queen, which cannot be in an unsatisfiable formula.
    fn tightest_clause(&self) -> Option<(usize, Vec<Lit>)> {
        let unsatisfied =
            self.book.clauses.iter().enumerate().filter_map(|(index, (group, clause))| {
                let left = self.left(clause)?;
                (left.is_empty() || matches!(group, Group::AtLeastOne(..))).then_some((index, left))
            });
        unsatisfied.min_by_key(|(_, left)| left.len())
    }
}
