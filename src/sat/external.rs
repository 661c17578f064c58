//! Another program as the solver: it is run again after each reply, with more blocking clauses.

use super::blocking::{OnModel, Run, Solver, each_model};
use crate::encode::clauses::Clauses;
use crate::encode::{Export, Formula, board::Board, writer::append_clause};
use crate::formats::reply::{self, Count, Ending};
use crate::problem::{Lit, Sink};
use crate::runtime::program::{Call, End, OUT, Process, Program, SCRATCH_PREFIX};
use crate::runtime::{Context, Flow, IoContext, Stats, quoted};
use crate::{Error, Problem, Remedy, Result};
use rustc_hash::FxHashSet;
use std::{io::Write, path::PathBuf, time::Duration};

/// Stands for the formula's file.
const CNF: &str = "{cnf}";
/// Without a time limit from the caller, one run may take this long.
const PATIENCE: Duration = Duration::from_secs(600);
/// Solvers whose names start so write models only to a file, named by their second argument.
const RESULT_FILE_SOLVERS: [&str; 5] =
    ["minisat", "glucose", "bc_minisat_all", "nbc_minisat_all", "bdd_minisat_all"];
/// Glucose's parallel sibling writes no such file, and prints a model only when asked to.
const SYRUPS: [&str; 2] = ["glucose-syrup", "glucose_syrup"];

/// A solver's command, and the time that it has used.
pub(crate) struct ExternalSolver {
    program: Program,
    /// The most that its runs may take together. Writing its formula is our work, and not counted.
    pub(crate) time_limit: Option<Duration>,
    /// Whether a count may stand in for the models.
    pub(crate) may_count: bool,
    /// A file that has the formula, for the first run to get as it is.
    pub(crate) file: Option<PathBuf>,
    pub(crate) time: Duration,
}

/// How a listing ended. The caller has to check any claim.
pub(crate) enum Claim {
    /// No more boards were wanted.
    Nothing,
    /// There are no further boards.
    Exhausted,
    /// It ended well with no model and no status, as some enumerators do when they find none. Since
    /// that may also be a failure, this is the error for it if there are further boards.
    Silence(Error),
    /// The formula has this many models.
    Count(Count),
}

impl ExternalSolver {
    /// Adds what `command` lacks for the solver to read our formula and give its models.
    pub(crate) fn new(command: &str) -> Result<ExternalSolver> {
        let mut program = Program::new("solver", command)?;
        let is_named = |names: &[&str]| names.iter().any(|name| program.name().starts_with(name));
        let is_syrup = is_named(&SYRUPS);
        let wants_result = is_named(&RESULT_FILE_SOLVERS) && !is_syrup && !program.has(CNF);
        if is_syrup {
            program.ensure("-model");
        }
        if wants_result {
            program.ensure(OUT);
            let result = program.words.iter().position(|word| word == OUT);
            program.words.insert(result.unwrap_or(program.words.len()), CNF.into());
        }
        program.ensure(CNF);
        Ok(ExternalSolver {
            program,
            time_limit: None,
            may_count: false,
            file: None,
            time: Duration::ZERO,
        })
    }

    /// Lists the boards of the solver's models, each judged by the rules, until it has no more.
    pub(crate) fn list(
        &mut self,
        problem: &Problem,
        export: &Export,
        context: &Context,
        sink: &mut dyn Sink,
    ) -> Result<Claim> {
        Board::new(problem).searchable()?;
        let formula = export.clone().stop(context.stop.clone()).formula(problem)?;
        let variables = formula.variables();
        let mut runs = Runs {
            solver: self,
            context,
            formula: &formula,
            clauses: 0,
            text: vec![],
            has_given_models: false,
            claim: Claim::Nothing,
        };
        formula.clauses(|clause| runs.add(clause))?;
        context.record(Stats { variables, clauses: runs.clauses, cubes: 1, ..Stats::default() });
        let mut seen: FxHashSet<Vec<Lit>> = FxHashSet::default();
        let _as_the_claim_says = each_model(&mut runs, &mut |model| {
            let board = formula.board(model)?;
            if !seen.insert(model.to_vec()) {
                let cause = format!("it gave the board {board} again, against its blocking clause");
                return Err(wrong(cause));
            }
            sink.board(board.columns())
        })?;
        Ok(runs.claim)
    }
}

fn wrong(cause: String) -> Error {
    Error::Wrong(format!("the solver is wrong: {cause}"))
}

/// The runs of a solver on one growing formula.
struct Runs<'a> {
    solver: &'a mut ExternalSolver,
    context: &'a Context,
    formula: &'a Formula,
    clauses: u64,
    text: Vec<u8>,
    has_given_models: bool,
    claim: Claim,
}

impl Clauses for Runs<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.clauses += 1;
        append_clause(&mut self.text, clause.iter().copied());
    }
}

