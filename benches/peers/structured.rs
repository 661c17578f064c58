//! The first solution of structured boards, or the proof that there is none, against CaDiCaL
//! and an earlier release.

use crate::against_release::{RELEASE, release_name};
use crate::timing::{Bench, report};
use itertools::{Itertools, iproduct};

/// CaDiCaL is cut off after so many seconds, which can only flatter it.
const CAP: u32 = 2;

fn blocked(n: u32, mut closed: impl FnMut(u32, u32) -> bool) -> serde_json::Value {
    let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| closed(row, column)).collect_vec();
    serde_json::json!({ "n": n, "blocks": blocks })
}

fn half_given(n: u32, turned: bool) -> serde_json::Value {
    let queen = |row: u32| if turned { (2 * row + 1, n - 1 - row) } else { (row, 2 * row + 1) };
    serde_json::json!({ "n": n, "queens": (0..n / 2).map(queen).collect_vec() })
}

fn sparse(n: u32, open: usize) -> serde_json::Value {
    let mut rng = fastrand::Rng::with_seed(1);
    let kept = (0..n).map(|_| rng.choose_multiple(0..n, open)).collect_vec();
    blocked(n, |row, column| !kept[row as usize].contains(&column))
}

pub fn boards(bench: &Bench) {
    let corners = [(30, 15), (30, 16), (100, 45), (200, 80)].map(|(n, side)| {
        (
            format!("n={n}, a {side}x{side} corner blocked"),
            blocked(n, |row, column| row.max(column) < side),
        )
    });
    let colours = [32, 100].map(|n| {
        (format!("n={n}, one colour blocked"), blocked(n, |row, column| (row + column) % 2 == 1))
    });
    let halves = [(300, false), (300, true), (1000, false)].map(|(n, turned)| {
        (
            format!("n={n}, half given{}", if turned { ", turned" } else { "" }),
            half_given(n, turned),
        )
    });
    let thinned = [(100, 10), (100, 24), (200, 12), (200, 30)]
        .map(|(n, open)| (format!("n={n}, {open} open squares a row"), sparse(n, open)));
    let others = [
        ("n=80, the bottom right 36x36 blocked", blocked(80, |row, column| row.min(column) >= 44)),
        (
            "n=100, 14 rows confined to 13 columns",
            blocked(100, |row, column| row < 14 && column >= 13),
        ),
        (
            "n=2000, 8 columns confined to 7 rows",
            blocked(2000, |row, column| column < 8 && row >= 7),
        ),
        (
            "n=100, blocked over 40 from the diagonal",
            blocked(100, |row, column| row.abs_diff(column) > 40),
        ),
        (
            "n=40, blocked within 8 of the diagonal",
            blocked(40, |row, column| row.abs_diff(column) <= 8),
        ),
        ("n=40, the same mirrored", blocked(40, |row, column| (row + column).abs_diff(39) <= 8)),
    ];
    for (name, problem) in corners
        .into_iter()
        .chain(colours)
        .chain(halves)
        .chain(thinned)
        .chain(others.map(|(name, problem)| (name.into(), problem)))
    {
        bench.write("p.json", &problem.to_string());
        bench.run("nqueens encode p.json --implied -o f.cnf");
        let solve =
            |program: &str| format!("{program} solve p.json --limit 1 --format columns -j1");
        let [ours, release] = bench.time([&solve("nqueens"), &solve(RELEASE)], "");
        report(&name, ours, &release_name(bench), release);
        report(
            &name,
            ours,
            &format!("`cadical`, for at most {CAP} s"),
            bench.once(&format!("timeout {CAP} cadical -q -n f.cnf"), ""),
        );
    }
}
