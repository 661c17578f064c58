//! The splitter: cuts a cube into small ones, and drops those that lookahead refutes.
//!
//! At each node it tries a queen on every open square and fills the rows and columns that this
//! leaves one square. If some line then has none, no solution uses the square, and it is closed.
//! The node then branches on a row or column, a child for each of its squares. Every solution has
//! exactly one of those, so the children are disjoint and complete. The line is the one whose
//! children look smallest. This is cube-and-conquer (Heule, Kullmann, Wieringa and Biere, HVC
//! 2011).
//!
//! The tree depends on the cube alone. A [`Task`] does a slice of it and hands back the rest, so
//! threads share the work without changing its order. The splitter never reports a board: it
//! stops branching at a cube's size, and the solver gets that cube with no forced queen filled in.

use super::packed::{Field, Packing, View};
use crate::encode::cube::Cube;
use crate::problem::division::Divisible;
use crate::runtime::schedule::MILLISECOND;
use crate::runtime::{Context, Stats};
use crate::sat::path::{Branch, Decision};
use crate::sat::recorder::Step;
use crate::{Result, Square};
use std::sync::Arc;

/// Branching stops at this many open squares. Dense boards have many solutions in few squares.
const CUBE_SQUARES: usize = 40;
/// Sparse boards adapt upward to this many for each open row, which a solver settles as quickly.
const CUBE_SQUARES_PER_ROW: usize = 3;
/// A subtree is taken to grow by this factor with each open square: the best on hard instances.
const GROWTH: f32 = 1.05;
/// The work in one slice.
pub(crate) const SLICE: u64 = MILLISECOND;
/// The work of solving a cube.
const CUBE_WORK: u64 = 18_000;
/// The work of trying a queen on one square, for each word of the packed state.
const PROBE_WORK_PER_WORD: u64 = 4;

/// Where the splitter stands.
#[derive(Clone, Default)]
struct Path {
    /// The queens it chose.
    chosen: Vec<Square>,
    /// Those, the forced ones, and those of the cube it started from.
    queens: Vec<Square>,
    /// How many queens a full board has here.
    goal: usize,
}

impl Path {
    fn rows_left(&self) -> usize {
        self.goal - self.queens.len()
    }

    /// The proof's step for the last of the chosen queens.
    fn entering(&self, is_last: bool) -> Step<'static> {
        Step::Enter { decision: Decision::Queen(self.chosen[self.chosen.len() - 1]), is_last }
    }
}

pub(crate) trait Visitor {
    /// Solves a leaf that the `chosen` queens lead to, and adds what that took to `stats`.
    fn cube(&mut self, chosen: &[Square], cube: &Cube, stats: &mut Stats) -> Result<()>;

    /// Whether the visitor writes a proof, and so wants the splitter's steps.
    fn proves(&self) -> bool {
        false
    }

    fn record(&mut self, _step: Step) {}
}

#[derive(Clone)]
enum Start {
    /// A cube that has not been packed yet.
    Root(Cube),
    /// The last queen of the path is placed in `state`.
    Child { packing: Arc<Packing>, state: Vec<u64>, is_last: bool },
    /// Nothing but the proof's step that leaves a node, which must follow the tasks below it.
    Leave { tried: Vec<Square> },
}

/// A subtree that is still to do.
#[derive(Clone)]
pub(crate) struct Task {
    path: Path,
    start: Start,
    /// Its estimated fraction of the whole job.
    fraction: f64,
}

pub(crate) enum Split {
    /// A child for a queen on each of these squares.
    Branches(Vec<Square>),
    Refuted,
    NothingToChoose,
}

/// What a task leaves behind.
#[derive(Default)]
pub(crate) struct Slice {
    /// The rest of its subtree, in order.
    pub(crate) rest: Vec<Task>,
    pub(crate) work: u64,
    /// The estimated fraction of the whole job that it did.
    pub(crate) fraction: f64,
    stats: Stats,
}

impl Task {
    pub(crate) fn new(cube: Cube, fraction: f64) -> Task {
        let path = Path {
            chosen: vec![],
            queens: cube.queens.clone(),
            goal: cube.queens.len() + cube.rows,
        };
        Task { path, start: Start::Root(cube), fraction }
    }

    /// The way to this subtree, after the path that leads to the cube where the splitter began.
    pub(crate) fn branch(&self, to_cube: &[Decision]) -> Branch {
        let path = to_cube.iter().copied().chain(Decision::queens(&self.path.chosen)).collect();
        Branch { path, fraction: self.fraction }
    }

    /// Does one slice of work, and reports its statistics to `context`.
    pub(crate) fn advance(
        self,
        cube_squares: Option<usize>,
        context: &Context,
        visitor: &mut dyn Visitor,
    ) -> Result<Slice> {
        let mut slice = Slice { fraction: self.fraction, ..Slice::default() };
        let ended = self.walk(cube_squares, &mut slice, visitor);
        context.record(slice.stats);
        slice.fraction -= slice.rest.iter().map(|task| task.fraction).sum::<f64>();
        ended.map(|()| slice)
    }

