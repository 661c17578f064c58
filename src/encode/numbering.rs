//! Which variable is which square, in formulas that other people wrote.

use super::board::Board;
use crate::formats::square_map::SquareMap;
use crate::problem::Lit;
use crate::runtime::{limits, quoted};
use crate::{Error, Problem, Remedy, Result, Square};
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;
use std::{fmt, str::FromStr};

/// A way to number squares. It parses from `FIRST,ROW,COLUMN`, `open` or `open-by-column`, and
/// displays in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    /// Ours: only the open squares, row by row from 1.
    #[default]
    OpenByRow,
    /// Only the open squares, column by column from 1.
    OpenByColumn,
    /// Every square: (r, c) is variable `first + r * row + c * column`.
    Linear {
        /// The variable of the top left square.
        first: i32,
        /// The step from one row to the next.
        row: i32,
        /// The step from one column to the next.
        column: i32,
    },
}

impl FromStr for Numbering {
    type Err = Error;

    fn from_str(text: &str) -> Result<Numbering> {
        for named in [Numbering::OpenByRow, Numbering::OpenByColumn] {
            if text.trim().eq_ignore_ascii_case(&named.spelling()) {
                return Ok(named);
            }
        }
        match text.split(',').map(|number| number.trim().parse()).collect_tuple() {
            Some((Ok(first), Ok(row), Ok(column))) => Ok(Numbering::Linear { first, row, column }),
            _ => Err(Error::input(format!(
                "{} is not a numbering: write FIRST,ROW,COLUMN, as in 11,10,1, or `open`",
                quoted(text)
            ))),
        }
    }
}

impl Numbering {
    /// The text that parses to it.
    pub(crate) fn spelling(self) -> String {
        match self {
            Numbering::OpenByRow => "open".into(),
            Numbering::OpenByColumn => "open-by-column".into(),
            Numbering::Linear { first, row, column } => format!("{first},{row},{column}"),
        }
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Numbering::OpenByRow => f.write_str("only the open squares, row by row from 1"),
            Numbering::OpenByColumn => {
                f.write_str("only the open squares, column by column from 1")
            }
            Numbering::Linear { first, row, column } => {
                let order = if row.unsigned_abs() >= column.unsigned_abs() {
                    "row by row"
                } else {
                    "column by column"
                };
                write!(f, "all squares, {order} from {first} ({first},{row},{column})")
            }
        }
    }
}

/// A numbering applied to one problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variables {
    /// Sorted by variable.
    pub(crate) squares: Vec<(Lit, Square)>,
    /// The given queens that have no variable.
    pub(crate) placed: Vec<Square>,
}

impl Variables {
    pub(crate) fn new(numbering: Numbering, problem: &Problem) -> Result<Variables> {
        let size = problem.size();
        let Numbering::Linear { first, row, column } = numbering else {
            let mut open = Board::new(problem)
                .cube(limits::LISTED_SQUARES, "a formula", Remedy::SmallerBoard)?
                .open;
            if numbering == Numbering::OpenByColumn {
                open.sort_by_key(|square| square.column());
            }
            return Ok(Variables {
                squares: (1..).zip(open).collect(),
                placed: problem.queens().to_vec(),
            });
        };
        let refusal = |cause: String| {
            Error::input(format!(
                "the numbering {first},{row},{column} does not suit a board of {size}: {cause}"
            ))
        };
        let mut squares = Vec::new();
        for (r, c) in iproduct!(0..size, 0..size) {
            let variable =
                i64::from(first) + i64::from(r) * i64::from(row) + i64::from(c) * i64::from(column);
            if !(1..=limits::LISTED_SQUARES as i64).contains(&variable)
                || squares.len() == limits::LISTED_SQUARES
            {
                return Err(refusal(format!(
                    "square {r},{c} would be variable {variable}, and variables run from 1 to {}",
                    limits::LISTED_SQUARES
                )));
            }
            squares.push((variable as Lit, Square::new(r, c)));
        }
        squares.sort_unstable();
        match squares.iter().tuple_windows().find(|(a, b)| a.0 == b.0) {
            Some((a, b)) => {
                Err(refusal(format!("squares {} and {} would both be variable {}", a.1, b.1, a.0)))
            }
            None => Ok(Variables { squares, placed: vec![] }),
        }
    }

    /// The one family of `map` that has a variable for each open square.
    pub(crate) fn mapped(map: &SquareMap, problem: &Problem) -> Result<Variables> {
        let families = map.families.values().sorted_by_key(|entries| usize::MAX - entries.len());
        let (mut fitting, refusals): (Vec<_>, Vec<_>) =
            families.map(|entries| Variables::listed(entries, problem)).partition_result();
        match (fitting.pop(), refusals.into_iter().next()) {
            (Some(only), _) if fitting.is_empty() => Ok(only),
            (Some(_), _) => Err(Error::input(
                "several kinds of variable are named like the squares: give a map with a line `VARIABLE ROW COLUMN` for each square",
            )),
            (None, Some(refusal)) => Err(refusal),
            (None, None) => Variables::listed(&[], problem),
        }
    }

    /// From each variable's square. Only closed squares and given queens may be left out.
    pub(crate) fn listed(entries: &[(Lit, Square)], problem: &Problem) -> Result<Variables> {
        let size = problem.size();
        let refusal = |cause: String| {
            Err(Error::input(format!("the map does not suit a board of {size}: {cause}")))
        };
        let coordinates = || entries.iter().flat_map(|(_, square)| [square.row(), square.column()]);
        let origin = u32::from(coordinates().contains(&size) && !coordinates().contains(&0));
        let mut squares = Vec::new();
        let mut named = FxHashSet::default();
        for &(variable, written) in entries.iter().sorted().dedup() {
            let square = Square::new(written.row() - origin, written.column() - origin);
            if !(1..=limits::LISTED_SQUARES as Lit).contains(&variable) {
                let most = limits::LISTED_SQUARES;
                return refusal(format!(
                    "square {written} is variable {variable}, and variables run from 1 to {most}"
                ));
            } else if square.row().max(square.column()) >= size {
                return refusal(format!(
                    "variable {variable} is square {written}, which is off the board"
                ));
            } else if !named.insert(square) {
                return refusal(format!("square {written} has two variables"));
            } else if squares.last().is_some_and(|&(earlier, _)| earlier == variable) {
                return refusal(format!("variable {variable} has two squares"));
            }
            squares.push((variable, square));
        }
        let open = Variables::new(Numbering::OpenByRow, problem)?.squares;
        if let Some((_, square)) = open.iter().find(|(_, square)| !named.contains(square)) {
            let written = Square::new(square.row() + origin, square.column() + origin);
            return refusal(format!("square {written} has no variable"));
        }
        let placed = problem.queens().iter().filter(|queen| !named.contains(queen));
        Ok(Variables { squares, placed: placed.copied().collect() })
    }

    /// The square of a positive literal that is not auxiliary.
    pub(crate) fn square(&self, literal: Lit) -> Option<Square> {
        // Most numberings have no gap, and so need no search.
        let index = usize::try_from(literal.checked_sub(1)?).ok()?;
        if let Some(&(variable, square)) = self.squares.get(index)
            && variable == literal
        {
            return Some(square);
        }
        let index = self.squares.binary_search_by_key(&literal, |&(variable, _)| variable).ok()?;
        Some(self.squares[index].1)
    }

    /// The last variable that stands for a square.
    pub(crate) fn highest(&self) -> usize {
        self.squares.last().map_or(0, |entry| entry.0 as usize)
    }
}
