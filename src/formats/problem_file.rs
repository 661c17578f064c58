//! Reads a problem file of any format. The content tells the format, not the name.

use super::dimacs::ClauseList;
use super::header::Recorded;
use super::keyed::{self, Stated};
use super::{dimacs, facts, opb, problem_grid, text, token};
use crate::problem::parse_size;
use crate::runtime::{IoContext, counted, quoted};
use crate::{Error, Notation, Problem, Result};
use std::io::{BufRead, Read};

/// How much of a file decides whether it is a formula, which is streamed and has no size limit.
const SNIFFED_BYTES: u64 = 1 << 16;

/// A problem, with what its file said beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProblemFile {
    /// The problem.
    pub problem: Problem,
    /// How the file names squares.
    pub notation: Notation,
    /// Lines that were passed over as titles, though they may have been meant as data.
    pub warnings: Vec<String>,
    /// How the formula was written, if the file is one of our CNFs.
    pub(crate) recorded: Option<Recorded>,
    /// Its clauses, if it is a certificate's formula.
    pub(crate) clauses: ClauseList,
    pub(crate) is_opb: bool,
}

impl From<Problem> for ProblemFile {
    fn from(problem: Problem) -> ProblemFile {
        ProblemFile {
            problem,
            notation: Notation::RowColumn,
            warnings: vec![],
            recorded: None,
            clauses: ClauseList::default(),
            is_opb: false,
        }
    }
}

/// The kinds of file that are read in different ways.
pub(crate) enum Kind {
    Cnf,
    Opb,
    Text,
}

/// Tells a file's kind, and gives all of it as a [`text::stream`].
pub(crate) fn sniff(input: impl Read) -> Result<(Kind, impl BufRead)> {
    let mut input = text::stream(input);
    let mut start = Vec::new();
    input.by_ref().take(SNIFFED_BYTES).read_to_end(&mut start).context("cannot read the input")?;
    // A terminal would wait for a second end of input.
    let rest = input.take(if (start.len() as u64) < SNIFFED_BYTES { 0 } else { u64::MAX });
    let kind = match &text::plain(&start) {
        opening if opb::recognises(opening) => Kind::Opb,
        opening if dimacs::recognises(opening) => Kind::Cnf,
        _ => Kind::Text,
    };
    Ok((kind, std::io::Cursor::new(start).chain(rest)))
}

/// Reads any file but a formula.
pub(crate) fn from_text(text: &str, first_diagonals: Option<usize>) -> Result<ProblemFile> {
    let (title, mut stated) = title_and_problem(text)?;
    if let Some(first) = first_diagonals {
        if first > stated.diagonals.len() {
            let has = counted(stated.diagonals.len(), "diagonal");
            return Err(Error::input(format!(
                "the first {first} diagonals are wanted, but the file has {has}"
            )));
        }
        stated.diagonals.truncate(first);
    }
    let problem = stated.builder.exclude_diagonals(stated.diagonals).build()?;
    let warnings = warnings_about(&title, problem.size());
    let notation = if stated.chess { Notation::Chess(problem.size()) } else { Notation::RowColumn };
    Ok(ProblemFile { notation, warnings, ..problem.into() })
}

/// The lines above the problem, and what the text states below them.
fn title_and_problem(text: &str) -> Result<(Vec<String>, Stated)> {
    let above = |text: &str, line: usize| text.lines().take(line - 1).map(String::from).collect();
    let Some((opening_line, opening)) =
        (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty())
    else {
        return Err(Error::input("the problem file is empty"));
    };
    let asp = facts::Uncommented::new(text);
    if let Some(line) = asp.first_fact(text)
        && !keyed::recognises(&asp.text)
    {
        return Ok((above(&asp.text, line), asp.read(line)?.into()));
    }
    let is_grid = !keyed::recognises(text) && problem_grid::recognises(text);
    if let Some(tokens) = keyed::start(text, is_grid)? {
        return Ok((above(text, tokens.line), keyed::read(tokens)?));
    }
    if is_grid {
        let (line, builder) = problem_grid::read(text)?;
        return Ok((above(text, line), builder.into()));
    }
    if text.trim().bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok((vec![], Problem::builder(parse_size(text)?).into()));
    }
    let formats = "CSPLib parameters, JSON, ASP facts, a grid of Q . x, or a formula from `encode`";
    let cause = format!("{} does not start a problem: expected {formats}", quoted(opening.trim()));
    Err(Error::at_line(opening_line, cause))
}

/// A warning for each line of a title that may have been meant as data.
fn warnings_about(title: &[String], size: u32) -> Vec<String> {
    let mut warnings = Vec::new();
    for (line, text) in (1..).zip(title) {
        if !token::is_comment(text.trim()) && names_square(text, size) {
            warnings.push(format!(
                "line {line} was read as a title, so the square in {} is no part of the problem",
                quoted(text.trim())
            ));
        }
    }
    warnings
}

fn names_square(title: &str, size: u32) -> bool {
    let words = title.replace(", ", ",");
    let mut words =
        words.split(|c: char| !c.is_alphanumeric() && c != ',').map(|word| word.trim_matches(','));
    words.any(|word| {
        crate::Square::parse(word, size).is_ok()
            || word.split(',').any(|part| crate::Square::parse(part, size).is_ok())
    })
}
