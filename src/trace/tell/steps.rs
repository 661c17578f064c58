//! The positions of the page's stepper, which `steps.js` tells.

use super::words::{CUT_SHORT, Narrator};
use crate::problem::Lit;
use crate::runtime::counted;
use crate::trace::run::refutation::{Case, Outcome, Refutation};
use crate::trace::run::{Ending, Round};
use itertools::Itertools;
use serde::Serialize;

#[derive(Default, Serialize)]
pub(super) struct Step {
    /// What follows the `#` in its address.
    address: String,
    heading: String,
    /// Its point in a sentence, which stays in sight beside the board.
    brief: String,
    /// Each with a name, which may be empty.
    sentences: Vec<(&'static str, String)>,
    /// A round's true variables, and the clause that it adds.
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<Vec<Lit>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blocking: Option<Vec<Lit>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<CaseData>,
}

/// A case of the argument that there is no solution.
#[derive(Serialize)]
struct CaseData {
    /// How many suppositions it rests on.
    depth: usize,
    /// As in `Case 1.2`.
    name: String,
    /// One line for the outline of the argument.
    outline: String,
    /// All its queens in order, those of the cases around it included, and whether each is forced.
    queens: Vec<(Lit, bool)>,
    /// The clause that has no literal left, or whose literals are tried in turn, by its place in the
    /// formula.
    clause: usize,
}

pub(super) fn warning(narrator: &Narrator) -> Option<String> {
    let rounds = counted(narrator.trace.rounds.len(), "round");
    let warning = format!("Incomplete: it stops after {rounds}, and there may be more solutions.");
    matches!(narrator.trace.ending, Ending::Stopped).then_some(warning)
}

pub(super) fn all(narrator: &Narrator) -> Vec<Step> {
    let trace = narrator.trace;
    let plan = "varisat looks for a model, which is a value for each variable that makes every clause hold. \
        Each round finds one, and adds a clause that rules it out.";
    let formula = narrator.variables().into_iter().chain([narrator.clauses(), plan.into()]);
    // A small screen has no room for the numbers on a large board.
    let usual = "Each open square has a variable. Choose a square to see which, and its clauses.";
    let brief = narrator.clash().map_or(usual.into(), |it| format!("No board is possible: {it}."));
    let mut steps = vec![prose("formula", "The formula", &brief, formula)];
    steps.extend((1..).zip(&trace.rounds).map(|(number, it)| round(narrator, number, it)));

    let last = trace.rounds.len() + 1;
    let said = [narrator.last_round(), narrator.cross_check()];
    let (address, heading) = (&format!("round-{last}"), &format!("Round {last}: unsatisfiable"));
    match &trace.ending {
        Ending::Stopped => {
            steps.push(prose("stopped", "Stopped early", "No more rounds were asked for.", said))
        }
        Ending::Exhausted => {
            steps.push(prose(address, heading, "Every board has been found.", said))
        }
        Ending::Unsolvable(refutation) => {
            steps.push(prose(
                address,
                heading,
                "There is no model. The next steps show why.",
                said,
            ));
            steps.extend(cases(narrator, refutation));
            steps.push(conclusion(narrator, refutation));
        }
    }
    steps
}

fn prose(
    address: &str,
    heading: &str,
    brief: &str,
    sentences: impl IntoIterator<Item = String>,
) -> Step {
    Step {
        address: address.into(),
        heading: heading.into(),
        brief: brief.into(),
        sentences: sentences.into_iter().map(|sentence| ("", sentence)).collect(),
        ..Step::default()
    }
}

fn round(narrator: &Narrator, number: usize, round: &Round) -> Step {
    Step {
        address: format!("round-{number}"),
        heading: format!("Round {number}"),
        brief: "This model is a solution, and a new clause rules it out.".into(),
        sentences: narrator.round(round).into(),
        model: Some(round.model.clone()),
        blocking: Some(round.blocking.clone()),
        case: None,
    }
}

fn cases(narrator: &Narrator, refutation: &Refutation) -> Vec<Step> {
    // The cases around the current one, each with its number among its siblings.
    let mut open: Vec<(usize, &Case)> = Vec::new();
    let mut steps = Vec::new();
    for case in &refutation.cases {
        let closed = open.split_off(case.depth);
        open.push((closed.first().map_or(1, |(elder, _)| elder + 1), case));
        let label = open[1..].iter().map(|(number, _)| number).join(".");
        let (address, heading) = match case.depth {
            0 => ("why".into(), "Why there is no solution".into()),
            _ => (format!("case-{label}"), format!("Why there is no solution: case {label}")),
        };
        let (Outcome::DeadEnd(clause) | Outcome::Choice(clause, _)) = case.outcome;
        let taken_back = take_back(narrator, closed.iter().map(|&(_, case)| case));
        let outline = outline(narrator, case);
        let brief = taken_back.iter().chain([&outline]).join(" ");
        let queens = open.iter().flat_map(|(_, case)| &case.queens);
        let data = CaseData {
            depth: case.depth,
            name: if label.is_empty() { "Why".into() } else { format!("Case {label}") },
            outline,
            queens: queens.map(|queen| (queen.variable, queen.forced_by.is_some())).collect(),
            clause,
        };
        let sentences = taken_back.into_iter().chain(narrator.case(case));
        steps.push(Step { case: Some(data), ..prose(&address, &heading, &brief, sentences) });
    }
    steps
}

/// The square of the queen that a case supposes. The outermost case has none.
fn supposed(narrator: &Narrator, case: &Case) -> Option<String> {
    let queen = case.queens.first().filter(|queen| queen.forced_by.is_none())?;
    Some(narrator.notation.name(narrator.trace.formula.square(queen.variable)?))
}

/// Says that the `closed` cases are over, the innermost first.
fn take_back<'a>(
    narrator: &Narrator,
    closed: impl DoubleEndedIterator<Item = &'a Case>,
) -> Option<String> {
    let squares = closed.rev().filter_map(|case| supposed(narrator, case)).collect_vec();
    let queens = if squares.len() == 1 { "queen" } else { "queens" };
    let named = squares.join(" and ");
    (!squares.is_empty()).then(|| format!("Take back the supposed {queens} on {named}."))
}

fn outline(narrator: &Narrator, case: &Case) -> String {
    let start = match supposed(narrator, case) {
        Some(square) => format!("Suppose a queen on {square}"),
        None => "Suppose nothing".into(),
    };
    let (Outcome::DeadEnd(clause) | Outcome::Choice(clause, _)) = case.outcome;
    match (&case.outcome, narrator.line_of(clause)) {
        (Outcome::DeadEnd(_), Some(line)) => format!("{start}: {line} has no square left."),
        (Outcome::DeadEnd(_), None) => format!("{start}: the given queens already break a rule."),
        (Outcome::Choice(_, choices), line) => {
            let line = line.unwrap_or_default();
            format!("{start}: {line} has {} to try.", counted(choices.len(), "square"))
        }
    }
}

fn conclusion(narrator: &Narrator, refutation: &Refutation) -> Step {
    let reason = match refutation.cases.first().map(|case| &case.outcome) {
        _ if refutation.is_cut_short => CUT_SHORT.into(),
        Some(&Outcome::Choice(clause, _)) => {
            format!("Every way to satisfy {} has led to a dead end.", narrator.clause(clause))
        }
        _ => "That dead end rests on no supposition.".into(),
    };
    let brief = "So no board makes every clause hold, and there is no solution.";
    prose("conclusion", "Conclusion: there is no solution", brief, [reason, brief.into()])
}
