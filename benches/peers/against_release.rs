//! The engines against those of release 0.1.0, whose binary is `$NQUEENS_RELEASE`.

use crate::timing::{Bench, Timing, report};

const RELEASE: &str = "\"${NQUEENS_RELEASE:?}\"";

pub fn join(bench: &Bench) {
    let ours = |n: u32, threads: u32| format!("nqueens count {n} --engine join -j{threads}");
    let theirs = |n: u32| format!("{RELEASE} count {n} --engine backtrack -j1");
    for (n, count) in [(18, "666090624"), (19, "4968057848")] {
        let [join, release] = bench.time([&ours(n, 1), &theirs(n)], count);
        report(&format!("`count {n} --engine join -j1`"), join, "0.1.0's `backtrack`", release);
    }
    let [one, two] = bench.time([&ours(20, 1), &ours(20, 2)], "39029188884");
    let share = bench.once(&format!("{} --shard 7/32", theirs(20)), "share");
    let release = Timing { seconds: 32.0 * share.seconds, ..share };
    report("`count 20 --engine join -j1`", one, "0.1.0's `backtrack`, 32 times one share", release);
    report("the same with `-j2`", two, "`-j1`", one);
}

pub fn sat(bench: &Bench) {
    let against = |work: &str, script: &dyn Fn(&str) -> String| {
        let [ours, release] = bench.time([&script("nqueens"), &script(RELEASE)], "");
        report(work, ours, "0.1.0", release);
    };
    against("`count 15 -j1`", &|program| format!("{program} count 15 -j1"));
    against("`count 15 -j2`", &|program| format!("{program} count 15 -j2"));
    against("`count 17 --engine backtrack -j1`", &|program| {
        format!("{program} count 17 --engine backtrack -j1")
    });
    against("`solve 1000000 --limit 1`", &|program| {
        format!("{program} solve 1000000 --limit 1 --format columns > board")
    });
    let blocked = [48, 50, 56].map(|n| (format!("blocked/blockedqueens.{n}.*"), ""));
    for (files, flags) in
        [("diagonals/diag-21-*".into(), "--first-diagonals 19")].into_iter().chain(blocked)
    {
        against(&format!("`{files}`, `-j1`"), &|program| {
            format!(
                "for f in \"${{NQUEENS_CORPUS:?}}\"/{files}; do {program} solve \"$f\" {flags} --limit 1 -j1; done"
            )
        });
    }
}

/// Past the sizes of the 2017 paper. There is no peer: the sweep's own table is the result.
pub fn larger_diagonals(bench: &Bench) {
    for n in [24, 26] {
        let sweep = format!(
            "nqueens sweep diagonals {n} --constraints {} --instances 10 --seed 1 --timeout 300",
            n - 1
        );
        eprintln!("{sweep}\n{}", bench.run(&format!("{sweep} || [ $? = 3 ]")));
    }
}
