//! Tells the data on a line from the labels and sentences around it.

use super::tokens::{Item, QUEENS};
use crate::error::quoted;
use crate::{Error, Result};

/// Words that announce a count, as in `Total: 92`.
const BEFORE_COUNT: [&str; 12] = [
    "count",
    "total",
    "solutions",
    "boards",
    "ways",
    "answer",
    "output",
    "result",
    "found",
    "arrangements",
    "placements",
    "configurations",
];
/// Words that follow one, as in `92 solutions`.
const AFTER_COUNT: [&str; 7] =
    ["solutions", "solution", "boards", "ways", "arrangements", "placements", "configurations"];
/// Words that may stand between the two.
const FILLERS: [&str; 7] = ["distinct", "different", "valid", "possible", "total", "is", "are"];
/// Words that mark a line's numbers as measures of something else.
const MEASURES: [&str; 9] =
    ["time", "nodes", "calls", "steps", "backtracks", "seconds", "ms", "unique", "fundamental"];
const UNITS: [&str; 4] = ["seconds", "sec", "s", "ms"];

/// What programs print where a number is lacking.
const NO_VALUE: [&str; 8] = ["none", "null", "nil", "nan", "na", "n/a", "inf", "undefined"];

pub(super) enum Line<'a> {
    Blank,
    /// Words with no data.
    Prose,
    /// Counts that are named as such.
    Counts(Vec<u128>),
    /// A number that stands alone.
    Number(u128),
    Data(Item<'a>),
    /// The rows of several boards, with no brackets to part them.
    Rows(Vec<Item<'a>>),
}

pub(super) fn understand(line: usize, mut items: Vec<Item>, size: usize) -> Result<Line> {
    // A label such as `Q1:` is spelled like a row.
    if let [Item::Cells(label), Item::Colon, _, ..] = items[..] {
        items[0] = Item::Word(label);
    }
    if !items.iter().any(is_prose) {
        if let [Item::Number(_), Item::Colon, ..] = items[..]
            && items.len() > 2
        {
            items.drain(..2);
        }
        return data(line, items, size);
    }
    let ends_label = |item: &Item| is_prose(item) || matches!(item, Item::Colon);
    let after = items.iter().rposition(ends_label).map_or(0, |last| last + 1);
    let before = items.iter().position(ends_label).unwrap_or(0);
    if !items.iter().any(is_language)
        && !matches!(items[after - 1], Item::Colon)
        && !is_data(&items[after..], size)
        && let Some(Item::Word(word)) = items.iter().find(|item| is_prose(item))
    {
        return Err(unreadable(line, word));
    }
    let names_a_board = size == 1
        && has_word(&items, &["solution", "board"])
        && matches!(items[after - 1], Item::Colon)
        && after < items.len();
    // A labelled board that is too short must be judged, not passed over.
    let is_labelled_list =
        matches!(items[after - 1..], [Item::Colon, Item::Number(_), Item::Number(_), ..]);
    if is_data(&items[after..], size) || names_a_board || is_labelled_list {
        // In `Solution 1 [1, 3, 0, 2]` the first number belongs to the label.
        let numbered = matches!(items[after - 1..], [Item::Word(_), Item::Number(_), ..])
            && (items.len() - after == size + 1
                || !matches!(items[after + 1..], [Item::Number(_), ..]));
        return data(line, items.split_off(after + usize::from(numbered)), size);
    }
    if is_data(&items[..before], size) {
        items.truncate(before);
        return data(line, items, size);
    }
    if let Some(list) = items.iter().position(|item| {
        matches!(item, Item::List(..)) && is_data(std::slice::from_ref(item), size)
    }) {
        let lists =
            items.drain(list..).filter(|item| matches!(item, Item::List(..)) && !is_prose(item));
        return data(line, lists.collect(), size);
    }
    if let [Item::Number(count), Item::List(..)] = items[..] {
        return data(line, vec![Item::Number(count)], size);
    }
    let counts = stated_counts(&items);
    Ok(if counts.is_empty() { Line::Prose } else { Line::Counts(counts) })
}

pub(super) fn unreadable(line: usize, word: &str) -> Error {
    Error::at_line(line, format!("{} is neither a number nor a row of Q and dots", quoted(word)))
}

fn data(line: usize, mut items: Vec<Item>, size: usize) -> Result<Line> {
    items.retain(|item| !matches!(item, Item::Colon));
    let is_mark = |item: &Item| matches!(item, Item::Cells(cells) if cells.len() < 4 && !cells.contains(|c| QUEENS.contains(c)));
    let is_cells = |item: &Item| matches!(item, Item::Cells(_));
    if items
        .iter()
        .any(|item| matches!(item, Item::Cells(cells) if cells.contains(|c| QUEENS.contains(c))))
    {
        // The numbers beside a diagram's row are its rank, unless they stand for squares.
        if items.len() != size
            || items.iter().any(|item| !matches!(item, Item::Cells(_) | Item::Number(0)))
        {
            items.retain(|item| !matches!(item, Item::Number(_)));
        }
    } else if !items.iter().all(is_cells)
        && (items.len() != size || items.iter().any(|item| matches!(item, Item::List(..))))
    {
        // A bullet before the data, or a full stop after it.
        items.retain(|item| !is_mark(item));
    }
    let is_row = |item: &Item| matches!(item, Item::Cells(cells) if cells.chars().count() > 1);
    Ok(match items[..] {
        [] => Line::Blank,
        [Item::Number(number)] if size != 1 || !matches!(number, 0 | 1) => Line::Number(
            number
                .try_into()
                .map_err(|_| Error::at_line(line, format!("a count cannot be {number}")))?,
        ),
        [Item::Cells(_) | Item::List(..)] => Line::Data(items.remove(0)),
        _ if items.len() > size && items.iter().all(is_row) => Line::Rows(items),
        _ => Line::Data(Item::List(line, items)),
    })
}

/// A word, or brackets with words and no keys in them.
fn is_prose(item: &Item) -> bool {
    match item {
        Item::List(_, items) => {
            items.iter().any(is_language)
                && items.iter().all(|item| !matches!(item, Item::Colon | Item::List(..)))
                && items
                    .iter()
                    .filter(|item| matches!(item, Item::Cells(_) | Item::Number(_)))
                    .count()
                    < 2
        }
        other => matches!(other, Item::Word(_)),
    }
}

/// A word that cannot be a mistyped row or number.
fn is_language(item: &Item) -> bool {
    match item {
        _ if is_one_of(item, &NO_VALUE) => false,
        Item::Word(word) => {
            word.eq_ignore_ascii_case("n")
                || word.chars().filter(|&c| c.is_alphabetic() && !"QqXxOo".contains(c)).count() > 1
        }
        other => matches!(other, Item::List(..)) && is_prose(other),
    }
}

/// Whether items beside a label are boards, and not part of its sentence.
fn is_data(items: &[Item], size: usize) -> bool {
    let numbers =
        items.iter().filter(|item| matches!(item, Item::Number(_) | Item::Square(_))).count();
    numbers >= size.clamp(2, 4)
        || items.iter().any(|item| match item {
            Item::List(_, inner) => {
                !is_prose(item)
                    && !matches!(inner[..], [Item::Word(_), Item::Colon, Item::Number(_)])
                    && (size < 2 || !matches!(inner[..], [Item::Number(_)]))
            }
            Item::Cells(cells) => {
                cells.contains(|c| QUEENS.contains(c))
                    && (cells.len() >= size || items.len() >= size)
            }
            _ => false,
        })
}

fn is_one_of(item: &Item, words: &[&str]) -> bool {
    let Item::Word(word) = item else { return false };
    let word = word.trim_matches(|c: char| !c.is_alphabetic());
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn has_word(items: &[Item], words: &[&str]) -> bool {
    items.iter().any(|item| is_one_of(item, words))
}

pub(super) fn is_count_key(key: &Item) -> bool {
    is_one_of(key, &BEFORE_COUNT)
}

fn stated_counts(items: &[Item]) -> Vec<u128> {
    let items: Vec<&Item> =
        items.iter().filter(|item| !matches!(item, Item::Cells(_) | Item::List(..))).collect();
    let mentions = |words: &[&str]| items.iter().any(|item| is_one_of(item, words));
    // `Solution 3 of 92` and `n = 8` hold numbers, but no count.
    let is_size = |at: usize| match items[..at] {
        [.., name, Item::Colon] => is_one_of(name, &["n", "size"]),
        [.., word] => is_one_of(word, &["n", "size", "solution", "board", "for", "of"]),
        [] => false,
    };
    let leads = |at: usize| {
        items[at + 1..]
            .iter()
            .find(|item| !is_one_of(item, &FILLERS))
            .is_some_and(|next| is_one_of(next, &AFTER_COUNT))
    };
    let closes =
        |at: usize| at + 1 == items.len() && mentions(&BEFORE_COUNT) && !mentions(&MEASURES);
    // One of several figures on a line, as in `total: 92, time: 3 ms`.
    let is_named = |at: usize| {
        let mut clause =
            items[..at].iter().rev().take_while(|item| !matches!(item, Item::Number(_)));
        matches!(items[..at], [.., name, Item::Colon] if is_count_key(name))
            && !clause.any(|item| is_one_of(item, &MEASURES) && !is_one_of(item, &UNITS))
            && match items[at + 1..] {
                [next, ..] if is_one_of(next, &UNITS) => false,
                [] | [_, Item::Colon, ..] | [_, _, Item::Colon, ..] => true,
                [next, ..] => !is_one_of(next, &MEASURES),
            }
    };
    let count = |(at, item): (usize, &&Item)| match item {
        Item::Number(number) if (leads(at) || closes(at) || is_named(at)) && !is_size(at) => {
            (*number).try_into().ok()
        }
        _ => (is_one_of(item, &["no"]) && leads(at)).then_some(0),
    };
    items.iter().enumerate().filter_map(count).collect()
}
