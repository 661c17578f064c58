//! Cross-checks seeded random problems, and shrinks one that the engines disagree on.

use super::{admit, compare};
use crate::problem::constraint::{assemble, constraints, shrink};
use crate::{Amo, Diagonal, Engine, Error, Problem, Result, Search, Square};
use fastrand::Rng;

/// Past this size, each row adds this many random blocks for each square, to keep the solutions few.
const UNTHINNED_SIZE: u32 = 8;
const BLOCKS_PER_SQUARE: f64 = 0.08;

/// How a run of random problems ended.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RandomCheck {
    /// Problems on which all agreed.
    pub agreed: u64,
    /// How many of those have a solution.
    pub solvable: u64,
    /// A shrunk problem on which they do not, and how they differ on it.
    pub failure: Option<(Problem, Vec<String>)>,
}

/// Checks `cases` problems, each one of `bases` with random constraints added, in every encoding.
pub fn crosscheck_random(
    search: &Search,
    bases: &[Problem],
    cases: u64,
    seed: u64,
) -> Result<RandomCheck> {
    bases.iter().try_for_each(|base| admit(search, base))?;
    let mut rng = Rng::with_seed(seed);
    let mut outcome = RandomCheck::default();
    for (case, base) in (0..cases).zip(bases.iter().cycle()) {
        let problem = constrain(base, &mut rng)?;
        for (index, amo) in Amo::CONCRETE.into_iter().enumerate() {
            // An external solver starts once for each board, so its encodings take turns.
            let its_turn =
                (case / bases.len() as u64 + case) as usize % Amo::CONCRETE.len() == index;
            let mut search = search.clone().amo(amo);
            if !its_turn {
                search = search.engine(Engine::Sat);
            }
            let comparison = compare(&search, &problem)?;
            if !comparison.disagreements.is_empty() {
                let shrunk = smallest_disagreeing(&search, &problem)?;
                let mut disagreements = compare(&search, &shrunk)?.disagreements;
                let number = case + 1;
                disagreements.push(format!(
                    "seen in the {amo} encoding on random problem {number} of seed {seed}"
                ));
                outcome.failure = Some((shrunk, disagreements));
                return Ok(outcome);
            }
            let (_, oracle_count) = comparison.counts[0];
            outcome.solvable += u64::from(index == 0 && oracle_count != Some(0));
        }
        outcome.agreed += 1;
        search.context.advance(1.0 / cases as f64);
    }
    Ok(outcome)
}

/// `problem` without the constraints that the disagreement does not need.
fn smallest_disagreeing(search: &Search, problem: &Problem) -> Result<Problem> {
    let mut kept = constraints(problem);
    // The many tries on the way are of no interest.
    let mut search = search.clone();
    search.failures = None;
    shrink(&mut kept, |kept, _| match compare(&search, &assemble(problem.size(), kept)?) {
        Ok(comparison) => Ok(!comparison.disagreements.is_empty()),
        // A crash is another fault, and must not hide the one that was found.
        Err(Error::Incomplete(_)) => Ok(false),
        Err(error) => Err(error),
    })?;
    assemble(problem.size(), &kept)
}

fn constrain(base: &Problem, rng: &mut Rng) -> Result<Problem> {
    let n = base.size();
    let mut builder = base.to_builder();
    if n == 0 {
        return builder.build();
    }
    let square = |rng: &mut Rng| Square::new(rng.u32(..n), rng.u32(..n));
    // Random constraints are hardly ever symmetric, so half the problems get their images too.
    let symmetry = rng.u8(..10);
    let turn = |at: Square| Square::new(at.column(), n - 1 - at.row());
    let orbit = |at: Square| match symmetry {
        0 => vec![at, turn(turn(at))],
        1 => vec![at, turn(at), turn(turn(at)), turn(turn(turn(at)))],
        2 => vec![at, Square::new(at.column(), at.row())],
        3 => vec![at, Square::new(at.row(), n - 1 - at.column())],
        4 => vec![at, Square::new(n - 1 - at.row(), at.column())],
        _ => vec![at],
    };
    let thinning =
        BLOCKS_PER_SQUARE * f64::from(n.saturating_sub(UNTHINNED_SIZE).min(8) * n.min(64).pow(2));
    let images = orbit(Square::new(0, 0)).len() as u32;
    for _ in 0..rng.u32(..=n.min(64)) + thinning as u32 / images {
        builder = builder.blocks(orbit(square(rng)));
    }
    for _ in 0..rng.u32(..6).saturating_sub(3) {
        builder = builder.queens(orbit(square(rng)));
    }
    // A diagonal would spoil the symmetry.
    let diagonals = if images == 1 { rng.u32(..4) } else { 0 };
    for _ in 0..diagonals {
        let at = square(rng);
        builder = builder.exclude_diagonal(if rng.bool() {
            Diagonal::Sum(at.row() + at.column())
        } else {
            Diagonal::Difference(at.row() as i32 - at.column() as i32)
        });
    }
    builder.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn engines_and_encodings_agree_on_random_problems() {
        let bases: Vec<Problem> = (0..=14).map(|size| Problem::new(size).unwrap()).collect();
        let monitor = std::sync::Arc::new(crate::Monitor::default());
        let outcome =
            crosscheck_random(&Search::new().monitor(monitor.clone()), &bases, 60, 7).unwrap();
        // The splitter has branched and refuted, and not only handed over whole boards.
        assert!(monitor.stats().refuted > 1_000, "{:?}", monitor.stats());
        assert!(outcome.agreed == 60 && outcome.solvable > 15, "{outcome:?}");
    }
}
