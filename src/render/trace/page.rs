//! A trace as one self-contained page: `page.html`, with its style, its script and the trace as
//! JSON.

use super::words::{CUT_SHORT, Narrator};
use crate::Square;
use crate::encode::cube::Line;
use crate::encode::notes::{Group, line_name};
use crate::problem::Lit;
use crate::render::picture::escape;
use crate::run::printable;
use crate::search::trace::Ending;
use crate::search::trace::refutation::{Case, Outcome};
use itertools::{Itertools, iproduct};
use serde::Serialize;

/// What `page.js` is given.
#[derive(Serialize)]
struct Data {
    rows: Vec<String>,
    columns: Vec<String>,
    /// Row by row.
    squares: Vec<SquareData>,
    auxiliaries: Vec<(Lit, String)>,
    groups: Vec<GroupData>,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct SquareData {
    name: String,
    variable: Option<Lit>,
    given: bool,
    blocked: bool,
    /// The names of its row, its column and its two diagonals.
    lines: [String; 4],
}

#[derive(Serialize)]
struct GroupData {
    heading: String,
    /// Whether its clause asks for a queen.
    asks: bool,
    clauses: Vec<Vec<Lit>>,
}

/// One position of the page's stepper.
#[derive(Default, Serialize)]
struct Step {
    heading: String,
    /// Each with a name, which may be empty.
    sentences: Vec<(&'static str, String)>,
    /// The squares' variables that are shown as true or false, as literals.
    known: Vec<Lit>,
    /// The clause that this round adds.
    blocking: Option<Vec<Lit>>,
    /// The clause that this step is about.
    clause: Option<Vec<Lit>>,
}

pub(super) fn tell(narrator: &Narrator, title: &str) -> String {
    let backdrop = &narrator.backdrop;
    let data = Data {
        rows: (0..backdrop.size).map(|row| backdrop.axes.row(row)).collect(),
        columns: (0..backdrop.size).map(|column| backdrop.axes.column(column)).collect(),
        squares: squares(narrator),
        auxiliaries: narrator.trace.clauses.auxiliaries.clone(),
        groups: groups(narrator),
        steps: steps(narrator),
    };
    // With no `<` in it, nothing in the data can end its element.
    let json = serde_json::to_string(&data).expect("numbers and text can always be written");
    include_str!("page.html")
        .replace("/* page.css */", include_str!("page.css"))
        .replace("/* page.js */", include_str!("page.js"))
        .replace("{{data}}", &json.replace('<', "\\u003c"))
        // Last, since it is the user's text and may look like any of the markers.
        .replace("{{title}}", &escape(&printable(title)))
}

fn squares(narrator: &Narrator) -> Vec<SquareData> {
    let Narrator { trace, backdrop, notation } = narrator;
    let describe = |square: Square| SquareData {
        name: notation.name(square),
        variable: trace.formula.variable(square),
        given: backdrop.is_given(square),
        blocked: backdrop.is_blocked(square),
        lines: Line::ALL.map(|kind| line_name(kind, square, *notation)),
    };
    let all = iproduct!(0..backdrop.size, 0..backdrop.size);
    all.map(|(row, column)| describe(Square::new(row, column))).collect()
}

fn groups(narrator: &Narrator) -> Vec<GroupData> {
    let by_group = narrator.trace.clauses.clauses.chunk_by(|a, b| a.0 == b.0);
    let describe = |clauses: &[(Group, Vec<Lit>)]| GroupData {
        heading: clauses[0].0.describe(narrator.notation),
        asks: matches!(clauses[0].0, Group::AtLeastOne(..)),
        clauses: clauses.iter().map(|(_, clause)| clause.clone()).collect(),
    };
    by_group.map(describe).collect()
}

fn steps(narrator: &Narrator) -> Vec<Step> {
    let trace = narrator.trace;
    let formula = narrator.variables().into_iter().chain([narrator.clauses()]);
    let mut steps = vec![prose("The formula".into(), formula)];
    steps.extend((1..).zip(&trace.rounds).map(|(number, round)| Step {
        heading: format!("Round {number}"),
        sentences: narrator.round(round).into(),
        known: round.model.clone(),
        blocking: Some(round.blocking.clone()),
        clause: None,
    }));
    let heading = match trace.ending {
        Ending::Stopped => "Stopped early".into(),
        _ => format!("Round {}: unsatisfiable", trace.rounds.len() + 1),
    };
    steps.push(prose(heading, [narrator.last_round(), narrator.cross_check()]));
    if let Ending::Unsolvable(refutation) = &trace.ending {
        steps.extend((1..).zip(&refutation.cases).map(|(number, it)| case(narrator, number, it)));
        if refutation.is_cut_short {
            steps.push(prose("And so on".into(), [CUT_SHORT.into()]));
        }
    }
    steps
}

fn prose(heading: String, sentences: impl IntoIterator<Item = String>) -> Step {
    let sentences = sentences.into_iter().map(|sentence| ("", sentence)).collect_vec();
    Step { heading, sentences, ..Step::default() }
}

fn case(narrator: &Narrator, number: usize, case: &Case) -> Step {
    let (Outcome::DeadEnd(clause) | Outcome::Choice(clause, _)) = case.outcome;
    Step {
        known: case.known.clone(),
        clause: Some(narrator.trace.clauses.clauses[clause].1.clone()),
        ..prose(format!("Why there is no solution: step {number}"), narrator.case(case))
    }
}
