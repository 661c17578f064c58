//! Tight boards on one thread, against other solvers and against a yardstick: an earlier release's
//! `count 15 --engine sat -j1` in the same run.

use crate::against_release::{RELEASE, release_name};
use crate::timing::{Bench, Timing, report};
use itertools::Itertools;

/// Other solvers are cut off after so many seconds, which can only flatter them.
const CAP: u32 = 10;
const YARDSTICK: &str = "the yardstick";
/// The top rows of a board of 45 that cannot be completed.
const TOP_ROWS: [usize; 16] = [0, 2, 4, 1, 3, 8, 10, 12, 14, 5, 7, 18, 6, 21, 9, 24];

fn yardstick(bench: &Bench) -> Timing {
    let [timing] = bench.time([&format!("{RELEASE} count 15 --engine sat -j1")], "2279184");
    timing
}

fn grid(size: usize, mark: impl Fn(usize, usize) -> char) -> String {
    (0..size).map(|row| (0..size).map(|column| mark(row, column)).join("")).join("\n")
}

pub fn boards(bench: &Bench) {
    let yardstick = yardstick(bench);
    let seeds = "for seed in $(seq 20); do";
    bench.run(&format!(
        "{seeds} nqueens generate diagonals 30 --constraints 30 --seed $seed > d$seed.json; done"
    ));
    let [ours] =
        bench.time([&format!("{seeds} nqueens solve d$seed.json --limit 1 -j1; done")], "");
    report("20 diagonals problems of n=30", ours, YARDSTICK, yardstick);

    let given = grid(45, |row, column| if TOP_ROWS.get(row) == Some(&column) { 'Q' } else { '.' });
    let corner = grid(60, |row, column| if row.max(column) < 28 { '#' } else { '.' });
    let mut boards =
        vec![("n=45, 16 given queens", given), ("n=60, a 28x28 corner blocked", corner)];
    match std::env::var("NQUEENS_HARD_BOARD") {
        Ok(path) => boards.push(("`NQUEENS_HARD_BOARD`", std::fs::read_to_string(path).unwrap())),
        Err(_) => eprintln!("skipped one board: set NQUEENS_HARD_BOARD to a grid's file"),
    }
    for (name, grid) in boards {
        bench.write("p.txt", &grid);
        bench.run("nqueens encode p.txt --implied -o f.cnf");
        let [ours] = bench.time(["nqueens solve p.txt --limit 1 -j1"], "");
        report(name, ours, YARDSTICK, yardstick);
        let cadical = bench.once(&format!("timeout {CAP} cadical -q -n f.cnf"), "");
        report(name, ours, &format!("`cadical`, for at most {CAP} s"), cadical);
        for peer in ["cp-sat", "highs"] {
            let printed =
                bench.run(&format!("python3 \"$HERE/integer_program.py\" {peer} p.txt {CAP}"));
            let theirs = Timing { seconds: printed.trim().parse().unwrap(), ..Timing::default() };
            report(name, ours, &format!("`{peer}`, for at most {CAP} s"), theirs);
        }
    }
}

pub fn least_boards(bench: &Bench) {
    let yardstick = yardstick(bench);
    let least = |size: u32, threads: u32| {
        format!("nqueens solve {size} --sort --limit 1 --format columns -j{threads}")
    };
    let slowest = |sizes: &mut dyn Iterator<Item = u32>, range: &str| {
        let timed = sizes.map(|size| (size, bench.once(&least(size, 1), "")));
        let (size, ours) = timed.max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)).unwrap();
        report(&format!("the slowest least board {range}, n={size}"), ours, YARDSTICK, yardstick);
    };
    slowest(&mut (4..=47), "up to 47");
    slowest(&mut (49..=73).step_by(2), "of odd n up to 73");
    let [ours] = bench.time([&least(48, 1)], "");
    report("the least board of n=48", ours, YARDSTICK, yardstick);
}

pub fn hard_least_boards(bench: &Bench) {
    let least = |program: &str, sizes: &str, threads: u32| {
        format!(
            "set -e; for n in {sizes}; do {program} solve $n --sort --limit 1 -j{threads}; done"
        )
    };
    let [one, two] = bench.time([&least("nqueens", "52", 1), &least("nqueens", "52", 2)], "");
    report("the least board of n=52, `-j2`", two, "`-j1`", one);
    let sizes = "54 56 58 60";
    let [ours, release] = bench.time([&least("nqueens", sizes, 1), &least(RELEASE, sizes, 1)], "");
    report("the least boards of n=54, 56, 58 and 60", ours, &release_name(bench), release);
}

/// A tight count of most of a minute, with a journal and in shares.
pub fn shares(bench: &Bench) {
    const SHARES: u32 = 16;
    bench.run("nqueens generate diagonals 28 --constraints 27 --seed 1 > tight.json");
    let count =
        |flags: &str| bench.once(&format!("nqueens count tight.json --engine sat -j1 {flags}"), "");
    let plain = count("-o plain");
    report("a tight count with a journal", count("--journal whole"), "the plain count", plain);
    let share = |index| count(&format!("--shard {index}/{SHARES} --journal share{index}"));
    let shares = (0..SHARES).map(share).collect_vec();
    assert_eq!(bench.run("nqueens merge share*"), bench.run("cat plain"));
    let slowest = *shares.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap();
    let all = Timing { seconds: shares.iter().map(|share| share.seconds).sum(), ..slowest };
    report("its 16 shares together", all, "the plain count", plain);
    report("the slowest of them", slowest, "the plain count", plain);
}
