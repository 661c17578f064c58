//! Counts solutions natively, with the problem's symmetries, on all threads.

use super::kernel::{self, Kernel, PROBE_WORK_PER_ROW, Probe, Prober};
use super::{backtrack, orbit::Orbit, position::Position, symmetry};
use crate::problem::division::{Assignment, CUT_WORK_PER_SQUARE, Divisible, Grain, Prefix, Units};
use crate::problem::{mean_field, shard::Shard};
use crate::runtime::{Context, Flow};
use crate::{Result, Stop};

// These bounds and `suits_kernel` are part of the journal division `lines-1`, so they are frozen.
const KERNEL_GRAIN: Grain = Grain { least: 1e6, most: 2e8 };
const BACKTRACK_GRAIN: Grain = Grain { least: 1e3, most: 5e5 };

/// Counts units of the division `lines-1`.
pub(crate) fn count_units(
    position: &Position,
    unique: bool,
    assignment: Assignment,
    context: &Context,
    kernel: impl Fn() -> Kernel + Sync,
) -> Result<Prefix> {
    let motions = symmetry::group(position).len();
    let dense = suits_kernel(position);
    let counter = || {
        let mut kernel = kernel();
        move |orbit: Orbit, stop: &Stop| {
            let context = &context.without_progress(stop);
            let boards = if dense {
                kernel.count(&orbit.position, context)?
            } else {
                count_plainly(&orbit.position, context)?
            };
            if unique {
                orbit.classes(boards, stop)
            } else {
                Ok(boards * (motions / orbit.stabiliser.len()) as u128)
            }
        }
    };
    let units = units(position, assignment.shard).until(&context.stop);
    assignment.sum(units, context, counter)
}

/// One shard of the division `lines-1`.
pub(super) fn units(position: &Position, shard: Shard) -> Units<Orbit> {
    let group = symmetry::group(position);
    let work = mean_field::work(&position.open) / group.len() as f64;
    let whole = Orbit::new(position.clone(), group);
    // Even a small board is cut once, which is where its symmetry pays.
    let cubes = match whole.choices() {
        Some(choices) => choices.into_iter().filter_map(|queen| whole.child(queen)).collect(),
        None => vec![whole],
    };
    let grain = if suits_kernel(position) { KERNEL_GRAIN } else { BACKTRACK_GRAIN };
    Units::new(cubes, work, grain, shard)
}

/// Probes a count of the whole: goes down to a random unit, and takes each cube on the way for all
/// its siblings.
pub(super) fn prober<'a>(
    position: &'a Position,
    kernel: &'a Kernel,
    context: &'a Context,
) -> Box<Prober<'a>> {
    let dense = suits_kernel(position);
    // The plain backtracker goes on cutting as the division does, so it is probed to the end.
    let bound = if dense { units(position, Shard::WHOLE).unit_bound() } else { 0.0 };
    let group = symmetry::group(position);
    Box::new(move |rng, spent| {
        let mut orbit = Orbit::new(position.clone(), group.clone());
        let mut weight = 1.0;
        let mut work = 0.0;
        loop {
            context.stop.check()?;
            let squares = orbit.open().len() as f64 + 1.0;
            *spent += 3.0 * CUT_WORK_PER_SQUARE as f64 * squares;
            let is_whole = orbit.position.queens.len() == position.queens.len();
            if dense && !is_whole && !orbit.must_be_cut() && mean_field::work(orbit.open()) <= bound
            {
                *spent += PROBE_WORK_PER_ROW * orbit.position.rows_left() as f64;
                let unit = kernel.probe_count(&orbit.position, rng);
                return Ok(Probe { work: work + weight * unit.work, boards: weight * unit.boards });
            }
            let Some(choices) = orbit.choices() else { return Ok(Probe { work, boards: weight }) };
            work += weight * backtrack::WORK_PER_SQUARE as f64 * squares;
            weight *= choices.len() as f64;
            match rng.choice(choices).and_then(|queen| orbit.child(queen)) {
                Some(child) => orbit = child,
                None => return Ok(Probe { work, boards: 0.0 }),
            }
        }
    })
}

/// The kernel fills rows in a fixed order, which on a very sparse board costs more than its speed
/// gains.
pub(crate) fn suits_kernel(position: &Position) -> bool {
    let rows = position.rows_left();
    position.size <= kernel::COLUMNS && 5 * position.open.len() >= rows * rows
}

