//! Enumerates a problem's boards and proves in DRAT that there are no others.
//!
//! After a node's decisions, unit propagation on the whole formula reproduces the node. So a lemma
//! from a cube's solver, widened by the negated decisions, follows by propagation too, as does each
//! square that lookahead closes. A node then ends with the clause of its negated decisions, and the
//! root's is the empty clause. Symmetry is not used, because a DRAT checker could not follow it.

use super::split::{Task, Visitor};
use crate::decode::Decoder;
use crate::encode::writer::append_clause;
use crate::encode::{Encoding, board::Board, cube::Cube};
use crate::problem::Lit;
use crate::run::pool::{self, Outbox};
use crate::run::{Control, Flow, Stats};
use crate::solve::blocking::each_model;
use crate::solve::varisat::{Varisat, Watch};
use crate::{Amo, Result, Solution, Square};

/// A stretch of the proof, with the boards that were found in it.
#[derive(Default)]
pub(crate) struct Stretch {
    pub(crate) proof: Vec<u8>,
    pub(crate) boards: Vec<Solution>,
}

/// Passes on the stretches in order. They refute the implied pairwise formula of `whole` with a
/// blocking clause for each board.
pub(crate) fn prove(
    board: &Board,
    whole: &Cube,
    control: &Control,
    mut write: impl FnMut(Stretch) -> Result<()>,
) -> Result<()> {
    let work = |task: Task, outbox: &mut Outbox<Stretch>| {
        let watch = Watch { stop: outbox.stop, lemmas: true, ..Watch::of(control) };
        let mut prover = Prover { board, whole, watch, stretch: Stretch::default() };
        let slice = task.advance(None, control, &mut prover)?;
        control.advance(slice.fraction);
        let bytes = prover.stretch.proof.capacity();
        outbox.send(prover.stretch, bytes);
        Ok(slice.rest)
    };
    let tasks = std::iter::once(Ok(Task::new(whole.clone(), 1.0)));
    pool::run(control, tasks, || work, |stretch| write(stretch).map(Flow::Continue)).map(drop)
}

struct Prover<'a> {
    board: &'a Board<'a>,
    whole: &'a Cube,
    watch: Watch<'a>,
    stretch: Stretch,
}

impl Prover<'_> {
    fn variable(&self, square: Square) -> Lit {
        self.whole.variable(square).expect("a cube's squares are open on the whole board")
    }

    /// The end of every lemma at a node, as text.
    fn widening(&self, decisions: &[Square]) -> Vec<u8> {
        let mut text = Vec::new();
        append_clause(&mut text, decisions.iter().map(|&queen| -self.variable(queen)));
        text
    }

    /// Deletes the lemmas in `lines`. At the root the proof is over, and nothing follows.
    fn delete(&mut self, decisions: &[Square], lines: &[u8]) {
        for line in lines.split_inclusive(|&byte| byte == b'\n').filter(|_| !decisions.is_empty()) {
            self.stretch.proof.extend_from_slice(b"d ");
            self.stretch.proof.extend_from_slice(line);
        }
    }
}

fn append_lemma(text: &mut Vec<u8>, lemma: impl IntoIterator<Item = Lit>, widening: &[u8]) {
    append_clause(text, lemma);
    text.truncate(text.len() - b"0\n".len());
    text.extend_from_slice(widening);
}

impl Visitor for Prover<'_> {
    fn proves(&self) -> bool {
        true
    }

    fn cube(&mut self, decisions: &[Square], cube: &Cube, stats: &mut Stats) -> Result<()> {
        let mut solver = Varisat::load(cube, Encoding::implied(Amo::Pairwise), self.watch)?;
        let mut decoder = Decoder::new(self.board);
        let _never_breaks = each_model(&mut solver, &mut |model| {
            let columns = decoder.columns(cube, model)?.to_vec();
            self.stretch.boards.push(Solution::from_engine(self.board.problem, columns)?);
            Ok(Flow::Continue(()))
        })?;
        let variables: Vec<Lit> = cube.open.iter().map(|&square| self.variable(square)).collect();
        *stats += solver.stats();
        let widening = self.widening(decisions);
        let mut lemmas = Vec::new();
        // The node's own clause stands in for the empty one.
        for lemma in solver.lemmas().iter().filter(|lemma| !lemma.is_empty()) {
            let renamed =
                lemma.iter().map(|&lit| lit.signum() * variables[lit.unsigned_abs() as usize - 1]);
            append_lemma(&mut lemmas, renamed, &widening);
        }
        self.stretch.proof.extend_from_slice(&lemmas);
        self.stretch.proof.extend_from_slice(&widening);
        self.delete(decisions, &lemmas);
        Ok(())
    }

    fn failed(&mut self, decisions: &[Square], square: Square) {
        let lemma: Vec<Lit> =
            [square].iter().chain(decisions).map(|&queen| -self.variable(queen)).collect();
        append_clause(&mut self.stretch.proof, lemma);
    }

    fn exhausted(&mut self, decisions: &[Square], tried: &[Square]) {
        let widening = self.widening(decisions);
        let mut lemmas = Vec::new();
        self.stretch.proof.extend_from_slice(&widening);
        for &square in tried {
            append_lemma(&mut lemmas, [-self.variable(square)], &widening);
        }
        self.delete(decisions, &lemmas);
    }
}
