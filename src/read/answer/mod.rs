//! Reads a list of boards, or a count, as people and programs write them.
//!
//! Every number, row and square must be accounted for by the grammar in `docs/judging.md`, or the
//! answer is refused. [`tokens`] cuts the text up, [`lines`] parts data from labels, [`boards`]
//! joins rows into boards, [`labels`] reads the numbers in labels, and [`figures`] holds them to
//! the boards. [`exact`] and [`pictures`] each read fixed forms.

mod boards;
mod exact;
mod figures;
mod labels;
mod lines;
mod pictures;
mod tokens;

use crate::problem::rules::Breach;
use crate::run::{counted, quoted};
use crate::{Error, Problem, Remedy, Result, Square};
pub use exact::Form;
use itertools::Itertools;

/// How a board was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Grid,
    Columns,
    Places,
    Chess,
    Picture,
}

/// One board, as it was written.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) shape: Shape,
    pub(crate) rows: usize,
    /// Sorted, and perhaps off the board.
    pub(crate) queens: Vec<Square>,
    /// Why it is no board of the right size.
    pub(crate) flaw: Option<Breach>,
}

impl Entry {
    pub(crate) fn new(
        line: usize,
        shape: Shape,
        rows: usize,
        mut queens: Vec<Square>,
        size: usize,
    ) -> Entry {
        queens.sort_unstable();
        let flaw = (rows != size).then_some(Breach::Rows(rows, size as u32));
        Entry { line, shape, rows, queens, flaw }
    }

    /// A board from its queens' rows and columns, which may be any numbers.
    fn placed(line: usize, shape: Shape, places: &[(i128, i128)], size: usize) -> Entry {
        let square = |&(row, column): &(i128, i128)| {
            Some(Square::new(row.try_into().ok()?, column.try_into().ok()?))
        };
        let mut entry =
            Entry::new(line, shape, places.len(), places.iter().filter_map(square).collect(), size);
        let narrow = |number: i128| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let off = places.iter().find(|place| square(place).is_none());
        entry.flaw =
            entry.flaw.or(off.map(|&(row, column)| Breach::OffBoard(narrow(row), narrow(column))));
        entry
    }

    /// A board from each row's column, counted from `origin`.
    fn columns(line: usize, columns: &[i128], origin: i128, size: usize) -> Entry {
        let places =
            (0..).zip(columns.iter().map(|column| column.saturating_sub(origin))).collect_vec();
        Entry::placed(line, Shape::Columns, &places, size)
    }

    /// A board from its rows of characters.
    fn grid(line: usize, rows: &[&[char]], is_queen: impl Fn(char) -> bool, size: usize) -> Entry {
        let mut queens = Vec::with_capacity(rows.len());
        for (row, cells) in (0..).zip(rows) {
            queens.extend(
                cells
                    .iter()
                    .positions(|&c| is_queen(c))
                    .map(|column| Square::new(row, column as u32)),
            );
        }
        let mut entry = Entry::new(line, Shape::Grid, rows.len(), queens, size);
        let ragged = rows.iter().find_position(|cells| cells.len() != size);
        entry.flaw =
            entry.flaw.or(ragged.map(|(row, cells)| Breach::Width(row, cells.len(), size as u32)));
        entry
    }
}

/// What an answer says.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) boards: Vec<Entry>,
    /// The count that it states, unless that is only the number of its boards.
    pub(crate) count: Option<u128>,
    /// A count that it calls unique, which may mean classes or merely different boards.
    pub(crate) classes: Option<u128>,
    /// Whether it has boards, or an empty list of them.
    pub(crate) is_list: bool,
    /// Whether it states any count at all.
    has_total: bool,
    /// How a text with two meanings was taken.
    pub(crate) reading: Option<&'static str>,
    /// Why it cannot be blamed for lacking boards: under another reading it has more.
    pub(crate) ambiguity: Option<Error>,
    /// Why it cannot be called right: an expected answer beside it says something else.
    pub(crate) conflict: Option<Error>,
}

impl Listing {
    /// Reads `text` in exactly one `form`, or in any. Its numbers count rows and columns from `origin`.
    pub(crate) fn read(
        text: &str,
        problem: &Problem,
        form: Option<Form>,
        origin: u8,
    ) -> Result<Listing> {
        let (size, origin) = (problem.size() as usize, i128::from(origin));
        if let Some(form) = form {
            return exact::read(text, form, origin, size);
        }
        let only = |columns: &[i128], reading| Listing {
            boards: vec![Entry::columns(1, columns, 0, size)],
            reading: Some(reading),
            ..Listing::default()
        };
        match (size, text.trim()) {
            (0, "") => {
                return Ok(only(
                    &[],
                    "blank text is read as the one board with no rows; write [] for no boards",
                ));
            }
            (1, "0") if origin == 0 => {
                return Ok(only(
                    &[0],
                    "0 is read as a board's column, not as a count; write [] for no boards",
                ));
            }
            (_, "") => return Ok(Listing::default()),
            _ => {}
        }
        if let Some(boards) = pictures::read(text, problem)? {
            return Ok(Listing { boards, ..Listing::default() });
        }
        if super::dimacs::recognises(text) {
            return Err(Error::Input(format!(
                "this is a formula, not a list of boards; {}",
                Remedy::Audit
            )));
        }
        // A test report shows the expected answer after the one to judge.
        let (own, expected) = text.split_at(labels::expected(text).unwrap_or(text.len()));
        let line = 1 + own.matches('\n').count();
        let mixed = |cause: &str| {
            Error::at_line(
                line,
                format!("the expected answer here {cause}: give only the answer to judge"),
            )
        };
        match (lines::read(own, 1, origin, size), lines::read(expected, line, origin, size)) {
            (Ok(None), Ok(None)) => {
                Err(Error::Input(format!("there is no board and no count here: {FORMS}")))
            }
            (Ok(None), _) => Err(mixed("follows no other")),
            (Ok(Some(own)), Ok(None)) => Ok(own),
            (Ok(Some(own)), Ok(Some(expected))) if own.content() == expected.content() => Ok(own),
            (Ok(Some(own)), Ok(Some(_))) => {
                Ok(Listing { conflict: Some(mixed("is another one")), ..own })
            }
            (Ok(Some(own)), Err(error)) => Ok(Listing { conflict: Some(error), ..own }),
            (Err(error), _) => Err(error),
        }
    }

    fn content(&self) -> impl PartialEq + '_ {
        let boards = self.boards.iter().map(|board| (&board.queens, board.flaw.is_some()));
        (boards.sorted().collect_vec(), self.count, self.classes)
    }

    /// What was read, as in "92 boards as grids, and a total".
    pub(crate) fn description(&self) -> String {
        let shapes =
            self.boards.iter().map(|board| board.shape).unique().map(|shape| match shape {
                Shape::Grid => "grids",
                Shape::Columns => "columns",
                Shape::Places => "rows and columns",
                Shape::Chess => "chess squares",
                Shape::Picture => "pictures",
            });
        match (self.boards.len(), self.has_total) {
            (0, true) => "a count".into(),
            (0, false) => "no boards".into(),
            (boards, total) => {
                let total = if total { ", and a total" } else { "" };
                format!("{} as {}{total}", counted(boards, "board"), shapes.format(" and "))
            }
        }
    }
}

const FORMS: &str = "write grids of Q and dots, each row's column on a line, (row, column) pairs, JSON, or a count such as `92` or `Total: 92`";

fn unreadable(line: usize, what: &str, cause: &str) -> Error {
    Error::at_line(line, format!("{} {cause}; {FORMS}", quoted(what)))
}
