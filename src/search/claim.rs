//! Rules on what a solver claims beside its models: that there are no more, or how many there are.

use crate::formats::reply::{Count, CountKind};
use crate::runtime::counted;

/// What is known of a formula's boards.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    /// There are this many or more.
    pub(crate) at_least: u128,
    pub(crate) count: Option<u128>,
    /// The formula may have several models for each.
    pub(crate) is_lean: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ruling {
    Right,
    Wrong,
    /// The count is an estimate, or has too few digits to tell.
    Approximate,
    /// The count is too high for the boards, but may be that of a lean formula's models.
    MayCountAuxiliaries,
    /// Checking it would take too long.
    OutOfReach,
}

impl Known {
    pub(crate) fn rule_on_count(self, Count { value, kind }: Count) -> Ruling {
        let leeway = match kind {
            CountKind::Estimated => return Ruling::Approximate,
            CountKind::Rounded(leeway) => leeway,
            CountKind::Listed | CountKind::Counted => 0,
        };
        match self.count {
            Some(count) if count == value => Ruling::Right,
            Some(count) if count.abs_diff(value) <= leeway => Ruling::Approximate,
            Some(count) if self.is_lean && (1..value).contains(&count) => {
                Ruling::MayCountAuxiliaries
            }
            Some(_) => Ruling::Wrong,
            None if value.saturating_add(leeway) < self.at_least => Ruling::Wrong,
            None if leeway > 0 => Ruling::Approximate,
            None => Ruling::OutOfReach,
        }
    }

    /// Why `count` gets this `ruling`. It is empty for a right count.
    pub(crate) fn explain(self, count: Count, ruling: Ruling) -> String {
        let why = match (ruling, self.count) {
            (Ruling::Right, _) => return String::new(),
            (Ruling::Wrong, Some(known)) => &format!("but there are {known}"),
            (Ruling::Wrong, None) => &format!("but there are at least {}", self.at_least),
            (Ruling::Approximate, _) => "which is only an estimate, or has too few digits to tell",
            (Ruling::MayCountAuxiliaries, _) => {
                "and a lean formula has several models for each board"
            }
            (Ruling::OutOfReach, _) => "and checking that would take too long",
        };
        format!("it counts {}, {why}", count.value)
    }

    /// Rules on the word "unsatisfiable" after this many valid and different `boards`, and says why if
    /// that is not right.
    pub(crate) fn rule_on_end(self, boards: u128) -> (Ruling, String) {
        let ruling = self.rule_on_count(Count { value: boards, kind: CountKind::Listed });
        let claim = format!("it says unsatisfiable after {}", counted(boards, "board"));
        let why = match (ruling, self.count) {
            (Ruling::Right, _) => String::new(),
            (Ruling::Wrong, Some(count)) => format!("{claim}, but the oracle counts {count}"),
            (Ruling::Wrong, None) => format!("{claim}, and there are more"),
            _ => format!("{claim}; that is unverified, as the oracle would take too long"),
        };
        (ruling, why)
    }
}
