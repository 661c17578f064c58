//! Makes seeded random problems, and puzzles with one solution.

use super::families::{Drawing, Family, KEPT_OPEN, plant};
use super::stream::Stream;
use crate::problem::constraint::{Constraint, assemble};
use crate::runtime::{counted, limits};
use crate::{Context, Error, Problem, Result, Search};

/// A draw that runs out of room starts afresh, until about this many squares have been tried.
const TRIED_SQUARES: usize = 20_000_000;
const MAX_TRIES: usize = 20_000;
/// Each try at a puzzle takes a search.
const MAX_PUZZLE_TRIES: usize = 200;
/// After this many problems of the other kind in a row, the kind that is wanted is too rare.
const MAX_MISSES: u64 = 1_000;

/// Whether a problem has a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Satisfiability {
    /// It has a solution.
    Sat,
    /// It has none.
    Unsat,
}

impl Satisfiability {
    pub(super) fn of(problem: &Problem, search: &Search) -> Result<Satisfiability> {
        let boards = search.clone().limit(1).solutions(problem)?;
        Ok(if boards.is_empty() { Satisfiability::Unsat } else { Satisfiability::Sat })
    }
}

/// Random problems of one family and size. A seed gives the same ones in every release.
///
/// ```
/// use nqueens_sat::Search;
/// use nqueens_sat::experiment::{Family, Generator};
/// let puzzle = Generator::new(Family::Blocked, 8, 1).one_solution(true).instance(&Search::new(), 10, 0)?;
/// assert_eq!(Search::new().count(&puzzle.problem)?, 1);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Generator {
    pub(super) family: Family,
    pub(super) size: u32,
    pub(super) seed: u64,
    one_solution: bool,
    pub(super) only: Option<Satisfiability>,
}

/// A generated problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The problem.
    pub problem: Problem,
    /// How it was made, in words.
    pub origin: String,
}

impl Instance {
    /// A JSON problem file that says how it was made.
    pub fn to_json(&self) -> String {
        self.problem.to_json_with(Some(&self.origin))
    }
}

impl Generator {
    /// Problems on a board of `size` rows.
    pub fn new(family: Family, size: u32, seed: u64) -> Generator {
        Generator { family, size, seed, one_solution: false, only: None }
    }

    /// Plants a solution, and adds constraints past those asked for until it is the only one.
    pub fn one_solution(self, one_solution: bool) -> Generator {
        Generator { one_solution, ..self }
    }

    /// Passes over the seed's problems of the other kind. Each problem stays what it is without this.
    /// A [sweep](Generator::sweep) takes both kinds.
    pub fn only(self, only: Option<Satisfiability>) -> Generator {
        Generator { only, ..self }
    }

    /// The seed's problem number `index`, with this many `constraints`. With [`Generator::only`],
    /// the problems of that kind alone are counted.
    pub fn instance(
        &self,
        context: &impl AsRef<Context>,
        constraints: usize,
        index: u64,
    ) -> Result<Instance> {
        let context = context.as_ref();
        if self.only.is_none() {
            return self.numbered(context, constraints, index);
        }
        let mut found = self.next_wanted(context, constraints, 0)?;
        for _ in 0..index {
            found = self.next_wanted(context, constraints, found + 1)?;
        }
        self.numbered(context, constraints, found)
    }

    /// The number of the first problem of the wanted kind, from `first` on.
    pub(super) fn next_wanted(
        &self,
        context: &Context,
        constraints: usize,
        first: u64,
    ) -> Result<u64> {
        let Some(wanted) = self.only else { return Ok(first) };
        if self.one_solution && wanted == Satisfiability::Unsat {
            return Err(Error::input("a problem with exactly one solution is never unsatisfiable"));
        }
        if (2..=3).contains(&self.size) && wanted == Satisfiability::Sat {
            return Err(Error::input(format!("no board of {} has a solution", self.size)));
        }
        let search = Search::under(&context.without_progress(&context.stop));
        for index in first..first + MAX_MISSES {
            let problem = self.numbered(context, constraints, index)?.problem;
            if Satisfiability::of(&problem, &search)? == wanted {
                return Ok(index);
            }
        }
        let (found, change) = match wanted {
            Satisfiability::Sat => ("no solution", "fewer"),
            Satisfiability::Unsat => ("a solution", "more"),
        };
        Err(Error::input(format!(
            "{MAX_MISSES} random problems in a row had {found}: ask for {change} than {}",
            counted(constraints, self.family.noun())
        )))
    }

    /// The seed's problem number `index`, of either kind.
    pub(super) fn numbered(
        &self,
        context: &Context,
        constraints: usize,
        index: u64,
    ) -> Result<Instance> {
        self.admit(constraints)?;
        let mut stream = Stream::new(self.seed, index);
        let most_tries = if self.one_solution { MAX_PUZZLE_TRIES } else { MAX_TRIES };
        let tries = (TRIED_SQUARES / (self.size as usize).pow(2).max(1)).clamp(3, most_tries);
        for _ in 0..tries {
            context.stop.check()?;
            if let Some(drawn) = self.draw(context, constraints, &mut stream)? {
                let origin = self.origin(constraints, drawn.len(), index);
                return Ok(Instance { problem: assemble(self.size, &drawn)?, origin });
            }
        }
        let size = self.size;
        let wanted = counted(constraints, self.family.noun());
        let goal = if self.one_solution { " and exactly one solution" } else { "" };
        Err(Error::input(format!(
            "none of {tries} random boards of {size} had room for {wanted}{goal}: ask for fewer, or for a larger board"
        )))
    }

