//! Another program as the solver: it is run again after each reply, with more blocking clauses.

pub(crate) mod checker;
mod command;
mod failures;
mod transcript;

use super::blocking::{OnModel, Run, Solver, each_model};
use crate::encode::clauses::Clauses;
use crate::encode::{Export, Formula, board::Board, writer::append_clause};
use crate::formats::reply::{self, Count, CountKind, Ending};
use crate::formats::text;
use crate::problem::{Lit, Sink};
use crate::runtime::program::{Call, End, OUT, Process, Program, scratch_folder};
use crate::runtime::{Context, Flow, IoContext, Stats, quoted};
use crate::{Error, Problem, Remedy, Result};
use command::CNF;
pub(crate) use command::PROOF;
pub use failures::{FailedRun, FailureLog};
use rustc_hash::FxHashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
pub(crate) use transcript::Transcript;

/// Without a time limit from the caller, one run may take this long.
const PATIENCE: Duration = Duration::from_secs(600);

/// A solver's command, and what its runs have cost.
pub(crate) struct ExternalSolver {
    program: Program,
    /// The most that its runs may take together. Writing its formula is our work, and not counted.
    pub(crate) time_limit: Option<Duration>,
    purpose: Purpose,
    /// A file that has the formula, with comments that the first run is to get too.
    pub(crate) file: Option<PathBuf>,
    pub(crate) time: Duration,
    /// The time that it took to make and write its formulas.
    pub(crate) encode_time: Duration,
    /// The sum of those that its runs reported.
    pub(crate) conflicts: Option<u64>,
    /// The counts that it gave beside models, each with the boards that were blocked by then added.
    pub(crate) counts: Vec<Count>,
    pub(crate) last_run: Option<Transcript>,
}

/// What a solver is run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Its boards are wanted.
    Boards,
    /// It is checked as fully as can be, so a count stands in for the models only if it prints none.
    Crosscheck,
    /// It is timed, so a count may stand in for the models that it does not print.
    Contest,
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
    pub(crate) fn new(command: &str, purpose: Purpose) -> Result<ExternalSolver> {
        Ok(ExternalSolver {
            program: command::complete(command)?,
            time_limit: None,
            purpose,
            file: None,
            time: Duration::ZERO,
            encode_time: Duration::ZERO,
            conflicts: None,
            counts: vec![],
            last_run: None,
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
        let started = Instant::now();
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
        runs.solver.encode_time += started.elapsed();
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
        let folder = scratch_folder().context("cannot make a temporary folder")?;
        let formula = folder.path().join("formula.cnf");
        self.write_formula(&formula).context("cannot write the solver's formula")?;
        let proof = folder.path().join("proof.drat");
        let stop = &self.context.stop;
        let is_patient = self.solver.time_limit.is_none() && !stop.has_deadline();
        let time_limit = match self.solver.time_limit {
            Some(limit) => limit.saturating_sub(self.solver.time),
            None if is_patient => PATIENCE,
            None => Duration::MAX,
        };
        let values = &[(CNF, formula.as_os_str()), (PROOF, proof.as_os_str())];
        let call = Call { time_limit, ..Call::new(values) };
        let mut process = self.solver.program.start(call, stop)?;
        self.context.record(Stats { solver_calls: 1, ..Stats::default() });
        let mut has_models = false;
        let mut run = self.read_reply(&mut process, &mut |model| {
            has_models = true;
            on_model(model)
        });
        self.solver.time += process.time();
        // A solver under test is left to print its statistics, or to crash.
        if self.solver.purpose != Purpose::Boards {
            process.linger();
            if run.is_ok() && process.has_crashed() {
                run = Err(process.no_verdict("it crashed"));
            }
            if let Some(conflicts) = transcript::conflicts(&process.last_output()) {
                self.solver.conflicts =
                    Some(self.solver.conflicts.unwrap_or(0).saturating_add(conflicts));
            }
        }
        self.solver.last_run = Some(Transcript {
            program: self.solver.program.clone(),
            formula,
            blocked_boards: self.blocked_boards(),
            proof: self.solver.program.has(PROOF).then_some(proof),
            streams: process.files(),
            has_models,
            has_free_auxiliaries: self.formula.has_free_auxiliaries(),
            _folder: folder,
        });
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
    fn blocked_boards(&self) -> u64 {
        self.clauses - self.formula.clause_count()
    }

    fn write_formula(&mut self, path: &Path) -> io::Result<()> {
        let started = Instant::now();
        let mut file = BufWriter::new(File::create(path)?);
        match self.solver.file.take() {
            // Solvers know only ASCII and line feeds, and some write to their arguments.
            Some(given) => {
                for line in text::lines(text::stream(File::open(given)?)) {
                    writeln!(file, "{}", line?)?;
                }
            }
            None => {
                writeln!(file, "p cnf {} {}", self.formula.variables(), self.clauses)?;
                file.write_all(&self.text)?;
            }
        }
        file.flush()?;
        self.solver.encode_time += started.elapsed();
        Ok(())
    }

    /// Reads the reply as it is written, so an enumerating solver can be stopped early.
    fn read_reply(&mut self, process: &mut Process, on_model: &mut OnModel) -> Result<Run> {
        let mut taken: Result<Flow> = Ok(Flow::Continue(()));
        let mut in_this_run: FxHashSet<Vec<Lit>> = FxHashSet::default();
        let ending = reply::read(&mut *process, self.formula.cube.open.len(), |model| {
            self.context.record(Stats { models: 1, ..Stats::default() });
            let board = self.formula.board(&model.true_squares);
            let valid = board.map_err(|breach| Error::Wrong(format!("in its model, {breach}")));
            valid.and_then(|_| self.formula.confirm(model))?;
            if self.formula.has_free_auxiliaries()
                && !in_this_run.insert(model.true_squares.clone())
            {
                return Ok(());
            }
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
        let Some(claim) = self.claim_of(&ending, process)? else {
            if let Some(count) = ending.count {
                let value = count.value.saturating_add(self.blocked_boards().into());
                self.solver.counts.push(Count { value, ..count });
            }
            self.has_given_models = true;
            return Ok(Run::Models);
        };
        self.claim = claim;
        Ok(Run::Exhausted)
    }

    /// `None` if the run gave models and claims nothing more.
    fn claim_of(&self, ending: &Ending, process: &Process) -> Result<Option<Claim>> {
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
        if let Some(Count { value, kind: CountKind::Listed | CountKind::Counted }) = ending.count
            && value < ending.models.into()
        {
            return Err(wrong(format!("it counts {value} models, but gives {}", ending.models)));
        }
        // A quiet solver counts models that it does not print.
        let all_printed = ending.count.is_none_or(|count| count.value <= ending.models.into());
        let takes_count = match self.solver.purpose {
            Purpose::Boards => false,
            Purpose::Crosscheck => ending.models == 0,
            Purpose::Contest => true,
        };
        match ending.count {
            _ if ending.exhausted && all_printed => Ok(Some(Claim::Exhausted)),
            Some(count) if takes_count && !self.has_given_models => Ok(Some(Claim::Count(count))),
            _ if ending.models == 0 => Err(process.no_verdict("it printed no model")),
            _ => Ok(None),
        }
    }
}
