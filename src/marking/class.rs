//! Marks a whole class: lays out every submission, tries each language, builds, and runs.

use super::command::{Commands, HERE};
use super::download::Submission;
use super::enclosure::{self, Enclosure};
use super::entrant::{Entrant, Setting, uses_multiprocessing};
use super::failure::or_mark;
use super::judging::{self, Judging, wants_count};
use super::languages::{Language, STANDARD};
use super::leetcode::{self, METHOD};
use super::mark::Mark;
use super::options::Options;
use super::recipe::{self, Method, Recipe};
use super::toolchain::{self, Installed};
use crate::judge::Judge;
use crate::judge::verdict::Outcome;
use crate::runtime::{Context, Flow, IoContext, pool};
use crate::{Error, Problem, Remedy, Result, Stop};
use itertools::Itertools;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A student's program, or else the mark that they get on every problem.
type Ready<T> = Result<T, Mark>;

/// One submission on one problem.
struct Cell {
    submission: usize,
    problem: usize,
    judge: Arc<Judge>,
}

/// With no `paths`, the command itself is the one submission.
pub(super) fn mark(
    method: &Method,
    paths: &[PathBuf],
    options: &Options,
    context: &Context,
    judges: Vec<Judge>,
    judging: Judging,
) -> Result<Vec<Vec<Mark>>> {
    if options.is_confined {
        enclosure::check_support()?;
    }
    let submissions = Submission::at(paths);
    let each = submissions.iter().map(Some).pad_using(1, |_| None);
    let recipes = in_parallel(context, each, |it, _| or_mark(method.recipe(it, options)))?;
    let languages = recipes
        .iter()
        .flatten()
        .filter_map(|it| it.language)
        .unique_by(|it| &it.name)
        .collect_vec();
    let stated = method.stated();
    let enclose = || enclose(&submissions, stated, &languages, options, &context.stop);
    let enclosure = options.is_confined.then(enclose).transpose()?;
    let context = &context.on_at_most(enclosure.as_ref().map_or(usize::MAX, |it| it.cores));

    let counts = judges.iter().all(wants_count);
    let callers_files = stated.into_iter().flat_map(Commands::named_paths);
    let setting = &Setting {
        options,
        enclosure: enclosure.as_ref(),
        values: &shared_values(&languages, counts, &context.stop)?,
        has_semaphores: callers_files.into_iter().any(|path| uses_multiprocessing(&path)),
    };
    let tried = languages.into_iter().filter(|_| options.is_confined);
    let samples =
        in_parallel(context, tried, |language, stop| try_sample(language, setting, stop))?;

    let fraction = 1.0 / (recipes.len() * (1 + judges.len())) as f64;
    let entrants = in_parallel(context, recipes.into_iter(), |recipe, stop| {
        let built = match recipe {
            Ok(recipe) => build(recipe, &samples, setting, counts, stop),
            Err(mark) => Ok(Err(mark)),
        };
        context.advance(fraction);
        built
    })?;
    run_all(&entrants, context, judges, fraction, |entrant, judge, stop| {
        judging::mark(entrant, setting, judge, judging, stop)
    })
}

fn in_parallel<T: Send, O: Send>(
    context: &Context,
    tasks: impl Iterator<Item = T> + Send,
    work: impl Fn(T, &Stop) -> Result<O> + Sync,
) -> Result<Vec<O>> {
    let mut results = Vec::new();
    let keep = |result| {
        results.push(result);
        Ok(Flow::Continue(()))
    };
    let _ = pool::map(context, tasks.map(Ok), || &work, keep)?;
    Ok(results)
}

fn enclose(
    submissions: &[Submission],
    stated: Option<&Commands>,
    languages: &[&Language],
    options: &Options,
    stop: &Stop,
) -> Result<Enclosure> {
    let commands: Vec<Commands> = languages.iter().map(|it| it.commands()).try_collect()?;
    let is_used = |name: &str| commands.iter().flat_map(Commands::all).any(|it| it.name() == name);
    // The caller's own script may start any toolchain.
    let installed = Installed::find(|name| stated.is_some() || is_used(name), stop);
    let hidden = submissions.iter().map(Submission::extent).chain(options.hidden.iter().cloned());
    Enclosure::new(options, &hidden.unique().collect_vec(), stated, installed)
}

