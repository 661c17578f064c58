//! Peers that are written here. The benchmark starts itself to run one, so all are timed alike.

use crate::classic;
use std::{fs::File, io::BufReader};
use varisat::{ProofFormat, Solver};

/// Runs the baseline that `args` names, if they name one.
pub fn run_if_named(args: &[String]) -> bool {
    match args {
        [name, n] if name == "classic-counter" => {
            println!("{}", classic::count(n.parse().unwrap()))
        }
        [name, n] if name == "classic-lister" => classic::list(n.parse().unwrap()),
        [name, cnf, proof] if name == "one-varisat" => refute(cnf, proof),
        _ => return false,
    }
    true
}

fn refute(cnf: &str, proof: &str) {
    let mut solver = Solver::new();
    solver.write_proof(File::create(proof).unwrap(), ProofFormat::Drat);
    solver.add_dimacs_cnf(BufReader::new(File::open(cnf).unwrap())).unwrap();
    assert!(!solver.solve().unwrap());
    solver.close_proof().unwrap();
}
