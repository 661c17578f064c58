//! A trace as one self-contained page: `page.html`, with its style, its scripts and the trace as
//! JSON. Each script has a Rust file of the same name beside it, which makes its data.

use super::board::BoardData;
use super::formula::FormulaData;
use super::steps::{self, Step};
use super::words::Narrator;
use crate::runtime::escape_markup;
use serde::Serialize;

/// Each uses only those before it.
const SCRIPTS: [&str; 4] = [
    include_str!("formula.js"),
    include_str!("board.js"),
    include_str!("steps.js"),
    include_str!("page.js"),
];

/// What the scripts know as `trace`.
#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    board: BoardData,
    #[serde(flatten)]
    formula: FormulaData,
    steps: Vec<Step>,
    /// What every step says, if the trace stops before the loop does.
    warning: Option<String>,
}

pub(super) fn tell(narrator: &Narrator, title: &str) -> String {
    let data = Data {
        board: BoardData::of(narrator),
        formula: FormulaData::of(narrator),
        steps: steps::all(narrator),
        warning: steps::warning(narrator),
    };
    // With no `<` in it, nothing in the data can end its element.
    let json = serde_json::to_string(&data).expect("numbers and text can always be written");
    include_str!("page.html")
        .replace("/* page.css */", include_str!("page.css"))
        .replace("/* scripts */", &SCRIPTS.join("\n"))
        .replace("{{data}}", &json.replace('<', "\\u003c"))
        // Last, since it is the user's text and may look like any of the markers.
        .replace("{{title}}", &escape_markup(title))
}
