//! Reads a blocked board as the ASP competitions state it: `num(1). num(2). block(1,2).`, from 1.

use crate::runtime::{limits, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, Square};
use itertools::Itertools;
use std::borrow::Cow;

/// A text without its ASP comments. Every line keeps its number.
pub(super) struct Uncommented<'a> {
    pub(super) text: Cow<'a, str>,
    /// The line of a `%*` that no `*%` closes.
    unclosed: Option<usize>,
}

/// `num(FIRST..LAST).` or `num(K).`
struct Numbers {
    first: u32,
    last: u32,
    line: usize,
}

struct Block {
    row: u32,
    column: u32,
    line: usize,
}

impl Uncommented<'_> {
    /// `%` runs to the end of its line, and `%*` to its `*%`. As in clingo, the latter kind nests.
    pub(super) fn new(text: &str) -> Uncommented<'_> {
        if !text.contains('%') {
            return Uncommented { text: text.into(), unclosed: None };
        }
        let mut kept = String::new();
        let mut open_comments = Vec::new();
        for (line, content) in (1..).zip(text.lines()) {
            let mut characters = content.chars().peekable();
            while let Some(c) = characters.next() {
                let is_in_comment = !open_comments.is_empty();
                match c {
                    '%' if characters.next_if_eq(&'*').is_some() => open_comments.push(line),
                    '*' if is_in_comment && characters.next_if_eq(&'%').is_some() => {
                        open_comments.pop();
                    }
                    _ if is_in_comment => {}
                    '%' => break,
                    _ => kept.push(c),
                }
            }
            kept.push('\n');
        }
        Uncommented { text: kept.into(), unclosed: open_comments.first().copied() }
    }

    /// The line of the first fact, if `original` is made of facts.
    pub(super) fn first_fact(&self, original: &str) -> Option<usize> {
        // An unclosed comment may have swallowed all the facts, and `read` then says so.
        let text = if self.unclosed.is_some() { original } else { &self.text };
        text.lines().position(opens_with_fact).map(|index| index + 1)
    }

    /// Reads the facts from `first_line` on.
    pub(super) fn read(&self, first_line: usize) -> Result<ProblemBuilder> {
        if let Some(line) = self.unclosed {
            return Err(Error::at_line(line, "the comment that `%*` opens here has no `*%`"));
        }
        let mut numbers = Vec::new();
        let mut blocks = Vec::new();
        for (line, content) in (1..).zip(self.text.lines()).skip(first_line - 1) {
            for fact in compact(content).split_inclusive(").") {
                match (&arguments(fact, "num(", "..")[..], &arguments(fact, "block(", ",")[..]) {
                    (&[only], _) => numbers.push(Numbers { first: only, last: only, line }),
                    (&[first, last], _) => numbers.push(Numbers { first, last, line }),
                    (_, &[row, column]) => blocks.push(Block { row, column, line }),
                    _ => {
                        let cause = "is neither `num(K).` nor `block(ROW,COLUMN).`";
                        return Err(Error::at_line(line, format!("{} {cause}", quoted(fact))));
                    }
                }
            }
        }
        let size = board_size(numbers)?;
        let squares: Vec<Square> = blocks.iter().map(|block| block.square(size)).try_collect()?;
        Ok(Problem::builder(size).blocks(squares))
    }
}

/// The line in lower case, without its spaces. One stays between two digits, which would otherwise
/// become one number.
fn compact(line: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut compacted = String::new();
    for word in line.split([' ', '\t']) {
        if compacted.ends_with(is_digit) && word.starts_with(is_digit) {
            compacted.push(' ');
        }
        compacted += &word.to_lowercase();
    }
    compacted
}

fn opens_with_fact(line: &str) -> bool {
    if !line.trim_start().starts_with(['n', 'b', 'N', 'B']) {
        return false;
    }
    let line = compact(line);
    line.contains(").") && (line.starts_with("num(") || line.starts_with("block("))
}

/// The numbers of a fact that starts with `opening`. Any other fact has none.
fn arguments(fact: &str, opening: &str, separator: &str) -> Vec<u32> {
    let Some(inside) = fact.strip_prefix(opening).and_then(|rest| rest.strip_suffix(").")) else {
        return vec![];
    };
    inside.split(separator).map(str::parse).try_collect().unwrap_or_default()
}

fn board_size(mut numbers: Vec<Numbers>) -> Result<u32> {
    numbers.sort_by_key(|numbers| (numbers.first, numbers.last));
    let mut size = 0;
    for Numbers { first, last, line } in numbers {
        if !(1..=size + 1).contains(&first) || last > limits::BOARD_SIZE {
            let cause = "the `num` facts must run from 1 to the board's size, with no gap";
            return Err(Error::at_line(line, cause));
        }
        size = size.max(last);
    }
    Ok(size)
}

impl Block {
    fn square(&self, size: u32) -> Result<Square> {
        let Block { row, column, line } = *self;
        Square::on_board(i64::from(row) - 1, i64::from(column) - 1, size).ok_or_else(|| {
            let cause = format!(
                "block({row},{column}) is off the {size}x{size} board that the `num` facts give: \
                 facts count from 1"
            );
            Error::at_line(line, cause)
        })
    }
}
