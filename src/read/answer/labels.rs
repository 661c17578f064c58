//! Reads the numbers in a label or a sentence: times, sizes, and counts in a few fixed shapes.
//! No other English is interpreted.
//!
//! The patterns read a label's *template*: its words in lower case, with 0 in place of its first
//! number, 1 in place of the second, and so on. A long list has few templates, each read once.

use super::figures::{Figure, Kind};
use super::lexer::{Token, is_digits, spell};
use super::{Refusal, Result};
use crate::read::grid::Mark;
use crate::{Error, Square};
use itertools::Itertools;
use regex_lite::{Captures, Regex};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::LazyLock;

macro_rules! pattern {
    ($name:ident = $text:expr) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(&$text).expect("it is valid"));
    };
}

// What clingo and MiniZinc say about themselves.
pattern! { SOLVER_LOG = r"^((py)?clingo version \S+|reading from .*|(calls|threads) : \d+( \( winner : \d+ \))?|time : \S+ \( solving : .* \)|models : \d+\+|%+mzn-stat : .*)$" }
pattern! { GAVE_UP = r"^(: )?(unknown|interrupted : 0|time limit : 0)( :)?$" }
pattern! { NONE = r"^(: )?(unsat(isfiable)?|solution does not exist)( :)?$" }
pattern! { SIZE = r"\b((for|on|of|with) )?((an?|the) )?((n|(board )?size|number of queens) (: )?\d+|\d+ ?[x×] ?\d+|\d+[- ]?queens?)( (board|chessboard|puzzle|problem))?\b|\bfor \d+\b|(?<call>\b(q|\w*queens|solve\w*|count\w*) \( \d+ \))" }
// What may share a label with a count, once times and sizes are gone.
pattern! { FILLER = "^((input|time|total|elapsed|cpu|done|solved|:) ?)*$" }
// What calls the next thing a board, unless it is a draft on the way to one.
pattern! { BOARD = "solution|board|answer|result|output|queens|columns|^[^a-z]*$" }
pattern! { DRAFT = "initial|start|random|current|partial|trying|debug" }

pattern! { TIME = {
    let decimal = r"\d+(\.\d+)?(e-?\d+)?";
    let unit = "(s|secs?|seconds?|msecs?|[mnuμ]s|(milli|micro|nano)seconds?|mins?|minutes?)";
    let named = format!(r"(time|elapsed|duration|seconds)( [a-z]+)? : (\d+ : ){{0,2}}{decimal}");
    format!(r"\b((in|took|after) )?(\d+m)?{decimal} ?{unit}\b|\b{named}( ?{unit})?\b")
}}

// `Total solutions: 92`, `Found 92 solutions`, and the 92 of `Solution 3 of 92`.
pattern! { COUNT = {
    let kind = "((total|distinct|different|valid|possible|all|unique|fundamental) )*";
    let things = "(solutions|boards|ways|arrangements|placements|configurations|models)";
    let noun = "(solution )?count|total|answer|output|result|found|unique|fundamental";
    let name = format!("(the )?({kind}(number|count|no) (of )?)?{kind}({things}|{noun})");
    let opening = "((done|found|got|there (are|is|were)|here (are|is)|has|all|the|first|a total of|total|output|answer|result|:) )*";
    let named = format!(r"{name}( found| count)? ((is|are) )?(: )?(?<named>\d+)( {things})?( :)?");
    let told = format!(r"{opening}(?<told>\d+|no) {kind}(solution|{things})( found| exists?| in total| total)?( :)?");
    let of = r"[a-z]+ (?<ordinal>\d+) ?(of|/) ?(?<of>\d+)( :)?";
    format!(r"^(enter [a-z ]+ : )?((: )?(?<alone>\d+)|{named}|{told}|{of})$")
}}

/// What programs print where a number is lacking.
const NO_VALUE: [&str; 7] = ["None", "null", "nil", "NaN", "nan", "inf", "undefined"];
/// Digits are part of a name such as `Minisat22`, except after these.
const NO_NAME: [&str; 5] = ["total", "count", "solution", "solutions", "found"];

