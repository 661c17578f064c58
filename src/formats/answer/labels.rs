//! Reads the numbers in a label or a sentence: times, sizes, and counts in a few fixed shapes.
//! No other English is interpreted.
//!
//! The patterns read a label's *template*: its words in lower case, with 0 in place of its first
//! number, 1 in place of the second, and so on. A long list has few templates, each read once.

use super::figures::{Figure, Kind};
use super::lexer::{Token, spell};
use super::{Refusal, Result, data_in_labels};
use crate::Error;
use crate::runtime::regex;
use itertools::Itertools;
use regex_lite::{Captures, Regex};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::LazyLock;

macro_rules! pattern {
    ($name:ident = $text:expr) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| regex(&$text));
    };
}

// What clingo and MiniZinc say about themselves: `Calls : 1`, or `Models : 1+` for "at least one".
pattern! { SOLVER_LOG = r"^((py)?clingo version \S+|reading from .*|(calls|threads) : \d+( \( winner : \d+ \))?|time : \S+ \( solving : .* \)|models : \d+\+|%+mzn-stat : .*)$" }
// `=====UNKNOWN=====`, or clingo's `TIME LIMIT : 1`.
pattern! { GAVE_UP = r"^(: )?(unknown|interrupted : 0|time limit : 0)( :)?$" }
// `UNSATISFIABLE`, or `Solution does not exist`.
pattern! { NONE = r"^(: )?(unsat(isfiable)?|solution does not exist)( :)?$" }
// `n = 8`, `for an 8 x 8 board`, `8-queens`, `for 8`, or the call `Q(8)`.
pattern! { SIZE = r"\b((for|on|of|with) )?((an?|the) )?((n|(board )?size|number of queens) (: )?\d+|\d+ ?[x×] ?\d+|\d+[- ]?queens?)( (board|chessboard|puzzle|problem))?\b|\bfor \d+\b|(?<call>\b(q|\w*queens|solve\w*|count\w*) \( \d+ \))" }
// What may share a label with a count, once times and sizes are gone: the `Done` of `Done, 92`.
pattern! { FILLER = "^((input|time|total|elapsed|cpu|done|solved|:) ?)*$" }
// What calls the next thing a board, as `Solution:` does. `Initial board:` is only a draft of one.
pattern! { BOARD = "solution|board|answer|result|output|queens|columns|^[^a-z]*$" }
pattern! { DRAFT = "initial|start|random|current|partial|trying|debug" }

// `in 3 ms`, `0m1.5s`, or `Elapsed: 0:00:01`.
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

/// Digits are part of a name such as `Minisat22`, except after these words, as in `Total92`.
const NO_NAME: [&str; 7] = ["total", "count", "solution", "solutions", "found", "is", "are"];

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

/// The most bytes in one label, and in all the templates together. Matching a template is slow, and
/// more would be junk.
const MAX_LABEL_BYTES: usize = 10_000;
const MAX_TEMPLATE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Labels {
    meanings: FxHashMap<Rc<str>, Meaning>,
    template_bytes: usize,
}

impl Labels {
    pub(super) fn read(&mut self, line: usize, tokens: &[Token], size: usize) -> Result<Label> {
        let text = spell(&tokens[..tokens.len().min(MAX_LABEL_BYTES)]);
        if text.len() > MAX_LABEL_BYTES || self.template_bytes > MAX_TEMPLATE_BYTES {
            return Err(Refusal::line(line, "there are far too many words here for titles"));
        }
        let refuse = |what: &str, cause| Refusal::part(line, what, cause);
        if let Some(stray) = data_in_labels::find(tokens, &text, size) {
            return Err(refuse(stray, "is neither a count nor part of a whole board"));
        }
        let (template, numbers) = template(&text);
        let template: Rc<str> = template.into();
        let meaning = self.meanings.entry(template.clone()).or_insert_with_key(|template| {
            self.template_bytes += template.len();
            Meaning::of(template)
        });
        if meaning.gave_up {
            let cause = format!("no verdict: at line {line} the solver says that it gave up");
            return Err(Error::incomplete(cause).into());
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
    // `Got 2 solution(s)`, `Solution #2`
    for word in label.to_lowercase().replace(" ( s )", "s").split([' ', '#']) {
        // `**Total** 92!`
        let word = word.trim_matches('*').trim_end_matches(['.', '!']);
        let stem = word.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        // `共有92种解法` is a sentence, since its script has no spaces.
        let is_name = stem.starts_with(char::is_alphabetic)
            && stem.ends_with(|c: char| c.is_ascii())
            && !NO_NAME.contains(&stem.trim_end_matches(['_', '-', '.']));
        for (is_number, run) in &word.chars().chunk_by(char::is_ascii_digit) {
            if !is_number {
                // `total_solutions: 92`
                template.extend(run.map(|c| if c == '_' { ' ' } else { c }));
            } else if !is_name {
                template += if NO_NAME.contains(&stem) { " " } else { "" };
                template += &numbers.len().to_string();
                numbers.push(run.collect());
            }
        }
        template.push(' ');
    }
    // `-- Total: 92 --`, or `// total 92`
    let is_ornament = |word: &str| word.chars().all(|c| "-+•%/".contains(c));
    (template.split(' ').filter(|word| !is_ornament(word)).join(" "), numbers)
}

impl Meaning {
    fn of(template: &str) -> Meaning {
        let with_word = |(kind, place): (Kind, Option<usize>)| {
            let words = template.split([' ', '/']).filter(|word| *word != ":");
            let before = words.take_while(|word| word.parse().ok() != place).last();
            // The 1 of `1: 1 3 0 2` is an ordinal, and a 1 alone on its line may be a count.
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
    // A count is believed only in a label that says nothing else, unlike `Wrong, 92 solutions`.
    let is_plain = clauses.clone().all(|it| FILLER.is_match(&it) || COUNT.is_match(&it));
    // The 1 of `(1): 1 3 0 2` is no count either.
    let is_in_a_heading = template.ends_with(") :");
    if !is_plain || is_in_a_heading {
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
