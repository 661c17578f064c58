//! Draws distinct solutions at random.
//!
//! Where all can be listed soon, each gets a random key and the least keys win, which is exactly
//! uniform. Elsewhere a dive's board is kept with a chance in proportion to its weight (rejection
//! sampling). That would be exact too, if the largest weight seen were the largest there is.

use super::{Search, forecast};
use crate::encode::{board::Board, cube::Cube, symmetry, symmetry::Symmetry};
use crate::problem::mean_field;
use crate::runtime::{Flow, limits};
use crate::sat::heuristics::dives::weighted::{Draw, Effort, WeightedDives};
use crate::{Error, Problem, Remedy, Result, Solution};
use fastrand::Rng;
use rustc_hash::FxHashSet;
use std::collections::BinaryHeap;

/// With no more solutions expected, all are listed: the empty board of 14 takes under a second.
const LISTED_SOLUTIONS: f64 = 8e5;
/// A listing is given up at this many boards of 14 rows, and sooner for larger ones.
const MAX_LISTED: u64 = 3_000_000;
/// But it always goes on to this many boards for each that is wanted.
const LISTED_PER_WANTED_BOARD: u64 = 20;
/// Where many boards were expected and dives failed, boards are slow to list, so fewer are tried.
const LISTED_AFTER_DIVES: u64 = 20_000;
/// Boards that dives must reach before the largest weight is trusted.
const PILOT_BOARDS: usize = 40;

/// Distinct solutions in random order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// As many as were asked for, or all there are.
    pub solutions: Vec<Solution>,
    /// Whether every choice was exactly as likely as any other, and not only nearly.
    pub is_uniform: bool,
}

impl Search {
    /// Draws as many distinct solutions as the limit says, or one, from the search's seed.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search};
    /// let sample = Search::new().seed(7).limit(100).sample(&Problem::new(8)?)?;
    /// assert!(sample.is_uniform && sample.solutions.len() == 92);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn sample(&self, problem: &Problem) -> Result<Sample> {
        let cube = Board::new(problem).cube(
            limits::DIVED_SQUARES,
            "a random solution",
            Remedy::SmallerBoard,
        )?;
        let wanted = self.limit.unwrap_or(1);
        let expected = mean_field::solutions(&cube.open);
        let are_few = expected <= LISTED_SOLUTIONS.max(4.0 * wanted as f64) && !self.always_dive;
        // Dives hold each board twice.
        let room = room(problem) / if are_few { 1 } else { 2 };
        if wanted > room as u64
            && forecast::has_more_than(room as f64, problem, self.unique, &self.context)?
        {
            return Err(too_many());
        }
        if are_few || wanted == 0 || self.sat_engine(problem).is_refuted(&cube)? {
            let most = MAX_LISTED * 14 / u64::from(problem.size().max(14));
            if let Some(boards) = self.draw_from_all(problem, wanted, most)? {
                return Ok(Sample { solutions: self.judged(problem, boards)?, is_uniform: true });
            }
        }
        if let Some(boards) = self.draw_by_dives(problem, &cube, wanted)? {
            return Ok(Sample { solutions: self.judged(problem, boards)?, is_uniform: false });
        }
        // Dives fail where there are few solutions, as well as where they are hard to reach.
        if !are_few && let Some(boards) = self.draw_from_all(problem, wanted, LISTED_AFTER_DIVES)? {
            return Ok(Sample { solutions: self.judged(problem, boards)?, is_uniform: true });
        }
        let cause = "dives seldom reach a board here, and there are too many solutions to list";
        Err(Error::incomplete(format!("no fair sample: {cause}")))
    }

    fn judged(&self, problem: &Problem, boards: Vec<Vec<u32>>) -> Result<Vec<Solution>> {
        let judge = |columns| Solution::from_engine(problem, columns);
        let mut solutions: Vec<Solution> = boards.into_iter().map(judge).collect::<Result<_>>()?;
        if self.sort {
            solutions.sort();
        }
        Ok(solutions)
    }

    /// `None` if there are more than `most`, and far more than are wanted.
    fn draw_from_all(
        &self,
        problem: &Problem,
        wanted: u64,
        most: u64,
    ) -> Result<Option<Vec<Vec<u32>>>> {
        let most = most.max(wanted.saturating_mul(LISTED_PER_WANTED_BOARD));
        let mut rng = Rng::with_seed(self.seed);
        let mut listed = 0;
        let mut kept: BinaryHeap<(u128, Vec<u32>)> = BinaryHeap::new();
        if wanted == 0 {
            return Ok(Some(vec![]));
        }
        let flow = self.list(problem, &mut |columns: &[u32]| {
            let key = rng.u128(..);
            if (kept.len() as u64) < wanted || kept.peek().is_some_and(|last| key < last.0) {
                kept.push((key, columns.to_vec()));
                admit(kept.len(), problem)?;
            }
            if kept.len() as u64 > wanted {
                kept.pop();
            }
            listed += 1;
            Ok(if listed > most { Flow::Break(()) } else { Flow::Continue(()) })
        })?;
        if flow.is_break() {
            return Ok(None);
        }
        Ok(Some(kept.into_sorted_vec().into_iter().map(|(_, columns)| columns).collect()))
    }

    /// `None` if dives stop finding new boards.
    fn draw_by_dives(
        &self,
        problem: &Problem,
        cube: &Cube,
        wanted: u64,
    ) -> Result<Option<Vec<Vec<u32>>>> {
        let quiet = self.without_progress();
        let engine = quiet.sat_engine(problem);
        let symmetries =
            if self.unique { symmetry::symmetries(&Board::new(problem)) } else { vec![] };
        let mut sampler = Sampler::new(symmetries, !self.seed, wanted as usize);
        let mut since_last_board = Effort::default();
        WeightedDives::new(engine.job(), cube, self.seed)?.run(|draw| {
            self.context.stop.spend(draw.work)?;
            since_last_board.add(&draw);
            let added = sampler.offer(draw);
            if added > 0 {
                // Each board is held twice, the second time to tell repeats.
                admit(2 * sampler.boards.len(), problem)?;
                self.context.advance(added as f64 / wanted as f64);
                since_last_board = Effort::default();
            }
            let is_over = sampler.is_full() || since_last_board.is_fair_try();
            Ok(if is_over { Flow::Break(()) } else { Flow::Continue(()) })
        })?;
        Ok(sampler.is_full().then_some(sampler.boards))
    }
}

