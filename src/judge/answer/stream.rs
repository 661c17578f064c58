//! Reads a list that is written just as `solve` writes it, and holds its boards but not its text.
//!
//! Each board is picked out of the text, written again, and taken only if that gives the very same
//! bytes. So the text can be restored from the boards at any point. At the first thing that is
//! written otherwise, it is, and the general reader gets the whole answer.

use crate::formats::answer::{Entry, Form, Shape};
use crate::judge::Judge;
use crate::judge::boards::Boards;
use crate::judge::fault::Place;
use crate::judge::tally::{self, Tallied, Tally};
use crate::problem::{board_list::BoardList, rules, rules::Rules};
use crate::render::{Format, list::ListStyle};
use crate::runtime::{IoContext, limits};
use crate::{Problem, Result};
use itertools::Itertools;
use std::io::{Cursor, Read};
use std::{borrow::Cow, hint::select_unpredictable};

/// On smaller boards, a line has other readings.
const MIN_SIZE: u32 = 4;
const READ_BYTES: usize = 1 << 16;
const BOARDS_BETWEEN_POLLS: usize = 1 << 12;

/// The boards of an answer, in its order.
pub(crate) struct Streamed {
    boards: BoardList,
    format: Format,
    size: usize,
    rules: Rules,
    are_valid: bool,
}

/// Reads `input` as one of `solve`'s lists. If it is none, gives back all of its text.
pub(crate) fn read<R: Read>(
    judge: &Judge,
    input: R,
) -> Result<Result<Streamed, impl Read + use<R>>> {
    let mut window = Window { input, bytes: Vec::new(), has_ended: false, start: 0 };
    let problem = judge.problem();
    let size = problem.size() as usize;
    let format = format_of(judge, window.ahead(READ_BYTES)?);
    let style = format.and_then(|format| ListStyle::new(format, problem, false, 0).ok()?);
    let (Some(format), Some(style)) = (format, style) else { return Ok(Err(window.after(vec![]))) };

    let mut list = Streamed {
        boards: BoardList::new(problem.size()),
        format,
        size,
        rules: Rules::new(problem),
        are_valid: true,
    };
    let mut columns = vec![0; size];
    let mut text = Vec::new();
    // No board takes more bytes.
    let longest = match format {
        Format::Columns | Format::Jsonl => 8 * (size + 4),
        Format::Unicode => 9 * (size + 2).pow(2),
        _ => (size + 2).pow(2),
    };
    loop {
        let is_first = list.boards.len() == 0;
        let ahead = window.ahead(longest)?;
        if pick_board(format, ahead, &mut columns).is_none() {
            break;
        }
        let is_valid = list.rules.allow(&columns);
        // What is no solution may be a header if it comes first.
        if !is_valid && (is_first || may_be_drawing(&columns)) {
            break;
        }
        text.clear();
        style.formatter.write(&columns, &mut text);
        if is_first {
            text = style.open(&text);
        }
        if !ahead.starts_with(&text) {
            break;
        }
        window.start += text.len();
        tally::has_room(&list.boards)?;
        list.boards.push(&columns);
        list.are_valid &= is_valid;
        if list.boards.len().is_multiple_of(BOARDS_BETWEEN_POLLS) {
            judge.context.stop.check()?;
        }
    }
    let rest = window.ahead(READ_BYTES)?;
    let is_blank = |rest: &[u8]| rest.iter().all(|byte| b"\r\n".contains(byte));
    let has_ended = rest.len() < READ_BYTES
        && rest.strip_prefix(style.closing.trim_ascii()).is_some_and(is_blank);
    Ok(if has_ended && list.boards.len() > 1 {
        Ok(list)
    } else {
        Err(window.after(list.text(&style)))
    })
}

/// The one format that an answer with this `start` may be in.
fn format_of(judge: &Judge, start: &[u8]) -> Option<Format> {
    let (format, form) = match start.trim_ascii_start() {
        [b'[', ..] => (Format::Leetcode, Some(Form::Leetcode)),
        [b'{', ..] => (Format::Jsonl, Some(Form::Jsonl)),
        [b'.' | b'Q', ..] => (Format::Board, Some(Form::Board)),
        start if start.iter().take(16).all(u8::is_ascii) => (Format::Columns, Some(Form::Columns)),
        _ => (Format::Unicode, None),
    };
    let has_numbers = matches!(format, Format::Columns | Format::Jsonl);
    let is_plain = judge.patterns.is_empty()
        && judge.problem().size() >= MIN_SIZE
        && (judge.form.is_none() || judge.form == form)
        && (judge.origin == 0 || !has_numbers);
    is_plain.then_some(format)
}

