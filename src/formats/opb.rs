//! The `* nqueens` comments that let an exported OPB file stand as a problem file.

use super::text;
use crate::runtime::{IoContext, quoted};
use crate::{Error, Problem, Result};
use itertools::Itertools;
use std::io::{self, BufRead, Write};
use std::iter::Peekable;

const FORMAT: &str = "* nqueens format ";
const PROBLEM: &str = "* nqueens problem ";
const CONSTRAINTS: &str = "* nqueens constraints ";
/// The version of those comments, and of the formula's order.
const VERSION: &str = "1";

/// `constraints` is how many it takes to state the problem.
pub(crate) fn write_comments(
    out: &mut impl Write,
    problem: &Problem,
    constraints: usize,
) -> io::Result<()> {
    writeln!(out, "{FORMAT}{VERSION}\n{PROBLEM}{}\n{CONSTRAINTS}{constraints}", problem.to_json())?;
    writeln!(out, "* The variables are the open squares, row by row from x1.")
}

pub(super) fn recognises(start: &str) -> bool {
    start.trim_start().starts_with("* #variable=")
}

/// Whether a line of OPB is neither blank nor a comment.
pub(crate) fn is_constraint(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('*')
}

/// A line of OPB with single spaces, however its terms were spaced.
pub(crate) fn evenly_spaced(line: &str) -> String {
    line.replace(';', " ;").to_lowercase().split_whitespace().join(" ")
}

/// The lines of an OPB file, each with its number, whatever ends them.
pub(crate) fn lines(input: impl BufRead) -> impl Iterator<Item = Result<(usize, String)>> {
    let numbered = (1..).zip(text::lines(input));
    numbered.map(|(number, line)| Ok((number, line.context("cannot read the OPB file")?)))
}

/// Reads the comments that open one of our OPB files, and gives its problem as JSON. That starts
/// with blank lines, so that a complaint about it names the right line.
pub(crate) fn read_comments(
    lines: &mut Peekable<impl Iterator<Item = Result<(usize, String)>>>,
) -> Result<String> {
    let mut is_ours = false;
    let mut problem = None;
    while let Some(comment) =
        lines.next_if(|line| !line.as_ref().is_ok_and(|(_, line)| is_constraint(line)))
    {
        let (number, line) = comment?;
        if let Some(version) = line.strip_prefix(FORMAT) {
            if version != VERSION {
                let cause = format!("the OPB file is in format {}", quoted(version));
                let advice = format!("this release reads format {VERSION}: upgrade nqueens");
                return Err(Error::at_line(number, format_args!("{cause}, and {advice}")));
            }
            is_ours = true;
        } else if let Some(json) = line.strip_prefix(PROBLEM) {
            problem = Some("\n".repeat(number - 1) + json);
        }
    }
    problem.filter(|_| is_ours).ok_or_else(|| {
        let cause = "this OPB file lacks the `* nqueens` comments that say what its problem is";
        Error::input(format!("{cause}; give the board size or a problem file"))
    })
}
