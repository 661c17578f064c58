//! Reads the formats that are made of keys and values: JSON and CSPLib's parameter files.

use super::token::Token::{End, Mark, Word};
use super::token::{Token, Tokens, closing, is_comment};
use crate::problem::{JSON_VERSION as VERSION, parse_size};
use crate::runtime::{counted, quoted};
use crate::{Diagonal, Error, Problem, ProblemBuilder, Result, Square};

/// A problem as a file states it.
pub(super) struct Stated {
    /// All but the diagonals.
    pub(super) builder: ProblemBuilder,
    /// In the file's order.
    pub(super) diagonals: Vec<Diagonal>,
    /// Some square is in chess notation.
    pub(super) chess: bool,
}

impl From<ProblemBuilder> for Stated {
    fn from(builder: ProblemBuilder) -> Stated {
        Stated { builder, diagonals: vec![], chess: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Json,
    Essence,
}

/// An element of a list. It has no meaning until the size is known, which may come later.
#[derive(Clone, Copy)]
enum Item<'a> {
    Pair(i64, i64),
    Text(&'a str),
}

/// Items with their lines.
type List<'a> = Vec<(usize, Item<'a>)>;

#[derive(Default)]
struct Fields<'a> {
    size: Option<u32>,
    queens: Option<List<'a>>,
    blocks: Option<List<'a>>,
    diagonals: Option<List<'a>>,
    /// The line of `numdiags`, and its value.
    promised: Option<(usize, i64)>,
}

/// Whether the text has keys for certain. A bare `n = 8` may be the title of a grid.
pub(super) fn recognises(text: &str) -> bool {
    text.lines().any(|line| {
        let (word, after) = first_word(line);
        (word.is_empty() && after.starts_with('{'))
            || word == "letting"
            || (is_list_key(&word) && after.starts_with('='))
    })
}

/// Finds the keys, below any title. A grid has none, and only its title is checked.
pub(super) fn start(text: &str, is_grid: bool) -> Result<Option<Tokens<'_>>> {
    let mut offset = 0;
    let mut suspect = None;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        let tokens = Tokens { rest: &text[offset..], line };
        offset += content.len();
        let content = content.trim();
        let (word, after) = first_word(content);
        let opens = match &*word {
            "" => after.starts_with('{') || after.starts_with("/*"),
            "letting" | "language" => true,
            _ => after.starts_with('='),
        };
        if opens && !is_grid {
            return match suspect {
                Some(error) => Err(error),
                None => Ok(Some(tokens)),
            };
        }
        // To pass over a damaged statement as a title would change the problem.
        let after_bracket = content.split_once('[').map(|(_, inside)| inside);
        let has_list = after_bracket.is_some_and(|it| !it.starts_with(char::is_alphabetic));
        let has_key = after.starts_with(':') && (is_list_key(&word) || (word == "n" && !is_grid));
        if suspect.is_none() && !is_comment(content) && (has_list || has_key) {
            suspect = Some(tokens.error(format!(
                "{} is not a title, a row of a grid, `letting KEY = VALUE` or a JSON object",
                quoted(content)
            )));
        }
    }
    suspect.map_or(Ok(None), Err)
}

/// A line's opening letters in lower case, and what follows them.
fn first_word(line: &str) -> (String, &str) {
    // A byte that is not UTF-8 may be a space, and must not make a statement look like a title.
    let is_space = |c: char| c.is_whitespace() || c == char::REPLACEMENT_CHARACTER;
    let line = line.trim_matches(is_space);
    let after = line.trim_start_matches(char::is_alphabetic);
    (line[..line.len() - after.len()].to_lowercase(), after.trim_start_matches(is_space))
}

fn is_list_key(word: &str) -> bool {
    matches!(word, "init" | "queens" | "blocks" | "diags" | "diagonals")
}

pub(super) fn read(mut tokens: Tokens) -> Result<Stated> {
    let syntax = if tokens.accept(Mark('{'))? { Syntax::Json } else { Syntax::Essence };
    if syntax == Syntax::Essence && tokens.accept(Word("language"))? {
        language(&mut tokens)?;
    }
    let mut fields = Fields::default();
    while !tokens.accept(if syntax == Syntax::Json { Mark('}') } else { End })? {
        fields.entry(&mut tokens, syntax)?;
        if !tokens.accept(Mark(','))? {
            tokens.accept(Mark(';'))?;
        }
    }
    match tokens.take()? {
        End => fields.resolve(syntax),
        other => Err(tokens.unexpected("nothing after the closing `}`", other)),
    }
}

