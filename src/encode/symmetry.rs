//! The symmetries that a problem has, and a search that visits one board of each class.

use super::clauses::{Builder, Clauses};
use super::notes::{Group, Role};
use super::{board::Board, cube::Cube};
use crate::problem::Lit;
use crate::{Diagonal, Square};
use itertools::Itertools;

/// One of the square's eight symmetries, with a bit for each of these steps in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

const TRANSPOSE: u8 = 4;
const FLIP_ROWS: u8 = 2;
const FLIP_COLUMNS: u8 = 1;

impl Symmetry {
    pub(crate) fn apply(self, square: Square, size: u32) -> Square {
        let has = |step: u8| self.0 & step != 0;
        let square =
            if has(TRANSPOSE) { Square::new(square.column(), square.row()) } else { square };
        let flip = |index: u32, step: u8| if has(step) { size - 1 - index } else { index };
        Square::new(flip(square.row(), FLIP_ROWS), flip(square.column(), FLIP_COLUMNS))
    }

    fn description(self) -> &'static str {
        match self.0 {
            1 => "mirrored left to right",
            2 => "mirrored top to bottom",
            3 => "turned half round",
            4 => "mirrored in the diagonal from the top left",
            5 => "turned a quarter clockwise",
            6 => "turned a quarter anticlockwise",
            _ => "mirrored in the diagonal from the top right",
        }
    }

    /// The lex-leader constraint (Crawford, Ginsberg, Luks and Roy, KR 1996): at the first square
    /// where a board and its image differ, the board has the queen, so its columns come first. The
    /// "equal so far" variables are always fully defined, to keep one model a board.
    pub(super) fn keep_the_lesser(self, cube: &Cube, cnf: &mut Builder<impl Clauses>) {
        cnf.begin(Group::Symmetry(self.description()));
        let mut equal_before: Option<Lit> = None;
        for (own, &square) in (1..).zip(&cube.open) {
            let image = match cube.variable(self.apply(square, cube.size)) {
                Some(image) if image != own => image,
                _ => continue,
            };
            let equal = cnf.fresh(Role::EqualUpTo(own));
            for clause in [[own, -image], [own, equal], [-image, equal]] {
                match equal_before {
                    Some(before) => cnf.add(&[-before, clause[0], clause[1]]),
                    None => cnf.add(&clause),
                }
            }
            cnf.add(&[-equal, -own, image]);
            if let Some(before) = equal_before.replace(equal) {
                cnf.add(&[-equal, before]);
            }
        }
    }

    fn write_image(self, columns: &[u32], image: &mut [u32]) {
        for (row, &column) in (0..).zip(columns) {
            let square = self.apply(Square::new(row, column), columns.len() as u32);
            image[square.row() as usize] = square.column();
        }
    }

    pub(crate) fn image(self, columns: &[u32]) -> Vec<u32> {
        let mut image = vec![0; columns.len()];
        self.write_image(columns, &mut image);
        image
    }
}

/// The symmetries, other than the identity, that map both the given queens and the open squares
/// onto themselves. `board` holds the given queens only.
pub(crate) fn symmetries(board: &Board) -> Vec<Symmetry> {
    let problem = board.problem;
    let n = board.size();
    let keeps = |symmetry: &Symmetry| {
        // The squares of a diagonal need no look if its image is a closed diagonal too.
        let has_closed_image = |diagonal: &Diagonal| {
            let ends = diagonal.squares(n).take(2).map(|square| symmetry.apply(square, n));
            ends.collect_tuple().is_some_and(|(one, other)| board.has_closed_line(one, other))
        };
        let diagonals = problem.diagonals().iter().filter(|diagonal| !has_closed_image(diagonal));
        let excluded = diagonals.flat_map(|diagonal| diagonal.squares(n));
        let mut closed = problem.blocks().iter().copied().chain(excluded);
        let is_given = |square: Square| problem.queens().binary_search(&square).is_ok();
        problem.queens().iter().all(|&queen| is_given(symmetry.apply(queen, n)))
            && closed.all(|square| !board.is_open(symmetry.apply(square, n)))
    };
    (1..8).map(Symmetry).filter(keeps).collect()
}

/// The least board of the class of `columns`.
pub(crate) fn least_image(symmetries: &[Symmetry], columns: &[u32]) -> Vec<u32> {
    symmetries.iter().map(|symmetry| symmetry.image(columns)).fold(columns.to_vec(), Ord::min)
}

/// Whether `columns` is the board that stands for its class.
pub(crate) fn is_least(symmetries: &[Symmetry], columns: &[u32]) -> bool {
    symmetries.iter().all(|symmetry| *columns <= *symmetry.image(columns))
}

/// If `columns` is the least of its class, appends the class's boards to `out`, that one first,
/// and returns how many there are. Otherwise appends nothing and returns 0.
pub(crate) fn expand_class(symmetries: &[Symmetry], columns: &[u32], out: &mut Vec<u32>) -> usize {
    let start = out.len();
    let n = columns.len();
    out.extend_from_slice(columns);
    let mut members = 1;
    for symmetry in symmetries {
        out.resize(start + (members + 1) * n, 0);
        let (earlier, image) = out[start..].split_at_mut(members * n);
        symmetry.write_image(columns, image);
        if *image < *columns {
            members = 0;
            break;
        }
        let is_new = (0..members).all(|member| earlier[member * n..][..n] != *image);
        members += usize::from(is_new);
    }
    out.truncate(start + members * n);
    members
}

/// Disjoint cubes that hold the least board of every class, and few other boards.
///
/// The first open row's queen is placed, and the squares that a symmetry would move to its left
/// are closed. Where a symmetry fixes that queen, as in a corner, the next row breaks the tie.
/// The journal division `sat-lines-1` starts from these cubes, so they are frozen.
pub(crate) fn least_cubes(cube: Cube, symmetries: &[Symmetry]) -> Vec<Cube> {
    let mut cubes = Vec::new();
    break_ties(cube, symmetries, &mut cubes);
    cubes
}

fn break_ties(cube: Cube, tied: &[Symmetry], cubes: &mut Vec<Cube>) {
    let size = cube.size;
    if tied.is_empty() || cube.open.is_empty() || cube.queens.len() >= 2 {
        return cubes.push(cube);
    }
    let first_row = cube.open[0].row();
    for &queen in cube.open.iter().take_while(|square| square.row() == first_row) {
        let beats = |square: Square| {
            tied.iter()
                .map(|symmetry| symmetry.apply(square, size))
                .any(|image| image.row() == queen.row() && image.column() < queen.column())
        };
        if !beats(queen) {
            let mut child = cube.clone();
            child.place(queen);
            child.open.retain(|&square| !beats(square));
            let fixes_queen = |symmetry: &Symmetry| symmetry.apply(queen, size) == queen;
            let still_tied = tied.iter().copied().filter(fixes_queen).collect_vec();
            break_ties(child, &still_tied, cubes);
        }
    }
}
