//! Audits, estimates and sweeps.

use crate::timing::{Bench, report};

pub fn audit(bench: &Bench) {
    bench.run(
        "nqueens encode 12 --amo pairwise -o 12.cnf; nqueens encode 50 --amo pairwise -o 50.cnf",
    );
    let [ours, listed] = bench
        .time(["nqueens audit 12 12.cnf", "picosat --all 12.cnf | nqueens decode 12 > boards"], "");
    report("`audit 12`, pairwise", ours, "`picosat --all` into `decode 12`", listed);
    let [ours, one_model] = bench.time(["nqueens audit 50 50.cnf", "cadical -q 50.cnf"], "");
    report("`audit 50`, pairwise", ours, "`cadical`, one model", one_model);
}

pub fn estimate(bench: &Bench) {
    let estimate = |n: u32, error: f64| {
        format!("nqueens count {n} --estimate --dive --error {error} --seed 1 -j1")
    };
    bench.run("nqueens encode 12 --amo pairwise --implied -o f.cnf");
    let [ours, approxmc] =
        bench.time([&estimate(12, 0.05), "python3 \"$HERE/approxmc_count.py\" f.cnf"], "");
    report("`count 12 --estimate --dive --error 0.05 -j1`", ours, "pyapproxmc", approxmc);
    let [ours, exact] = bench.time([&estimate(27, 0.01), "nqueens count 16 --engine sat -j1"], "");
    report("`count 27 --estimate --error 0.01 -j1`", ours, "`count 16 --engine sat -j1`", exact);
    let [small, large] = bench.time([&estimate(100, 0.05), &estimate(200, 0.05)], "about");
    report("`count 100 --estimate --error 0.05 -j1`", small, "the same at n=200", large);
    let [by_square, total] =
        bench.time(["nqueens count 14 --by-square -j1", "nqueens count 14 -j1"], "");
    report("`count 14 --by-square -j1`", by_square, "`count 14 -j1`", total);
}

pub fn sweep(bench: &Bench) {
    let problems = "diagonals 14 --instances 200 --seed 1";
    bench.run(&format!(
        "for m in $(seq 20); do nqueens generate {problems} --constraints $m -o suite$m; done"
    ));
    let sweep = format!("nqueens sweep {problems} --constraints 1..20");
    let [ours, looped] =
        bench.time([&sweep, "for f in suite*/*.json; do nqueens solve $f --limit 1; done"], "");
    report("`sweep diagonals 14`, 4,000 problems", ours, "a shell loop of `solve`", looped);
    let larger = bench.once(&sweep.replace("200", "4000"), "");
    report("the same with 20 times the instances", larger, "the first", ours);
}
