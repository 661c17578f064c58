//! Another program as the solver: it is run again after each reply, with more blocking clauses.

mod process;

use super::blocking::{OnModel, Run, Solver, each_model};
use crate::encode::clauses::Clauses;
use crate::encode::{Encoding, Export, export::append_clause};
use crate::problem::{Lit, Sink};
use crate::read::reply;
use crate::run::{Control, Flow, IoContext, Stats};
use crate::{Error, Problem, Result};
pub(crate) use process::Program;
use rustc_hash::FxHashSet;
use std::{fs::File, io::Write};

/// Lists the boards of the solver's models, each judged by the rules, until the solver says that
/// there are no more. The caller has to check that claim.
pub(crate) fn list(
    problem: &Problem,
    program: &Program,
    encoding: Encoding,
    control: &Control,
    sink: &mut Sink,
) -> Result<Flow> {
    let squares = crate::encode::board::Board::new(problem).searchable()?.open.len();
    let formula = Export::with(encoding).stop(control.stop.clone()).formula(problem)?;
    let variables = formula.variables();
    let mut solver = External { program, control, squares, variables, clauses: 0, text: vec![] };
    formula.clauses(|clause| solver.add(clause))?;
    control.record(Stats { variables, clauses: solver.clauses, cubes: 1, ..Stats::default() });
    let mut seen: FxHashSet<Vec<Lit>> = FxHashSet::default();
    each_model(&mut solver, &mut |model| {
        let wrong = |cause: String| Error::Wrong(format!("the solver is wrong: {cause}"));
        let board =
            formula.board(model).map_err(|breach| wrong(format!("in its model, {breach}")))?;
        if !seen.insert(model.to_vec()) {
            return Err(wrong(format!(
                "it gave the board {board} again, against its blocking clause"
            )));
        }
        sink(board.columns())
    })
}

struct External<'a> {
    program: &'a Program,
    control: &'a Control,
    squares: usize,
    variables: u64,
    clauses: u64,
    text: Vec<u8>,
}

impl Clauses for External<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.clauses += 1;
        append_clause(&mut self.text, clause.iter().copied());
    }
}

impl Solver for External<'_> {
    /// Reads the reply as it is written, so an enumerating solver can be stopped early.
    fn run(&mut self, on_model: &mut OnModel) -> Result<Run> {
        File::create(self.program.formula_path())
            .and_then(|mut cnf| {
                writeln!(cnf, "p cnf {} {}", self.variables, self.clauses)?;
                cnf.write_all(&self.text)
            })
            .context("cannot write the solver's formula")?;
        let mut process = self.program.start(&self.control.stop)?;
        self.control.record(Stats { solver_calls: 1, ..Stats::default() });
        let mut taken: Result<Flow> = Ok(Flow::Continue(()));
        let ending = reply::read(&mut process, self.squares, |model| {
            self.control.record(Stats { models: 1, ..Stats::default() });
            taken = on_model(&model.true_squares);
            if matches!(taken, Ok(Flow::Continue(()))) { Ok(()) } else { Err(Error::Interrupted) }
        });
        if taken?.is_break() {
            return Ok(Run::Stopped);
        }
        process.check()?;
        let ending = ending
            .map_err(|error| process.no_verdict(&format!("its reply is unreadable: {error}")))?;
        // A quiet solver counts models that it does not print.
        let all_printed = ending.count.is_none_or(|count| count.value <= ending.models.into());
        match ending.cut_off {
            Some(why) => Err(process.no_verdict(&why)),
            None if ending.exhausted && all_printed => Ok(Run::Exhausted),
            None if ending.models == 0 => Err(process.no_verdict("it printed no model")),
            None => Ok(Run::Models),
        }
    }
}
