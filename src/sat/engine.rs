//! The `sat` engine: picks the way to search a problem.

use super::Amo;
use super::anchor::{self, Anchor};
use super::backend::Watch;
use super::board::{Board, Cube, Line};
use super::encode::Encoding;
use super::enumerate::{Enumeration, decode};
use super::models::Models;
use super::symmetry::{self, Root, Symmetry};
use crate::control::{Control, Stats};
use crate::solution::Sink;
use crate::{Error, Problem, Result, Square, limits};
use std::ops::ControlFlow;

/// Boards with this many open rows, and this many open squares a row, have far more solutions
/// than anyone can list, so what matters there is that the first comes soon.
const LOOSE_ROWS: usize = 28;
const LOOSE_SQUARES_A_ROW: usize = 14;

pub(crate) struct Tuned<'a> {
    board: Board<'a>,
    symmetries: Vec<Symmetry>,
    unique: bool,
    amo: Amo,
    control: &'a Control,
}

impl<'a> Tuned<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        unique: bool,
        amo: Amo,
        control: &'a Control,
    ) -> Tuned<'a> {
        let board = Board::new(problem);
        Tuned { symmetries: symmetry::symmetries(&board), board, unique, amo, control }
    }

    fn enumeration(&self) -> Enumeration<'_> {
        Enumeration {
            board: &self.board,
            symmetries: &self.symmetries,
            unique: self.unique,
            amo: self.amo,
            control: self.control,
        }
    }

    pub(crate) fn roots(&self) -> Result<Vec<Root>> {
        Ok(symmetry::roots(countable(&self.board)?, &self.symmetries))
    }

    /// Counts the classes whose least board is in `roots`, or their boards.
    pub(crate) fn count(&self, roots: Vec<Root>) -> Result<u128> {
        self.enumeration().count(roots)
    }

    pub(crate) fn list(&self, sink: &mut Sink) -> Result<ControlFlow<()>> {
        let rows = self.board.free_rows();
        let tight =
            (LOOSE_SQUARES_A_ROW * rows).clamp(LOOSE_ROWS * LOOSE_ROWS - 1, limits::COUNT_SQUARES);
        let cube = match self.board.cube_within(tight) {
            Some(cube) => cube,
            None => match anchor::find(&self.board, self.amo, self.control)? {
                Anchor::Found(columns) => return self.list_around(&columns, sink),
                Anchor::Impossible => return Ok(ControlFlow::Continue(())),
                Anchor::NotFound => whole(&self.board)?,
            },
        };
        // A root is a copy of the cube, which is too much for a huge one.
        let roots = symmetry::roots(
            cube.clone(),
            if cube.open.len() <= limits::COUNT_SQUARES { &self.symmetries } else { &[] },
        );
        self.enumeration().list(roots, sink)
    }

    /// Lists every solution by the first row in which it differs from `anchor`, last row first.
    /// That is a partition, and the early parts have few open rows whatever the board's size.
    fn list_around(&self, anchor: &[u32], sink: &mut Sink) -> Result<ControlFlow<()>> {
        let mut report = |columns: &[u32]| {
            if !self.unique {
                return sink(columns);
            }
            // The least board of a class may come astronomically late, so the class is reported
            // at the member that agrees with the anchor for longest.
            let rank = |board: &[u32]| {
                std::cmp::Reverse(board.iter().zip(anchor).take_while(|(a, b)| a == b).count())
            };
            let mut images = self.symmetries.iter().map(|symmetry| symmetry.image(columns));
            if images.any(|image| (rank(&image), &image[..]) < (rank(columns), columns)) {
                return Ok(ControlFlow::Continue(()));
            }
            sink(&symmetry::least_image(&self.symmetries, columns))
        };
        if report(anchor)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let mut board = self.board.clone();
        let rows = || (0..self.board.size()).filter(|&row| !self.board.has_queen(Line::Row, row));
        rows().for_each(|row| board.place(Square::new(row, anchor[row as usize])));
        for row in rows().rev() {
            let lifted = board.lift(row);
            let mut cube = whole(&board)?;
            cube.open.retain(|&square| square != lifted);
            let control = self.control.aside(self.control.stop.clone());
            let part = Enumeration {
                board: &board,
                symmetries: &[],
                unique: false,
                amo: self.amo,
                control: &control,
            };
            let flow = part.list(vec![Root { queens: vec![], cube }], &mut report);
            self.control.monitor.record(control.monitor.stats());
            if flow?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn whole(board: &Board) -> Result<Cube> {
    board.cube_within(limits::SEARCH_SQUARES).ok_or_else(|| {
        Error::Incomplete(format!("no verdict: random placement did not settle this problem, and its whole formula has more than {} open squares", limits::SEARCH_SQUARES))
    })
}

/// The open squares of a board that is small enough to count.
pub(crate) fn countable(board: &Board) -> Result<Cube> {
    board.cube(
        limits::COUNT_SQUARES,
        "counting",
        "no known method would finish, so use `solve --limit K` for some of the solutions",
    )
}

/// The open squares of a board that goes to one solver whole.
pub(crate) fn searchable(board: &Board) -> Result<Cube> {
    board.cube(limits::SEARCH_SQUARES, "one solver", "use the default engine")
}

/// Whether `columns` is the board that stands for its class.
pub(crate) fn is_least(symmetries: &[Symmetry], columns: &[u32]) -> bool {
    symmetries.iter().all(|symmetry| *columns <= *symmetry.image(columns))
}

/// The textbook loop: one formula, one solver, no cubes and no symmetry.
pub(crate) fn list_plain(
    problem: &Problem,
    encoding: Encoding,
    control: &Control,
    sink: &mut Sink,
) -> Result<ControlFlow<()>> {
    let board = Board::new(problem);
    let cube = searchable(&board)?;
    let (mut stats, mut columns) = (Stats::default(), Vec::new());
    let mut models = Models::load(&cube, encoding, Watch::Stop, &control.stop, &mut stats)?;
    loop {
        control.stop.check()?;
        let model = models.next(&mut stats);
        control.monitor.record(std::mem::take(&mut stats));
        let Some(model) = model? else {
            return Ok(ControlFlow::Continue(()));
        };
        decode(&board, &[], &cube, &model, &mut columns)?;
        if sink(&columns)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Search};

    #[test]
    fn listing_around_any_anchor_gives_every_solution_once() {
        let block = |row, column| Problem::builder(8).block(Square::new(row, column));
        for (problem, unique) in
            [block(0, 0), block(2, 5).queen(Square::new(3, 1)), Problem::builder(8)]
                .into_iter()
                .flat_map(|builder| [(builder.clone(), false), (builder, true)])
        {
            let (problem, control) = (problem.build().unwrap(), Control::default());
            let oracle = Search::new().engine(Engine::Backtrack).sort(true);
            let expected = oracle.clone().unique(unique).solutions(&problem).unwrap();
            for anchor in oracle.solutions(&problem).unwrap().iter().step_by(9) {
                let mut listed = vec![];
                let flow = Tuned::new(&problem, unique, Amo::Auto, &control).list_around(
                    anchor.columns(),
                    &mut |columns| {
                        listed.push(columns.to_vec());
                        Ok(ControlFlow::Continue(()))
                    },
                );
                listed.sort();
                assert!(
                    flow.unwrap().is_continue()
                        && listed.iter().eq(expected.iter().map(|solution| solution.columns()))
                );
            }
        }
    }

    #[test]
    fn tight_rows_of_a_huge_board_are_honoured_or_refuted() {
        let n = 20_000;
        let only = |row: u32, open: u32| {
            (0..n).filter(move |&column| column != open).map(move |column| Square::new(row, column))
        };
        let first = |second_row: u32| {
            let problem = Problem::builder(n)
                .blocks(only(100, 7))
                .blocks(only(103, second_row))
                .build()
                .unwrap();
            Search::new().limit(1).solutions(&problem).unwrap()
        };
        assert_eq!(first(9)[0].columns()[103], 9);
        assert_eq!(first(10), []);
        assert_eq!(first(n), []);
    }

    #[test]
    fn a_line_longer_than_a_packed_field_is_counted_right() {
        // A known solution, a few more squares, and one row left wholly open.
        let (n, mut rng) = (70, fastrand::Rng::with_seed(3));
        let planted =
            Search::new().limit(1).solutions(&Problem::new(n).unwrap()).unwrap().remove(0);
        let closed = itertools::iproduct!(1..n, 0..n).filter(|&(row, column)| {
            planted.columns()[row as usize] != column && rng.u32(..100) > 3
        });
        let problem = Problem::builder(n)
            .blocks(closed.map(|(row, column)| Square::new(row, column)))
            .build()
            .unwrap();
        let count = Search::new().count(&problem).unwrap();
        assert!(
            count > 0 && count == Search::new().engine(Engine::Backtrack).count(&problem).unwrap()
        );
    }
}
