//! Which shard of a count a run does.

use crate::runtime::{limits, quoted};
use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// Shard I of K, with I from 0. It displays and parses as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) shards: u32,
}

impl Shard {
    /// The one shard of an undivided count.
    pub const WHOLE: Shard = Shard { index: 0, shards: 1 };

    /// I.
    pub fn index(self) -> u32 {
        self.index
    }

    /// K.
    pub fn shares(self) -> u32 {
        self.shards
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.shards)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let refuse =
            |cause: &str| Error::input(format!("{} is not a shard: {cause}", quoted(text)));
        let (index, shards) = text.split_once('/').unwrap_or_default();
        let (Ok(index), Ok(shards)) = (index.parse::<u128>(), shards.parse::<u128>()) else {
            return Err(refuse("write I/K, such as 0/64"));
        };
        if !(1..=limits::SHARDS.into()).contains(&shards) {
            return Err(refuse(&format!("K is from 1 to {}", limits::SHARDS)));
        }
        if index >= shards {
            return Err(refuse(&format!("I counts from 0, so it is at most {}", shards - 1)));
        }
        Ok(Shard { index: index as u32, shards: shards as u32 })
    }
}
