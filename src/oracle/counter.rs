//! Counts solutions natively, with the problem's symmetries, on all threads.

use super::division::{Grain, Piece, Units};
use super::kernel::{self, Kernel};
use super::workers::{self, Prefix, Report};
use super::{backtrack, orbit::Orbit, position::Position, symmetry};
use crate::{Error, Problem, Result, Stop, control::Control, limits, problem::estimate};
use std::ops::ControlFlow;

// These bounds and `suits_kernel` are part of the journal division `lines-1`, so they are frozen.
const KERNEL_GRAIN: Grain = Grain { least: 1e6, most: 2e8 };
const BACKTRACK_GRAIN: Grain = Grain { least: 1e3, most: 5e5 };

/// Counts the boards, or their symmetry classes if `unique`.
pub(crate) fn count(problem: &Problem, unique: bool, control: &Control) -> Result<u128> {
    Ok(Counter::new(problem, unique)?
        .count((0, 1), Prefix::default(), control, &mut |_| Ok(()))?
        .count)
}

/// A problem that is small enough to count.
pub(crate) struct Counter {
    /// `None` if the given queens break a rule.
    position: Option<Position>,
    unique: bool,
}

impl Counter {
    pub(crate) fn new(problem: &Problem, unique: bool) -> Result<Counter> {
        match Position::new(problem) {
            Ok(position)
                if position
                    .as_ref()
                    .is_none_or(|position| position.open.len() <= limits::COUNT_SQUARES) =>
            {
                Ok(Counter { position, unique })
            }
            Ok(_) | Err(Error::Limit(_)) => Err(Error::Limit(format!(
                "counting takes at most {} open squares (an empty board of {}), and this problem has more; no known method would finish, so use `solve --limit K` for some of the solutions",
                limits::COUNT_SQUARES,
                limits::COUNT_SQUARES.isqrt()
            ))),
            Err(error) => Err(error),
        }
    }

    /// Counts share I of K, from `start` on.
    pub(crate) fn count(
        &self,
        share: (u32, u32),
        start: Prefix,
        control: &Control,
        report: Report,
    ) -> Result<Prefix> {
        self.count_with(Kernel::fastest, share, start, control, report)
    }

    fn count_with(
        &self,
        kernel: impl Fn() -> Kernel + Sync,
        share: (u32, u32),
        start: Prefix,
        control: &Control,
        report: Report,
    ) -> Result<Prefix> {
        let Some(position) = &self.position else { return Ok(Prefix::default()) };
        let (motions, dense) = (symmetry::group(position).len(), suits_kernel(position));
        let counter = || {
            let mut kernel = kernel();
            move |orbit: Orbit, stop: &Stop| {
                let boards = if dense {
                    kernel.count(&orbit.position, stop)?
                } else {
                    count_plainly(&orbit.position, stop)?
                };
                if self.unique {
                    orbit.classes(boards, stop)
                } else {
                    Ok(boards * (motions / orbit.stabiliser.len()) as u128)
                }
            }
        };
        workers::sum(units(position, share), start, control, counter, report)
    }
}

/// The division `lines-1`.
fn units(position: &Position, share: (u32, u32)) -> Units<Orbit> {
    let group = symmetry::group(position);
    let work = estimate::work(&position.open) / group.len() as f64;
    let root = Orbit::new(position.clone(), group);
    // Even a small board is cut once, which is where its symmetry pays.
    let roots = match root.choices() {
        Some(choices) => choices.into_iter().filter_map(|queen| root.child(queen)).collect(),
        None => vec![root],
    };
    Units::new(
        roots,
        work,
        if suits_kernel(position) { KERNEL_GRAIN } else { BACKTRACK_GRAIN },
        share,
    )
}

/// The kernel fills rows in a fixed order, which on a very sparse board costs more than its speed gains.
fn suits_kernel(position: &Position) -> bool {
    let rows = position.rows_left();
    position.size <= kernel::COLUMNS && 5 * position.open.len() >= rows * rows
}

fn count_plainly(position: &Position, stop: &Stop) -> Result<u128> {
    let mut boards = 0;
    let _never_breaks = backtrack::list(position, stop, &mut |_| {
        boards += 1;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(boards)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Square, published};
    use itertools::iproduct;

    /// The boards and the classes, by listing every board.
    fn listed(problem: &Problem) -> [u128; 2] {
        let Some(position) = Position::new(problem).unwrap() else { return [0, 0] };
        let (group, mut found) = (symmetry::group(&position), [0, 0]);
        let _never_breaks = backtrack::list(&position, &Stop::new(), &mut |columns| {
            found[0] += 1;
            found[1] += u128::from(symmetry::is_least(&group, columns));
            Ok(ControlFlow::Continue(()))
        })
        .unwrap();
        found
    }

    fn assert_every_kernel_counts(problem: &Problem, expected: [u128; 2], shares: u32) {
        for (index, unique) in iproduct!(0..Kernel::all().count(), [false, true]) {
            let (counter, kernel) =
                (Counter::new(problem, unique).unwrap(), || Kernel::all().nth(index).unwrap());
            let share = |share| {
                counter
                    .count_with(
                        kernel,
                        (share, shares),
                        Prefix::default(),
                        &Control::default(),
                        &mut |_| Ok(()),
                    )
                    .unwrap()
                    .count
            };
            let total: u128 = (0..shares).map(share).sum();
            assert_eq!(
                total,
                expected[usize::from(unique)],
                "kernel {index}, unique {unique}, {}",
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

    #[test]
    fn boards_with_any_symmetry_agree_with_the_backtracker() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let size = random.u32(1..=10);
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
            let (blocks, queens) =
                (squares(size as usize / 3), squares(usize::from(size.is_multiple_of(3))));
            let problem = Problem::builder(size).blocks(blocks).queens(queens).build().unwrap();
            assert_every_kernel_counts(&problem, listed(&problem), random.u32(1..4));
        }
    }

    #[test]
    fn wide_boards_agree_with_the_backtracker() {
        let mut random = fastrand::Rng::with_seed(6);
        for (size, _) in iproduct!(15..=35, 0..4) {
            let Some(columns) = (0..20).find_map(|_| some_board(size, &mut random)) else {
                continue;
            };
            let given = random.choose_multiple(crate::rules::squares(&columns), size as usize - 13);
            let problem = Problem::builder(size).queens(given).build().unwrap();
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
        let _either_way = backtrack::list(&position, &Stop::new(), &mut |columns| {
            found = Some(columns.to_vec());
            Ok(ControlFlow::Break(()))
        })
        .unwrap();
        found
    }

    #[test]
    fn the_division_of_long_counts_is_frozen() {
        let fingerprint = |size| {
            units(&Position::new(&Problem::new(size).unwrap()).unwrap().unwrap(), (3, 64))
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
                &Control::default()
            )
            .unwrap(),
            0
        );
    }

    #[test]
    fn a_hopeless_count_stops_promptly_and_an_absurd_one_is_refused() {
        for size in [24, 32, 33, 100] {
            let control = Control {
                stop: Stop::after(std::time::Duration::from_millis(100)),
                ..Control::default()
            };
            let started = std::time::Instant::now();
            assert!(matches!(
                count(&Problem::new(size).unwrap(), false, &control),
                Err(Error::TimedOut)
            ));
            assert!(started.elapsed().as_secs() < 2);
        }
        for size in [101, 5000] {
            assert!(matches!(
                count(&Problem::new(size).unwrap(), false, &Control::default()),
                Err(Error::Limit(_))
            ));
        }
    }
}
