//! Our engines against each other, and against an earlier release, whose binary is `$NQUEENS_RELEASE`.

use crate::timing::{Bench, Timing, report};

pub const RELEASE: &str = "\"${NQUEENS_RELEASE:?}\"";

pub fn release_name(bench: &Bench) -> String {
    bench.run(&format!("{RELEASE} --version")).trim().replace("nqueens", "release")
}

pub fn join(bench: &Bench) {
    let ours = |n: u32, threads: u32| format!("nqueens count {n} --engine join -j{threads}");
    let theirs = |n: u32| format!("nqueens count {n} --engine backtrack -j1");
    for (n, count) in [(18, "666090624"), (19, "4968057848")] {
        let [join, backtrack] = bench.time([&ours(n, 1), &theirs(n)], count);
        report(&format!("`count {n} --engine join -j1`"), join, "`backtrack`", backtrack);
    }
    let [one, two] = bench.time([&ours(20, 1), &ours(20, 2)], "39029188884");
    let share = bench.once(&format!("{} --shard 7/32", theirs(20)), "share");
    let backtrack = Timing { seconds: 32.0 * share.seconds, ..share };
    report("`count 20 --engine join -j1`", one, "`backtrack`, 32 times one shard", backtrack);
    report("the same with `-j2`", two, "`-j1`", one);
}

pub fn sat(bench: &Bench) {
    let against = |work: &str, script: &dyn Fn(&str) -> String| {
        let [ours, release] = bench.time([&script("nqueens"), &script(RELEASE)], "");
        report(work, ours, &release_name(bench), release);
    };
    against("`count 15 --engine sat -j1`", &|program| {
        format!("{program} count 15 --engine sat -j1")
    });
    against("`count 15 --engine sat -j2`", &|program| {
        format!("{program} count 15 --engine sat -j2")
    });
    against("`count 17 --engine backtrack -j1`", &|program| {
        format!("{program} count 17 --engine backtrack -j1")
    });
    against("`solve 1000000 --limit 1`", &|program| {
        format!("{program} solve 1000000 --limit 1 --format columns > board")
    });
    let diagonals =
        [19, 20].map(|first| ("diagonals/diag-21-*".into(), format!("--first-diagonals {first}")));
    let blocked = [48, 50, 56].map(|n| (format!("blocked/blockedqueens.{n}.*"), String::new()));
    for (files, flags) in diagonals.into_iter().chain(blocked) {
        against(&format!("`{files} {flags} -j1`"), &|program| {
            format!(
                "for f in \"${{NQUEENS_CORPUS:?}}\"/{files}; do {program} solve \"$f\" {flags} --limit 1 -j1; done"
            )
        });
    }
}
