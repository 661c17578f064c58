//! Looks for a model that is no solution.
//!
//! Such a model breaks one small rule: two queens on a line, an empty line, a queen on a closed
//! square, or a missing given queen. Propagation shows that most breaches are forbidden, and
//! varisat is asked about each of the others. Rows and columns are not both searched, since that
//! would be a pigeonhole problem: n full rows and no two queens in a column leave one queen in
//! every row and every column, and likewise the other way round.

use super::Audit;
use super::patterns;
use super::propagation::Propagator;
use super::solver::Found;
use crate::problem::{Lit, rules};
use crate::run::counted;
use crate::verify::direction::Direction;
use crate::verify::fault::{Fault, Gap};
use crate::{Breach, Error, Result, Square, decode};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Once a formula is known to be wrong, lines are asked about only until this many clauses have
/// been solved over, since each answer is a whole search.
const CLAUSES_FOR_DETAIL: usize = 500_000;

/// A breach that propagation does not rule out, and the literals that say so.
struct Suspect {
    gap: Gap,
    literals: Vec<Lit>,
}

impl Audit<'_> {
    pub(super) fn find_gaps(&mut self) -> Result<()> {
        let mut full = Propagator::new(self.highest, self.cnf.clauses.iter());
        if !full.assume(&[]) {
            return Ok(());
        }
        // What a queen rules out only by emptying a line is an accident of a small board.
        let facts = full.facts().iter().map(std::slice::from_ref);
        let exclusions =
            self.cnf.clauses.iter().filter(|clause| {
                clause.iter().any(|&literal| literal < 0 && !full.is_false(literal))
            });
        let mut direct = Propagator::new(self.highest, exclusions.chain(facts));
        let [in_rows, in_columns, rising, falling] =
            Direction::ALL.map(|direction| self.suspect_pairs(direction, &mut direct));
        let [empty_rows, empty_columns] = [Direction::Row, Direction::Column]
            .map(|direction| self.suspect_lines(direction, &mut full));
        let mut straight = [[empty_rows, in_columns?], [empty_columns, in_rows?]];
        straight.sort_by_key(|[empty, pairs]| {
            (empty.len() + pairs.len()).saturating_mul(2) + usize::from(!empty.is_empty())
        });
        let [needed, implied] = straight;
        needed.into_iter().try_for_each(|suspects| self.settle(suspects))?;
        if self.too_loose {
            // A whole family that was left to counting is no fault of its own.
            let [empty, pairs] = implied;
            self.settle(pairs)?;
            let is_left_out =
                empty.len() + self.variables.placed.len() >= self.judge.problem().size() as usize;
            self.settle(if is_left_out { vec![] } else { empty })?;
        }
        full.assume(&[]);
        [rising?, falling?, self.suspect_squares(&full)]
            .into_iter()
            .try_for_each(|suspects| self.settle(suspects))
    }

    /// The squares of each line that has any, with their variables.
    pub(super) fn lines(&self, direction: Direction) -> BTreeMap<i64, Vec<(Lit, Square)>> {
        self.variables
            .squares
            .iter()
            .copied()
            .into_group_map_by(|entry| direction.line(entry.1))
            .into_iter()
            .collect()
    }

    fn suspect_pairs(&self, direction: Direction, direct: &mut Propagator) -> Result<Vec<Suspect>> {
        let mut suspects = Vec::new();
        for (line, squares) in self.lines(direction) {
            self.judge.control.stop.check()?;
            for (at, &(first, a)) in squares.iter().enumerate() {
                let possible = direct.assume(&[first]);
                let unforbidden = squares[at + 1..]
                    .iter()
                    .filter(|other| possible && !direct.is_false(other.0))
                    .collect_vec();
                for &(second, b) in
                    unforbidden.into_iter().filter(|other| direct.assume(&[first, other.0]))
                {
                    let gap =
                        Gap::Pair { direction, line, squares: [a, b], variables: [first, second] };
                    suspects.push(Suspect { gap, literals: vec![first, second] });
                }
            }
            if suspects.len() > crate::run::limits::LISTED_SQUARES / 10 {
                return Err(Error::Limit(format!(
                    "the formula leaves too many pairs on the {direction} open to list them: audit a smaller board"
                )));
            }
        }
        Ok(suspects)
    }

    fn suspect_lines(&self, direction: Direction, full: &mut Propagator) -> Vec<Suspect> {
        let lines = self.lines(direction);
        let filled: Vec<i64> =
            self.variables.placed.iter().map(|&queen| direction.line(queen)).sorted().collect();
        let free = (0..self.judge.problem().size().into())
            .filter(|line| filled.binary_search(line).is_err());
        let suspect = |line: i64| {
            let literals =
                lines.get(&line).into_iter().flatten().map(|entry| -entry.0).collect_vec();
            full.assume(&literals)
                .then_some(Suspect { gap: Gap::EmptyLine { direction, line }, literals })
        };
        free.filter_map(suspect).collect()
    }

    /// Where closed squares and given queens have variables, clauses have to fix them.
    fn suspect_squares(&self, full: &Propagator) -> Vec<Suspect> {
        let problem = self.judge.problem();
        let suspect = |&(variable, square): &(Lit, Square)| {
            let given = problem
                .queens()
                .binary_search(&square)
                .is_ok()
                .then_some((Breach::GivenMissing(square), -variable));
            let attacker = self
                .variables
                .placed
                .iter()
                .find(|&&queen| Direction::between(queen, square).is_some());
            let closed = rules::none_forbidden(problem, [square].into_iter())
                .err()
                .or(attacker.map(|&queen| Breach::Attack(queen, square)))
                .map(|breach| (breach, variable));
            let open =
                given.into_iter().chain(closed).filter(|(_, literal)| !full.is_false(*literal));
            open.map(move |(breach, literal)| Suspect {
                gap: Gap::Square { breach, variable },
                literals: vec![literal],
            })
        };
        self.variables.squares.iter().flat_map(suspect).collect()
    }

    /// Asks varisat about suspects of one kind, until it has a witness for each line.
    fn settle(&mut self, suspects: Vec<Suspect>) -> Result<()> {
        let (mut found, mut only_by_search, mut unforbidden) = (Vec::new(), Vec::new(), Vec::new());
        let mut asked = 0;
        for line in suspects.chunk_by(|a, b| a.gap.line().is_some() && a.gap.line() == b.gap.line())
        {
            let mut is_settled = false;
            for Suspect { gap, literals } in line {
                if is_settled
                    || (self.is_wrong(&found)
                        && asked * self.cnf.clauses.len() > CLAUSES_FOR_DETAIL)
                {
                    unforbidden.push(*gap);
                    continue;
                }
                asked += 1;
                match self.solver.ask(literals)? {
                    Found::TooHard => self.doubt(
                        "some breaches of the rules could be neither found nor ruled out".into(),
                    ),
                    Found::NoModel => only_by_search.push(*gap),
                    Found::Model(model) => {
                        is_settled = true;
                        found.push(Fault::TooLoose {
                            gap: *gap,
                            queens: self.witness(*gap, &model)?,
                        });
                    }
                }
                unforbidden.push(*gap);
            }
        }
        if let (true, Some(gap @ Gap::Pair { .. })) = (found.is_empty(), only_by_search.first()) {
            let (first, all) = (
                gap.describe(self.findings.notation()),
                counted(only_by_search.len(), "such pair"),
            );
            self.findings.note("warning", format!("{first}; only search rules that out here ({all}), so the same encoder may be wrong at another size"));
        }
        if !found.is_empty() {
            let pattern = patterns::of_gaps(&unforbidden, |direction| self.lines(direction));
            pattern.into_iter().for_each(|pattern| self.findings.fault(pattern));
            self.too_loose = true;
            self.report(found, "too_loose");
        }
        Ok(())
    }

    fn is_wrong(&self, found: &[Fault]) -> bool {
        self.too_loose || !found.is_empty()
    }

    /// The queens of `model`, once plain evaluation has shown that it satisfies the formula and
    /// breaks a rule.
    fn witness(&mut self, gap: Gap, model: &[Lit]) -> Result<Vec<Square>> {
        let queens =
            decode::queens(&self.variables.placed, model, |literal| self.variables.square(literal))
                .sorted()
                .collect_vec();
        if !self.cnf.is_satisfied_by(model)
            || rules::judge_queens(self.judge.problem(), &queens).is_ok()
        {
            return Err(Error::Internal("an audit's witness does not hold".into()));
        }
        self.findings.exhibit("a board that satisfies the formula:", &queens, gap.squares());
        Ok(queens)
    }

    /// With no variable for the given queens, only the formula's having no model can say that they clash.
    pub(super) fn find_clash(&mut self) -> Result<()> {
        let Some(breach) =
            self.judge.problem().clash().filter(|_| !self.variables.placed.is_empty())
        else {
            return Ok(());
        };
        match self.solver.ask(&[])? {
            Found::TooHard => {
                self.doubt("the formula could be neither satisfied nor refuted".into())
            }
            Found::NoModel => {}
            Found::Model(model) => {
                let gap = Gap::Clash { breach };
                let queens = self.witness(gap, &model)?;
                self.too_loose = true;
                self.findings.fault(Fault::TooLoose { gap, queens });
            }
        }
        Ok(())
    }
}