    /// One try. `None` if the board ran out of room, or a puzzle kept several solutions.
    fn draw(
        &self,
        context: &Context,
        constraints: usize,
        stream: &mut Stream,
    ) -> Result<Option<Vec<Constraint>>> {
        let stop = &context.stop;
        let planted = self.one_solution.then(|| plant(self.size, stream));
        let wanted = if self.one_solution { usize::MAX } else { constraints };
        let drawing = Drawing { size: self.size, wanted, planted: planted.as_deref(), stop };
        let mut drawn = drawing.draw(self.family, stream)?;
        let first_two = Search::under(&context.without_progress(stop)).limit(2);
        let is_unique = |length: usize| -> Result<bool> {
            Ok(first_two.solutions(&assemble(self.size, &drawn[..length])?)?.len() == 1)
        };
        if drawn.len() < constraints || (self.one_solution && !is_unique(drawn.len())?) {
            return Ok(None);
        }
        // More constraints never add a solution, so the fewest that leave one are found by halving.
        let mut fewest = constraints;
        let mut enough = drawn.len();
        while fewest < enough {
            let middle = (fewest + enough) / 2;
            if is_unique(middle)? { enough = middle } else { fewest = middle + 1 }
        }
        drawn.truncate(enough);
        Ok(Some(drawn))
    }

    fn origin(&self, asked: usize, drawn: usize, index: u64) -> String {
        let Generator { family, size, seed, one_solution, .. } = *self;
        let mut constraints = counted(asked, "constraint");
        if one_solution {
            constraints += &format!(", extended to {drawn} for exactly one solution");
        }
        format!(
            "generated: family {family}, n = {size}, {constraints}, seed {seed}, instance {index}"
        )
    }

    /// Refuses what no draw could give.
    fn admit(&self, constraints: usize) -> Result<()> {
        let n = self.size as usize;
        let largest = if self.one_solution { limits::PUZZLE_SIZE } else { limits::GENERATED_SIZE };
        if self.size > largest || constraints > limits::LISTED_SQUARES {
            return Err(Error::limit(format!(
                "such a generated problem has at most {largest} rows and {} constraints",
                limits::LISTED_SQUARES
            )));
        } else if self.one_solution && (2..=3).contains(&n) {
            return Err(Error::input(format!(
                "a board of {n} has no solution, so it cannot have exactly one"
            )));
        }
        let (most, reason) = match (self.family, self.one_solution) {
            (Family::Completion, _) => (n, "a row holds one queen"),
            (Family::Blocked, false) => {
                (n * n.saturating_sub(KEPT_OPEN as usize), "every row keeps 4 open squares")
            }
            (Family::Diagonals, false) => (
                (4 * n).saturating_sub(2 + 2 * KEPT_OPEN as usize),
                "every row keeps 4 open squares",
            ),
            (Family::Blocked, true) => (n * n - n, "the solution's squares stay open"),
            (Family::Diagonals, true) => {
                ((2 * n).saturating_sub(2), "the solution's diagonals stay open")
            }
        };
        if constraints <= most {
            return Ok(());
        }
        Err(Error::input(format!(
            "a board of {n} has room for at most {}, since {reason}",
            counted(most, self.family.noun())
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Engine;
    use crate::problem::constraint::constraints;

    const FAMILIES: [Family; 3] = [Family::Completion, Family::Blocked, Family::Diagonals];

    #[test]
    fn a_seed_gives_the_same_files_for_ever() {
        let file = |(family, one_solution)| {
            Generator::new(family, 8, 2017)
                .one_solution(one_solution)
                .instance(&Search::new(), 3, 1)
                .unwrap()
                .to_json()
                + "\n"
        };
        let files: String = itertools::iproduct!(FAMILIES, [false, true]).map(file).collect();
        assert_eq!(files, include_str!("../../fixtures/problems/generated-1.jsonl"));
    }

    #[test]
    fn puzzles_have_one_solution() {
        for (family, size, seed) in itertools::iproduct!(FAMILIES, [1, 8, 9, 13], 0..4) {
            let wanted = usize::from(size > 1) * 2;
            let problem = Generator::new(family, size, seed)
                .one_solution(true)
                .instance(&Search::new(), wanted, 0)
                .unwrap()
                .problem;
            assert_eq!(Search::new().engine(Engine::Backtrack).count(&problem).unwrap(), 1);
            assert!(constraints(&problem).len() >= wanted);
        }
    }

    #[test]
    fn every_line_keeps_four_open_squares() {
        for (family, wanted) in [(Family::Blocked, 88), (Family::Diagonals, 16)] {
            let problem =
                Generator::new(family, 12, 1).instance(&Search::new(), wanted, 0).unwrap().problem;
            let cube = crate::encode::board::Board::new(&problem).countable().unwrap();
            let lengths = [crate::encode::cube::Line::Row, crate::encode::cube::Line::Column]
                .map(|kind| cube.line_lengths(kind))
                .concat();
            assert_eq!(
                (constraints(&problem).len(), lengths.len(), lengths.iter().min()),
                (wanted, 24, Some(&4))
            );
        }
    }

    #[test]
    fn impossible_requests_are_refused() {
        for (family, size, wanted) in [
            (Family::Completion, 8, 9),
            (Family::Completion, 3, 3),
            (Family::Blocked, 8, 33),
            (Family::Diagonals, 8, 22),
        ] {
            assert!(matches!(
                Generator::new(family, size, 1).instance(&Search::new(), wanted, 0),
                Err(Error::Input(_))
            ));
        }
    }
}
