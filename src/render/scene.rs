//! What a drawing shows, whatever its format.

use super::picture::Axes;
use crate::problem::rules;
use crate::runtime::limits;
use crate::{Notation, Problem, Square};
use fixedbitset::FixedBitSet;
use itertools::Itertools;

/// What all the boards of one problem share.
#[derive(Debug)]
pub(crate) struct Backdrop {
    pub size: u32,
    pub given: Vec<Square>,
    /// Row by row, with the squares of excluded diagonals.
    blocked: FixedBitSet,
    pub axes: Axes,
    /// What a picture says above its boards. It may be empty.
    pub caption: String,
}

impl Backdrop {
    pub(crate) fn new(problem: &Problem) -> Backdrop {
        let size = problem.size();
        let mut blocked = FixedBitSet::with_capacity((size as usize).pow(2));
        let excluded = problem.diagonals().iter().flat_map(|diagonal| diagonal.squares(size));
        for square in problem.blocks().iter().copied().chain(excluded) {
            blocked.insert((square.row() * size + square.column()) as usize);
        }
        Backdrop {
            size,
            given: problem.queens().to_vec(),
            blocked,
            axes: Axes::usual(size),
            caption: String::new(),
        }
    }

    /// For a drawing beside words that name squares in `notation`.
    pub(crate) fn labelled_in(self, notation: Notation) -> Backdrop {
        Backdrop { axes: Axes::matching(notation, self.size), ..self }
    }

    pub(crate) fn is_given(&self, square: Square) -> bool {
        self.given.binary_search(&square).is_ok()
    }

    pub(crate) fn is_blocked(&self, square: Square) -> bool {
        self.blocked.contains((square.row() * self.size + square.column()) as usize)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Square> {
        self.blocked
            .ones()
            .map(|index| Square::new(index as u32 / self.size, index as u32 % self.size))
    }

    /// The bottom left square is dark, as in chess.
    pub(crate) fn is_dark(&self, square: Square) -> bool {
        (self.size - square.row() + square.column()) % 2 == 1
    }
}

/// One board's queens and marked squares, each sorted and on the board.
#[derive(Debug)]
pub(crate) struct Scene {
    pub queens: Vec<Square>,
    pub marked: Vec<Square>,
}

impl Scene {
    pub(crate) fn new(size: u32, queens: impl Iterator<Item = Square>, marked: &[Square]) -> Scene {
        let on_board = |square: &Square| square.row().max(square.column()) < size;
        Scene {
            queens: queens.filter(on_board).sorted().dedup().collect(),
            marked: marked.iter().copied().filter(on_board).sorted().dedup().collect(),
        }
    }

    pub(crate) fn has_queen(&self, square: Square) -> bool {
        self.queens.binary_search(&square).is_ok()
    }

    /// The two marked queens that attack each other, if that is the conflict.
    pub(crate) fn attack(&self) -> Option<[Square; 2]> {
        let pair: [Square; 2] = self.marked[..].try_into().ok()?;
        rules::no_attacks(limits::PICTURE_SIZE, pair.into_iter()).is_err().then_some(pair)
    }

    pub(crate) fn is_marked(&self, square: Square) -> bool {
        self.marked.binary_search(&square).is_ok()
    }
}
