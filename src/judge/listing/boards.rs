//! Gathers rows of squares, lists of columns and pairs into boards.

use super::lines::{Line, is_count_key, unreadable};
use super::tokens::{BARS, Item, QUEENS, STAND_INS};
use super::{Entry, Listing};
use crate::error::counted;
use crate::{Error, Result, Square};
use itertools::Itertools;

/// What neighbours in a list, or on successive lines, may be.
enum Row {
    Cells(Vec<char>),
    /// A whole board's columns, one queen's place, or a row of a 0/1 matrix.
    Numbers(Vec<i128>),
}

/// A number that may be the answer's count.
struct Figure {
    line: usize,
    number: u128,
    boards_before: u128,
}

pub(super) struct Gatherer {
    size: usize,
    listing: Listing,
    /// Rows of one kind that wait for their meaning, each with its line.
    block: Vec<(usize, Row)>,
    /// How many of them came since the last blank line.
    run: usize,
    /// Numbers that stood alone.
    lone: Vec<Figure>,
    /// Numbers that were called counts.
    named: Vec<Figure>,
    /// An empty list says that there are no boards.
    any_list: bool,
}

impl Gatherer {
    pub(super) fn new(size: usize) -> Gatherer {
        Gatherer {
            size,
            listing: Listing::default(),
            block: vec![],
            run: 0,
            lone: vec![],
            named: vec![],
            any_list: false,
        }
    }

    pub(super) fn take(&mut self, line: usize, content: Line) -> Result<()> {
        match content {
            // A grid may have a blank line or a rule after every row.
            Line::Blank if self.run <= 1 && self.block.len() < self.size => self.run = 0,
            Line::Blank | Line::Prose => self.flush(),
            Line::Counts(counts) => {
                self.flush();
                counts.into_iter().for_each(|count| self.named.push(self.figure(line, count)));
            }
            Line::Number(number) => {
                self.flush();
                self.lone.push(self.figure(line, number));
            }
            Line::Data(Item::List(_, items)) if items.is_empty() => self.any_list = true,
            Line::Data(item) => self.gather(line, item)?,
            Line::Rows(rows) => {
                self.flush();
                rows.into_iter().try_for_each(|row| self.gather(line, row))?;
                self.flush();
            }
        }
        Ok(())
    }

    fn figure(&self, line: usize, number: u128) -> Figure {
        Figure { line, number, boards_before: self.listing.boards.len() as u128 }
    }

    /// `None` if the text had no data at all.
    pub(super) fn finish(mut self) -> Result<Option<Listing>> {
        self.flush();
        let boards = self.listing.boards.len() as u128;
        let is_ordinal = |figure: &Figure| {
            let before = figure.boards_before;
            before < boards && (before..=before + 1).contains(&figure.number)
        };
        // Beside other data, the board's size may lead.
        if let Some(Figure { number, boards_before: 0, .. }) = self.lone.first()
            && *number == self.size as u128
            && (self.lone.len() > 1 || boards > 0 || !self.named.is_empty())
        {
            self.lone.remove(0);
        }
        // Each board may have its ordinal or a running total, but the last total is a claim.
        let last = self.named.pop();
        let claims = self.named.iter().chain(&self.lone).filter(|figure| !is_ordinal(figure));
        for claim in claims.chain(&last).sorted_by_key(|figure| figure.line) {
            let number = claim.number;
            if (boards == 0 || number != boards)
                && self.listing.count.replace(number).is_some_and(|earlier| earlier != number)
            {
                return Err(Error::at_line(
                    claim.line,
                    format!(
                        "{number} is a second count: write only this problem's count, or each board's columns on one line"
                    ),
                ));
            }
        }
        Ok((self.any_list || boards > 0 || self.listing.count.is_some()).then_some(self.listing))
    }

