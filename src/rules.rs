//! The judge of one board. It shares no logic with any engine.

use crate::{Diagonal, Error, Problem, Result, Square};

/// The first rule that a board breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Too many or too few rows.
    #[error("it has {0} rows, not {1}")]
    Rows(usize, u32),
    /// A row has no queen.
    #[error("row {0} has no queen")]
    EmptyRow(u32),
    /// A queen is outside the board.
    #[error("the queen at {0} is off the board")]
    OffBoard(Square),
    /// Two queens share a line.
    #[error("the queens at {0} and {1} attack each other")]
    Attack(Square, Square),
    /// A queen stands on a blocked square.
    #[error("the queen at {0} is on a blocked square")]
    Blocked(Square),
    /// A queen stands on an excluded diagonal.
    #[error("the queen at {0} is on the excluded diagonal {1}")]
    Excluded(Square, Diagonal),
    /// A given queen is absent.
    #[error("the given queen at {0} is missing")]
    GivenMissing(Square),
}

impl Fault {
    /// The squares to mark in a picture.
    pub fn squares(self) -> Vec<Square> {
        match self {
            Fault::Attack(a, b) => vec![a, b],
            Fault::Blocked(a) | Fault::Excluded(a, _) | Fault::GivenMissing(a) => vec![a],
            Fault::Rows(..) | Fault::EmptyRow(_) | Fault::OffBoard(_) => vec![],
        }
    }
}

/// The queens of a board given as each row's column.
pub fn squares(columns: &[u32]) -> impl Iterator<Item = Square> + Clone + '_ {
    (0..).zip(columns).map(|(row, &column)| Square::new(row, column))
}

/// Judges a board given as each row's column, in time linear in the board and the problem.
pub fn judge(problem: &Problem, columns: &[u32]) -> Result<(), Fault> {
    let n = problem.size();
    if columns.len() != n as usize {
        return Err(Fault::Rows(columns.len(), n));
    }
    no_attacks(n, squares(columns))?;
    let occupied = |square: &&Square| columns[square.row() as usize] == square.column();
    if let Some(&given) = problem.queens().iter().find(|square| !occupied(square)) {
        return Err(Fault::GivenMissing(given));
    }
    if let Some(&block) = problem.blocks().iter().find(occupied) {
        return Err(Fault::Blocked(block));
    }
    if !problem.diagonals().is_empty() {
        for queen in squares(columns) {
            let (row, column) = (queen.row(), queen.column());
            for diagonal in
                [Diagonal::Sum(row + column), Diagonal::Difference(row as i32 - column as i32)]
            {
                if problem.diagonals().binary_search(&diagonal).is_ok() {
                    return Err(Fault::Excluded(queen, diagonal));
                }
            }
        }
    }
    Ok(())
}

/// Judges a board given as loose queens, and returns each row's column.
pub(crate) fn judge_queens(problem: &Problem, queens: &[Square]) -> Result<Vec<u32>, Fault> {
    no_attacks(problem.size(), queens.iter().copied())?;
    let mut rows: Vec<Option<u32>> = vec![None; problem.size() as usize];
    for queen in queens {
        rows[queen.row() as usize] = Some(queen.column());
    }
    let columns: Vec<u32> = (0..)
        .zip(rows)
        .map(|(row, column)| column.ok_or(Fault::EmptyRow(row)))
        .collect::<Result<_, _>>()?;
    judge(problem, &columns)?;
    Ok(columns)
}

/// Judges a board from one of our own engines, where a failure is a bug.
pub(crate) fn confirm(problem: &Problem, columns: &[u32]) -> Result<()> {
    judge(problem, columns)
        .map_err(|fault| Error::Internal(format!("an engine made an invalid board: {fault}")))
}

/// Checks that `queens` are on the board and that no two share a line.
pub(crate) fn no_attacks(
    n: u32,
    queens: impl Iterator<Item = Square> + Clone,
) -> Result<(), Fault> {
    let size = n as usize;
    // Rows, columns and both kinds of diagonal, numbered one after another.
    let lines = |queen: Square| {
        let (row, column) = (queen.row() as usize, queen.column() as usize);
        [row, size + column, 2 * size + row + column, 5 * size + row - column]
    };
    // Millions of small boards are judged, and the stack spares each an allocation.
    let (mut small, mut large) = ([false; 192], Vec::new());
    let taken: &mut [bool] = if 6 * size <= small.len() {
        &mut small
    } else {
        large.resize(6 * size, false);
        &mut large
    };
    for queen in queens.clone() {
        if queen.row() >= n || queen.column() >= n {
            return Err(Fault::OffBoard(queen));
        }
        for line in lines(queen) {
            if std::mem::replace(&mut taken[line], true) {
                let earlier = queens.clone().find(|&other| lines(other).contains(&line));
                return Err(Fault::Attack(earlier.unwrap_or(queen), queen));
            }
        }
    }
    Ok(())
}