    /// What the splitter would do with `cube`.
    pub(crate) fn first_split(cube: Cube) -> Result<Split> {
        /// Takes the one cube that is not branched on: a full board, or one too large to pack.
        struct Leaf(Option<Cube>);
        impl Visitor for Leaf {
            fn cube(&mut self, _: &[Square], cube: &Cube, _: &mut Stats) -> Result<()> {
                self.0 = Some(cube.clone());
                Ok(())
            }
        }
        // A slice that is already used up hands back the children unvisited.
        let mut slice = Slice { work: SLICE, ..Slice::default() };
        let mut leaf = Leaf(None);
        Task::new(cube, 0.0).walk(Some(0), &mut slice, &mut leaf)?;
        let choices = match leaf.0 {
            None => slice.rest.iter().map(|child| child.path.chosen[0]).collect(),
            Some(cube) => match cube.choices() {
                Some(choices) if choices.len() != 1 || !Packing::takes(&cube) => choices,
                _ => return Ok(Split::NothingToChoose),
            },
        };
        Ok(if choices.is_empty() { Split::Refuted } else { Split::Branches(choices) })
    }

    fn walk(
        self,
        cube_squares: Option<usize>,
        slice: &mut Slice,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let Task { path, start, fraction } = self;
        let (packing, state) = match start {
            Start::Child { packing, state, is_last } => {
                visitor.record(path.entering(is_last));
                (packing, state)
            }
            Start::Leave { tried } => {
                visitor.record(Step::Leave { chosen: &path.chosen, tried: &tried });
                return Ok(());
            }
            Start::Root(cube) => match Packing::new(&cube)? {
                Some(packing) if !packing.starved => {
                    let start = packing.start.clone();
                    (Arc::new(packing), start)
                }
                _ => {
                    slice.stats.nodes += 1;
                    return visitor.cube(&[], &cube, &mut slice.stats);
                }
            },
        };
        let walk = match state.len() {
            8 => Walk::<8>::run,
            12 => Walk::<12>::run,
            16 => Walk::<16>::run,
            24 => Walk::<24>::run,
            48 => Walk::<48>::run,
            _ => Walk::<128>::run,
        };
        walk(&packing, &state, path, fraction, cube_squares, slice, visitor)
    }
}

struct Walk<'a, const W: usize> {
    packing: &'a Arc<Packing>,
    view: View<'a, W>,
    visitor: &'a mut dyn Visitor,
    proves: bool,
    path: Path,
    cube_squares: Option<usize>,
    slice: &'a mut Slice,
    /// For each square probed, the estimated size of the tree below a queen on it.
    weights: Vec<f32>,
    /// The weight of a node, by its number of open squares.
    growth: Vec<f32>,

    leaf: Cube,
}

