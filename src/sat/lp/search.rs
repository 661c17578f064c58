//! The complete search under the bound, a node at a time.
//!
//! A node is propagated, bounded and tightened, and then branches. Like the splitter, this search
//! never reports a board: a node that is small enough becomes a cube for lookahead and varisat.

use super::branching::{self, Child};
use super::descent::{Limits, descend};
use super::node::{Node, Refuted, Status};
use super::relaxation::Fractions;
use super::{entropy, reduced_costs};
use crate::encode::cube::{Cube, Line};
use crate::sat::path::{Branch, Decision, Limit};
use crate::sat::recorder::{ProofBuffer, Step};
use crate::{Result, Stop};
use fearless_simd::Level;
use std::sync::Arc;

pub(crate) use super::branching::{Order, Width};

/// A node that has not converged by then is branched on, and its children go on from its duals.
/// The slack is a little below 0, so that rounding does not undo a refutation.
pub(super) const LIMITS: Limits = Limits { sweeps: 100, gradient_norm: 0.02, slack: -0.01 };
/// A root starts from no duals at all, so it gets more sweeps.
pub(super) const ROOT_LIMITS: Limits = Limits { sweeps: 300, ..LIMITS };
/// Up to this many open squares, lookahead is the quicker search.
pub(crate) const CUBE_SQUARES: usize = 180;
/// The work of a node apart from its sweeps, and more for each open square.
const WORK_PER_NODE: u64 = 2_000;
const WORK_PER_SQUARE: u64 = 15;

/// A subtree that is still to do.
#[derive(Clone)]
pub(crate) struct Task {
    start: Start,
    order: Order,
    /// A node with no more open squares, and no diagonal to decide, becomes a cube.
    cube_squares: usize,
    /// Its estimated fraction of the whole tree.
    pub(crate) fraction: f64,
    /// The logarithm of its estimated number of solutions. Only [`Order::LikeliestFirst`] sets it.
    pub(crate) ln_solutions: f32,
}

#[derive(Clone)]
enum Start {
    /// The part of the cube that a path leads to.
    Root(Arc<Cube>, Vec<Decision>),
    Child {
        parent: Arc<Node>,
        decision: Decision,
        is_last: bool,
    },
}

/// What became of a node.
pub(crate) enum Outcome {
    Refuted,
    Cube(Cube),
    Children(Vec<Task>),
}

impl Task {
    /// A task for each of these `branches` of `cube`.
    pub(crate) fn for_each(
        cube: &Cube,
        branches: Vec<Branch>,
        order: Order,
        cube_squares: usize,
    ) -> Vec<Task> {
        let cube = Arc::new(cube.clone());
        let task = |Branch { path, fraction }| Task {
            start: Start::Root(Arc::clone(&cube), path),
            order,
            cube_squares,
            fraction,
            ln_solutions: 0.0,
        };
        branches.into_iter().map(task).collect()
    }

    /// The same subtree, to be searched in another way.
    pub(crate) fn reordered(self, order: Order, cube_squares: usize) -> Task {
        Task { order, cube_squares, ..self }
    }

    pub(crate) fn branch(&self) -> Branch {
        let path = match &self.start {
            Start::Root(_, path) => path.clone(),
            Start::Child { parent, decision, .. } => [&parent.path[..], &[*decision]].concat(),
        };
        Branch { path, fraction: self.fraction }
    }

    /// Whether the decision that leads to it is a queen.
    pub(crate) fn places_queen(&self) -> bool {
        matches!(self.start, Start::Child { decision: Decision::Queen(_), .. })
    }

    /// Whether every diagonal was decided before it.
    pub(crate) fn has_its_diagonals(&self) -> bool {
        matches!(&self.start, Start::Child { parent, .. } if is_decided(parent))
    }

    /// Visits the subtree's first node, and gives the work that it took.
    pub(crate) fn expand(&self, proof: &mut ProofBuffer, stop: &Stop) -> Result<(Outcome, u64)> {
        let (outcome, work) = match self.first_node(proof) {
            Ok(node) => self.visit(node, proof, stop)?,
            Err(Refuted) => (Outcome::Refuted, 0),
        };
        if let Outcome::Refuted = outcome {
            proof.record(Step::Refute { chosen: &[], tried: &[] });
        }
        Ok((outcome, WORK_PER_NODE + work))
    }

    fn first_node(&self, proof: &mut ProofBuffer) -> Result<Node, Refuted> {
        match self.start {
            Start::Root(ref cube, _) if cube.is_starved() => Err(Refuted),
            Start::Root(ref cube, ref path) => {
                let mut node = Node::root(cube);
                path.iter().try_for_each(|&decision| node.decide(decision)).map(|()| node)
            }
            Start::Child { ref parent, decision, is_last } => {
                proof.record(Step::Enter { decision, is_last });
                if let (Decision::Limit(limit), Some(groups)) = (decision, &parent.groups) {
                    proof.record(Step::Limit { limit, neighbours: groups.neighbours(limit.last) });
                }
                let mut node = Node::clone(parent);
                node.decide(decision).map(|()| node)
            }
        }
    }

