//! Reads a blocked board as the ASP competitions state it: `num(1). num(2). block(1,2).`, from 1.

use crate::run::{limits, quoted};
use crate::{Error, Problem, ProblemBuilder, Result, Square};
use itertools::Itertools;

/// The line's facts, without its `%` comment and its spaces.
fn facts(line: &str) -> String {
    line.split('%').next().unwrap_or(line).replace([' ', '\t'], "").to_lowercase()
}

pub(super) fn opens(line: &str) -> bool {
    line.trim_start().starts_with(['n', 'b', 'N', 'B'])
        && facts(line).contains(").")
        && ["num(", "block("].iter().any(|name| facts(line).starts_with(name))
}

/// `lines` are numbered, and start at the first fact.
pub(super) fn read<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<ProblemBuilder> {
    let (mut ranges, mut blocks) = (Vec::new(), Vec::new());
    for (line, content) in lines {
        for fact in facts(content).split_inclusive(").") {
            let arguments = |name: &str, between: &str| -> Option<Vec<u32>> {
                let inside = fact.strip_prefix(name)?.strip_suffix(").")?;
                inside.split(between).map(|number| number.parse().ok()).collect()
            };
            match (arguments("num(", "..").as_deref(), arguments("block(", ",").as_deref()) {
                (Some(&[number]), _) => ranges.push((number, number, line)),
                (Some(&[first, last]), _) => ranges.push((first, last, line)),
                (_, Some(&[row, column])) => blocks.push((row, column, line)),
                _ => {
                    let cause =
                        format!("{} is neither `num(K).` nor `block(ROW,COLUMN).`", quoted(fact));
                    return Err(Error::at_line(line, cause));
                }
            }
        }
    }
    let mut size = 0;
    for (first, last, line) in ranges.into_iter().sorted() {
        if !(1..=size + 1).contains(&first) || last > limits::BOARD_SIZE {
            return Err(Error::at_line(
                line,
                "the `num` facts must run from 1 to the board's size, with no gap",
            ));
        }
        size = size.max(last);
    }
    let square = |(row, column, line): (u32, u32, usize)| {
        Square::on_board(i64::from(row) - 1, i64::from(column) - 1, size).ok_or_else(|| {
            Error::at_line(line, format!("block({row},{column}) is off the {size}x{size} board that the `num` facts give: facts count from 1"))
        })
    };
    Ok(Problem::builder(size).blocks(blocks.into_iter().map(square).collect::<Result<Vec<_>>>()?))
}
