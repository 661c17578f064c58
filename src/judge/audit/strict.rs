//! Looks for a solution that is no model.
//!
//! A clause over squares alone rejects a solution only if one has queens on all its negative
//! literals and none on its positive ones, which is a question for the oracle. With auxiliary
//! variables, or one board a class, there is no such question, so solutions are tried one by one.

use super::Audit;
use super::patterns::{self, Lines};
use super::propagation::Propagator;
use super::solver::Found;
use crate::encode::clauses::Clauses;
use crate::judge::direction::Direction;
use crate::judge::fault::{Clause, Fault};
use crate::judge::truths::SAMPLED_SOLUTIONS;
use crate::oracle::symmetry;
use crate::problem::constraint::shrink;
use crate::problem::{Lit, rules};
use crate::runtime::{Flow, counted};
use crate::sat::varisat::{SolveResult, Varisat, Watch};
use crate::search::reference;
use crate::{Error, Result, Square};
use itertools::Itertools;

/// The oracle is asked about no more clauses once the formula is known to be wrong.
const CLAUSES_FOR_DETAIL: usize = 200;
/// Plain evaluation of a few rejecting clauses tries up to this many values of auxiliaries.
const EVALUATED_VALUES: usize = 1 << 20;

/// What a board must have to make a clause false.
struct Falsifier {
    queens: Vec<Square>,
    /// Squares with no queen.
    blocks: Vec<Square>,
}

