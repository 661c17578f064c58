//! What is measured against what. SAT peers get the implied pairwise formula, written beforehand.

use crate::timing::{Bench, Timing, report};
use crate::{against_release, beyond, least, listing, marking, structured, tight};

type Group = fn(&Bench);

pub const ALL: [(&str, Group); 30] = [
    ("list", listing::list),
    ("check", listing::check),
    ("auto", listing::auto),
    ("enumerate", enumerate),
    ("python", python),
    ("export", export),
    ("judge", judge),
    ("blocked48", |bench| blocked(bench, 48)),
    ("blocked50", |bench| blocked(bench, 50)),
    ("blocked56", |bench| blocked(bench, 56)),
    ("diagonals", diagonals),
    ("huge", huge),
    ("native", native),
    ("shards", shards),
    ("certify", certify),
    ("proofs", least::proofs),
    ("audit", beyond::audit),
    ("marking", marking::class),
    ("download", marking::download),
    ("estimate", beyond::estimate),
    ("sweep", beyond::sweep),
    ("structured", structured::boards),
    ("join", against_release::join),
    ("sat", against_release::sat),
    ("tight", tight::boards),
    ("threshold", tight::random_diagonals),
    ("least", least::small),
    ("least-even", least::even),
    ("least-odd", least::odd),
    ("tight-shards", tight::shards),
];

const TUNED: &str = "--no-lookback --heuristic=none --lookahead=no";
const FOR_PEERS: &str = "--amo pairwise --implied -o f.cnf";

fn enumerate(bench: &Bench) {
    bench.run(&format!("nqueens encode 14 {FOR_PEERS}"));
    let tuned = format!("clasp 0 -q -t2,split {TUNED} f.cnf");
    let links = "python3 \"$HERE/dancing_links.py\" 14";
    let [two, one, tuned, default, links] = bench.time(
        [
            "nqueens count 14 --engine sat -j2",
            "nqueens count 14 --engine sat -j1",
            &tuned,
            "clasp 0 -q f.cnf",
            links,
        ],
        "365596",
    );
    report("`count 14 --engine sat -j2`", two, "tuned clasp, `-t2,split`", tuned);
    report("`count 14 --engine sat -j2`", two, "`clasp 0 -q`", default);
    report("`count 14 --engine sat -j2`", two, "`count 14 --engine sat -j1`", one);
    report("`count 14 --engine sat -j1`", one, "miniexact's dancing links", links);
    let [fast, plain] =
        bench.time(["nqueens count 12 --engine sat", "nqueens count 12 --plain"], "14200");
    report("`count 12 --engine sat`", fast, "`count 12 --plain`", plain);
    let solve = "nqueens solve 15 --format columns";
    let [count, file] =
        bench.time(["nqueens count 15 --engine sat", &format!("{solve} -o boards")], "");
    report("`solve 15 --format columns -o FILE`", file, "`count 15 --engine sat`", count);
    let slow = bench.once(&format!("{solve} | (sleep 4; wc -l)"), "2279184");
    report("the same, to a reader that waits 4 s", slow, "`count 15 --engine sat`", count);
}

/// Each time is a whole process's, so Python's include the interpreter's start and its imports.
fn python(bench: &Bench) {
    let list = |with: &str| format!("python3 -B \"$HERE/list_boards.py\" {with} 12");
    let binary = "nqueens solve 12 --format columns | wc -l";
    let [ours, binary, pysat] = bench.time([&list("nqueens"), binary, &list("pysat")], "14200");
    report("n=12 as Python tuples", ours, "`solve 12 --format columns`", binary);
    report("n=12 as Python tuples", ours, "PySAT's MiniSat with blocking clauses", pysat);
}

fn export(bench: &Bench) {
    let [ours, pysat] = bench.time(
        [
            "nqueens encode 200 --amo pairwise > a.cnf",
            "python3 \"$HERE/pysat_encode.py\" 200 b.cnf",
        ],
        "",
    );
    assert_eq!(bench.run("grep -m1 ^p a.cnf"), bench.run("grep -m1 ^p b.cnf"));
    report("`encode 200 --amo pairwise`", ours, "PySAT", pysat);
    let [large, small] =
        bench.time(["nqueens encode 1000 > a.cnf", "nqueens encode 316 > b.cnf"], "");
    report("`encode 1000`", large, "`encode 316`, a tenth of the squares", small);
}

fn judge(bench: &Bench) {
    for n in [11, 13] {
        bench.run(&format!("nqueens solve {n} -o check{n}; nqueens encode {n} {FOR_PEERS}; clasp 0 {TUNED} f.cnf > decode{n}"));
    }
    for command in ["decode", "check"] {
        let script = |n: u32| format!("nqueens {command} {n} {command}{n} > /dev/null");
        let bytes =
            |n: u32| bench.run(&format!("wc -c < {command}{n}")).trim().parse::<f64>().unwrap();
        let [large, small] = bench.time([&script(13), &script(11)], "");
        report(
            &format!("`{command} 13`"),
            large,
            &format!("`{command} 11`, {:.3}x the bytes", bytes(11) / bytes(13)),
            small,
        );
    }
}