impl Solver for Runs<'_> {
    fn run(&mut self, on_model: &mut OnModel) -> Result<Run> {
        let given = self.solver.file.take();
        let written = given.is_none().then(|| self.write_formula()).transpose();
        let written = written.context("cannot write the solver's formula")?;
        let formula = given.as_deref().or(written.as_deref()).unwrap_or("".as_ref());
        let stop = &self.context.stop;
        let is_patient = self.solver.time_limit.is_none() && !stop.has_deadline();
        let time_limit = match self.solver.time_limit {
            Some(limit) => limit.saturating_sub(self.solver.time),
            None if is_patient => PATIENCE,
            None => Duration::MAX,
        };
        let values = &[(CNF, formula.as_os_str())];
        let call = Call { time_limit, ..Call::new(values) };
        let mut process = self.solver.program.start(call, stop)?;
        self.context.record(Stats { solver_calls: 1, ..Stats::default() });
        let run = self.read_reply(&mut process, on_model);
        self.solver.time += process.time();
        match run {
            Err(Error::TimedOut) if is_patient => {
                Err(Error::Incomplete(Remedy::LongerTime.after(format_args!(
                    "{} gave no verdict in {} s",
                    quoted(&self.solver.program.words[0]),
                    PATIENCE.as_secs()
                ))))
            }
            run => run,
        }
    }
}

impl Runs<'_> {
    fn write_formula(&self) -> std::io::Result<tempfile::TempPath> {
        let mut file = tempfile::Builder::new().prefix(SCRATCH_PREFIX).suffix(".cnf").tempfile()?;
        writeln!(file, "p cnf {} {}", self.formula.variables(), self.clauses)?;
        file.write_all(&self.text)?;
        Ok(file.into_temp_path())
    }

    /// Reads the reply as it is written, so an enumerating solver can be stopped early.
    fn read_reply(&mut self, process: &mut Process, on_model: &mut OnModel) -> Result<Run> {
        let mut taken: Result<Flow> = Ok(Flow::Continue(()));
        let ending = reply::read(&mut *process, self.formula.cube.open.len(), |model| {
            self.context.record(Stats { models: 1, ..Stats::default() });
            let board = self.formula.board(&model.true_squares);
            let valid = board.map_err(|breach| Error::Wrong(format!("in its model, {breach}")));
            valid.and_then(|_| self.formula.confirm(model))?;
            taken = on_model(&model.true_squares);
            if matches!(taken, Ok(Flow::Continue(()))) { Ok(()) } else { Err(Error::Interrupted) }
        });
        if taken?.is_break() {
            return Ok(Run::Stopped);
        }
        // A false model counts however the run ends.
        if let Err(Error::Wrong(cause)) = ending {
            return Err(wrong(cause));
        }
        process.check()?;
        let ending = ending
            .map_err(|error| process.no_verdict(&format!("its reply is unreadable: {error}")))?;
        let Some(claim) = self.claim_of(ending, process)? else {
            self.has_given_models = true;
            return Ok(Run::Models);
        };
        self.claim = claim;
        Ok(Run::Exhausted)
    }

    /// `None` if the run gave models and claims nothing more.
    fn claim_of(&self, ending: Ending, process: &Process) -> Result<Option<Claim>> {
        if let Some(why) = &ending.cut_off {
            let ended_well =
                matches!(process.end(), Some(End::Exited(it)) if matches!(it.code(), Some(0 | 20)));
            let opened_result = self.solver.program.has(OUT) && process.answer().is_some();
            let failure = process.no_verdict(why);
            if ending.is_silent && ended_well && (self.has_given_models || opened_result) {
                return Ok(Some(Claim::Silence(failure)));
            }
            return Err(failure);
        }
        // A quiet solver counts models that it does not print.
        let all_printed = ending.count.is_none_or(|count| count.value <= ending.models.into());
        match ending.count {
            _ if ending.exhausted && all_printed => Ok(Some(Claim::Exhausted)),
            Some(count) if self.solver.may_count && !self.has_given_models => {
                Ok(Some(Claim::Count(count)))
            }
            _ if ending.models == 0 => Err(process.no_verdict("it printed no model")),
            _ => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_solvers_get_the_arguments_that_they_need() {
        for (command, completed) in [
            ("cadical -q", "cadical -q {cnf}"),
            ("/bin/minisat2", "/bin/minisat2 {cnf} {out}"),
            ("glucose {out}", "glucose {cnf} {out}"),
            ("minisat {cnf} /dev/stdout", "minisat {cnf} /dev/stdout"),
            ("bc_minisat_all_release", "bc_minisat_all_release {cnf} {out}"),
            ("glucose-syrup", "glucose-syrup -model {cnf}"),
            ("glucose-syrup -model", "glucose-syrup -model {cnf}"),
        ] {
            assert_eq!(ExternalSolver::new(command).unwrap().program.words.join(" "), completed);
        }
    }
}
