//! Peers that are written here. The benchmark starts itself to run one, so all are timed alike.

use std::{fs::File, io::BufReader};
use varisat::{ProofFormat, Solver};

/// Runs the baseline that `args` names, if they name one.
pub fn run_if_named(args: &[String]) -> bool {
    match args {
        [name, n] if name == "classic-counter" => println!("{}", classic_count(n.parse().unwrap())),
        [name, cnf, proof] if name == "one-varisat" => refute(cnf, proof),
        _ => return false,
    }
    true
}

/// The classic recursive bit-mask counter, with mirror symmetry.
fn classic_count(n: u32) -> u64 {
    let all = (1 << n) - 1;
    let below = |column: u32| completions(all, 1 << column, 2 << column, (1 << column) >> 1);
    2 * (0..n / 2).map(below).sum::<u64>() + if n % 2 == 1 { below(n / 2) } else { 0 }
}

fn completions(all: u32, columns: u32, left: u32, right: u32) -> u64 {
    if columns == all {
        return 1;
    }
    let mut free = all & !(columns | left | right);
    let mut total = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += completions(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    total
}

fn refute(cnf: &str, proof: &str) {
    let mut solver = Solver::new();
    solver.write_proof(File::create(proof).unwrap(), ProofFormat::Drat);
    solver.add_dimacs_cnf(BufReader::new(File::open(cnf).unwrap())).unwrap();
    assert!(!solver.solve().unwrap());
    solver.close_proof().unwrap();
}