impl<const W: usize> Walk<'_, W> {
    fn run(
        packing: &Arc<Packing>,
        state: &[u64],
        path: Path,
        fraction: f64,
        cube_squares: Option<usize>,
        slice: &mut Slice,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        let squares = packing.cube.open.len();
        // Starting near the bottom of the range leaves room for the largest cubes.
        let grow = |weight: &f32| Some((weight * GROWTH).min(1e30));
        let growth = std::iter::successors(Some(1e-30), grow).take(squares + 1).collect();
        let leaf = Cube { size: packing.cube.size, ..Cube::default() };
        let mut walk = Walk::<W> {
            packing,
            view: packing.view(),
            proves: visitor.proves(),
            visitor,
            path,
            cube_squares,
            slice,
            weights: vec![0.0; squares],
            growth,

            leaf,
        };
        walk.explore(std::array::from_fn(|word| state[word]), fraction)
    }

    fn square(&self, index: u16) -> Square {
        self.packing.cube.open[usize::from(index)]
    }

    /// Visits a node, with the widest instructions that the processor has. They do not change the
    /// tree: all that they speed up is whole-number arithmetic.
    #[allow(unsafe_code)]
    fn explore(&mut self, state: [u64; W], fraction: f64) -> Result<()> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has the features.
            return unsafe { self.node_with_avx2(state, fraction) };
        }
        self.node(state, fraction)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn node_with_avx2(&mut self, state: [u64; W], fraction: f64) -> Result<()> {
        self.node(state, fraction)
    }

    /// `unforced` loses the squares that fail and nothing else, for the solver to get at a leaf.
    /// This and what it calls are inlined, so that they are compiled for each instruction set.
    #[inline(always)]
    fn node(&mut self, mut unforced: [u64; W], fraction: f64) -> Result<()> {
        let mut state = unforced;
        let placed = self.path.queens.len();
        let mut tried: Vec<Square> = Vec::new();
        let mut refuted = true;
        self.slice.stats.nodes += 1;
        if self.propagate(&mut state) {
            let usual = CUBE_SQUARES.max(CUBE_SQUARES_PER_ROW * self.path.rows_left());
            let cube_squares = self.cube_squares.unwrap_or(usual);
            let small = self.view.open_count(&state) as usize <= cube_squares;
            if self.look_ahead(&mut state, &mut unforced, &mut tried) {
                match self.lightest_line(&state).filter(|_| !small) {
                    Some(line) => {
                        refuted = false;
                        self.branch(&state, line, fraction, &mut tried)?;
                    }
                    None => {
                        self.path.queens.truncate(placed);
                        return self.hand_over(unforced);
                    }
                }
            }
        }
        self.path.queens.truncate(placed);
        self.slice.stats.refuted += u64::from(refuted);
        if self.proves {
            self.record_end(refuted, tried);
        }
        Ok(())
    }

    fn record_end(&mut self, is_refuted: bool, tried: Vec<Square>) {
        let chosen = &self.path.chosen;
        if is_refuted {
            self.visitor.record(Step::Refute { chosen, tried: &tried });
        } else if self.slice.rest.is_empty() {
            self.visitor.record(Step::Leave { chosen, tried: &tried });
        } else {
            let start = Start::Leave { tried };
            self.slice.rest.push(Task { path: self.path.clone(), start, fraction: 0.0 });
        }
    }

    #[inline(always)]
    fn propagate(&mut self, state: &mut [u64; W]) -> bool {
        let open = &self.packing.cube.open;
        let queens = &mut self.path.queens;
        self.view.propagate(state, |square| queens.push(open[usize::from(square)]))
    }

    /// Tries a queen on each open square, closes those that fail and weighs the others. False if
    /// the node is dead. A second pass costs more than it prunes.
    #[inline(always)]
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
            self.slice.work += PROBE_WORK_PER_WORD * W as u64;
            let mut probe = *state;
            self.view.place(&mut probe, square);
            if self.view.propagate(&mut probe, |_| {}) {
                self.weights[usize::from(square)] =
                    self.growth[self.view.open_count(&probe) as usize];
                continue;
            }
            let open = &self.packing.cube.open;
            let queens = &mut self.path.queens;
            if self.proves {
                let square = open[usize::from(square)];
                self.visitor.record(Step::Fail { chosen: &self.path.chosen, square });
                tried.push(square);
            }
            self.view.close(state, square);
            self.view.close(unforced, square);
            if !self.view.propagate(state, |forced| queens.push(open[usize::from(forced)])) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn lightest_line(&self, state: &[u64; W]) -> Option<Field> {
        let mut lightest = None;
        let mut least = f32::INFINITY;
        self.view.each_line(state, |line| {
            let weight: f32 =
                self.view.squares(line).map(|square| self.weights[usize::from(square)]).sum();
            if weight < least {
                lightest = Some(line);
                least = weight;
            }
        });
        lightest
    }

    fn branch(
        &mut self,
        state: &[u64; W],
        line: Field,
        fraction: f64,
        tried: &mut Vec<Square>,
    ) -> Result<()> {
        let mut children: Vec<u16> = self.view.squares(line).collect();
        // The child that leaves most open is the likeliest to hold a solution.
        let weight = |square: u16| self.weights[usize::from(square)];
        children.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        let fraction = fraction / children.len() as f64;
        for (index, &child) in children.iter().enumerate() {
            let is_last = index + 1 == children.len();
            let mut next = *state;
            let queen = self.square(child);
            self.view.place(&mut next, child);
            self.path.chosen.push(queen);
            self.path.queens.push(queen);
            if self.slice.work < SLICE {
                if self.proves {
                    self.visitor.record(self.path.entering(is_last));
                }
                self.explore(next, fraction)?;
            } else {
                let packing = Arc::clone(self.packing);
                let start = Start::Child { packing, state: next.to_vec(), is_last };
                self.slice.rest.push(Task { path: self.path.clone(), start, fraction });
            }
            self.path.chosen.pop();
            self.path.queens.pop();
            if self.proves {
                tried.push(queen);
            }
        }
        Ok(())
    }

    fn hand_over(&mut self, state: [u64; W]) -> Result<()> {
        self.slice.work += CUBE_WORK;
        self.leaf.open.clear();
        self.leaf.open.extend(
            self.view.open_squares(state).map(|square| self.packing.cube.open[usize::from(square)]),
        );
        self.leaf.rows = self.path.rows_left();
        self.leaf.queens.clone_from(&self.path.queens);
        self.visitor.cube(&self.path.chosen, &self.leaf, &mut self.slice.stats)
    }
}
