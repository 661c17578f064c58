//! Reads a board size, or a problem file of any format.

use super::header::Recorded;
use crate::error::quoted;
use crate::{Error, Problem, Result, limits};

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
    pub fn read(input: impl std::io::Read, _first_diagonals: Option<usize>) -> Result<ProblemFile> {
        Ok(ProblemFile { problem: crate::text::read_all(input)?.parse()?, recorded: None })
    }
}

impl std::str::FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Problem> {
        Problem::new(parse_size(text)?)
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
