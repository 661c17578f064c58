//! Cuts a line into tokens, whatever the board's size. An open bracket takes in the next lines.

use super::{Allowance, Line, Refusal, Result};
use crate::Error;
use crate::formats::grid::Mark;
use crate::runtime::limits;
use itertools::Itertools;
use std::slice::Iter;

#[derive(Debug)]
pub(super) enum Token<'a> {
    /// A whole number, and its spelling.
    Number(i128, &'a str),
    Truth(bool),
    /// Squares of a grid, a character each.
    Marks(&'a str),
    Word(&'a str),
    /// A word before a colon, however much `x` or `Q1` looks like squares.
    Name(&'a str),
    /// What ends a label: `:`, `=`, an arrow, or the `.` or `)` of an ordinal.
    Colon,
    Comma,
    Group(Group<'a>),
    /// A group of data far into a long list. It is cut into tokens again when its turn comes, since
    /// all the boards' tokens together would take many times the memory of their text.
    Deferred(Deferred<'a>),
}

/// What a mark takes once it is a square of a row, and then a queen.
pub(super) const BYTES_PER_MARK: usize = 24;
/// A list holds the tokens of its groups until it has this many items.
const EAGER_ITEMS: usize = 1000;

#[derive(Debug)]
pub(super) struct Deferred<'a> {
    bracket: char,
    line: usize,
    /// The text after the bracket, on its line and on the next ones.
    rest: &'a str,
    following: &'a [Line<'a>],
}

impl<'a> Deferred<'a> {
    pub(super) fn group(self, allowance: &Allowance) -> Result<Group<'a>> {
        let Deferred { bracket, line, rest, following } = self;
        Lexer { rest, line, following: &mut following.iter(), allowance, held: 0 }.group(bracket, 0)
    }
}

/// What stands in a pair of brackets.
#[derive(Debug)]
pub(super) struct Group<'a> {
    pub(super) bracket: char,
    pub(super) line: usize,
    pub(super) tokens: Vec<Token<'a>>,
}

impl Token<'_> {
    /// A bullet, a full stop, or the dashes around a heading.
    pub(super) fn is_decoration(&self) -> bool {
        matches!(self, Token::Marks(it) if *it == "." || it.chars().all(|c| "-*#+_•".contains(c)))
    }
}

/// Tokens as text, with a space between each two.
pub(super) fn spell(tokens: &[Token]) -> String {
    let spelled = tokens.iter().map(|token| match token {
        Token::Number(number, _) => number.to_string(),
        Token::Truth(truth) => truth.to_string(),
        Token::Marks(text) | Token::Word(text) | Token::Name(text) => (*text).into(),
        Token::Colon => ":".into(),
        Token::Comma => ",".into(),
        Token::Group(group) => format!("( {} )", spell(&group.tokens)),
        Token::Deferred(_) => "( ... )".into(),
    });
    spelled.format(" ").to_string()
}

pub(super) fn tokens<'a>(
    line: Line<'a>,
    following: &mut Iter<'a, Line<'a>>,
    allowance: &Allowance,
) -> Result<Vec<Token<'a>>> {
    // A prompt or a quotation may open the line, and a sad face may close it.
    let rest = line.text.trim_start_matches(['>', ' ']).trim_end().trim_end_matches(":(");
    Lexer { rest, line: line.number, following, allowance, held: 0 }.take(0)
}

struct Lexer<'a, 'b> {
    rest: &'a str,
    line: usize,
    following: &'b mut Iter<'a, Line<'a>>,
    allowance: &'b Allowance,
    /// The tokens in all the lists so far.
    held: usize,
}

