//! Somebody's CNF in memory, with the faults of the file itself.

use crate::formats::dimacs::{self, ClauseList, Item};
use crate::formats::{square_map::SquareMap, text};
use crate::judge::fault::Fault;
use crate::problem::Lit;
use crate::runtime::limits;
use crate::{Error, Result};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use std::io::Read;

#[derive(Default)]
pub(super) struct Cnf {
    pub(super) clauses: ClauseList,
    /// The number of variables that the header declares.
    pub(super) declared: u128,
    /// The variables that some clause has.
    pub(super) used: FixedBitSet,
    /// The variables that a model counter is told to count over, if it is told.
    pub(super) projection: Option<FixedBitSet>,
    /// What its comments call its variables.
    pub(super) names: SquareMap,
    pub(super) faults: Vec<Fault>,
    /// Its comments say that `encode` wrote it with symmetry breaking.
    pub(super) says_unique: bool,
}

/// How the clauses lie in the file, which shows what went wrong when they do not add up.
#[derive(Default)]
struct Layout {
    header: Option<Header>,
    /// The lines that end inside a clause.
    breaks: Vec<Break>,
    /// The line of a last clause that has no closing 0.
    unclosed: Option<usize>,
    minus_zero: Option<usize>,
}

struct Header {
    line: usize,
    clauses: u128,
}

#[derive(Clone, Copy)]
struct Break {
    line: usize,
    /// The index of the clause.
    clause: usize,
    /// How many of its literals come before the line's end.
    literals: usize,
}

pub(super) fn admit_variable(variable: usize) -> Result<()> {
    let most = limits::AUDITED_VARIABLES;
    if variable > most {
        return Err(Error::limit(format!("an audit takes variables up to {most}")));
    }
    Ok(())
}

impl Cnf {
    pub(super) fn read(input: impl Read) -> Result<Cnf> {
        let mut cnf = Cnf::default();
        let mut layout = Layout::default();
        dimacs::read(text::stream(input), |line, item| {
            let clause = cnf.clauses.len();
            match item {
                Item::Header { variables, clauses } if clause == 0 => {
                    cnf.declared = variables;
                    layout.header = Some(Header { line, clauses });
                }
                Item::Clause { literals, closed } => {
                    cnf.add(line, literals)?;
                    layout.unclosed = (!closed).then_some(line);
                }
                Item::LineEnd(literals) => {
                    let same_place =
                        |last: &Break| (last.clause, last.literals) == (clause, literals);
                    if !layout.breaks.last().is_some_and(same_place) {
                        layout.breaks.push(Break { line, clause, literals });
                    }
                }
                Item::MinusZero => layout.minus_zero = layout.minus_zero.or(Some(line)),
                Item::Comment(words) => cnf.comment(words),
                // No solver takes a header below the clauses, so that one counts as missing.
                Item::Header { .. } | Item::Trailer => {}
            }
            Ok(())
        })?;
        if layout.header.is_none() && cnf.clauses.len() == 0 {
            return Err(Error::input("there is no `p cnf` line, and no clause"));
        }
        cnf.find_faults(layout)?;
        Ok(cnf)
    }

    pub(super) fn of_clauses(clauses: impl IntoIterator<Item = impl AsRef<[Lit]>>) -> Result<Cnf> {
        let mut cnf = Cnf::default();
        for (position, clause) in (1..).zip(clauses) {
            if clause.as_ref().contains(&0) {
                return Err(Error::input(format!(
                    "clause {position} has a 0, which is no literal: number the variables from 1, and leave out the 0 that ends a clause in a file"
                )));
            }
            cnf.add(position, clause.as_ref())?;
        }
        cnf.declared = cnf.highest() as u128;
        Ok(cnf)
    }

    fn add(&mut self, line: usize, clause: &[Lit]) -> Result<()> {
        for variable in clause.iter().map(|literal| literal.unsigned_abs() as usize) {
            admit_variable(variable)?;
            self.used.grow_and_insert(variable);
        }
        self.clauses.push(line, clause)
    }