/// Finds each row's column in the next board of `text`, and passes over all else.
fn pick_board(format: Format, text: &[u8], columns: &mut [u32]) -> Option<()> {
    let size = columns.len();
    match format {
        Format::Columns => pick_numbers(text, columns)?,
        Format::Jsonl => {
            pick_numbers(&text[text.iter().position(|&byte| byte == b'[')? + 1..], columns)?
        }
        Format::Unicode => {
            let margin = size.ilog10() as usize + 2;
            let rows = text.split(|&byte| byte == b'\n').filter(|row| !row.is_empty());
            for (column, row) in columns.iter_mut().zip(rows) {
                let before =
                    str::from_utf8(row).ok()?.chars().position(|c| matches!(c, '♛' | '♕'))?;
                *column = (before.checked_sub(margin)? / 3) as u32;
            }
        }
        _ => {
            let start = text.iter().position(|byte| b".Q".contains(byte))?;
            let between = if format == Format::Leetcode { r#"",""#.len() } else { "\n".len() };
            for (column, row) in columns.iter_mut().zip(text[start..].chunks(size + between)) {
                *column = row.iter().position(|&byte| byte == b'Q')? as u32;
            }
        }
    }
    columns.iter().all(|&column| (column as usize) < size).then_some(())
}

/// Each number ends with one other byte.
fn pick_numbers(text: &[u8], numbers: &mut [u32]) -> Option<()> {
    let mut row = 0;
    let mut number = 0_u32;
    // Whether a number has one digit or two is random, so nothing branches on it.
    for &byte in text {
        let Some(place) = numbers.get_mut(row) else { return Some(()) };
        let digit = u32::from(byte.wrapping_sub(b'0'));
        *place = number;
        number = select_unpredictable(digit < 10, number.wrapping_mul(10).wrapping_add(digit), 0);
        row += usize::from(digit >= 10);
    }
    (row == numbers.len()).then_some(())
}

/// Whether these are so few different numbers that they may be a row of a grid.
fn may_be_drawing(columns: &[u32]) -> bool {
    columns.iter().unique().nth(2).is_none()
}

impl Streamed {
    /// The text that the boards were read from, or enough of it to be too long.
    fn text(&self, style: &ListStyle) -> Vec<u8> {
        let mut text = Vec::new();
        for (index, columns) in self.boards.iter().enumerate() {
            style.formatter.write(&columns, &mut text);
            if index == 0 {
                text = style.open(&text);
            } else if text.len() as u64 > limits::INPUT_BYTES {
                break;
            }
        }
        text
    }

    fn line_of(&self, index: usize) -> usize {
        let lines_per_board = match self.format {
            Format::Leetcode => 0,
            Format::Board => self.size + 1,
            Format::Unicode => self.size + 2,
            _ => 1,
        };
        1 + index * lines_per_board
    }
}

impl Boards for Streamed {
    fn entries(&self) -> impl ExactSizeIterator<Item = Cow<'_, Entry>> + Clone {
        self.boards.iter().enumerate().map(|(index, columns)| {
            let queens = rules::squares(&columns).collect();
            Cow::Owned(Entry::new(
                self.line_of(index),
                self.shapes()[0],
                self.size,
                queens,
                self.size,
            ))
        })
    }

    fn shapes(&self) -> Vec<Shape> {
        let has_numbers = matches!(self.format, Format::Columns | Format::Jsonl);
        vec![if has_numbers { Shape::Columns } else { Shape::Grid }]
    }

    fn are_valid(&self, _: &Problem) -> bool {
        self.are_valid
    }
}

impl Tallied for Streamed {
    fn admit_to(&self, tally: &mut Tally) -> Result<()> {
        if self.are_valid && tally.admit_all(&self.boards) {
            return Ok(());
        }
        tally.reserve(self.boards.len());
        let mut columns = vec![0; self.size];
        for index in 0..self.boards.len() {
            self.boards.read(index, &mut columns);
            let place = Place { noun: "board", number: index + 1, line: self.line_of(index) };
            // The slow way says what is wrong, and looks at the stop switch.
            let is_valid = self.are_valid || self.rules.allow(&columns);
            if !is_valid || index.is_multiple_of(BOARDS_BETWEEN_POLLS) {
                tally.offer(place, &rules::squares(&columns).collect_vec())?;
            } else if let Some(first) = tally.admit(place, &columns)? {
                tally.repeat(place, columns.clone(), first);
            }
        }
        Ok(())
    }
}

/// A reader that shows what comes next.
struct Window<R> {
    input: R,
    bytes: Vec<u8>,
    /// A terminal must not be read again after its end.
    has_ended: bool,
    /// The bytes before it have been taken.
    start: usize,
}

