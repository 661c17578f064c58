//! Counts and searches that are divided into shards, and survive being killed.
//!
//! ```
//! use nqueens_sat::shard::{Shard, count_share};
//! use nqueens_sat::{Problem, Search};
//! let share = |shard: &str| count_share(&Search::new(), &Problem::new(9)?, shard.parse()?, None);
//! assert_eq!(share("0/2")? + share("1/2")?, share(&Shard::WHOLE.to_string())?);
//! # Ok::<(), nqueens_sat::Error>(())
//! ```

mod format;
mod header;
mod journal;
mod merge;
mod paths;
mod walk;

pub use crate::problem::shard::Shard;
pub use merge::{Merge, Merged, Total};

use crate::encode::{board::Board, symmetry};
use crate::problem::division::{Assignment, Prefix};
use crate::sat::portfolio::difficulty::Difficulty;
use crate::sat::tree::scope::Scope;
use crate::search::least;
use crate::{Engine, Error, Problem, Remedy, Result, Search, Solution};
use format::Conclusion;
use header::{Division, Header, Job, PATHS};
use journal::Journal;
use std::{ops::ControlFlow, path::Path};

/// Counts one shard of the solutions, resuming from `journal` and adding to it if there is one.
/// With [`Engine::Auto`], a journal that has been begun keeps its engine.
pub fn count_share(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    journal: Option<&Path>,
) -> Result<u128> {
    search.context.check_threads()?;
    let engine = match (&search.engine, journal.and_then(journal::engine_of)) {
        (Engine::Auto, Some(engine)) => engine,
        (Engine::Auto, None) if shard == Shard::WHOLE => search.quickest_engine(problem, true)?,
        (Engine::Auto, None) => Engine::Sat,
        (engine, _) => engine.clone(),
    };
    search.context.start_engine(engine.name());
    let search = &search.clone().engine(engine);
    let method = search.engine.method();
    let mut division = Division::named(method.division(problem)?)?;
    // Units know nothing of the bound, which a tight board cannot do without.
    if search.engine == Engine::Sat && Difficulty::is_tight(problem, &search.context.stop)? {
        division = PATHS;
    }
    let Some(path) = journal else {
        if division != PATHS {
            return Ok(method.count_units(search, problem, Assignment::fresh(shard))?.count);
        }
        let engine = search.sat_engine(problem);
        return engine.count(Scope {
            shard_branches: engine.shard_branches(shard)?.as_ref(),
            ..Scope::default()
        });
    };
    let unique = search.unique;
    let header = Header { job: Job::Count, division, unique, shard, problem: problem.to_json() };
    let journal = Journal::open(path, &header)?;
    let answer = match journal.answer() {
        Some(answer) => answer.clone(),
        None if journal.has_paths() => walk::count(&search.sat_engine(problem), shard, journal)?,
        None => count_units(search, problem, shard, journal)?,
    };
    match answer {
        Conclusion::Count(count) => Ok(count),
        Conclusion::Board(_) => Err(Error::Internal("a count ended with a board".into())),
    }
}

fn count_units(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    mut journal: Journal,
) -> Result<Conclusion> {
    let start = journal.done();
    let mut reached = start;
    let report = &mut |prefix: Prefix| {
        reached = prefix;
        if journal.is_due() { journal.record(prefix) } else { Ok(()) }
    };
    let assignment = Assignment { shard, start, report: Some(report) };
    match search.engine.method().count_units(search, problem, assignment) {
        Ok(whole) => journal.finish_units(whole).map(|()| Conclusion::Count(whole.count)),
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => {
            journal.record(reached).and(Err(stopped))
        }
        Err(error) => Err(error),
    }
}

/// [`Search::for_each`] on one shard of the solutions. They are the ones that [`count_share`] counts
/// with the same engine, which must be [`Engine::Sat`] or [`Engine::Backtrack`].
///
/// ```
/// use nqueens_sat::shard::{count_share, list_share};
/// use nqueens_sat::{Problem, Search};
/// let (problem, shard) = (Problem::new(9)?, "1/3".parse()?);
/// let mut boards = 0;
/// list_share(&Search::new(), &problem, shard, |_| std::ops::ControlFlow::Continue(boards += 1))?;
/// assert_eq!(boards, count_share(&Search::new(), &problem, shard, None)?);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
pub fn list_share(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    visit: impl FnMut(Solution) -> ControlFlow<()>,
) -> Result<()> {
    search.for_each_in(problem, shard, visit)
}

/// Finds a board of one shard, or that it has none, resuming from `journal` and adding to it. If the
/// search is sorted, that is the least board, and there can be only one shard. The engine must be
/// [`Engine::Sat`].
pub fn find_in_share(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    journal: &Path,
) -> Result<Option<Solution>> {
    if !matches!(search.engine, Engine::Sat | Engine::Auto) {
        let cause = "this engine cannot resume a search for a board";
        return Err(Error::Input(Remedy::SatEngine.after(cause)));
    }
    search.context.check_threads()?;
    let job = if search.sort { Job::Least } else { Job::First };
    if job == Job::Least && shard != Shard::WHOLE {
        let cause = "the least board is settled row by row, so shards cannot divide it";
        return Err(Error::input(format!("{cause}; divide the question of one row instead")));
    }
    // What is past a limit is refused before it gets a journal.
    if job == Job::Least {
        least::open_squares(&Board::new(problem))?;
    } else if shard != Shard::WHOLE {
        Board::new(problem).divisible()?;
    }
    let header = Header { job, division: PATHS, unique: false, shard, problem: problem.to_json() };
    let journal = Journal::open(journal, &header)?;
    let invalid = journal.has_no_solution();
    let of_all_boards = search.clone().engine(Engine::Sat).unique(false);
    let answer = match (journal.answer(), job) {
        (Some(answer), _) => answer.clone(),
        (None, Job::Least) => walk::least(&of_all_boards, problem, journal)?,
        (None, _) => walk::first(&of_all_boards.sat_engine(problem), shard, journal)?,
    };
    let Conclusion::Board(Some(mut columns)) = answer else { return Ok(None) };
    Solution::new(problem, columns.clone()).map_err(|_| invalid)?;
    if search.unique {
        columns = symmetry::least_image(&symmetry::symmetries(&Board::new(problem)), &columns);
    }
    Solution::from_engine(problem, columns).map(Some)
}
