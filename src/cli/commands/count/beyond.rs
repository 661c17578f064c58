//! `nqueens count --estimate` and `--by-square`, on one problem.

use super::Args;
use super::line::EstimateLine;
use crate::cli::exit::{Exit, Result, status_of};
use crate::cli::output::{Output, json_line};
use crate::cli::session::Session;
use crate::cli::terminal::note;
use crate::cli::wording::no_solutions;
use crate::runtime::counted;
use crate::{Estimate, HeatMap, ProblemFile, Search, Square};
use itertools::Itertools;

/// Squares that a note names before it counts the rest.
const NAMED_SQUARES: usize = 40;

pub(super) fn estimate(
    args: &Args,
    session: &Session,
    search: &Search,
    file: &ProblemFile,
    output: Output,
) -> Result<()> {
    let estimate = search.estimate(&file.problem, args.error())?;
    let text = if args.json {
        let mut line = EstimateLine::of_estimate(file.problem.size(), &estimate);
        line.stats = args.run.stats.then(|| session.stats());
        json_line(&line)?
    } else {
        format!("{estimate}\n")
    };
    let status = note_shortfall(args, &estimate);
    Exit::worst([status], output.finish(text))
}

pub(super) fn by_square(
    args: &Args,
    session: &Session,
    search: &Search,
    file: &ProblemFile,
    output: Output,
) -> Result<()> {
    let problem = &file.problem;
    let (estimate, map) = if args.estimate {
        let (estimate, map) = search.estimate_by_square(problem, args.error())?;
        (Some(estimate), map)
    } else {
        (None, search.count_by_square(problem)?)
    };
    let text = if args.json {
        let mut line = match &estimate {
            Some(estimate) => EstimateLine::of_estimate(problem.size(), estimate),
            None => EstimateLine::of_count(problem.size(), map.total().map(u128::from)),
        };
        line.by_square = Some(figures(&map, args.estimate));
        line.stats = args.run.stats.then(|| session.stats());
        json_line(&line)?
    } else {
        map.render(args.table.format(), args.estimate)
    };
    if let Some(estimate) = estimate.as_ref().filter(|estimate| estimate.stopped.is_some()) {
        let status = note_shortfall(args, estimate);
        note(estimate);
        return Exit::worst([status], output.finish(text));
    }
    output.finish(text)?;
    note(summary(&map, estimate.as_ref(), file));
    Ok(())
}

/// Says so if the run was stopped early, and gives the exit status.
fn note_shortfall(args: &Args, estimate: &Estimate) -> u8 {
    let Some(stopped) = &estimate.stopped else { return 0 };
    note(super::shortfall(args.error()));
    status_of(stopped)
}

/// Row by row: each square's count, or its fraction of the solutions.
fn figures(map: &HeatMap, as_fractions: bool) -> Vec<Vec<serde_json::Value>> {
    let figure = |square: Square| match map.count(square) {
        Some(count) if !as_fractions => count.into(),
        _ => map.share(square).into(),
    };
    let row = |row: u32| (0..map.size()).map(|column| figure(Square::new(row, column))).collect();
    (0..map.size()).map(row).collect()
}

/// The total, the squares that every solution uses, and how many none does.
fn summary(map: &HeatMap, estimate: Option<&Estimate>, file: &ProblemFile) -> String {
    let total = match (map.total(), estimate) {
        (Some(0), _) => return no_solutions(file),
        (None, Some(estimate)) => format!("estimated fractions of {estimate} solutions"),
        (total, _) => format!("exactly {}", counted(total.unwrap_or_default(), "solution")),
    };
    let is_in_all = |&square: &Square| match map.count(square) {
        Some(count) => Some(count) == map.total(),
        None => map.share(square) > 1.0 - 1e-9,
    };
    let in_all = map.squares().filter(is_in_all).map(|it| file.notation.name(it)).collect_vec();
    let named = match in_all.len() {
        0 => "none".into(),
        1..=NAMED_SQUARES => in_all.join(" "),
        more => format!("{} and {} more", in_all[..NAMED_SQUARES].join(" "), more - NAMED_SQUARES),
    };
    let in_none = map.squares().filter(|&square| map.share(square) == 0.0).count();
    let board = if map.total().is_some() { "solution" } else { "sampled solution" };
    format!(
        "{total}\nsquares in every {board}: {named}\nnumber of squares in no {board}: {in_none}"
    )
}
