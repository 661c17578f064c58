//! Reads the numbers in a label or a sentence: times, sizes, and counts in a few fixed shapes.
//! No other English is interpreted.

use super::figures::Kind;
use super::tokens::{Token, is_decoration};
use super::unreadable;
use crate::read::grid::Mark;
use crate::{Error, Result};
use itertools::Itertools;
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

/// Each pattern reads a label in lower case, with one space between its tokens.
struct Patterns {
    /// What clingo and MiniZinc say about themselves.
    solver_log: Regex,
    gave_up: Regex,
    time: Regex,
    size: Regex,
    /// `Q(8)`, which names a count and its size.
    call: Regex,
    /// `Solution 3 of 92`.
    ordinal_of: Regex,
    /// `Total solutions: 92` and `Found 92 solutions`.
    count: Regex,
    /// What may share a label with a count, once times and sizes are gone.
    aside: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let regex = |pattern: &str| Regex::new(pattern).expect("the pattern is valid");
    let decimal = r"\d+(\.\d+)?(e-?\d+)?";
    let unit = "(s|secs?|seconds?|msecs?|[mnuμ]s|(milli|micro|nano)seconds?|mins?|minutes?)";
    let kind = "((total|distinct|different|valid|possible|all|unique|fundamental) )*";
    let things = "(solutions|boards|ways|arrangements|placements|configurations|models)";
    let name = format!(
        "(the )?({kind}(number|count|no) (of )?)?{kind}({things}|(solution )?count|total|answer|output|result|found|unique|fundamental)( found| count)?"
    );
    let opening = "((done|found|there (are|is|were)|here (are|is)|has|all|the|first|a total of|total|output|answer|result|:) )*";
    Patterns {
        solver_log: regex(
            r"^(clingo version \S+|reading from \S+( \.\.\.)?|(calls|threads) : \d+( \( winner : \d+ \))?|time : \S+ \( solving : \S+ 1st model : \S+ unsat : \S+ \)|models : \d+\+|%%%mzn-stat : \S+ : \S+)$",
        ),
        gave_up: regex(r"^(: )?(unknown|interrupted : 1|time limit : 1)( :)?$"),
        time: regex(&format!(
            r"\b((in|took|after) )?(\d+m)?{decimal} ?{unit}\b|\b(time|elapsed|duration|seconds)( [a-z]+)? : (\d+ : ){{0,2}}{decimal}( ?{unit})?\b"
        )),
        size: regex(
            r"\b((for|on|of|with) )?((an?|the) )?((n|(board )?size) (: )?(\d+)|(\d+) ?[x×] ?(\d+)|(\d+)[- ]?queens?)( (board|chessboard|puzzle|problem))?\b|\bfor (\d+)\b",
        ),
        call: regex(r"\b(q|\w*queens|solve\w*|count\w*) \( (\d+) \)"),
        ordinal_of: regex(r"^([a-z]+ \d+) ?(of|/) ?(\d+)( :)?$"),
        count: regex(&format!(
            r"^(enter [a-z ]+ : )?({name} ((is|are) )?(: )?(?<named>\d+)( {things})?|{opening}(?<told>\d+|no) {kind}(solution|{things})( found| exists?| in total| total)?( :)?)$"
        )),
        aside: regex("^((input|time|total|elapsed|cpu|done|solved|:) ?)*$"),
    }
});

/// What programs print where a number is lacking.
const NO_VALUE: [&str; 7] = ["None", "null", "nil", "NaN", "nan", "inf", "undefined"];

/// Where the word "expected" first stands.
pub(super) fn expected(text: &str) -> Option<usize> {
    let lower = text.to_ascii_lowercase();
    let mut places = lower.match_indices("expected").map(|(at, _)| at);
    places.find(|&at| !lower[..at].ends_with(char::is_alphabetic))
}

/// Tokens as text, with a space between each two.
pub(super) fn spell(tokens: &[Token]) -> String {
    let spelled = tokens.iter().map(|token| match token {
        Token::Number(number) => number.to_string(),
        Token::Marks(text) | Token::Word(text) | Token::Square(_, text) => (*text).into(),
        Token::Colon => ":".into(),
        Token::Comma => ",".into(),
        Token::List(list) => format!("( {} )", spell(&list.tokens)),
    });
    spelled.format(" ").to_string()
}

type Found = Vec<(Kind, u128)>;

/// Remembers the last label that had a figure, since a long list repeats it for every board.
#[derive(Default)]
pub(super) struct Labels(String, Found);

impl Labels {
    /// A label's text and its figures.
    pub(super) fn read(
        &mut self,
        line: usize,
        tokens: &[Token],
        size: usize,
    ) -> Result<(String, Found)> {
        if let Some(stray) = stray_square(tokens, size) {
            return Err(unreadable(line, stray, "is neither a number nor part of a whole board"));
        }
        let text = spell(tokens);
        let is_cell = |token: &Token| matches!(token, Token::Word(cell) | Token::Marks(cell) if cell.chars().count() == 1);
        if tokens.iter().any(|token| matches!(token, Token::Number(..0))) {
            return Err(unreadable(line, &text, "has a negative number"));
        } else if size > 2 && tokens.len() == size && tokens.iter().all(is_cell) {
            return Err(unreadable(line, &text, "looks like a row, in marks that are not known"));
        }
        let lower = text.to_lowercase();
        if !lower.contains(|c: char| c.is_ascii_digit())
            && !["no ", "not ", "unknown", "unsat"].iter().any(|word| lower.contains(word))
        {
            return Ok((text, vec![]));
        }
        if lower != self.0 {
            let words = lower
                .split([' ', '_'])
                .map(|word| word.trim_matches(['*', '#']).trim_end_matches(['.', '!']));
            let plain = words.filter(|word| !word.chars().all(|c| "-+•%/".contains(c))).join(" ");
            if PATTERNS.gave_up.is_match(&plain) {
                return Err(Error::Incomplete(format!(
                    "no verdict: at line {line} the solver says that it gave up"
                )));
            }
            let found =
                if PATTERNS.solver_log.is_match(&lower) { Some(vec![]) } else { figures(&plain) };
            // The first word that is a slip of the finger says more than the whole line.
            let slip = tokens
                .iter()
                .find_map(|token| if let Token::Word(word) = token { Some(*word) } else { None });
            let blamed = slip.filter(|word| word.chars().count() == 1).unwrap_or(&text);
            *self = Labels(
                lower,
                found.ok_or_else(|| {
                    unreadable(line, blamed, "stands among numbers that are no board and no count")
                })?,
            );
        }
        Ok((text, self.1.clone()))
    }
}

