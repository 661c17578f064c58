//! Writes a formula with the splitter's cubes, as iCNF, for cube-and-conquer with other solvers.

use super::split::{Split, Task};
use crate::encode::clauses::Clauses;
use crate::encode::writer::Writer;
use crate::encode::{Export, Formula};
use crate::problem::Lit;
use crate::runtime::{counted, limits};
use crate::{Error, Problem, Remedy, Result, Square};
use std::collections::VecDeque;
use std::io::Write;

impl Export {
    /// Writes the formula as iCNF, with at least `cubes` cubes, and says how many. They are
    /// disjoint, and every solution is in one. If given queens attack each other, there is one
    /// cube.
    pub fn write_cubes(&self, problem: &Problem, cubes: usize, out: impl Write) -> Result<usize> {
        if !(1..=limits::EXPORTED_CUBES).contains(&cubes) {
            return Err(Error::limit(format!(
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
        let cubes = cut_on_variables(&formula, cut_on_lines(&formula, wanted)?, wanted)?;
        let mut writer = Writer::new(out);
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

/// Follows the splitter's tree, level by level, until it has `wanted` live cubes or ends.
fn cut_on_lines(formula: &Formula, wanted: usize) -> Result<VecDeque<Vec<Lit>>> {
    // Each cube is the queens that lead to it.
    let mut open: VecDeque<Vec<Square>> = [vec![]].into();
    let mut leaves = Vec::new();
    let mut refuted = Vec::new();
    while open.len() + leaves.len() < wanted
        && let Some(queens) = open.pop_front()
    {
        formula.stop.check()?;
        let mut cube = formula.cube.clone();
        for &queen in &queens {
            cube.place(queen);
        }
        match Task::first_split(cube)? {
            Split::NothingToChoose => leaves.push(queens),
            Split::Refuted => refuted.push(queens),
            Split::Branches(choices) => {
                open.extend(choices.into_iter().map(|queen| [&queens[..], &[queen]].concat()))
            }
        }
        refuted.truncate(wanted);
    }
    // A small tree has too few live leaves, so dead ones make up the number.
    refuted.truncate(wanted.saturating_sub(open.len() + leaves.len()));
    let literals = |queens: Vec<Square>| {
        queens.into_iter().filter_map(|queen| formula.variable(queen)).collect()
    };
    Ok(open.into_iter().chain(leaves).chain(refuted).map(literals).collect())
}

/// If `cubes` are still too few, splits them on one variable after another.
fn cut_on_variables(
    formula: &Formula,
    mut cubes: VecDeque<Vec<Lit>>,
    wanted: usize,
) -> Result<VecDeque<Vec<Lit>>> {
    let mut full = Vec::new();
    while cubes.len() + full.len() < wanted {
        let Some(cube) = cubes.pop_front() else {
            let most = counted(full.len(), "cube");
            return Err(Error::input(format!("this formula is too small for more than {most}")));
        };
        let is_free = |&variable: &Lit| cube.iter().all(|literal| literal.abs() != variable);
        match (1..=formula.cube.open.len() as Lit).find(is_free) {
            Some(variable) => {
                cubes.extend([variable, -variable].map(|literal| [&cube[..], &[literal]].concat()))
            }
            None => full.push(cube),
        }
    }
    cubes.extend(full);
    Ok(cubes)
}
