//! Splits a cube into small ones, pruning dead branches by propagation and lookahead.
//!
//! The tree depends on the cube alone. A [`Branch`] does a slice of it and hands back the rest, so
//! threads share the work without changing its order. The splitter never reports a board: it
//! stops branching at a cube's size, and the solver gets that cube with no forced queen filled in.

use super::board::Cube;
use super::packed::{Field, Packing, View};
use super::symmetry::Root;
use crate::{Result, Square};
use std::sync::Arc;

/// Branching stops at this many open squares. Dense boards have many solutions in few squares.
const CUBE_SQUARES: usize = 40;
/// Sparse boards adapt upward to this many for each open row, which a solver settles as quickly.
const CUBE_SQUARES_A_ROW: usize = 3;
/// A subtree is taken to grow by this factor with each open square.
const GROWTH: f32 = 1.05;
/// The work in one slice, counted in open squares probed: about a millisecond.
const SLICE: i64 = 30_000;
/// What a cube costs against that.
const CUBE_COST: i64 = 600;

/// Where the splitter stands.
#[derive(Clone, Default)]
pub(crate) struct Path {
    /// The queens it chose.
    pub(crate) decisions: Vec<Square>,
    /// Those, the forced ones, and the root's.
    pub(crate) queens: Vec<Square>,
    /// How many queens a full board has here.
    goal: usize,
}

impl Path {
    fn rows_left(&self) -> usize {
        self.goal - self.queens.len()
    }
}

pub(crate) trait Visitor {
    /// Whether the visitor writes a proof, and so needs the last two methods called.
    const PROVES: bool = false;

    /// A leaf, to be solved. It is not reported as exhausted.
    fn cube(&mut self, path: &Path, cube: &Cube) -> Result<()>;

    /// After the decisions, a queen on `square` propagates to a dead line.
    fn failed(&mut self, _decisions: &[Square], _square: Square) {}

    /// Everything after the decisions has been visited; `tried` failed or was branched on there.
    fn exhausted(&mut self, _decisions: &[Square], _tried: &[Square]) {}
}

enum Step {
    /// A cube that has not been packed yet.
    Start(Cube),
    Explore(Arc<Packing>, Vec<u64>),
    /// Reports a node exhausted, after the branches below it.
    Finish(Vec<Square>),
}

/// A part of the tree that is still to do.
pub(crate) struct Branch {
    path: Path,
    step: Step,
    /// Its estimated part of the whole job.
    share: f64,
}

impl Branch {
    pub(crate) fn new(root: Root, share: f64) -> Branch {
        Branch {
            path: Path {
                decisions: vec![],
                goal: root.queens.len() + root.cube.rows,
                queens: root.queens,
            },
            step: Step::Start(root.cube),
            share,
        }
    }

    /// Does one slice of work. Returns the branches left, in order, and the share it finished.
    pub(crate) fn advance<V: Visitor>(self, visitor: &mut V) -> Result<(Vec<Branch>, f64)> {
        let Branch { path, step, share } = self;
        let (packing, state) = match step {
            Step::Explore(packing, state) => (packing, state),
            Step::Finish(tried) => {
                visitor.exhausted(&path.decisions, &tried);
                return Ok((vec![], 0.0));
            }
            Step::Start(cube) => match Packing::new(&cube)? {
                Some(packing) if !packing.starved => {
                    let start = packing.start.clone();
                    (Arc::new(packing), start)
                }
                _ => {
                    visitor.cube(&path, &cube)?;
                    return Ok((vec![], share));
                }
            },
        };
        let walk = match state.len() {
            8 => Walk::<V, 8>::run,
            12 => Walk::<V, 12>::run,
            16 => Walk::<V, 16>::run,
            24 => Walk::<V, 24>::run,
            48 => Walk::<V, 48>::run,
            _ => Walk::<V, 128>::run,
        };
        let rest = walk(&packing, &state, path, share, visitor)?;
        let finished = share - rest.iter().map(|branch| branch.share).sum::<f64>();
        Ok((rest, finished))
    }
}

struct Walk<'a, V, const W: usize> {
    packing: &'a Arc<Packing>,
    view: View<'a, W>,
    visitor: &'a mut V,
    path: Path,
    budget: i64,
    rest: Vec<Branch>,
    /// For each square probed, the estimated size of the tree below a queen on it.
    weights: Vec<f32>,
    /// The weight of a node, by its number of open squares.
    growth: Vec<f32>,
    leaf: Cube,
}

