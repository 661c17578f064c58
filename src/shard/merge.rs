//! Sums the journals of one count's shares.

use super::format::{self, Contents, Header};
use crate::run::counted;
use crate::{Error, Problem, Result};
use std::{collections::BTreeMap, io::Read};

/// The journals read so far.
#[derive(Debug, Default)]
pub struct Merge {
    /// The first journal's name and header, which the others must match.
    first: Option<(String, Header)>,
    /// Each finished share's count, and the journal that gave it.
    finished: BTreeMap<u32, (u128, String)>,
    repeats: usize,
}

/// A whole count.
#[derive(Debug)]
#[non_exhaustive]
pub struct Total {
    /// What was counted.
    pub problem: Problem,
    /// Whether the count is of symmetry classes.
    pub unique: bool,
    /// The sum of the shares.
    pub count: u128,
    /// Journals that were left out because they repeat a finished share.
    pub repeats: usize,
}

impl Merge {
    /// Reads the journal called `name`.
    pub fn add(&mut self, name: &str, input: impl Read) -> Result<()> {
        let Contents::Started(header, state) = format::read(input)? else { return Ok(()) };
        let (first_name, first) = self.first.get_or_insert_with(|| (name.into(), header.clone()));
        if let Some(difference) = header.difference(first) {
            return Err(Error::Input(format!("does not match {first_name}: {difference}")));
        }
        if !state.finished {
            return Ok(());
        }
        let count = state.done.count;
        match self.finished.get(&header.shard.index) {
            None => {
                self.finished.insert(header.shard.index, (count, name.into()));
            }
            Some((earlier, _)) if *earlier == count => self.repeats += 1,
            Some((earlier, other)) => {
                return Err(Error::Input(format!(
                    "does not match {other}: share {} counts {count} here and {earlier} there",
                    header.shard
                )));
            }
        }
        Ok(())
    }

    /// The shares that no journal has finished, in ascending order.
    pub fn missing(&self) -> Vec<u32> {
        let shares = self.first.as_ref().map_or(0, |(_, header)| header.shard.shares);
        (0..shares).filter(|share| !self.finished.contains_key(share)).collect()
    }

    /// The sum, if every share is finished.
    pub fn total(self) -> Result<Total> {
        let missing = self.missing();
        let (_, header) = self.first.ok_or_else(|| {
            Error::Incomplete("no journal has a whole header yet; run every share again".into())
        })?;
        let shares = header.shard.shares;
        if !missing.is_empty() {
            let verb = if missing.len() == 1 { "is" } else { "are" };
            return Err(Error::Incomplete(format!(
                "{} of {shares} {verb} missing or unfinished",
                counted(missing.len(), "share")
            )));
        }
        let count =
            self.finished.values().try_fold(0_u128, |sum, (count, _)| sum.checked_add(*count));
        let count = count
            .ok_or_else(|| Error::Limit("the sum of the shares does not fit in 128 bits".into()))?;
        let problem = header.problem.parse().map_err(|error| {
            Error::Input(format!("the journals' problem is malformed: {error}"))
        })?;
        Ok(Total { problem, unique: header.unique, count, repeats: self.repeats })
    }
}
