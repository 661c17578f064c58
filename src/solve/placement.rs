//! Finds one solution of a huge, nearly empty board: random queens, finished by varisat.
//!
//! It never lists the board's open squares, so it takes time and memory linear in the rows.

use super::dives::greedy::Scouted;
use super::varisat::{Answer, Varisat, Watch};
use crate::decode::Decoder;
use crate::encode::clauses::{Builder, Clauses};
use crate::encode::cube::{Cube, Line};
use crate::encode::{Encoding, amo, board::Board};
use crate::run::{Control, limits};
use crate::{Amo, Result, Square};
use fastrand::Rng;
use itertools::Itertools;

/// Random columns tried in a row before it is left to the solver.
const TRIES: usize = 2_000;
/// A line with no more open squares than this is filled by the solver, before any random queen.
const TIGHT_SQUARES: usize = 256;

/// Rows that the first attempt and the last leave to varisat, at most.
const LEFT_OPEN: [usize; 2] = [400, 1500];
/// Starved lines of each kind that one attempt passes on to the next.
const STARVED_LINES: usize = 2_000;

/// A row or a column.
type Straight = (Line, u32);

/// Each failed attempt opens more rows, and remembers the lines that it left without a square so
/// that the next fills those first. The seed is fixed: the result depends on the problem alone.
pub(super) fn find(given: &Board, amo: Amo, attempts: usize, control: &Control) -> Result<Scouted> {
    Attempts { given, amo, control, rng: Rng::with_seed(1850) }.run(attempts)
}

struct Attempts<'a> {
    given: &'a Board<'a>,
    amo: Amo,
    control: &'a Control,
    rng: Rng,
}

impl Attempts<'_> {
    fn run(&mut self, attempts: usize) -> Result<Scouted> {
        let rows = self.given.free_rows();
        // The last rows have few open squares unless about the square root of all are left.
        let mut left_open = (24 + 4 * rows.isqrt()).min(rows / 2).min(LEFT_OPEN[0]);
        let mut starved: Vec<Straight> = Vec::new();
        for _ in 0..attempts {
            let mut board = self.given.clone();
            if let Some(verdict) = self.fill_first(&mut board, &starved)? {
                return Ok(verdict);
            }
            self.fill_randomly(&mut board, left_open)?;
            let Some(cube) = board.cube_within(limits::SEARCH_SQUARES) else { break };
            let before = starved.len();
            starved.extend(starved_lines(&board, &cube));
            if starved.len() == before {
                let watch = Watch::of(self.control).within(budget(&cube));
                let mut solver = Varisat::load(&cube, Encoding::implied(self.amo), watch)?;
                let found = match solver.solve(&[])? {
                    Answer::Model(model) => {
                        Some(Decoder::new(&board).columns(&cube, model)?.to_vec())
                    }
                    _ => None,
                };
                self.control.record(solver.stats());
                if let Some(columns) = found {
                    return Ok(Scouted::Found(columns));
                }
            }
            left_open = (left_open + left_open / 4 + 1).min(rows).min(LEFT_OPEN[1]);
        }
        Ok(Scouted::Nothing)
    }

    /// Gives each of `lines` a queen, or ends the attempts if the tight ones alone resist.
    fn fill_first(&mut self, board: &mut Board, lines: &[Straight]) -> Result<Option<Scouted>> {
        let (mut tight, mut loose) = (Vec::new(), Vec::new());
        for &line in lines {
            self.control.stop.check()?;
            let squares = open_on(board, line, 0).take(TIGHT_SQUARES + 1).collect_vec();
            if squares.len() <= TIGHT_SQUARES { tight.push(squares) } else { loose.push(line) }
        }
        if !tight.is_empty() {
            let open = tight.iter().flatten().copied().sorted().dedup().collect_vec();
            let cube = Cube { size: board.size(), open, ..Cube::default() };
            let mut solver =
                Varisat::new(cube.open.len(), Watch::of(self.control).within(budget(&cube)));
            let mut cnf = Builder::new(&mut solver, cube.open.len(), false);
            for kind in Line::ALL {
                cube.each_line(kind, |line| {
                    amo::at_most_one(Amo::Product, line, &mut cnf);
                    Ok(())
                })?;
            }
            for squares in &mut tight {
                self.rng.shuffle(squares);
                solver
                    .add(&squares.iter().filter_map(|&square| cube.variable(square)).collect_vec());
            }

            match solver.solve(&[])? {
                Answer::Model(model) => {
                    crate::decode::queens(&[], model, |variable| cube.square(variable))
                        .for_each(|queen| board.place(queen))
                }
                Answer::Unsatisfiable => return Ok(Some(Scouted::Impossible)),
                Answer::OutOfBudget => return Ok(Some(Scouted::Nothing)),
            }
        }
        for line in loose {
            let square = open_on(board, line, self.rng.u32(..board.size())).next();
            square.into_iter().for_each(|square| board.place(square));
        }
        Ok(None)
    }

    fn fill_randomly(&mut self, board: &mut Board, left_open: usize) -> Result<()> {
        let mut columns: Vec<u32> = Vec::with_capacity(board.free_rows());
        columns.extend(board.free(Line::Column));
        self.rng.shuffle(&mut columns);
        let mut cursor = 0;
        for row in 0..board.size() {
            if columns.len() <= left_open {
                break;
            }
            if row % 1024 == 0 {
                self.control.stop.check()?;
            }
            if board.has_queen(Line::Row, row) {
                continue;
            }
            // Going round a shuffled list is as good as drawing at random, and spares the cache.
            let mut picks = (cursor..columns.len()).chain(0..cursor).take(TRIES);
            if let Some(pick) = picks.find(|&pick| board.is_open(Square::new(row, columns[pick]))) {
                board.place(Square::new(row, columns.swap_remove(pick)));
                cursor = columns.len().min(pick + 1);
            }
        }
        Ok(())
    }
}

/// Enough for a formula with many solutions; a hard one is better left for another attempt.
fn budget(cube: &Cube) -> u64 {
    200_000 + 400 * cube.open.len() as u64
}

/// The open squares of a line, going round from position `from`.
fn open_on<'a>(
    board: &'a Board,
    (kind, line): Straight,
    from: u32,
) -> impl Iterator<Item = Square> + 'a {
    let along = (from..board.size()).chain(0..from);
    along
        .map(
            move |at| if kind == Line::Row { Square::new(line, at) } else { Square::new(at, line) },
        )
        .filter(|&square| board.is_open(square))
}

/// The free rows and columns that have no open square.
fn starved_lines(board: &Board, cube: &Cube) -> Vec<Straight> {
    let mut starved = Vec::new();
    for kind in [Line::Row, Line::Column] {
        let squares = cube.open.iter().map(|&square| kind.through(square, cube.size)).counts();
        starved.extend(
            board
                .free(kind)
                .filter(|line| !squares.contains_key(line))
                .take(STARVED_LINES)
                .map(|line| (kind, line)),
        );
    }
    starved
}