impl<V: Visitor, const W: usize> Walk<'_, V, W> {
    fn run(
        packing: &Arc<Packing>,
        state: &[u64],
        path: Path,
        share: f64,
        visitor: &mut V,
    ) -> Result<Vec<Branch>> {
        let squares = packing.cube.open.len();
        let growth =
            std::iter::successors(Some(1e-30_f32), |weight| Some((weight * GROWTH).min(1e30)))
                .take(squares + 1)
                .collect();
        let leaf = Cube { size: packing.cube.size, ..Cube::default() };
        let mut walk = Walk::<V, W> {
            packing,
            view: packing.view(),
            visitor,
            path,
            budget: SLICE,
            rest: vec![],
            weights: vec![0.0; squares],
            growth,
            leaf,
        };
        walk.explore(std::array::from_fn(|word| state[word]), share)?;
        Ok(walk.rest)
    }

    fn square(&self, index: u16) -> Square {
        self.packing.cube.open[usize::from(index)]
    }

    /// `unforced` loses the squares that fail and nothing else, for the solver to get at a leaf.
    fn explore(&mut self, mut unforced: [u64; W], share: f64) -> Result<()> {
        let (mut state, placed) = (unforced, self.path.queens.len());
        let mut tried: Vec<Square> = Vec::new();
        if self.propagate(&mut state) {
            let cube_squares = CUBE_SQUARES.max(CUBE_SQUARES_A_ROW * self.path.rows_left());
            let small = self.view.open_count(&state) as usize <= cube_squares;
            if self.look_ahead(&mut state, &mut unforced, &mut tried) {
                match self.lightest_line(&state).filter(|_| !small) {
                    Some(line) => self.branch(&state, line, share, &mut tried)?,
                    None => {
                        self.path.queens.truncate(placed);
                        return self.hand_over(unforced);
                    }
                }
            }
        }
        self.path.queens.truncate(placed);
        if V::PROVES {
            if self.rest.is_empty() {
                self.visitor.exhausted(&self.path.decisions, &tried);
            } else {
                self.rest.push(Branch {
                    path: self.path.clone(),
                    step: Step::Finish(tried),
                    share: 0.0,
                });
            }
        }
        Ok(())
    }

    fn propagate(&mut self, state: &mut [u64; W]) -> bool {
        let (open, queens) = (&self.packing.cube.open, &mut self.path.queens);
        self.view.propagate(state, |square| queens.push(open[usize::from(square)]))
    }

    /// Tries a queen on each open square, closes those that fail and weighs the others. False if
    /// the node is dead. A second pass costs more than it prunes.
    fn look_ahead(
        &mut self,
        state: &mut [u64; W],
        unforced: &mut [u64; W],
        tried: &mut Vec<Square>,
    ) -> bool {
        for square in self.view.open_squares(*state) {
            if !self.view.is_open(state, square) {
                continue;
            }
            self.budget -= 1;
            let mut probe = *state;
            self.view.place(&mut probe, square);
            if self.view.propagate(&mut probe, |_| {}) {
                self.weights[usize::from(square)] =
                    self.growth[self.view.open_count(&probe) as usize];
                continue;
            }
            let (open, queens) = (&self.packing.cube.open, &mut self.path.queens);
            if V::PROVES {
                self.visitor.failed(&self.path.decisions, open[usize::from(square)]);
                tried.push(open[usize::from(square)]);
            }
            self.view.close(state, square);
            self.view.close(unforced, square);
            if !self.view.propagate(state, |forced| queens.push(open[usize::from(forced)])) {
                return false;
            }
        }
        true
    }

    fn lightest_line(&self, state: &[u64; W]) -> Option<Field> {
        let (mut lightest, mut least) = (None, f32::INFINITY);
        self.view.each_line(state, |line| {
            let weight: f32 =
                self.view.squares(line).map(|square| self.weights[usize::from(square)]).sum();
            if weight < least {
                (lightest, least) = (Some(line), weight);
            }
        });
        lightest
    }

    fn branch(
        &mut self,
        state: &[u64; W],
        line: Field,
        share: f64,
        tried: &mut Vec<Square>,
    ) -> Result<()> {
        let mut children: Vec<u16> = self.view.squares(line).collect();
        // The child that leaves most open is the likeliest to hold a solution.
        let weight = |square: u16| self.weights[usize::from(square)];
        children.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        let share = share / children.len() as f64;
        for child in children {
            let (mut next, queen) = (*state, self.square(child));
            self.view.place(&mut next, child);
            self.path.decisions.push(queen);
            self.path.queens.push(queen);
            if self.budget > 0 {
                self.explore(next, share)?;
            } else {
                self.rest.push(Branch {
                    path: self.path.clone(),
                    step: Step::Explore(Arc::clone(self.packing), next.to_vec()),
                    share,
                });
            }
            self.path.decisions.pop();
            self.path.queens.pop();
            if V::PROVES {
                tried.push(queen);
            }
        }
        Ok(())
    }

    fn hand_over(&mut self, state: [u64; W]) -> Result<()> {
        self.budget -= CUBE_COST;
        self.leaf.open.clear();
        self.leaf.open.extend(
            self.view.open_squares(state).map(|square| self.packing.cube.open[usize::from(square)]),
        );
        self.leaf.rows = self.path.rows_left();
        self.visitor.cube(&self.path, &self.leaf)
    }
}
