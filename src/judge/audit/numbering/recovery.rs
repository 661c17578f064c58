//! Recovers a numbering from the clauses alone.
//!
//! The clauses that ask for a queen suggest which variables are the squares. Those are then laid on
//! the board so that each two that are [linked](super::links) attack each other. A central square
//! attacks more squares than an outer one, so a variable's number of links nearly fixes its ring,
//! and its links to the rings inside fix its square: the search hardly backtracks.

use super::links::Links;
use crate::encode::numbering::{Numbering, Variables};
use crate::judge::audit::cnf::Cnf;
use crate::judge::audit::propagation::Propagator;
use crate::judge::direction::Direction;
use crate::problem::{Lit, rules};
use crate::{Problem, Result, Square};
use itertools::{Itertools, iproduct};
use std::cmp::Reverse;

/// The links of a larger board would take too much memory.
const MAX_SIZE: u32 = 128;
/// The squares that may be tried beyond what a search with no backtracking needs.
const SPARE_TRIES: usize = 20_000_000;

/// Each way found to lay variables on the board. The lowest variable is as near the top left as
/// the links allow.
pub(super) fn numberings(
    cnf: &Cnf,
    choices: &[Vec<Lit>],
    problem: &Problem,
) -> Result<Vec<Variables>> {
    let size = problem.size();
    let mut found = Vec::new();
    if size > MAX_SIZE {
        return Ok(found);
    }
    let square_sets = square_sets(problem)?;
    for (variables, squares) in iproduct!(variable_sets(cnf, choices, size), &square_sets) {
        if variables.len() == squares.len()
            && let Some(laid) =
                lay(&variables, Links::among(&variables, cnf, choices, size), squares)
        {
            let entries = variables.into_iter().zip(laid).collect_vec();
            found.push(Variables::listed(&entries, problem)?);
        }
    }
    Ok(found)
}

/// The squares that encoders give variables: all, those that are not blocked, or the open ones.
fn square_sets(problem: &Problem) -> Result<Vec<Vec<Square>>> {
    let side = 0..problem.size();
    let all = iproduct!(side.clone(), side).map(|(row, column)| Square::new(row, column));
    let is_allowed =
        |&square: &Square| rules::none_forbidden(problem, [square].into_iter()).is_ok();
    let open = Variables::new(Numbering::OpenByRow, problem)?.squares;
    let sets = [
        all.clone().collect_vec(),
        all.filter(is_allowed).collect(),
        open.into_iter().map(|(_, square)| square).collect(),
    ];
    Ok(sets.into_iter().dedup().collect())
}

/// The variables that may be the squares, each set ascending.
fn variable_sets(cnf: &Cnf, choices: &[Vec<Lit>], size: u32) -> Vec<Vec<Lit>> {
    let union = |wanted: &mut dyn FnMut(&&Vec<Lit>) -> bool| {
        choices.iter().filter(wanted).flatten().copied().sorted_unstable().dedup().collect_vec()
    };
    let mut pairs = Propagator::new(cnf.highest(), cnf.clauses.iter().filter(|it| it.len() == 2));
    let mut is_exactly_one = |choice: &&Vec<Lit>| {
        choice.len() > 1
            && pairs.assume(&choice[..1])
            && choice[1..].iter().all(|&it| pairs.is_false(it))
    };
    let lowest = cnf.used.ones().take((size * size) as usize).map(|variable| variable as Lit);
    let sets = [
        union(&mut |choice| choice.len() == size as usize),
        union(&mut is_exactly_one),
        union(&mut |choice| choice.len() > 1),
        union(&mut |_| true),
        lowest.collect(),
    ];
    sets.into_iter().unique().collect()
}

/// A square for each of `variables`, such that linked ones attack each other.
fn lay(variables: &[Lit], mut links: Links, squares: &[Square]) -> Option<Vec<Square>> {
    let mut neighbours: Vec<Vec<usize>> = vec![vec![]; variables.len()];
    let squares = most_attacked_first(squares);
    let most_attacks = squares.first()?.0;
    for (at, &variable) in variables.iter().enumerate() {
        let linked = links.of(variable);
        if linked.len() > most_attacks {
            return None;
        }
        for other in linked.iter().filter_map(|other| variables.binary_search(other).ok()) {
            neighbours[at].push(other);
            neighbours[other].push(at);
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    embed(&neighbours, &squares)
}

/// Each of `squares` with the number of the others that it attacks.
fn most_attacked_first(squares: &[Square]) -> Vec<(usize, Square)> {
    let lines =
        |square: Square| Direction::ALL.map(|direction| (direction, direction.line(square)));
    let lengths = squares.iter().flat_map(|&square| lines(square)).counts();
    let attacks = |square| lines(square).iter().map(|line| lengths[line] - 1).sum::<usize>();
    let counted = squares.iter().map(|&square| (attacks(square), square));
    counted.sorted_by_key(|&(attacks, _)| Reverse(attacks)).collect()
}

/// Depth-first search, in which the variable with the most neighbours is placed first.
fn embed(neighbours: &[Vec<usize>], squares: &[(usize, Square)]) -> Option<Vec<Square>> {
    let order =
        (0..neighbours.len()).sorted_by_key(|&at| Reverse(neighbours[at].len())).collect_vec();
    let mut tries = SPARE_TRIES + squares.len().pow(2);
    // By variable, the index of its square.
    let mut laid: Vec<Option<usize>> = vec![None; neighbours.len()];
    let mut is_taken = vec![false; squares.len()];
    let mut depth = 0;
    while let Some(&variable) = order.get(depth) {
        let mut first = 0;
        if let Some(failed) = laid[variable].take() {
            is_taken[failed] = false;
            first = failed + 1;
        }
        let last = squares.partition_point(|&(attacks, _)| attacks >= neighbours[variable].len());
        let must_attack =
            neighbours[variable].iter().filter_map(|&other| laid[other]).collect_vec();
        let suits = |&at: &usize| {
            let attacks =
                |&other: &usize| Direction::between(squares[at].1, squares[other].1).is_some();
            !is_taken[at] && must_attack.iter().all(attacks)
        };
        laid[variable] = (first..last).find(suits);
        tries = tries.checked_sub(last.saturating_sub(first) + 1)?;
        match laid[variable] {
            Some(at) => {
                is_taken[at] = true;
                depth += 1;
            }
            None => depth = depth.checked_sub(1)?,
        }
    }
    laid.into_iter().map(|at| Some(squares[at?].1)).collect()
}
