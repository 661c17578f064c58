//! Joins neighbouring rows, lists of numbers and pairs into boards.

use super::{Entry, Listing, Shape, unreadable};
use crate::read::grid::Mark;
use crate::{Error, Result, Square};
use itertools::Itertools;
use std::mem::{discriminant, take};

/// In a grid with no queen, the first of these that it has is the queen.
const STAND_INS: &str = "1Xx*#×";

pub(super) struct Row {
    pub(super) cells: Vec<char>,
    /// The number beside it.
    pub(super) label: Option<i128>,
    /// Its width is beyond doubt, so the wrong one is a fault and not a misreading.
    pub(super) certain: bool,
}

impl Row {
    pub(super) fn new(cells: Vec<char>, certain: bool) -> Row {
        Row { cells, label: None, certain }
    }

    fn of_bits(bits: &[i128]) -> Row {
        Row::new(bits.iter().map(|&bit| if bit == 0 { '0' } else { '1' }).collect(), true)
    }
}

/// What a line, or an element of a list, may be.
pub(super) enum Item {
    Row(Row),
    /// A board's columns, one queen's place, a row of a matrix, or the numbers along a grid's edge.
    Numbers {
        numbers: Vec<i128>,
        indented: bool,
        bracketed: bool,
    },
    Board(Entry),
}

fn are_bits(numbers: &[i128]) -> bool {
    numbers.iter().all(|number| matches!(number, 0 | 1))
}

impl Item {
    /// Adds what the rest of its line says.
    pub(super) fn labelled(self, line: usize, label: Option<i128>, indented: bool) -> Result<Item> {
        Ok(match self {
            Item::Row(row) => Item::Row(Row { label, ..row }),
            Item::Numbers { numbers, bracketed, .. } if label.is_none() => {
                Item::Numbers { numbers, indented, bracketed }
            }
            Item::Numbers { numbers, .. } if are_bits(&numbers) => {
                Item::Row(Row { label, ..Row::of_bits(&numbers) })
            }
            Item::Board(_) if label.is_none() => self,
            _ => return Err(unreadable(line, "Row", "labels something that is no row of squares")),
        })
    }

    /// Whether these may be the column numbers along a grid's edge, and are then indented.
    fn as_axis(&self, size: usize) -> Option<bool> {
        let Item::Numbers { numbers, indented, bracketed: false } = self else { return None };
        // Past 99, a terminal board has room for every second number only.
        let counts_up = |first: i128| numbers.iter().copied().eq((first..).take(size));
        let thinned = numbers
            .iter()
            .copied()
            .eq((0..size as i128).filter(|column| *column < 99 || column % 2 == 0));
        (size > 2 && (counts_up(0) || counts_up(1) || thinned)).then_some(*indented)
    }
}

#[derive(Default)]
pub(super) struct Boards {
    origin: i128,
    size: usize,
    listing: Listing,
    /// Items of one kind that wait for their meaning, each with its line.
    block: Vec<(usize, Item)>,
    /// How many of them came since the last gap.
    run: usize,
    /// The last line of the block, its borders included.
    edge: usize,
    /// The last board is complete with its coordinates.
    restated: bool,
    /// A number has said that the next board is a new one.
    announced: bool,
    /// Rules that are as wide as a row, by their character, and the characters that rows use.
    narrow_rules: Vec<(char, usize)>,
    used: Vec<char>,
}

