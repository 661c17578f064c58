//! The least boards that the manual lists.

use crate::ok;
use itertools::Itertools;
use nqueens_sat::{Problem, Solution};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// Each size's columns, as text. A size with no solution has none.
fn listed() -> BTreeMap<u32, &'static str> {
    let lines = include_str!("../../docs/least-boards.txt").lines();
    let boards =
        lines.filter(|line| !line.starts_with('#')).map(|line| line.split_once(':').unwrap());
    boards.map(|(size, columns)| (size.parse().unwrap(), columns.trim())).collect()
}

fn numbers(columns: &str) -> Vec<u32> {
    columns.split_whitespace().map(|column| column.parse().unwrap()).collect()
}

#[test]
fn the_listed_boards_are_solutions() {
    let listed = listed();
    assert!((1..=104).chain([109, 115]).all(|size| listed.contains_key(&size)));
    for (size, columns) in listed.into_iter().filter(|(size, _)| !matches!(size, 2 | 3)) {
        Solution::new(&Problem::new(size).unwrap(), numbers(columns)).unwrap();
    }
}

#[test]
fn the_search_finds_the_listed_boards() {
    for (size, columns) in listed().range(..=30) {
        assert_eq!(ok(&format!("solve {size} --sort --limit 1 --format columns")).trim(), *columns);
    }
}

/// The b-file of OEIS A141843 numbers the columns of all boards up to n=61 in one run, counts
/// columns from 1, and has zeros where there is no board.
#[test]
fn the_boards_up_to_61_are_the_published_ones() {
    let terms = |(&size, columns): (&u32, &&str)| match size {
        2 | 3 => vec![0; size as usize],
        _ => numbers(columns).iter().map(|column| column + 1).collect(),
    };
    let terms = listed().range(..=61).flat_map(terms).collect_vec();
    let b_file: String =
        (1..).zip(terms).map(|(index, term)| format!("{index} {term}\n")).collect();
    assert_eq!(b_file.len(), 13_508);
    assert_eq!(
        format!("{:x}", Sha256::digest(b_file)),
        "883c716b48815b2f8f9edcd10d033d7d4800267083f60bffd3b837be03fe4d2c"
    );
}
