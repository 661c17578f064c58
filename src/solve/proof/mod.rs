//! Searches with a recorder, and so proves that a problem has no boards but those found.
//!
//! The complete searches race as they do for a count, and each writes a draft of its own. The draft
//! of the first to end is the proof. So a proof costs only its writing, and no second search.
//! Symmetry is not used, because a checker could not follow it.

mod drat;

use super::bound::search::Order;
use super::job::{Job, Tuning};
use super::leaves::{Batch, Goal};
use super::race::{self, Entry, Keeper, Race};
use super::recorder::{Recorder, Step};
use super::schedule::{Schedule, Weight};
use super::tree::Tree;
use crate::encode::{board::Board, cube::Cube};
use crate::run::{Control, Flow};
use crate::{Amo, Error, Result};
use drat::Drat;

/// Where one search puts what it finds, in order.
pub(crate) trait Draft {
    fn add_proof(&mut self, text: &[u8]) -> Result<()>;

    /// The board is not yet judged. If the draft breaks off, it is handed back with no whole proof.
    fn add_board(&mut self, columns: &[u32]) -> Result<Flow>;
}

/// Proves what a board's solutions are. `whole` has its open squares.
pub(crate) struct Prover<'a, D> {
    pub(crate) board: &'a Board<'a>,
    pub(crate) whole: &'a Cube,
    pub(crate) control: &'a Control,
    pub(crate) new_draft: &'a dyn Fn() -> Result<D>,
}

impl<'a, D: Draft> Prover<'a, D> {
    /// The proof refutes the implied pairwise formula with a blocking clause for each board.
    pub(crate) fn in_drat(&self) -> Result<D> {
        self.by_lookahead(&Drat { whole: self.whole })
    }

    fn job(&self, recorder: &'a dyn Recorder) -> Job<'a> {
        // A lemma about an auxiliary variable would mean nothing to the checker.
        let tuning = Tuning { amo: Amo::Pairwise, cube_squares: None };
        Job { recorder: Some(recorder), tuning, ..Job::new(self.board, self.control) }
    }

    fn by_lookahead(&self, recorder: &dyn Recorder) -> Result<D> {
        let job = self.job(recorder);
        self.alone(job, recorder, Tree::by_lookahead(job, Goal::List, vec![self.whole.clone()]))
    }

    fn alone<'b>(
        &'b self,
        job: Job<'b>,
        recorder: &'b dyn Recorder,
        search: Tree<'b>,
    ) -> Result<D> {
        let race = Race::new(job, 1);
        let drafting = self.drafting(&race, recorder, vec![(search, Weight::of(1))]);
        let draft = drafting.finish(&self.control.stop)?;
        draft.ok_or_else(|| Error::Internal("the only search of a proof gave up".into()))
    }

    fn drafting<'b>(
        &'b self,
        race: &race::Shared<'b>,
        recorder: &'b dyn Recorder,
        searches: Vec<Entry<'b>>,
    ) -> Schedule<'b, D> {
        race::keeping(race, searches, |search| Drafter {
            recorder,
            order: search.order,
            new_draft: self.new_draft,
            draft: None,
            is_broken_off: false,
        })
    }
}

/// Writes one search's draft.
struct Drafter<'a, D> {
    recorder: &'a dyn Recorder,
    order: Option<Order>,
    new_draft: &'a dyn Fn() -> Result<D>,
    /// Made at the search's first turn, which may never come.
    draft: Option<D>,
    is_broken_off: bool,
}

impl<D: Draft> Drafter<'_, D> {
    fn add_step(&self, step: Step, draft: &mut D) -> Result<()> {
        let mut text = Vec::new();
        self.recorder.record(step, &mut text);
        draft.add_proof(&text)
    }

    fn take_draft(&mut self) -> Result<D> {
        if let Some(draft) = self.draft.take() {
            return Ok(draft);
        }
        let mut draft = (self.new_draft)()?;
        let uses_bound = self.order.is_some();
        let uses_colours = self.order == Some(Order::DiagonalsFirst);
        self.add_step(Step::Begin { uses_bound, uses_colours }, &mut draft)?;
        Ok(draft)
    }
}

impl<D: Draft> Keeper for Drafter<'_, D> {
    type Answer = D;

    fn keep(&mut self, batch: &Batch) -> Result<Flow> {
        let draft = self.take_draft()?;
        let draft = self.draft.insert(draft);
        for columns in batch.iter() {
            if draft.add_board(columns)?.is_break() {
                self.is_broken_off = true;
                return Ok(Flow::Break(()));
            }
        }
        draft.add_proof(&batch.proof).map(Flow::Continue)
    }

    fn answer(&mut self) -> Result<D> {
        let mut draft = self.take_draft()?;
        if !self.is_broken_off {
            self.add_step(Step::End, &mut draft)?;
        }
        Ok(draft)
    }
}