impl Boards {
    pub(super) fn new(origin: i128, size: usize) -> Boards {
        Boards { origin, size, ..Boards::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.listing.boards.len()
    }

    pub(super) fn announce(&mut self) {
        self.announced = true;
    }

    /// A blank line or a `rule`. A grid may have one after every row.
    pub(super) fn gap(&mut self, line: usize, rule: &str) -> Result<()> {
        let marks = || rule.chars().filter(|&c| c != ' ');
        if let Some(mark) = marks().all_equal_value().ok().filter(|_| marks().count() == self.size)
        {
            self.narrow_rules.push((mark, line));
        }
        // A border may stand between a whole grid and its column numbers.
        let is_border = !rule.is_empty() && self.edge + 1 == line;
        if is_border {
            self.edge = line;
        }
        let is_whole = self.block.len() >= self.size;
        let ends = if is_whole {
            !is_border || !self.block.len().is_multiple_of(self.size)
        } else {
            self.run > 1
        };
        if ends {
            self.end_block(false)?;
        }
        self.run = 0;
        Ok(())
    }

    pub(super) fn push(&mut self, line: usize, item: Item) -> Result<()> {
        let doubtful = |line: usize| {
            Error::at_line(
                line,
                "these numbers may be a board, or the column numbers of the grid beside them: indent column numbers, or leave a blank line",
            )
        };
        match (self.block.last().filter(|_| self.edge + 1 == line), &item) {
            (Some((above, axis)), Item::Row(_)) if axis.as_axis(self.size).is_some() => {
                if axis.as_axis(self.size) == Some(false) {
                    return Err(doubtful(*above));
                }
                self.block.pop();
            }
            (Some((_, Item::Row(row))), axis) if axis.as_axis(self.size).is_some() => {
                let is_axis = row.label.is_some() && axis.as_axis(self.size) == Some(true);
                return if is_axis { self.end_block(false).map(drop) } else { Err(doubtful(line)) };
            }
            _ => {}
        }
        if self.block.last().is_some_and(|(_, last)| discriminant(last) != discriminant(&item)) {
            self.end_block(false)?;
        }
        self.block.push((line, item));
        (self.run, self.edge) = (self.run + 1, line);
        Ok(())
    }

    /// Gives the waiting items their meaning. With `one_board`, brackets have said where a board
    /// ends, however many rows it has. True if they were a board's rows or pairs.
    pub(super) fn end_block(&mut self, one_board: bool) -> Result<bool> {
        let (mut rows, mut lists, size) = (Vec::new(), Vec::new(), self.size);
        for (line, item) in take(&mut self.block) {
            match item {
                Item::Row(row) => rows.push((line, row)),
                Item::Numbers { numbers, .. } => lists.push((line, numbers)),
                Item::Board(entry) => self.add(entry),
            }
        }
        self.run = 0;
        let all = |test: &dyn Fn(&[i128]) -> bool| {
            !lists.is_empty() && lists.iter().all(|(_, numbers)| test(numbers))
        };
        if size > 1 && all(&|numbers| numbers.len() == size * size && are_bits(numbers)) {
            let matrices = lists
                .iter()
                .flat_map(|(line, bits)| bits.chunks(size).map(|bits| (*line, Row::of_bits(bits))));
            return self.grids(&matrices.collect_vec(), false).map(|()| false);
        } else if all(&|numbers| {
            if size == 1 { numbers == [1] } else { lists.len() > 1 && are_bits(numbers) }
        }) {
            rows.extend(lists.iter().map(|(line, bits)| (*line, Row::of_bits(bits))));
        } else if size != 2 && all(&|numbers| numbers.len() == 2) {
            if !one_board && !lists.len().is_multiple_of(size) {
                return Err(Error::at_line(
                    lists[0].0,
                    format!("these pairs of numbers are not whole boards; {}", super::FORMS),
                ));
            }
            for pairs in lists.chunks(if one_board { lists.len() } else { size }) {
                let places = pairs.iter().map(|(_, pair)| {
                    (pair[0].saturating_sub(self.origin), pair[1].saturating_sub(self.origin))
                });
                self.add(Entry::placed(pairs[0].0, Shape::Places, &places.collect_vec(), size));
            }
            return Ok(true);
        } else if size > 3
            && lists
                .iter()
                .filter(|(_, numbers)| numbers.len() >= size && are_bits(&numbers[1..]))
                .count()
                >= size
        {
            return Err(Error::at_line(
                lists[0].0,
                format!("this mixes a matrix of 0 and 1 with other numbers; {}", super::FORMS),
            ));
        } else {
            lists.iter().for_each(|(line, columns)| {
                self.add(Entry::columns(*line, columns, self.origin, size))
            });
        }
        self.grids(&rows, one_board).map(|()| !rows.is_empty())
    }

    fn grids(&mut self, rows: &[(usize, Row)], one_board: bool) -> Result<()> {
        let Some((first, _)) = rows.first() else { return Ok(()) };
        let width = rows.iter().map(|(_, row)| row.cells.len()).all_equal_value().ok();
        // Rows with no gap between boards are cut into squares, if that comes out even.
        let side =
            width.filter(|&width| !one_board && width > 1 && rows.len().is_multiple_of(width));
        if side.is_none() && width != Some(self.size) && !rows.iter().all(|(_, row)| row.certain) {
            return Err(Error::at_line(
                *first,
                format!(
                    "the rows from here on do not make a board of {}: draw one board under another, with a mark on every square",
                    self.size
                ),
            ));
        }
        for grid in rows.chunks(side.unwrap_or(rows.len())) {
            let (line, cells) =
                (grid[0].0, grid.iter().map(|(_, row)| &row.cells[..]).collect_vec());
            let labels = grid.iter().map(|(_, row)| row.label);
            let runs_from = |first: i128| {
                let numbers = (0..grid.len()).map(move |row| Some(first + row as i128));
                labels.clone().eq(numbers.clone()) || labels.clone().eq(numbers.rev())
            };
            if labels.clone().any(|label| label.is_some()) && !runs_from(0) && !runs_from(1) {
                return Err(Error::at_line(
                    line,
                    "the numbers beside these rows do not count them, from 0 or from 1",
                ));
            }
            let mut marks: Vec<char> = Vec::new();
            for &c in cells.iter().copied().flatten() {
                if !marks.contains(&c) {
                    marks.push(c);
                }
            }
            let is_piece = |c: char| c == '1' || Mark::of(c) == Some(Mark::Queen);
            let stand_in = STAND_INS
                .chars()
                .find(|c| marks.contains(c))
                .filter(|_| !marks.iter().copied().any(is_piece));
            let entry =
                Entry::grid(line, &cells, |c| is_piece(c) || Some(c) == stand_in, self.size);
            if entry.queens.is_empty() && (marks.len() > 1 || grid.len() != self.size) {
                return Err(unreadable(
                    line,
                    &cells[0].iter().collect::<String>(),
                    "starts a drawing with no queen in it",
                ));
            }
            marks.retain(|mark| !self.used.contains(mark));
            self.used.extend(marks);
            self.add(entry);
        }
        Ok(())
    }

    /// Adds a board, unless it only restates the one before: a grid beside its own coordinates.
    fn add(&mut self, entry: Entry) {
        let (restated, announced) = (take(&mut self.restated), take(&mut self.announced));
        let pair = self.listing.boards.last().filter(|_| !restated).and_then(|last| {
            match (last.shape, entry.shape) {
                (Shape::Grid, Shape::Places | Shape::Chess) => Some((last, &entry)),
                (Shape::Grid, Shape::Columns) if !announced => Some((last, &entry)),
                (Shape::Places | Shape::Chess, Shape::Grid) => Some((&entry, last)),
                (Shape::Columns, Shape::Grid) if !announced && last.queens == entry.queens => {
                    Some((&entry, last))
                }
                _ => None,
            }
        });
        let Some((drawn, written)) =
            pair.filter(|(drawn, written)| drawn.flaw.is_none() && written.flaw.is_none())
        else {
            return self.listing.boards.push(entry);
        };
        // The coordinates may count from 1, and may give the column first.
        let row_offset = u32::from(written.shape == Shape::Places);
        let is_image = |swapped: bool| {
            [(0, 0), (row_offset, 1)].into_iter().any(|(down, right)| {
                let moved = drawn.queens.iter().map(|queen| match swapped {
                    false => Square::new(queen.row() + down, queen.column() + right),
                    true => Square::new(queen.column() + down, queen.row() + right),
                });
                moved.sorted().eq(written.queens.iter().copied())
            })
        };
        let (same, swapped) = (is_image(false), is_image(true));
        if !same && !swapped {
            return self.listing.boards.push(entry);
        }
        let drawn = drawn.clone();
        self.listing.boards.pop();
        self.listing.boards.push(drawn);
        self.restated = true;
        self.listing.reading = Some("a grid and its own coordinates are read as one board");
        if !same {
            let cause = "this is another board, or the one before with its rows and columns swapped: write each board in one form";
            self.listing.ambiguity.get_or_insert(Error::at_line(entry.line, cause));
        }
    }

    pub(super) fn finish(mut self) -> Result<Listing> {
        self.end_block(false)?;
        match self.narrow_rules.iter().find(|(mark, _)| self.used.contains(mark)) {
            Some(&(mark, line)) => Err(Error::at_line(
                line,
                format!(
                    "this may be a rule, or a row with no queen: the grids use `{mark}` for a square"
                ),
            )),
            None => Ok(self.listing),
        }
    }
}