    fn visit(
        &self,
        mut node: Node,
        proof: &mut ProofBuffer,
        stop: &Stop,
    ) -> Result<(Outcome, u64)> {
        let chosen = node.queens.len();
        let work = WORK_PER_SQUARE * node.open_count() as u64;
        let Ok(lengths) = self.propagate(&mut node) else { return Ok((Outcome::Refuted, work)) };
        if let Some(limit) = node.open_limit {
            return self
                .visit_limit(node, limit, proof, stop)
                .map(|(outcome, more)| (outcome, work + more));
        }
        if self.is_leaf(&node) {
            return Ok((Outcome::Cube(cube_of(&node, chosen)), work));
        }
        let (fractions, descent_work) = descend(&mut node, self.limits(), Level::new(), stop)?;
        let outcome = self.split(node, chosen, lengths, &fractions, proof);
        Ok((outcome.unwrap_or(Outcome::Refuted), work + descent_work))
    }

    fn limits(&self) -> Limits {
        if matches!(self.start, Start::Root(..)) { ROOT_LIMITS } else { LIMITS }
    }

    /// Bounds the node as if it had exactly the number of its open `limit`.
    fn visit_limit(
        &self,
        mut node: Node,
        limit: Limit,
        proof: &mut ProofBuffer,
        stop: &Stop,
    ) -> Result<(Outcome, u64)> {
        let mut exact = node.clone();
        if exact.decide(Decision::Limit(limit.closing())).is_err() || exact.is_overrun(limit.side) {
            return Ok((Outcome::Refuted, 0));
        }
        let (_fractions, work) = descend(&mut exact, self.limits(), Level::new(), stop)?;
        if reduced_costs::refute_beyond(&exact, limit.side, proof).is_err() {
            return Ok((Outcome::Refuted, work));
        }
        (node.duals, node.warm_start) = (exact.duals, exact.warm_start);
        Ok((self.branch_into(node, &branching::exact_or_beyond(limit), None), work))
    }

    fn propagate(&self, node: &mut Node) -> Result<Vec<u32>, Refuted> {
        let lengths = node.propagate()?;
        if is_decided(node) {
            node.check_sums()?;
        }
        Ok(lengths)
    }

    /// A cube knows nothing of colours or needed diagonals, so it is only this node's own once
    /// every diagonal is decided: there are then just enough for its queens.
    fn is_leaf(&self, node: &Node) -> bool {
        node.open_count() <= self.cube_squares && (node.groups.is_none() || is_decided(node))
    }

    /// `chosen` queens of the bounded `node` were there before it forced any.
    fn split(
        &self,
        mut node: Node,
        chosen: usize,
        mut lengths: Vec<u32>,
        fractions: &Fractions,
        proof: &mut ProofBuffer,
    ) -> Result<Outcome, Refuted> {
        let ln_solutions =
            (self.order == Order::LikeliestFirst).then(|| entropy::ln_solutions(&node, fractions));
        if reduced_costs::tighten(&mut node, proof)? {
            lengths = self.propagate(&mut node)?;
            if self.is_leaf(&node) {
                return Ok(Outcome::Cube(cube_of(&node, chosen)));
            }
        }
        let squares = || branching::squares(&node, fractions, &lengths);
        let diagonal = || branching::diagonal(&node, fractions).unwrap_or_else(squares);
        let counts = || branching::counts(&node, fractions).unwrap_or_else(diagonal);
        let children = match self.order {
            Order::SquaresFirst => squares(),
            Order::LikeliestFirst => branching::likeliest_squares(&node, fractions),
            _ if node.groups.is_none() => branching::colours(&node, fractions),
            _ if is_decided(&node) => squares(),
            Order::CountsFirst => counts(),
            Order::Mixed(limit) => {
                branching::narrow_line(&node, fractions, limit).unwrap_or_else(counts)
            }
            Order::DiagonalsFirst => diagonal(),
        };
        Ok(self.branch_into(node, &children, ln_solutions))
    }

    fn branch_into(&self, node: Node, children: &[Child], ln_solutions: Option<f32>) -> Outcome {
        let parent = Arc::new(node);
        let all_chances: f32 = children.iter().map(|child| child.chance).sum();
        let task = |(index, &Child { decision, chance }): (usize, &Child)| {
            let is_last = index + 1 == children.len();
            let start = Start::Child { parent: Arc::clone(&parent), decision, is_last };
            let chance = chance / all_chances;
            let ln_solutions = ln_solutions.map_or(0.0, |parent| parent + libm::logf(chance));
            Task { start, fraction: self.fraction * f64::from(chance), ln_solutions, ..*self }
        };
        Outcome::Children(children.iter().enumerate().map(task).collect())
    }
}

fn is_decided(node: &Node) -> bool {
    !node.status.contains(&Status::Undecided)
}

/// The queens after the first `chosen` were forced, and stay open squares for varisat to decide.
fn cube_of(node: &Node, chosen: usize) -> Cube {
    let (queens, forced) = node.queens.split_at(chosen);
    let mut open = forced.to_vec();
    open.extend(node.open_spots().map(|spot| node.layout.square(spot)));
    open.sort_unstable();
    let rows = forced.len() + node.lines(Line::Row, Status::Needed).count();
    Cube { size: node.layout.size, queens: queens.to_vec(), rows, open }
}