pub(super) struct Label {
    pub(super) figures: Vec<Figure>,
    pub(super) template: Rc<str>,
    /// It does not call what follows a board, as `Visited:` and `Initial board:` do not.
    pub(super) is_caption: bool,
}

/// The role of one number of a template.
struct Role {
    kind: Kind,
    /// Which of the template's numbers it is. `None` for the "no" of `No solutions`.
    place: Option<usize>,
    word_before: Rc<str>,
}

/// What the numbers of one template are.
struct Meaning {
    roles: Vec<Role>,
    is_caption: bool,
    gave_up: bool,
}

#[derive(Default)]
pub(super) struct Labels(FxHashMap<Rc<str>, Meaning>);

impl Labels {
    pub(super) fn read(&mut self, line: usize, tokens: &[Token], size: usize) -> Result<Label> {
        let text = spell(tokens);
        let refuse = |what: &str, cause| Refusal::part(line, what, cause);
        if let Some(stray) = stray(tokens, &text, size) {
            return Err(refuse(stray, "is neither a count nor part of a whole board"));
        }
        let (template, numbers) = template(&text);
        let template: Rc<str> = template.into();
        let meaning = self.0.entry(template.clone()).or_insert_with_key(|it| Meaning::of(it));
        if meaning.gave_up {
            let cause = format!("no verdict: at line {line} the solver says that it gave up");
            return Err(Error::Incomplete(cause).into());
        }
        let figure = |role: &Role| {
            let digits = role.place.map_or("0", |place| &numbers[place]);
            Ok(Figure {
                kind: role.kind,
                number: digits.parse().map_err(|_| refuse(digits, "is too large a number"))?,
                word: role.word_before.clone(),
                is_alone: *digits == *text,
                line,
                boards_before: 0,
            })
        };
        let figures = meaning.roles.iter().map(figure).collect::<Result<_>>()?;
        Ok(Label { figures, template, is_caption: meaning.is_caption })
    }
}

/// A label's template, and the numbers that were taken out of it.
fn template(label: &str) -> (String, Vec<String>) {
    let mut numbers = Vec::new();
    let mut template = String::new();
    for word in label.to_lowercase().replace(" ( s )", "s").split([' ', '#']) {
        let word = word.trim_matches('*').trim_end_matches(['.', '!']);
        let stem = word.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        let is_name = stem.starts_with(char::is_alphabetic)
            && !NO_NAME.contains(&stem.trim_end_matches(['_', '-', '.']));
        for (is_number, run) in &word.chars().chunk_by(char::is_ascii_digit) {
            if !is_number {
                template.extend(run.map(|c| if c == '_' { ' ' } else { c }));
            } else if !is_name {
                template += if NO_NAME.contains(&stem) { " " } else { "" };
                template += &numbers.len().to_string();
                numbers.push(run.collect());
            }
        }
        template.push(' ');
    }
    let mut words = template.split(' ').filter(|word| !word.chars().all(|c| "-+•%/".contains(c)));
    (words.join(" "), numbers)
}

impl Meaning {
    fn of(template: &str) -> Meaning {
        let with_word = |(kind, place): (Kind, Option<usize>)| {
            let words = template.split([' ', '/']).filter(|word| *word != ":");
            let before = words.take_while(|word| word.parse().ok() != place).last();
            let word_before = before.unwrap_or(if template == "0" { "" } else { "#" }).into();
            Role { kind, place, word_before }
        };
        Meaning {
            roles: roles(template).into_iter().map(with_word).collect(),
            is_caption: !BOARD.is_match(template) || DRAFT.is_match(template),
            gave_up: GAVE_UP.is_match(template),
        }
    }
}

