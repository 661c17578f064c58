//! Finds one solution of a huge, nearly empty board: random queens, finished by varisat.
//!
//! It never lists the board's open squares, so it takes time and memory linear in the rows.

use super::one_solver::solve_once;
use crate::encode::clauses::{Builder, Clauses};
use crate::encode::cube::{Cube, Line};
use crate::encode::{amo, board::Board};
use crate::runtime::limits;
use crate::runtime::schedule::Turn;
use crate::sat::job::{First, Job};
use crate::sat::varisat::{SolveResult, Varisat, Watch};
use crate::{Amo, Result, Square};
use fastrand::Rng;
use itertools::Itertools;

/// Random columns tried in a row before it is left to the solver.
const TRIES: usize = 2_000;
/// A line with no more open squares than this is filled by the solver, before any random queen.
const TIGHT_SQUARES: usize = 256;

/// The most rows that the first attempt leaves to varisat, and the most that any does.
const FIRST_LEFT_OPEN: usize = 400;
const MAX_LEFT_OPEN: usize = 1500;
/// A line is starved if it needs a queen and has no open square. One attempt passes this many of each
/// kind on to the next.
const STARVED_LINES: usize = 2_000;
const MAX_ATTEMPTS: usize = 24;
/// The work of an attempt, for each row of the board.
const WORK_PER_ROW: u64 = 20_000;

/// A board is nearly empty if it has this many open rows, and at most one square in
/// [`SQUARES_PER_CLOSED_ONE`] is closed. Two attempts nearly always settle it.
const NEARLY_EMPTY_ROWS: usize = 28;
const SQUARES_PER_CLOSED_ONE: usize = 20;
const ATTEMPTS_IF_NEARLY_EMPTY: usize = 2;

/// A row or a column.
type Straight = (Line, u32);

/// Each failed attempt opens more rows, and remembers the lines that it left without a square so
/// that the next fills those first. The seed is fixed: the result depends on the problem alone.
pub(crate) struct Placement<'a> {
    job: Job<'a>,
    rng: Rng,
    attempts: usize,
    left_open: usize,
    starved: Vec<Straight>,
}

/// What became of the lines that get their queens first.
enum Filling {
    Done,
    Impossible,
    TooHard,
}

