//! How hard a board looks before any search: by its size, its LP relaxation and its expected number
//! of solutions. The plan, the cut into shards, the choice of an engine and the tips all ask here.

use crate::encode::{board::Board, cube::Cube};
use crate::problem::mean_field;
use crate::runtime::limits;
use crate::sat::lookahead::packed::Packing;
use crate::sat::lp::root::{self, Assessment};
use crate::{Problem, Result, Stop};

/// Up to this many open rows, lookahead is done before the bound would pay.
const MAX_SIMPLE_ROWS: usize = 14;
/// Below this many open rows, a complete search comes to its first board as soon as a heuristic
/// would.
pub(super) const MIN_HEURISTIC_ROWS: usize = 28;
/// With this many solutions expected, a dive is likely to hit one.
const MANY_SOLUTIONS: f64 = 1e8;
/// A board is tight if its [variance](Assessment::Fits) is below this for each open row. An empty or
/// randomly blocked board has about 0.6, and the hard rows of a least board 0.3.
const TIGHT_VARIANCE_PER_ROW: f32 = 0.45;
/// Below this many open rows, lookahead is quicker however tight the board is.
const MIN_TIGHT_ROWS: usize = 19;
/// From this total variance on, dives mostly find a board. It decides how a board is partitioned
/// into shards, and so is frozen.
pub(super) const MAX_TIGHT_VARIANCE: f32 = 16.0;
/// A tight board whose estimated solutions have a larger logarithm nearly always has one.
const LIKELY_LN_SOLUTIONS: f32 = 28.0;

/// The kinds of board, in the order in which they are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Few open rows, or no square closed in them.
    Simple,
    /// Not even fractions of queens fit.
    Refuted,
    /// Too many open squares for a complete search.
    Huge,
    /// Few sets of diagonals could hold the queens.
    Tight,
    /// Too many open squares for lookahead.
    Large,
    ManySolutions,
    FewSolutions,
}

impl Kind {
    pub(crate) fn needs_lp(self) -> bool {
        matches!(self, Kind::Tight | Kind::Refuted)
    }
}

/// What is known of a board before any search.
pub(crate) struct Difficulty {
    pub(crate) kind: Kind,
    /// Only if it is low for the number of open rows.
    pub(super) low_variance: Option<f32>,
    pub(super) is_likely_solvable: bool,
}

impl Difficulty {
    /// Whether few sets of diagonals could hold the queens, so that only the bound can count them.
    pub(crate) fn is_tight(problem: &Problem, stop: &Stop) -> Result<bool> {
        Ok(Difficulty::of(&Board::new(problem).countable()?, stop)?.kind == Kind::Tight)
    }

    pub(crate) fn of(cube: &Cube, stop: &Stop) -> Result<Difficulty> {
        let only = |kind| Difficulty { kind, low_variance: None, is_likely_solvable: false };
        let squares = cube.open.len();
        let is_all_open = squares == cube.rows * cube.rows;
        if cube.rows <= MAX_SIMPLE_ROWS || (is_all_open && cube.rows < MIN_HEURISTIC_ROWS) {
            return Ok(only(Kind::Simple));
        }
        let Assessment::Fits { variance, ln_solutions } = root::assess(cube, stop)? else {
            return Ok(only(Kind::Refuted));
        };
        if squares > limits::SEARCH_SQUARES {
            return Ok(only(Kind::Huge));
        }
        let is_low =
            cube.rows >= MIN_TIGHT_ROWS && variance < TIGHT_VARIANCE_PER_ROW * cube.rows as f32;
        let kind = if is_low && variance < MAX_TIGHT_VARIANCE {
            Kind::Tight
        } else if !Packing::takes(cube) {
            Kind::Large
        } else if mean_field::solutions(&cube.open) > MANY_SOLUTIONS {
            Kind::ManySolutions
        } else {
            Kind::FewSolutions
        };
        let is_likely_solvable = ln_solutions > LIKELY_LN_SOLUTIONS;
        Ok(Difficulty { kind, low_variance: is_low.then_some(variance), is_likely_solvable })
    }
}