fn roles(template: &str) -> Vec<(Kind, Option<usize>)> {
    if SOLVER_LOG.is_match(template) {
        return vec![];
    } else if NONE.is_match(template) {
        return vec![(Kind::Count, None)];
    }
    let places = |text: &str, kind: Kind| {
        let places = text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        places.map(|place| (kind, Some(place))).collect_vec()
    };
    let mut roles = Vec::new();
    let timeless = TIME.replace_all(template, ",");
    let rest = SIZE.replace_all(&timeless, |size: &Captures| {
        roles.extend(places(&size[0], Kind::Size));
        // `Q(8)` names a count, as well as its size.
        if size.name("call").is_some() { "count" } else { "" }
    });
    let clauses = rest.split([',', '(', ')']).map(|it| it.split_whitespace().join(" "));
    // A count is believed only in a label that says nothing else.
    let is_plain = clauses.clone().all(|it| FILLER.is_match(&it) || COUNT.is_match(&it));
    if !is_plain || template.ends_with(") :") {
        return [roles, places(&rest, Kind::Loose)].concat();
    }
    for clause in clauses {
        let Some(count) = COUNT.captures(&clause) else { continue };
        let is_classes = clause.contains("unique") || clause.contains("fundamental");
        let kind = if is_classes { Kind::Classes } else { Kind::Count };
        roles.extend(count.name("ordinal").map(|it| (Kind::Loose, it.as_str().parse().ok())));
        let number = ["alone", "named", "told", "of"].iter().find_map(|name| count.name(name));
        roles.extend(number.map(|it| (kind, it.as_str().parse().ok())));
    }
    roles
}

/// Something in a label that looks like a square, a row or a failed number.
fn stray<'a>(tokens: &[Token<'a>], text: &'a str, size: usize) -> Option<&'a str> {
    let is_cell = |token: &&Token| match token {
        Token::Word(it) | Token::Marks(it) => it.chars().count() == 1 && !"-*".contains(it),
        other => matches!(other, Token::Truth(_) | Token::Number(0..=9, _)),
    };
    let cells = tokens.iter().filter(is_cell).count();
    let is_spelled_out = cells > 3 && cells * 4 >= tokens.len() * 3;
    let stray = tokens.iter().find_map(|token| match token {
        Token::Number(..0, text) => Some(*text),
        Token::Group(group) => stray(&group.tokens, text, size),
        Token::Word(word) | Token::Marks(word) if !token.is_decoration() => {
            let length = word.chars().count();
            let foreign = word.chars().filter(|&c| Mark::of(c).is_none()).collect_vec();
            let is_damaged_row = foreign.iter().all_equal()
                && foreign.len() * 2 < length
                && (length >= size.clamp(4, 6) || (length > 1 && word.contains('Q')))
                && !word.starts_with(char::is_numeric)
                && !foreign.iter().any(char::is_ascii_digit);
            let is_garbled = word.contains(char::REPLACEMENT_CHARACTER)
                && !foreign.iter().any(|c| c.is_alphabetic());
            let is_square = length <= 3 && Square::parse(word, size as u32).is_ok();
            let is_stray = is_damaged_row || is_garbled || is_square || NO_VALUE.contains(word);
            (is_stray || (is_spelled_out && !foreign.is_empty())).then_some(*word)
        }
        _ => None,
    });
    stray.or_else(|| squares_off_the_board(tokens, size)).or(is_spelled_out.then_some(text))
}

/// The first of several words in chess notation, wherever their squares lie. One such word is more
/// likely a name, and `Q1 Q2` or `x0 x1` head the columns of a table.
fn squares_off_the_board<'a>(tokens: &[Token<'a>], size: usize) -> Option<&'a str> {
    let is_file = |c: char| c.is_ascii_alphabetic() && !"qrxy".contains(c.to_ascii_lowercase());
    let square = |token: &Token<'a>| match token {
        Token::Word(word) if word.strip_prefix(is_file).is_some_and(is_digits) => Some(*word),
        _ => None,
    };
    let squares = tokens.iter().filter_map(square).collect_vec();
    squares.first().copied().filter(|_| squares.len() >= size.min(2))
}