/// Passes over what follows `language`, as in `ESSENCE' 1.0`.
fn language(tokens: &mut Tokens) -> Result<()> {
    loop {
        match tokens.take()? {
            Word(word) if word.starts_with(|c: char| c.is_ascii_digit()) => return Ok(()),
            Word(word) if word.to_lowercase().starts_with("essence") => {}
            other => return Err(tokens.unexpected("`language ESSENCE' 1.0`", other)),
        }
    }
}

impl<'a> Fields<'a> {
    fn entry(&mut self, tokens: &mut Tokens<'a>, syntax: Syntax) -> Result<()> {
        let json = syntax == Syntax::Json;
        if !json {
            tokens.accept(Word("letting"))?;
        }
        let key = match tokens.take()? {
            Word(key) => key,
            other => {
                return Err(tokens.unexpected(if json { "a key or `}`" } else { "a key" }, other));
            }
        };
        let line = tokens.line;
        let assigned = if json {
            tokens.accept(Mark(':'))?
        } else {
            tokens.accept(Mark('='))? || tokens.accept(Word("be"))?
        };
        if !assigned {
            let sign = if json { ':' } else { '=' };
            let found = tokens.take()?;
            let cause = format!("expected `{sign}` after {}, but found {found}", quoted(key));
            return Err(Error::at_line(line, cause));
        }
        let repeated = match (&*key.trim().to_lowercase(), json) {
            ("n", _) => self.size.replace(size(tokens)?).is_some(),
            ("queens", true) | ("init", _) => self.queens.replace(list(tokens)?).is_some(),
            ("blocks", _) => self.blocks.replace(list(tokens)?).is_some(),
            ("diagonals", true) | ("diags", _) => self.diagonals.replace(list(tokens)?).is_some(),
            ("numdiags", _) => self.promised.replace((line, integer(tokens)?)).is_some(),
            ("version", true) => return version(tokens),
            ("title" | "name" | "comment" | "description", _) => return tokens.skip_value(),
            _ => {
                let known = match syntax {
                    Syntax::Json => "JSON has n, queens, blocks and diagonals",
                    Syntax::Essence => "CSPLib's files have n, init, blocks, diags and numdiags",
                };
                return Err(Error::at_line(line, format!("unknown key {}: {known}", quoted(key))));
            }
        };
        if repeated {
            return Err(Error::at_line(line, format!("{} is given twice", quoted(key))));
        }
        Ok(())
    }

    fn resolve(self, syntax: Syntax) -> Result<Stated> {
        let size = self.size.ok_or_else(|| Error::input("the board size `n` is missing"))?;
        let [queens, blocks, diagonals] =
            [self.queens, self.blocks, self.diagonals].map(Option::unwrap_or_default);
        if let Some((line, promised)) = self.promised
            && promised != diagonals.len() as i64
        {
            let has = counted(diagonals.len(), "diagonal");
            let cause = format!("numdiags is {promised}, but the file has {has}");
            return Err(Error::at_line(line, cause));
        }
        if syntax == Syntax::Essence
            && !queens.is_empty()
            && let Some(&(line, _)) = blocks.first()
        {
            return Err(Error::at_line(
                line,
                "CSPLib counts `blocks` from 1 and `init` from 0, so a file with both is ambiguous: use JSON, which counts from 0",
            ));
        }
        let is_chess = |item: &Item| matches!(item, Item::Text(text) if !text.contains(','));
        let chess = queens.iter().chain(&blocks).any(|(_, item)| is_chess(item));
        let queens = each(queens, |item| square(item, size, 0))?;
        let blocks = each(blocks, |item| square(item, size, i64::from(syntax == Syntax::Essence)))?;
        let builder = Problem::builder(size).queens(queens).blocks(blocks);
        Ok(Stated { builder, diagonals: each(diagonals, |item| diagonal(item, size))?, chess })
    }
}

fn each<T>(list: List, meaning: impl Fn(Item) -> Result<T>) -> Result<Vec<T>> {
    list.into_iter()
        .map(|(line, item)| meaning(item).map_err(|error| error.on_line(line)))
        .collect()
}

