//! Reads which variable is which square: from a map, or from the comments of a CNF.

use super::dimacs::{self, ClauseList, Item};
use super::text;
use crate::problem::Lit;
use crate::runtime::quoted;
use crate::{Error, Result, Square};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::{io::Read, sync::Arc};

/// Says which variable of a formula is which square.
///
/// Rows and columns count from 0. They count from 1 if none is 0 and one is the board's size.
///
/// ```
/// use nqueens_sat::verify::{Judge, Outcome, SquareMap};
/// use nqueens_sat::{Problem, Square};
/// let map = SquareMap::from_iter([(7, Square::new(0, 0))]);
/// let verdict = Judge::new(Problem::new(1)?).map(map).audit("p cnf 7 1\n7 0".as_bytes())?;
/// assert_eq!(verdict.outcome, Outcome::Right);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SquareMap {
    /// A CNF may name several kinds of variable, as `q_1_2` and `aux_1_2`. The key is such a name
    /// without its numbers.
    pub(crate) families: BTreeMap<String, Vec<(Lit, Square)>>,
    /// The formula, if the map is a CNF: the variables that it declares, and its clauses.
    pub(crate) formula: Option<Arc<(u64, ClauseList)>>,
}

/// From each variable with its square.
impl FromIterator<(i32, Square)> for SquareMap {
    fn from_iter<I: IntoIterator<Item = (i32, Square)>>(entries: I) -> SquareMap {
        SquareMap {
            families: BTreeMap::from([(String::new(), entries.into_iter().collect())]),
            formula: None,
        }
    }
}

impl SquareMap {
    /// Reads a line `VARIABLE ROW COLUMN` for each square, or a CNF with a comment such as
    /// `c 11 q_1_2` for each. A header such as `column,row,variable` may give another order.
    pub fn read(input: impl Read) -> Result<SquareMap> {
        let text = text::read_all(text::stream(input))?;
        let mut map = SquareMap::default();
        let mut table = Table::default();
        let is_cnf = dimacs::recognises(&text);
        for (number, line) in (1..).zip(text.lines()) {
            let on_line = |error: Error| error.on_line(number);
            if !is_cnf {
                table.note_header(line).map_err(on_line)?;
            }
            if let Some(("c" | "C", comment)) = line.trim().split_once(char::is_whitespace) {
                map.note_comment(&comment.to_lowercase().split_whitespace().collect_vec());
            } else if !is_cnf {
                table.note_line(line).map_err(on_line)?;
            }
        }
        if !table.entries.is_empty() {
            map.families.entry(String::new()).or_default().extend(table.entries);
        }
        if is_cnf && map.families.is_empty() {
            return Err(Error::input(
                "this CNF names no squares, as the comment `c 11 q_1_2` would",
            ));
        }
        map.formula = is_cnf.then(|| formula_in(&text)).flatten().map(Arc::new);
        Ok(map)
    }

    /// Takes the words after the `c`, if they are a variable and a name with two numbers in it.
    pub(crate) fn note_comment(&mut self, words: &[&str]) {
        let words =
            words.strip_prefix(&["var"]).or(words.strip_prefix(&["variable"])).unwrap_or(words);
        let [variable, name @ ..] = words else { return };
        let Ok(variable) = variable.trim_end_matches([':', '=']).parse() else { return };
        let name = name.join(" ");
        if let Some(&[row, column]) = numbers(&name).as_deref() {
            let family = name.replace(|c: char| c.is_ascii_digit(), "");
            self.families.entry(family).or_default().push((variable, Square::new(row, column)));
        }
    }
}