/// Keeps the boards of dives, each with a chance in proportion to its weight.
struct Sampler {
    symmetries: Vec<Symmetry>,
    rng: Rng,
    wanted: usize,
    boards: Vec<Vec<u32>>,
    seen: FxHashSet<Vec<u32>>,
    /// How many dives have reached a board, and the logarithm of their largest weight.
    reached: usize,
    ln_largest: f64,
    /// Boards that wait until that weight can be trusted, with the logarithms of theirs.
    waiting: Vec<(Vec<u32>, f64)>,
}

impl Sampler {
    fn new(symmetries: Vec<Symmetry>, seed: u64, wanted: usize) -> Sampler {
        Sampler {
            symmetries,
            rng: Rng::with_seed(seed),
            wanted,
            boards: vec![],
            seen: FxHashSet::default(),
            reached: 0,
            ln_largest: f64::NEG_INFINITY,
            waiting: vec![],
        }
    }

    fn is_full(&self) -> bool {
        self.boards.len() == self.wanted
    }

    /// Takes note of a dive, and says how many boards that added to the sample.
    fn offer(&mut self, draw: Draw) -> usize {
        let Some(board) = draw.board else { return 0 };
        self.reached += 1;
        self.ln_largest = self.ln_largest.max(draw.ln_weight);
        self.waiting.push((board, draw.ln_weight));
        if self.reached < PILOT_BOARDS {
            return 0;
        }
        let before = self.boards.len();
        for (board, ln_weight) in std::mem::take(&mut self.waiting) {
            let is_kept = self.rng.f64() < (ln_weight - self.ln_largest).exp();
            if is_kept && !self.is_full() {
                let board = symmetry::least_image(&self.symmetries, &board);
                if self.seen.insert(board.clone()) {
                    self.boards.push(board);
                }
            }
        }
        self.boards.len() - before
    }
}

/// How many boards fit in memory.
fn room(problem: &Problem) -> usize {
    const BYTES_PER_BOARD: usize = 48;
    limits::SORT_BYTES / (size_of::<u32>() * problem.size() as usize + BYTES_PER_BOARD)
}

fn admit(boards: usize, problem: &Problem) -> Result<()> {
    if boards <= room(problem) { Ok(()) } else { Err(too_many()) }
}

fn too_many() -> Error {
    let mebibytes = limits::SORT_BYTES >> 20;
    Error::limit(format!(
        "a sample is held in memory, in at most {mebibytes} MiB: ask for fewer boards"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Square, problem::rules};
    use itertools::Itertools;

    /// How many standard deviations Pearson's statistic is above its mean.
    fn excess(cells: impl Iterator<Item = (f64, f64)>) -> f64 {
        let terms = cells
            .filter(|&(_, expected)| expected > 0.0)
            .map(|(seen, expected)| (seen - expected).powi(2) / expected)
            .collect_vec();
        let freedom = terms.len() as f64 - 1.0;
        (terms.iter().sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
    }

    #[test]
    fn the_exact_method_is_uniform() {
        let constrained =
            Problem::builder(9).queen(Square::new(2, 3)).block(Square::new(0, 0)).build().unwrap();
        for problem in [Problem::new(8).unwrap(), constrained] {
            let draws = 900;
            let total = Search::new().count(&problem).unwrap() as usize;
            let draw = |seed| Search::new().threads(1).seed(seed).sample(&problem).unwrap();
            let seen = (0..draws)
                .map(draw)
                .inspect(|sample| assert!(sample.is_uniform))
                .map(|sample| sample.solutions)
                .counts();
            assert_eq!(seen.len(), total);
            assert!(
                excess(seen.values().map(|&times| (times as f64, draws as f64 / total as f64)))
                    .abs()
                    < 3.0
            );
        }
    }

    #[test]
    fn dives_put_queens_where_the_exact_heat_map_does() {
        let problem = Problem::new(12).unwrap();
        let draws = 3000;
        let sample = Search::new().seed(3).always_dive(true).limit(draws).sample(&problem).unwrap();
        assert!(!sample.is_uniform && sample.solutions.iter().all_unique());
        let seen = sample
            .solutions
            .iter()
            .flat_map(|solution| rules::squares(solution.columns()))
            .counts();
        let map = Search::new().count_by_square(&problem).unwrap();
        assert!(
            excess(
                map.squares()
                    .map(|square| (seen[&square] as f64, map.share(square) * draws as f64))
            ) < 2.0
        );
    }

    #[test]
    fn a_seed_gives_one_sample_on_any_number_of_threads() {
        for size in [10, 60] {
            let sample = |threads| {
                Search::new()
                    .seed(9)
                    .limit(5)
                    .threads(threads)
                    .sample(&Problem::new(size).unwrap())
                    .unwrap()
                    .solutions
            };
            assert!(sample(1) == sample(4) && sample(1).len() == 5);
        }
    }
}
