//! `nqueens count --estimate` and `--by-square`.

use super::Args;
use crate::args::seed_or_drawn;
use crate::exit::{Exit, Result, status_of};
use crate::output::Output;
use crate::session::{Session, TimedStats};
use crate::terminal::note;
use crate::wording::{counted, no_solutions};
use itertools::Itertools;
use nqueens_sat::{Estimate, HeatMap, ProblemFile, Search, Square};

/// Squares that a note names before it counts the rest.
const NAMED_SQUARES: usize = 40;

/// An estimate has no `count` key, so no script takes it for one.
#[derive(serde::Serialize)]
struct Line {
    n: u32,
    exact: bool,
    #[serde(flatten)]
    interval: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_square: Option<Vec<Vec<serde_json::Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<TimedStats>,
}

#[derive(serde::Serialize)]
struct Interval {
    ln: f64,
    ln_low: f64,
    ln_high: f64,
    dives: u64,
    effective_dives: f64,
    converged: bool,
}

pub(super) fn run(
    args: &Args,
    session: &Session,
    search: Search,
    file: &ProblemFile,
    output: Output,
) -> Result<()> {
    let (problem, error) = (&file.problem, args.error.unwrap_or(0.02));
    let seeded = || search.clone().seed(seed_or_drawn(args.seed)).always_dive(args.dive);
    let (estimate, map) = match (args.estimate, args.by_square) {
        (true, true) => seeded()
            .estimate_by_square(problem, error)
            .map(|(estimate, map)| (Some(estimate), Some(map)))?,
        (true, false) => (Some(seeded().estimate(problem, error)?), None),
        (false, _) => (None, Some(search.count_by_square(problem)?)),
    };
    let text = match (&estimate, &map) {
        _ if args.json => json(
            args,
            problem.size(),
            estimate.as_ref(),
            map.as_ref(),
            args.run.stats.then(|| session.stats()),
        )?,
        (_, Some(map)) => map.render(args.table.format(), args.estimate),
        (estimate, None) => estimate.iter().map(|estimate| format!("{estimate}\n")).collect(),
    };
    let Some(stopped) = estimate.as_ref().and_then(|estimate| estimate.stopped.as_ref()) else {
        args.table.finish(output, text)?;
        map.iter().for_each(|map| note(summary(map, estimate.as_ref(), file)));
        return Ok(());
    };
    note(format_args!("the run ended before the interval was within {}%", 100.0 * error));
    estimate.iter().filter(|_| map.is_some()).for_each(note);
    Exit::worst([status_of(stopped)], args.table.finish(output, text))
}

fn json(
    args: &Args,
    n: u32,
    estimate: Option<&Estimate>,
    map: Option<&HeatMap>,
    stats: Option<TimedStats>,
) -> Result<String> {
    let count = estimate.map_or_else(|| map?.total().map(u128::from), |estimate| estimate.exact);
    let interval = estimate.map(
        |&Estimate { ln, ln_low, ln_high, dives, effective_dives, ref stopped, .. }| Interval {
            ln,
            ln_low,
            ln_high,
            dives,
            effective_dives,
            converged: stopped.is_none(),
        },
    );
    let by_square = map.map(|map| {
        let figure = |square: Square| {
            map.count(square)
                .filter(|_| !args.estimate)
                .map_or(map.share(square).into(), Into::into)
        };
        (0..n).map(|row| (0..n).map(|column| figure(Square::new(row, column))).collect()).collect()
    });
    let line = Line { n, exact: count.is_some(), interval, count, by_square, stats };
    Ok(serde_json::to_string(&line).map_err(Exit::usage)? + "\n")
}

/// The total, the squares that every solution uses, and how many none does.
fn summary(map: &HeatMap, estimate: Option<&Estimate>, file: &ProblemFile) -> String {
    let (total, board) = match (map.total(), estimate) {
        (Some(0), _) => return no_solutions(file),
        (None, Some(estimate)) => {
            (format!("estimated shares of {estimate} solutions"), "sampled solution")
        }
        (total, _) => {
            (format!("exactly {}", counted(total.unwrap_or_default(), "solution")), "solution")
        }
    };
    let is_always = |square: &Square| {
        map.count(*square)
            .map_or(map.share(*square) > 1.0 - 1e-9, |count| Some(count) == map.total())
    };
    let always =
        map.squares().filter(is_always).map(|square| file.notation.name(square)).collect_vec();
    let named = match always.len() {
        0 => "none".into(),
        1..=NAMED_SQUARES => always.join(" "),
        more => format!("{} and {} more", always[..NAMED_SQUARES].join(" "), more - NAMED_SQUARES),
    };
    let never = map.squares().filter(|&square| map.share(square) == 0.0).count();
    format!("{total}\nsquares in every {board}: {named}\nnumber of squares in no {board}: {never}")
}