fn count_plainly(position: &Position, context: &Context) -> Result<u128> {
    let mut boards = 0;
    let _ = backtrack::list(position, context, &mut |_: &[u32]| {
        boards += 1;
        Ok(Flow::Continue(()))
    })?;
    Ok(boards)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::oracle::join;
    use crate::problem::published;
    use crate::{Engine, Error, Problem, Search, Square};
    use itertools::iproduct;

    fn count(problem: &Problem, unique: bool, context: &Context) -> Result<u128> {
        Search::under(context).engine(Engine::Backtrack).unique(unique).count(problem)
    }

    /// The boards and the classes, by listing every board.
    fn listed(problem: &Problem) -> [u128; 2] {
        let Some(position) = Position::new(problem).unwrap() else { return [0, 0] };
        let group = symmetry::group(&position);
        let mut found = [0, 0];
        let _ = backtrack::list(&position, &Context::default(), &mut |columns: &[u32]| {
            found[0] += 1;
            found[1] += u128::from(symmetry::least(&group, columns) == columns);
            Ok(Flow::Continue(()))
        })
        .unwrap();
        found
    }

    fn assert_every_kernel_counts(problem: &Problem, expected: [u128; 2], shards: u32) {
        for (index, unique, joined) in
            iproduct!(0..Kernel::all().count(), [false, true], [false, true])
        {
            let Some(position) = Position::new(problem).unwrap() else {
                return assert_eq!(expected, [0, 0]);
            };
            let kernel = || Kernel::all().nth(index).unwrap();
            let of_shard = |index| {
                let assignment = Assignment::fresh(Shard { index, shards });
                let count_units = if joined { join::count_units } else { count_units };
                count_units(&position, unique, assignment, &Context::default(), kernel)
                    .unwrap()
                    .count
            };
            let total: u128 = (0..shards).map(of_shard).sum();
            assert_eq!(
                total,
                expected[usize::from(unique)],
                "kernel {index}, unique {unique}, joined {joined}, {}",
                problem.to_json()
            );
        }
    }

    #[test]
    fn empty_boards_have_the_published_counts() {
        for size in 1..=14 {
            let problem = Problem::new(size).unwrap();
            assert_every_kernel_counts(
                &problem,
                [false, true].map(|unique| published::count(&problem, unique).unwrap()),
                1 + size % 3,
            );
        }
    }

    /// Small boards with every subgroup of the symmetries.
    pub(in crate::oracle) fn symmetric_problems() -> impl Iterator<Item = Problem> {
        let mut random = fastrand::Rng::with_seed(5);
        (0..150).map(move |_| {
            let size = random.u32(1..=12);
            let motions =
                symmetry::group(&Position::new(&Problem::new(size).unwrap()).unwrap().unwrap());
            let generators =
                [(); 2].map(|()| motions[random.usize(..8) * usize::from(random.bool())]);
            let mut squares = |count: usize| {
                let mut squares: Vec<Square> = (0..count)
                    .map(|_| Square::new(random.u32(..size), random.u32(..size)))
                    .collect();
                for motion in generators.repeat(3) {
                    squares.extend(
                        squares.clone().into_iter().map(|square| motion.apply(square, size)),
                    );
                }
                squares
            };
            let blocks = squares(size as usize / 3);
            let queens = squares(usize::from(size.is_multiple_of(3)));
            Problem::builder(size).blocks(blocks).queens(queens).build().unwrap()
        })
    }

    /// Boards on either side of a lane's width, each with 13 open rows and a solution.
    pub(in crate::oracle) fn wide_problems() -> impl Iterator<Item = Problem> {
        let mut random = fastrand::Rng::with_seed(6);
        (15..=35).filter_map(move |size| {
            let columns = (0..20).find_map(|_| some_board(size, &mut random))?;
            let given = random
                .choose_multiple(crate::problem::rules::squares(&columns), size as usize - 13);
            Some(Problem::builder(size).queens(given).build().unwrap())
        })
    }

    #[test]
    fn boards_with_any_symmetry_agree_with_the_backtracker() {
        for (problem, shards) in symmetric_problems().zip((1..4).cycle()) {
            assert_every_kernel_counts(&problem, listed(&problem), shards);
        }
    }

    #[test]
    fn wide_boards_agree_with_the_backtracker() {
        for problem in wide_problems() {
            let expected = listed(&problem);
            assert!(expected[0] > 0);
            assert_every_kernel_counts(&problem, expected, 2);
        }
    }

    fn some_board(size: u32, random: &mut fastrand::Rng) -> Option<Vec<u32>> {
        let queens = [(); 2].map(|()| Square::new(random.u32(..size), random.u32(..size)));
        let position =
            Position::new(&Problem::builder(size).queens(queens).build().unwrap()).unwrap()?;
        let mut found = None;
        let _ = backtrack::list(&position, &Context::default(), &mut |columns: &[u32]| {
            found = Some(columns.to_vec());
            Ok(Flow::Break(()))
        })
        .unwrap();
        found
    }

    #[test]
    fn the_division_of_long_counts_is_frozen() {
        let fingerprint = |size| {
            units(
                &Position::new(&Problem::new(size).unwrap()).unwrap().unwrap(),
                Shard { index: 3, shards: 64 },
            )
            .fingerprint()
        };
        assert_eq!([16, 24, 40].map(fingerprint), [1995626372, 3153235564, 4051846568]);
    }

    #[test]
    fn a_large_symmetric_board_with_closed_columns_is_settled_at_once() {
        let blocks = iproduct!(0..60, 29..=30).map(|(row, column)| Square::new(row, column));
        assert_eq!(
            count(
                &Problem::builder(60).blocks(blocks).build().unwrap(),
                false,
                &Context::default()
            )
            .unwrap(),
            0
        );
    }

    #[test]
    fn a_hopeless_count_stops_promptly_and_an_absurd_one_is_refused() {
        for size in [24, 32, 33, 100] {
            let context = Context::default()
                .without_progress(&Stop::after(std::time::Duration::from_millis(100)));
            let started = std::time::Instant::now();
            assert!(matches!(
                count(&Problem::new(size).unwrap(), false, &context),
                Err(Error::TimedOut)
            ));
            assert!(started.elapsed().as_secs() < 2);
        }
        for size in [101, 5000] {
            assert!(matches!(
                count(&Problem::new(size).unwrap(), false, &Context::default()),
                Err(Error::Limit(_))
            ));
        }
    }
}
