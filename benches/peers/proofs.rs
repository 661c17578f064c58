//! What a proof of a least board costs, beside the search for that board, on one thread.

use crate::against_release::{RELEASE, release_name};
use crate::timing::{Bench, report};

pub fn least_boards(bench: &Bench) {
    let each_size = |command: &str| format!("set -e; for n in $(seq 30 50); do {command}; done");
    let solve = |program: &str| each_size(&format!("{program} solve $n --sort --limit 1 -j1"));
    let [search, release, certify] = bench.time(
        [
            &solve("nqueens"),
            &solve(RELEASE),
            &each_size("nqueens certify $n --least -o least$n --force -j1"),
        ],
        "",
    );
    let verify = bench.once(&each_size("nqueens verify least$n -j1"), "");
    let size = bench.run("du -cm least* | tail -1 | cut -f1");
    report("the least boards of n=30 to 50", search, &release_name(bench), release);
    report(
        &format!("`certify --least` of them ({} MB)", size.trim()),
        certify,
        "the search",
        search,
    );
    report("`verify` of those, with `veripb`", verify, "the search", search);
}