    fn comment(&mut self, words: &[&str]) {
        match words {
            ["nqueens", "encoding", flags @ ..] => self.says_unique = flags.contains(&"unique"),
            ["ind" | "project", listed @ ..] | ["p", "show", listed @ ..] => {
                let listed: Result<Vec<usize>, _> = listed.iter().map(|it| it.parse()).collect();
                let Ok(listed) = listed else { return };
                let variables =
                    listed.into_iter().filter(|it| (1..=limits::AUDITED_VARIABLES).contains(it));
                self.projection.get_or_insert_default().extend(variables);
            }
            _ => self.names.note_comment(words),
        }
    }

    /// A wrong number of clauses is often the sign of another slip, which is then the one to name.
    fn find_faults(&mut self, layout: Layout) -> Result<()> {
        let stated = layout.header.as_ref().map(|header| header.clauses);
        let mut unclosed = layout.unclosed.map(|line| Fault::Unclosed { line });
        if stated != Some(self.clauses.len() as u128) {
            if let Some(line) = layout.minus_zero.or_else(|| self.line_that_opens_with_zero()) {
                self.faults = vec![Fault::VariableZero { line }];
                return Ok(());
            }
            if let Some(first) = layout.breaks.first() {
                let by_line = self.clauses_by_line(&layout.breaks)?;
                let none_is_closed = self.clauses.len() == 1 && unclosed.is_some();
                let added = by_line.len() - self.clauses.len();
                if added > 0 && (none_is_closed || stated == Some(by_line.len() as u128)) {
                    let count = added + usize::from(unclosed.is_some());
                    unclosed = Some(Fault::UnclosedLines { line: first.line, count });
                    self.clauses = by_line;
                }
            }
        }
        let right = [self.declared.max(self.highest() as u128), self.clauses.len() as u128];
        match layout.header {
            None => self.faults.push(Fault::NoHeader { right }),
            Some(Header { line, clauses }) if [self.declared, clauses] != right => {
                self.faults.push(Fault::Header { line, declared: [self.declared, clauses], right })
            }
            Some(_) => {}
        }
        self.faults.extend(unclosed);
        Ok(())
    }

    /// The first line like `0 1 2 3 0`, which reads as an empty clause and then another.
    fn line_that_opens_with_zero(&self) -> Option<usize> {
        let clauses = &self.clauses;
        let opens_line =
            |index: usize| index == 0 || clauses.line(index - 1) != clauses.line(index);
        let (empty, _) = (0..clauses.len()).tuple_windows().find(|&(index, next)| {
            clauses.clause(index).is_empty() && opens_line(index) && !opens_line(next)
        })?;
        Some(clauses.line(empty))
    }

    /// The clauses if every line end closed one.
    fn clauses_by_line(&self, breaks: &[Break]) -> Result<ClauseList> {
        let mut by_line = ClauseList::default();
        let mut breaks = breaks.iter().peekable();
        for (index, clause) in self.clauses.iter().enumerate() {
            let mut done = 0;
            let mut line = self.clauses.line(index);
            for end in breaks.peeking_take_while(|end| end.clause == index) {
                by_line.push(end.line, &clause[done..end.literals])?;
                done = end.literals;
                line = end.line + 1;
            }
            if done < clause.len() || clause.is_empty() {
                by_line.push(line, &clause[done..])?;
            }
        }
        Ok(by_line)
    }

    pub(super) fn highest(&self) -> usize {
        self.used.maximum().unwrap_or(0)
    }

    /// Whether a model counter tells models apart by `variable`.
    pub(super) fn is_counted(&self, variable: Lit) -> bool {
        self.projection.as_ref().is_none_or(|projection| projection.contains(variable as usize))
    }

    /// Whether every clause holds when exactly the variables of `model`, ascending, are true.
    pub(super) fn is_satisfied_by(&self, model: &[Lit]) -> bool {
        let mut is_true = FixedBitSet::new();
        model.iter().for_each(|&variable| is_true.grow_and_insert(variable as usize));
        let holds =
            |&literal: &Lit| is_true.contains(literal.unsigned_abs() as usize) == (literal > 0);
        self.clauses.iter().all(|clause| clause.iter().any(holds))
    }
}
