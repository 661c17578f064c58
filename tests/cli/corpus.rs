//! CSPLib's published instances, from the folder named by `NQUEENS_CORPUS`.
//! The `sat` engine gets them all, and the backtracker those that it can finish soon.

use crate::ok;
use itertools::Itertools;

/// Each row of a family's `answers.csv`, with its file's quoted path first.
fn answers(family: &str) -> Vec<Vec<String>> {
    let folder = format!(
        "{}/{family}",
        std::env::var("NQUEENS_CORPUS").expect("NQUEENS_CORPUS names the corpus")
    );
    let table = std::fs::read_to_string(format!("{folder}/answers.csv")).unwrap();
    let mut rows = table
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(String::from).collect_vec())
        .collect_vec();
    rows.iter_mut().for_each(|row| row[0] = format!("'{folder}/{}'", row[0]));
    assert!(!rows.is_empty());
    rows
}

fn assert_solvable(problem: &str, expected: &str, engines: &[&str]) {
    for engine in engines {
        let boards = ok(&format!("solve {problem} --limit 1 --format columns --engine {engine}"));
        assert_eq!(boards.lines().count().to_string(), expected, "{problem} {engine}");
    }
}

#[test]
#[ignore = "needs the CSPLib corpus"]
fn blocked_answers_match() {
    for row in answers("blocked") {
        if row[0].contains("queens.28.") {
            assert_solvable(&row[0], &row[1], &["sat", "backtrack"]);
        } else {
            assert_solvable(&row[0], &row[1], &["sat"]);
        }
    }
}

#[test]
#[ignore = "needs the CSPLib corpus"]
fn diagonals_answers_match() {
    for row in answers("diagonals") {
        let is_small = row[0].contains("diag-10-") || row[0].contains("diag-14-");
        let engines: &[&str] = if is_small { &["sat", "backtrack"] } else { &["sat"] };
        assert_solvable(&format!("{} --first-diagonals {}", row[0], row[1]), &row[2], engines);
    }
}

#[test]
#[ignore = "needs the CSPLib corpus"]
fn completion_counts_match() {
    for (row, engine) in answers("completion").iter().cartesian_product(["sat", "backtrack"]) {
        assert_eq!(ok(&format!("count {} --engine {engine}", row[0])).trim(), row[1]);
    }
}

#[test]
#[ignore = "needs the CSPLib corpus and rate"]
fn an_unsatisfiable_blocked_instance_is_certified() {
    let rows = answers("blocked");
    let row = rows.iter().find(|row| row[0].contains("queens.28.") && row[1] == "0").unwrap();
    assert_eq!(crate::certify::certified(&row[0]), 0);
}
