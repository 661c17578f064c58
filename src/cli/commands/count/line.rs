//! A count or an estimate as a line of output.

use crate::Estimate;
use crate::cli::exit::Result;
use crate::cli::output::json_line;
use crate::cli::session::TimedStats;

/// A shard is never a bare number and has no `count` key, so no script takes it for the whole.
#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Counted {
    Whole { count: u128 },
    Shard { shard: u32, shards: u32, share_count: u128 },
}

#[derive(serde::Serialize)]
pub struct Line {
    pub n: u32,
    pub unique: bool,
    #[serde(flatten)]
    pub counted: Counted,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<TimedStats>,
}

impl Line {
    pub fn text(&self, as_json: bool) -> Result<String> {
        if as_json {
            return json_line(self);
        }
        Ok(match self.counted {
            Counted::Whole { count } => format!("{count}\n"),
            Counted::Shard { shard, shards, share_count } => {
                format!("share {shard}/{shards}: {share_count}\n")
            }
        })
    }
}

/// What `--estimate` and `--by-square` give as JSON. Only an exact result has a `count` key, so no
/// script takes an estimate for one.
#[derive(serde::Serialize)]
pub struct EstimateLine {
    n: u32,
    exact: bool,
    #[serde(flatten)]
    interval: Option<Interval>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_square: Option<Vec<Vec<serde_json::Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<TimedStats>,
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

impl EstimateLine {
    pub fn of_count(n: u32, count: Option<u128>) -> EstimateLine {
        let exact = count.is_some();
        EstimateLine { n, exact, interval: None, count, by_square: None, stats: None }
    }

    pub fn of_estimate(n: u32, estimate: &Estimate) -> EstimateLine {
        let Estimate { ln, ln_low, ln_high, dives, effective_dives, .. } = *estimate;
        let converged = estimate.stopped.is_none();
        let interval = Interval { ln, ln_low, ln_high, dives, effective_dives, converged };
        EstimateLine { interval: Some(interval), ..EstimateLine::of_count(n, estimate.exact) }
    }
}
