//! Searches with a recorder, and so proves that a problem has no boards but those found.
//!
//! The complete searches race as they do for a count, and each writes a draft of its own. The draft
//! of the first to end is the proof. So a proof costs only its writing, and no second search.
//! Symmetry is not used, because a checker could not follow it.

mod drat;
mod limits;
mod sums;
#[cfg(test)]
mod tests;
pub(crate) mod veripb;

use super::job::{First, Job, Tuning};
use super::lp::search::Order;
use super::portfolio::plan::Plan;
use super::portfolio::race::{self, Entry, Keeper, Race};
use super::recorder::{Recorder, Step};
use super::tree::Tree;
use super::tree::leaves::{Batch, Goal};
use super::tree::scope::{Scope, Strategy};
use crate::encode::{board::Board, cube::Cube};
use crate::runtime::schedule::{Schedule, Turn, Weight};
use crate::runtime::{Context, Flow};
use crate::{Amo, Error, Result};
use drat::Drat;
use veripb::Veripb;

/// Where one search puts what it finds, in order.
pub(crate) trait Draft {
    fn add_proof(&mut self, text: &[u8]) -> Result<()>;

    /// The board is not yet judged.
    fn add_board(&mut self, columns: &[u32]) -> Result<()>;
}

/// What is to be proved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// That these are all the boards, by lookahead, in DRAT. The proof refutes the implied pairwise
    /// formula with a blocking clause for each board.
    AllInDrat,
    /// Every board, by any method, for VeriPB. The proof refutes the OPB formula with each board ruled
    /// out.
    AllInVeripb,
    /// That there is no board, for VeriPB. The first board ends the search.
    NoneInVeripb,
}

/// How a search for a proof ended.
pub(crate) enum Ending<D> {
    Proved(D),
    /// There was to be no board, and here is one.
    Board(Vec<u32>),
}

/// `whole` has the open squares of `board`.
pub(crate) fn prove<D: Draft>(
    board: &Board,
    whole: &Cube,
    aim: Aim,
    context: &Context,
    new_draft: &dyn Fn() -> Result<D>,
) -> Result<Ending<D>> {
    let recorder: &dyn Recorder = match aim {
        Aim::AllInDrat => &Drat { whole },
        Aim::AllInVeripb | Aim::NoneInVeripb => &Veripb::new(whole, aim == Aim::NoneInVeripb),
    };
    // A lemma about an auxiliary variable would mean nothing to the checker.
    let tuning = Tuning { amo: Amo::Pairwise, cube_squares: None };
    let job = Job { recorder: Some(recorder), tuning, ..Job::new(board, context) };
    let prover = Prover { job, whole, aim, recorder, new_draft };
    if aim == Aim::AllInDrat {
        return prover.by_lookahead();
    }
    match Plan::new(job, whole)? {
        Some(plan) => prover.by_race(&plan),
        // The bound refutes the board at once, so this search ends at its root.
        None => prover.alone(Tree::by_bound(job, Goal::List, whole, Order::SquaresFirst, 0)),
    }
}

struct Prover<'a, D> {
    job: Job<'a>,
    whole: &'a Cube,
    aim: Aim,
    recorder: &'a dyn Recorder,
    new_draft: &'a dyn Fn() -> Result<D>,
}

impl<'a, D: Draft> Prover<'a, D> {
    fn by_race(&self, plan: &Plan) -> Result<Ending<D>> {
        let searches = plan.searches(self.job, Goal::List, self.whole, Scope::default());
        let race = Race::new(self.job, &searches, Scope::default());
        let mut schedule = self.drafting(&race, searches);
        let aim = self.aim;
        let unrecorded = Job::new(self.job.board, self.job.context);
        plan.add_heuristics(&mut schedule, &race, unrecorded, self.whole, 0, move |first| {
            match first {
                First::Board(_) if aim == Aim::AllInVeripb => Turn::Retired,
                First::Board(columns) => Turn::Settled(Some(Ending::Board(columns))),
                First::Impossible => Turn::Settled(None),
            }
        });
        match schedule.finish(&self.job.context.stop)?.flatten() {
            Some(ending) => Ok(ending),
            // One solver has refuted the whole board, and left no proof. It takes part only on a
            // board too large to split, which lookahead hands to one solver as well.
            None => self.by_lookahead(),
        }
    }

    fn by_lookahead(&self) -> Result<Ending<D>> {
        self.alone(Tree::by_lookahead(self.job, Goal::List, vec![self.whole.clone()]))
    }

    fn alone(&self, search: Tree<'a>) -> Result<Ending<D>> {
        let alone = vec![(search, Weight::of(1))];
        let schedule = self.drafting(&Race::new(self.job, &alone, Scope::default()), alone);
        let ending = schedule.finish(&self.job.context.stop)?.flatten();
        ending.ok_or_else(|| Error::Internal("the only search of a proof gave up".into()))
    }

    fn drafting(
        &self,
        race: &race::Shared<'a>,
        searches: Vec<Entry<'a>>,
    ) -> Schedule<'_, Option<Ending<D>>> {
        race::keeping(race, searches, |search| Drafter {
            prover: self,
            strategy: search.strategy,
            draft: None,
            unwanted_board: None,
        })
    }
}

/// Writes one search's draft.
struct Drafter<'a, D> {
    prover: &'a Prover<'a, D>,
    strategy: Strategy,
    /// Made at the search's first turn, which may never come.
    draft: Option<D>,
    unwanted_board: Option<Vec<u32>>,
}

impl<D: Draft> Drafter<'_, D> {
    fn add_step(&self, step: Step, draft: &mut D) -> Result<()> {
        let mut text = Vec::new();
        self.prover.recorder.record(step, &mut text);
        draft.add_proof(&text)
    }

    fn take_draft(&mut self) -> Result<D> {
        if let Some(draft) = self.draft.take() {
            return Ok(draft);
        }
        let mut draft = (self.prover.new_draft)()?;
        let uses_bound = self.strategy != Strategy::Lookahead;
        let uses_colours = uses_bound && self.strategy != Strategy::Lp(Order::SquaresFirst);
        self.add_step(Step::Begin { uses_bound, uses_colours }, &mut draft)?;
        Ok(draft)
    }
}

impl<D: Draft> Keeper for Drafter<'_, D> {
    type Output = Option<Ending<D>>;

    fn keep(&mut self, batch: &Batch) -> Result<Flow> {
        if let (Aim::NoneInVeripb, Some(columns)) = (self.prover.aim, batch.block.iter().next()) {
            self.unwanted_board = Some(columns.to_vec());
            return Ok(Flow::Break(()));
        }
        let draft = self.take_draft()?;
        let draft = self.draft.insert(draft);
        batch.block.iter().try_for_each(|columns| draft.add_board(columns))?;
        draft.add_proof(&batch.proof).map(Flow::Continue)
    }

    fn answer(&mut self) -> Result<Self::Output> {
        if let Some(columns) = self.unwanted_board.take() {
            return Ok(Some(Ending::Board(columns)));
        }
        let mut draft = self.take_draft()?;
        self.add_step(Step::End, &mut draft)?;
        Ok(Some(Ending::Proved(draft)))
    }
}
