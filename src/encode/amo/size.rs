//! What each encoding will cost, known before a clause is written.

use super::{Amo, BIMANDER_GROUP, COMMANDER_GROUP, RECURSION_BASE, code_bits, product_width};
use crate::encode::clauses::Size;

/// The auxiliary variables and the clauses of one constraint over `k` literals.
pub(crate) fn size(amo: Amo, k: usize, lean: bool) -> Size {
    // Every auxiliary variable has one defining clause, which the lean form leaves out.
    let part = |variables: usize, clauses: usize| Size {
        variables: variables as u128,
        clauses: (clauses + if lean { 0 } else { variables }) as u128,
    };
    let pairs = |k: usize| k * k.saturating_sub(1) / 2;
    let pairs_in_groups = |group: usize| k / group * pairs(group) + pairs(k % group);
    let coded = |group: usize| {
        let bits = code_bits(k.div_ceil(group)) as usize;
        part(bits, bits * k + pairs_in_groups(group))
    };
    match amo {
        _ if k < 2 => Size::default(),
        Amo::Sequential => part(k - 1, 3 * k - 4),
        Amo::Commander if k > RECURSION_BASE => {
            let groups = k.div_ceil(COMMANDER_GROUP);
            part(groups, k + pairs_in_groups(COMMANDER_GROUP)) + size(amo, groups, lean)
        }
        Amo::Product if k > RECURSION_BASE => {
            let width = product_width(k);
            let height = k.div_ceil(width);
            part(width + height, 2 * k) + size(amo, width, lean) + size(amo, height, lean)
        }
        Amo::Binary => coded(1),
        Amo::Bimander => coded(BIMANDER_GROUP),
        _ => Size { variables: 0, clauses: k as u128 * (k as u128 - 1) / 2 },
    }
}
