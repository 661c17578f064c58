//! Puts together the journals of one job's shards.

use super::format::{self, Conclusion, Contents, State};
use super::header::{Header, Job};
use crate::runtime::counted;
use crate::sat::path::Branch;
use crate::{Error, Problem, Result, Solution};
use std::{collections::BTreeMap, io::Read};

const NOT_ONCE: &str = "the shards do not cover the problem exactly once";

/// The journals read so far.
#[derive(Debug, Default)]
pub struct Merge {
    /// The first journal's name and header, which the others must match.
    first: Option<(String, Header)>,
    /// The checksum of the whole cut that the shards are from, and the first journal to state it.
    cut: Option<(String, u64)>,
    finished: BTreeMap<u32, Finished>,
    repeats: usize,
}

#[derive(Debug)]
struct Finished {
    journal: String,
    answer: Conclusion,
    /// Of its branches, if it has any.
    checksum: u64,
}

/// A whole count.
#[derive(Debug)]
#[non_exhaustive]
pub struct Total {
    /// What was counted.
    pub problem: Problem,
    /// Whether the count is of symmetry classes.
    pub unique: bool,
    /// The sum of the shards.
    pub count: u128,
    /// Journals that were left out because they repeat a finished shard.
    pub repeats: usize,
}

/// The answer of a divided job.
#[derive(Debug)]
#[non_exhaustive]
pub enum Merged {
    /// The journals are of a count.
    Count(Total),
    /// They are of a search for one board.
    #[non_exhaustive]
    Search {
        /// What was searched.
        problem: Problem,
        /// The board of the first shard that has one. `None` if there is no solution.
        solution: Option<Solution>,
    },
}

impl Merge {
    /// Reads the journal called `name`.
    pub fn add(&mut self, name: &str, input: impl Read) -> Result<()> {
        let Contents::Started(header, state) = format::read(input)? else { return Ok(()) };
        let mismatch =
            |other: &str, how: &str| Error::input(format!("does not match {other}: {how}"));
        let other_cut = format!("another release has cut the work otherwise, so {NOT_ONCE}");
        let (first_name, first) = self.first.get_or_insert_with(|| (name.into(), header.clone()));
        if let Some(difference) = header.difference(first) {
            return Err(mismatch(first_name, &difference));
        }
        // The only shard is the whole problem, however its work was divided.
        // Shards of paths are held to their checksums below.
        let have_paths = header.division.has_paths() && first.division.has_paths();
        if header.division != first.division && !have_paths && header.shard.shards > 1 {
            return Err(mismatch(first_name, &other_cut));
        }
        let State { answer, search_state, .. } = *state;
        if let Some(shard) = &search_state.shard_branches {
            let (other, cut) = self.cut.get_or_insert_with(|| (name.into(), shard.whole_checksum));
            if *cut != shard.whole_checksum {
                return Err(mismatch(other, &other_cut));
            }
        }
        let Some(answer) = answer else { return Ok(()) };
        let branches = search_state.shard_branches.iter().flat_map(|shard| &shard.branches);
        let checksum = branches.map(Branch::checksum).sum();
        let Some(earlier) = self.finished.get(&header.shard.index) else {
            self.finished
                .insert(header.shard.index, Finished { journal: name.into(), answer, checksum });
            return Ok(());
        };
        let shard = header.shard;
        let difference = match (&answer, &earlier.answer) {
            _ if checksum != earlier.checksum => other_cut,
            (Conclusion::Count(here), Conclusion::Count(there)) if here != there => {
                format!("shard {shard} counts {here} here and {there} there")
            }
            (Conclusion::Board(here), Conclusion::Board(there))
                if here.is_some() != there.is_some() =>
            {
                format!("shard {shard} has a board in only one of them")
            }
            _ => {
                self.repeats += 1;
                return Ok(());
            }
        };
        Err(mismatch(&earlier.journal, &difference))
    }

    /// The shards that no journal has finished, in ascending order.
    pub fn missing(&self) -> Vec<u32> {
        let shards = self.first.as_ref().map_or(0, |(_, header)| header.shard.shards);
        (0..shards).filter(|shard| !self.finished.contains_key(shard)).collect()
    }

    /// The answer of a count or of a search. One board settles a search, and anything else needs
    /// every shard to be finished.
    pub fn answer(self) -> Result<Merged> {
        let (_, header) = self.first.as_ref().ok_or_else(|| {
            Error::incomplete("no journal has a whole header yet; run every shard again")
        })?;
        let problem: Problem = header.problem.parse().map_err(|error| {
            Error::input(format!("the journals' problem is malformed: {error}"))
        })?;
        let mut count: u128 = 0;
        for Finished { journal, answer, .. } in self.finished.values() {
            match answer {
                Conclusion::Count(more) => {
                    count = count.checked_add(*more).ok_or_else(|| {
                        Error::limit("the sum of the shards does not fit in 128 bits")
                    })?;
                }
                Conclusion::Board(Some(columns)) => {
                    let solution = Solution::new(&problem, columns.clone()).map_err(|breach| {
                        Error::input(format!("the board in {journal} is no solution: {breach}"))
                    })?;
                    return Ok(Merged::Search { problem, solution: Some(solution) });
                }
                Conclusion::Board(None) => {}
            }
        }
        self.ensure_covered(header.shard.shards)?;
        Ok(match header.job {
            Job::Count => Merged::Count(Total {
                problem,
                unique: header.unique,
                count,
                repeats: self.repeats,
            }),
            Job::First | Job::Least => Merged::Search { problem, solution: None },
        })
    }

    fn ensure_covered(&self, shards: u32) -> Result<()> {
        let missing = self.missing().len();
        if missing > 0 {
            let verb = if missing == 1 { "is" } else { "are" };
            let missing = counted(missing, "shard");
            return Err(Error::incomplete(format!(
                "{missing} of {shards} {verb} missing or unfinished"
            )));
        }
        let sum =
            self.finished.values().fold(0, |sum: u64, shard| sum.wrapping_add(shard.checksum));
        if self.cut.as_ref().is_some_and(|&(_, whole)| whole != sum) {
            return Err(Error::input(format!(
                "{NOT_ONCE}: their branches are not those of their cut"
            )));
        }
        Ok(())
    }
}
