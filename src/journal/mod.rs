//! Counts that are divided into shares and survive being killed. `docs/clusters.md` has the format.

mod file;
mod format;
mod merge;
mod sat_lines;
mod shard;

pub use merge::{Merge, Total};
pub use shard::Shard;

use crate::oracle::counter::Counter;
use crate::oracle::workers::{Prefix, Report};
use crate::{Engine, Error, Problem, Result, Search};
use file::Journal;
use format::{Division, Header};
use sat_lines::SatCounter;
use std::path::Path;

/// Counts one share of the solutions, resuming from `journal` and adding to it if there is one.
pub fn count_share(
    search: &Search,
    problem: &Problem,
    shard: Shard,
    journal: Option<&Path>,
) -> Result<u128> {
    let (share, control) = ((shard.index, shard.shares), &search.control);
    let header =
        |division| Header { division, unique: search.unique, shard, problem: problem.to_json() };
    match search.engine {
        Engine::Sat => {
            let counter = SatCounter::new(search, problem)?;
            recorded(journal, &header(Division::SatLines), |start, report| {
                counter.count(share, start, report)
            })
        }
        Engine::Backtrack => {
            let counter = Counter::new(problem, search.unique)?;
            recorded(journal, &header(Division::Lines), |start, report| {
                counter.count(share, start, control, report)
            })
        }
        _ => Err(Error::Input(
            "--journal and --shard need --engine sat or backtrack, without --plain or --solver"
                .into(),
        )),
    }
}

fn recorded(
    path: Option<&Path>,
    header: &Header,
    count: impl FnOnce(Prefix, Report) -> Result<Prefix>,
) -> Result<u128> {
    let Some(path) = path else { return Ok(count(Prefix::default(), &mut |_| Ok(()))?.count) };
    let mut journal = Journal::open(path, header)?;
    if let Some(count) = journal.finished() {
        return Ok(count);
    }
    let mut reached = journal.done();
    let counted = count(reached, &mut |prefix| {
        reached = prefix;
        journal.record_if_due(prefix)
    });
    match counted {
        Ok(whole) => journal.finish(whole).map(|()| whole.count),
        Err(stopped @ (Error::TimedOut | Error::Interrupted)) => {
            journal.record(reached).and(Err(stopped))
        }
        Err(error) => Err(error),
    }
}