impl<'a> Lexer<'a, '_> {
    /// The tokens up to the end of the line or, inside brackets, up to the closing one.
    fn take(&mut self, depth: usize) -> Result<Vec<Token<'a>>> {
        let opened = self.line;
        let mut tokens = Vec::new();
        let mut counted = 0;
        loop {
            self.held += tokens.len() - std::mem::replace(&mut counted, tokens.len());
            // A list is held twice while it grows.
            self.allowance.admit(self.line, 2 * self.held * size_of::<Token>())?;
            let Some(c) = self.rest.chars().next() else {
                // LeetCode gives the size on the line after `n =`.
                let is_due = matches!(tokens[..], [Token::Name("n"), Token::Colon]);
                if depth == 0 && (!is_due || self.following.len() == 0) {
                    return Ok(tokens);
                }
                let cause = || cut_off(format!("the bracket at line {opened} never closes"));
                let next = self.following.next().ok_or_else(cause)?;
                self.rest = next.text;
                self.line = next.number;
                continue;
            };
            if let Some(sign @ ("!=" | "->" | "=>")) = self.rest.get(..2) {
                self.rest = &self.rest[2..];
                tokens.push(if sign == "!=" { Token::Word(sign) } else { Token::Colon });
                continue;
            } else if !is_separator(c) {
                self.atom(depth, &mut tokens)?;
                continue;
            }
            self.rest = &self.rest[c.len_utf8()..];
            match c {
                '[' | '(' | '{' if tokens.len() < EAGER_ITEMS => {
                    tokens.push(Token::Group(self.group(c, depth)?))
                }
                '[' | '(' | '{' => tokens.push(self.deferred(c, depth)?),
                ']' | ')' | '}' if depth > 0 => return Ok(tokens),
                ']' | '}' => return Err(Refusal::line(self.line, format!("`{c}` closes nothing"))),
                ':' | '=' | ')' | '→' if !matches!(tokens.last(), Some(Token::Colon)) => {
                    tokens.push(Token::Colon)
                }
                // Only an object's commas matter there, and its groups follow colons.
                ',' if matches!(
                    tokens[..],
                    [.., Token::Deferred(_) | Token::Comma, Token::Deferred(_)]
                ) => {}
                ',' | ';' => tokens.push(Token::Comma),
                '"' | '\'' => tokens.extend(self.quoted_marks(c)),
                _ => {}
            }
        }
    }

    fn group(&mut self, bracket: char, depth: usize) -> Result<Group<'a>> {
        if depth == limits::NESTING {
            let cause = format!("brackets are nested more than {depth} deep");
            return Err(Refusal::line(self.line, cause));
        }
        Ok(Group { bracket, line: self.line, tokens: self.take(depth + 1)? })
    }

    /// Passes over a group if it is surely data. Any other may be part of a label.
    fn deferred(&mut self, bracket: char, depth: usize) -> Result<Token<'a>> {
        let Lexer { rest, line, held, .. } = *self;
        let following = self.following.as_slice();
        let group = self.group(bracket, depth)?;
        let is_text = |it: &Token| matches!(it, Token::Word(_) | Token::Name(_) | Token::Colon);
        if bracket != '{' && (group.tokens.len() < 2 || group.tokens.iter().any(is_text)) {
            return Ok(Token::Group(group));
        }
        self.held = held;
        Ok(Token::Deferred(Deferred { bracket, line, rest, following }))
    }

    /// Takes quoted marks with spaces among them, which would otherwise fall apart.
    fn quoted_marks(&mut self, quote: char) -> Option<Token<'a>> {
        let (marks, after) = self.rest.split_at(self.rest.find(|c| Mark::of(c).is_none())?);
        let is_row = marks == " " || (marks.contains(' ') && !is_digits(&marks.replace(' ', "")));
        self.rest = after.strip_prefix(quote).filter(|_| is_row)?;
        Some(Token::Marks(marks))
    }

    /// Takes the text up to the next separator, with the index of `q[1]` or the commas of `14,200`.
    fn cut(&mut self, may_have_thousands: bool) -> &'a str {
        let mut end = self.rest.find(is_separator).unwrap_or(self.rest.len());
        let (atom, after) = self.rest.split_at(end);
        if let Some(sign) =
            atom.find("->").or(atom.rfind('!').filter(|at| at + 1 == end && after.starts_with('=')))
        {
            end = sign;
        } else if let Some(index) = after.strip_prefix('[') {
            let digits = index.bytes().take_while(u8::is_ascii_digit).count();
            let is_indexed =
                index[digits..].starts_with(']') && atom.ends_with(char::is_alphabetic);
            end += if is_indexed && digits > 0 { digits + 2 } else { 0 };
        } else if may_have_thousands && end <= 3 && is_digits(atom) && after.starts_with(',') {
            let run = after.split(|c: char| c != ',' && !c.is_ascii_digit()).next().unwrap_or("");
            let run = run.trim_end_matches(',');
            end += if run.split(',').skip(1).all(|it| it.len() == 3) { run.len() } else { 0 };
        }
        let atom;
        (atom, self.rest) = self.rest.split_at(end);
        atom
    }

    fn atom(&mut self, depth: usize, tokens: &mut Vec<Token<'a>>) -> Result<()> {
        let follows_data = matches!(
            tokens[..],
            [.., Token::Number(..) | Token::Group(_) | Token::Deferred(_), Token::Comma]
                | [.., Token::Number(..) | Token::Group(_) | Token::Deferred(_)]
        );
        let atom = self.cut(depth == 0 && !follows_data);
        self.allowance.admit(self.line, atom.len() * BYTES_PER_MARK)?;
        let bare = if depth == 0 { atom.trim_start_matches('#').trim_matches('*') } else { atom };
        if atom == "..." && depth > 0 && follows_data {
            let cause =
                format!("it is abridged by `...` at line {}, so print all of it", self.line);
            return Err(cut_off(cause));
        } else if let Some(number) = number(bare) {
            let is_ordinal = tokens.is_empty() && (atom.ends_with('.') || atom.starts_with('#'));
            tokens.push(Token::Number(number, bare));
            tokens.extend((is_ordinal && depth == 0).then_some(Token::Colon));
        } else if let Some(rest) = self.rest.strip_prefix('(') {
            self.rest = rest;
            tokens.extend(call(atom, self.group('(', depth)?));
        } else if self.rest.trim_start_matches([' ', '"', '\'']).starts_with([':', '=', '→'])
            || self.rest.trim_start().starts_with("->")
        {
            tokens.push(Token::Name(atom));
        } else if atom == "1+" || atom.split('.').take(2).filter(|it| is_digits(it)).count() == 2 {
            // clingo's `1+` or a time such as `0.01`, although each character can mark a square.
            tokens.push(Token::Word(atom));
        } else if atom.chars().all(|c| Mark::of(c).is_some()) {
            tokens.push(Token::Marks(atom));
        } else if is_digits(atom) {
            return Err(Refusal::part(self.line, atom, "is too large a number"));
        } else {
            let truth = atom.trim_start_matches("np.").trim_end_matches('_').to_lowercase();
            tokens.push(truth.parse().map_or(Token::Word(atom), Token::Truth));
        }
        Ok(())
    }
}