    fn gather(&mut self, line: usize, item: Item) -> Result<()> {
        let (line, mut items) = match item {
            Item::List(line, items) => (line, items),
            Item::Cells(cells) => {
                self.push(line, Row::Cells(self.cells(cells)));
                return Ok(());
            }
            Item::Word(word) => return Err(unreadable(line, word)),
            _ => {
                return Err(Error::at_line(
                    line,
                    "this mixes numbers, squares and rows: write a board in one way",
                ));
            }
        };
        if items.iter().any(|item| matches!(item, Item::Colon)) {
            return self.gather_keyed(line, items);
        }
        // NumPy writes `array([1, 3, 0, 2])`.
        items.retain(|item| !matches!(item, Item::Word("array")));
        if items.is_empty() {
            self.flush();
            self.listing.boards.push(Entry::new(line, 0, vec![], self.size));
        } else if let Some(numbers) =
            each(&items, |item| if let Item::Number(number) = item { Some(*number) } else { None })
        {
            self.push(line, Row::Numbers(numbers));
        } else if let Some(cells) = each(&items, single_cell) {
            self.push(line, Row::Cells(cells));
        } else if let Some(queens) =
            each(&items, |item| if let Item::Square(square) = item { Some(*square) } else { None })
        {
            self.flush();
            self.listing.boards.push(Entry::new(line, self.size, queens, self.size));
        } else {
            if let Some(Item::Word(word)) = items.iter().find(|item| matches!(item, Item::Word(_)))
            {
                return Err(unreadable(line, word));
            }
            self.flush();
            items.into_iter().try_for_each(|item| self.gather(line, item))?;
            // The bracket says where the board ends, however many rows it has.
            self.flush_rows(false);
        }
        Ok(())
    }

    /// An object: a map from rows to columns, one queen's place, or named parts of an answer.
    fn gather_keyed(&mut self, line: usize, items: Vec<Item>) -> Result<()> {
        let (mut row, mut column, mut items) = (None, None, items.into_iter());
        while let Some(key) = items.next() {
            let (Some(Item::Colon), Some(value)) = (items.next(), items.next()) else {
                return Err(Error::at_line(
                    line,
                    "the object here is not a list of keys and values",
                ));
            };
            match (key, value) {
                (Item::Number(row), Item::Number(column)) => {
                    self.push(line, Row::Numbers(vec![row, column]))
                }
                (Item::Word("row" | "r" | "y"), Item::Number(number)) => row = Some(number),
                (Item::Word("column" | "col" | "c") | Item::Cells("x"), Item::Number(number)) => {
                    column = Some(number)
                }
                (key, Item::Number(number)) if is_count_key(&key) => {
                    let count = number
                        .try_into()
                        .map_err(|_| Error::at_line(line, format!("a count cannot be {number}")))?;
                    self.named.push(self.figure(line, count));
                }
                (Item::Word("problem" | "stats"), _) => {}
                (key, Item::List(_, inner))
                    if inner.is_empty() && !matches!(key, Item::Word("columns" | "board")) =>
                {
                    self.any_list = true
                }
                (_, list @ Item::List(..)) => self.gather(line, list)?,
                _ => {}
            }
        }
        if let (Some(row), Some(column)) = (row, column) {
            self.push(line, Row::Numbers(vec![row, column]));
        }
        Ok(())
    }

    fn cells(&self, text: &str) -> Vec<char> {
        if let Some(boxed) = text.strip_prefix(BARS) {
            return boxed
                .split_terminator(BARS)
                .map(|part| part.trim().chars().next().unwrap_or('.'))
                .collect();
        }
        let spaces_are_squares = text.chars().count() == self.size;
        text.chars().filter(|&c| spaces_are_squares || c != ' ').collect()
    }

    fn push(&mut self, line: usize, row: Row) {
        // Column numbers may head a grid.
        if let (Row::Cells(_), [(above, Row::Numbers(numbers))]) = (&row, &self.block[..])
            && (above + 1 == line && self.size > 1)
            && (0..2).any(|first| numbers.iter().copied().eq((first..).take(self.size)))
        {
            (self.block, self.run) = (vec![], 0);
        }
        if self
            .block
            .last()
            .is_some_and(|(_, last)| std::mem::discriminant(last) != std::mem::discriminant(&row))
        {
            self.flush();
        }
        self.block.push((line, row));
        self.run += 1;
    }

