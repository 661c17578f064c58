//! Counts that are divided into shares and survive being killed.
//!
//! ```
//! use nqueens_sat::shard::{Shard, count_share};
//! use nqueens_sat::{Problem, Search};
//! let share = |shard: &str| count_share(&Search::new(), &Problem::new(9)?, shard.parse()?, None);
//! assert_eq!(share("0/2")? + share("1/2")?, share(&Shard::WHOLE.to_string())?);
//! # Ok::<(), nqueens_sat::Error>(())
//! ```

mod format;
mod journal;
mod merge;

pub use crate::problem::shard::Shard;
pub use merge::{Merge, Total};

use crate::problem::division::Assignment;
use crate::{Error, Problem, Result, Search};
use format::{Division, Header};
use journal::Journal;
use std::path::Path;

/// Counts one share of the solutions, resuming from `journal` and adding to it if there is one.
pub fn count_share(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    journal: Option<&Path>,
) -> Result<u128> {
    let method = search.engine.method();
    let division = Division::named(method.division(problem)?)?;
    let Some(path) = journal else {
        return Ok(method.count_units(search, problem, Assignment::fresh(shard))?.count);
    };
    let header = Header { division, unique: search.unique, shard, problem: problem.to_json() };
    let mut journal = Journal::open(path, &header)?;
    if let Some(count) = journal.finished() {
        return Ok(count);
    }
    let start = journal.done();
    let mut reached = journal.done();
    let report = &mut |prefix| {
        reached = prefix;
        journal.record_if_due(prefix)
    };
    match method.count_units(search, problem, Assignment { shard, start, report: Some(report) }) {
        Ok(whole) => journal.finish(whole).map(|()| whole.count),
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => {
            journal.record(reached).and(Err(stopped))
        }
        Err(error) => Err(error),
    }
}
