//! Enumerates a problem's boards and proves in DRAT that there are no others.
//!
//! After a node's decisions, unit propagation on the whole formula reproduces the node. So a lemma
//! from a cube's solver, widened by the negated decisions, follows by propagation too, as does each
//! square that lookahead closes. A node then ends with the clause of its negated decisions, and the
//! root's is the empty clause. Symmetry is not used, because a DRAT checker could not follow it.

use super::backend::Watch;
use super::board::{Board, Cube};
use super::cnf::Lit;
use super::dimacs::append_clause;
use super::encode::Encoding;
use super::enumerate::decode;
use super::models::Models;
use super::split::{Branch, Path, Visitor};
use super::symmetry::Root;
use crate::control::{Control, Stats};
use crate::schedule::{self, Outbox};
use crate::{Result, Solution, Square};
use std::ops::ControlFlow;

/// A stretch of the proof, with the boards that were found in it.
#[derive(Default)]
pub(crate) struct Part {
    pub(crate) proof: Vec<u8>,
    pub(crate) boards: Vec<Solution>,
}

/// Passes on the parts in order. They refute the implied pairwise formula of `whole` with a
/// blocking clause for each board.
pub(crate) fn prove(
    board: &Board,
    whole: &Cube,
    control: &Control,
    mut write: impl FnMut(Part) -> Result<()>,
) -> Result<()> {
    let work = |branch: Branch, outbox: &Outbox<Branch, Part>| {
        let mut prover =
            Prover { board, whole, outbox, part: Part::default(), stats: Stats::default() };
        let (rest, finished) = branch.advance(&mut prover)?;
        control.monitor.record(prover.stats);
        control.monitor.advance(finished);
        prover.pass_on();
        Ok(rest)
    };
    let root = Branch::new(Root { queens: vec![], cube: whole.clone() }, 1.0);
    schedule::run(control, vec![root], work, |part| write(part).map(ControlFlow::Continue))
        .map(drop)
}

struct Prover<'a> {
    board: &'a Board<'a>,
    whole: &'a Cube,
    outbox: &'a Outbox<'a, Branch, Part>,
    part: Part,
    stats: Stats,
}

impl Prover<'_> {
    fn pass_on(&mut self) {
        let part = std::mem::take(&mut self.part);
        let bytes = part.proof.capacity();
        self.outbox.send(part, bytes);
    }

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
            self.part.proof.extend_from_slice(b"d ");
            self.part.proof.extend_from_slice(line);
        }
    }
}

fn append_lemma(text: &mut Vec<u8>, lemma: impl IntoIterator<Item = Lit>, widening: &[u8]) {
    append_clause(text, lemma);
    text.truncate(text.len() - b"0\n".len());
    text.extend_from_slice(widening);
}

impl Visitor for Prover<'_> {
    const PROVES: bool = true;

    fn cube(&mut self, path: &Path, cube: &Cube) -> Result<()> {
        let mut models = Models::load(
            cube,
            Encoding::IMPLIED_PAIRWISE,
            Watch::Lemmas,
            self.outbox.stop(),
            &mut self.stats,
        )?;
        while let Some(model) = models.next(&mut self.stats)? {
            let mut columns = Vec::new();
            decode(self.board, &path.queens, cube, &model, &mut columns)?;
            self.part.boards.push(Solution::from_engine(self.board.problem, columns)?);
        }
        let variables: Vec<Lit> = cube.open.iter().map(|&square| self.variable(square)).collect();
        let (widening, mut lemmas) = (self.widening(&path.decisions), Vec::new());
        models.solver.lemmas(|lemma, conflict| {
            // A checker propagates what the other steps simplify; the node's own clause ends the cube.
            if conflict && !lemma.is_empty() {
                append_lemma(
                    &mut lemmas,
                    lemma
                        .iter()
                        .map(|&lit| lit.signum() * variables[lit.unsigned_abs() as usize - 1]),
                    &widening,
                );
            }
        })?;
        self.part.proof.extend_from_slice(&lemmas);
        self.part.proof.extend_from_slice(&widening);
        self.delete(&path.decisions, &lemmas);
        Ok(())
    }

    fn failed(&mut self, decisions: &[Square], square: Square) {
        let lemma: Vec<Lit> =
            [square].iter().chain(decisions).map(|&queen| -self.variable(queen)).collect();
        append_clause(&mut self.part.proof, lemma);
    }

    fn exhausted(&mut self, decisions: &[Square], tried: &[Square]) {
        let (widening, mut lemmas) = (self.widening(decisions), Vec::new());
        self.part.proof.extend_from_slice(&widening);
        for &square in tried {
            append_lemma(&mut lemmas, [-self.variable(square)], &widening);
        }
        self.delete(decisions, &lemmas);
    }
}
