//! The sentences of a trace, which the text and the page share.

use crate::encode::cube::Line;
use crate::encode::notes::{Group, line_name};
use crate::problem::Lit;
use crate::render::scene::Backdrop;
use crate::runtime::counted;
use crate::trace::run::refutation::{Case, Outcome, Queen};
use crate::trace::run::{Ending, Round};
use crate::{Notation, Square, Trace};
use itertools::Itertools;

pub(super) const CUT_SHORT: &str = "The other cases go the same way, and are left out.";

pub(super) struct Narrator<'a> {
    pub(super) trace: &'a Trace,
    pub(super) backdrop: Backdrop,
    pub(super) notation: Notation,
}

/// A clause as in `(-1 -2)`.
pub(super) fn spell(clause: &[Lit]) -> String {
    format!("({})", clause.iter().format(" "))
}

impl Narrator<'_> {
    pub(super) fn variables(&self) -> Vec<String> {
        let formula = &self.trace.formula;
        if let Some(clash) = self.clash() {
            return vec![format!(
                "The given queens already break a rule: {clash}. So no square gets a variable, and \
                 the formula is just the empty clause."
            )];
        }
        let mut sentences = vec![format!(
            "Each open square gets a variable, which is true where a queen stands: {} in all.",
            formula.cube.open.len()
        )];
        if formula.problem().is_constrained() {
            sentences.push(
                "Given queens, the squares that they attack, and blocked squares need none.".into(),
            );
        }
        if let [(first, role), ..] = &self.trace.clauses.auxiliaries[..] {
            sentences.push(format!(
                "The encoding adds {}. The first, {first}, is {role}.",
                counted(self.trace.clauses.auxiliaries.len(), "auxiliary variable")
            ));
        }
        sentences
    }

    /// The rule that the given queens already break, in words.
    pub(super) fn clash(&self) -> Option<String> {
        Some(self.trace.formula.problem().clash()?.describe(self.notation))
    }

    /// Whether a given queen is on one of the lines through `square`.
    pub(super) fn is_attacked(&self, square: Square) -> bool {
        let line = |kind: Line, at: Square| kind.through(at, self.backdrop.size);
        let mut queens_lines = self.backdrop.given.iter().cartesian_product(Line::ALL);
        queens_lines.any(|(&queen, kind)| line(kind, queen) == line(kind, square))
    }

    pub(super) fn clauses(&self) -> String {
        format!(
            "A clause holds if any of its literals does: 1 says that variable 1 is true, and -1 that \
             it is false. The formula has {}, and each must hold.",
            counted(self.trace.clauses.clauses.len(), "clause")
        )
    }

    /// The steps of a round, each with its name.
    pub(super) fn round(&self, round: &Round) -> [(&'static str, String); 4] {
        let model = match &round.model[..] {
            [] => "no square's variable is true".into(),
            model => format!("true: {}; the other squares are false", model.iter().format(" ")),
        };
        let queens = crate::problem::rules::squares(round.board.columns());
        let board = match queens.map(|queen| self.notation.name(queen)).join(" ") {
            names if names.is_empty() => "the empty board".into(),
            names => format!("queens on {names}"),
        };
        let blocking = match &round.blocking[..] {
            [] => "add (), which nothing satisfies: there was no choice to make".into(),
            clause => format!("add {}: not all of these queens again", spell(clause)),
        };
        [
            ("model", model),
            ("board", board),
            ("rules", "valid: a queen in each row, and no two attack each other".into()),
            ("block", blocking),
        ]
    }

    /// What varisat said last.
    pub(super) fn last_round(&self) -> String {
        match self.trace.ending {
            Ending::Stopped => format!(
                "Stopped early, after {}. There may be more solutions: this list is not claimed to be complete.",
                counted(self.trace.rounds.len(), "round")
            ),
            Ending::Exhausted => {
                "varisat says unsatisfiable: no model is left, so every board has been found."
                    .into()
            }
            Ending::Unsolvable(_) => {
                "varisat says unsatisfiable: there is no model, and so no solution.".into()
            }
        }
    }

    pub(super) fn cross_check(&self) -> String {
        let backtracker = "The backtracker, which knows nothing of clauses,";
        match (&self.trace.ending, self.trace.rounds.len()) {
            (Ending::Stopped, _) => {
                "A list that stopped early is not compared with the backtracker's.".into()
            }
            (_, 0) => format!("{backtracker} finds no board either. They agree."),
            (_, boards) => {
                format!("{backtracker} finds the same {}. They agree.", counted(boards, "board"))
            }
        }
    }

    /// A sentence for each step of a case.
    pub(super) fn case(&self, case: &Case) -> Vec<String> {
        let mut sentences = case.queens.iter().map(|queen| self.queen(queen)).collect_vec();
        sentences.push(match &case.outcome {
            Outcome::DeadEnd(clause) => {
                format!("Dead end: {} has no literal left.", self.clause(*clause))
            }
            Outcome::Choice(clause, choices) => {
                format!(
                    "Try each way to satisfy {}: {}.",
                    self.clause(*clause),
                    choices.iter().format(" or ")
                )
            }
        });
        sentences
    }

    fn queen(&self, queen: &Queen) -> String {
        let Queen { variable, forced_by, closes } = queen;
        let square = self.trace.formula.square(*variable).map(|square| self.notation.name(square));
        let place = format!("a queen on {} (variable {variable})", square.unwrap_or_default());
        let cause = match forced_by {
            None => format!("Suppose {place}."),
            Some(clause) => format!(
                "Only {variable} is left in {}, which forces {place}.",
                self.clause(*clause)
            ),
        };
        match &closes[..] {
            [] => cause,
            _ => format!("{cause} That makes {} false.", closes.iter().format(" ")),
        }
    }

    /// The clause with this index, as in `the clause (4 5 6) of row 1`.
    pub(super) fn clause(&self, index: usize) -> String {
        let clause = &self.trace.clauses.clauses[index].1;
        match self.line_of(index) {
            Some(line) if clause.is_empty() => {
                format!("the clause () of {line}, where no square is open,")
            }
            Some(line) => format!("the clause {} of {line}", spell(clause)),
            None => format!("the clause {}", spell(clause)),
        }
    }

    /// The line that the clause with this index is about.
    pub(super) fn line_of(&self, index: usize) -> Option<String> {
        self.line_of_group(self.trace.clauses.clauses[index].0)
    }

    pub(super) fn line_of_group(&self, group: Group) -> Option<String> {
        let (kind, square) = match group {
            Group::AtLeastOne(kind, square) | Group::AtMostOne(kind, square, _) => (kind, square),
            _ => (Line::Row, self.starved_row()?),
        };
        Some(line_name(kind, square, self.notation))
    }

    /// The first square of a row that needs a queen and has no open square. Its clause is empty.
    pub(super) fn starved_row(&self) -> Option<Square> {
        let formula = &self.trace.formula;
        let size = self.backdrop.size;
        let can_have_queen =
            |square: Square| self.backdrop.is_given(square) || formula.variable(square).is_some();
        let is_starved = |&row: &u32| !(0..size).any(|at| can_have_queen(Square::new(row, at)));
        // Where given queens clash, no square has a variable, and no row is to blame.
        let row = (0..size).find(is_starved).filter(|_| formula.problem().clash().is_none())?;
        Some(Square::new(row, 0))
    }
}
