//! Lets VeriPB follow a limit on the queens up to some diagonal.
//!
//! A limit needs no variable of its own, since `pbc` can suppose any inequality. Up to the diagonal
//! `s7`, the label `@Ms7` is "at most k are used", and `@Ls7` is "at least".

use super::sums::{Sums, append, diagonal_variable, limit_label, quota_label};
use crate::Diagonal;
use crate::encode::cube::Line;
use crate::sat::duals::colour_group;
use crate::sat::path::{Limit, Side};
use std::io::Write;

/// Opens the subproof that rules out `limit`, and so proves its opposite.
pub(super) fn suppose(sums: &Sums, limit: Limit, proof: &mut Vec<u8>) {
    let (kind, last) = Line::of_diagonal(limit.last);
    let queens = i64::from(limit.queens);
    let (factor, degree) = match limit.side {
        Side::AtMost => (1, queens + 1),
        Side::AtLeast => (-1, 1 - queens),
    };
    let numbers = sums.numbers(kind).filter(|number| *number <= last && (last - number) % 2 == 0);
    let terms: String =
        numbers.map(|number| format!(" {factor} {}", diagonal_variable(kind, number))).collect();
    append!(proof, "pbc{terms} >= {degree} : subproof");
}

/// Labels the `limit`, which is the newest constraint whether it was supposed or proved. Then derives
/// what it leaves to the two groups between it and its `neighbours`, so that those propagate.
pub(super) fn derive(limit: Limit, neighbours: [Option<Diagonal>; 2], proof: &mut Vec<u8>) {
    let Limit { last, side, .. } = limit;
    let own = limit_label(last, side);
    append!(proof, "{own} pol -1;");
    let [below, above] =
        neighbours.map(|split| split.map(|split| limit_label(split, side.opposite())));
    let (kind, number) = Line::of_diagonal(last);
    let whole_colour =
        || quota_label(colour_group(kind, number), if side == Side::AtMost { 1 } else { -1 });
    for other in below.into_iter().chain([above.unwrap_or_else(whole_colour)]) {
        append!(proof, "pol {own} {other} +;");
    }
}
