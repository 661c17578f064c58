//! The random constraints of Gent, Jefferson and Nightingale ("Complexity of n-Queens Completion",
//! JAIR 59, 2017). A seed must give the same problem for ever, so every draw here is frozen.

use super::stream::{Deck, Stream};
use crate::problem::constraint::Constraint;
use crate::problem::rules;
use crate::{Diagonal, Result, Square, Stop};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

/// Blocks and diagonals leave every row and column this many open squares.
pub(super) const KEPT_OPEN: u32 = 4;
/// Misses in a row after which a free square is looked for, and not drawn.
const MISSES: usize = 200;

/// A kind of random problem. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Family {
    /// Given queens, each on a square that the others leave open.
    Completion,
    /// Blocked squares that leave every row and column 4 open ones.
    Blocked,
    /// Excluded diagonals that leave every row and column 4 open squares.
    Diagonals,
}

impl std::fmt::Display for Family {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Family {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Family::Completion => "given queen",
            Family::Blocked => "blocked square",
            Family::Diagonals => "excluded diagonal",
        }
    }
}

/// One attempt at a random problem.
pub(super) struct Drawing<'a> {
    pub(super) size: u32,
    /// How many constraints to draw. There are fewer if the board has room for no more.
    pub(super) wanted: usize,
    /// A solution that every constraint must allow.
    pub(super) planted: Option<&'a [u32]>,
    pub(super) stop: &'a Stop,
}

/// A block or a diagonal, with the squares that it closes.
type Candidate = (Constraint, Vec<Square>);

impl Drawing<'_> {
    pub(super) fn draw(&self, family: Family, stream: &mut Stream) -> Result<Vec<Constraint>> {
        match (family, self.planted) {
            (Family::Completion, None) => self.queens(stream),
            (Family::Completion, Some(planted)) => {
                let queen = |row: u32| Constraint::Queen(Square::new(row, planted[row as usize]));
                Ok(shuffled(self.size, stream).map(queen).collect())
            }
            (Family::Blocked, _) => self.take_while_room(blocks(self.size, stream)),
            (Family::Diagonals, _) => self.take_while_room(diagonals(self.size, stream)),
        }
    }

    fn queens(&self, stream: &mut Stream) -> Result<Vec<Constraint>> {
        let size = self.size;
        // The lines with no queen yet. A place is a position in each of these lists.
        let mut rows = (0..size).collect_vec();
        let mut columns = (0..size).collect_vec();
        let mut is_taken = vec![false; 4 * size as usize];
        let mut queens = Vec::new();
        while queens.len() < self.wanted && !rows.is_empty() {
            self.stop.check()?;
            let diagonals = |(row, column): (usize, usize)| {
                let sum = rows[row] + columns[column];
                let difference = 3 * size + rows[row] - columns[column];
                [sum as usize, difference as usize]
            };
            let is_free =
                |&place: &(usize, usize)| diagonals(place).iter().all(|&it| !is_taken[it]);
            let mut pick = |end: usize| stream.below(end as u32) as usize;
            let mut place = (0..MISSES).map(|_| (pick(rows.len()), pick(rows.len()))).find(is_free);
            if place.is_none() {
                let free = iproduct!(0..rows.len(), 0..rows.len()).filter(is_free).collect_vec();
                place = free.get(pick(free.len())).copied();
            }
            let Some((row, column)) = place else { break };
            for diagonal in diagonals((row, column)) {
                is_taken[diagonal] = true;
            }
            let square = Square::new(rows.swap_remove(row), columns.swap_remove(column));
            queens.push(Constraint::Queen(square));
        }
        Ok(queens)
    }

    /// Takes each candidate that leaves every line enough open squares. A puzzle may need the
    /// others too, so with a planted solution they follow at the end.
    fn take_while_room(
        &self,
        mut candidates: impl Iterator<Item = Candidate>,
    ) -> Result<Vec<Constraint>> {
        let mut taken = Vec::new();
        let mut passed_over = Vec::new();
        let mut excluded = FxHashSet::default();
        // How many open squares each row has, and then each column.
        let mut open = vec![self.size; 2 * self.size as usize];
        let lines = |at: &Square| [at.row() as usize, (self.size + at.column()) as usize];
        while taken.len() < self.wanted
            && let Some((constraint, mut squares)) = candidates.next()
        {
            self.stop.check()?;
            if squares.iter().any(|&square| self.is_planted(square)) {
                continue;
            }
            squares
                .retain(|&at| !rules::diagonals_through(at).iter().any(|it| excluded.contains(it)));
            if squares.iter().flat_map(lines).all(|line| open[line] > KEPT_OPEN) {
                for line in squares.iter().flat_map(lines) {
                    open[line] -= 1;
                }
                if let Constraint::Diagonal(diagonal) = constraint {
                    excluded.insert(diagonal);
                }
                taken.push(constraint);
            } else if self.planted.is_some() {
                passed_over.push(constraint);
            }
        }
        taken.append(&mut passed_over);
        Ok(taken)
    }

    fn is_planted(&self, square: Square) -> bool {
        self.planted.is_some_and(|columns| columns[square.row() as usize] == square.column())
    }
}