fn shared_values(
    languages: &[&Language],
    counts: bool,
    stop: &Stop,
) -> Result<Vec<(&'static str, OsString)>> {
    if languages.is_empty() {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        return Ok(vec![(HERE, here.into())]);
    }
    let mut values = vec![(METHOD, leetcode::method(counts).into())];
    if languages.iter().any(|it| it.name == "C++") {
        values.push((STANDARD, toolchain::cpp_standard(stop).into()));
    }
    Ok(values)
}

/// Builds and runs a right program of ours, so that a failure of the confinement is no student's mark.
fn try_sample(language: &Language, setting: &Setting, stop: &Stop) -> Result<Entrant> {
    let Options { time_limit, build_limit, .. } = Options::default();
    let options =
        &Options { time_limit, build_limit, any_status: false, ..setting.options.clone() };
    let setting = &Setting { options, ..*setting };
    let refusal = |mark: Mark| {
        let mut cause = mark.summary();
        if cause.advice.is_empty() {
            cause = Remedy::Unconfined.after(cause.text);
        }
        Error::input(format!(
            "a right program in {} fails when it is confined, so nobody is marked: {}",
            language.name, cause.text
        ))
    };
    let mut sample = Entrant::new(or_mark(recipe::sample(language))?.map_err(refusal)?, setting);
    or_mark(sample.build(setting, stop))?.map_err(refusal)?;
    let judge = Judge::new(Problem::new(4)?);
    match judging::mark(&sample, setting, &judge, judging::check_unless_bloated, stop)? {
        mark if mark.outcome() == Outcome::Right => Ok(sample),
        mark => Err(refusal(mark)),
    }
}

fn build(
    recipe: Recipe,
    samples: &[Entrant],
    setting: &Setting,
    counts: bool,
    stop: &Stop,
) -> Result<Ready<Entrant>> {
    let mut entrant = Entrant::new(recipe, setting);
    let language = |it: &Entrant| it.recipe.language.map(|language| &language.name);
    if let Some(sample) = samples.iter().find(|sample| language(sample) == language(&entrant)) {
        entrant.take_cache_of(sample);
    }
    Ok(match or_mark(entrant.build(setting, stop))? {
        Ok(()) => Ok(entrant),
        Err(mark) => Err(judging::excused(mark, &entrant, counts)?),
    })
}

/// Each run advances the progress by `fraction`.
fn run_all(
    entrants: &[Ready<Entrant>],
    context: &Context,
    judges: Vec<Judge>,
    fraction: f64,
    mark: impl Fn(&Entrant, &Judge, &Stop) -> Result<Mark> + Sync,
) -> Result<Vec<Vec<Mark>>> {
    let submissions = entrants.len();
    let mut marks = vec![vec![Mark::Skipped; judges.len()]; submissions];
    // Small boards come first, so a time-out is known before it matters. A judge and its truths
    // are dropped with its last cell.
    let by_size = judges.into_iter().enumerate().sorted_by_key(|(_, it)| it.problem().size());
    let cells = by_size.flat_map(|(problem, judge)| {
        let judge = Arc::new(judge);
        (0..submissions)
            .map(move |submission| Ok(Cell { submission, problem, judge: judge.clone() }))
    });

    // For each submission, the smallest size at which it has run out of time.
    let too_slow_at = (0..submissions).map(|_| AtomicU32::new(u32::MAX)).collect_vec();
    let is_skipped =
        |cell: &Cell| cell.judge.problem().size() > too_slow_at[cell.submission].load(Relaxed);
    let work = |cell: Cell, stop: &Stop| {
        let mark = match &entrants[cell.submission] {
            Err(mark) => mark.clone(),
            Ok(_) if is_skipped(&cell) => Mark::Skipped,
            Ok(entrant) => mark(entrant, &cell.judge, stop)?,
        };
        if let Mark::TimedOut = mark {
            too_slow_at[cell.submission].fetch_min(cell.judge.problem().size(), Relaxed);
        }
        Ok((cell, mark))
    };
    let keep = |(cell, mark): (Cell, Mark)| {
        // Asked again, since a larger board may have been started before the time-out.
        if !is_skipped(&cell) {
            marks[cell.submission][cell.problem] = mark;
        }
        context.advance(fraction);
        Ok(Flow::Continue(()))
    };
    let _ = pool::map(context, cells, || work, keep)?;
    Ok(marks)
}
