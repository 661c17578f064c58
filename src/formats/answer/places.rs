//! Recognises a queen that is given on its own: `row 1 -> col 2`, `Queen 1: (0, 1)` or `Q_1 = 4`.

use super::forms::Data;
use super::lexer::Token;

/// What stands before a number.
#[derive(Clone, Copy, PartialEq)]
enum Cue {
    Row,
    Column,
    Queen,
    /// An opening bracket, or the colon after an ordinal.
    Opening,
    Other,
    Nothing,
}

/// A queen's place, and the number beside it.
pub(super) type Place = (Data, Option<i128>);

/// Names that end in a number, each with its value, and nothing else: `x0=1 x1=3`.
pub(super) fn named_values(tokens: &[Token]) -> Option<Vec<Place>> {
    if !matches!(tokens.iter().find(|it| !matches!(it, Token::Comma)), Some(Token::Name(_))) {
        return None;
    }
    let tokens: Vec<&Token> = tokens.iter().filter(|it| !matches!(it, Token::Comma)).collect();
    let place = |entry: &[&Token]| {
        let [Token::Name(name), _, Token::Number(column, _)] = entry else { return None };
        let name = name.trim_end_matches(']');
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let index = name[stem.len()..].parse().ok()?;
        Some((Data::Named(stem.to_lowercase().into(), *column), Some(index)))
    };
    tokens.chunks(3).map(place).collect()
}

/// A sentence with a row and a column in it, perhaps after an ordinal.
pub(super) fn sentence(tokens: &[Token], size: usize) -> Option<Place> {
    use Cue::*;
    let mut numbers = Vec::new();
    collect_numbers(tokens, &mut Nothing, &mut numbers)?;
    let ordinal = (numbers.len() == 3).then(|| numbers.remove(0).1);
    let is_queen = |it: &Token| matches!(it, Token::Word(w) | Token::Name(w) if cue(w) == Queen);
    let is_of_a_queen = matches!(tokens, [Token::Number(..), Token::Colon, ..] if ordinal.is_some())
        || tokens.iter().any(is_queen);
    // On the smallest boards, two numbers with no word between them are a whole board.
    let has_pairs = size > 2;
    let (row, column) = match numbers[..] {
        [(Queen, queen), (Column | Opening, column)] if ordinal.is_none() => {
            return Some((Data::Place(None, column), Some(queen)));
        }
        [(Row, row), (Column, column)] | [(Column, column), (Row, row)] => (row, column),
        [(Row, row), (Opening, column)] if has_pairs && ordinal.is_none() => (row, column),
        [(Opening | Other, row), (Nothing, column)] if has_pairs && is_of_a_queen => (row, column),
        _ => return None,
    };
    Some((Data::Place(Some(row), column), ordinal))
}

fn cue(word: &str) -> Cue {
    match &*word.to_ascii_lowercase() {
        "row" | "r" | "y" => Cue::Row,
        "column" | "col" | "c" | "x" => Cue::Column,
        "queen" => Cue::Queen,
        _ => Cue::Other,
    }
}

/// Each number with its cue. `None` if there are too many, or other data.
fn collect_numbers(tokens: &[Token], last: &mut Cue, numbers: &mut Vec<(Cue, i128)>) -> Option<()> {
    for token in tokens {
        match token {
            Token::Number(number, _) if numbers.len() < 3 => {
                numbers.push((std::mem::replace(last, Cue::Nothing), *number))
            }
            Token::Word(word) | Token::Name(word) if !word.contains(char::is_numeric) => {
                *last = cue(word)
            }
            Token::Group(group) => {
                *last = Cue::Opening;
                collect_numbers(&group.tokens, last, numbers)?
            }
            Token::Colon if *last == Cue::Nothing => *last = Cue::Opening,
            _ if matches!(token, Token::Colon | Token::Comma) || token.is_decoration() => {}
            _ => return None,
        }
    }
    Some(())
}
