//! Splits JSON or Essence into tokens, and drops the comments of both.

use crate::runtime::{limits, quoted};
use crate::{Error, Result};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name, a number, or what stands between quotes, with its escapes left as they are.
    Word(&'a str),
    Mark(char),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Token::Word(word) => quoted(word),
            Token::Mark(mark) => quoted(&mark.to_string()),
            Token::End => "the end of the file".into(),
        })
    }
}

/// A place in a text.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    pub rest: &'a str,
    /// The line of the token last taken.
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn take(&mut self) -> Result<Token<'a>> {
        self.skip_comments()?;
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        let in_word = |c: char| c.is_alphanumeric() || "_+-.'".contains(c);
        if first == '"' || first == '\'' {
            let mut escaped = false;
            let length = self.rest[1..].find(|c| {
                let ends = c == '\n' || (c == first && !escaped);
                escaped = c == '\\' && !escaped;
                ends
            });
            match length.filter(|&length| self.rest[1 + length..].starts_with(first)) {
                Some(length) => Ok(Token::Word(&self.advance(length + 2)[1..=length])),
                None => Err(self.error("a quote is not closed")),
            }
        } else if in_word(first) {
            Ok(Token::Word(
                self.advance(self.rest.find(|c| !in_word(c)).unwrap_or(self.rest.len())),
            ))
        } else {
            self.advance(first.len_utf8());
            Ok(Token::Mark(first))
        }
    }

    /// Takes the next token only if it is `wanted`, in either letter case.
    pub(super) fn accept(&mut self, wanted: Token) -> Result<bool> {
        // Skipping first keeps a long comment from being scanned at every attempt.
        self.skip_comments()?;
        let mut ahead = *self;
        let found = match (ahead.take()?, wanted) {
            (Token::Word(word), Token::Word(wanted)) => word.eq_ignore_ascii_case(wanted),
            (token, _) => token == wanted,
        };
        if found {
            *self = ahead;
        }
        Ok(found)
    }

    /// Passes over one word, or over brackets with all that they hold.
    pub(super) fn skip_value(&mut self) -> Result<()> {
        let mut awaited = Vec::new();
        loop {
            let token = self.take()?;
            match (token, closing(token)) {
                (_, Some(_)) if awaited.len() == limits::NESTING => {
                    return Err(Error::limit(format!(
                        "line {}: brackets nest too deeply: use at most {} levels",
                        self.line,
                        limits::NESTING
                    )));
                }
                (_, Some(close)) => awaited.push(close),
                _ if awaited.last() == Some(&token) => awaited.truncate(awaited.len() - 1),
                (Token::End | Token::Mark(']' | '}' | ')'), _) => {
                    return Err(self.unexpected("a whole value", token));
                }
                _ => {}
            }
            if awaited.is_empty() {
                return Ok(());
            }
        }
    }

    pub(super) fn error(&self, cause: impl fmt::Display) -> Error {
        Error::at_line(self.line, cause)
    }

    pub(super) fn unexpected(&self, expected: &str, found: Token) -> Error {
        self.error(format!("expected {expected}, but found {found}"))
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("/*") {
                let length = self.rest[2..]
                    .find("*/")
                    .ok_or_else(|| self.error("a comment is not closed"))?;
                self.advance(length + 4);
            } else if is_comment(self.rest) {
                self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else {
                return Ok(());
            }
        }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        passed
    }
}

/// Whether `text` opens a comment that runs to the end of the line, or is a Markdown fence.
pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with(['$', '#', '%']) || text.starts_with("//") || text.starts_with("```")
}

/// The bracket that closes `token`, if it is an opening one.
pub(super) fn closing(token: Token) -> Option<Token<'static>> {
    match token {
        Token::Mark('[') => Some(Token::Mark(']')),
        Token::Mark('(') => Some(Token::Mark(')')),
        Token::Mark('{') => Some(Token::Mark('}')),
        _ => None,
    }
}
