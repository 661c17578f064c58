//! Mean-field estimates of the size of a search, from its open squares alone. They plan work and
//! never answer.

use crate::Square;
use rustc_hash::FxHashMap;

/// The number of open squares in each row, and the expected number of attacking pairs on
/// diagonals if each row picked one at random. `open` is sorted.
fn choices_and_attacks(open: &[Square]) -> (Vec<f64>, f64) {
    let mut load: FxHashMap<(bool, i64), f64> = FxHashMap::default();
    let mut choices = Vec::new();
    let mut attacks = 0.0;
    for row in open.chunk_by(|a, b| a.row() == b.row()) {
        choices.push(row.len() as f64);
        let chance = 1.0 / row.len() as f64;
        for square in row {
            let r = i64::from(square.row());
            let c = i64::from(square.column());
            for diagonal in [(true, r + c), (false, r - c)] {
                let earlier = load.entry(diagonal).or_default();
                attacks += *earlier * chance;
                *earlier += chance;
            }
        }
    }
    (choices, attacks)
}

/// About how many nodes a search visits: the ways to pick a square in each row, thinned by about
/// 1/e (0.375, which is exact in binary) for each row's column and for each expected attack.
///
/// The journal divisions are defined by this function, so it is frozen. It uses only
/// operations that IEEE 754 rounds exactly, and so gives the same value on every machine.
pub(crate) fn work(open: &[Square]) -> f64 {
    let (choices, attacks) = choices_and_attacks(open);
    let matchings = choices.iter().fold(8.0, |product, choice| product * choice * 0.375);
    (0..attacks as u64).fold(matchings, |work, _| work * 0.375)
}

/// About how many solutions there are, by the same reasoning. The weight of an attack and the
/// constant are fitted to the published counts, which they match within a factor of 3.
pub(crate) fn solutions(open: &[Square]) -> f64 {
    let (choices, attacks) = choices_and_attacks(open);
    let matchings: f64 = choices.iter().map(|choice| choice.ln() - 1.0).sum();
    (matchings - 1.42 * attacks + 2.0).exp()
}