/// `np.int64(3)`, `array([...])`, FlatZinc's `array1d(1..4, [...])` and clingo's `at(1,2)` stand
/// for their arguments. Any other call is part of a label.
fn call<'a>(name: &'a str, mut arguments: Group<'a>) -> Vec<Token<'a>> {
    let is_index = |token: &Token| match token {
        Token::Word(range) => range.contains(".."),
        other => matches!(other, Token::Comma),
    };
    match &arguments.tokens[..] {
        [Token::Number(..)] if name.starts_with("np.") => arguments.tokens,
        [indices @ .., Token::Group(_)]
            if name.contains("array") && indices.iter().all(is_index) =>
        {
            arguments.tokens.pop().into_iter().collect()
        }
        [Token::Number(..), Token::Comma, Token::Number(..)] => vec![Token::Group(arguments)],
        _ => vec![Token::Word(name), Token::Group(arguments)],
    }
}

/// A whole number, perhaps as `14,200`, `3.` or NumPy's `3.000e+00`.
pub(super) fn number(text: &str) -> Option<i128> {
    let whole = text.trim_end_matches('0').strip_suffix('.').unwrap_or(text);
    if whole.strip_prefix(['-', '+']).unwrap_or(whole).split(',').all(is_digits) {
        return whole.parse().or_else(|_| whole.replace(',', "").parse()).ok();
    }
    let value: f64 = text.parse().ok().filter(|_| text.contains(['e', 'E']))?;
    (value.fract() == 0.0 && value.abs() < 1e9).then_some(value as i128)
}

fn cut_off(cause: String) -> Refusal {
    Error::incomplete(format!("the answer is cut off: {cause}")).into()
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '=' | '→' | '"' | '\'' | '`' | '|' | '\\')
        || matches!(c, '[' | ']' | '(' | ')' | '{' | '}' | '─'..='╿')
        || c.is_whitespace()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