impl Audit<'_> {
    pub(super) fn find_rejections(&mut self) -> Result<()> {
        let has_auxiliaries =
            self.cnf.used.ones().any(|variable| self.variables.square(variable as Lit).is_none());
        if !self.judge.unique {
            self.ask_about_clauses()?;
        }
        if self.judge.unique || (has_auxiliaries && !self.too_strict) {
            self.try_solutions()
        } else {
            Ok(())
        }
    }

    fn ask_about_clauses(&mut self) -> Result<()> {
        let problem = self.judge.problem();
        let straight = [Direction::Row, Direction::Column].map(|it| (it, self.lines(it)));
        let mut found = Vec::new();
        let mut asked = 0;
        for (index, clause) in self.cnf.clauses.iter().enumerate() {
            let Some(falsifier) = self.falsifier(clause) else { continue };
            // Nearly every clause says one of the rules, which no solution can falsify.
            if self.breaks_a_rule(&falsifier, &straight) {
                continue;
            }
            let Falsifier { queens, blocks } = falsifier;
            asked += 1;
            if !found.is_empty() && asked > CLAUSES_FOR_DETAIL {
                break;
            }
            let falsifying = problem.to_builder().queens(queens).blocks(blocks).build()?;
            let mut solution = None;
            let searched = reference::search(&falsifying, 0, &self.judge.context, |columns| {
                solution = Some(columns.to_vec());
                Flow::Break(())
            })?;
            if let Some(source) = searched {
                self.findings.rest_on(source);
            }
            match solution {
                Some(columns) => found.push(self.rejection(columns, &[index])?),
                None if searched.is_none() => {
                    self.doubt(format!(
                        "whether the clause at line {} rejects a solution would take too long to find out",
                        self.cnf.clauses.line(index)
                    ));
                    break;
                }
                None => {}
            }
        }
        self.name_cause(&found);
        self.report(found, "too_strict");
        Ok(())
    }

    /// `None` if the clause has an auxiliary variable.
    fn falsifier(&self, clause: &[Lit]) -> Option<Falsifier> {
        let mut falsifier = Falsifier { queens: vec![], blocks: vec![] };
        for &literal in clause {
            let square = self.variables.square(literal.abs())?;
            if literal < 0 { falsifier.queens.push(square) } else { falsifier.blocks.push(square) }
        }
        Some(falsifier)
    }

    /// Whether no solution can look like this. `straight` has the rows and the columns.
    fn breaks_a_rule(&self, falsifier: &Falsifier, straight: &[(Direction, Lines)]) -> bool {
        let Falsifier { queens, blocks } = falsifier;
        let attack = |[&a, &b]: [&Square; 2]| a != b && Direction::between(a, b).is_some();
        let is_emptied = |(direction, lines): &(Direction, Lines)| {
            let Some(line) = blocks.first().map(|&first| direction.line(first)) else {
                return false;
            };
            lines[&line].iter().all(|(_, square)| blocks.contains(square))
                && self.variables.placed.iter().all(|&queen| direction.line(queen) != line)
        };
        queens.iter().array_combinations().any(attack)
            || straight.iter().any(is_emptied)
            || rules::none_forbidden(self.judge.problem(), queens.iter().copied()).is_err()
    }

    /// The clause's line and its squares, if one clause against two queens is the whole `fault`.
    fn forbidden_pair(&self, fault: &Fault) -> Option<(usize, [Square; 2])> {
        let Fault::TooStrict { clauses, .. } = fault else { return None };
        let [Clause { line, literals }] = &clauses[..] else { return None };
        let &[a, b] = &literals[..] else { return None };
        Some((*line, [self.variables.square(-a)?, self.variables.square(-b)?]))
    }

    /// Names the slip behind `rejections` that each come from one clause against two queens.
    fn name_cause(&mut self, rejections: &[Fault]) {
        let pairs = rejections.iter().filter_map(|fault| self.forbidden_pair(fault)).collect_vec();
        if let Some(&(line, [square, _])) = pairs.iter().find(|(_, [a, b])| a == b) {
            return self.findings.fault(Fault::SelfPair { line, square });
        }
        let size = self.judge.problem().size();
        let wrapped =
            pairs.iter().filter_map(|&(_, [a, b])| Some((patterns::wrapped(a, b, size)?, [a, b])));
        // Many a pair lies on some wrapped diagonal by chance, so all must.
        if wrapped.clone().count() < rejections.len() {
            return;
        }
        let by_direction = wrapped.into_group_map().into_iter();
        let commonest = by_direction.max_by_key(|(direction, pairs)| (pairs.len(), *direction));
        let Some((direction, pairs)) = commonest else { return };
        let [a, b] = pairs[0].map(|square| self.findings.notation().name(square));
        let description = format!(
            "one of the {direction} wraps around the board's edge: {a} and {b} exclude each other, but do not attack"
        );
        self.findings.fault(Fault::Pattern { name: "wrapping_diagonal", direction, description });
    }

    /// The literals that say what is on each square.
    fn literals(&self, columns: &[u32]) -> Vec<Lit> {
        let literal = |&(variable, square): &(Lit, Square)| {
            if columns[square.row() as usize] == square.column() { variable } else { -variable }
        };
        self.variables.squares.iter().map(literal).collect()
    }

    /// One board of each class, or each board: all of them if they are few, and else a sample.
    fn solutions(&mut self) -> Result<Vec<Vec<u32>>> {
        let truth = self.judge.tried_solutions()?;
        if truth.source == reference::Source::SatEngine
            && truth.value.len() as u64 == SAMPLED_SOLUTIONS
        {
            self.doubt(format!(
                "it allows no wrong board and accepts a sample of {SAMPLED_SOLUTIONS} solutions, but there are too many to try them all"
            ));
        } else {
            self.findings.rest_on(truth.source);
        }
        Ok(truth.value.iter().map(|solution| solution.columns().to_vec()).collect())
    }

    fn try_solutions(&mut self) -> Result<()> {
        let group =
            if self.judge.unique { symmetry::of_problem(self.judge.problem())? } else { vec![] };
        let mut propagator = Propagator::new(self.highest, self.cnf.clauses.iter());
        let mut rejected = Vec::new();
        let mut twins = Vec::new();
        for columns in self.solutions()? {
            self.judge.context.stop.check()?;
            let images = group
                .iter()
                .map(|motion| symmetry::image(*motion, &columns))
                .chain([columns.clone()]);
            let mut accepted = Vec::new();
            for image in images.sorted().dedup() {
                if self.accepts(&image, &mut propagator)? {
                    accepted.push(image);
                }
            }
            match &accepted[..] {
                [] => rejected.push(columns),
                [_] => {}
                [first, second, ..] => {
                    twins.push(Fault::SameClass { boards: [first.clone(), second.clone()] })
                }
            }
        }
        // Finding the clauses takes many solves, so it is done for the examples alone.
        let total = rejected.len();
        rejected.truncate(self.judge.examples.max(1));
        let mut found = Vec::new();
        for columns in rejected {
            let clauses = self.rejecting_clauses(&columns)?;
            found.push(self.rejection(columns, &clauses)?);
        }
        self.too_loose |= !twins.is_empty();
        self.name_cause(&found);

        self.findings.examples("too_strict", found, total as u128);
        self.report(twins, "same_class");
        Ok(())
    }

    /// Whether a board is a model. Notes an auxiliary variable that it leaves free.
    fn accepts(&mut self, columns: &[u32], propagator: &mut Propagator) -> Result<bool> {
        let literals = self.literals(columns);
        if !propagator.assume(&literals) {
            return Ok(false);
        }
        let used = self.cnf.used.ones().map(|variable| variable as Lit);
        let open = used.filter(|&variable| propagator.is_open(variable)).collect_vec();
        if open.is_empty() {
            return Ok(true);
        }
        let model = match self.solver.ask(&literals)? {
            Found::Model(model) => model,
            Found::NoModel => return Ok(false),
            Found::TooHard => {
                let question = "whether the formula accepts some solutions";
                self.doubt(format!("{question} would take too long to find out"));
                return Ok(true);
            }
        };
        self.probe(&open, &model, literals)?;
        Ok(true)
    }

    /// Warns if the board of `literals` has a second model, in which one of the `open` auxiliary
    /// variables differs from `model`.
    fn probe(&mut self, open: &[Lit], model: &[Lit], mut literals: Vec<Lit>) -> Result<()> {
        let counted = open.iter().copied().filter(|&variable| self.cnf.is_counted(variable));
        for variable in counted.take(self.probes_left).collect_vec() {
            self.probes_left -= 1;
            let is_true = model.binary_search(&variable).is_ok();
            literals.push(if is_true { -variable } else { variable });
            if let Found::Model(_) = self.solver.ask(&literals)? {
                let warning = format!(
                    "auxiliary variable {variable} is not defined by the squares, so a board has several models and a model count is not the number of boards"
                );
                self.findings.note("warning", warning);
                self.probes_left = 0;
                break;
            }
            literals.pop();
        }
        Ok(())
    }

    /// The auxiliary literals of clause `index`. `None` if the board's squares satisfy it.
    fn residue(&self, columns: &[u32], index: usize) -> Option<Vec<Lit>> {
        let mut auxiliaries = Vec::new();
        for &literal in self.cnf.clauses.clause(index) {
            let Some(square) = self.variables.square(literal.abs()) else {
                auxiliaries.push(literal);
                continue;
            };
            let has_queen = columns[square.row() as usize] == square.column();
            if has_queen == (literal > 0) {
                return None;
            }
        }
        Some(auxiliaries)
    }

    /// A minimal set of clauses that rejects the board. It is found by deletion, with a fresh
    /// solver each time, because varisat's own cores cannot be trusted.
    fn rejecting_clauses(&self, columns: &[u32]) -> Result<Vec<usize>> {
        let with_residue = |index: usize| Some((index, self.residue(columns, index)?));
        let residue = (0..self.cnf.clauses.len()).filter_map(with_residue).collect_vec();
        let mut kept = residue.iter().collect_vec();
        shrink(&mut kept, |kept, _| {
            let mut solver = Varisat::new(0, Watch::of(&self.judge.context));
            kept.iter().for_each(|(_, clause)| solver.add(clause));
            Ok(matches!(solver.solve(&[])?, SolveResult::Unsatisfiable))
        })?;
        Ok(kept.into_iter().map(|(index, _)| *index).collect())
    }

    /// The fault of rejecting a board, once plain evaluation has shown that it is a solution and
    /// that no values of the auxiliaries satisfy these clauses.
    fn rejection(&mut self, columns: Vec<u32>, indices: &[usize]) -> Result<Fault> {
        rules::ensure_valid(self.judge.problem(), &columns)?;
        let residue = indices.iter().filter_map(|&index| self.residue(&columns, index)).collect();
        let mut tries = EVALUATED_VALUES;
        match is_satisfiable(residue, &mut tries) {
            Some(false) => {}
            Some(true) => return Err(Error::Internal("an audit's witness does not hold".into())),
            None => {
                return Err(Error::incomplete(format!(
                    "unverified: {} seem to reject a solution, but they are too many to confirm",
                    counted(indices.len(), "clause")
                )));
            }
        }
        let clauses = indices
            .iter()
            .map(|&index| Clause {
                line: self.cnf.clauses.line(index),
                literals: self.cnf.clauses.clause(index).to_vec(),
            })
            .collect_vec();
        let queens = rules::squares(&columns).collect_vec();
        let literals = clauses.iter().flat_map(|clause| &clause.literals);
        let named = literals.filter_map(|&literal| self.variables.square(-literal));
        let marked = named.filter(|square| queens.contains(square)).collect();
        self.findings.exhibit("a solution that the formula rejects:", &queens, marked);
        self.too_strict = true;
        Ok(Fault::TooStrict { columns, clauses })
    }
}

/// Tries each literal of the shortest clause in turn. `None` once the `tries` are used up.
fn is_satisfiable(clauses: Vec<Vec<Lit>>, tries: &mut usize) -> Option<bool> {
    let Some(shortest) = clauses.iter().min_by_key(|clause| clause.len()) else {
        return Some(true);
    };
    for &chosen in shortest {
        *tries = tries.checked_sub(1)?;
        let unsatisfied = clauses.iter().filter(|clause| !clause.contains(&chosen));
        let shortened =
            |clause: &Vec<Lit>| clause.iter().copied().filter(|&it| it != -chosen).collect();
        if is_satisfiable(unsatisfied.map(shortened).collect(), tries)? {
            return Some(true);
        }
    }
    Some(false)
}
