//! A journal's header: which job it is for, and how that job's work is divided.

use crate::problem::shard::Shard;
use crate::runtime::quoted;
use crate::{Error, Result};
use std::fmt;

/// How the work is cut up. A name keeps its meaning for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Division {
    name: &'static str,
    pub(super) engine: &'static str,
}

/// Its journals hold the paths that are left. Those of the others count units in a fixed order.
pub(super) const PATHS: Division = Division { name: "paths-2", engine: "sat" };
/// The division of 0.4.0, whose paths have no limits on counts of diagonals.
const PATHS_WITHOUT_LIMITS: Division = Division { name: "paths-1", engine: "sat" };

pub(super) const DIVISIONS: [Division; 5] = [
    Division { name: "lines-1", engine: "backtrack" },
    Division { name: "sat-lines-1", engine: "sat" },
    Division { name: "colours-1", engine: "join" },
    PATHS_WITHOUT_LIMITS,
    PATHS,
];

impl Division {
    pub(super) fn has_paths(self) -> bool {
        self == PATHS || self == PATHS_WITHOUT_LIMITS
    }

    pub(super) fn named(name: &str) -> Result<Division> {
        DIVISIONS.into_iter().find(|division| division.name == name).ok_or_else(|| {
            let name = quoted(name);
            Error::at_line(2, format_args!("this release does not know the division {name}; use the one that wrote the journal"))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    Count,
    /// Any one board.
    First,
    Least,
}

impl Job {
    const ALL: [Job; 3] = [Job::Count, Job::First, Job::Least];

    fn word(self) -> &'static str {
        match self {
            Job::Count => "count",
            Job::First => "first",
            Job::Least => "least",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Job::Count => "a count",
            Job::First => "a search for one board",
            Job::Least => "a search for the least board",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) job: Job,
    pub(super) division: Division,
    pub(super) unique: bool,
    pub(super) shard: Shard,
    /// As [`Problem::to_json`](crate::Problem::to_json) writes it.
    pub(super) problem: String,
}

impl Header {
    /// What sets this job apart from `other`'s, whichever shards of them the two are, and however
    /// one engine has divided them.
    pub(super) fn difference(&self, other: &Header) -> Option<String> {
        if self.problem != other.problem {
            let verb = if self.job == Job::Count { "counts" } else { "is for" };
            Some(format!("it {verb} another problem, {}", quoted(&self.problem)))
        } else if self.job != other.job {
            Some(format!("it is for {}, not {}", self.job.description(), other.job.description()))
        } else if self.division.engine != other.division.engine {
            Some(format!(
                "it is for the {} engine, not {}",
                self.division.engine, other.division.engine
            ))
        } else if self.unique != other.unique {
            Some(format!("it counts {}, not {}", self.things(), other.things()))
        } else if self.shard.shards != other.shard.shards {
            Some(format!("it is for shard {}, of another number of shards", self.shard))
        } else {
            None
        }
    }

    fn things(&self) -> &'static str {
        if self.unique { "classes" } else { "boards" }
    }

    pub(super) fn parse(text: &str) -> Result<Header> {
        let malformed = || Error::at_line(2, "the journal's header is malformed");
        let [word, name, things @ ("boards" | "classes"), shard, problem] =
            text.split(' ').collect::<Vec<_>>()[..]
        else {
            return Err(malformed());
        };
        let division = Division::named(name)?;
        let job = Job::ALL.into_iter().find(|job| job.word() == word);
        Ok(Header {
            job: job
                .filter(|&job| job == Job::Count || division.has_paths())
                .ok_or_else(malformed)?,
            division,
            unique: things == "classes",
            shard: shard.parse().map_err(|_| malformed())?,
            problem: problem.into(),
        })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { job, division, shard, problem, .. } = self;
        write!(f, "{} {} {} {shard} {problem}", job.word(), division.name, self.things())
    }
}
