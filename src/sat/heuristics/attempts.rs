//! Runs a randomised heuristic again and again, until it finds a board.
//!
//! Attempts are numbered, the number is the seed, and results are read in that order. So the board
//! that is found depends on the problem alone, and not on the threads.

use crate::runtime::pool::{self, Outbox};
use crate::runtime::schedule::Turn;
use crate::runtime::{Context, Flow};
use crate::sat::job::First;
use crate::{Result, Stop};
use fastrand::Rng;

/// What one attempt is given.
pub(crate) struct Attempt<'a> {
    /// How many came before it in this run.
    pub(crate) index: u32,
    pub(crate) rng: Rng,
    pub(crate) stop: &'a Stop,
}

/// What it gives back. That it has no board proves nothing.
#[derive(Default)]
pub(crate) struct Finding {
    pub(crate) board: Option<Vec<u32>>,
    pub(crate) work: u64,
}

pub(crate) struct Attempts<'a> {
    context: &'a Context,
    next_seed: u64,
}

impl<'a> Attempts<'a> {
    /// A resumed search gets seeds that its `earlier_runs` did not have.
    pub(crate) fn new(context: &'a Context, earlier_runs: u32) -> Attempts<'a> {
        Attempts { context, next_seed: u64::from(earlier_runs) << u32::BITS }
    }

    pub(crate) fn advance(
        &mut self,
        allowed: u64,
        heuristic: &(dyn Fn(Attempt) -> Result<Finding> + Sync),
    ) -> Result<Turn<First>> {
        let attempt = |seed: u64, outbox: &mut Outbox<Finding>| {
            let (index, rng) = (seed as u32, Rng::with_seed(seed));
            let finding = heuristic(Attempt { index, rng, stop: outbox.stop })?;
            outbox.send_at_once(finding, 0);
            Ok(vec![])
        };
        let seeds = (self.next_seed..).map(Ok);
        let mut all = Finding::default();
        let read = |Finding { board, work }| {
            self.next_seed += 1;
            all = Finding { board, work: all.work + work };
            let is_over = all.board.is_some() || all.work >= allowed;
            Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
        };
        let _ = pool::run(self.context, seeds, || attempt, read)?;
        Ok(all.board.map_or(Turn::Worked(all.work), |board| Turn::Settled(First::Board(board))))
    }
}

/// The index of one of `weights`, drawn in proportion to them.
pub(super) fn draw_by_weight(
    mut weights: impl ExactSizeIterator<Item = f64> + Clone,
    rng: &mut Rng,
) -> usize {
    // Rounding may leave a little over, which goes to the last.
    let last = weights.len() - 1;
    let mut left = rng.f64() * weights.clone().sum::<f64>();
    let is_drawn = |weight: f64| {
        left -= weight;
        left < 0.0
    };
    weights.position(is_drawn).unwrap_or(last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::board::Board;
    use crate::experiment::{Family, Generator};
    use crate::problem::rules;
    use crate::runtime::schedule::MILLISECOND;
    use crate::sat::heuristics::{beam, restarts};
    use crate::sat::job::Job;
    use crate::{Engine, Search};

    #[test]
    fn beams_and_restarts_find_a_board_just_where_the_oracle_does_on_any_threads() {
        let (generator, oracle) = (Generator::new(Family::Diagonals, 18, 39), Search::new());
        let oracle = oracle.engine(Engine::Backtrack).limit(1);
        let mut solvable = 0;
        for index in 0..12 {
            let problem = generator.instance(&oracle, 14, index).unwrap().problem;
            let has_board = !oracle.solutions(&problem).unwrap().is_empty();
            solvable += usize::from(has_board);
            let board = Board::new(&problem);
            let cube = board.countable().unwrap();
            for heuristic in [beam::from_root, restarts::by_counts, restarts::mixed] {
                let first_board = |threads| {
                    let mut context = Context::default();
                    context.threads = threads;
                    let job = Job::new(&board, &context);
                    let allowed = if has_board { 2_000 * MILLISECOND } else { MILLISECOND };
                    let mut attempts = Attempts::new(&context, 0);
                    match attempts.advance(allowed, &|it| heuristic(job, &cube, it)).unwrap() {
                        Turn::Settled(First::Board(columns)) => Some(columns),
                        _ => None,
                    }
                };
                let found = first_board(1);
                assert_eq!(found, first_board(3));
                assert_eq!(found.is_some(), has_board, "{}", problem.to_json());
                found.iter().for_each(|columns| rules::ensure_valid(&problem, columns).unwrap());
            }
        }
        assert!((3..12).contains(&solvable), "{solvable}");
    }
}
