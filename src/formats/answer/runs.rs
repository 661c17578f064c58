//! Says what a run of numbers, marks and brackets on one line is.

use super::forms::Data;
use super::lexer::{Group, Token, is_digits};
use crate::Square;
use crate::formats::grid::Mark;
use itertools::Itertools;

/// Takes a number with a digit for each column for a row, as `0100`, or for a board, as `1302`.
pub(super) fn unpacked(token: Token, line: usize, size: usize) -> Token {
    match token {
        Token::Number(_, digits) if size > 1 && digits.len() == size && is_digits(digits) => {
            if digits.bytes().all(|digit| digit <= b'1') {
                Token::Marks(digits)
            } else if (4..10).contains(&size) {
                let columns = digits.bytes().map(|digit| Token::Number((digit - b'0').into(), ""));
                Token::Group(Group { bracket: '[', line, tokens: columns.collect() })
            } else {
                token
            }
        }
        other => other,
    }
}

fn chess_square(token: &Token, size: usize) -> Option<Square> {
    match token {
        Token::Word(word) if word.len() <= 3 => Square::parse(word, size as u32).ok(),
        _ => None,
    }
}

/// Whether a token may be part of a board. Brackets may also hold a remark, as in `(0.3 seconds)`,
/// `solve(4)` or `[INFO]`.
pub(super) fn is_data(token: &Token, size: usize) -> bool {
    let Token::Group(Group { bracket, tokens, .. }) = token else {
        let is_text = matches!(token, Token::Word(_) | Token::Name(_) | Token::Colon);
        return !is_text || chess_square(token, size).is_some();
    };
    let is_value =
        |it: &&Token| matches!(it, Token::Number(..)) || chess_square(it, size).is_some();
    let values = tokens.iter().filter(is_value).count();
    let has_text = tokens.iter().any(|it| !matches!(it, Token::Group(_)) && !is_data(it, size));
    match bracket {
        '{' => true,
        _ if tokens.iter().any(|token| matches!(token, Token::Group(_) | Token::Deferred(_))) => {
            true
        }
        '(' => !has_text && tokens.len() > 1,
        _ if has_text => values > 1,
        _ => values != 1 || size < 2,
    }
}

/// Whether a run is a row or a board, and not numbers in a sentence. One of the wrong length counts
/// only if it fills a field: it ends the line, and follows a colon or nothing.
pub(super) fn is_board_data(run: &[Token], label: &[Token], ends_line: bool, size: usize) -> bool {
    let fills_field = ends_line && matches!(label.last(), None | Some(Token::Colon));
    let items = run.iter().filter(|it| !matches!(it, Token::Comma) && !it.is_decoration());
    let is_row = |marks: &str| size > 1 && marks.chars().count() == size;
    match items.collect_vec()[..] {
        ref items
            if items.iter().any(|token| matches!(token, Token::Group(_) | Token::Deferred(_))) =>
        {
            true
        }
        [Token::Marks(marks)]
            if marks.contains(|c| matches!(Mark::of(c), Some(Mark::Queen | Mark::One))) =>
        {
            fills_field || is_row(marks)
        }
        [Token::Marks(_)] => fills_field && label.is_empty(),
        [Token::Word(_)] => fills_field && size == 1,
        [] | [_] => false,
        [Token::Number(..), Token::Marks(marks)] => fills_field || is_row(marks),
        [Token::Number(..), Token::Number(..)] => fills_field && (label.is_empty() || size <= 3),
        ref items => fills_field || (size >= 4 && (size..=size + 1).contains(&items.len())),
    }
}

/// Drops a run's commas and bullets, and moves the 1 of `Solution 1 [1, 3, 0, 2]` to its label.
pub(super) fn trim<'a>(run: &mut Vec<Token<'a>>, label: &mut Vec<Token<'a>>, size: usize) {
    run.retain(|token| !matches!(token, Token::Comma));
    if run.iter().any(|token| !matches!(token, Token::Marks(_) | Token::Number(0 | 1, _))) {
        run.pop_if(|token| token.is_decoration());
        run.drain(..usize::from(run[0].is_decoration()));
    }
    let is_numbered = match (label.last(), &run[..]) {
        (_, [Token::Number(..), Token::Group(_) | Token::Word(_), ..]) => true,
        (Some(Token::Word(_)), [Token::Number(..), rest @ ..]) => [1, size].contains(&rest.len()),
        _ => false,
    };
    label.extend(run.drain(..usize::from(is_numbered)));
    // A number right before a board labels it, and is no count.
    if !matches!(label.last(), None | Some(Token::Colon)) {
        label.push(Token::Colon);
    }
}

/// The number in `Row 2: . Q . .` or `2: . Q . .`.
pub(super) fn row_number(label: &[Token], run: &[Token]) -> Option<i128> {
    match (label, run) {
        ([Token::Word(word), Token::Number(number, _), Token::Colon], _) => {
            word.eq_ignore_ascii_case("row").then_some(*number)
        }
        ([Token::Number(number, _), Token::Colon], [Token::Marks(marks), rest @ ..]) => {
            (rest.is_empty() || marks.chars().count() == 1).then_some(*number)
        }
        _ => None,
    }
}

/// The one row, list or place that these tokens make, if they make one.
pub(super) fn data(run: &[Token], is_bracketed: bool, size: usize) -> Option<Data> {
    let number = |token: &Token| match token {
        Token::Number(number, _) => Some(*number),
        Token::Truth(truth) => Some((*truth).into()),
        _ => None,
    };
    let cell = |token: &Token| match token {
        Token::Marks(marks) => marks.chars().exactly_one().ok(),
        Token::Number(digit @ (0 | 1), _) => char::from_digit(*digit as u32, 2),
        // `[ ][Q][ ][ ]`
        Token::Group(group) if !is_bracketed => match group.tokens[..] {
            [] => Some(' '),
            [Token::Marks(marks)] => marks.chars().exactly_one().ok(),
            _ => None,
        },
        _ => None,
    };
    Some(if let Some(numbers) = run.iter().map(number).collect::<Option<Vec<i128>>>() {
        match numbers[..] {
            [row, column] if size != 2 => Data::Place(Some(row), column),
            _ => Data::Numbers(numbers),
        }
    } else if let Some(queens) = run.iter().map(|token| chess_square(token, size)).collect() {
        Data::Chess(queens)
    } else if let ([Token::Marks(marks)], false) = (run, is_bracketed) {
        row_of(marks, size)
    } else {
        Data::Row(run.iter().map(cell).collect::<Option<_>>()?)
    })
}

/// Spaces in a quoted row are squares if that makes it fit.
pub(super) fn row_of(marks: &str, size: usize) -> Data {
    let spaces_are_squares = marks.chars().count() == size;
    Data::Row(marks.chars().filter(|&c| spaces_are_squares || c != ' ').collect())
}
