//! The clauses of each encoding. [`Amo`] cites the papers.

use super::{Amo, BIMANDER_GROUP, COMMANDER_GROUP, code_bits, product_width};
use crate::encode::clauses::{Builder, Clauses};
use crate::problem::Lit;
use itertools::Itertools;

pub(crate) fn at_most_one(amo: Amo, lits: &[Lit], cnf: &mut Builder<impl Clauses>) {
    match amo.for_length(lits.len()) {
        Amo::Pairwise | Amo::Auto => pairwise(lits, cnf),
        Amo::Sequential => sequential(lits, cnf),
        Amo::Commander => commander(lits, cnf),
        Amo::Product => product(lits, cnf),
        Amo::Binary => coded(lits, 1, cnf),
        Amo::Bimander => coded(lits, BIMANDER_GROUP, cnf),
    }
}

fn pairwise(lits: &[Lit], cnf: &mut Builder<impl Clauses>) {
    for (index, &first) in lits.iter().enumerate() {
        for &second in &lits[index + 1..] {
            cnf.add(&[-first, -second]);
        }
    }
}

fn sequential(lits: &[Lit], cnf: &mut Builder<impl Clauses>) {
    let mut seen: Option<Lit> = None;
    for pair in lits.windows(2) {
        let seen_so_far = cnf.any_of("a counter", seen.into_iter().chain([pair[0]]));
        cnf.add(&[-seen_so_far, -pair[1]]);
        seen = Some(seen_so_far);
    }
}

fn commander(lits: &[Lit], cnf: &mut Builder<impl Clauses>) {
    let mut commanders = Vec::new();
    for group in lits.chunks(COMMANDER_GROUP) {
        pairwise(group, cnf);
        commanders.push(cnf.any_of("a commander", group.iter().copied()));
    }
    at_most_one(Amo::Commander, &commanders, cnf);
}

fn product(lits: &[Lit], cnf: &mut Builder<impl Clauses>) {
    let width = product_width(lits.len());
    let rows = lits
        .chunks(width)
        .map(|row| cnf.any_of("a row of the product", row.iter().copied()))
        .collect_vec();
    let columns = (0..width)
        .map(|at| cnf.any_of("a column of the product", lits[at..].iter().step_by(width).copied()))
        .collect_vec();
    at_most_one(Amo::Product, &rows, cnf);
    at_most_one(Amo::Product, &columns, cnf);
}

/// Pairwise inside each group, and a true literal spells its group's number in shared bits.
fn coded(lits: &[Lit], group_size: usize, cnf: &mut Builder<impl Clauses>) {
    for group in lits.chunks(group_size) {
        pairwise(group, cnf);
    }
    for bit in 0..code_bits(lits.len().div_ceil(group_size)) {
        let with = |value: usize| {
            lits.iter()
                .enumerate()
                .filter(move |(index, _)| ((index / group_size) >> bit) & 1 == value)
                .map(|(_, &lit)| lit)
        };
        let set = cnf.any_of("a bit of the code", with(1));
        for lit in with(0) {
            cnf.add(&[-lit, -set]);
        }
    }
}