    fn flush(&mut self) {
        self.flush_rows(true);
    }

    fn flush_rows(&mut self, may_be_several: bool) {
        let (block, size) = (std::mem::take(&mut self.block), self.size);
        self.run = 0;
        let all_numbers = |test: &dyn Fn(&[i128]) -> bool| {
            block.iter().all(|(_, row)| matches!(row, Row::Numbers(numbers) if test(numbers)))
        };
        let is_matrix = match size {
            1 => all_numbers(&|numbers| numbers == [1]),
            _ => {
                block.len() > 1
                    && all_numbers(&|numbers| numbers.iter().all(|number| matches!(number, 0 | 1)))
            }
        };
        // Rows with no gap between boards are cut to size, if that comes out even.
        let rows = if may_be_several && size > 0 && block.len().is_multiple_of(size) {
            size
        } else {
            block.len().max(1)
        };
        let boards = &mut self.listing.boards;
        if is_matrix || !all_numbers(&|_| true) {
            boards.extend(block.chunks(rows).map(|rows| grid(rows, size)));
        } else if size != 2 && all_numbers(&|numbers| numbers.len() == 2) {
            boards.extend(block.chunks(rows).map(|pairs| {
                placed(
                    pairs[0].0,
                    size,
                    pairs.iter().map(|(_, pair)| (pair.numbers()[0], pair.numbers()[1])),
                    size,
                )
            }));
        } else {
            boards.extend(block.iter().map(|(line, row)| {
                placed(*line, row.numbers().len(), (0..).zip(row.numbers().iter().copied()), size)
            }));
        }
    }
}

impl Row {
    fn numbers(&self) -> &[i128] {
        match self {
            Row::Numbers(numbers) => numbers,
            Row::Cells(_) => &[],
        }
    }

    fn squares(&self) -> Vec<char> {
        match self {
            Row::Numbers(numbers) => {
                numbers.iter().map(|&number| if number == 0 { '.' } else { 'Q' }).collect()
            }
            Row::Cells(cells) => cells.clone(),
        }
    }
}

fn each<T>(items: &[Item], read: impl Fn(&Item) -> Option<T>) -> Option<Vec<T>> {
    items.iter().map(read).collect()
}

fn single_cell(item: &Item) -> Option<char> {
    match item {
        Item::Cells(cells) => cells.chars().exactly_one().ok(),
        Item::Number(0) => Some('0'),
        Item::Number(1) => Some('1'),
        _ => None,
    }
}

fn grid(block: &[(usize, Row)], size: usize) -> Entry {
    let rows = block.iter().map(|(_, row)| row.squares()).collect_vec();
    let occurs = |mark: &char| rows.iter().any(|row| row.contains(mark));
    let stand_in = if QUEENS.chars().any(|mark| occurs(&mark)) {
        None
    } else {
        STAND_INS.chars().find(occurs)
    };
    let mut queens = Vec::new();
    for (row, cells) in (0..).zip(&rows) {
        let columns =
            cells.iter().positions(|&c| c != '.' && (Some(c) == stand_in || QUEENS.contains(c)));
        queens.extend(columns.map(|column| Square::new(row, column as u32)));
    }
    let mut entry = Entry::new(block[0].0, rows.len(), queens, size);
    if let Some((row, cells)) = rows.iter().find_position(|cells| cells.len() != size) {
        entry
            .flaw
            .get_or_insert(format!("row {row} has {}, not {size}", counted(cells.len(), "square")));
    }
    entry
}

fn placed(
    line: usize,
    rows: usize,
    places: impl Iterator<Item = (i128, i128)>,
    size: usize,
) -> Entry {
    let (mut queens, mut flaw) = (Vec::new(), None);
    for (row, column) in places {
        match (row.try_into(), column.try_into()) {
            (Ok(row), Ok(column)) => queens.push(Square::new(row, column)),
            _ => {
                flaw =
                    flaw.or_else(|| Some(format!("the queen at {row},{column} is off the board")))
            }
        }
    }
    let entry = Entry::new(line, rows, queens, size);
    Entry { flaw: entry.flaw.or(flaw), ..entry }
}
