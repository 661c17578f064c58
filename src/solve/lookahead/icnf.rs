//! Writes a formula with the splitter's cubes, as iCNF, for cube-and-conquer with other solvers.

use super::split::Task;
use crate::encode::clauses::Clauses;
use crate::encode::writer::Writer;
use crate::encode::{Export, Formula};
use crate::problem::Lit;
use crate::run::{counted, limits};
use crate::{Error, Problem, Remedy, Result, Square};
use std::collections::VecDeque;
use std::io::Write;

impl Export {
    /// Writes the formula as iCNF, with at least `cubes` cubes, and says how many. They are
    /// disjoint, and every solution is in one. If given queens attack each other, there is one cube.
    pub fn write_cubes(&self, problem: &Problem, cubes: usize, out: impl Write) -> Result<usize> {
        if !(1..=limits::EXPORTED_CUBES).contains(&cubes) {
            return Err(Error::Limit(format!(
                "an export has from 1 to {} cubes",
                limits::EXPORTED_CUBES
            )));
        }
        let formula = self.formula(problem)?;
        if formula.cube.open.len() > limits::COMPARED_SQUARES {
            return Err(crate::problem::too_many_squares(
                "splitting into cubes",
                limits::COMPARED_SQUARES,
                Remedy::SmallerBoard,
            ));
        }
        let wanted = if problem.clash().is_some() { 1 } else { cubes };
        let (cubes, mut writer) = (cut(&formula, wanted)?, Writer::new(out));
        let squares = formula.cube.open.len();
        writer.prefix(&format!(
            "c n = {}; the first {squares} variables are the open squares, row by row.\np inccnf\n",
            problem.size()
        ));
        self.write_clauses(&formula, &mut writer)?;
        for cube in &cubes {
            writer.prefix("a ");
            writer.add(cube);
        }
        writer.finish().map(|()| cubes.len())
    }
}

fn cut(formula: &Formula, wanted: usize) -> Result<VecDeque<Vec<Lit>>> {
    let (mut open, mut whole, mut refuted): (VecDeque<Vec<Square>>, Vec<_>, Vec<_>) =
        ([vec![]].into(), vec![], vec![]);
    while open.len() + whole.len() < wanted
        && let Some(queens) = open.pop_front()
    {
        formula.stop.check()?;
        let mut cube = formula.cube.clone();
        queens.iter().for_each(|&queen| cube.place(queen));
        match Task::choices(cube)? {
            None => whole.push(queens),
            Some(choices) if choices.is_empty() => refuted.push(queens),
            Some(choices) => {
                open.extend(choices.into_iter().map(|queen| [&queens[..], &[queen]].concat()))
            }
        }
        refuted.truncate(wanted);
    }
    // A small tree has too few live leaves, so dead ones stay, and then cubes are split on variables.
    refuted.truncate(wanted.saturating_sub(open.len() + whole.len()));
    let literals = |queens: Vec<Square>| {
        queens.into_iter().filter_map(|queen| formula.variable(queen)).collect()
    };
    let mut cubes: VecDeque<Vec<Lit>> =
        open.into_iter().chain(whole).chain(refuted).map(literals).collect();
    let mut full = Vec::new();
    while cubes.len() + full.len() < wanted {
        let too_small = || {
            Error::Input(format!(
                "this formula is too small for more than {}",
                counted(full.len(), "cube")
            ))
        };
        let cube = cubes.pop_front().ok_or_else(too_small)?;
        match (1..=formula.cube.open.len() as Lit)
            .find(|variable| cube.iter().all(|literal| literal.abs() != *variable))
        {
            Some(variable) => {
                cubes.extend([variable, -variable].map(|literal| [&cube[..], &[literal]].concat()))
            }
            None => full.push(cube),
        }
    }
    cubes.extend(full);
    Ok(cubes)
}
