//! Looks for a model that is no solution.
//!
//! Such a model breaks one small rule: two queens on a line, an empty line, a queen on a closed
//! square, or a missing given queen. Propagation shows that most breaches are forbidden, and
//! varisat is asked about each of the others. Rows and columns are not both searched, since that
//! would be a pigeonhole problem: n full rows and no two queens in a column leave one queen in
//! every row and every column, and likewise the other way round.

use super::Audit;
use super::patterns::{self, Lines};
use super::propagation::Propagator;
use super::solver::Found;
use crate::judge::direction::Direction;
use crate::judge::fault::{Fault, Gap};
use crate::problem::{Lit, rules};
use crate::runtime::counted;
use crate::{Breach, Error, Result, Square, decode};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Once a formula is known to be wrong, lines are asked about only until this many clauses have
/// been solved over, since each answer is a whole search.
const CLAUSES_FOR_DETAIL: usize = 500_000;
/// The most pairs that are listed in one direction, which keeps their memory small.
const MAX_SUSPECTS: usize = 1_000_000;

/// A breach that propagation does not rule out, and the literals that say so.
struct Suspect {
    gap: Gap,
    literals: Vec<Lit>,
}

/// The suspects against one way to put a queen in every row and column: no empty line in one
/// direction, and no pair in the other.
struct Permutation {
    empty_lines: Vec<Suspect>,
    pairs: Vec<Suspect>,
}

impl Permutation {
    /// It is least for the way that the formula states. Fewer empty lines decide a tie.
    fn effort(&self) -> (usize, bool) {
        (self.empty_lines.len() + self.pairs.len(), !self.empty_lines.is_empty())
    }
}