impl<'a> Placement<'a> {
    pub(crate) fn new(job: Job<'a>) -> Placement<'a> {
        let rows = job.board.free_rows();
        // The last rows have few open squares unless about the square root of all are left.
        let left_open = (24 + 4 * rows.isqrt()).min(rows / 2).min(FIRST_LEFT_OPEN);
        Placement { job, rng: Rng::with_seed(1850), attempts: 0, left_open, starved: vec![] }
    }

    /// On a nearly empty board this is quicker than even listing the open squares.
    pub(crate) fn try_if_nearly_empty(&mut self) -> Result<Option<First>> {
        let problem = self.job.board.problem;
        let rows = self.job.board.free_rows();
        let closed_lines = problem.diagonals().len() + problem.queens().len();
        let closed = problem.blocks().len() + 3 * rows * closed_lines;
        if rows < NEARLY_EMPTY_ROWS || closed * SQUARES_PER_CLOSED_ONE > rows * rows {
            return Ok(None);
        }
        for _ in 0..ATTEMPTS_IF_NEARLY_EMPTY {
            if let Turn::Settled(first) = self.attempt()? {
                return Ok(Some(first));
            }
        }
        Ok(None)
    }

    pub(crate) fn attempt(&mut self) -> Result<Turn<First>> {
        if self.attempts == MAX_ATTEMPTS {
            return Ok(Turn::Retired);
        }
        self.attempts += 1;
        let mut board = self.job.board.clone();
        match self.fill_starved(&mut board)? {
            Filling::Done => {}
            Filling::Impossible => return Ok(Turn::Settled(First::Impossible)),
            Filling::TooHard => {
                self.attempts = MAX_ATTEMPTS;
                return Ok(Turn::Retired);
            }
        }
        self.fill_randomly(&mut board)?;
        let Some(cube) = board.cube_within(limits::SEARCH_SQUARES) else {
            return Ok(Turn::Retired);
        };
        let starved = starved_lines(&board, &cube);
        let last_rows = Job { board: &board, ..self.job };
        // If they have no solution, that rules out only these random queens.
        if starved.is_empty()
            && let Some(First::Board(columns)) = solve_once(last_rows, &cube, budget(&cube))?
        {
            return Ok(Turn::Settled(First::Board(columns)));
        }
        self.starved.extend(starved);
        let rows = self.job.board.free_rows();
        self.left_open = (self.left_open + self.left_open / 4 + 1).min(rows).min(MAX_LEFT_OPEN);
        Ok(Turn::Worked(WORK_PER_ROW * rows as u64))
    }

    /// Gives a queen to each line that an earlier attempt starved.
    fn fill_starved(&mut self, board: &mut Board) -> Result<Filling> {
        let mut tight = Vec::new();
        let mut loose = Vec::new();
        for &line in &self.starved {
            self.job.context.stop.check()?;
            let squares = open_on(board, line, 0).take(TIGHT_SQUARES + 1).collect_vec();
            if squares.len() <= TIGHT_SQUARES { tight.push(squares) } else { loose.push(line) }
        }
        if !tight.is_empty() {
            match self.fill_by_solver(board, tight)? {
                Filling::Done => {}
                failure => return Ok(failure),
            }
        }
        for line in loose {
            let square = open_on(board, line, self.rng.u32(..board.size())).next();
            if let Some(square) = square {
                board.place(square);
            }
        }
        Ok(Filling::Done)
    }

    /// Has varisat put a queen on each of `lines`, which are given as their open squares.
    fn fill_by_solver(&mut self, board: &mut Board, lines: Vec<Vec<Square>>) -> Result<Filling> {
        let open = lines.iter().flatten().copied().sorted().dedup().collect_vec();
        let cube = Cube { size: board.size(), open, ..Cube::default() };
        let watch = Watch::of(self.job.context).within(budget(&cube));
        let mut solver = Varisat::new(cube.open.len(), watch);
        let mut cnf = Builder::new(&mut solver, cube.open.len(), false);
        for kind in Line::ALL {
            cube.each_line(kind, |line| {
                amo::at_most_one(Amo::Product, line, &mut cnf);
                Ok(())
            })?;
        }
        for mut squares in lines {
            self.rng.shuffle(&mut squares);
            solver.add(&squares.iter().filter_map(|&square| cube.variable(square)).collect_vec());
        }
        match solver.solve(&[])? {
            SolveResult::Model(model) => {
                for queen in crate::decode::queens(&[], model, |variable| cube.square(variable)) {
                    board.place(queen);
                }
                Ok(Filling::Done)
            }
            SolveResult::Unsatisfiable => Ok(Filling::Impossible),
            SolveResult::OutOfBudget => Ok(Filling::TooHard),
        }
    }

    fn fill_randomly(&mut self, board: &mut Board) -> Result<()> {
        let mut columns: Vec<u32> = Vec::with_capacity(board.free_rows());
        columns.extend(board.free(Line::Column));
        self.rng.shuffle(&mut columns);
        let mut cursor = 0;
        for row in 0..board.size() {
            if columns.len() <= self.left_open {
                break;
            }
            if row % 1024 == 0 {
                self.job.context.stop.check()?;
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
    let square = move |at: u32| match kind {
        Line::Row => Square::new(line, at),
        _ => Square::new(at, line),
    };
    (from..board.size()).chain(0..from).map(square).filter(|&square| board.is_open(square))
}

/// The free rows and columns that have no open square.
fn starved_lines(board: &Board, cube: &Cube) -> Vec<Straight> {
    let mut starved = Vec::new();
    for kind in [Line::Row, Line::Column] {
        let squares = cube.open.iter().map(|&square| kind.through(square, cube.size)).counts();
        let lines = board.free(kind).filter(|line| !squares.contains_key(line));
        starved.extend(lines.take(STARVED_LINES).map(|line| (kind, line)));
    }
    starved
}
