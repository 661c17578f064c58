//! Finds data among a label's words, so that it is refused and not passed over. Each example is
//! for n = 4.

use super::lexer::{Token, is_digits};
use crate::Square;
use crate::formats::grid::Mark;
use itertools::Itertools;

/// What programs print where a number is lacking: `2 None 3 1`.
const NO_VALUE: [&str; 7] = ["None", "null", "nil", "NaN", "nan", "inf", "undefined"];

/// The first part of a label that looks like a square, a row or a failed number. `text` spells the
/// whole label.
pub(super) fn find<'a>(tokens: &[Token<'a>], text: &'a str, size: usize) -> Option<&'a str> {
    let is_spelled_out = is_spelled_out_row(tokens);
    let stray = tokens.iter().find_map(|token| match token {
        // `Total: -2`
        Token::Number(..0, text) => Some(*text),
        Token::Group(group) => find(&group.tokens, text, size),
        Token::Word(word) | Token::Marks(word) if !token.is_decoration() => {
            let spoils_the_row = is_spelled_out && foreign(word).next().is_some();
            let is_stray = spoils_the_row
                || is_damaged_row(word, size)
                || is_garbled(word)
                || is_square(word, size)
                || NO_VALUE.contains(word);
            is_stray.then_some(*word)
        }
        _ => None,
    });
    stray.or_else(|| squares_off_the_board(tokens, size)).or(is_spelled_out.then_some(text))
}

/// The characters of a word that mark no square.
fn foreign(word: &str) -> impl Iterator<Item = char> + Clone {
    word.chars().filter(|&c| Mark::of(c).is_none())
}

/// `T F F F` or `2 0 E 1`: over three single characters, which are three quarters of the label.
/// Dashes and stars do not count, as in the heading `- - - -`.
fn is_spelled_out_row(tokens: &[Token]) -> bool {
    let is_cell = |token: &&Token| match token {
        Token::Word(it) | Token::Marks(it) => it.chars().count() == 1 && !"-*".contains(it),
        other => matches!(other, Token::Truth(_) | Token::Number(0..=9, _)),
    };
    let cells = tokens.iter().filter(is_cell).count();
    cells > 3 && cells * 4 >= tokens.len() * 3
}

/// `.K..` or `Q.Z`: mostly marks, with one other character among them.
fn is_damaged_row(word: &str, size: usize) -> bool {
    let length = word.chars().count();
    let is_mostly_marks = foreign(word).all_equal() && foreign(word).count() * 2 < length;
    // `too` is a word, although `o` is a mark.
    let is_long_or_has_a_queen = length >= size.clamp(4, 6) || (length > 1 && word.contains('Q'));
    // `0.01s` and `x100.2` have numbers, whose digits 0 and 1 are marks too.
    let has_a_number =
        word.starts_with(char::is_numeric) || foreign(word).any(|c| c.is_ascii_digit());
    is_mostly_marks && is_long_or_has_a_queen && !has_a_number
}

/// The `\xb3` of `2 0 \xb3 1`, which is not UTF-8. Among letters, as in `L\xf6sung`, it is harmless.
fn is_garbled(word: &str) -> bool {
    word.contains(char::REPLACEMENT_CHARACTER) && !foreign(word).any(char::is_alphabetic)
}

/// The `b4` of `and a queen on b4`.
fn is_square(word: &str, size: usize) -> bool {
    word.chars().count() <= 3 && Square::parse(word, size as u32).is_ok()
}

/// The `e4` of `e4 e3 e2 e1`: the first of several words in chess notation, wherever their squares
/// lie. One such word is more likely a name, and `Q1 Q2` or `x0 x1` head the columns of a table.
fn squares_off_the_board<'a>(tokens: &[Token<'a>], size: usize) -> Option<&'a str> {
    let is_file = |c: char| c.is_ascii_alphabetic() && !"qrxy".contains(c.to_ascii_lowercase());
    let square = |token: &Token<'a>| match token {
        Token::Word(word) if word.strip_prefix(is_file).is_some_and(is_digits) => Some(*word),
        _ => None,
    };
    let squares = tokens.iter().filter_map(square).collect_vec();
    squares.first().copied().filter(|_| squares.len() >= size.min(2))
}
