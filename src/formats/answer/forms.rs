//! One recogniser for each form of a board. Each takes a block of neighbouring items of one kind,
//! and makes boards of all of it or refuses it.

use super::{Entry, Refusal, Result, Shape};
use crate::formats::grid::Mark;
use crate::{Error, Remedy, Square};
use itertools::Itertools;
use std::rc::Rc;

/// A line, or an element of a list.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) line: usize,
    pub(super) data: Data,
    /// The number beside a row or a queen.
    pub(super) number: Option<i128>,
    pub(super) is_bracketed: bool,
    pub(super) caption: Option<Rc<str>>,
}

#[derive(Clone)]
pub(super) enum Data {
    Row(Vec<char>),
    /// A board's columns, or a part of a matrix.
    Numbers(Vec<i128>),
    /// A queen's row and column. With no row, the number beside it stands for that.
    Place(Option<i128>, i128),
    /// A queen's column, as the value of a name. The name is this stem and the number beside it.
    Named(Rc<str>, i128),
    Chess(Vec<Square>),
}

impl Data {
    /// How many squares or numbers it has.
    pub(super) fn len(&self) -> usize {
        match self {
            Data::Row(cells) => cells.len(),
            Data::Numbers(numbers) => numbers.len(),
            Data::Place(..) | Data::Named(..) => 1,
            Data::Chess(queens) => queens.len(),
        }
    }
}

pub(super) struct Forms {
    pub(super) origin: i128,
    pub(super) size: usize,
    /// Brackets have said that the block is one board, however long it is.
    pub(super) is_one_board: bool,
}

impl Forms {
    pub(super) fn boards(&self, block: &[Item]) -> Result<Vec<Entry>> {
        let matrix = self.rows_of_bits(block);
        let block = matrix.as_deref().unwrap_or(block);
        let board = |items: &[Item]| {
            let Item { line, data, number, is_bracketed, caption } = &items[0];
            let mut board = match data {
                Data::Row(_) => self.grid(items)?,
                Data::Numbers(_) | Data::Chess(_) if number.is_some() => {
                    return Err(Refusal::line(*line, "this is no row of squares"));
                }
                Data::Numbers(numbers) => self.columns(*line, numbers)?,
                Data::Place(..) | Data::Named(..) => self.places(items)?,
                Data::Chess(queens) => {
                    Entry::new(*line, Shape::Chess, self.size, queens.clone(), self.size)
                }
            };
            board.style.is_bracketed = *is_bracketed;
            board.style.caption = caption.clone();
            Ok(board)
        };
        block.chunks(self.items_per_board(block).max(1)).map(board).collect()
    }

    fn items_per_board(&self, block: &[Item]) -> usize {
        match block.first().map(|item| &item.data) {
            Some(Data::Numbers(_) | Data::Chess(_)) => 1,
            Some(Data::Place(..) | Data::Named(..)) if !self.is_one_board => self.size,
            // Rows with no gap between boards are cut into squares, if that comes out even.
            _ => match rows(block).map(<[char]>::len).all_equal_value() {
                Ok(side @ 2..) if !self.is_one_board && block.len().is_multiple_of(side) => side,
                _ => block.len(),
            },
        }
    }

    /// The block as rows, if it is lists of 0 and 1: a list for each row, or for each board.
    fn rows_of_bits(&self, block: &[Item]) -> Option<Vec<Item>> {
        let mut rows = Vec::new();
        for item in block {
            let Data::Numbers(bits) = &item.data else { return None };
            let is_whole_board = bits.len() == self.size * self.size;
            let is_matrix = if self.size == 1 { bits == &[1] } else { block.len() > 1 };
            if bits.is_empty() || !(is_matrix || (is_whole_board && self.size > 1)) {
                return None;
            }
            for row in bits.chunks(if is_whole_board { self.size } else { bits.len() }) {
                let cells = row.iter().map(|&bit| char::from_digit(bit.try_into().ok()?, 2));
                rows.push(Item { data: Data::Row(cells.collect::<Option<_>>()?), ..item.clone() });
            }
        }
        Some(rows)
    }

