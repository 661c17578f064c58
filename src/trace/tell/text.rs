//! A trace as plain text.

use super::words::{CUT_SHORT, Narrator, spell};
use crate::Square;
use crate::encode::cube::Line;
use crate::encode::notes::Group;
use crate::render::{Table, TableFormat};
use crate::runtime::printable;
use crate::trace::run::refutation::Refutation;
use crate::trace::run::{Ending, Round};
use itertools::Itertools;

/// Prose is wrapped to this many characters.
const WIDTH: usize = 80;

pub(super) fn tell(narrator: &Narrator, title: &str) -> String {
    let trace = narrator.trace;
    let mut parts = vec![
        format!("{}, as SAT", printable(title)),
        format!("1. VARIABLES\n{}", wrap(&narrator.variables().join(" "), "")),
        numbered_board(narrator),
        format!("2. CLAUSES\n{}", wrap(&narrator.clauses(), "")),
        clause_table(narrator),
        "3. SOLVE, DECODE, BLOCK, AND AGAIN".into(),
    ];
    parts.extend((1..).zip(&trace.rounds).map(|(number, it)| round(narrator, number, it)));
    parts.push(match trace.ending {
        Ending::Stopped => wrap(&narrator.last_round(), ""),
        _ => format!("Round {}\n{}", trace.rounds.len() + 1, wrap(&narrator.last_round(), "  ")),
    });
    if let Ending::Unsolvable(refutation) = &trace.ending {
        parts.push(cases(narrator, refutation));
    }
    parts.push(format!("4. CROSS-CHECK\n{}", wrap(&narrator.cross_check(), "")));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn wrap(text: &str, indent: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent),
    )
}

fn numbered_board(narrator: &Narrator) -> String {
    let Narrator { trace, backdrop, .. } = narrator;
    let width = trace.formula.cube.open.len().max(backdrop.size as usize).to_string().len() + 2;
    let cell = |square: Square| match trace.formula.variable(square) {
        Some(variable) => variable.to_string(),
        None if backdrop.is_given(square) => "Q".into(),
        None if backdrop.is_blocked(square) => "x".into(),
        None if narrator.is_attacked(square) => "-".into(),
        None => ".".into(),
    };
    let padded = |cell: String| format!("{cell:>width$}");
    let columns = || 0..backdrop.size;
    let mut lines = vec![
        format!("      {}", columns().map(|column| padded(backdrop.axes.column(column))).join("")),
        format!("     +{}", "-".repeat(width * backdrop.size as usize)),
    ];
    for row in 0..backdrop.size {
        let cells = columns().map(|column| padded(cell(Square::new(row, column)))).join("");
        lines.push(format!("{:>4} |{cells}", backdrop.axes.row(row)));
    }
    if trace.formula.problem().is_constrained() {
        lines.push(
            "  Q is a given queen, - a square that one attacks, and x a blocked square.".into(),
        );
    }
    if narrator.clash().is_some() {
        lines.push("  A square with . is neither attacked nor blocked.".into());
    }
    if backdrop.size == 0 { String::new() } else { lines.join("\n") }
}

/// A row for each kind of group. `encode` can list them all.
fn clause_table(narrator: &Narrator) -> String {
    let mut table = Table::new(&["group", "clauses", "the first"]);
    let by_purpose =
        narrator.trace.clauses.clauses.iter().into_group_map_by(|(group, _)| purpose(*group));
    for purpose in narrator.trace.clauses.clauses.iter().map(|(group, _)| purpose(*group)).unique()
    {
        let clauses = &by_purpose[&purpose];
        table.push([purpose, clauses.len().to_string(), spell(&clauses[0].1)]);
    }
    if table.rows.is_empty() {
        return String::new();
    }
    textwrap::indent(table.render(TableFormat::Table, "").trim_end(), "  ")
}

fn purpose(group: Group) -> String {
    let lines = |kind: Line| match kind {
        Line::Row => "each row",
        Line::Column => "each column",
        Line::Sum => "each / diagonal",
        Line::Difference => "each \\ diagonal",
    };
    match group {
        Group::AtLeastOne(kind, _) => format!("{}: at least one queen", lines(kind)),
        Group::AtMostOne(kind, ..) => format!("{}: at most one", lines(kind)),
        Group::Impossible => "a row with no open square, or a clash".into(),
        Group::Symmetry(_) => "symmetry".into(),
    }
}

/// The board, with the round's steps beside it.
fn round(narrator: &Narrator, number: usize, round: &Round) -> String {
    let columns = round.board.columns();
    let marks = |&queen: &u32| {
        (0..columns.len() as u32).map(|at| if at == queen { 'Q' } else { '.' }).join(" ")
    };
    let steps = narrator.round(round).map(|(name, sentence)| format!("{name}  {sentence}"));
    let beside = columns.iter().map(marks).zip_longest(steps).map(|line| {
        let (row, step) = line.or_default();
        format!("  {row:width$}   {step}", width = 2 * columns.len()).trim_end().to_owned()
    });
    format!("Round {number}\n{}", beside.format("\n"))
}

fn cases(narrator: &Narrator, refutation: &Refutation) -> String {
    let mut parts = vec![wrap(
        "Here is one way to see why. A clause with only one literal left forces it, which is called unit propagation.",
        "  ",
    )];
    for case in &refutation.cases {
        let indent = "  ".repeat(case.depth + 1);
        let further = format!("{indent}    ");
        let options =
            textwrap::Options::new(WIDTH).initial_indent(&indent).subsequent_indent(&further);
        let hanging = |sentence: &String| textwrap::fill(sentence, &options);
        parts.push(narrator.case(case).iter().map(hanging).join("\n"));
    }
    if refutation.is_cut_short {
        parts.push(wrap(CUT_SHORT, "  "));
    }
    parts.join("\n\n")
}
