//! The `* nqueens` comments that let an exported OPB file stand as a problem file.

use crate::run::{IoContext, counted, quoted};
use crate::{Error, Problem, Result};
use std::io::{self, BufRead, Write};

const FORMAT: &str = "* nqueens format ";
const PROBLEM: &str = "* nqueens problem ";
const CONSTRAINTS: &str = "* nqueens constraints ";
/// The version of those comments, and of the formula's order.
const VERSION: &str = "1";

/// `constraints` is how many it takes to state the problem, so that an edited formula is noticed.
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

/// Streams one of our OPB files, and gives the line and the JSON text of its problem.
pub(super) fn read(input: impl BufRead) -> Result<(usize, String)> {
    let mut is_ours = false;
    let mut problem = None;
    let mut recorded: Option<u128> = None;
    let mut constraints: u128 = 0;
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line.context("cannot read the OPB file")?;
        let line = String::from_utf8_lossy(line.trim_ascii());
        if let Some(version) = line.strip_prefix(FORMAT) {
            if version != VERSION {
                let cause = format!("the OPB file is in format {}", quoted(version));
                let advice = format!("this release reads format {VERSION}: upgrade nqueens");
                return Err(Error::at_line(number, format_args!("{cause}, and {advice}")));
            }
            is_ours = true;
        } else if let Some(json) = line.strip_prefix(PROBLEM) {
            problem = Some((number, json.to_owned()));
        } else if let Some(count) = line.strip_prefix(CONSTRAINTS) {
            recorded = count.parse().ok();
        } else if is_constraint(&line) && line.ends_with(';') {
            constraints += 1;
        }
    }
    let (true, Some(problem), Some(recorded)) = (is_ours, problem, recorded) else {
        let cause = "this OPB file lacks the `* nqueens` comments that say what its problem is";
        return Err(Error::Input(format!("{cause}; give the board size or a problem file")));
    };
    if constraints != recorded {
        return Err(Error::Input(format!(
            "the OPB file has {}, and its problem takes {recorded}: it was edited or cut off, or it \
             rules out a certificate's boards, so it does not stand for its problem",
            counted(constraints, "constraint")
        )));
    }
    Ok(problem)
}