/// `None` if the CNF is malformed, which is for an audit to tell, or has only its comments.
fn formula_in(text: &str) -> Option<(u64, ClauseList)> {
    let mut declared = None;
    let mut clauses = ClauseList::default();
    let read = dimacs::read(text.as_bytes(), |line, item| match item {
        Item::Header { variables, clauses } => {
            declared = Some((variables, clauses));
            Ok(())
        }
        Item::Clause { literals, .. } => clauses.push(line, literals),
        _ => Ok(()),
    });
    let (variables, count) = read.ok().and(declared)?;
    let used: Option<u64> =
        clauses.iter().flatten().map(|literal| literal.unsigned_abs().into()).max();
    (count == clauses.len() as u128).then_some((used?.max(variables.try_into().ok()?), clauses))
}

/// The lines of a map, each with a variable, a row and a column.
struct Table {
    /// Where the variable, the row and the column stand in a line.
    order: [usize; 3],
    entries: Vec<(Lit, Square)>,
}

impl Default for Table {
    fn default() -> Table {
        Table { order: [0, 1, 2], entries: Vec::new() }
    }
}

impl Table {
    /// Obeys or refuses a line that names the row and the column, even in a comment.
    fn note_header(&mut self, line: &str) -> Result<()> {
        let text = line.trim().to_lowercase();
        let fields = fields(text.strip_prefix("c ").unwrap_or(&text));
        let place = |names: &[&str]| {
            let is_name = |word: &str| names.contains(&word.trim_end_matches('s'));
            fields.iter().position(|field| field.split([' ', '_', '-']).any(is_name))
        };
        let refuse = |cause: &str| {
            let remedy = "head the three columns with `variable`, `row` and `column`";
            Err(Error::input(format!("the header {} {cause}: {remedy}", quoted(line.trim()))))
        };
        match (place(&["row", "r"]), place(&["column", "col", "c"])) {
            _ if !self.entries.is_empty() || is_data(&text) => {}
            (Some(row), Some(column)) if fields.len() == 3 && row != column => {
                self.order = [3 - row - column, row, column];
            }
            (Some(row), Some(column)) if column < row => return refuse("is unclear"),
            _ if place(&["x", "file"]).zip(place(&["y", "rank"])).is_some_and(|(x, y)| x < y) => {
                return refuse("does not say which is the row");
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes a square. A title or a header may stand above the first.
    fn note_line(&mut self, line: &str) -> Result<()> {
        let line = line
            .split(['#', '%'])
            .next()
            .unwrap_or(line)
            .trim_start_matches([' ', '\t', '"', '|', ',', ';']);
        let is_entry =
            line.starts_with(|c: char| c.is_ascii_digit()) && !line.replace("->", "").contains('-');
        let is_title =
            self.entries.is_empty() && line.contains(char::is_alphabetic) && !is_data(line);
        match numbers(line).as_deref() {
            Some(numbers @ [_, _, _]) if is_entry => {
                let [variable, row, column] = self.order.map(|place| numbers[place]);
                self.entries
                    .push((variable.try_into().unwrap_or(Lit::MAX), Square::new(row, column)));
            }
            Some([]) => {}
            _ if is_title => {}
            _ => {
                return Err(Error::input(format!("{} is not `VARIABLE ROW COLUMN`", quoted(line))));
            }
        }
        Ok(())
    }
}

/// The fields of a line, without quotes. Spaces part them only if nothing else does.
fn fields(line: &str) -> Vec<&str> {
    const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
    let separators: &[char] = if line.contains(SEPARATORS) { &SEPARATORS } else { &[' '] };
    let fields = line.split(separators).map(|field| field.trim_matches([' ', '"', '#', '%']));
    fields.filter(|field| !field.is_empty()).collect()
}

/// Whether most of a line's fields are numbers, as in `NaN,0,0` but in no title.
fn is_data(line: &str) -> bool {
    let fields = fields(line);
    2 * fields.iter().filter(|field| field.parse::<f64>().is_ok()).count() > fields.len()
}

/// The runs of digits in `text`. `None` if one is too large.
fn numbers(text: &str) -> Option<Vec<u32>> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.parse().ok()).collect()
}