/// Totals over the corpus files that match `pattern`. A peer's run is cut off at
/// `NQUEENS_BENCH_CAP` seconds, which can only flatter it.
fn corpus(bench: &Bench, pattern: &str, flags: &str, ours: &[&str], peers: &[&str]) {
    let Ok(folder) = std::env::var("NQUEENS_CORPUS") else {
        return eprintln!("skipped {pattern}: set NQUEENS_CORPUS");
    };
    let cap: f64 = std::env::var("NQUEENS_BENCH_CAP").map_or(600.0, |cap| cap.parse().unwrap());
    let mut our_totals = vec![Timing::default(); ours.len()];
    let mut peer_totals = vec![(Timing::default(), 0); peers.len()];
    for file in bench.run(&format!("ls '{folder}'/{pattern}")).lines() {
        bench.run(&format!("nqueens encode '{file}' {flags} {FOR_PEERS}"));
        for (engine, total) in ours.iter().zip(&mut our_totals) {
            let [timing] =
                bench.time([&format!("nqueens solve '{file}' {flags} --limit 1 {engine}")], "");
            total.seconds += timing.seconds;
            total.megabytes = total.megabytes.max(timing.megabytes);
        }
        for (peer, (total, capped)) in peers.iter().zip(&mut peer_totals) {
            let seconds = bench.once(&format!("timeout {cap} {peer} -q f.cnf"), "").seconds;
            total.seconds += seconds;
            *capped += usize::from(seconds >= cap);
        }
    }
    for (engine, total) in ours.iter().zip(our_totals) {
        for (peer, &(theirs, capped)) in peers.iter().zip(&peer_totals) {
            let cut =
                if capped > 0 { format!(", {capped} cut off at {cap} s") } else { String::new() };
            report(&format!("`{pattern}`, `{engine}`"), total, &format!("`{peer}`{cut}"), theirs);
        }
    }
}

fn blocked(bench: &Bench, n: u32) {
    corpus(bench, &format!("blocked/blockedqueens.{n}.*"), "", &["-j2"], &["cadical", "clasp"]);
}

fn diagonals(bench: &Bench) {
    corpus(
        bench,
        "diagonals/diag-21-*",
        "--first-diagonals 19",
        &["-j2", "--engine backtrack -j1"],
        &["cadical", &format!("clasp {TUNED}")],
    );
}

fn huge(bench: &Bench) {
    let solve = |n: u32| format!("nqueens solve {n} --limit 1 --format columns > board");
    let [ours, clingo] = bench.time([&solve(1_000), "clingo -q -c n=1000 \"$HERE/queens.lp\""], "");
    report("`solve 1000 --limit 1`", ours, "clingo", clingo);
    let [million, ten_million] = bench.time([&solve(1_000_000), &solve(10_000_000)], "");
    report("`solve 10000000 --limit 1`", ten_million, "the same at n=1,000,000", million);
}

fn native(bench: &Bench) {
    for (n, count) in [(16, "14772512"), (17, "95815104")] {
        let ours = |flags: &str| format!("nqueens count {n} --engine backtrack {flags}");
        let [one, two, classic] = bench
            .time([&ours("-j1"), &ours("-j2"), &format!("\"$SELF\" classic-counter {n}")], count);
        let [unique] = bench.time([&ours("-j1 --unique")], "");
        report(&format!("`count {n} --engine backtrack -j1`"), one, "the classic counter", classic);
        report("the same with `-j2`", two, "`-j1`", one);
        report("the same with `-j1 --unique`", unique, "`-j1`", one);
    }
}

fn shards(bench: &Bench) {
    for engine in ["sat", "backtrack"] {
        let shard = |index: u32| {
            bench.time([&format!("nqueens count 16 --engine {engine} -j1 --shard {index}/64")], "")
                [0]
        };
        let shards: Vec<Timing> = (0..64).map(shard).collect();
        let slowest = shards.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap();
        let seconds = shards.iter().map(|shard| shard.seconds).sum::<f64>() / 64.0;
        let mean = Timing { seconds, ..*slowest };
        report(
            &format!("the mean of 64 shards at n=16, `{engine}`"),
            mean,
            "the slowest",
            *slowest,
        );
    }
}

fn certify(bench: &Bench) {
    let [ours, one_solver] = bench.time(
        ["nqueens certify 12 -o d --force", "\"$SELF\" one-varisat d/formula.cnf one.drat"],
        "",
    );
    report("`certify 12`", ours, "one varisat solver", one_solver);
    let [checked, theirs] = bench
        .time(["rate d/formula.cnf d/proof.drat", "rate d/formula.cnf one.drat"], "s VERIFIED");
    let size = |file: &str| bench.run(&format!("du -m {file} | cut -f1")).trim().to_string();
    report(
        &format!("`rate` on that proof ({} MB)", size("d/proof.drat")),
        checked,
        &format!("`rate` on that solver's ({} MB)", size("one.drat")),
        theirs,
    );
    let [larger] = bench.time(["nqueens certify 13 -o d --force"], "");
    let checked = bench.once("rate d/formula.cnf d/proof.drat", "s VERIFIED");
    report(&format!("`certify 13` ({} MB)", size("d/proof.drat")), larger, "`rate` on it", checked);
}