fn square(item: Item, size: u32, origin: i64) -> Result<Square> {
    let cause = match item {
        Item::Text(text) if origin == 0 => return Square::parse(text, size),
        Item::Text(text) => format!("{} is not a square: write [row, column] from 1", quoted(text)),
        Item::Pair(row, column) => {
            let from_zero = |number: i64| number.saturating_sub(origin);
            if let Some(square) = Square::on_board(from_zero(row), from_zero(column), size) {
                return Ok(square);
            }
            format!(
                "the square [{row}, {column}] is off the {size}x{size} board: this list counts from {origin}"
            )
        }
    };
    Err(Error::input(cause))
}

fn diagonal(item: Item, size: u32) -> Result<Diagonal> {
    let last = i64::from(size) - 1;
    match item {
        Item::Text(text) => text.parse::<Diagonal>()?.on_board(size),
        Item::Pair(index, 1) if (0..=2 * last).contains(&index) => Ok(Diagonal::Sum(index as u32)),
        Item::Pair(index, 0) if (0..=2 * last).contains(&index) => {
            Ok(Diagonal::Difference((index - last) as i32))
        }
        Item::Pair(index, kind) => Err(Error::input(format!(
            "[{index}, {kind}] is not a diagonal of the {size}x{size} board: write [d, 0] or [d, 1], with d from 0 to 2n - 2"
        ))),
    }
}

fn list<'a>(tokens: &mut Tokens<'a>) -> Result<List<'a>> {
    let mut items = Vec::new();
    if tokens.accept(Word("null"))? {
        return Ok(items);
    }
    let open = tokens.take()?;
    let close = closing(open).ok_or_else(|| tokens.unexpected("a list in brackets", open))?;
    loop {
        skip_index_domain(tokens)?;
        let token = tokens.take()?;
        let line = tokens.line;
        match (token, closing(token)) {
            _ if token == close => return Ok(items),
            (Word(text), _) if text.parse::<f64>().is_err() => items.push((line, Item::Text(text))),
            // Braces hold a set, whose two numbers have no order.
            (Mark('[' | '('), Some(close)) => {
                items.push((line, pair(tokens, close)?));
            }
            _ => {
                let expected = format!("a pair such as [2, 3], or the list's closing {close}");
                return Err(tokens.unexpected(&expected, token));
            }
        }
        tokens.accept(Mark(','))?;
    }
}

/// Two numbers, and the bracket that `close`s them.
fn pair(tokens: &mut Tokens, close: Token) -> Result<Item<'static>> {
    let first = integer(tokens)?;
    tokens.accept(Mark(','))?;
    let second = integer(tokens)?;
    tokens.accept(Mark(','))?;
    skip_index_domain(tokens)?;
    let after = tokens.take()?;
    if after != close {
        return Err(tokens.unexpected(&format!("{close} after a pair's two numbers"), after));
    }
    Ok(Item::Pair(first, second))
}

fn version(tokens: &mut Tokens) -> Result<()> {
    match integer(tokens)? {
        VERSION => Ok(()),
        other => Err(tokens.error(format!(
            "the file is of version {other}, and this release reads version {VERSION}: upgrade nqueens"
        ))),
    }
}

/// Conjure ends each list with its indices, as in `[3, 1; int(1..2)]`.
fn skip_index_domain(tokens: &mut Tokens) -> Result<()> {
    if tokens.accept(Mark(';'))? && tokens.accept(Word("int"))? {
        tokens.skip_value()?;
    }
    Ok(())
}

fn size(tokens: &mut Tokens) -> Result<u32> {
    match tokens.take()? {
        Word(word) => parse_size(whole(word)).map_err(|error| error.on_line(tokens.line)),
        other => Err(tokens.unexpected("a board size", other)),
    }
}

fn integer(tokens: &mut Tokens) -> Result<i64> {
    let token = tokens.take()?;
    if let Word(word) = token
        && let Ok(number) = whole(word).parse()
    {
        return Ok(number);
    }
    Err(tokens.unexpected("a whole number", token))
}

/// Programs that hold numbers as floats write `8.0`. More zeros may be a thousand, as in `1.000`.
fn whole(number: &str) -> &str {
    let number = number.trim();
    number.strip_suffix(".0").unwrap_or(number)
}
