//! The random constraints of Gent, Jefferson and Nightingale ("Complexity of n-Queens Completion",
//! JAIR 59, 2017). A seed must give the same problem for ever, so every draw here is frozen.

use super::stream::{Deck, Stream};
use crate::problem::constraint::Constraint;
use crate::problem::rules;
use crate::{Diagonal, Square};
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
        ["given queen", "blocked square", "excluded diagonal"][self as usize]
    }

    /// Up to `wanted` constraints: fewer if the board has room for no more. With a `planted`
    /// solution all of them allow it, and those that leave a line too few squares come last.
    pub(super) fn draw(
        self,
        size: u32,
        wanted: usize,
        planted: Option<&[u32]>,
        stream: &mut Stream,
    ) -> Vec<Constraint> {
        match (self, planted) {
            (Family::Completion, None) => queens(size, wanted, stream),
            (Family::Completion, Some(planted)) => {
                let mut rows = Deck::new(size);
                std::iter::from_fn(|| rows.draw(stream))
                    .map(|row| Constraint::Queen(Square::new(row, planted[row as usize])))
                    .collect()
            }
            (Family::Blocked, _) => {
                let mut deck = Deck::new(size * size);
                let squares = std::iter::from_fn(|| deck.draw(stream))
                    .map(|at| Square::new(at / size, at % size));
                close(
                    size,
                    wanted,
                    planted,
                    squares.map(|square| (Constraint::Block(square), vec![square])),
                )
            }
            (Family::Diagonals, _) => {
                let mut decks = [(); 2].map(|()| Deck::new((2 * size).saturating_sub(1)));
                let diagonals = std::iter::from_fn(|| {
                    let coin = stream.below(2) as usize;
                    [coin, 1 - coin].into_iter().find_map(|kind| {
                        let index = decks[kind].draw(stream)?;
                        Some(if kind == 0 {
                            Diagonal::Sum(index)
                        } else {
                            Diagonal::Difference(index as i32 + 1 - size as i32)
                        })
                    })
                });
                close(
                    size,
                    wanted,
                    planted,
                    diagonals.map(|diagonal| {
                        (Constraint::Diagonal(diagonal), diagonal.squares(size).collect())
                    }),
                )
            }
        }
    }
}

fn queens(size: u32, wanted: usize, stream: &mut Stream) -> Vec<Constraint> {
    let (mut rows, mut columns, mut queens) =
        ((0..size).collect_vec(), (0..size).collect_vec(), vec![]);
    let mut taken = vec![false; 4 * size as usize];
    while queens.len() < wanted && !rows.is_empty() {
        let diagonals = |(row, column): (usize, usize)| {
            [rows[row] + columns[column], 3 * size + rows[row] - columns[column]]
                .map(|line| line as usize)
        };
        let is_free = |&place: &(usize, usize)| diagonals(place).iter().all(|&line| !taken[line]);
        let mut pick = |end: usize| stream.below(end as u32) as usize;
        let drawn = (0..MISSES).map(|_| (pick(rows.len()), pick(rows.len()))).find(is_free);
        let Some((row, column)) = drawn.or_else(|| {
            let free = iproduct!(0..rows.len(), 0..rows.len()).filter(is_free).collect_vec();
            free.get(pick(free.len())).copied()
        }) else {
            break;
        };
        diagonals((row, column)).into_iter().for_each(|line| taken[line] = true);
        queens.push(Constraint::Queen(Square::new(
            rows.swap_remove(row),
            columns.swap_remove(column),
        )));
    }
    queens
}

/// Takes each of the `candidates`, with the squares that it closes, if every line keeps enough.
fn close(
    size: u32,
    wanted: usize,
    planted: Option<&[u32]>,
    mut candidates: impl Iterator<Item = (Constraint, Vec<Square>)>,
) -> Vec<Constraint> {
    let (mut taken, mut passed_over, mut excluded) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut open = vec![size; 2 * size as usize];
    let lines = |square: &Square| [square.row() as usize, (size + square.column()) as usize];
    while taken.len() < wanted
        && let Some((constraint, mut squares)) = candidates.next()
    {
        if planted.is_some_and(|planted| {
            squares.iter().any(|at| planted[at.row() as usize] == at.column())
        }) {
            continue;
        }
        squares.retain(|at| {
            !rules::diagonals_through(*at).iter().any(|diagonal| excluded.contains(diagonal))
        });
        if squares.iter().flat_map(lines).all(|line| open[line] > KEPT_OPEN) {
            squares.iter().flat_map(lines).for_each(|line| open[line] -= 1);
            excluded.extend(if let Constraint::Diagonal(diagonal) = constraint {
                Some(diagonal)
            } else {
                None
            });
            taken.push(constraint);
        } else if planted.is_some() {
            passed_over.push(constraint);
        }
    }
    [taken, passed_over].concat()
}

/// A solution of the empty board that owes nothing to any engine's order: a random permutation
/// whose rows are swapped while that does not add to the attacks (after Sosič and Gu, 1990).
pub(super) fn plant(size: u32, stream: &mut Stream) -> Vec<u32> {
    /// Swaps for each row before starting afresh.
    const SWAPS: u32 = 100;
    loop {
        let mut deck = Deck::new(size);
        let mut columns = std::iter::from_fn(|| deck.draw(stream)).collect_vec();
        let is_attacked = |columns: &[u32], row: u32| {
            (0..size)
                .filter(|&other| {
                    other != row
                        && columns[other as usize].abs_diff(columns[row as usize])
                            == other.abs_diff(row)
                })
                .count()
        };
        for _ in 0..=SWAPS * size {
            let start = stream.below(size);
            let Some(row) =
                (start..size).chain(0..start).find(|&row| is_attacked(&columns, row) > 0)
            else {
                return columns;
            };
            let other = stream.below(size);
            let before = is_attacked(&columns, row) + is_attacked(&columns, other);
            columns.swap(row as usize, other as usize);
            if is_attacked(&columns, row) + is_attacked(&columns, other) > before {
                columns.swap(row as usize, other as usize);
            }
        }
    }
}
