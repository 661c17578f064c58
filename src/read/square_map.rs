//! Reads which variable is which square: from a map, or from the comments of a CNF.

use super::{dimacs, text};
use crate::problem::Lit;
use crate::run::quoted;
use crate::{Error, Result, Square};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::io::Read;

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
}

/// From each variable with its square.
impl FromIterator<(i32, Square)> for SquareMap {
    fn from_iter<I: IntoIterator<Item = (i32, Square)>>(entries: I) -> SquareMap {
        SquareMap { families: BTreeMap::from([(String::new(), entries.into_iter().collect())]) }
    }
}

impl SquareMap {
    /// Reads a line `VARIABLE ROW COLUMN` for each square, or a CNF with a comment such as
    /// `c 11 q_1_2` for each.
    pub fn read(input: impl Read) -> Result<SquareMap> {
        let text = text::read_all(text::stream(input))?;
        let mut map = SquareMap::default();
        let is_cnf = dimacs::recognises(&text);
        for (number, line) in (1..).zip(text.lines()) {
            if let Some(("c" | "C", comment)) = line.trim().split_once(char::is_whitespace) {
                map.note_comment(&comment.to_lowercase().split_whitespace().collect_vec());
            } else if !is_cnf {
                map.note_line(line).map_err(|error| error.on_line(number))?;
            }
        }
        if is_cnf && map.families.is_empty() {
            return Err(Error::Input(
                "this CNF names no squares, as the comment `c 11 q_1_2` would".into(),
            ));
        }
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

    /// Takes a line of a map. A title or a heading may stand above the first square.
    fn note_line(&mut self, line: &str) -> Result<()> {
        let line = line
            .split(['#', '%'])
            .next()
            .unwrap_or(line)
            .trim_start_matches([' ', '\t', '"', '|', ',', ';']);
        let is_entry =
            line.starts_with(|c: char| c.is_ascii_digit()) && !line.replace("->", "").contains('-');
        match numbers(line).as_deref() {
            Some(&[variable, row, column]) if is_entry => {
                let entry = (variable.try_into().unwrap_or(Lit::MAX), Square::new(row, column));
                self.families.entry(String::new()).or_default().push(entry);
            }
            Some([]) => {}
            _ if !self.families.contains_key("") && line.contains(char::is_alphabetic) => {}
            _ => {
                return Err(Error::Input(format!("{} is not `VARIABLE ROW COLUMN`", quoted(line))));
            }
        }
        Ok(())
    }
}

/// The runs of digits in `text`. `None` if one is too large.
fn numbers(text: &str) -> Option<Vec<u32>> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.parse().ok()).collect()
}
