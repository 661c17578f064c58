//! Reads a board size, or a problem file of any format.

use super::header::Recorded;
use super::{cnf, grid, keyed};
use crate::error::{IoContext, counted, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, limits, text};
use std::{io::Read, str::FromStr};

/// How much of a file decides whether it is a CNF, which is streamed and has no size limit.
const SNIFFED_BYTES: u64 = 1 << 16;

/// A problem as a file gave it.
#[derive(Debug)]
pub struct ProblemFile {
    /// The problem.
    pub problem: Problem,
    /// How the formula was written, if the file is one of our CNFs.
    pub recorded: Option<Recorded>,
}

impl ProblemFile {
    /// Reads a file of any format, keeping only its first so many diagonals if asked to.
    pub fn read(mut input: impl Read, first_diagonals: Option<usize>) -> Result<ProblemFile> {
        let mut start = Vec::new();
        input
            .by_ref()
            .take(SNIFFED_BYTES)
            .read_to_end(&mut start)
            .context("cannot read the input")?;
        // A terminal would wait for a second end of input.
        let rest = input.take(if (start.len() as u64) < SNIFFED_BYTES { 0 } else { u64::MAX });
        let whole = start.as_slice().chain(rest);
        if !cnf::recognises(&text::normalise(text::decode(start.clone()))) {
            let problem = from_text(&text::read_all(whole)?, first_diagonals)?;
            return Ok(ProblemFile { problem, recorded: None });
        }
        if first_diagonals.is_some() {
            return Err(Error::Input(
                "--first-diagonals does not apply to a CNF: give it to `encode`".into(),
            ));
        }
        let (problem, recorded) = cnf::read(whole, text::encoding(&start))?;
        Ok(ProblemFile { problem, recorded: Some(recorded) })
    }
}

/// Reads a board size, JSON, CSPLib parameters, a drawn grid, or a CNF that this crate wrote.
///
/// ```
/// use nqueens_sat::Problem;
/// let drawn: Problem = ".Q..\n....\n..x.\n....".parse()?;
/// assert_eq!(drawn, r#"{"n": 4, "queens": ["b4"], "blocks": [[2, 2]]}"#.parse()?);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Problem> {
        Ok(ProblemFile::read(text.as_bytes(), None)?.problem)
    }
}

fn from_text(text: &str, first_diagonals: Option<usize>) -> Result<Problem> {
    let bare = text.trim();
    if bare.is_empty() {
        return Err(Error::Input("the problem file is empty".into()));
    }
    let is_grid = !keyed::recognises(text) && grid::recognises(text);
    let (builder, mut diagonals) = if let Some(start) = keyed::start(text, is_grid)? {
        keyed::read(start)?
    } else if is_grid {
        (grid::read(text)?, Vec::new())
    } else if bare.bytes().all(|byte| byte.is_ascii_digit()) {
        (Problem::builder(parse_size(bare)?), Vec::new())
    } else {
        let line = 1 + text.lines().take_while(|line| line.trim().is_empty()).count();
        let opening = quoted(bare.lines().next().unwrap_or(bare));
        return Err(Error::at_line(
            line,
            format!(
                "{opening} does not start a problem: expected CSPLib parameters, JSON, a grid of Q . x, or a CNF from `encode`"
            ),
        ));
    };
    if let Some(first) = first_diagonals {
        if first > diagonals.len() {
            return Err(Error::Input(format!(
                "--first-diagonals is {first}, but the file has {}",
                counted(diagonals.len(), "diagonal")
            )));
        }
        diagonals.truncate(first);
    }
    diagonals.into_iter().fold(builder, ProblemBuilder::exclude_diagonal).build()
}

/// Puts the line in front of an error's message.
pub(super) fn located(line: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Limit(cause) => Error::Limit(format!("line {line}: {cause}")),
        cause => Error::at_line(line, cause),
    }
}

/// Reads a board size.
pub fn parse_size(text: &str) -> Result<u32> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::Input(format!(
            "{} is not a board size: write a whole number from 0",
            quoted(text)
        )));
    }
    digits.parse().ok().filter(|&size| size <= limits::BOARD_SIZE).ok_or_else(|| too_large(digits))
}

pub(super) fn too_large(size: &str) -> Error {
    Error::Limit(format!(
        "the board size {} is too large: use at most {}",
        quoted(size),
        limits::BOARD_SIZE
    ))
}