/// The numbers below `end` in random order.
fn shuffled(end: u32, stream: &mut Stream) -> impl Iterator<Item = u32> {
    let mut deck = Deck::new(end);
    std::iter::from_fn(move || deck.draw(stream))
}

fn blocks(size: u32, stream: &mut Stream) -> impl Iterator<Item = Candidate> {
    let squares = shuffled(size * size, stream).map(move |at| Square::new(at / size, at % size));
    squares.map(|square| (Constraint::Block(square), vec![square]))
}

/// A coin picks each diagonal's direction, while both directions have any left.
fn diagonals(size: u32, stream: &mut Stream) -> impl Iterator<Item = Candidate> {
    let mut sums = Deck::new((2 * size).saturating_sub(1));
    let mut differences = Deck::new((2 * size).saturating_sub(1));
    let mut sum = move |stream: &mut Stream| sums.draw(stream).map(Diagonal::Sum);
    let mut difference = move |stream: &mut Stream| {
        Some(Diagonal::Difference(differences.draw(stream)? as i32 + 1 - size as i32))
    };
    std::iter::from_fn(move || {
        let diagonal = match stream.below(2) {
            0 => sum(stream).or_else(|| difference(stream))?,
            _ => difference(stream).or_else(|| sum(stream))?,
        };
        Some((Constraint::Diagonal(diagonal), diagonal.squares(size).collect()))
    })
}

/// A solution of the empty board that owes nothing to any engine's order: a random permutation
/// whose rows are swapped while that does not add to the attacks (after Sosič and Gu, 1990).
pub(super) fn plant(size: u32, stream: &mut Stream) -> Vec<u32> {
    /// Swaps for each row before starting afresh.
    const SWAPS: u32 = 100;
    let attackers = |columns: &[u32], row: u32| {
        let attacks = |&other: &u32| {
            let across = columns[other as usize].abs_diff(columns[row as usize]);
            other != row && across == other.abs_diff(row)
        };
        (0..size).filter(attacks).count()
    };
    loop {
        let mut columns = shuffled(size, stream).collect_vec();
        for _ in 0..=SWAPS * size {
            let start = stream.below(size);
            let mut rows = (start..size).chain(0..start);
            let Some(row) = rows.find(|&row| attackers(&columns, row) > 0) else { return columns };
            let other = stream.below(size);
            let before = attackers(&columns, row) + attackers(&columns, other);
            columns.swap(row as usize, other as usize);
            if attackers(&columns, row) + attackers(&columns, other) > before {
                columns.swap(row as usize, other as usize);
            }
        }
    }
}
