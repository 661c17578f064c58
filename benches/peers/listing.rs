//! Listing, counting and checking every solution.

use crate::against_release::{RELEASE, release_name};
use crate::timing::{Bench, Timing, report};

const NATIVELY: &str = "--engine backtrack --format columns";
/// Where a list goes.
const OUTPUTS: [(&str, &str); 2] = [("a pipe", "| cat > /dev/null"), ("a file", "> list")];

pub fn list(bench: &Bench) {
    for (output, redirection) in OUTPUTS {
        for n in [15, 16] {
            let ours =
                |threads: u32| format!("nqueens solve {n} {NATIVELY} -j{threads} {redirection}");
            let classic = format!("\"$SELF\" classic-lister {n} {redirection}");
            let [one, two, classic] = bench.time([&ours(1), &ours(2), &classic], "");
            report(
                &format!("`solve {n} {NATIVELY} -j1`, into {output}"),
                one,
                "the classic lister",
                classic,
            );
            report("the same with `-j2`", two, "`-j1`", one);
        }
    }
    bench.run("\"$SELF\" classic-lister 13 | nqueens check 13");
    for flags in [
        &format!("16 {NATIVELY} --queen 0,2 --block 5,5"),
        "14 --engine backtrack --format leetcode",
        "14 --format columns",
        "13 --format unicode",
    ] {
        let [ours, release] =
            ["nqueens", RELEASE].map(|program| format!("{program} solve {flags} -j1 | cksum"));
        let [ours, release] = bench.time([&ours, &release], "");
        report(&format!("`solve {flags} -j1`"), ours, &release_name(bench), release);
    }
    let solve = |flags: &str| format!("nqueens solve 16 {NATIVELY} -j1 {flags} | wc -l");
    let [sorted, unsorted] = bench.time([&solve("--sort"), &solve("")], "14772512");
    report(&format!("`solve 16 {NATIVELY} -j1 --sort`"), sorted, "unsorted", unsorted);
}

pub fn check(bench: &Bench) {
    bench.run(&format!("nqueens solve 15 {NATIVELY} -o whole; sed 2000000d whole > lacking"));
    for (file, verdict) in [("whole", "none is missing"), ("lacking", "1 missing")] {
        let [ours, release] = ["nqueens", RELEASE]
            .map(|program| format!("{program} check 15 {file} -j1 2>&1 || true"));
        let [ours, release] = bench.time([&ours, &release], verdict);
        report(&format!("`check 15 -j1`, {file}"), ours, &release_name(bench), release);
    }
    let solve = format!("nqueens solve 16 {NATIVELY}");
    let checked = format!("{solve} | nqueens check 16 2>&1");
    let [checked, listed] = bench.time([&checked, &format!("{solve} | wc -l")], "14772512");
    report("`solve 16 | check 16`", checked, "`solve 16 | wc -l`", listed);
}

/// `count` with no engine, against the best of the three. Those get 10 s each.
pub fn auto(bench: &Bench) {
    let generated = |family: &str| format!("nqueens generate {family} --seed 1");
    for (kind, problem) in [
        ("empty", "echo '{\"n\":15}'".into()),
        ("empty", "echo '{\"n\":18}'".into()),
        ("blocked", generated("blocked 17 --constraints 30")),
        ("blocked", generated("blocked 20 --constraints 160")),
        ("given queens", generated("completion 40 --constraints 20")),
        ("sparse", generated("blocked 28 --constraints 570")),
        ("sparse", generated("blocked 32 --constraints 790")),
        ("tight", generated("diagonals 19 --constraints 15")),
        ("tight", generated("diagonals 21 --constraints 19")),
        ("tight", generated("diagonals 26 --constraints 26")),
    ] {
        bench.run(&format!("{problem} > p.json"));
        let by = |engine: &'static str| {
            let count = format!("nqueens count p.json -j1 --engine {engine} --timeout 10");
            let [timing] = bench.time([&format!("{count} || echo unfinished > unfinished")], "");
            let has_ended = bench.run("rm unfinished 2> /dev/null || echo ended").contains("ended");
            has_ended.then_some((engine, timing))
        };
        let ended = ["sat", "backtrack", "join"].into_iter().filter_map(by);
        let seconds = |(_, timing): &(&str, Timing)| timing.seconds;
        let (engine, best) = ended.min_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap();
        let [ours] = bench.time(["nqueens count p.json -j1"], "");
        report(&format!("{kind}: `{problem}`"), ours, &format!("`--engine {engine}`"), best);
    }
}
