//! An external solver as an engine: a run for each model, with blocking clauses between runs.

mod process;

use crate::control::{Control, Stats};
use crate::error::{IoContext, counted};
use crate::judge::truth;
use crate::sat::board::{Board, Cube};
use crate::sat::{dimacs, encode::Encoding, engine, reply};
use crate::solution::Sink;
use crate::{Amo, Error, Problem, Result, rules};
use itertools::Itertools;
use process::Program;
use rustc_hash::FxHashSet;
use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;

const CANNOT_WRITE: &str = "cannot write the solver's formula";

/// Trusts nothing: each model is judged, and the final "unsatisfiable" is put to the oracle.
pub(crate) fn list(
    problem: &Problem,
    command: &str,
    amo: Amo,
    control: &Control,
    sink: &mut Sink,
) -> Result<ControlFlow<()>> {
    let (flow, found) = list_unchecked_end(problem, command, amo, control, sink)?;
    if flow.is_continue() {
        let boards = counted(found, "board");
        match truth::count(problem, false, control)? {
            Some(count) if count == found as u128 => {}
            Some(count) => {
                return Err(Error::Wrong(format!(
                    "the solver is wrong: it says unsatisfiable after {boards}, but the oracle counts {count}"
                )));
            }
            None => {
                return Err(Error::Incomplete(format!(
                    "the solver says unsatisfiable after {boards}; that is unverified, as the oracle would take too long"
                )));
            }
        }
    }
    Ok(flow)
}

/// Lists judged models until the solver says that there are no more, and tells how many it gave.
pub(crate) fn list_unchecked_end(
    problem: &Problem,
    command: &str,
    amo: Amo,
    control: &Control,
    sink: &mut Sink,
) -> Result<(ControlFlow<()>, usize)> {
    let program = Program::new(command)?;
    let cube = engine::searchable(&Board::new(problem))?;
    let encoding = Encoding { amo, implied: true, lean: false };
    encoding.admit(encoding.size(&cube, &[]).clauses)?;
    let mut clauses: Vec<u8> = Vec::new();
    let size = encoding.write(
        &cube,
        &[],
        &mut |clause: &[i32]| dimacs::append_clause(&mut clauses, clause.iter().copied()),
        &control.stop,
    )?;
    control.monitor.record(Stats {
        variables: size.variables as u64,
        clauses: size.clauses as u64,
        cubes: 1,
        ..Stats::default()
    });
    let mut seen: FxHashSet<Vec<i32>> = FxHashSet::default();
    loop {
        let mut cnf = File::create(program.formula_path()).context(CANNOT_WRITE)?;
        writeln!(cnf, "p cnf {} {}", size.variables, size.clauses + seen.len() as u128)
            .and_then(|()| cnf.write_all(&clauses))
            .context(CANNOT_WRITE)?;
        let run = program.run(&control.stop)?;
        let mut models: Vec<Vec<i32>> = Vec::new();
        let ending = reply::read(&run.reply, cube.open.len(), |model| {
            models.push(model.true_squares.clone());
            Ok(())
        });
        let ending =
            ending.map_err(|error| run.no_verdict(&format!("its reply is unreadable: {error}")))?;
        control.monitor.record(Stats {
            solver_calls: 1,
            models: models.len() as u64,
            ..Stats::default()
        });
        // A quiet solver counts models that it does not print.
        let exhausted = ending.exhausted && ending.count <= Some(models.len() as u128);
        if let Some(why) = ending
            .cut_off
            .as_deref()
            .or((models.is_empty() && !exhausted).then_some("it printed no model"))
        {
            return Err(run.no_verdict(why));
        }
        for model in models {
            let columns = judge(problem, &cube, &model)?;
            dimacs::append_clause(&mut clauses, model.iter().map(|&variable| -variable));
            if !seen.insert(model) {
                return Err(Error::Wrong(format!(
                    "the solver is wrong: it gave the board {} again, against its blocking clause",
                    columns.iter().format(" ")
                )));
            }
            if sink(&columns)?.is_break() {
                return Ok((ControlFlow::Break(()), seen.len()));
            }
        }
        if exhausted {
            return Ok((ControlFlow::Continue(()), seen.len()));
        }
    }
}

fn judge(problem: &Problem, cube: &Cube, model: &[i32]) -> Result<Vec<u32>> {
    let queens = problem
        .queens()
        .iter()
        .copied()
        .chain(model.iter().map(|&variable| cube.square(variable)))
        .collect_vec();
    rules::judge_queens(problem, &queens)
        .map_err(|fault| Error::Wrong(format!("the solver is wrong: in its model, {fault}")))
}
