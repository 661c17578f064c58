//! `audit`, as a lecturer runs it. The library's own tests hold its verdicts to brute force.

use crate::{ok, run_with, shell};

#[test]
fn a_folder_of_submissions_gets_a_row_each() {
    let folder = tempfile::tempdir().unwrap();
    let script = "mkdir d; nqueens encode 6 > d/right.cnf; echo hello > d/text.cnf
        sed 's/^-1 -2 0/-2 -10 0/' d/right.cnf > d/strict.cnf
        nqueens audit 6 d | awk '{ print $1, $2 }'; nqueens audit 6 d/strict.cnf --json";
    let ran = shell(folder.path(), script);
    let (table, json) = ran.out.split_at(ran.out.find('{').unwrap());
    assert_eq!(
        table,
        "file verdict\nd/right.cnf right\nd/strict.cnf wrong\nd/text.cnf unreadable\n"
    );
    let fault = &serde_json::from_str::<serde_json::Value>(json).unwrap()["faults"][0];
    assert_eq!((ran.status, fault["columns"].to_string()), (1, "[1,3,5,0,2,4]".into()));
    assert_eq!(fault["clauses"][0]["literals"].to_string(), "[-2,-10]");
}

#[test]
fn the_witness_is_drawn() {
    let loose = ok("encode 4").replace("-1 -6 0", "-1 -2 0").replace("-12 -15 0", "-1 -2 0");
    let ran = run_with("audit 4 --format svg", loose);
    assert!(ran.status == 1 && ran.out.matches("href=\"#mark\"").count() == 2, "{ran:?}");
}

#[test]
fn other_commands_point_a_foreign_formula_here() {
    for command in ["count", "check 4", "decode 4"] {
        let ran = run_with(command, "p cnf 1 1\n1 0\n");
        assert!(ran.status == 2 && ran.err.contains("nqueens audit"), "{ran:?}");
    }
}