    fn columns(&self, line: usize, numbers: &[i128]) -> Result<Entry> {
        // A model gives every literal, or only the true variables, one from each row.
        let side = self.size as i128;
        let variables = numbers.iter().map(|number| number.saturating_abs());
        let has_literals = numbers.iter().any(|&number| number < 0)
            && variables.clone().take(self.size * self.size).eq(1..=side * side);
        if side > 2 && (has_literals || variables.map(|it| (it - 1) / side).eq(0..side)) {
            let refusal = Error::Input(Remedy::Decode.after("this is a SAT model, not a board"));
            return Err(refusal.on_line(line).into());
        }
        Ok(Entry::columns(line, numbers, self.origin, self.size))
    }

    fn places(&self, items: &[Item]) -> Result<Entry> {
        let line = items[0].line;
        let first = first_number(items.iter().map(|item| item.number).sorted());
        let is_whole = items.len() == self.size || (self.is_one_board && items[0].number.is_none());
        // Beside `x1`, the name `x-2` is not that of queen 2.
        let stems = items.iter().filter_map(|item| match &item.data {
            Data::Named(stem, _) => Some(stem),
            _ => None,
        });
        let Some(first) = first.filter(|_| is_whole && stems.clone().all_equal()) else {
            let cause = format!("the queens from here on do not make a board of {}", self.size);
            return Err(Refusal::line(line, cause));
        };
        let from_zero = |number: i128| number.saturating_sub(self.origin);
        let place = |item: &Item| match item.data {
            Data::Place(Some(row), column) => Some([from_zero(row), from_zero(column)]),
            Data::Place(None, column) | Data::Named(_, column) => {
                Some([item.number? - first, from_zero(column)])
            }
            _ => None,
        };
        let places = items.iter().filter_map(place).collect_vec();
        Ok(Entry::placed(line, Shape::Places, &places, self.size))
    }

    fn grid(&self, items: &[Item]) -> Result<Entry> {
        let line = items[0].line;
        let numbers = items.iter().map(|item| item.number);
        if first_number(numbers.clone()).or(first_number(numbers.rev())).is_none() {
            let cause = "the numbers beside these rows do not count them, from 0 or from 1";
            return Err(Refusal::line(line, cause));
        }
        let rows = rows(items).collect_vec();
        let Some(marks) = queen_marks(&rows, self.size) else {
            let top: String = rows[0].iter().collect();
            return Err(Refusal::part(line, &top, "starts a drawing with no queen in it"));
        };
        Ok(Entry::grid(line, &rows, &marks, self.size))
    }
}

fn rows(items: &[Item]) -> impl Iterator<Item = &[char]> {
    items.iter().filter_map(|item| match &item.data {
        Data::Row(cells) => Some(&cells[..]),
        _ => None,
    })
}

/// Where these numbers start, if they count up from 0 or 1. No numbers at all count from 0.
fn first_number(numbers: impl Iterator<Item = Option<i128>> + Clone) -> Option<i128> {
    let counts_from = |first: i128| (first..).zip(numbers.clone()).all(|(at, it)| it == Some(at));
    (0..=1).find(|&first| counts_from(first) || numbers.clone().all(|it| it.is_none()))
}

/// The characters that stand for queens in a grid: the usual ones, or else its rarest if that is a
/// cross. An empty board has none, and `None` is for a drawing that is neither.
fn queen_marks(rows: &[&[char]], size: usize) -> Option<Vec<char>> {
    let cells = || rows.iter().copied().flatten().copied();
    let pieces = cells().filter(|&c| matches!(Mark::of(c), Some(Mark::Queen | Mark::One)));
    let pieces = pieces.dedup().collect_vec();
    if !pieces.is_empty() {
        return Some(pieces);
    }
    let is_cross = |c: char| Mark::of(c) == Some(Mark::Cross);
    let counts = cells().counts();
    let (&rarest, _) = counts.iter().min_by_key(|&(&c, &count)| (count, !is_cross(c), c))?;
    if is_cross(rarest) && (counts.len() > 1 || size == 1) {
        return Some(vec![rarest]);
    }
    (counts.len() == 1 && rows.len() == size).then(Vec::new)
}
