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

/// A tight count of most of a minute, with a journal and in shards.
pub fn shards(bench: &Bench) {
    const SHARDS: u32 = 16;
    bench.run("nqueens generate diagonals 28 --constraints 27 --seed 1 > tight.json");
    let count =
        |flags: &str| bench.once(&format!("nqueens count tight.json --engine sat -j1 {flags}"), "");
    let plain = count("-o plain");
    report("a tight count with a journal", count("--journal whole"), "the plain count", plain);
    let shard = |index| count(&format!("--shard {index}/{SHARDS} --journal shard{index}"));
    let shards = (0..SHARDS).map(shard).collect_vec();
    assert_eq!(bench.run("nqueens merge shard*"), bench.run("cat plain"));
    let release = bench.once(&format!("{RELEASE} count tight.json --engine sat -j1"), "");
    report("the plain count", plain, &release_name(bench), release);
    let slowest = *shards.iter().max_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap();
    let all = Timing { seconds: shards.iter().map(|shard| shard.seconds).sum(), ..slowest };
    report("its 16 shards together", all, "the plain count", plain);
    report("the slowest of them", slowest, "the plain count", plain);
}

/// Random problems at the threshold, where about half have a solution. Each gets a minute.
pub fn random_diagonals(bench: &Bench) {
    for (size, constraints) in [(40, 41), (50, 52), (60, 63), (70, 74), (80, 85)] {
        let family = format!("diagonals {size} --constraints {constraints}");
        let mut decided = [0; 2];
        let mut timings = [Timing::default(); 2];
        for seed in 1..=10 {
            bench.run(&format!("nqueens generate {family} --seed {seed} > p.json"));
            for (side, program) in ["nqueens", RELEASE].into_iter().enumerate() {
                let solve = format!("{program} solve p.json --limit 1 -j1 --timeout 60");
                timings[side] += bench.once(&format!("{solve}; echo $? > status"), "");
                decided[side] += usize::from(bench.run("cat status").trim() != "3");
            }
        }
        let work = format!("`{family}`, of which {} of 10 are decided", decided[0]);
        let peer = format!("{}, which decides {}", release_name(bench), decided[1]);
        report(&work, timings[0], &peer, timings[1]);
    }
}
