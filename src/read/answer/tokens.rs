//! Cuts a line into tokens. A bracket keeps its line open until it closes.

use crate::read::grid::Mark;
use crate::run::{limits, quoted};
use crate::{Error, Result, Square};

/// On smaller boards a comma before three digits can only separate thousands.
const THREE_DIGIT_SIZE: usize = 100;

#[derive(Debug)]
pub(super) enum Token<'a> {
    Number(i128),
    /// Squares of a grid, a character each.
    Marks(&'a str),
    /// A square in chess notation, and its spelling.
    Square(Square, &'a str),
    Word(&'a str),
    /// What ends a label: `:`, `=`, `->`, or the `.` or `)` of an ordinal.
    Colon,
    Comma,
    List(List<'a>),
}

#[derive(Debug)]
pub(super) struct List<'a> {
    pub(super) bracket: char,
    pub(super) line: usize,
    pub(super) tokens: Vec<Token<'a>>,
}

/// A place in a text.
pub(super) struct Tokens<'a> {
    pub(super) rest: &'a str,
    pub(super) line: usize,
    pub(super) size: usize,
}

impl<'a> Tokens<'a> {
    /// The tokens up to the end of the line or, inside brackets, up to the closing one.
    pub(super) fn take(&mut self, depth: usize) -> Result<Vec<Token<'a>>> {
        let (opened, mut tokens) = (self.line, Vec::new());
        while let Some(c) = self.rest.chars().next() {
            if !is_separator(c) {
                self.atom(depth, &mut tokens)?;
                continue;
            }
            self.rest = &self.rest[c.len_utf8()..];
            self.line += usize::from(c == '\n');
            match c {
                '\n' if depth == 0 => return Ok(tokens),
                '[' | '(' | '{' => tokens.push(Token::List(self.list(c, depth)?)),
                ']' | ')' | '}' if depth > 0 => return Ok(tokens),
                ']' | '}' => {
                    return Err(Error::at_line(self.line, format!("`{c}` closes nothing")));
                }
                ':' | '=' | ')' if !matches!(tokens.last(), Some(Token::Colon)) => {
                    tokens.push(Token::Colon)
                }
                ',' | ';' => tokens.push(Token::Comma),
                '"' | '\'' => tokens.extend(self.spaced_row(c)),
                _ => {}
            }
        }
        if depth > 0 {
            return Err(Error::Incomplete(format!(
                "the answer is cut off: the bracket at line {opened} never closes"
            )));
        }
        Ok(tokens)
    }

    fn list(&mut self, bracket: char, depth: usize) -> Result<List<'a>> {
        if depth == limits::NESTING {
            return Err(Error::at_line(
                self.line,
                format!("brackets are nested more than {depth} deep"),
            ));
        }
        Ok(List { bracket, line: self.line, tokens: self.take(depth + 1)? })
    }

    /// Takes a quoted row that has spaces in it, which would otherwise fall apart.
    fn spaced_row(&mut self, quote: char) -> Option<Token<'a>> {
        let (row, after) = self.rest.split_at(self.rest.find(|c| Mark::of(c).is_none())?);
        let is_row = row.contains(' ') && row.contains(|c: char| c != ' ' && !c.is_ascii_digit());
        self.rest = after.strip_prefix(quote).filter(|_| is_row)?;
        Some(Token::Marks(row))
    }

    fn atom(&mut self, depth: usize, tokens: &mut Vec<Token<'a>>) -> Result<()> {
        let mut end = self.rest.find(is_separator).unwrap_or(self.rest.len());
        let is_thousands = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
        if depth == 0 && self.size <= THREE_DIGIT_SIZE && is_digits(&self.rest[..end]) {
            while self.rest[end..].strip_prefix(',').is_some_and(is_thousands) {
                end += 4;
            }
        }
        let atom;
        (atom, self.rest) = self.rest.split_at(end);
        let is_whole_row = self.size > 1 && atom.len() == self.size && is_digits(atom);
        if atom == "..."
            && depth > 0
            && tokens.iter().rev().take(2).any(|token| matches!(token, Token::List(_)))
        {
            // Node and NumPy abridge a long list so.
            let line = self.line;
            return Err(Error::Incomplete(format!(
                "the answer is cut off by `...` at line {line}: print all of it, with JSON.stringify or tolist()"
            )));
        } else if atom == "-" && self.rest.starts_with('>') {
            tokens.push(Token::Colon);
        } else if is_whole_row && atom.bytes().all(|digit| digit <= b'1') {
            tokens.push(Token::Marks(atom));
        } else if is_whole_row && (4..10).contains(&self.size) {
            let digits = atom.bytes().map(|digit| Token::Number((digit - b'0').into()));
            tokens.push(Token::List(List {
                bracket: '[',
                line: self.line,
                tokens: digits.collect(),
            }));
        } else if let Some(number) = self.number(if depth == 0 {
            atom.trim_start_matches('#').trim_matches('*')
        } else {
            atom
        })? {
            tokens.push(Token::Number(number));
            if depth == 0 && tokens.len() == 1 && (atom.ends_with('.') || atom.starts_with('#')) {
                tokens.push(Token::Colon);
            }
        } else if let Some(rest) = self.rest.strip_prefix('(') {
            self.rest = rest;
            let arguments = self.list('(', depth)?;
            self.call(atom, arguments, tokens);
        } else if self.rest.trim_start_matches([' ', '"', '\'']).starts_with([':', '=']) {
            // A name, however much `x` or `Q1` looks like squares.
            tokens.push(Token::Word(atom));
        } else if atom.split_once('.').is_some_and(|(a, b)| is_digits(a) && is_digits(b)) {
            // A time such as `0.01`, although each of its characters can mark a square.
            tokens.push(Token::Word(atom));
        } else if atom.chars().all(|c| Mark::of(c).is_some()) {
            tokens.push(Token::Marks(atom));
        } else {
            tokens.push(match atom.trim_start_matches("np.").trim_end_matches('_') {
                "true" | "True" | "TRUE" if self.is_in_row(depth, tokens) => Token::Marks("1"),
                "false" | "False" | "FALSE" if self.is_in_row(depth, tokens) => Token::Marks("0"),
                _ if !atom.ends_with(|c: char| c.is_ascii_digit()) => Token::Word(atom),
                _ => Square::parse(atom, self.size as u32)
                    .map_or(Token::Word(atom), |square| Token::Square(square, atom)),
            });
        }
        Ok(())
    }

    /// A whole number, perhaps as `14,200`, `3.` or NumPy's `3.000e+00`.
    fn number(&self, text: &str) -> Result<Option<i128>> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if !whole.strip_prefix(['-', '+']).unwrap_or(whole).split(',').all(is_digits) {
            return Ok(None);
        }
        if fraction.bytes().all(|byte| byte == b'0') {
            let value = whole.parse().or_else(|_| whole.replace(',', "").parse());
            return value.map(Some).map_err(|_| {
                Error::at_line(self.line, format!("{} is too large a number", quoted(text)))
            });
        }
        let value =
            text.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && value.abs() < 1e9);
        Ok(value.filter(|_| fraction.contains(['e', 'E'])).map(|value| value as i128))
    }

    /// `np.int64(3)`, `array([...])`, FlatZinc's `array1d(1..4, [...])` and clingo's `at(1,2)`
    /// stand for their arguments. Any other call is part of a label.
    fn call(&self, name: &'a str, mut arguments: List<'a>, tokens: &mut Vec<Token<'a>>) {
        let is_index = |token: &Token| match token {
            Token::Word(range) => {
                [format!("1..{}", self.size), format!("0..{}", self.size.saturating_sub(1))]
                    .iter()
                    .any(|known| known == range)
            }
            other => matches!(other, Token::Comma),
        };
        match &arguments.tokens[..] {
            [Token::Number(_)] if name.starts_with("np.") => tokens.extend(arguments.tokens),
            [indices @ .., Token::List(_)]
                if name.contains("array") && indices.iter().all(is_index) =>
            {
                tokens.extend(arguments.tokens.pop())
            }
            [Token::Number(_), Token::Comma, Token::Number(_)]
                if name.chars().all(|c| c.is_alphabetic() || c == '_') =>
            {
                tokens.push(Token::List(arguments))
            }
            _ => tokens.extend([Token::Word(name), Token::List(arguments)]),
        }
    }

    /// Whether the truth value just read is a square. One that stands alone is a word.
    fn is_in_row(&self, depth: usize, before: &[Token]) -> bool {
        let next = self
            .rest
            .trim_start_matches([' ', ',', '\t'])
            .bytes()
            .take(5)
            .map(|byte| byte.to_ascii_lowercase());
        let next: Vec<u8> = next.collect();
        match before.iter().rfind(|token| !matches!(token, Token::Comma)) {
            Some(Token::Marks(_)) => true,
            None if depth > 0 => true,
            _ => next.starts_with(b"true") || next == b"false",
        }
    }
}

/// A bullet, a full stop, or the dashes around a heading.
pub(super) fn is_decoration(token: &Token) -> bool {
    matches!(token, Token::Marks(marks) if *marks == "." || marks.chars().all(|c| "-*#+_•".contains(c)))
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '=' | '"' | '\'' | '`' | '|' | '\\' | '>')
        || matches!(c, '[' | ']' | '(' | ')' | '{' | '}' | '─'..='╿')
        || c.is_whitespace()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
