//! Least boards and their proofs, on one thread and against an earlier release.

use crate::against_release::{RELEASE, release_name};
use crate::timing::{Bench, Timing, report};

const HARD_SIZES: [u32; 5] = [62, 64, 66, 68, 70];

fn solve(program: &str, problem: &str, threads: u32) -> String {
    format!("{program} solve {problem} --sort --limit 1 --format columns -j{threads}")
}

/// Reports each problem, and then the `family` as a whole. Both programs must find the same board.
fn against_release(bench: &Bench, family: &str, problems: impl Iterator<Item = String>) {
    let mut sums = [Timing::default(); 2];
    for problem in problems {
        let ours = bench.once(&format!("{} > ours", solve("nqueens", &problem, 1)), "");
        let theirs = bench.once(&solve(RELEASE, &problem, 1), &bench.run("cat ours"));
        report(&format!("the least board of `{problem}`"), ours, &release_name(bench), theirs);
        sums[0] += ours;
        sums[1] += theirs;
    }
    report(family, sums[0], &release_name(bench), sums[1]);
}

pub fn small(bench: &Bench) {
    against_release(bench, "n=30 to 50", (30..=50).map(|size| size.to_string()));
    let blocked = (44..=54)
        .step_by(2)
        .flat_map(|size| ["0,0", "2,4", "7,12"].map(|square| format!("{size} --block {square}")));
    against_release(bench, "even n from 44 to 54, with a blocked square", blocked);
    let [one, two] = bench.time([&solve("nqueens", "66", 1), &solve("nqueens", "66", 2)], "");
    report("the least board of n=66, `-j2`", two, "`-j1`", one);
}

pub fn even(bench: &Bench) {
    against_release(bench, "even n from 62 to 70", HARD_SIZES.iter().map(u32::to_string));
}

/// n=93 is left out, since it takes far longer than all the others together.
pub fn odd(bench: &Bench) {
    let sizes = (71..=97).step_by(2).filter(|&size| size != 93);
    against_release(bench, "odd n from 71 to 97", sizes.map(|size| size.to_string()));
}

/// An earlier release's proofs can take gigabytes, so it proves only the easiest of the sizes.
pub fn proofs(bench: &Bench) {
    let prove = |program: &str, size: u32| {
        let certify = bench.once(&format!("{program} certify {size} --least -o proof -j1"), "");
        let verify = bench.once(&format!("{program} verify proof -j1 2>&1"), "verified");
        let megabytes: u64 =
            bench.run("du -sm proof | cut -f1; rm -r proof").trim().parse().unwrap();
        (certify, verify, megabytes)
    };
    let (mut search, mut certify, mut verify, mut megabytes) =
        <(Timing, Timing, Timing, u64)>::default();
    for size in HARD_SIZES {
        search += bench.once(&solve("nqueens", &size.to_string(), 1), "");
        let ours = prove("nqueens", size);
        certify += ours.0;
        verify += ours.1;
        megabytes += ours.2;
        if size == 64 {
            let theirs = prove(RELEASE, size);
            let peer = format!("{} ({} MiB)", release_name(bench), theirs.2);
            report(&format!("`verify` of n={size} ({} MiB)", ours.2), ours.1, &peer, theirs.1);
        }
    }
    let work = format!("`certify --least` of even n from 62 to 70 ({megabytes} MiB)");
    report(&work, certify, "the search", search);
    report("`verify` of those", verify, "the search", search);
}