impl<R: Read> Window<R> {
    /// At least `wanted` bytes, unless the input ends before them.
    fn ahead(&mut self, wanted: usize) -> Result<&[u8]> {
        if self.bytes.len() - self.start < wanted && !self.has_ended {
            self.bytes.drain(..std::mem::take(&mut self.start));
            let mut more = self.input.by_ref().take(wanted.max(READ_BYTES) as u64);
            more.read_to_end(&mut self.bytes).context("cannot read the input")?;
            self.has_ended = more.limit() > 0;
        }
        Ok(&self.bytes[self.start..])
    }

    /// `taken`, and then all that has not been taken.
    fn after(self, mut taken: Vec<u8>) -> impl Read + use<R> {
        taken.extend(&self.bytes[self.start..]);
        Cursor::new(taken).chain(self.input.take(if self.has_ended { 0 } else { u64::MAX }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text;
    use crate::judge::verdict::Verdict;
    use crate::{Engine, Search, Square};
    use fastrand::Rng;

    const FORMATS: [(Format, Option<Form>); 5] = [
        (Format::Board, Some(Form::Board)),
        (Format::Leetcode, Some(Form::Leetcode)),
        (Format::Columns, Some(Form::Columns)),
        (Format::Jsonl, Some(Form::Jsonl)),
        (Format::Unicode, None),
    ];

    fn spoil_boards(boards: &mut Vec<Vec<u32>>, rng: &mut Rng) {
        let [one, other] = [(); 2].map(|()| rng.usize(..boards.len()));
        let size = boards[0].len();
        match rng.u8(..8) {
            0 => boards.truncate(one + 1),
            1 if boards.len() > 1 => drop(boards.remove(one)),
            2 => boards.insert(one, boards[other].clone()),
            3 => boards[one].swap(0, rng.usize(..size)),
            4 => boards[one][rng.usize(..size)] = rng.u32(..size as u32),
            5 => boards[one].sort(),
            6 => {
                let kinds = rng.u32(1..=size as u32);
                boards[one].fill_with(|| rng.u32(..kinds));
            }
            _ => *boards = vec![boards[one].clone(); other + 1],
        }
    }

    fn spoil_text(text: &mut Vec<u8>, rng: &mut Rng) {
        let at = if rng.bool() { text.len() } else { rng.usize(..text.len()) };
        let junk: [&[u8]; 9] =
            [b"\n", b"\r\n", b" ", b"0", b"Q", b"]", b"\0", b"\xff", b"Total: 4\n"];
        match rng.u8(..3) {
            0 => text.truncate(at.saturating_sub(1)),
            _ => drop(text.splice(at..at, junk[rng.usize(..junk.len())].iter().copied())),
        }
    }

    #[test]
    fn a_spoiled_list_gets_the_verdict_of_the_general_reader() {
        let mut rng = Rng::with_seed(36);
        let mut streamed = 0;
        let rounds = 1_500;
        for round in 0..rounds {
            let size = [4, 5, 6, 7, 8, 11][rng.usize(..6)];
            let mut square =
                |wanted: bool| wanted.then(|| Square::new(rng.u32(..size), rng.u32(..size)));
            let problem = Problem::builder(size).queens(square(size > 7)).queens(square(size > 8));
            let problem = problem.blocks(square(round % 2 == 0)).build().unwrap();
            let unique = rng.u8(..4) == 0;
            let search = Search::new().engine(Engine::Backtrack).threads(1).unique(unique);
            let solutions = search.solutions(&problem).unwrap();
            let mut boards = solutions.iter().map(|it| it.columns().to_vec()).collect_vec();
            if boards.is_empty() {
                continue;
            }
            (0..rng.u8(..3)).for_each(|_| spoil_boards(&mut boards, &mut rng));
            let (format, form) = FORMATS[rng.usize(..FORMATS.len())];
            let style = ListStyle::new(format, &problem, false, 0).unwrap().unwrap();
            let mut bytes = Vec::new();
            boards.iter().for_each(|board| style.formatter.write(board, &mut bytes));
            let mut bytes = [&style.open(&bytes), style.closing].concat();
            if rng.u8(..4) == 0 {
                spoil_text(&mut bytes, &mut rng);
            }

            let mut judge = Judge::new(problem).threads(1).unique(unique != (rng.u8(..8) == 0));
            judge = judge.partial(rng.u8(..8) == 0).from_one(rng.u8(..16) == 0);
            judge.form = form.filter(|_| rng.bool());
            streamed += usize::from(read(&judge, &bytes[..]).unwrap().is_ok());
            let general = text::read_as_written(text::stream(&bytes[..]))
                .and_then(|text| judge.check_text(&text))
                .or_else(Verdict::try_from);
            let text = String::from_utf8_lossy(&bytes);
            assert_eq!(format!("{:?}", judge.check(&bytes[..])), format!("{general:?}"), "{text}");
        }
        assert!(streamed > rounds / 3, "{streamed}");
    }
}
