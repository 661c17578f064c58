//! What a reply claims beside its models.

use crate::Error;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Count {
    pub(crate) value: u128,
    pub(crate) kind: CountKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CountKind {
    /// An enumerator's: any models that it printed are all there are.
    Listed,
    /// A model counter's: a model is only a witness.
    Counted,
    /// Exact, but printed only to within this much.
    Rounded(u128),
    Estimated,
}

/// What a reply says beside its models.
#[derive(Debug, Default)]
pub(crate) struct Ending {
    /// It claims that there is no further model.
    pub(crate) exhausted: bool,
    /// Why it has no verdict. Nothing else that it claims holds then.
    pub(crate) cut_off: Option<String>,
    /// It has no model, no status and no count.
    pub(crate) is_silent: bool,
    /// The number of models that it claims the formula has.
    pub(crate) count: Option<Count>,
    /// The first line with data that no form accounts for.
    pub(crate) unread: Option<Error>,
    /// The number of models that it printed.
    pub(crate) models: u64,
    /// It may leave auxiliaries open in a model, and counts every way to fill them in.
    pub(crate) counts_completions: bool,
    /// For each number of literals, how many models have it and give every square a value.
    pub(super) lengths: BTreeMap<u64, u128>,
    /// It numbers its models and printed the last alone, as `clasp --quiet=1` does.
    pub(crate) last_only: bool,
}

impl Ending {
    /// How many assignments of this many `variables` its models stand for.
    pub(crate) fn completions(&self, variables: u128) -> Option<u128> {
        self.lengths.iter().try_fold(0, |sum: u128, (&length, &models)| {
            let open = variables.checked_sub(length.into())?.try_into().ok()?;
            sum.checked_add(2_u128.checked_pow(open)?.checked_mul(models)?)
        })
    }
}