/// Something in a label that looks like a square, a row or a failed number.
fn stray_square<'a>(tokens: &[Token<'a>], size: usize) -> Option<&'a str> {
    let is_queen = |c: char| Mark::of(c) == Some(Mark::Queen);
    let is_cells = |token: &&Token| matches!(token, Token::Marks(marks) if *marks == "." || !is_decoration(token));
    let loose_marks = tokens.iter().filter(is_cells).count();
    tokens.iter().find_map(|token| match token {
        Token::Square(_, text) => Some(*text),
        Token::Marks(marks) if is_cells(&token) && loose_marks > 2 => Some(*marks),
        Token::Marks(marks) => (marks.chars().count() > 1
            && (marks.contains(is_queen)
                || (marks.chars().count() == size && size != 3 && !is_decoration(token))))
        .then_some(*marks),
        Token::Word(word) => {
            let foreign = word.chars().filter(|&c| Mark::of(c).is_none()).collect_vec();
            let is_damaged_row = foreign.iter().all_equal()
                && foreign.len() * 2 < word.chars().count()
                && !word.contains(|c: char| c.is_ascii_digit() && c > '1')
                && word.chars().count() >= size.clamp(3, 6)
                && !word.starts_with(char::is_numeric);
            let is_garbled = word.contains(char::REPLACEMENT_CHARACTER)
                && !word.contains(|c: char| c.is_alphabetic() && Mark::of(c).is_none());
            (is_damaged_row || is_garbled || NO_VALUE.contains(word)).then_some(*word)
        }
        Token::List(list) => stray_square(&list.tokens, size),
        _ => None,
    })
}

/// `None` if the numbers are too many for a label, or too large.
fn figures(label: &str) -> Option<Found> {
    let patterns = &*PATTERNS;
    if let Ok(number) = label.trim_matches([' ', ':', ',', '(', ')']).parse() {
        return Some(vec![(if label.ends_with(':') { Kind::Loose } else { Kind::Alone }, number)]);
    } else if matches!(label.trim_matches([' ', ':']), "unsatisfiable" | "solution does not exist")
    {
        return Some(vec![(Kind::Count, 0)]);
    }
    let mut found: Vec<(Kind, String)> = Vec::new();
    let mut sizes = |captures: &Captures, rest: &'static str| {
        let numbers = captures
            .iter()
            .flatten()
            .skip(1)
            .filter(|part| part.as_str().bytes().all(|byte| byte.is_ascii_digit()));
        found.extend(numbers.map(|number| (Kind::Size, number.as_str().into())));
        rest
    };
    let label = patterns.time.replace_all(label, ",");
    let label = patterns.call.replace_all(&label, |captures: &Captures| sizes(captures, "count"));
    let label = patterns.size.replace_all(&label, |captures: &Captures| sizes(captures, ""));
    let clauses = label
        .split([',', '(', ')'])
        .map(|clause| clause.split_whitespace().join(" "))
        .collect_vec();
    let is_alone = |clause: &str| clause.trim_start_matches([':', ' ']).parse::<u128>().is_ok();
    // A count is believed only in a label that says nothing else.
    let is_plain = clauses.iter().all(|clause| {
        patterns.aside.is_match(clause) || is_alone(clause) || patterns.count.is_match(clause)
    });
    for clause in &clauses {
        let numbers = |text: &str, kind: Kind| {
            text.split(|c: char| !c.is_ascii_digit())
                .filter(|digits| !digits.is_empty())
                .map(move |digits| (kind, digits.to_owned()))
                .collect_vec()
        };
        if let Some(count) = patterns.count.captures(clause).filter(|_| is_plain) {
            let kind = if clause.contains("unique") || clause.contains("fundamental") {
                Kind::Classes
            } else {
                Kind::Count
            };
            found.push((
                kind,
                count.name("named").or(count.name("told"))?.as_str().replace("no", "0"),
            ));
        } else if let Some(parts) = patterns.ordinal_of.captures(clause) {
            found.extend(
                [numbers(&parts[1], Kind::Loose), numbers(&parts[3], Kind::Count)].concat(),
            );
        } else {
            found.extend(numbers(clause, if is_plain { Kind::Count } else { Kind::Loose }));
        }
    }
    // Several loose numbers are more likely a damaged board than a board's ordinal.
    let loose = found.iter().filter(|(kind, _)| *kind == Kind::Loose).count();
    let figure = |(kind, digits): (Kind, String)| {
        Some((
            if kind == Kind::Loose && loose > 1 { Kind::Stray } else { kind },
            digits.parse().ok()?,
        ))
    };
    if loose > 2 { None } else { found.into_iter().map(figure).collect() }
}
