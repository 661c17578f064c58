//! Somebody's CNF in memory, with the faults of the file itself.

use crate::problem::Lit;
use crate::read::dimacs::{self, ClauseList, Item};
use crate::read::text;
use crate::run::limits;
use crate::verify::fault::Fault;
use crate::{Error, Result};
use fixedbitset::FixedBitSet;
use std::io::Read;

#[derive(Default)]
pub(super) struct Cnf {
    pub(super) clauses: ClauseList,
    /// The number of variables that the header declares.
    pub(super) declared: u128,
    /// The variables that some clause has.
    pub(super) used: FixedBitSet,
    pub(super) faults: Vec<Fault>,
    /// Its comments say that `encode` wrote it with symmetry breaking.
    pub(super) says_unique: bool,
}

impl Cnf {
    pub(super) fn read(input: impl Read) -> Result<Cnf> {
        let (mut cnf, mut header) = (Cnf::default(), (0, 0));
        dimacs::read(text::stream(input), |line, item| {
            match item {
                Item::Header { variables, clauses } => {
                    (cnf.declared, header) = (variables, (line, clauses))
                }
                Item::Clause { literals, closed } => {
                    for variable in literals.iter().map(|literal| literal.unsigned_abs() as usize) {
                        if variable > limits::AUDITED_VARIABLES {
                            return Err(Error::Limit(format!(
                                "an audit takes variables up to {}",
                                limits::AUDITED_VARIABLES
                            )));
                        }
                        cnf.used.grow_and_insert(variable);
                    }
                    cnf.faults.extend((!closed).then_some(Fault::Unclosed { line }));
                    cnf.clauses.push(line, literals)?;
                }
                Item::Comment(["nqueens", "encoding", flags @ ..]) => {
                    cnf.says_unique = flags.contains(&"unique")
                }
                Item::Comment(_) | Item::Trailer => {}
            }
            Ok(())
        })?;
        let right = [cnf.declared.max(cnf.highest() as u128), cnf.clauses.len() as u128];
        if right != [cnf.declared, header.1] {
            cnf.faults.insert(
                0,
                Fault::Header { line: header.0, declared: [cnf.declared, header.1], right },
            );
        }
        Ok(cnf)
    }

    pub(super) fn highest(&self) -> usize {
        self.used.maximum().unwrap_or(0)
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
