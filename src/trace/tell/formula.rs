//! The clauses of the page, on which `formula.js` propagates.

use super::words::Narrator;
use crate::encode::notes::Group;
use crate::problem::Lit;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct FormulaData {
    /// Each with its role in words.
    auxiliaries: Vec<(Lit, String)>,
    groups: Vec<GroupData>,
}

#[derive(Serialize)]
struct GroupData {
    heading: String,
    /// Whether its clause asks for a queen. The others allow at most one on a line.
    asks: bool,
    /// `None` for the empty clause of given queens that clash.
    line: Option<String>,
    clauses: Vec<Vec<Lit>>,
}

impl FormulaData {
    pub(super) fn of(narrator: &Narrator) -> FormulaData {
        let Narrator { trace, notation, .. } = narrator;
        let describe = |clauses: &[(Group, Vec<Lit>)]| {
            let group = clauses[0].0;
            GroupData {
                heading: group.describe(*notation),
                asks: !matches!(group, Group::AtMostOne(..)),
                line: narrator.line_of_group(group),
                clauses: clauses.iter().map(|(_, clause)| clause.clone()).collect(),
            }
        };
        FormulaData {
            auxiliaries: trace.clauses.auxiliaries.clone(),
            groups: trace.clauses.clauses.chunk_by(|a, b| a.0 == b.0).map(describe).collect(),
        }
    }
}
