//! The numberings that a formula may have, and the ways round that each may lie on the board.

use crate::encode::numbering::{Numbering, Variables};
use crate::judge::audit::cnf::Cnf;
use crate::oracle::symmetry::Motion;
use crate::problem::{Lit, rules};
use crate::runtime::limits;
use crate::{Problem, Result, Square, Stop};
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// The formula's comments name its variables.
    Names,
    /// It is one that many encoders use.
    Usual(Numbering),
    /// It was recovered from the clauses.
    Clauses,
}

/// One way to read a formula's variables as squares.
#[derive(Clone)]
pub(super) struct Reading {
    pub(super) origin: Origin,
    pub(super) variables: Variables,
    /// The board is turned or mirrored from how the numbering has it.
    pub(super) is_turned: bool,
}

impl Reading {
    pub(super) fn new(origin: Origin, variables: Variables) -> Reading {
        Reading { origin, variables, is_turned: false }
    }

    /// A reading for each kind of name that has a variable for every open square.
    pub(super) fn named(cnf: &Cnf, problem: &Problem) -> Vec<Reading> {
        let families = cnf.names.families.values();
        let covering = families.filter_map(|entries| Variables::listed(entries, problem).ok());
        covering.map(|variables| Reading::new(Origin::Names, variables)).collect()
    }

    /// Columns first, over all squares, is not here: it is rows first with the board mirrored.
    pub(super) fn usual(cnf: &Cnf, problem: &Problem, stop: &Stop) -> Result<Vec<Reading>> {
        let size = problem.size() as i32;
        let mut numberings = Vec::from_iter(evenly_spaced_rows(cnf, size));
        if (size as usize).pow(2) <= limits::AUDITED_VARIABLES {
            numberings.push(Numbering::Linear { first: 1, row: size, column: 1 });
        }
        numberings.extend([Numbering::OpenByRow, Numbering::OpenByColumn]);
        if size <= 10 {
            numberings.push(Numbering::Linear { first: 11, row: 10, column: 1 });
        }
        let mut readings = Vec::new();
        for numbering in numberings.into_iter().dedup() {
            stop.check()?;
            match Variables::new(numbering, problem) {
                Ok(variables) => readings.push(Reading::new(Origin::Usual(numbering), variables)),
                // If even the open squares are too many, no numbering will do.
                Err(error) if numbering == Numbering::OpenByRow => return Err(error),
                Err(_) => {}
            }
        }
        Ok(readings)
    }

    pub(super) fn members(&self) -> Vec<Lit> {
        self.variables.squares.iter().map(|&(variable, _)| variable).collect()
    }

    pub(super) fn covers_the_board(&self, problem: &Problem) -> bool {
        self.variables.squares.len() == (problem.size() as usize).pow(2)
    }

    /// Itself, and then its images. The links are the same under them all, so only the problem's
    /// constraints can tell them apart.
    pub(super) fn orientations(self, problem: &Problem) -> Vec<Reading> {
        let is_upright = self.origin != Origin::Clauses;
        if !self.covers_the_board(problem) || (is_upright && !problem.is_constrained()) {
            return vec![self];
        }
        let image = |motion: Motion| {
            let moved = |&(variable, square)| (variable, motion.apply(square, problem.size()));
            self.variables.squares.iter().map(moved).collect_vec()
        };
        let mut images = Motion::all().map(image).collect_vec();
        // A recovered numbering has no way up but the one that reads most like rows from the top.
        images[usize::from(is_upright)..].sort();
        images.truncate(if problem.is_constrained() { images.len() } else { 1 });
        let reading = |(at, squares)| Reading {
            origin: self.origin,
            variables: Variables { squares, placed: vec![] },
            is_turned: at > 0,
        };
        images.into_iter().enumerate().map(reading).collect()
    }

    /// How many of the formula's unit clauses give or block a square that the problem does not.
    pub(super) fn misplaced_units(&self, cnf: &Cnf, problem: &Problem) -> usize {
        let is_misplaced = |clause: &&[Lit]| {
            let &&[unit] = clause else { return false };
            self.variables.square(unit.abs()).is_some_and(|square| match unit > 0 {
                true => !problem.queens().contains(&square),
                false => rules::none_forbidden(problem, [square].into_iter()).is_ok(),
            })
        };
        cnf.clauses.iter().filter(is_misplaced).count()
    }

    /// This reading as a numbering that a caller can state, if it is one.
    pub(super) fn numbering(&self, problem: &Problem) -> Option<Numbering> {
        if let (Origin::Usual(numbering), false) = (self.origin, self.is_turned) {
            return Some(numbering);
        }
        let variable = |row, column| {
            let square = Square::new(row, column);
            Some(self.variables.squares.iter().find(|entry| entry.1 == square)?.0)
        };
        let first = variable(0, 0)?;
        let row = variable(1, 0)? - first;
        let linear = Numbering::Linear { first, row, column: variable(0, 1)? - first };
        Variables::new(linear, problem).is_ok_and(|it| it == self.variables).then_some(linear)
    }

    /// What follows the word "numbering" in a verdict.
    pub(super) fn describe(&self, problem: &Problem) -> String {
        match (self.origin, self.numbering(problem)) {
            (Origin::Names, _) => "from the names in its comments".into(),
            (_, Some(numbering)) => numbering.to_string(),
            (_, None) => "recovered from its clauses".into(),
        }
    }
}

/// The lowest variables in use, if they are `size` evenly spaced runs of `size`, as when rows count
/// from 1. That is so close to the usual numbering that it would be taken for a faulty formula.
fn evenly_spaced_rows(cnf: &Cnf, size: i32) -> Option<Numbering> {
    let used = || cnf.used.ones().map(|variable| variable as i64);
    let side = i64::from(size);
    let first = used().next()?;
    let row = used().nth(size as usize)? - first;
    let expected = (0..side * side).map(|at| first + at / side * row + at % side);
    let numbering = Numbering::Linear { first: first as i32, row: row as i32, column: 1 };
    expected.eq(used().take((side * side) as usize)).then_some(numbering)
}
