//! Checks one board against the rules. It shares no logic with any engine.

use super::unrolled;
use crate::{Diagonal, Error, Notation, Problem, Result, Square};
use std::{array::from_fn, fmt};

/// The first rule that a board breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Breach {
    /// It has this many rows, and should have that many.
    Rows(usize, u32),
    /// This row has this many squares, and should have that many.
    Width(usize, usize, u32),
    /// A row has no queen.
    EmptyRow(u32),
    /// A queen is outside the board, at this row and column.
    OffBoard(i64, i64),
    /// Two queens share a line.
    Attack(Square, Square),
    /// A queen stands on a blocked square.
    Blocked(Square),
    /// A queen stands on an excluded diagonal.
    Excluded(Square, Diagonal),
    /// A given queen is absent.
    GivenMissing(Square),
    /// It is not the least board of its class, which alone the formula allows.
    NotLeast,
}

impl Breach {
    /// The squares to mark in a picture.
    pub fn squares(self) -> Vec<Square> {
        match self {
            Breach::Attack(a, b) => vec![a, b],
            Breach::Blocked(a) | Breach::Excluded(a, _) | Breach::GivenMissing(a) => vec![a],
            _ => vec![],
        }
    }

    /// Says what is wrong, naming squares in `notation`.
    pub fn describe(self, notation: Notation) -> String {
        let name = |square: Square| notation.name(square);
        match self {
            Breach::Rows(rows, size) => {
                format!("it has {}, not {size}", crate::runtime::counted(rows, "row"))
            }
            Breach::Width(row, width, size) => {
                format!("row {row} has {}, not {size}", crate::runtime::counted(width, "square"))
            }
            Breach::EmptyRow(row) => format!("row {row} has no queen"),
            Breach::OffBoard(row, column) => {
                format!("the queen at {row},{column} is off the board")
            }
            Breach::Attack(a, b) => {
                format!("the queens at {} and {} attack each other", name(a), name(b))
            }
            Breach::Blocked(at) => format!("the queen at {} is on a blocked square", name(at)),
            Breach::Excluded(at, diagonal) => {
                format!("the queen at {} is on the excluded diagonal {diagonal}", name(at))
            }
            Breach::GivenMissing(at) => format!("the given queen at {} is missing", name(at)),
            Breach::NotLeast => "the formula allows only the least board of each class".into(),
        }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Notation::RowColumn))
    }
}

impl Problem {
    /// A rule that the given queens already break, if there is one.
    pub fn clash(&self) -> Option<Breach> {
        let queens = self.queens().iter().copied();
        no_attacks(self.size(), queens.clone()).and_then(|()| none_forbidden(self, queens)).err()
    }
}

/// The queens of a board given as each row's column.
pub(crate) fn squares(columns: &[u32]) -> impl Iterator<Item = Square> + Clone + '_ {
    (0..).zip(columns).map(|(row, &column)| Square::new(row, column))
}

/// Checks a board given as each row's column, in time linear in the board and the problem.
pub(crate) fn check(problem: &Problem, columns: &[u32]) -> Result<(), Breach> {
    let n = problem.size();
    if columns.len() != n as usize {
        return Err(Breach::Rows(columns.len(), n));
    }
    no_attacks(n, squares(columns))?;
    let occupied = |square: &&Square| columns[square.row() as usize] == square.column();
    if let Some(&given) = problem.queens().iter().find(|square| !occupied(square)) {
        return Err(Breach::GivenMissing(given));
    }
    none_forbidden(problem, squares(columns))
}

pub(crate) fn diagonals_through(square: Square) -> [Diagonal; 2] {
    let row = square.row();
    let column = square.column();
    [Diagonal::Sum(row + column), Diagonal::Difference(row as i32 - column as i32)]
}

/// Checks that no queen is on a blocked square or an excluded diagonal.
pub(crate) fn none_forbidden(
    problem: &Problem,
    queens: impl Iterator<Item = Square>,
) -> Result<(), Breach> {
    if problem.blocks().is_empty() && problem.diagonals().is_empty() {
        return Ok(());
    }
    for queen in queens {
        if problem.blocks().binary_search(&queen).is_ok() {
            return Err(Breach::Blocked(queen));
        }
        for diagonal in diagonals_through(queen) {
            if problem.diagonals().binary_search(&diagonal).is_ok() {
                return Err(Breach::Excluded(queen, diagonal));
            }
        }
    }
    Ok(())
}

/// Judges a board given as loose queens, and returns each row's column.
pub(crate) fn judge_queens(problem: &Problem, queens: &[Square]) -> Result<Vec<u32>, Breach> {
    no_attacks(problem.size(), queens.iter().copied())?;
    let mut rows: Vec<Option<u32>> = vec![None; problem.size() as usize];
    for queen in queens {
        rows[queen.row() as usize] = Some(queen.column());
    }
    let columns: Vec<u32> = (0..)
        .zip(rows)
        .map(|(row, column)| column.ok_or(Breach::EmptyRow(row)))
        .collect::<Result<_, _>>()?;
    check(problem, &columns)?;
    Ok(columns)
}

