//! The one blocking loop: solve, pass the model on, forbid it, and solve again.
//!
//! A board has a queen in every row, so no other board has all its queens. The clause "one of
//! these queens is absent" therefore rules out that board and no other, whatever the auxiliary
//! variables do, and "unsatisfiable" means that every board has been seen.

use super::varisat::{SolveResult, Varisat, Watch};
use crate::decode::Decoder;
use crate::encode::{Encoding, board::Board, clauses::Clauses};
use crate::problem::{Lit, Sink};
use crate::runtime::{Context, Flow};
use crate::{Problem, Result};

/// Takes a model, as its true square variables in ascending order.
pub(crate) type OnModel<'a> = dyn FnMut(&[Lit]) -> Result<Flow> + 'a;

/// How one run of a solver ended.
pub(crate) enum Run {
    /// It gave one model or more, and there may be others.
    Models,
    /// There is no further model.
    Exhausted,
    /// No more models were wanted, or its budget ran out.
    Stopped,
}

/// varisat, or another program.
pub(crate) trait Solver: Clauses {
    fn run(&mut self, on_model: &mut OnModel) -> Result<Run>;
}

impl Solver for Varisat<'_> {
    fn run(&mut self, on_model: &mut OnModel) -> Result<Run> {
        Ok(match self.solve(&[])? {
            SolveResult::Model(model) if on_model(model)?.is_continue() => Run::Models,
            SolveResult::Unsatisfiable => Run::Exhausted,
            SolveResult::Model(_) | SolveResult::OutOfBudget => Run::Stopped,
        })
    }
}

/// Visits every model once. It continues only if the solver found that there are no more.
pub(crate) fn each_model(solver: &mut impl Solver, visit: &mut OnModel) -> Result<Flow> {
    // The clauses that block the last run's models, each closed by 0 as in DIMACS.
    let mut blocking: Vec<Lit> = Vec::new();
    loop {
        let run = solver.run(&mut |model| {
            blocking.extend(model.iter().map(|&queen| -queen).chain([0]));
            visit(model)
        })?;
        match run {
            Run::Exhausted => return Ok(Flow::Continue(())),
            Run::Stopped => return Ok(Flow::Break(())),
            Run::Models => {}
        }
        for clause in blocking.split_inclusive(|&literal| literal == 0) {
            solver.add(&clause[..clause.len() - 1]);
        }
        blocking.clear();
    }
}

/// The whole pipeline at its plainest: encode the board, solve, and decode each model.
pub(crate) fn list_plainly(
    problem: &Problem,
    encoding: Encoding,
    context: &Context,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    let board = Board::new(problem);
    let cube = board.searchable()?;
    let mut solver = Varisat::load(&cube, encoding, Watch::of(context))?;
    let mut decoder = Decoder::new(&board);
    let flow = each_model(&mut solver, &mut |model| {
        context.stop.check()?;
        sink.board(decoder.columns(&cube, model)?)
    });
    context.record(solver.stats());
    flow
}
