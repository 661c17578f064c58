//! Lets the compiler unroll a loop over a board's rows.
//!
//! Such a loop has some 16 turns, and setting it up and counting them costs as much as its work.

/// Calls `work` on a board. It is compiled once for each size that has millions of solutions to
/// list, with the board's length as a constant. `work` must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn unrolled<T>(columns: &[u32], work: impl FnOnce(&[u32]) -> T) -> T {
    match columns.len() {
        14 => work(&columns[..14]),
        15 => work(&columns[..15]),
        16 => work(&columns[..16]),
        17 => work(&columns[..17]),
        18 => work(&columns[..18]),
        _ => work(columns),
    }
}