/// Judges a board from one of our own engines, where a failure is a bug.
pub(crate) fn ensure_valid(problem: &Problem, columns: &[u32]) -> Result<()> {
    check(problem, columns)
        .map_err(|fault| Error::Internal(format!("an engine made an invalid board: {fault}")))
}

/// Checks that `queens` are on the board and that no two share a line.
pub(crate) fn no_attacks(
    n: u32,
    queens: impl Iterator<Item = Square> + Clone,
) -> Result<(), Breach> {
    let size = n as usize;
    // Rows, columns and both kinds of diagonal, numbered one after another.
    let lines = |queen: Square| {
        let row = queen.row() as usize;
        let column = queen.column() as usize;
        [row, size + column, 2 * size + row + column, 5 * size + row - column]
    };
    // Millions of small boards are judged, and the stack spares each an allocation.
    let mut small = [false; 192];
    let mut large = Vec::new();
    let taken: &mut [bool] = if 6 * size <= small.len() {
        &mut small
    } else {
        large.resize(6 * size, false);
        &mut large
    };
    for queen in queens.clone() {
        if queen.row() >= n || queen.column() >= n {
            return Err(Breach::OffBoard(queen.row().into(), queen.column().into()));
        }
        for line in lines(queen) {
            if std::mem::replace(&mut taken[line], true) {
                let earlier = queens.clone().find(|&other| lines(other).contains(&line));
                return Err(Breach::Attack(earlier.unwrap_or(queen), queen));
            }
        }
    }
    Ok(())
}

/// A problem's rules, made ready to judge millions of boards.
pub(crate) struct Rules {
    problem: Problem,
    /// On a small board, for each square: a bit for its column and one for each of its diagonals,
    /// or none at all if no queen may stand there.
    lines: Option<Box<[[u128; ROW_ENTRIES]; TABLED_SIZE]>>,
}

/// The largest n for which 5n bits, one per column and diagonal, fit in a `u128`.
const TABLED_SIZE: usize = 25;
const ROW_ENTRIES: usize = 32;

impl Rules {
    pub(crate) fn new(problem: &Problem) -> Rules {
        let size = problem.size();
        let lines_through = |row: u32, column: u32| {
            let square = Square::new(row, column);
            let displaces = |given: &Square| given.row() == row && *given != square;
            let is_allowed = row.max(column) < size
                && !problem.queens().iter().any(displaces)
                && none_forbidden(problem, std::iter::once(square)).is_ok();
            let lines =
                || 1 << column | 1 << (size + row + column) | 1 << (4 * size + row - column);
            if is_allowed { lines() } else { 0 }
        };
        let row = |row: usize| from_fn(|column| lines_through(row as u32, column as u32));
        let lines = (size as usize <= TABLED_SIZE).then(|| Box::new(from_fn(row)));
        Rules { problem: problem.clone(), lines }
    }

    /// Whether [`check`] accepts the board.
    #[inline]
    pub(crate) fn allow(&self, columns: &[u32]) -> bool {
        let Some(lines) = &self.lines else { return check(&self.problem, columns).is_ok() };
        columns.len() == self.problem.size() as usize
            && unrolled(
                columns,
                #[inline(always)]
                |columns| {
                    let mut taken = 0;
                    for (row, &column) in lines.iter().zip(columns) {
                        let Some(through) = row.get(column as usize) else { return false };
                        taken |= through;
                    }
                    // No queen adds more than 3 lines, so n queens reach 3n only if all are allowed and apart.
                    taken.count_ones() as usize == 3 * columns.len()
                },
            )
    }

    /// As [`ensure_valid`].
    #[inline]
    pub(crate) fn ensure_valid(&self, columns: &[u32]) -> Result<()> {
        if self.allow(columns) { Ok(()) } else { ensure_valid(&self.problem, columns) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn the_table_allows_just_what_the_judge_does() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut allowed = 0;
        for round in 0..40 {
            let size = 4 + round % 2;
            let mut squares = |most| {
                let count = rng.u32(..=most);
                (0..count).map(|_| Square::new(rng.u32(..size), rng.u32(..size))).collect_vec()
            };
            let problem = Problem::builder(size).queens(squares(2)).blocks(squares(2));
            let problem = problem.exclude_diagonal(Diagonal::Sum(round % 7)).build().unwrap();
            let rules = Rules::new(&problem);
            let columns = (0..=size).chain([32, 33]);
            for board in std::iter::repeat_n(columns, size as usize).multi_cartesian_product() {
                assert_eq!(rules.allow(&board), check(&problem, &board).is_ok(), "{board:?}");
                allowed += usize::from(rules.allow(&board));
                assert!(!rules.allow(&board[1..]));
            }
        }
        assert!(allowed > 10);
    }
}
