//! Records a run of the textbook loop, by listening to the one encoder and the one blocking loop.

pub(crate) mod clauses;
pub(crate) mod refutation;

use crate::decode::Decoder;
use crate::encode::clauses::Clauses;
use crate::encode::{Encoding, board::Board};
use crate::problem::Lit;
use crate::runtime::{Flow, counted, limits};
use crate::sat::blocking::{OnModel, Run, Solver, each_model};
use crate::sat::varisat::{Varisat, Watch};
use crate::search::{Search, reference, sorted};
use crate::{Engine, Error, Export, Formula, Problem, Remedy, Result, Solution};
use clauses::AnnotatedClauses;
use itertools::Itertools;
use refutation::Refutation;

/// The proof that varisat may write, in bytes: some seconds of search.
const BUDGET: u64 = 100_000_000;
/// The work that the backtracker may do: likewise.
const BACKTRACKING: u64 = 3_000_000_000;

/// Everything that happened in one run of the textbook loop: encode, then solve, decode and block
/// until the formula is unsatisfiable. [`tell`](super::tell()) puts it into words.
#[derive(Debug)]
pub struct Trace {
    pub(crate) formula: Formula,
    pub(crate) clauses: AnnotatedClauses,
    pub(crate) rounds: Vec<Round>,
    pub(crate) ending: Ending,
}

impl Trace {
    /// Names its problem, as in `8 queens, 2 given`.
    pub fn title(&self) -> String {
        let problem = self.formula.problem();
        let queens = counted(problem.size(), "queen");
        match problem.queens().len() {
            0 => queens,
            given => format!("{queens}, {given} given"),
        }
    }
}

/// One model. Its board has passed the rules.
#[derive(Debug)]
pub(crate) struct Round {
    /// The true variables of squares.
    pub(crate) model: Vec<Lit>,
    pub(crate) board: Solution,
    pub(crate) blocking: Vec<Lit>,
}

#[derive(Debug)]
pub(crate) enum Ending {
    /// At the search's limit. There may be more boards.
    Stopped,
    /// Unsatisfiable after some boards, which are the backtracker's.
    Exhausted,
    /// Unsatisfiable at once, and the backtracker finds no board either.
    Unsolvable(Refutation),
}

impl Search {
    /// Runs the textbook loop in this search's encoding, for as many rounds as its limit allows.
    ///
    /// ```
    /// use nqueens_sat::trace::{TraceFormat, tell};
    /// use nqueens_sat::{Notation, Problem, Search};
    /// let trace = Search::new().trace(&Problem::new(4)?)?;
    /// assert!(tell(&trace, TraceFormat::Text, "n = 4", Notation::RowColumn).contains("unsatisfiable"));
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn trace(&self, problem: &Problem) -> Result<Trace> {
        let most_rounds =
            self.limit.map_or(usize::MAX, |limit| limit.try_into().unwrap_or(usize::MAX));
        let expected = self.backtracked_boards(problem, most_rounds)?;
        let encoding = Encoding { amo: self.tuning.amo, ..Encoding::default() };
        let formula = Export::with(encoding).formula(problem)?;
        let mut clauses = AnnotatedClauses::default();
        formula.write(&mut clauses)?;

        let varisat =
            Varisat::load(&formula.cube, encoding, Watch::of(&self.context).within(BUDGET))?;
        let mut listener = Listener { varisat, most_rounds, blocking: vec![] };
        let board = Board::new(problem);
        let mut decoder = Decoder::new(&board);
        let mut found = Vec::new();
        let flow = each_model(&mut listener, &mut |model| {
            let columns = decoder.columns(&formula.cube, model)?.to_vec();
            found.push((model.to_vec(), Solution::from_engine(problem, columns)?));
            Ok(Flow::Continue(()))
        })?;
        let round = |((model, board), blocking)| Round { model, board, blocking };
        let rounds = found.into_iter().zip(listener.blocking).map(round).collect_vec();

        let boards =
            rounds.iter().map(|round| round.board.columns().to_vec()).sorted().collect_vec();
        let ending = match flow {
            Flow::Break(()) if rounds.len() == most_rounds => Ending::Stopped,
            Flow::Break(()) => return Err(too_hard()),
            Flow::Continue(()) if Some(boards) != expected => {
                return Err(Error::Internal(
                    "the loop and the backtracker found different boards".into(),
                ));
            }
            Flow::Continue(()) if rounds.is_empty() => {
                Ending::Unsolvable(refutation::find(&formula, &clauses))
            }
            Flow::Continue(()) => Ending::Exhausted,
        };
        Ok(Trace { formula, clauses, rounds, ending })
    }

    /// The backtracker's boards, sorted, or `None` if the loop will stop before it has them all.
    /// Refuses a problem that is past the limits of a trace.
    fn backtracked_boards(
        &self,
        problem: &Problem,
        most_rounds: usize,
    ) -> Result<Option<Vec<Vec<u32>>>> {
        if problem.size() > limits::TRACED_SIZE {
            let cause = format!("a trace has a board of at most {} rows", limits::TRACED_SIZE);
            return Err(Error::Limit(Remedy::DefaultEngine.after(cause)));
        }
        if most_rounds == 0 {
            return Ok(None);
        }
        let listed = reference::within(BACKTRACKING, &self.context, |context| {
            let oracle = Search::under(context).engine(Engine::Backtrack);
            let most = most_rounds.min(limits::TRACED_ROUNDS);
            sorted::collect(&|problem, sink| oracle.list(problem, sink), problem, most)
        })?;
        let boards = listed.ok_or_else(too_hard)?;
        if boards.is_none() && most_rounds > limits::TRACED_ROUNDS {
            let cause = format!(
                "a trace has at most {} rounds, and this problem has more solutions",
                limits::TRACED_ROUNDS
            );
            return Err(Error::Limit(Remedy::FirstRounds.after(cause)));
        }
        Ok(boards.map(|boards| boards.iter().collect()))
    }
}

fn too_hard() -> Error {
    Error::Limit(Remedy::DefaultEngine.after("this problem is too hard for the textbook loop"))
}

/// Stands between the blocking loop and varisat, and keeps the clauses that the loop adds.
struct Listener<'a> {
    varisat: Varisat<'a>,
    most_rounds: usize,
    blocking: Vec<Vec<Lit>>,
}

impl Clauses for Listener<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.blocking.push(clause.to_vec());
        self.varisat.add(clause);
    }
}

impl Solver for Listener<'_> {
    fn run(&mut self, on_model: &mut OnModel) -> Result<Run> {
        if self.blocking.len() == self.most_rounds {
            return Ok(Run::Stopped);
        }
        self.varisat.run(on_model)
    }
}
