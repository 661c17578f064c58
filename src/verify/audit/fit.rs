//! Recognises how a formula numbers the squares.
//!
//! Whatever its encoding, a formula links the squares of a line: a queen on one makes the others
//! false by propagation, or they share an "at least one" clause. Under the right numbering the
//! linked squares lie on lines, even if the formula is faulty. Under a wrong one they are scattered.

use super::cnf::Cnf;
use super::propagation::Propagator;
use crate::encode::numbering::{Numbering, Variables};
use crate::problem::Lit;
use crate::verify::direction::Direction;
use crate::{Problem, Result};
use itertools::Itertools;

/// Squares whose links are looked at.
const SAMPLED_SQUARES: usize = 150;
/// A numbering fits if this share of the links are attacks, or if this share of the pairs in rows
/// and in columns are linked. Scattered links reach about two thirds on the smallest boards.
const FITTING: f64 = 0.85;
/// Numberings that score this close to the best are all tried.
const CLOSE: f64 = 0.97;

/// The numberings that fit best, the most usual first.
pub(super) fn numberings(cnf: &Cnf, problem: &Problem) -> Result<Vec<(Numbering, Variables)>> {
    let n = problem.size() as i32;
    let linear = |first, row, column| Numbering::Linear { first, row, column };
    let mut candidates = Vec::from_iter(shifted(cnf, n));
    candidates.extend([
        linear(1, n, 1),
        Numbering::OpenByRow,
        linear(1, 1, n),
        Numbering::OpenByColumn,
    ]);
    candidates.extend([linear(11, 10, 1), linear(11, 1, 10)].into_iter().filter(|_| n <= 10));
    let mut applied: Vec<(Numbering, Variables)> = Vec::new();
    for numbering in candidates {
        match Variables::new(numbering, problem) {
            Ok(variables) if applied.iter().all(|earlier| earlier.1 != variables) => {
                applied.push((numbering, variables))
            }
            Err(error) if numbering == Numbering::OpenByRow => return Err(error),
            _ => {}
        }
    }
    // Without units and "at least one" clauses, a queen has only its direct consequences.
    let exclusions = cnf.clauses.iter().filter(|clause| {
        clause.len() > 1 && clause.iter().filter(|&&literal| literal > 0).count() < 2
    });
    let highest =
        applied.iter().map(|(_, variables)| variables.highest()).fold(cnf.highest(), usize::max);
    let mut propagator = Propagator::new(highest, exclusions);
    let scored = applied
        .into_iter()
        .filter_map(|(numbering, variables)| {
            Some((score(cnf, &variables, &mut propagator)?, (numbering, variables)))
        })
        .collect_vec();
    let best = scored.iter().map(|(score, _)| *score).fold(0.0, f64::max);
    Ok(scored.into_iter().filter(|(score, _)| *score >= CLOSE * best).map(|(_, fit)| fit).collect())
}

/// The lowest variables in use, if they are `n` evenly spaced runs of `n`, as when rows count from
/// 1. Such a numbering is so close to the usual ones that it would be taken for a faulty formula.
fn shifted(cnf: &Cnf, n: i32) -> Option<Numbering> {
    let used = || cnf.used.ones().map(|variable| variable as i64);
    let first = used().next()?;
    let (side, row) = (i64::from(n), used().nth(n as usize)? - first);
    let expected = (0..side * side).map(|at| first + at / side * row + at % side);
    expected.eq(used().take((side * side) as usize)).then_some(Numbering::Linear {
        first: first as i32,
        row: row as i32,
        column: 1,
    })
}

/// How well links and attacks agree, from 0 to 1. `None` if the numbering does not fit.
fn score(cnf: &Cnf, variables: &Variables, propagator: &mut Propagator) -> Option<f64> {
    let choices = cnf
        .clauses
        .iter()
        .filter(|clause| clause.iter().all(|&literal| variables.square(literal).is_some()))
        .collect_vec();
    let (mut links, mut linked, mut attacks) = (0.0, [0.0; 4], [0.0; 4]);
    // A step with no factor in common with a small side visits every column.
    let step = (variables.squares.len() / SAMPLED_SQUARES) | 1;
    for &(variable, square) in variables.squares.iter().step_by(step) {
        propagator.assume(&[variable]);
        let shared = choices
            .iter()
            .filter(|clause| clause.contains(&variable))
            .flat_map(|clause| clause.iter().copied());
        let others = propagator
            .consequences()
            .iter()
            .map(|&literal| -literal)
            .chain(shared)
            .filter(|&other: &Lit| other != variable);
        for other in others.sorted_unstable().dedup().filter_map(|other| variables.square(other)) {
            links += 1.0;
            Direction::between(square, other)
                .into_iter()
                .for_each(|direction| linked[direction as usize] += 1.0);
        }
        let attacked = variables
            .squares
            .iter()
            .filter(|other| other.1 != square)
            .filter_map(|other| Direction::between(square, other.1));
        attacked.for_each(|direction| attacks[direction as usize] += 1.0);
    }
    let (on_lines, all_attacks): (f64, f64) = (linked.iter().sum(), attacks.iter().sum());
    let is_straight = (0..2).all(|direction| {
        attacks[direction] > 0.0 && linked[direction] >= FITTING * attacks[direction]
    });
    // Where no square attacks another, having nothing to explain is a perfect fit only if the
    // formula says nothing either.
    let score = if links + all_attacks > 0.0 {
        2.0 * on_lines / (links + all_attacks)
    } else {
        f64::from(cnf.highest() <= variables.highest())
    };
    let unused = variables
        .squares
        .iter()
        .filter(|(variable, _)| !cnf.used.contains(*variable as usize))
        .count();
    let is_in_use = links > 0.0 || unused == 0 || cnf.used.is_clear();
    (is_in_use && (on_lines >= FITTING * links || is_straight)).then_some(score)
}