impl Audit<'_> {
    pub(super) fn find_gaps(&mut self) -> Result<()> {
        let mut full = Propagator::new(self.highest, self.cnf.clauses.iter());
        if !full.assume(&[]) {
            return Ok(());
        }
        // What a queen rules out only by emptying a line is an accident of a small board, so pairs
        // are tried without the clauses that ask for queens.
        let facts = full.facts().iter().map(std::slice::from_ref);
        let excludes = |clause: &&[Lit]| clause.iter().any(|&it| it < 0 && !full.is_false(it));
        let exclusions = self.cnf.clauses.iter().filter(excludes);
        let mut direct = Propagator::new(self.highest, exclusions.chain(facts));
        let by_rows = Permutation {
            empty_lines: self.suspect_lines(Direction::Row, &mut full),
            pairs: self.suspect_pairs(Direction::Column, &mut direct)?,
        };
        let by_columns = Permutation {
            empty_lines: self.suspect_lines(Direction::Column, &mut full),
            pairs: self.suspect_pairs(Direction::Row, &mut direct)?,
        };
        if by_rows.effort() <= by_columns.effort() {
            self.settle_permutation(by_rows, by_columns)?;
        } else {
            self.settle_permutation(by_columns, by_rows)?;
        }
        for direction in [Direction::Sum, Direction::Difference] {
            let pairs = self.suspect_pairs(direction, &mut direct)?;
            self.settle(pairs)?;
        }
        full.assume(&[]);
        self.settle(self.suspect_squares(&full))
    }

    /// If the rules hold in the way that is `stated`, they hold in the `implied` way too.
    fn settle_permutation(&mut self, stated: Permutation, implied: Permutation) -> Result<()> {
        self.settle(stated.empty_lines)?;
        self.settle(stated.pairs)?;
        if !self.too_loose {
            return Ok(());
        }
        self.settle(implied.pairs)?;
        // To leave all the implied lines without a clause is no fault of its own.
        let lines = implied.empty_lines.len() + self.variables.placed.len();
        if lines < self.judge.problem().size() as usize {
            self.settle(implied.empty_lines)?;
        }
        Ok(())
    }

    /// The squares of each line that has any, with their variables.
    pub(super) fn lines(&self, direction: Direction) -> Lines {
        let mut lines = Lines::new();
        for &(variable, square) in &self.variables.squares {
            lines.entry(direction.line(square)).or_default().push((variable, square));
        }
        lines
    }

    fn suspect_pairs(&self, direction: Direction, direct: &mut Propagator) -> Result<Vec<Suspect>> {
        let mut suspects = Vec::new();
        for (line, squares) in self.lines(direction) {
            self.judge.context.stop.check()?;
            for (at, &(first, a)) in squares.iter().enumerate() {
                if !direct.assume(&[first]) {
                    continue;
                }
                let later = squares[at + 1..].iter();
                let unforbidden =
                    later.filter(|(second, _)| !direct.is_false(*second)).collect_vec();
                for &(second, b) in unforbidden {
                    let variables = [first, second];
                    if direct.assume(&variables) {
                        let gap = Gap::Pair { direction, line, squares: [a, b], variables };
                        suspects.push(Suspect { gap, literals: variables.to_vec() });
                    }
                }
            }
            if suspects.len() > MAX_SUSPECTS {
                return Err(Error::limit(format!(
                    "the formula leaves too many pairs on the {direction} open to list them: audit a smaller board"
                )));
            }
        }
        Ok(suspects)
    }

    fn suspect_lines(&self, direction: Direction, full: &mut Propagator) -> Vec<Suspect> {
        let lines = self.lines(direction);
        let filled: FxHashSet<i64> =
            self.variables.placed.iter().map(|&queen| direction.line(queen)).collect();
        let mut suspects = Vec::new();
        for line in (0..self.judge.problem().size().into()).filter(|line| !filled.contains(line)) {
            let squares = lines.get(&line).into_iter().flatten();
            let literals = squares.map(|(variable, _)| -variable).collect_vec();
            if full.assume(&literals) {
                suspects.push(Suspect { gap: Gap::EmptyLine { direction, line }, literals });
            }
        }
        suspects
    }

    /// Where closed squares and given queens have variables, clauses have to fix them.
    fn suspect_squares(&self, full: &Propagator) -> Vec<Suspect> {
        let problem = self.judge.problem();
        let mut suspects = Vec::new();
        for &(variable, square) in &self.variables.squares {
            let mut suspect = |breach: Breach, literal: Lit| {
                if !full.is_false(literal) {
                    let gap = Gap::Square { breach, variable };
                    suspects.push(Suspect { gap, literals: vec![literal] });
                }
            };
            if problem.queens().binary_search(&square).is_ok() {
                suspect(Breach::GivenMissing(square), -variable);
            }
            let attacks = |&&queen: &&Square| Direction::between(queen, square).is_some();
            if let Err(breach) = rules::none_forbidden(problem, [square].into_iter()) {
                suspect(breach, variable);
            } else if let Some(&queen) = self.variables.placed.iter().find(attacks) {
                suspect(Breach::Attack(queen, square), variable);
            }
        }
        suspects
    }

    /// Asks varisat about suspects of one kind, until it has a witness for each line.
    fn settle(&mut self, suspects: Vec<Suspect>) -> Result<()> {
        let mut found = Vec::new();
        let mut only_by_search = Vec::new();
        let mut asked = 0;
        let on_one_line =
            |a: &Suspect, b: &Suspect| a.gap.line().is_some() && a.gap.line() == b.gap.line();
        for line in suspects.chunk_by(on_one_line) {
            for &Suspect { gap, ref literals } in line {
                let is_wrong = self.too_loose || !found.is_empty();
                if is_wrong && asked * self.cnf.clauses.len() > CLAUSES_FOR_DETAIL {
                    break;
                }
                asked += 1;
                match self.solver.ask(literals)? {
                    Found::TooHard => self.doubt(
                        "some breaches of the rules could be neither found nor ruled out".into(),
                    ),
                    Found::NoModel => only_by_search.push(gap),
                    Found::Model(model) => {
                        found.push(Fault::TooLoose { gap, queens: self.witness(gap, &model)? });
                        break;
                    }
                }
            }
        }
        if found.is_empty() {
            self.warn_of_unstated_pairs(&only_by_search);
            return Ok(());
        }
        let gaps = suspects.iter().map(|suspect| suspect.gap).collect_vec();
        if let Some(pattern) = patterns::of_gaps(&gaps, |direction| self.lines(direction)) {
            self.findings.fault(pattern);
        }
        self.too_loose = true;
        self.report(found, "too_loose");
        Ok(())
    }

    /// No model has these `gaps`, yet no clause forbids them.
    fn warn_of_unstated_pairs(&mut self, gaps: &[Gap]) {
        let Some(gap @ Gap::Pair { .. }) = gaps.first() else { return };
        let warning = format!(
            "{}; only search rules that out here ({}), so the same encoder may be wrong at another size",
            gap.describe(self.findings.notation()),
            counted(gaps.len(), "such pair"),
        );
        self.findings.note("warning", warning);
    }

    /// The queens of `model`, once plain evaluation has shown that it satisfies the formula and
    /// breaks a rule.
    fn witness(&mut self, gap: Gap, model: &[Lit]) -> Result<Vec<Square>> {
        let square = |literal| self.variables.square(literal);
        let queens = decode::queens(&self.variables.placed, model, square).sorted().collect_vec();
        let is_solution = rules::judge_queens(self.judge.problem(), &queens).is_ok();
        if is_solution || !self.cnf.is_satisfied_by(model) {
            return Err(Error::Internal("an audit's witness does not hold".into()));
        }
        self.findings.exhibit("a board that satisfies the formula:", &queens, gap.squares());
        Ok(queens)
    }

    /// With no variable for the given queens, only the formula's having no model can say that they
    /// clash.
    pub(super) fn find_clash(&mut self) -> Result<()> {
        let Some(breach) = self.judge.problem().clash() else { return Ok(()) };
        if self.variables.placed.is_empty() {
            return Ok(());
        }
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
